//! A level's result as the journal keeps it, and when the level is worth another try.

use std::time::Duration;

use puzzlemill_core::game::{Outcome, Rules, SOLVER_REVISION};
use puzzlemill_core::model::{DIFFICULTY_VERSION, Reason};
use puzzlemill_core::search::Limits;

/// A level's result as one record of the journal stores it: the outcome, the limit that last cut a
/// search short, if any, and whether the latest try was interrupted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SavedResult {
    pub outcome: Outcome,
    /// The limit that cost the level its verdict, if one did.
    pub cutoff: Option<Cutoff>,
    /// Whether a signal or a kill cut the latest try short. `cutoff` is then that of the try
    /// before, if there was one.
    pub is_stopped: bool,
    /// The version of the difficulty that the outcome's rating was made with.
    pub difficulty_version: u32,
}

/// The limit that ended a level's latest search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cutoff {
    pub reason: Reason,
    /// How large the limit was, in nanoseconds, nodes or bytes as `reason` says. It is 0 if the
    /// search had no fair try at a proof: other levels held the memory, or only a first solution
    /// was asked for.
    pub allowance: u64,
    /// The memory limit in bytes, if the search had to go on with less memory than it wanted.
    pub scant_memory: Option<u64>,
    /// The revision of the solver that met the limit.
    pub revision: u32,
    /// The number of tries that the level has had, each breaking ties differently.
    pub tries: u32,
}

impl Cutoff {
    /// Returns true if a new search under `limits`, with `memory` bytes, could get further than
    /// the search that this cutoff ended. That is so in any of these cases:
    ///
    /// - The limit that ended the old search is now higher, or is no longer set.
    /// - That limit is the same, but the solver's revision is newer.
    /// - The old search had less memory than it wanted, and `memory` exceeds its memory limit.
    fn is_lifted(&self, limits: Limits, memory: usize) -> bool {
        let now = match self.reason {
            Reason::TimeLimit => limits.time.map(|time| time.as_nanos()),
            Reason::NodeLimit => limits.nodes.map(u128::from),
            _ => Some(memory as u128),
        };
        now.is_none_or(|now| (now, SOLVER_REVISION) > (self.allowance.into(), self.revision))
            || self.scant_memory.is_some_and(|then| memory as u64 > then)
    }

    /// Returns this cutoff with `before` added to its time limit. `before` is how long the search
    /// had already run before it was paused and then resumed under this limit. A node or memory
    /// limit, or a time limit of 0, is unchanged.
    pub fn plus_earlier_time(mut self, before: Duration) -> Self {
        if self.reason == Reason::TimeLimit && self.allowance > 0 {
            self.allowance += before.as_nanos() as u64;
        }
        self
    }

    /// Returns this cutoff with its `allowance` (the size of the limit) raised to that of the
    /// `earlier` cutoff, if that is larger and has the same kind of limit and the same solver
    /// revision. So a short search does not erase the fact that a longer one has already failed.
    pub fn after(mut self, earlier: Option<Self>) -> Self {
        let is_alike =
            |earlier: &Self| (earlier.revision, earlier.reason) == (self.revision, self.reason);
        if let Some(earlier) = earlier.filter(is_alike) {
            self.allowance = self.allowance.max(earlier.allowance);
        }
        self
    }
}

impl SavedResult {
    /// Returns the result of a search that was not interrupted. `cutoff` is the limit that ended
    /// the search, if one did. The result is labelled with the current difficulty version.
    pub fn new(outcome: Outcome, cutoff: Option<Cutoff>) -> Self {
        Self {
            outcome,
            cutoff,
            is_stopped: false,
            difficulty_version: DIFFICULTY_VERSION,
        }
    }

    /// Returns the result of a search that a signal or a kill has interrupted. An undecided outcome
    /// gets the reason `stopped`. `earlier` is the limit that ended the level's previous search,
    /// and becomes this result's cutoff. An internal error is not marked as interrupted, and gets
    /// no cutoff.
    pub fn stopped(mut outcome: Outcome, earlier: Option<Cutoff>) -> Self {
        if outcome.is_internal_error() {
            return Self::new(outcome, None);
        } else if !outcome.is_decided() {
            outcome.reason = Some(Reason::Stopped);
        }
        Self {
            is_stopped: true,
            ..Self::new(outcome, earlier)
        }
    }

    /// Returns true if searching the level again, under these `limits` and with `memory` bytes,
    /// could improve this result. That is so if the last search was interrupted or failed with an
    /// internal error, if the limit that ended it has been raised or the solver is newer, or if the
    /// level is undecided though no limit was met.
    #[inline]
    pub fn could_get_further(&self, limits: Limits, memory: usize) -> bool {
        match self.cutoff {
            _ if self.is_stopped || self.outcome.is_internal_error() => true,
            Some(cutoff) => cutoff.is_lifted(limits, memory),
            None => !self.outcome.is_decided(),
        }
    }

    /// Returns true if this result is proven (solved or unsolvable), has the same difficulty
    /// version as `other`, and is more complete. A result that was not interrupted is more complete
    /// than one that was. If they are alike in that, a result that needs no further rating is more
    /// complete than one that does.
    fn is_more_complete_than(&self, other: &Self) -> bool {
        let completeness = |saved: &Self| (!saved.is_stopped, !saved.outcome.needs_rating());
        self.outcome.is_decided()
            && completeness(self) > completeness(other)
            && self.difficulty_version == other.difficulty_version
    }

    /// Returns true if the two results are equal, apart from how long their searches took.
    pub(super) fn differs_only_in_time(mut self, other: &Self) -> bool {
        self.outcome.elapsed = other.outcome.elapsed;
        self == *other
    }

    /// Combines two results of the same board and rules as [`Outcome::combined`] does. If their
    /// difficulty versions differ, the result with the newer version is preferred, and the other's
    /// rating is not carried over to it.
    pub(super) fn combined(self, other: Self, rules: &Rules) -> Self {
        if other.difficulty_version > self.difficulty_version && !self.outcome.is_internal_error() {
            return other.combined(self, rules);
        }
        let mut theirs = other.outcome.clone();
        if other.difficulty_version != self.difficulty_version {
            theirs.rating = None;
        }
        let outcome = self.outcome.clone().combined(theirs, rules);
        if outcome.is_internal_error() {
            Self {
                outcome,
                cutoff: None,
                is_stopped: false,
                ..self
            }
        } else if self.outcome.is_decided() && !other.is_more_complete_than(&self) {
            self
        } else if other.outcome.is_decided() {
            other
        } else {
            Self { outcome, ..self }
        }
    }
}
