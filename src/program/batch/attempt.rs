//! How a level's earlier result goes into its next try, and into that try's record.

use anyhow::Result;
use puzzlemill_core::game::{Outcome, Rules};

use super::gains::Attainment;
use super::pass::RunContext;
use super::paused::{OptimalityGap, PausedLevel};
use super::search::{TryEnd, TryResult};
use super::selection::{Job, Purpose, SearchSpan};
use crate::program::store::{Cutoff, JournalReader, ListedLevel, SavedResult};

/// One attempt to solve a level, within one pass over all levels. It prepares the search from the
/// level's earlier result, and turns the search's result into the record to save.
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

/// A level's earlier results, split into what its next search starts from and what is only merged
/// in afterwards.
pub(super) struct SearchStart {
    /// What the search starts from.
    pub known: Option<Outcome>,
    /// A result that the search must not start from. It is added to what the search finds.
    pub set_aside: Option<Outcome>,
}

impl LevelAttempt<'_> {
    #[inline]
    pub fn rules(&self) -> Rules {
        self.context.run.rules_of(self.level)
    }

    /// Returns the level's earlier result, combined with the best solution from its file and its
    /// results under other objectives. Returns `None` if there is none of these.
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

    /// Returns the verdict, solution length and lower bound of `known`, if the level's result was
    /// taken over from an earlier run of the program. Returns `None` otherwise.
    #[inline]
    pub fn inherited(&self, known: Option<&Outcome>) -> Option<Attainment> {
        let known = known.filter(|_| self.is_reused)?;
        Some(Attainment::of(known, &self.rules()))
    }

    /// Decides what the search starts from, which is normally all that is `known` of the level. If
    /// the search repeats one that a signal or a kill cut short, `known` is set aside, and the
    /// search starts only from the level's stored solutions and its results under other objectives.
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

    /// Removes and returns the level's searches if an earlier pass paused them, so that they can
    /// continue. Otherwise returns a fresh state in which no search has begun.
    #[inline]
    pub fn take_searches(&self) -> PausedLevel {
        let paused = (self.earlier).and_then(|_| self.context.paused_levels.take(self.ordinal));
        let tries = self.earlier_cutoff().map_or(0, |cutoff| cutoff.tries);
        paused.unwrap_or_else(|| PausedLevel::after(tries))
    }

    /// Stores the level's `searches` for a later pass, if they are paused and are meant to run over
    /// several passes. Otherwise drops them. `outcome` is their result so far.
    #[inline]
    pub fn keep_searches(&self, searches: PausedLevel, outcome: &Outcome) {
        let context = self.context;
        if self.job.span == SearchSpan::ManyPasses && searches.continuation.is_paused() {
            let gap = OptimalityGap::of(outcome, &self.rules());
            (context.paused_levels).put(self.ordinal, searches, gap, context.pool);
        }
    }

    /// Returns the search's result as it is to be saved, with the final record of the limit that it
    /// met. If `purpose` is a follow-up pass, the nodes and time that this run has already spent on
    /// the level are added.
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

    /// Returns `saved` with its final cutoff, which is the record of the limit that ended the
    /// search. If a signal cancelled the search, the result is marked as stopped and keeps the
    /// previous attempt's limit. Otherwise it has its own limit, or the previous attempt's if that
    /// is of the same kind and larger.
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
