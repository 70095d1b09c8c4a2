//! What one thread of a pass does with each level: look it up, try it, and record it.

use std::time::Instant;

use anyhow::Result;
use puzzlemill_core::game::Puzzle;
use puzzlemill_core::model::{Reason, Status};
use puzzlemill_core::search::{Aim, lock};

use super::attempt::{LevelAttempt, SearchStart};
use super::checkpoint::recover_solution;
use super::counting::LevelCounter;
use super::gains::Standing;
use super::monitor::Monitor;
use super::pass::{RunContext, UnsavedResults};
use super::search::{LevelSearch, TryEnd, TryResult};
use super::selection::Pass;
use crate::program::store::{Chunk, JournalReader, ListedLevel, Origin, SavedResult};
use crate::program::terminal::print_error;

/// Whether other levels are searched at the same time as a level.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LevelTurn {
    /// The level shares the memory limit with the levels of other threads.
    Shared,
    /// The level lacked memory that others held, and is searched again while no other is searched.
    Alone,
}

/// What a pass has left to do for a level after visiting it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum VisitEnd {
    /// This pass is done with the level.
    Done,
    /// This pass is done with the level, and more of the budget could bring its first solution.
    Unsolved,
    /// Other levels held memory that this one needed, so it needs a turn alone.
    Starved,
}

/// One thread of a pass. It searches one level after another, and hands on their results.
pub(super) struct Worker<'a> {
    context: &'a RunContext<'a>,
    pass: Pass<'a>,
    monitor: &'a Monitor,
    thread: usize,
    unsaved: &'a UnsavedResults,
    reader: JournalReader,
    /// The board being searched. Its memory is reused from level to level.
    puzzle: Puzzle,
}

impl<'a> Worker<'a> {
    pub fn new(
        context: &'a RunContext<'a>,
        pass: Pass<'a>,
        monitor: &'a Monitor,
        thread: usize,
        unsaved: &'a UnsavedResults,
    ) -> Result<Self> {
        let reader = context.run.reader()?;
        Ok(Self {
            context,
            pass,
            monitor,
            thread,
            unsaved,
            reader,
            puzzle: Puzzle::default(),
        })
    }

    /// Tries the level at index `place` of the chunk if the pass wants it, and counts it with the
    /// later copies of its board. A level that lacked memory which others held is counted when it
    /// has been searched alone.
    #[inline]
    pub fn visit(&mut self, chunk: &Chunk, place: usize, turn: LevelTurn) -> Result<VisitEnd> {
        let run = self.context.run;
        let counter = LevelCounter {
            pass: self.pass,
            counters: &self.monitor.threads[self.thread],
        };
        let level = chunk.level(place);
        let ordinal = chunk.first + place;
        if level.fault.is_some() {
            counter.count_unsearched(Some(Status::Invalid), 1);
            return Ok(VisitEnd::Done);
        } else if run.copies.first_of(ordinal) != ordinal {
            counter.count_unsearched(None, 0);
            return Ok(VisitEnd::Done);
        }

        let copies = run.copies.count(ordinal);
        let status = |saved: &Option<SavedResult>| saved.as_ref().map(|it| it.outcome.status);
        let mut latest = run.result(ordinal, &mut self.reader)?;
        let has_new_evidence = |saved: &SavedResult| {
            run.has_new_evidence(&level, ordinal, &saved.outcome, &mut self.reader)
        };
        if let Some(job) = self
            .pass
            .job_for(&level, latest.as_ref(), has_new_evidence)?
        {
            let attempt = LevelAttempt {
                context: self.context,
                level: &level,
                ordinal,
                job,
                earlier: latest.as_ref(),
                is_reused: run.is_reused(ordinal),
            };
            let tried = self.try_level(&attempt, place)?;
            self.record(&attempt, tried.as_ref())?;
            if let Some(TryResult { saved, end }) = tried {
                if let Some(before) = &latest {
                    counter.count_change(before, &saved, copies);
                }
                if (end, turn) == (TryEnd::Starved, LevelTurn::Shared) {
                    return Ok(VisitEnd::Starved);
                }
                latest = Some(saved);
            }
            counter.count_searched(status(&latest), copies);
        } else {
            counter.count_unsearched(status(&latest), copies);
        }

        let Some(saved) = latest else {
            return Ok(VisitEnd::Done);
        };
        counter.count_remaining_work(&saved);
        Ok(if self.pass.is_unsolved(&saved) {
            VisitEnd::Unsolved
        } else {
            VisitEnd::Done
        })
    }

