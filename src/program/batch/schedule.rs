//! Which passes a run makes: one try at each level, or under a budget as many as fit.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use puzzlemill_core::search::MemoryPool;

use super::Signals;
use super::gains::Gains;
use super::pass::{self, DedicatedLevels, PassTotals, RunContext};
use super::paused::PausedLevels;
use super::prospects::{Backlog, Tier};
use super::selection::{Pass, Purpose};
use crate::program::store::{Announcer, Gained, Journal, Run};
use crate::program::terminal::brief_duration;
use crate::program::terminal::progress::Progress;

/// The time per level that is set aside from `--budget`, the time for the whole run, for writing
/// the reports. Reporting one level takes well under half of this.
const REPORT_TIME_PER_LEVEL: Duration = Duration::from_micros(8);
/// The fixed time that is set aside from `--budget` for writing the reports, in addition to
/// [`REPORT_TIME_PER_LEVEL`].
const REPORT_TIME: Duration = Duration::from_millis(200);
/// The range of the time limit that each level gets in the first pass of a run with `--budget`.
const FIRST_TRY: std::ops::RangeInclusive<Duration> =
    Duration::from_millis(1)..=Duration::from_millis(50);
/// The usual factor by which the time limit per level grows from one pass to the next in a run with
/// `--budget`.
const GROWTH: u32 = 4;
/// The percentage of a run's `--budget` during which levels without any solution have priority.
/// After that, all undecided levels share the time equally, and are searched for optimal solutions.
const SATISFICING_PERCENT: u32 = 75;
/// The percentage of the `--budget` left after the first pass that may go to rating difficulty
/// before the searches continue. Levels that are still unrated then are rated after the searches
/// have ended.
const RATING_PERCENT: u32 = 25;

