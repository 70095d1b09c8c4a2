//! What one thread of a pass does with each level: look it up, try it, and record it.

use std::time::{Duration, Instant};

use anyhow::Result;
use puzzlemill_core::game::Puzzle;
use puzzlemill_core::model::{DIFFICULTY_VERSION, Reason, Status};
use puzzlemill_core::search::lock;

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

/// The result of a search that took longer than this is saved before it is rated too. Rating such a
/// level can take seconds, in which a kill would lose its proof.
const LONG_SEARCH: Duration = Duration::from_millis(500);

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
        if let Some(job) = self.pass.job_for(latest.as_ref(), has_new_evidence)? {
            let attempt = LevelAttempt {
                context: self.context,
                level: &level,
                ordinal,
                job,
                earlier: latest.as_ref(),
                is_reused: run.is_reused(ordinal),
            };
            let TryResult { mut saved, end } = self.try_level(&attempt, place)?;
            if let Some(before) = &latest {
                counter.count_change(before, &saved, copies);
            }
            if (end, turn) == (TryEnd::Starved, LevelTurn::Shared) {
                // The second try reads the first one's record.
                self.record(&level, ordinal, &saved, Origin::ThisRun)?;
                return self.flush().map(|()| VisitEnd::Starved);
            }
            self.rate_and_record(&level, ordinal, &mut saved)?;
            latest = Some(saved);
            counter.count_searched(status(&latest), copies);
        } else if let Some(saved) = latest.as_mut().filter(|it| it.outcome.needs_rating())
            && self.pass.rates_stored_results()
        {
            self.rate_stored(&level, ordinal, saved)?;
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

    /// Makes one try at a level, and returns its record.
    /// `place` is the level's index in its chunk, by which the monitor shows it.
    #[inline]
    fn try_level(&mut self, attempt: &LevelAttempt, place: usize) -> Result<TryResult> {
        attempt.level.unpack_into(&mut self.puzzle);
        let mut known = attempt.known(&mut self.reader)?;
        if let Some(contradicted) = known.take_if(|known| attempt.is_new_error(known)) {
            return Ok(TryResult {
                saved: SavedResult::new(contradicted, None),
                end: TryEnd::Finished,
            });
        }
        let inherited = attempt.inherited(known.as_ref());
        let start = attempt.start(known, &mut self.reader)?;
        let mut tried = self.search(attempt, start, place);
        if tried.saved.outcome.is_internal_error() {
            // The last checkpoint may still wait in this thread's batch.
            self.flush()?;
            recover_solution(
                &mut tried.saved.outcome,
                self.context.run,
                attempt.ordinal,
                &mut self.reader,
            )?;
        }
        let tried = attempt.finish(tried, self.pass.purpose);
        if attempt.earlier.is_some() {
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

    /// Rates the result of the try that has just ended, if the pass does that, and records it.
    #[inline]
    fn rate_and_record(
        &self,
        level: &ListedLevel,
        ordinal: usize,
        saved: &mut SavedResult,
    ) -> Result<()> {
        if saved.outcome.is_internal_error() {
            self.report_failure(level);
        }
        if self.pass.rates_after_searching() && saved.outcome.needs_rating() {
            if saved.outcome.elapsed > LONG_SEARCH {
                self.record(level, ordinal, saved, Origin::ThisRun)?;
            }
            self.rate(saved);
        }
        self.record(level, ordinal, saved, Origin::ThisRun)
    }

    /// Rates a result that the journal has, and records it again if that changed anything.
    fn rate_stored(
        &mut self,
        level: &ListedLevel,
        ordinal: usize,
        saved: &mut SavedResult,
    ) -> Result<()> {
        let before = saved.outcome.rating;
        level.unpack_into(&mut self.puzzle);
        self.rate(saved);
        if saved.outcome.rating == before {
            return Ok(());
        }
        let origin = if self.context.run.is_reused(ordinal) {
            Origin::EarlierRun
        } else {
            Origin::ThisRun
        };
        self.record(level, ordinal, saved, origin)
    }

    /// Rates a result of the worker's present board.
    #[inline]
    fn rate(&self, saved: &mut SavedResult) {
        let RunContext {
            run, pool, signals, ..
        } = self.context;
        (self.puzzle).rate(run.rules(), &mut saved.outcome, pool, &signals.cancelled);
        saved.difficulty_version = DIFFICULTY_VERSION;
    }

    /// Hands a level's result to the journal, in place of the bound and solution that its search
    /// published while it ran.
    #[inline]
    fn record(
        &self,
        level: &ListedLevel,
        ordinal: usize,
        saved: &SavedResult,
        origin: Origin,
    ) -> Result<()> {
        let RunContext { run, journal, .. } = self.context;
        let mut batch = lock(&self.unsaved.batch);
        self.unsaved.interim.clear();
        batch.add(ordinal, level.key(run.rules()), saved, origin);
        if batch.is_full() {
            journal.append(&mut batch, run)?;
        }
        Ok(())
    }

    /// Appends the worker's unsaved results to the journal.
    fn flush(&self) -> Result<()> {
        let RunContext { run, journal, .. } = self.context;
        journal.append(&mut lock(&self.unsaved.batch), run)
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
