//! Which passes a run makes: one try at each level, or under a budget as many as fit.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use puzzlemill_core::search::MemoryPool;

use super::Signals;
use super::gains::Gains;
use super::pass::{self, DedicatedLevels, PassTotals, RunContext};
use super::paused::PausedLevels;
use super::selection::{Pass, Purpose};
use crate::program::store::{Announcer, Gained, Journal, Run};
use crate::program::terminal::brief_duration;
use crate::program::terminal::progress::Progress;

/// The time per level that `--budget`, the time for the whole run, keeps back for the reports. A
/// level takes well under half of this.
const REPORT_TIME_PER_LEVEL: Duration = Duration::from_micros(8);
/// The time that a budget keeps back for the reports, whatever the number of levels.
const REPORT_TIME: Duration = Duration::from_millis(200);
/// The least and the most time that each level gets in the first pass of a budget.
const FIRST_TRY: std::ops::RangeInclusive<Duration> =
    Duration::from_millis(1)..=Duration::from_millis(50);
/// The factor by which a level's time grows from one pass of a budget to the next.
const GROWTH: u32 = 4;
/// The percentage of a budget's time after which all work goes to proofs, even if some level is
/// still without a solution.
const SATISFICING_PERCENT: u32 = 75;
/// The percentage of the time after a budget's first pass that rating may take before the open
/// levels go on. Any rating that is left waits until they are done.
const RATING_PERCENT: u32 = 25;

/// Searches the levels of `run` that could get further, and returns what that added to earlier
/// runs' results. `started` is when the run's budget began.
pub(crate) fn solve(
    run: &Run,
    journal: &Journal,
    started: Instant,
    signals: &Signals,
    progress: &Progress,
    announcer: &Announcer,
) -> Result<Gained> {
    let settings = &run.manifest.settings;
    let levels = run.manifest.levels;
    let for_reports =
        REPORT_TIME + REPORT_TIME_PER_LEVEL.saturating_mul(levels.try_into().unwrap_or(u32::MAX));
    let for_solving = settings
        .budget
        .map(|budget| budget.saturating_sub(for_reports).max(budget / 2));
    let deadline = for_solving.and_then(|time| started.checked_add(time));
    let paused_levels = Arc::new(PausedLevels::default());
    let pool = MemoryPool::new(settings.memory_limit).reclaiming_from(&paused_levels);
    let gains = Gains::default();
    let mut schedule = Scheduler {
        context: RunContext {
            run,
            journal,
            pool: &pool,
            paused_levels: &paused_levels,
            gains: &gains,
            signals,
            announcer,
            progress,
            deadline,
        },
        passes: 0,
        remaining: PassTotals::default(),
    };
    match deadline {
        None => {
            schedule.first_pass(None)?;
            schedule.rating_pass(None)?;
        }
        Some(deadline) => {
            schedule.spend_budget(deadline)?;
            // Freeing gigabytes takes seconds, which the reports need not wait for.
            drop(std::thread::Builder::new().spawn(|| drop(paused_levels)));
        }
    }
    journal.sync().map(|()| gains.total(run))
}

/// Plans and runs the passes of one `solve`.
struct Scheduler<'a> {
    context: RunContext<'a>,
    /// The number of passes that have begun.
    passes: u32,
    /// The totals after the latest pass.
    remaining: PassTotals,
}

