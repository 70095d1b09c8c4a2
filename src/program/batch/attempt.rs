//! How a level's earlier result goes into its next try, and into that try's record.

use anyhow::Result;
use puzzlemill_core::game::Outcome;

use super::gains::Standing;
use super::pass::RunContext;
use super::paused::{OptimalityGap, PausedLevel};
use super::search::{TryEnd, TryResult};
use super::selection::{Job, Purpose, SearchSpan};
use crate::program::store::{Cutoff, JournalReader, ListedLevel, SavedResult};

/// One try at a level in a pass over all levels: what goes into its search, and what is recorded
/// afterwards.
pub(super) struct LevelAttempt<'a> {
    pub context: &'a RunContext<'a>,
    pub level: &'a ListedLevel<'a>,
    /// The level's index in the listing.
    pub ordinal: usize,
    pub job: Job,
    /// The level's result before this try.
    pub earlier: Option<&'a SavedResult>,
    /// Whether that result comes from an earlier run.
    pub is_reused: bool,
}

/// What is known of a level, divided by whether its search may use it.
pub(super) struct SearchStart {
    /// What the search starts from.
    pub known: Option<Outcome>,
    /// A result that the search must not start from. It is added to what the search finds.
    pub set_aside: Option<Outcome>,
}

impl LevelAttempt<'_> {
    /// Returns all that the run folder knows of the level, or `None` if it has no result or
    /// solution for it.
    #[inline]
    pub fn known(&self, reader: &mut JournalReader) -> Result<Option<Outcome>> {
        let own = self.earlier.map(|earlier| earlier.outcome.clone());
        (self.context.run).known(self.level, self.ordinal, own, reader)
    }

    /// Returns true if `known` is an internal error that the journal has no record of yet.
    ///
    /// Such an error is the level's result for this run. If a search replaced it at once, nobody
    /// would see it.
    #[inline]
    pub fn is_new_error(&self, known: &Outcome) -> bool {
        let had_failed = (self.earlier).is_some_and(|earlier| earlier.outcome.is_internal_error());
        known.is_internal_error() && !(had_failed && self.context.run.is_recorded(self.ordinal))
    }

    /// Returns how far an earlier run got with the level (its verdict, solution length and bound),
    /// or `None` if its result is not from one.
    #[inline]
    pub fn inherited(&self, known: Option<&Outcome>) -> Option<Standing> {
        let known = known.filter(|_| self.is_reused)?;
        Some(Standing::of(known, self.context.run.rules()))
    }

    /// Decides what the search starts from. That is all that is `known`, unless the search repeats
    /// a try that a signal or a kill cut short: then that try's result is set aside.
    #[inline]
    pub fn start(&self, known: Option<Outcome>, reader: &mut JournalReader) -> Result<SearchStart> {
        let is_repeat = (self.earlier).is_some_and(|earlier| self.job.repeats_the_try_of(earlier));
        Ok(if is_repeat {
            SearchStart {
                known: (self.context.run).known(self.level, self.ordinal, None, reader)?,
                set_aside: known,
            }
        } else {
            SearchStart {
                known,
                set_aside: None,
            }
        })
    }

    /// Returns the searches that an earlier pass has paused, or else new ones.
    #[inline]
    pub fn take_searches(&self) -> PausedLevel {
        let paused = (self.earlier).and_then(|_| self.context.paused_levels.take(self.ordinal));
        let tries = self.earlier_cutoff().map_or(0, |cutoff| cutoff.tries);
        paused.unwrap_or_else(|| PausedLevel::after(tries))
    }

    /// Keeps the searches that have led to `outcome`, if a later pass can continue them.
    #[inline]
    pub fn keep_searches(&self, searches: PausedLevel, outcome: &Outcome) {
        let context = self.context;
        if self.job.span == SearchSpan::ManyPasses && searches.continuation.is_paused() {
            let gap = OptimalityGap::of(outcome, context.run.rules());
            (context.paused_levels).put(self.ordinal, searches, gap, context.pool);
        }
    }

    /// Turns the result of the search into the level's record, in a pass with this `purpose`.
    #[inline]
    pub fn finish(&self, tried: TryResult, purpose: Purpose) -> TryResult {
        let TryResult { saved, end } = tried;
        let mut saved = self.with_final_cutoff(saved, end);
        let is_later_pass = matches!(purpose, Purpose::AnySolution | Purpose::Proofs);
        if let Some(earlier) = self.earlier.filter(|_| is_later_pass && !self.is_reused) {
            saved.outcome.nodes += earlier.outcome.nodes;
            saved.outcome.elapsed += earlier.outcome.elapsed;
        }
        TryResult { saved, end }
    }

    /// Gives a try's result the cutoff (the record of the limit that it met) that follows from its
    /// `end` and from the earlier cutoff.
    #[inline]
    fn with_final_cutoff(&self, saved: SavedResult, end: TryEnd) -> SavedResult {
        let SavedResult {
            outcome, cutoff, ..
        } = saved;
        let earlier = self.earlier_cutoff();
        // The end of the budget cancels searches too, but that is a limit of time.
        if end == TryEnd::Cancelled && !self.context.is_past_deadline() {
            let tries = cutoff.map_or(0, |cutoff| cutoff.tries);
            let earlier = earlier.map(|earlier| Cutoff { tries, ..earlier });
            SavedResult::stopped(outcome, earlier)
        } else {
            SavedResult::new(outcome, cutoff.map(|cutoff| cutoff.after(earlier)))
        }
    }

    #[inline]
    fn earlier_cutoff(&self) -> Option<Cutoff> {
        self.earlier?.cutoff
    }
}
