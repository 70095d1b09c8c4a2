//! Which levels a pass takes, and what it does with each.

use std::time::{Duration, Instant};

use anyhow::Result;
use puzzlemill_core::model::Reason;
use puzzlemill_core::search::{Aim, Limits};

use crate::program::store::{SavedResult, Settings};

/// What a pass is for, which decides the levels that it searches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// The pass searches every level that has no result, or could get further.
    First,
    /// The pass searches nothing, and rates the results that need it. It leaves those that it
    /// reaches after the time `until`.
    Rating { until: Option<Instant> },
    /// The pass looks for a first solution of the open levels that have none.
    AnySolution,
    /// The pass works on the proofs of all open levels.
    Proofs,
}

/// The plan of one pass over the listing: which levels it searches, and for how long.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub purpose: Purpose,
    /// The time for each level under a budget, or `None` if only the run's own limits apply.
    pub allotment: Option<Duration>,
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
        earlier: Option<&SavedResult>,
        mut has_new_evidence: impl FnMut(&SavedResult) -> Result<bool>,
    ) -> Result<Option<Job>> {
        let span = self.span_for(earlier);
        let limits = self.limits_for(earlier);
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
            Purpose::AnySolution | Purpose::Proofs if is_starved(earlier) => search(Aim::Optimum),
            Purpose::AnySolution if self.is_unsolved(earlier) => search(Aim::AnySolution),
            Purpose::Proofs if could_get_further && self.is_open(earlier) => search(Aim::Optimum),
            _ => None,
        })
    }

    /// Returns true if a level is rated as soon as its search in this pass has ended. Under a
    /// budget, every level has its first try before any time goes to rating.
    #[inline]
    pub fn rates_after_searching(&self) -> bool {
        let is_first_try = self.purpose == Purpose::First && self.allotment.is_some();
        !self.settings.skips_rating && !is_first_try
    }

    /// Returns true if this pass rates the results that it does not search, and still has time to.
    #[inline]
    pub fn rates_stored_results(&self) -> bool {
        matches!(self.purpose, Purpose::Rating { until } if until.is_none_or(|end| Instant::now() < end))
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
    fn limits_for(&self, earlier: Option<&SavedResult>) -> Limits {
        let own = self.settings.limits;
        let Some(allotted) = self.allotment else {
            return own;
        };
        let spent = earlier.filter(|_| self.purpose != Purpose::First);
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
        if cutoff.is_none_or(|cutoff| cutoff.reason != Reason::TimeLimit) {
            return is_starved(saved);
        }
        let has_had = saved.outcome.elapsed;
        self.settings.limits.time.is_none_or(|most| has_had < most)
    }

    /// Returns true if this result has no solution, and more of the budget could bring one.
    #[inline]
    pub fn is_unsolved(&self, saved: &SavedResult) -> bool {
        self.is_open(saved) && saved.outcome.solution.is_none()
    }
}

/// Returns true if the level's last search ended because other levels held the memory that it
/// needed.
fn is_starved(saved: &SavedResult) -> bool {
    saved
        .cutoff
        .is_some_and(|cutoff| cutoff.reason == Reason::MemoryLimit && cutoff.allowance == 0)
}
