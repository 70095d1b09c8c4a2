//! What a running search has gained so far, for another thread to save.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use super::{SearchStats, lock};
use crate::grid::Direction;

/// One search writes here through its [`Meter`](super::Meter), and never reads it. So what it
/// finds does not depend on whether or when anybody looks.
#[derive(Default)]
pub struct Interim {
    lower_bound: AtomicU32,
    nodes: AtomicU64,
    solution: Mutex<InterimSolution>,
}

/// The latest solution of a running search, on the canonical board that is searched. It has not
/// been replayed.
#[derive(Default)]
pub struct InterimSolution {
    /// Empty if there is no solution.
    pub moves: Vec<Direction>,
    pub stats: SearchStats,
}

impl Interim {
    #[inline]
    pub(super) fn set_bound(&self, lower_bound: u32, nodes: u64) {
        self.lower_bound
            .store(self.lower_bound().max(lower_bound), Relaxed);
        self.nodes.store(nodes, Relaxed);
    }

    pub(super) fn set_solution(&self, moves: impl Iterator<Item = Direction>, stats: SearchStats) {
        let mut solution = lock(&self.solution);
        solution.moves.clear();
        solution.moves.extend(moves);
        solution.stats = stats;
    }

    /// Returns the highest bound that has been proven on the objective's first quantity.
    pub fn lower_bound(&self) -> u32 {
        self.lower_bound.load(Relaxed)
    }

    /// Returns the nodes that the search had taken when it last gave its bound.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Returns the solution that has been found since the last call, if there is one.
    pub fn take_solution(&self) -> Option<InterimSolution> {
        let solution = std::mem::take(&mut *lock(&self.solution));
        (!solution.moves.is_empty()).then_some(solution)
    }

    /// Forgets a level's search, before the next level's begins.
    #[inline]
    pub fn clear(&self) {
        self.lower_bound.store(0, Relaxed);
        self.nodes.store(0, Relaxed);
        lock(&self.solution).moves.clear();
    }
}
