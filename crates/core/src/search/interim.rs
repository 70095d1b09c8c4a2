//! The progress of a running search, published so that another thread can save it.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use super::lock;
use crate::grid::Direction;

/// The best lower bound and the latest solution of a search that is still running.
///
/// The search writes here through its [`Meter`](super::Meter), and never reads. So its result does
/// not depend on whether or when another thread looks.
#[derive(Default)]
pub struct Interim {
    lower_bound: AtomicU32,
    nodes: AtomicU64,
    /// The moves of the latest solution, or an empty vector if there is none. They are for the
    /// canonical board (the level in the orientation that is searched), and have not been replayed.
    solution: Mutex<Vec<Direction>>,
}

impl Interim {
    /// Raises the published bound to `lower_bound` if that is higher, and records how many nodes
    /// the search has used.
    #[inline]
    pub(super) fn set_bound(&self, lower_bound: u32, nodes: u64) {
        self.lower_bound
            .store(self.lower_bound().max(lower_bound), Relaxed);
        self.nodes.store(nodes, Relaxed);
    }

    /// Replaces the published solution.
    pub(super) fn set_solution(&self, moves: impl Iterator<Item = Direction>) {
        let mut solution = lock(&self.solution);
        solution.clear();
        solution.extend(moves);
    }

    /// Returns the highest bound that has been proven on the objective's first quantity (pushes,
    /// moves or throws).
    pub fn lower_bound(&self) -> u32 {
        self.lower_bound.load(Relaxed)
    }

    /// Returns how many nodes the search had used when it last published a bound.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Removes and returns the latest solution, or `None` if none was published since the last
    /// call.
    pub(crate) fn take_solution(&self) -> Option<Vec<Direction>> {
        let solution = std::mem::take(&mut *lock(&self.solution));
        (!solution.is_empty()).then_some(solution)
    }

    /// Resets the bound, the node count and the solution, ready for the next level's search.
    #[inline]
    pub fn clear(&self) {
        self.lower_bound.store(0, Relaxed);
        self.nodes.store(0, Relaxed);
        lock(&self.solution).clear();
    }
}
