//! What one thread of a pass does with each level: look it up, try it, and record it.

use std::sync::Mutex;
use std::time::Instant;

use anyhow::Result;

use super::gains::Standing;
use super::monitor::Monitor;
use super::pass::Context;
use super::search::{Search, Tried};
use super::selection::{Job, Pass, Purpose};
use super::shelf::{Gap, Paused};
use crate::game::{Continuation, Puzzle};
use crate::model::{Reason, Status};
use crate::search::{Aim, Stop, lock};
use crate::store::{Batch, Chunk, JournalReader, Listed, Origin, Saved};
use crate::terminal::complain;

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
    unsaved: &'a Mutex<Batch>,
    reader: JournalReader,
    puzzle: Puzzle,
}

impl<'a> Worker<'a> {
    pub fn new(
        context: &'a Context<'a>,
        pass: Pass<'a>,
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
        let Context { run, journal, .. } = self.context;
        let gauges = &self.monitor.threads[self.thread];
        let is_first_pass = self.pass.purpose == Purpose::First;
        let level = chunk.level(place);
        let ordinal = chunk.first + place;
        if level.fault.is_some() {
            gauges.done.add(is_first_pass);
            gauges.statuses[Status::Invalid as usize].add(is_first_pass);
            return Ok(Visit::Done);
        }

        let mut latest = run.result(ordinal, &mut self.reader)?;
        let job = self.pass.job_for(&level, latest.as_ref());
        if let Some(job) = job
            && let Some(Tried {
                saved, is_starved, ..
            }) = self.attempt(&level, ordinal, place, job, latest.as_ref())?
        {
            let origin = if job.aim == Aim::Measures {
                Origin::EarlierRun
            } else {
                Origin::ThisRun
            };
            let mut batch = lock(self.unsaved);
            batch.add(ordinal, level.key(run.rules()), &saved, origin);
            // The second try reads the first one's record.
            if batch.is_full() || is_starved {
                journal.append(&mut batch, run)?;
            }
            if let Some(before) = latest.as_ref().filter(|_| !is_first_pass) {
                gauges.recount(before.outcome.status, saved.outcome.status);
            }
            if is_starved && !is_alone {
                return Ok(Visit::Starved);
            }
            latest = Some(saved);
        }
        gauges.done.add(is_first_pass || job.is_some());
        if let Some(saved) = latest {
            gauges.statuses[saved.outcome.status as usize].add(is_first_pass);
            gauges.open.add(self.pass.is_open(&saved));
            gauges.outdated.add(saved.needs_rating());
            if self.pass.is_unsolved(&level, &saved) {
                gauges.unsolved.add(true);
                return Ok(Visit::Unsolved);
            }
        }
        Ok(Visit::Done)
    }

    /// Nothing if the try was broken off with nothing to show.
    #[inline]
    fn attempt(
        &mut self,
        level: &Listed,
        ordinal: usize,
        place: usize,
        job: Job,
        earlier: Option<&Saved>,
    ) -> Result<Option<Tried>> {
        let context = self.context;
        let rules = context.run.rules();
        let own = earlier.map(|earlier| earlier.outcome.clone());
        let known = context.run.known(level, own, &mut self.reader)?;
        let is_reused = context.run.is_reused(ordinal);
        let inherited = known.as_ref().filter(|_| is_reused);
        let inherited = inherited.map(|known| Standing::of(known, rules));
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
        };
        let mut tried = search.run(job, known, &mut paused, started);
        self.monitor.end_level(self.thread);

        let Saved {
            outcome, cutoff, ..
        } = &mut tried.saved;
        if job.goes_on && paused.continuation.can_go_on() {
            let gap = Gap::of(outcome, rules);
            context.shelf.put(ordinal, paused, gap, context.pool);
        }
        let is_futile = job.aim == Aim::Measures
            || (outcome.solution.is_none() && context.signals.exit_code().is_some());
        if tried.stop == Some(Stop::Cancelled) && is_futile {
            return Ok(None);
        }
        if outcome.reason == Some(Reason::InternalError) {
            self.report_failure(level);
        }
        if job.aim == Aim::Measures && !outcome.is_decided() {
            *cutoff = earlier_cutoff;
        } else {
            *cutoff = cutoff.map(|cutoff| cutoff.after(earlier_cutoff));
        }
        if let Some(earlier) = earlier {
            let is_later_pass = matches!(self.pass.purpose, Purpose::AnySolution | Purpose::Proofs);
            if is_later_pass && !is_reused {
                outcome.nodes += earlier.outcome.nodes;
                outcome.elapsed += earlier.outcome.elapsed;
            }
            context
                .gains
                .note(ordinal, inherited, Standing::of(outcome, rules));
        }
        Ok(Some(tried))
    }

    #[cold]
    fn report_failure(&self, level: &Listed) {
        let Listed { file, number, .. } = level;
        let explanation = Reason::InternalError.explanation();
        let report = || complain(format_args!("{file}:{number}: {explanation}"));
        self.context.progress.aside(report);
    }
}
