//! What a run adds to the levels that an earlier run had left open.

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;

use puzzlemill_core::game::{Outcome, Rules};
use puzzlemill_core::search::lock;

use crate::program::store::{Gained, Run};

/// A summary of a level's result: whether it is decided (solved optimally or proven unsolvable),
/// the length of its best solution, and its lower bound.
#[derive(Clone, Copy)]
pub(super) struct Attainment {
    is_decided: bool,
    /// The length of the best solution, in the objective's first quantity (pushes, moves or
    /// throws).
    length: Option<u32>,
    lower_bound: Option<u32>,
}

impl Attainment {
    pub fn of(outcome: &Outcome, rules: &Rules) -> Self {
        Self {
            is_decided: outcome.is_decided(),
            length: outcome.solution().map(|best| rules.cost(best).first),
            lower_bound: outcome.lower_bound(),
        }
    }
}

/// A level that an earlier run left undecided, and that this run has searched.
struct RetriedLevel {
    /// The level's [`Run::board_number`].
    board: u64,
    inherited: Attainment,
    latest: Attainment,
}

impl RetriedLevel {
    /// Returns what the level has gained, counted for so many `copies` of its board.
    fn gained(&self, copies: u32) -> Gained {
        let (first, now) = (self.inherited, self.latest);
        let levels = |has_gained| u64::from(has_gained) * u64::from(copies);
        Gained {
            decided: levels(now.is_decided),
            solutions: levels(first.length.is_none() && now.length.is_some()),
            shortened: levels(now.length.is_some() && now.length < first.length),
            bounds: levels(now.lower_bound > first.lower_bound),
        }
    }
}

/// Tracks how this run improves the levels that an earlier run left undecided, by their indices in
/// the listing.
#[derive(Default)]
pub(super) struct Gains(Mutex<HashMap<usize, RetriedLevel>>);

impl Gains {
    /// Records the `latest` result of the level with index `ordinal` in the listing.
    ///
    /// `inherited` is the level's previous result, if that came from an earlier run. A level is
    /// tracked only from the first call in which `inherited` is an undecided result.
    pub fn note(
        &self,
        ordinal: usize,
        board: u64,
        inherited: Option<Attainment>,
        latest: Attainment,
    ) {
        let mut levels = lock(&self.0);
        if let Some(level) = levels.get_mut(&ordinal) {
            level.latest = latest;
        } else if let Some(inherited) = inherited.filter(|first| !first.is_decided) {
            let level = RetriedLevel {
                board,
                inherited,
                latest,
            };
            levels.insert(ordinal, level);
        }
    }

    /// Returns how many of the tracked levels this run has improved in each way, and their boards.
    /// Every copy of a board counts.
    pub fn total(&self, run: &Run) -> (Gained, BTreeSet<u64>) {
        let levels = lock(&self.0);
        let gains = levels
            .iter()
            .map(|(&at, it)| it.gained(run.copies.count(at)));
        let improved = levels
            .values()
            .filter(|it| it.gained(1) != Gained::default());
        (gains.sum(), improved.map(|level| level.board).collect())
    }
}
