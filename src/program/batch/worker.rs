//! What one thread of a pass does with each level: look it up, try it, and record it.

use std::time::{Duration, Instant};

use anyhow::Result;
use puzzlemill_core::game::Puzzle;
use puzzlemill_core::model::{DIFFICULTY_VERSION, Reason, Status};
use puzzlemill_core::search::lock;

use super::attempt::{LevelAttempt, SearchStart};
use super::checkpoint::recover_solution;
use super::counting::LevelCounter;
use super::gains::Attainment;
use super::monitor::Monitor;
use super::pass::{RunContext, UnsavedResults};
use super::search::{LevelSearch, TryEnd, TryResult};
use super::selection::Pass;
use crate::program::store::{Chunk, JournalReader, ListedLevel, Origin, SavedResult};
use crate::program::terminal::print_error;

/// If a search took longer than this, its result is recorded before its difficulty is rated, as
/// well as afterwards. Rating such a level can take seconds, and a kill in that time would
/// otherwise lose the result.
const LONG_SEARCH: Duration = Duration::from_millis(500);

/// Whether a level is searched while other threads search other levels, or alone, with all the
/// memory to itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LevelTurn {
    /// The level shares the memory limit with the levels of other threads.
    Shared,
    /// The level lacked memory that others held, and is searched again while no other is searched.
    Alone,
}

/// How a level's visit in a pass has ended: the level is done for this pass, is done but still
/// lacks a solution, or must be searched again alone.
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

    /// Searches or rates the level at index `place` of `chunk` if the pass calls for that, records
    /// the result, and updates the thread's counters. Later levels with the same board are counted
    /// with this one.
    ///
    /// If the level runs out of memory because other levels hold it, and `turn` is `Shared`, this
    /// returns `Starved`. The level then counts as done only after a second visit, with `Alone`.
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
            .job_for(level.boxes, latest.as_ref(), has_new_evidence)?
        {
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
        counter.count_remaining_work(level.boxes, &saved);
        Ok(if self.pass.is_unsolved(&saved) {
            VisitEnd::Unsolved
        } else {
            VisitEnd::Done
        })
    }

    /// Searches a level as `attempt` specifies, and returns the result to record and why the search
    /// stopped. If what the run folder knows of the level amounts to a new internal error, it
    /// returns that error without searching.
    ///
    /// `place` is the level's index in its chunk, which the progress display needs to name the
    /// level.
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
                &attempt.rules(),
                &mut self.reader,
            )?;
        }
        let tried = attempt.finish(tried, self.pass.purpose);
        if attempt.earlier.is_some() {
            let now = Attainment::of(&tried.saved.outcome, &attempt.rules());
            let board = self.context.run.board_number(attempt.level);
            (self.context.gains).note(attempt.ordinal, board, inherited, now);
        }
        Ok(tried)
    }

    /// Runs the level's searches within this pass's limits, and keeps them if a later pass can
    /// continue them. Meanwhile the progress display shows the level, which it finds by `place`,
    /// the level's index in its chunk.
    #[inline]
    fn search(&mut self, attempt: &LevelAttempt, start: SearchStart, place: usize) -> TryResult {
        let mut searches = attempt.take_searches();
        let started = Instant::now();
        self.monitor.begin_level(self.thread, place, started);
        let search = LevelSearch {
            context: self.context,
            puzzle: &self.puzzle,
            rules: attempt.rules(),
            node_limit: self.pass.settings.limits.nodes,
            interim: &self.unsaved.interim,
            set_aside: start.set_aside,
        };
        let tried = search.run(attempt.job, start.known, &mut searches, started);
        self.monitor.end_level(self.thread);
        attempt.keep_searches(searches, &tried.saved.outcome);
        tried
    }

    /// Records the result of the search that has just ended. It first prints the result's internal
    /// error, if any, and rates the level's difficulty, if this pass rates levels after searching
    /// them.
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
            self.rate(level, saved);
        }
        self.record(level, ordinal, saved, Origin::ThisRun)
    }

    /// Rates the difficulty of a result that is already in the journal, and records the result
    /// again if its rating has changed.
    fn rate_stored(
        &mut self,
        level: &ListedLevel,
        ordinal: usize,
        saved: &mut SavedResult,
    ) -> Result<()> {
        let before = saved.outcome.rating;
        level.unpack_into(&mut self.puzzle);
        self.rate(level, saved);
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

    /// Rates the difficulty of the board in `self.puzzle`, and stores the rating in `saved`, which
    /// must be that board's result.
    #[inline]
    fn rate(&self, level: &ListedLevel, saved: &mut SavedResult) {
        let RunContext {
            run, pool, signals, ..
        } = self.context;
        // A final rating can take longer than the turns of several levels that have to wait.
        let rate = if self.pass.is_tight() {
            Puzzle::estimate
        } else {
            Puzzle::rate
        };
        rate(
            &self.puzzle,
            &run.rules_of(level),
            &mut saved.outcome,
            pool,
            &signals.cancelled,
        );
        saved.difficulty_version = DIFFICULTY_VERSION;
    }

    /// Adds a level's result to the thread's unsaved results, and appends those to the journal if
    /// their batch is full. It also clears the interim bound and solution that the level's search
    /// has published, so that no checkpoint saves them after this result.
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
        batch.add(ordinal, level.key(&run.rules_of(level)), saved, origin);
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
