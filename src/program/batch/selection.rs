//! Which levels a pass takes, and what it does with each.

use std::time::Duration;

use anyhow::Result;
use puzzlemill_core::game::Game;
use puzzlemill_core::model::Reason;
use puzzlemill_core::search::{Aim, Limits};

use crate::program::store::{ListedLevel, SavedResult, Settings};

/// The node limit for measuring a level's difficulty again is this plus twice the nodes that
/// solving it took, whatever the run's limits.
const RATING_NODES: u64 = 1_000_000;

/// What a pass is for, which decides the levels that it searches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// The pass searches every level that has no result, or could get further.
    First,
    /// The pass rates again the levels whose score is of an older difficulty version.
    Rating,
    /// The pass looks for a first solution of the open levels that have none.
    AnySolution,
    /// The pass works on the proofs of all open levels.
    Proofs,
}

/// The time that a pass of a budget gives each level.
#[derive(Clone, Copy)]
pub(super) struct Allotment {
    /// The time for searches that continue from an earlier pass.
    pub further: Duration,
    /// The time for measuring the difficulty of a decided level. That search begins anew, so it
    /// needs more than it had before.
    pub anew: Duration,
}

impl Allotment {
    /// Returns an allotment that gives both kinds of search the same `time`.
    pub fn even(time: Duration) -> Self {
        Self {
            further: time,
            anew: time,
        }
    }
}

/// The plan of one pass over the listing: which levels it searches, and for how long.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub purpose: Purpose,
    /// The time for each level under a budget, or `None` if only the run's own limits apply.
    pub allotment: Option<Allotment>,
    pub settings: &'a Settings,
}

/// The search that a pass wants for one level.
#[derive(Clone, Copy)]
pub(super) struct Job {
    pub aim: Aim,
    /// The limits for this pass. They do not count what continued searches have spent before.
    pub limits: Limits,
    pub span: SearchSpan,
}

/// How long a level's searches are kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SearchSpan {
    /// The searches end with the pass.
    OnePass,
    /// The searches pause at the end of their time, and continue in the next pass of the budget.
    ManyPasses,
}

impl Job {
    /// Returns true if a signal or a kill cut the `earlier` search short, and this one must begin
    /// as that one did, without its bound and solution.
    ///
    /// A level that meets no limit has the same record however often its run was stopped, and a
    /// search from a better start would change that. A budget is for the most results, so there a
    /// solution is too good a start to pass over.
    #[inline]
    pub fn repeats_the_try_of(&self, earlier: &SavedResult) -> bool {
        let has_met_a_limit = earlier.cutoff.is_some();
        let has_a_head_start =
            self.span == SearchSpan::ManyPasses && earlier.outcome.solution.is_some();
        earlier.is_stopped && !has_met_a_limit && !has_a_head_start
    }
}