/// Searches each level of `run` that has no result or whose result could be improved, and writes
/// the results to `journal`. Returns the counts of levels that an earlier run had left undecided
/// and this run has improved. `started` is the time from which `--budget` is counted.
pub(crate) fn solve(
    run: &Run,
    journal: &Journal,
    started: Instant,
    signals: &Signals,
    progress: &Progress,
    announcer: &Announcer,
) -> Result<(Gained, BTreeSet<u64>)> {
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
            schedule.first_pass(None, Tier::HIGHEST)?;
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
    /// Runs one pass over the run's levels, and stores its totals in `remaining`.
    ///
    /// `allotment` is the time limit per level in this pass, or `None` if only the run's own limits
    /// apply. Levels above `highest_tier` wait for a later pass. `levels` is the total that the
    /// progress bar shows. The `dedicated` levels each have a thread to themselves.
    fn pass(
        &mut self,
        purpose: Purpose,
        allotment: Option<Duration>,
        highest_tier: Tier,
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
            highest_tier,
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

    /// Runs the first pass, which searches every level that has no result or whose result could be
    /// improved. `allotment` is the time limit per level under `--budget`, or `None` without a
    /// budget. Levels above `highest_tier` get less.
    fn first_pass(&mut self, allotment: Option<Duration>, highest_tier: Tier) -> Result<()> {
        let levels = self.context.run.manifest.levels;
        self.pass(
            Purpose::First,
            allotment,
            highest_tier,
            levels,
            &DedicatedLevels::default(),
        )
    }

    /// Runs a pass that rates the difficulty of each level that has a solution and still needs a
    /// rating. If `until` is given, no rating begins after that time. It does nothing under
    /// `--no-rating`, or once the run is cancelled.
    fn rating_pass(&mut self, until: Option<Instant>) -> Result<()> {
        let RunContext { run, signals, .. } = self.context;
        let levels = self.remaining.unrated;
        if levels == 0 || run.manifest.settings.skips_rating || signals.is_cancelled() {
            return Ok(());
        }
        self.pass(
            Purpose::Rating { until },
            None,
            Tier::HIGHEST,
            levels,
            &DedicatedLevels::default(),
        )
    }

    /// Runs the passes of a run with `--budget`, until `deadline` or until more time can improve no
    /// level. They come in this order: a short search of every level, rating of difficulty,
    /// searches for any solution of the levels that have none, searches for optimal solutions, and
    /// the remaining ratings.
    fn spend_budget(&mut self, deadline: Instant) -> Result<()> {
        let levels = self.context.run.manifest.levels;
        let now = Instant::now();
        let left = deadline.saturating_duration_since(now);
        let even_share = left / turns_per_thread(levels, rayon::current_num_threads());
        let first_try = (even_share / 2).clamp(*FIRST_TRY.start(), *FIRST_TRY.end());
        let satisficing_ends = now + left / 100 * SATISFICING_PERCENT;
        self.first_pass(Some(first_try), Tier::affordable_with(even_share))?;
        let after_first_pass = Instant::now();
        let for_rating =
            deadline.saturating_duration_since(after_first_pass) / 100 * RATING_PERCENT;
        self.rating_pass(Some(after_first_pass + for_rating))?;
        self.growing_passes(BudgetStage::AnySolution, first_try, satisficing_ends)?;
        self.growing_passes(BudgetStage::Both, first_try, satisficing_ends)?;
        self.growing_passes(BudgetStage::Proofs, first_try, deadline)?;
        self.rating_pass(None)
    }

    /// Runs passes until the budget's `stage` has no levels left, or its time ends at `until`. The
    /// time limit per level starts above `first_try`, the limit in the first pass, and grows from
    /// pass to pass as far as the time allows. That way easy levels need not wait for hard ones.
    /// If the time is too short for all levels, it goes to those with the best prospects.
    fn growing_passes(
        &mut self,
        stage: BudgetStage,
        first_try: Duration,
        until: Instant,
    ) -> Result<()> {
        // The time of the last pass, and the highest tier that has had it.
        let mut time = first_try;
        let mut last_tier = Tier::LOWEST;
        while let Some(waiting) = self.waiting_for(stage) {
            let left = until.saturating_duration_since(Instant::now());
            let share_among = |levels| left / turns_per_thread(levels, waiting.threads);
            let highest_tier = match stage {
                BudgetStage::Both => Tier::HIGHEST,
                _ => waiting
                    .backlog
                    .affordable(|levels| first_try + share_among(levels)),
            };
            if highest_tier > std::mem::replace(&mut last_tier, highest_tier) {
                // The levels that have waited begin with short turns, as the others did.
                time = first_try;
            }
            let levels = waiting.backlog.up_to(highest_tier) - waiting.dedicated;
            let turns = turns_per_thread(levels, waiting.threads);
            let share = left / turns;
            let is_over = stage != BudgetStage::Proofs && share <= time / GROWTH;
            if is_over || self.context.signals.is_cancelled() {
                break;
            }
            // Some searches begin anew, so when there is no room for two more passes, one takes all
            // there is.
            time = if share < time.saturating_mul(GROWTH * 3) || turns == 1 {
                share.max(time.saturating_add(time / 2))
            } else {
                time * GROWTH
            };
            let further = time
                .min(share)
                .max(first_try / GROWTH)
                .max(*FIRST_TRY.start());
            let mut dedicated = DedicatedLevels::default();
            if stage == BudgetStage::Both {
                dedicated.levels = std::mem::take(&mut self.remaining.some_unsolved);
                dedicated.length = further * turns;
            }
            let purpose = match stage {
                BudgetStage::AnySolution => Purpose::AnySolution,
                BudgetStage::Both | BudgetStage::Proofs => Purpose::Proofs,
            };
            let levels = levels + dedicated.levels.len() as u64;
            let has_room_for_all = waiting.backlog.up_to(highest_tier) == waiting.backlog.total();
            let highest_tier = if has_room_for_all {
                Tier::HIGHEST
            } else {
                highest_tier
            };
            self.pass(purpose, Some(further), highest_tier, levels, &dedicated)?;
        }
        Ok(())
    }

    /// Returns the levels that wait for the next pass of this `stage`, or `None` if the stage is
    /// over.
    fn waiting_for(&self, stage: BudgetStage) -> Option<Waiting> {
        let PassTotals { open, unsolved, .. } = self.remaining;
        let threads = rayon::current_num_threads();
        let spare = (threads as u64).saturating_sub(unsolved.total()) as usize;
        let (backlog, dedicated, threads) = match stage {
            BudgetStage::AnySolution if spare == 0 => (unsolved, 0, threads),
            BudgetStage::Both if (1..threads).contains(&spare) => (open, unsolved.total(), spare),
            BudgetStage::Proofs => (open, 0, threads),
            _ => return None,
        };
        (backlog.total() > dedicated).then_some(Waiting {
            backlog,
            dedicated,
            threads,
        })
    }
}

/// The levels that wait for a pass, and the threads that they have.
struct Waiting {
    backlog: Backlog,
    /// How many of those levels get a thread to themselves.
    dedicated: u64,
    /// How many threads the other levels share.
    threads: usize,
}

/// The stages that a run with `--budget` goes through after its first pass, in order. They differ
/// in how the threads are divided between finding first solutions and proving solutions optimal.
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

/// Returns how many levels each thread searches if `levels` are spread evenly over `threads`. The
/// number is rounded up, and is at least 1.
fn turns_per_thread(levels: u64, threads: usize) -> u32 {
    levels.div_ceil(threads as u64).clamp(1, u32::MAX.into()) as u32
}
