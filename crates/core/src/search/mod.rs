//! What the searches of all games share: their limits, the counting of their work and memory, and
//! the types of their results.

mod account;
mod allocation;
mod allowance;
mod interim;
mod limits;
mod memory;
mod meter;
mod threads;
mod work;

pub use account::Account;
pub use allowance::{Allowance, Cancellation};
pub use interim::Interim;
pub use limits::{Limits, Stop};
pub use memory::{MemoryPool, Reclaimable};
pub use meter::Meter;
pub(crate) use meter::SuspendedMeter;
pub use threads::{Starved, cores, lock, map_on_all_threads, on_all_threads, useful_threads};
pub(crate) use work::Work;

use crate::grid::Direction;
use crate::model::Fingerprint;

/// What the caller wants from a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aim {
    /// Find an optimal solution, or prove that there is none.
    Optimum,
    /// Find any solution, or prove that there is none.
    AnySolution,
}

/// What is already known about a level when its search starts.
#[derive(Clone, Debug, Default)]
pub(crate) struct PriorKnowledge {
    /// A proven lower bound on the objective's first quantity (pushes, moves or throws).
    pub lower_bound: u32,
    /// The best solution so far, which has been checked by a replay.
    pub solution: Option<Vec<Direction>>,
    /// How many times the level has been searched before. Searches that have variants use this
    /// number to choose ones that were not tried yet.
    pub earlier_tries: u32,
}

/// Why a level has no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// No curling solution fits within the throw limit. A longer one is not ruled out.
    OverMaxThrows,
    /// The search has ruled out solutions of every length.
    NoRoute,
    /// A box can never reach a goal.
    DeadBox,
    /// A box or an empty goal is walled off from the player.
    SealedBox,
}

/// What a search has proved about a level. Its moves have not been replayed yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// These moves are an optimal solution.
    Optimal(Vec<Direction>),
    /// The level has no solution.
    Impossible(Obstacle),
    /// One search has found this solution, while another has claimed that none is as good. One of
    /// the two has a bug.
    Contradicted(Vec<Direction>),
    /// The search stopped before it had a proof.
    Open {
        stop: Stop,
        /// A proven lower bound on the objective's first quantity (pushes, moves or throws).
        lower_bound: u32,
        /// The best solution that the search has found, if any.
        best: Option<Vec<Direction>>,
    },
}

impl Verdict {
    /// Returns the verdict of a search that stopped without finding a solution.
    pub fn stopped(stop: Stop, lower_bound: u32) -> Self {
        Self::Open {
            stop,
            lower_bound,
            best: None,
        }
    }

    /// Returns the moves of the verdict's solution, or `None` if it has no solution.
    pub fn moves_mut(&mut self) -> Option<&mut Vec<Direction>> {
        match self {
            Self::Optimal(moves) | Self::Contradicted(moves) => Some(moves),
            Self::Impossible(_) => None,
            Self::Open { best, .. } => best.as_mut(),
        }
    }
}

/// The result of one game's search of a level.
pub(crate) struct SearchResult {
    pub verdict: Verdict,
    /// The level's fingerprint. The search returns it because it already has the canonical board
    /// that the fingerprint is computed from.
    pub fingerprint: Fingerprint,
}
