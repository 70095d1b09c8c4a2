//! Which passes a run makes: one try at each level, or under a budget as many as fit.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Signals;
use super::gains::Gains;
use super::pass::{self, Context, Remaining};
use super::selection::{Allotment, Pass, Purpose};
use super::shelf::Shelf;
use crate::progress::Progress;
use crate::search::MemoryPool;
use crate::store::{Gained, Herald, Journal, Run};
use crate::terminal::{brief_duration, warn};

/// The time that a budget keeps back for the reports. A level takes well under half of this.
const REPORT_TIME_A_LEVEL: Duration = Duration::from_micros(8);
const REPORT_TIME: Duration = Duration::from_millis(200);
const FIRST_TRY: std::ops::RangeInclusive<Duration> =
    Duration::from_millis(1)..=Duration::from_millis(50);
const GROWTH: u32 = 4;
/// The share of a budget after which proofs get their turn, even if some level is still without a
/// solution.
const SATISFICING_PERCENT: u32 = 75;

/// Solves what the run still lacks. `started` is when its budget began.
pub(crate) fn solve(
    run: &Run,
    journal: &Journal,
    started: Instant,
    signals: &Signals,
    progress: &Progress,
    herald: &Herald,
) -> Result<Gained> {
    let settings = &run.manifest.settings;
    let levels = run.manifest.levels;
    let for_reports =
        REPORT_TIME + REPORT_TIME_A_LEVEL.saturating_mul(levels.try_into().unwrap_or(u32::MAX));
    let for_solving = settings
        .budget
        .map(|budget| budget.saturating_sub(for_reports).max(budget / 2));
    let deadline = for_solving.and_then(|time| started.checked_add(time));
    let shelf = Arc::new(Shelf::default());
    let pool = MemoryPool::new(Some(settings.memory_limit)).reclaiming_from(&shelf);
    let gains = Gains::default();
    let mut schedule = Schedule {
        context: Context {
            run,
            journal,
            pool: &pool,
            shelf: &shelf,
            gains: &gains,
            signals,
            herald,
            progress,
            deadline,
        },
        passes: 0,
        remaining: Remaining::default(),
    };
    match deadline {
        None => schedule.first_passes(None)?,
        Some(deadline) => {
            schedule.spend_budget(deadline)?;
            // Freeing gigabytes takes seconds, which the reports need not wait for.
            drop(std::thread::Builder::new().spawn(|| drop(shelf)));
        }
    }
    journal.sync().map(|()| gains.total())
}

struct Schedule<'a> {
    context: Context<'a>,
    passes: u32,
    /// After the latest pass.
    remaining: Remaining,
}

impl Schedule<'_> {
    /// `levels` is how many the pass may try.
    fn pass(&mut self, purpose: Purpose, allotment: Option<Allotment>, levels: u64) -> Result<()> {
        self.passes += 1;
        let number = self.passes;
        let name = match (purpose, allotment.map(|time| brief_duration(time.further))) {
            (Purpose::Rating, _) => "rating again".to_owned(),
            (_, None) => "solving".to_owned(),
            (Purpose::AnySolution, Some(time)) => format!("pass {number} ({time} any solution)"),
            (_, Some(time)) => format!("pass {number} ({time})"),
        };
        self.context.progress.begin(name, Some(levels));
        let pass = Pass {
            purpose,
            allotment,
            settings: &self.context.run.manifest.settings,
        };
        self.remaining = pass::run(pass, number, self.remaining.statuses, &self.context)?;
        Ok(())
    }

    /// Gives every level a try. Only then are old scores renewed, so that this starves no new level.
    fn first_passes(&mut self, allotment: Option<Allotment>) -> Result<()> {
        self.pass(Purpose::First, allotment, self.context.run.manifest.levels)?;
        if self.remaining.outdated == 0 {
            return Ok(());
        }
        self.pass(Purpose::Rating, None, self.remaining.outdated)?;
        if self.context.signals.is_cancelled() {
            let message = "some scores are still of an older version, so the reports leave them \
                out; the same command rates those levels again";
            self.context.progress.aside(|| warn(message));
        }
        Ok(())
    }

    fn spend_budget(&mut self, deadline: Instant) -> Result<()> {
        let levels = self.context.run.manifest.levels;
        let first_try =
            (fair_share(deadline, levels) / 2).clamp(*FIRST_TRY.start(), *FIRST_TRY.end());
        let satisficing_ends = Instant::now()
            + deadline.saturating_duration_since(Instant::now()) / 100 * SATISFICING_PERCENT;
        self.first_passes(Some(Allotment {
            further: first_try,
            anew: first_try,
        }))?;
        self.growing_passes(Purpose::AnySolution, first_try, satisficing_ends)?;
        self.growing_passes(Purpose::Proofs, first_try, deadline)
    }

    /// Each pass is longer than the last, so that easy levels need not wait for hard ones.
    fn growing_passes(
        &mut self,
        purpose: Purpose,
        first_try: Duration,
        until: Instant,
    ) -> Result<()> {
        let mut time = first_try;
        while !self.context.signals.is_cancelled() {
            let waiting = if purpose == Purpose::AnySolution {
                self.remaining.unsolved
            } else {
                self.remaining.open
            };
            let share = fair_share(until, waiting);
            if waiting == 0 || purpose == Purpose::AnySolution && share <= time {
                break;
            }
            // Some searches begin anew, so when there is no room for two more passes, one takes all
            // there is.
            let is_last = share < time.saturating_mul(GROWTH * 3)
                || waiting <= rayon::current_num_threads() as u64;
            time = if is_last {
                share.max(time.saturating_add(time / 2))
            } else {
                time * GROWTH
            };
            let allotment = Allotment {
                further: time.min(share).max(first_try),
                anew: time,
            };
            self.pass(purpose, Some(allotment), waiting)?;
        }
        Ok(())
    }
}

/// How long each of `levels` can have, if all are to be done by `until`.
fn fair_share(until: Instant, levels: u64) -> Duration {
    let rounds = levels
        .div_ceil(rayon::current_num_threads() as u64)
        .clamp(1, u32::MAX.into());
    until.saturating_duration_since(Instant::now()) / rounds as u32
}
