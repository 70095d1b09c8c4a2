//! What the searches of all games share: their limits, and the shape of their answers.

mod account;
mod allowance;
mod interim;
mod memory;
mod meter;
mod threads;
mod work;

pub use account::Account;
pub use allowance::{Allowance, Cancellation};
pub use interim::Interim;
pub use memory::{MemoryPool, Reclaimable};
pub(crate) use meter::SuspendedMeter;
pub use meter::{Limits, Meter, Stop};
pub use threads::{Starved, cores, lock, map_on_all_threads, on_all_threads, useful_threads};
pub(crate) use work::Work;

use crate::grid::Direction;
use crate::model::Fingerprint;

/// What the caller wants from a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// An optimal solution, and the measures behind its difficulty.
    Optimum,
    /// Any solution, or a proof that there is none.
    AnySolution,
    /// The measures alone, since the answer is known. Easy levels are still solved on the way.
    Measures,
}

/// What is known of a level before its search.
#[derive(Clone, Debug, Default)]
pub(crate) struct Known {
    /// On the objective's first quantity.
    pub lower_bound: u32,
    /// It has been replayed.
    pub solution: Option<Vec<Direction>>,
    /// How many tries it has had. Searches that can vary differ from theirs.
    pub earlier_tries: u32,
}

/// Why a level has no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    OverMaxThrows,
    NoRoute,
    DeadBox,
    SealedBox,
}

/// What a search has proved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Optimal(Vec<Direction>),
    Impossible(Obstacle),
    /// One search has found this solution, and another has claimed that there is none as good.
    Contradicted(Vec<Direction>),
    Open {
        stop: Stop,
        lower_bound: u32,
        best: Option<Vec<Direction>>,
    },
}

impl Verdict {
    pub fn stopped(stop: Stop, lower_bound: u32) -> Self {
        Self::Open {
            stop,
            lower_bound,
            best: None,
        }
    }

    pub fn moves_mut(&mut self) -> Option<&mut Vec<Direction>> {
        match self {
            Self::Optimal(moves) | Self::Contradicted(moves) => Some(moves),
            Self::Impossible(_) => None,
            Self::Open { best, .. } => best.as_mut(),
        }
    }
}

/// What a game's search hands back.
pub(crate) struct Searched {
    pub verdict: Verdict,
    pub stats: SearchStats,
    /// It comes free with the canonical form that is searched.
    pub fingerprint: Fingerprint,
}

/// What a search learned on its way that says how hard the level is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SearchStats {
    /// The lower bound, in pushes or throws, before any search.
    pub first_bound: u32,
    /// Positions that the first stage of the search looked at.
    pub effort: u32,
    /// How many optimal solutions there are, where the search counts them.
    pub optimal_solutions: Option<u32>,
    /// Whether a limit fell before these were whole.
    pub is_cut_short: bool,
}

impl SearchStats {
    pub const UNMEASURED: Self = Self {
        first_bound: 0,
        effort: 0,
        optimal_solutions: None,
        is_cut_short: true,
    };

    /// The more telling of two searches' figures.
    pub fn or(self, other: Self) -> Self {
        let completeness = |stats: &Self| (!stats.is_cut_short, stats.effort, stats.first_bound);
        if self.is_cut_short && completeness(&other) > completeness(&self) {
            other
        } else {
            self
        }
    }
}
