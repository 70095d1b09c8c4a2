//! What one thread of a pass does with each level: look it up, try it, and record it.

use std::time::Instant;

use anyhow::Result;
use puzzlemill_core::game::{Continuation, Outcome, Puzzle};
use puzzlemill_core::model::{Reason, Status};
use puzzlemill_core::search::{Aim, Stop, lock};

use super::gains::Standing;
use super::monitor::Monitor;
use super::pass::{Context, Unsaved};
use super::search::{Search, Tried};
use super::selection::{Job, Pass, Purpose};
use super::shelf::{Gap, Paused};
use crate::program::store::{Chunk, Cutoff, JournalReader, Listed, Origin, SavedResult};
use crate::program::terminal::complain;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Visit {
    Done,
    /// Done, and more of the budget could bring its first solution.
    Unsolved,
    /// Other levels held memory that this one needed.
    Starved,
}

pub(super) struct Worker<'a> {
    context: &'a Context<'a>,
    pass: Pass<'a>,
    monitor: &'a Monitor,
    thread: usize,
    unsaved: &'a Unsaved,
    reader: JournalReader,
    puzzle: Puzzle,
}

impl<'a> Worker<'a> {
    pub fn new(
        context: &'a Context<'a>,
        pass: Pass<'a>,
        monitor: &'a Monitor,
        thread: usize,
        unsaved: &'a Unsaved,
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

    /// Tries the level if the pass wants it, and counts it with the later copies of its board. A
    /// starved level is counted when it has been tried alone.
    #[inline]
    pub fn visit(&mut self, chunk: &Chunk, place: usize, is_alone: bool) -> Result<Visit> {
        let run = self.context.run;
        let gauges = &self.monitor.threads[self.thread];
        let is_first_pass = self.pass.purpose == Purpose::First;
        let level = chunk.level(place);
        let ordinal = chunk.first + place;
        if level.fault.is_some() {
            gauges.done.add(is_first_pass);
            gauges.statuses[Status::Invalid as usize].add(is_first_pass);
            return Ok(Visit::Done);
        } else if run.copies.first_of(ordinal) != ordinal {
            gauges.done.add(is_first_pass);
            return Ok(Visit::Done);
        }

        let copies = run.copies.count(ordinal);
        let mut latest = run.result(ordinal, &mut self.reader)?;
        let stored = || run.stored_solution(&level, ordinal);
        let job = self.pass.job_for(&level, latest.as_ref(), stored);
        if let Some(job) = job {
            let tried = self.attempt(&level, ordinal, place, job, latest.as_ref())?;
            self.record(&level, ordinal, job, tried.as_ref())?;
            if let Some(Tried {
                saved, is_starved, ..
            }) = tried
            {
                if let Some(before) = latest.as_ref().filter(|_| !is_first_pass) {
                    gauges.recount(before.outcome.status, saved.outcome.status, copies);
                }
                if is_starved && !is_alone {
                    return Ok(Visit::Starved);
                }
                latest = Some(saved);
            }
        }
        gauges.done.add(is_first_pass || job.is_some());
        if let Some(saved) = latest {
            if is_first_pass {
                gauges.statuses[saved.outcome.status as usize].add(copies);
            }
            gauges.open.add(self.pass.is_open(&saved));
            gauges.outdated.add(saved.needs_rating());
            if self.pass.is_unsolved(&saved) {
                gauges.unsolved.add(true);
                return Ok(Visit::Unsolved);
            }
        }
        Ok(Visit::Done)
    }

    /// Hands the result of a try to the journal, in place of the try's interim gains.
    #[inline]
    fn record(
        &self,
        level: &Listed,
        ordinal: usize,
        job: Job,
        tried: Option<&Tried>,
    ) -> Result<()> {
        let Context { run, journal, .. } = self.context;
        if tried.is_some_and(|tried| tried.saved.outcome.is_internal_error()) {
            self.report_failure(level);
        }
        let mut batch = lock(&self.unsaved.batch);
        self.unsaved.interim.clear();
        let Some(tried) = tried else {
            return Ok(());
        };
        let origin = if job.aim == Aim::Measures {
            Origin::EarlierRun
        } else {
            Origin::ThisRun
        };
        batch.add(ordinal, level.key(run.rules()), &tried.saved, origin);
        // The second try of a starved level reads the first one's record.
        if batch.is_full() || tried.is_starved {
            journal.append(&mut batch, run)?;
        }
        Ok(())
    }

    /// Searches the level. Returns `None` if a search for the measures alone was cancelled, since
    /// that has nothing to show.
    #[inline]
    fn attempt(
        &mut self,
        level: &Listed,
        ordinal: usize,
        place: usize,
        job: Job,
        earlier: Option<&SavedResult>,
    ) -> Result<Option<Tried>> {
        let context = self.context;
        let run = context.run;
        let own = earlier.map(|earlier| earlier.outcome.clone());
        let had_failed = own.as_ref().is_some_and(Outcome::is_internal_error);
        let mut known = run.known(level, ordinal, own, &mut self.reader)?;
        // A contradiction stands for one run. If a search replaced it at once, nobody would see it.
        let is_reported = had_failed && run.is_recorded(ordinal);
        if let Some(contradicted) = known.take_if(|it| it.is_internal_error() && !is_reported) {
            return Ok(Some(Tried {
                saved: SavedResult::new(contradicted, None),
                stop: None,
                is_starved: false,
            }));
        }
        let is_reused = run.is_reused(ordinal);
        let inherited = known.as_ref().filter(|_| is_reused);
        let inherited = inherited.map(|known| Standing::of(known, run.rules()));

        let mut set_aside = None;
        if earlier.is_some_and(|earlier| job.repeats_the_try_of(earlier)) {
            set_aside = known;
            known = run.known(level, ordinal, None, &mut self.reader)?;
        }
        let earlier_cutoff = earlier.and_then(|earlier| earlier.cutoff);
        let shelved = earlier.and_then(|_| context.shelf.take(ordinal));
        let mut paused = shelved.unwrap_or_else(|| Paused {
            continuation: Continuation::after(earlier_cutoff.map_or(0, |cutoff| cutoff.tries)),
            ..Paused::default()
        });

        let started = Instant::now();
        self.monitor.begin_level(self.thread, place, started);
        level.unpack_into(&mut self.puzzle);
        let search = Search {
            context,
            puzzle: &self.puzzle,
            node_limit: self.pass.settings.limits.nodes,
            interim: &self.unsaved.interim,
            set_aside,
        };
        let mut tried = search.run(job, known, &mut paused, started);
        self.monitor.end_level(self.thread);

        if job.goes_on && paused.continuation.can_go_on() {
            let gap = Gap::of(&tried.saved.outcome, run.rules());
            context.shelf.put(ordinal, paused, gap, context.pool);
        }
        if tried.stop == Some(Stop::Cancelled) && job.aim == Aim::Measures {
            return Ok(None);
        }
        tried.saved = self.with_cutoff_after(tried.saved, tried.stop, job, earlier_cutoff);
        if let Some(earlier) = earlier {
            let outcome = &mut tried.saved.outcome;
            let is_later_pass = matches!(self.pass.purpose, Purpose::AnySolution | Purpose::Proofs);
            if is_later_pass && !is_reused {
                outcome.nodes += earlier.outcome.nodes;
                outcome.elapsed += earlier.outcome.elapsed;
            }
            let now = Standing::of(outcome, run.rules());
            context.gains.note(ordinal, inherited, now);
        }
        Ok(Some(tried))
    }

    /// Gives a try's record the cutoff that follows from how it ended and from the `earlier` one.
    #[inline]
    fn with_cutoff_after(
        &self,
        saved: SavedResult,
        stop: Option<Stop>,
        job: Job,
        earlier: Option<Cutoff>,
    ) -> SavedResult {
        let SavedResult {
            outcome, cutoff, ..
        } = saved;
        // The end of the budget cancels searches too, but that is a limit of time.
        if stop == Some(Stop::Cancelled) && !self.context.is_past_deadline() {
            let tries = cutoff.map_or(0, |cutoff| cutoff.tries);
            let earlier = earlier.map(|earlier| Cutoff { tries, ..earlier });
            SavedResult::stopped(outcome, earlier)
        } else if job.aim == Aim::Measures && !outcome.is_decided() && !outcome.is_internal_error()
        {
            SavedResult::new(outcome, earlier)
        } else {
            SavedResult::new(outcome, cutoff.map(|cutoff| cutoff.after(earlier)))
        }
    }

    #[cold]
    fn report_failure(&self, level: &Listed) {
        let Listed { file, number, .. } = level;
        let explanation = Reason::InternalError.explanation();
        let report = || complain(format_args!("{file}:{number}: {explanation}"));
        self.context.progress.aside(report);
    }
}