impl Scheduler<'_> {
    /// Runs one pass over the listing. `allotment` is each level's time under a budget, and the
    /// `dedicated` levels each keep a thread to themselves. `levels` is how many levels the pass
    /// may try, for the progress bar.
    fn pass(
        &mut self,
        purpose: Purpose,
        allotment: Option<Duration>,
        levels: u64,
        dedicated: &DedicatedLevels,
    ) -> Result<()> {
        self.passes += 1;
        let number = self.passes;
        let name = match (purpose, allotment.map(brief_duration)) {
            (Purpose::Rating { .. }, _) => "rating".to_owned(),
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
        self.remaining = pass::run(
            pass,
            number,
            dedicated,
            self.remaining.statuses,
            &self.context,
        )?;
        Ok(())
    }

    /// Gives a try to every level that has no result, or could get further.
    fn first_pass(&mut self, allotment: Option<Duration>) -> Result<()> {
        let levels = self.context.run.manifest.levels;
        self.pass(
            Purpose::First,
            allotment,
            levels,
            &DedicatedLevels::default(),
        )
    }

    /// Rates the results that need it, as far as it gets by the time `until`.
    fn rating_pass(&mut self, until: Option<Instant>) -> Result<()> {
        let RunContext { run, signals, .. } = self.context;
        let levels = self.remaining.unrated;
        if levels == 0 || run.manifest.settings.skips_rating || signals.is_cancelled() {
            return Ok(());
        }
        self.pass(
            Purpose::Rating { until },
            None,
            levels,
            &DedicatedLevels::default(),
        )
    }

    /// Runs passes until `deadline`, or until nothing more can be decided: a short first try, then
    /// rating, then first solutions, then proofs.
    fn spend_budget(&mut self, deadline: Instant) -> Result<()> {
        let levels = self.context.run.manifest.levels;
        let now = Instant::now();
        let left = deadline.saturating_duration_since(now);
        let first_try = left / turns_per_thread(levels, rayon::current_num_threads()) / 2;
        let first_try = first_try.clamp(*FIRST_TRY.start(), *FIRST_TRY.end());
        let satisficing_ends = now + left / 100 * SATISFICING_PERCENT;
        self.first_pass(Some(first_try))?;
        let after_first_pass = Instant::now();
        let for_rating =
            deadline.saturating_duration_since(after_first_pass) / 100 * RATING_PERCENT;
        self.rating_pass(Some(after_first_pass + for_rating))?;
        self.growing_passes(BudgetStage::AnySolution, first_try, satisficing_ends)?;
        self.growing_passes(BudgetStage::Both, first_try, satisficing_ends)?;
        self.growing_passes(BudgetStage::Proofs, first_try, deadline)?;
        self.rating_pass(None)
    }

    /// Runs the passes of one `stage` of a budget, which ends at `until`. `first_try` is the time
    /// that each level had in the first pass. Each pass is longer than the last, so that easy
    /// levels need not wait for hard ones.
    fn growing_passes(
        &mut self,
        stage: BudgetStage,
        first_try: Duration,
        until: Instant,
    ) -> Result<()> {
        let mut time = first_try;
        while let Some((waiting, threads)) = self.waiting_for(stage) {
            let turns = turns_per_thread(waiting, threads);
            let share = until.saturating_duration_since(Instant::now()) / turns;
            if self.context.signals.is_cancelled() || stage != BudgetStage::Proofs && share <= time
            {
                break;
            }
            // Some searches begin anew, so when there is no room for two more passes, one takes all
            // there is.
            time = if share < time.saturating_mul(GROWTH * 3) || turns == 1 {
                share.max(time.saturating_add(time / 2))
            } else {
                time * GROWTH
            };
            let further = time.min(share).max(first_try);
            let mut dedicated = DedicatedLevels::default();
            if stage == BudgetStage::Both {
                dedicated.levels = std::mem::take(&mut self.remaining.some_unsolved);
                dedicated.length = further * turns;
            }
            let purpose = match stage {
                BudgetStage::AnySolution => Purpose::AnySolution,
                BudgetStage::Both | BudgetStage::Proofs => Purpose::Proofs,
            };
            let levels = waiting + dedicated.levels.len() as u64;
            self.pass(purpose, Some(further), levels, &dedicated)?;
        }
        Ok(())
    }

    /// Returns the number of levels that take turns in this stage and the number of threads that
    /// they share, or `None` if the stage is over.
    fn waiting_for(&self, stage: BudgetStage) -> Option<(u64, usize)> {
        let PassTotals { open, unsolved, .. } = self.remaining;
        let threads = rayon::current_num_threads();
        let spare = (threads as u64).saturating_sub(unsolved) as usize;
        let waiting = match stage {
            BudgetStage::AnySolution if spare == 0 => (unsolved, threads),
            BudgetStage::Both if spare > 0 && unsolved > 0 => (open - unsolved, spare),
            BudgetStage::Proofs => (open, threads),
            _ => return None,
        };
        Some(waiting).filter(|&(levels, _)| levels > 0)
    }
}

/// The parts of a budget after its first pass, in order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BudgetStage {
    /// There are enough levels without a solution to keep every thread busy.
    AnySolution,
    /// The few levels without a solution keep a thread each, and the other threads begin on the
    /// proofs.
    Both,
    /// All open levels take turns at their proofs.
    Proofs,
}

/// Returns how many of `levels` each thread has to take, one after another. It is at least 1.
fn turns_per_thread(levels: u64, threads: usize) -> u32 {
    levels.div_ceil(threads as u64).clamp(1, u32::MAX.into()) as u32
}
