//! Which levels a pass takes, and what it does with each.

use std::time::Duration;

use puzzlemill_core::game::Game;
use puzzlemill_core::model::{Reason, Solution};
use puzzlemill_core::search::{Aim, Limits};

use crate::program::store::{Listed, SavedResult, Settings};

/// Rating a level again gets this many nodes beyond twice what solving it took, whatever the run's
/// limits.
const RATING_NODES: u64 = 1_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Every level that has no result, or could get further.
    First,
    /// The levels with a score of an older version.
    Rating,
    /// The levels that are still without a solution.
    AnySolution,
    Proofs,
}

/// The time that a pass of a budget gives each level.
#[derive(Clone, Copy)]
pub(super) struct Allotment {
    /// For searches that go on where they were.
    pub further: Duration,
    /// For the measures of a decided level. Their search begins anew, so it needs more than it had.
    pub anew: Duration,
}

impl Allotment {
    pub fn even(time: Duration) -> Self {
        Self {
            further: time,
            anew: time,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub purpose: Purpose,
    pub allotment: Option<Allotment>,
    pub settings: &'a Settings,
}

/// What to do with one level.
#[derive(Clone, Copy)]
pub(super) struct Job {
    pub aim: Aim,
    /// They come on top of what searches that go on have had.
    pub limits: Limits,
    /// Whether more passes may follow, for which the searches are kept.
    pub goes_on: bool,
}

impl Job {
    /// Returns true if the search must begin as the stopped one of `earlier` did, without its gains.
    ///
    /// A level that meets no limit has the same record however often its run was stopped, and a
    /// search from a better start would change that. A budget is for the most results, so there a
    /// solution is too good a start to pass over.
    #[inline]
    pub fn repeats_the_try_of(&self, earlier: &SavedResult) -> bool {
        let has_met_a_limit = earlier.cutoff.is_some();
        let has_a_head_start = self.goes_on && earlier.outcome.solution.is_some();
        earlier.is_stopped && !has_met_a_limit && !has_a_head_start
    }
}

impl Pass<'_> {
    /// After the first pass, `earlier` is this run's result for every level that [goes on].
    ///
    /// `stored` gives the best solution that came with the level's board.
    ///
    /// [goes on]: Self::goes_on
    #[inline]
    pub fn job_for(
        &self,
        level: &Listed,
        earlier: Option<&SavedResult>,
        stored: impl Fn() -> Option<Solution>,
    ) -> Option<Job> {
        let goes_on = self.goes_on(earlier);
        let limits = self.limits_for(goes_on, earlier);
        let search = |aim| {
            Some(Job {
                aim,
                limits,
                goes_on,
            })
        };
        let Some(earlier) = earlier else {
            return search(Aim::Optimum).filter(|_| self.purpose == Purpose::First);
        };
        let memory = usize::try_from(self.settings.memory_limit).unwrap_or(usize::MAX);
        let could_get_further = goes_on || earlier.could_get_further(limits, memory);
        match self.purpose {
            Purpose::First if could_get_further => search(Aim::Optimum),
            Purpose::First if self.has_a_new_start(earlier, stored()) => search(Aim::Optimum),
            Purpose::Rating if earlier.needs_rating() => Some(rating_job(earlier)),
            Purpose::AnySolution | Purpose::Proofs if is_starved(earlier) => search(Aim::Optimum),
            Purpose::AnySolution if self.is_unsolved(earlier) => {
                // Curling's first solution is its best, and its difficulty needs the whole search.
                let aim = if level.game == Game::Push {
                    Aim::AnySolution
                } else {
                    Aim::Optimum
                };
                search(aim)
            }
            Purpose::Proofs if could_get_further && self.is_open(earlier) => search(Aim::Optimum),
            _ => None,
        }
    }

    /// Under a budget, an open level's searches go on from pass to pass. They start from its bound,
    /// and may differ from earlier ones, so any time is of use to them, however much they have had.
    #[inline]
    fn goes_on(&self, earlier: Option<&SavedResult>) -> bool {
        let is_decided = earlier.is_some_and(|earlier| earlier.outcome.is_decided());
        self.settings.budget.is_some() && !is_decided
    }

    /// The allotment, within the run's own limits.
    #[inline]
    fn limits_for(&self, goes_on: bool, earlier: Option<&SavedResult>) -> Limits {
        let own = self.settings.limits;
        let Some(Allotment { further, anew }) = self.allotment else {
            return own;
        };
        let spent = earlier.filter(|_| goes_on && self.purpose != Purpose::First);
        let left = spent.map_or(own, |spent| {
            own.less(spent.outcome.elapsed, spent.outcome.nodes)
        });
        let allotted = if goes_on { further } else { anew };
        Limits {
            time: Some(left.time.map_or(allotted, |left| left.min(allotted))),
            ..left
        }
    }

    /// Whether more of the budget could help.
    #[inline]
    pub fn is_open(&self, saved: &SavedResult) -> bool {
        let cutoff = saved.cutoff;
        let Some(cutoff) = cutoff.filter(|cutoff| cutoff.reason == Reason::TimeLimit) else {
            return is_starved(saved);
        };
        let has_had = if self.goes_on(Some(saved)) {
            saved.outcome.elapsed
        } else {
            Duration::from_nanos(cutoff.allowance)
        };
        self.settings.limits.time.is_none_or(|most| has_had < most)
    }

    /// Whether more of the budget could bring the first solution.
    #[inline]
    pub fn is_unsolved(&self, saved: &SavedResult) -> bool {
        self.is_open(saved) && saved.outcome.solution.is_none()
    }

    /// Whether the level has come with a better solution since its last try.
    #[inline]
    fn has_a_new_start(&self, saved: &SavedResult, stored: Option<Solution>) -> bool {
        stored.is_some_and(|stored| saved.outcome.would_gain_by(&stored, &self.settings.rules))
    }
}

fn rating_job(earlier: &SavedResult) -> Job {
    let twice = earlier.outcome.nodes.saturating_mul(2);
    Job {
        aim: Aim::Measures,
        limits: Limits {
            time: None,
            nodes: Some(twice.saturating_add(RATING_NODES)),
        },
        goes_on: false,
    }
}

/// Whether its neighbours left it without memory.
fn is_starved(saved: &SavedResult) -> bool {
    saved
        .cutoff
        .is_some_and(|cutoff| cutoff.reason == Reason::MemoryLimit && cutoff.allowance == 0)
}