impl Pass<'_> {
    /// Returns the search that this pass wants for a level, or `None` if it skips the level.
    ///
    /// `earlier` is the level's latest result. After the first pass, that is this run's own for
    /// every level whose searches span many passes. `has_new_evidence` says whether the run folder
    /// has a better solution for that result, or contradicts it.
    #[inline]
    pub fn job_for(
        &self,
        level: &ListedLevel,
        earlier: Option<&SavedResult>,
        mut has_new_evidence: impl FnMut(&SavedResult) -> Result<bool>,
    ) -> Result<Option<Job>> {
        let span = self.span_for(earlier);
        let limits = self.limits_for(span, earlier);
        let search = |aim| Some(Job { aim, limits, span });
        let Some(earlier) = earlier else {
            return Ok(search(Aim::Optimum).filter(|_| self.purpose == Purpose::First));
        };
        let memory = usize::try_from(self.settings.memory_limit).unwrap_or(usize::MAX);
        let could_get_further =
            span == SearchSpan::ManyPasses || earlier.could_get_further(limits, memory);
        Ok(match self.purpose {
            Purpose::First if could_get_further => search(Aim::Optimum),
            Purpose::First if has_new_evidence(earlier)? => search(Aim::Optimum),
            Purpose::Rating if earlier.needs_rating() => Some(rating_job(earlier)),
            Purpose::AnySolution | Purpose::Proofs if is_starved(earlier) => search(Aim::Optimum),
            Purpose::AnySolution if self.is_unsolved(earlier) => {
                search(aim_for_a_first_solution(level.game))
            }
            Purpose::Proofs if could_get_further && self.is_open(earlier) => search(Aim::Optimum),
            _ => None,
        })
    }

    /// Returns how long the searches of a level with this `earlier` result are kept.
    ///
    /// Under a budget, an open level's searches continue from pass to pass. They start from its
    /// bound, and may differ from earlier ones, so any time is of use to them, however much they
    /// have had.
    #[inline]
    fn span_for(&self, earlier: Option<&SavedResult>) -> SearchSpan {
        let is_decided = earlier.is_some_and(|earlier| earlier.outcome.is_decided());
        if self.settings.budget.is_some() && !is_decided {
            SearchSpan::ManyPasses
        } else {
            SearchSpan::OnePass
        }
    }

    /// Returns a level's limits in this pass: its allotted time, within what is left of the run's
    /// own limits.
    #[inline]
    fn limits_for(&self, span: SearchSpan, earlier: Option<&SavedResult>) -> Limits {
        let own = self.settings.limits;
        let Some(Allotment { further, anew }) = self.allotment else {
            return own;
        };
        let (allotted, spent) = match span {
            SearchSpan::OnePass => (anew, None),
            SearchSpan::ManyPasses => (further, earlier.filter(|_| self.purpose != Purpose::First)),
        };
        let left = spent.map_or(own, |spent| {
            own.remaining_after(spent.outcome.elapsed, spent.outcome.nodes)
        });
        Limits {
            time: Some(left.time.map_or(allotted, |left| left.min(allotted))),
            ..left
        }
    }

    /// Returns true if more of the budget could improve this result.
    #[inline]
    pub fn is_open(&self, saved: &SavedResult) -> bool {
        let cutoff = saved.cutoff;
        let Some(cutoff) = cutoff.filter(|cutoff| cutoff.reason == Reason::TimeLimit) else {
            return is_starved(saved);
        };
        let has_had = match self.span_for(Some(saved)) {
            SearchSpan::ManyPasses => saved.outcome.elapsed,
            SearchSpan::OnePass => Duration::from_nanos(cutoff.allowance),
        };
        self.settings.limits.time.is_none_or(|most| has_had < most)
    }

    /// Returns true if this result has no solution, and more of the budget could bring one.
    #[inline]
    pub fn is_unsolved(&self, saved: &SavedResult) -> bool {
        self.is_open(saved) && saved.outcome.solution.is_none()
    }
}

/// Returns what to ask of a search when any solution of the level would do.
fn aim_for_a_first_solution(game: Game) -> Aim {
    match game {
        Game::Push => Aim::AnySolution,
        // Curling's first solution is its best, and its difficulty needs the whole search.
        Game::Curling => Aim::Optimum,
    }
}

/// Returns the search that measures a level's difficulty again.
fn rating_job(earlier: &SavedResult) -> Job {
    let twice = earlier.outcome.nodes.saturating_mul(2);
    Job {
        aim: Aim::Measures,
        limits: Limits {
            time: None,
            nodes: Some(twice.saturating_add(RATING_NODES)),
        },
        span: SearchSpan::OnePass,
    }
}

/// Returns true if the level's last search ended because other levels held the memory that it
/// needed.
fn is_starved(saved: &SavedResult) -> bool {
    saved
        .cutoff
        .is_some_and(|cutoff| cutoff.reason == Reason::MemoryLimit && cutoff.allowance == 0)
}
