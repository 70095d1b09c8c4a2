//! Adds to a level's own result the other evidence in its run folder: the solutions that came with
//! its board, and its results under other objectives.

use anyhow::Result;
use puzzlemill_core::game::{Game, Outcome, Rules};
use puzzlemill_core::model::{Reason, Solution};
use puzzlemill_core::push::Objective;
use strum::VariantArray;

use super::{JournalReader, ListedLevel, Run};

/// Returns true if a level of this game can be solved under more than one objective.
pub(super) fn has_several_objectives(game: Game) -> bool {
    match game {
        Game::Push => true,
        Game::Curling => false,
    }
}

impl Run {
    /// Returns a valid level's result as the reports show it. `ordinal` is the level's index in the
    /// listing.
    #[inline]
    pub fn outcome(
        &self,
        level: &ListedLevel,
        ordinal: usize,
        reader: &mut JournalReader,
    ) -> Result<Outcome> {
        let own = self.result(ordinal, reader)?.map(|saved| saved.outcome);
        let known = self.known(level, ordinal, own, reader)?;
        Ok(known.unwrap_or_else(|| level.puzzle().untried(&self.rules_of(level), None)))
    }

    /// Returns the best solution that came with a valid level, or with any copy of its board.
    /// `ordinal` is the level's index in the listing.
    #[inline]
    pub fn stored_solution(&self, level: &ListedLevel, ordinal: usize) -> Option<Solution> {
        let shared = self.copies.stored_solution(ordinal).cloned();
        shared.or_else(|| level.stored_solution(&self.rules_of(level)))
    }

    /// Returns a valid level's `own` result together with the best solution from its file and the
    /// results of other objectives. Returns `None` if there is none of these. `ordinal` is the
    /// level's index in the listing.
    #[inline]
    pub fn known(
        &self,
        level: &ListedLevel,
        ordinal: usize,
        own: Option<Outcome>,
        reader: &mut JournalReader,
    ) -> Result<Option<Outcome>> {
        match self.stored_solution(level, ordinal) {
            None if self.index.is_none() => Ok(own),
            stored => self.with_other_evidence(level, own, stored, reader),
        }
    }

    /// Returns true if the level's `own` result needs updating from other sources. That is so if a
    /// solution from the input files improves or refutes it, or if combining it with that solution
    /// and with the results under other objectives gives an internal error. `ordinal` is the
    /// level's index in the listing.
    #[inline]
    pub fn has_new_evidence(
        &self,
        level: &ListedLevel,
        ordinal: usize,
        own: &Outcome,
        reader: &mut JournalReader,
    ) -> Result<bool> {
        let stored = self.stored_solution(level, ordinal);
        if (stored.as_ref()).is_some_and(|stored| own.would_gain_by(stored, &self.rules_of(level)))
        {
            return Ok(true);
        } else if self.index.is_none() {
            return Ok(false);
        }
        let known = self.with_other_evidence(level, Some(own.clone()), stored, reader)?;
        Ok(known.is_some_and(|known| known.is_internal_error()))
    }

    /// Combines three sources into one outcome: the level's `own` result under the run's objective,
    /// the journal's results for it under other objectives, and a solution `stored` in the input
    /// files. Returns `None` if all three are missing.
    ///
    /// If `own` is already solved or unsolvable, it is returned unchanged, unless the other sources
    /// contradict it. A contradiction gives an internal error.
    pub(super) fn with_other_evidence(
        &self,
        level: &ListedLevel,
        own: Option<Outcome>,
        stored: Option<Solution>,
        reader: &mut JournalReader,
    ) -> Result<Option<Outcome>> {
        let rules = &self.rules_of(level);
        let others = self.under_other_objectives(level, reader)?;
        let fingerprint = others.first().map(|(_, other)| other.fingerprint);
        let mut known = match (own.clone(), fingerprint) {
            (Some(own), _) => own,
            (None, Some(fingerprint)) => Outcome::undecided(Reason::NotTried, fingerprint),
            (None, None) if stored.is_some() => level.puzzle().untried(rules, None),
            (None, None) => return Ok(None),
        };
        for (theirs, other) in &others {
            let translated = other.clone().translated(theirs.objective, rules.objective);
            known = known.combined(translated, rules);
        }
        if let Some(solution) = stored {
            known.offer(solution, rules);
        }
        // Translating drops the claims that say nothing about this objective. They must hold too.
        let refutes_another = |solution: &mut Solution| {
            let mut others = others.iter();
            others.any(|(theirs, other)| other.is_refuted_by(solution, theirs))
        };
        if let Some(solution) = known.solution.take_if(refutes_another) {
            known.contradict(solution);
        }
        let standing = own.filter(|own| own.is_decided() && known.is_decided());
        Ok(Some(standing.unwrap_or(known)))
    }

    /// Returns a level's results under the objectives that this run does not have, each with its
    /// rules.
    fn under_other_objectives(
        &self,
        level: &ListedLevel,
        reader: &mut JournalReader,
    ) -> Result<Vec<(Rules, Outcome)>> {
        let mut others = Vec::new();
        let Some(index) = self
            .index
            .as_ref()
            .filter(|_| has_several_objectives(level.game))
        else {
            return Ok(others);
        };
        let own = self.rules_of(level);
        for &objective in Objective::VARIANTS {
            let rules = Rules { objective, ..own };
            if objective != own.objective
                && let Some(found) = index.find(level.record_filter(&rules), &rules, reader)?
            {
                others.push((
                    rules,
                    self.without_foreign_score(found.read(reader)?).outcome,
                ));
            }
        }
        Ok(others)
    }
}