    /// Makes one try at a level, and returns its record, or `None` if the earlier one stands.
    /// `place` is the level's index in its chunk, by which the monitor shows it.
    #[inline]
    fn try_level(&mut self, attempt: &LevelAttempt, place: usize) -> Result<Option<TryResult>> {
        let mut known = attempt.known(&mut self.reader)?;
        if let Some(contradicted) = known.take_if(|known| attempt.is_new_error(known)) {
            return Ok(Some(TryResult {
                saved: SavedResult::new(contradicted, None),
                end: TryEnd::Finished,
            }));
        }
        let inherited = attempt.inherited(known.as_ref());
        let start = attempt.start(known, &mut self.reader)?;
        let mut tried = self.search(attempt, start, place);
        if tried.saved.outcome.is_internal_error() {
            let RunContext { run, journal, .. } = self.context;
            // The last checkpoint may still wait in this thread's batch.
            journal.append(&mut lock(&self.unsaved.batch), run)?;
            recover_solution(
                &mut tried.saved.outcome,
                run,
                attempt.ordinal,
                &mut self.reader,
            )?;
        }
        let tried = attempt.finish(tried, self.pass.purpose);
        if let Some(tried) = tried.as_ref().filter(|_| attempt.earlier.is_some()) {
            let now = Standing::of(&tried.saved.outcome, self.context.run.rules());
            self.context.gains.note(attempt.ordinal, inherited, now);
        }
        Ok(tried)
    }

    /// Runs the level's searches for their time in this pass, while the monitor shows the level.
    /// `place` is the level's index in its chunk, by which the monitor finds it.
    #[inline]
    fn search(&mut self, attempt: &LevelAttempt, start: SearchStart, place: usize) -> TryResult {
        let mut searches = attempt.take_searches();
        let started = Instant::now();
        self.monitor.begin_level(self.thread, place, started);
        attempt.level.unpack_into(&mut self.puzzle);
        let search = LevelSearch {
            context: self.context,
            puzzle: &self.puzzle,
            node_limit: self.pass.settings.limits.nodes,
            interim: &self.unsaved.interim,
            set_aside: start.set_aside,
        };
        let tried = search.run(attempt.job, start.known, &mut searches, started);
        self.monitor.end_level(self.thread);
        attempt.keep_searches(searches, &tried.saved.outcome);
        tried
    }

    /// Hands the result of a try to the journal, in place of the bound and solution that it
    /// published while it ran. `tried` is `None` if the earlier record stands.
    #[inline]
    fn record(&self, attempt: &LevelAttempt, tried: Option<&TryResult>) -> Result<()> {
        let RunContext { run, journal, .. } = self.context;
        if tried.is_some_and(|tried| tried.saved.outcome.is_internal_error()) {
            self.report_failure(attempt.level);
        }
        let mut batch = lock(&self.unsaved.batch);
        self.unsaved.interim.clear();
        let Some(tried) = tried else {
            return Ok(());
        };
        let origin = match attempt.job.aim {
            Aim::Measures => Origin::EarlierRun,
            Aim::Optimum | Aim::AnySolution => Origin::ThisRun,
        };
        let key = attempt.level.key(run.rules());
        batch.add(attempt.ordinal, key, &tried.saved, origin);
        // The second try of a starved level reads the first one's record.
        if batch.is_full() || tried.end == TryEnd::Starved {
            journal.append(&mut batch, run)?;
        }
        Ok(())
    }

    /// Prints a message that names the level and its internal error.
    #[cold]
    fn report_failure(&self, level: &ListedLevel) {
        let ListedLevel { file, number, .. } = level;
        let explanation = Reason::InternalError.explanation();
        let report = || print_error(format_args!("{file}:{number}: {explanation}"));
        self.context.progress.aside(report);
    }
}
