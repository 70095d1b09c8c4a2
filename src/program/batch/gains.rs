//! What a run adds to the levels that an earlier run had left open.

use std::collections::HashMap;
use std::sync::Mutex;

use puzzlemill_core::game::{Outcome, Rules};
use puzzlemill_core::search::lock;

use crate::program::store::{Gained, Run};

/// A summary of a level's result: whether it is decided (solved optimally or proven unsolvable),
/// the length of its best solution, and its lower bound.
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

/// Tracks how this run improves the levels that an earlier run left undecided. It maps the index in
/// the listing of each such level that this run has searched to two summaries: that of the earlier
/// run's result, and that of the latest result.
#[derive(Default)]
pub(super) struct Gains(Mutex<HashMap<usize, (Standing, Standing)>>);

impl Gains {
    /// Records `now` as the latest result of the level with index `ordinal` in the listing.
    ///
    /// `inherited` is the level's previous result, if that came from an earlier run. A level is
    /// tracked only from the first call in which `inherited` is an undecided result.
    pub fn note(&self, ordinal: usize, inherited: Option<Standing>, now: Standing) {
        let mut levels = lock(&self.0);
        if let Some((_, latest)) = levels.get_mut(&ordinal) {
            *latest = now;
        } else if let Some(first) = inherited.filter(|first| !first.is_decided) {
            levels.insert(ordinal, (first, now));
        }
    }

    /// Returns how many of the tracked levels this run has decided, given a first solution, given a
    /// shorter solution, or given a higher lower bound. Every copy of a board counts.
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
