//! What one thread of a pass does with each level: look it up, try it, and record it.

use std::sync::Mutex;
use std::time::Instant;

use anyhow::Result;

use super::attempt::{cutoff, solve_guarded, was_starved};
use super::lock;
use super::monitor::Monitor;
use super::pass::Context;
use super::selection::{Job, Pass, Purpose, is_open, is_unsolved};
use crate::game::Puzzle;
use crate::model::{Reason, Status};
use crate::search::{Aim, Meter, Stop};
use crate::store::{Batch, Chunk, JournalReader, Listed, Origin, Saved};
use crate::terminal::complain;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Visit {
    Done,
    /// Other levels held memory that this one needed.
    Starved,
}

pub(super) struct Worker<'a> {
    context: &'a Context<'a>,
    pass: Pass,
    monitor: &'a Monitor,
    thread: usize,
    unsaved: &'a Mutex<Batch>,
    reader: JournalReader,
    puzzle: Puzzle,
}

impl<'a> Worker<'a> {
    pub fn new(
        context: &'a Context<'a>,
        pass: Pass,
        monitor: &'a Monitor,
        thread: usize,
        unsaved: &'a Mutex<Batch>,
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

    /// Tries the level if the pass wants it, and counts it. A starved level is counted when it has
    /// been tried alone.
    #[inline]
    pub fn visit(&mut self, chunk: &Chunk, place: usize, is_alone: bool) -> Result<Visit> {
        let Context {
            run, journal, pool, ..
        } = self.context;
        let gauges = &self.monitor.threads[self.thread];
        let is_first_pass = self.pass.purpose == Purpose::First;
        let level = chunk.level(place);
        if level.fault.is_some() {
            gauges.done.add(is_first_pass);
            gauges.statuses[Status::Invalid as usize].add(true);
            return Ok(Visit::Done);
        }

        let mut latest = run.result(chunk.first + place, &mut self.reader)?;
        let job = self
            .pass
            .job_for(&level, latest.as_ref(), run.rules(), pool.size());
        if let Some(job) = job
            && let Some((saved, visit)) = self.attempt(&level, place, job, latest.as_ref())?
        {
            let origin = if job.aim == Aim::Measures {
                Origin::EarlierRun
            } else {
                Origin::ThisRun
            };
            let mut batch = lock(self.unsaved);
            batch.add(chunk.first + place, level.key(run.rules()), &saved, origin);
            // The second try reads the first one's record.
            if batch.is_full() || visit == Visit::Starved {
                journal.append(&mut batch, run)?;
            }
            if visit == Visit::Starved && !is_alone {
                return Ok(visit);
            }
            latest = Some(saved);
        }
        gauges.done.add(is_first_pass || job.is_some());
        if let Some(saved) = latest {
            gauges.statuses[saved.outcome.status as usize].add(true);
            gauges.open.add(is_open(&saved));
            gauges.unsolved.add(is_unsolved(&level, &saved));
            gauges.outdated.add(saved.needs_rating());
        }
        Ok(Visit::Done)
    }

    /// Nothing if the try was broken off with nothing to show.
    #[inline]
    fn attempt(
        &mut self,
        level: &Listed,
        place: usize,
        job: Job,
        earlier: Option<&Saved>,
    ) -> Result<Option<(Saved, Visit)>> {
        let Context {
            run,
            pool,
            signals,
            progress,
            ..
        } = self.context;
        let own = earlier.map(|earlier| earlier.outcome.clone());
        let known = run.known(level, own, &mut self.reader)?;

        let started = Instant::now();
        self.monitor.begin_level(self.thread, place, started);
        level.unpack_into(&mut self.puzzle);
        let mut meter = Meter::since(started, job.limits, pool).cancelled_by(&signals.cancelled);
        let attempt = solve_guarded(&self.puzzle, run.rules(), job.aim, known, &mut meter);
        self.monitor.end_level(self.thread);

        let is_futile = job.aim == Aim::Measures
            || (attempt.outcome.solution.is_none() && signals.exit_code().is_some());
        if attempt.stop == Some(Stop::Cancelled) && is_futile {
            return Ok(None);
        }
        if attempt.outcome.reason == Some(Reason::InternalError) {
            let explanation = Reason::InternalError.explanation();
            progress.aside(|| {
                complain(format_args!(
                    "{}:{}: {explanation}",
                    level.file, level.number
                ))
            });
        }
        let visit = if was_starved(&attempt, &meter) {
            Visit::Starved
        } else {
            Visit::Done
        };
        let earlier_cutoff = earlier.and_then(|earlier| earlier.cutoff);
        let cutoff = if job.aim == Aim::Measures && !attempt.outcome.is_decided() {
            earlier_cutoff
        } else {
            cutoff(&attempt, job.limits, &meter).map(|cutoff| cutoff.after(earlier_cutoff))
        };
        Ok(Some((Saved::new(attempt.outcome, cutoff), visit)))
    }
}
