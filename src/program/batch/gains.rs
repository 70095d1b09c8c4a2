//! What a run adds to the levels that an earlier run had left open.

use std::collections::HashMap;
use std::sync::Mutex;

use puzzlemill_core::game::{Outcome, Rules};
use puzzlemill_core::search::lock;

use crate::program::store::{Gained, Run};

/// How far a level has got: whether it is decided, its solution's length, and its bound.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    is_decided: bool,
    /// The length of the best solution, in the objective's first quantity (pushes, moves or
    /// throws).
    length: Option<u32>,
    lower_bound: Option<u32>,
}

impl Standing {
    pub fn of(outcome: &Outcome, rules: &Rules) -> Self {
        Self {
            is_decided: outcome.is_decided(),
            length: outcome.solution().map(|best| rules.cost(best).first),
            lower_bound: outcome.lower_bound(),
        }
    }
}

/// Tracks what a run improves. For each level that an earlier run left open and this one has tried,
/// it holds by the level's index in the listing where the level stood at first and where it stands
/// now.
#[derive(Default)]
pub(super) struct Gains(Mutex<HashMap<usize, (Standing, Standing)>>);

impl Gains {
    /// Records where the level with index `ordinal` in the listing stands `now`, after a try.
    /// `inherited` is where it stood before, if that result came from an earlier run.
    pub fn note(&self, ordinal: usize, inherited: Option<Standing>, now: Standing) {
        let mut levels = lock(&self.0);
        if let Some((_, latest)) = levels.get_mut(&ordinal) {
            *latest = now;
        } else if let Some(first) = inherited.filter(|first| !first.is_decided) {
            levels.insert(ordinal, (first, now));
        }
    }

    /// Counts the levels of `run` that have gained. Every copy of a board counts.
    pub fn total(&self, run: &Run) -> Gained {
        let gained = |(&ordinal, (first, now)): (&usize, &(Standing, Standing))| {
            let levels = |has_gained| u64::from(has_gained) * u64::from(run.copies.count(ordinal));
            Gained {
                decided: levels(now.is_decided),
                solutions: levels(first.length.is_none() && now.length.is_some()),
                shortened: levels(now.length.is_some() && now.length < first.length),
                bounds: levels(now.lower_bound > first.lower_bound),
            }
        };
        lock(&self.0).iter().map(gained).sum()
    }
}
