//! Saves what running searches have gained, so that a kill loses only the last seconds.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use puzzlemill_core::game::{Outcome, Rules};
use puzzlemill_core::search::Interim;

use super::monitor::RunningLevel;
use crate::program::store::{JournalBatch, JournalReader, Origin, Run, SavedResult};

/// A search that has run for less than this gets no checkpoint, a record of its progress so far.
const SHORTEST_SEARCH: Duration = Duration::from_millis(500);

/// Makes the checkpoints of one pass: records of what searches that are still running have gained.
pub(super) struct Checkpoints<'a> {
    run: &'a Run,
    reader: JournalReader,
    /// For each level with a checkpoint in this pass, the time that the earlier passes gave it.
    earlier_time: HashMap<usize, Duration>,
}

impl<'a> Checkpoints<'a> {
    pub fn new(run: &'a Run) -> Result<Self> {
        Ok(Self {
            run,
            reader: run.reader()?,
            earlier_time: HashMap::new(),
        })
    }

    /// Adds a checkpoint to `batch`: a record of the running search's lower bound and solution,
    /// from `interim`. Adds none if the search has only just begun, the level is decided, or
    /// nothing has improved since its last checkpoint.
    ///
    /// The record marks the level as stopped, which will be right if the process is killed.
    /// Otherwise the search's final record replaces it.
    pub fn add(
        &mut self,
        running: &RunningLevel,
        interim: &Interim,
        batch: &mut JournalBatch,
    ) -> Result<()> {
        if running.elapsed < SHORTEST_SEARCH {
            return Ok(());
        }
        let run = self.run;
        let (level, ordinal) = (running.level(), running.ordinal());
        let latest = run.result(ordinal, &mut self.reader)?;
        let cutoff = latest.as_ref().and_then(|latest| latest.cutoff);
        let latest = latest.map(|latest| latest.outcome);
        if latest.as_ref().is_some_and(|latest| latest.is_decided()) {
            return Ok(());
        }
        let known = run.known(&level, ordinal, latest.clone(), &mut self.reader)?;
        let rules = &run.rules_of(&level);
        let mut outcome = level.puzzle().interim_outcome(rules, interim, known);
        let has_gained = latest.as_ref().is_none_or(|latest| {
            (latest.lower_bound, &latest.solution) != (outcome.lower_bound, &outcome.solution)
        });
        if !has_gained && self.earlier_time.contains_key(&ordinal) {
            return Ok(());
        }

        let of_this_run = latest.filter(|_| !run.is_reused(ordinal));
        let (nodes, time) = of_this_run.map_or((0, Duration::ZERO), |it| (it.nodes, it.elapsed));
        outcome.nodes = interim.nodes().max(nodes);
        outcome.elapsed = *self.earlier_time.entry(ordinal).or_insert(time) + running.elapsed;
        let saved = SavedResult::stopped(outcome, cutoff);
        batch.add(ordinal, level.key(rules), &saved, Origin::ThisRun);
        Ok(())
    }
}

/// Copies the solution of a level's last saved result, such as a checkpoint, into `failed`, unless
/// that has one as good. `failed` is the outcome of a search that panicked, and so lost what it had
/// found. `ordinal` is the level's index among all levels of the run.
pub(super) fn recover_solution(
    failed: &mut Outcome,
    run: &Run,
    ordinal: usize,
    rules: &Rules,
    reader: &mut JournalReader,
) -> Result<()> {
    if let Some(latest) = run.result(ordinal, reader)?
        && let Some(solution) = latest.outcome.solution
    {
        failed.keep_if_better(solution, latest.outcome.rating, rules);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use puzzlemill_core::model::{Reason, Status};

    use super::*;

    #[test]
    fn a_failed_search_keeps_the_solution_that_the_journal_has() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/run-format-1");
        let run = Run::open(&folder).unwrap();
        let reader = &mut run.reader().unwrap();
        let saved = run.result(0, reader).unwrap().unwrap().outcome;
        let mut failed = Outcome::undecided(Reason::InternalError, saved.fingerprint);
        recover_solution(&mut failed, &run, 0, &Rules::default(), reader).unwrap();
        assert!(failed.status == Status::Feasible && failed.is_internal_error());
        assert_eq!(failed.solution, saved.solution);
    }
}
