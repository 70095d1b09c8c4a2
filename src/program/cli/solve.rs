//! The `solve` command, which solves a corpus into a run folder.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use puzzlemill_core::game::SOLVER_REVISION;
use puzzlemill_core::model::{DIFFICULTY_VERSION, Reason, Status};

use super::closing::{print_closing_table, print_faults, warn_of_damage};
use super::options::{CorpusArgs, LimitArgs, ReportArgs, RuleArgs, ThreadArgs};
use super::{Exit, values};
use crate::program::batch::{self, Corpus, CorpusTotals, Signals};
use crate::program::report;
use crate::program::store::{Activity, Announcer, Closing, Folder, Manifest, Settings, Shard};
use crate::program::terminal::progress::Progress;
use crate::program::terminal::warn;

/// Solve every level in files and folders, on all cores, and write reports
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlemill solve levels/
  puzzlemill solve pack.sok --objective moves --time-limit 2m --out runs/moves
  puzzlemill solve levels/ --budget 8h --out runs/night
  puzzlemill solve data.csv --field board --id-field id")]
pub(super) struct SolveCommand {
    /// The run folder. Solving into it again reuses what still holds
    #[arg(long, value_name = "DIR", default_value = "reports/latest")]
    out: PathBuf,
    /// Solve everything again, and forget what the run folder holds
    #[arg(long)]
    fresh: bool,
    /// Only try the options and paths, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// The whole run's time, such as 8h: easy levels first, then ever longer tries at the rest
    #[arg(long, value_name = "DUR", value_parser = values::duration)]
    budget: Option<Duration>,
    /// Leave difficulty out, which takes longer than solving small levels. A later solve adds it
    #[arg(long)]
    no_rating: bool,
    /// Only the I-th of N parts, counted from 1; `report` merges them
    #[arg(
        long,
        value_name = "I/N",
        default_value = "1/1",
        hide_default_value = true
    )]
    #[arg(value_parser = values::shard)]
    shard: Shard,
    #[command(flatten)]
    reports: ReportArgs,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    corpus: CorpusArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl SolveCommand {
    pub fn run(self) -> Result<Exit> {
        let started = Instant::now();
        let corpus = self.corpus.resolve()?;
        let reports = self.reports.resolve();
        let settings = self.settings(&corpus)?;
        if self.dry_run {
            return match corpus.sources().next() {
                Some(_) => Ok(Exit::Done),
                None => Err(self.corpus.no_levels_error(&CorpusTotals::default())),
            };
        }
        let signals = Signals::watch()?;
        let folder = Folder::claim(&self.out, &reports)?;
        let budget_ends = self.budget.and_then(|budget| started.checked_add(budget));
        let progress = Progress::new(self.reports.quiet).with_budget(budget_ends);
        let announcer = Announcer::new(&folder.path, budget_ends);
        announcer.announce(Activity::Reading, None, Vec::new());
        let manifest = match self.write_listing(&corpus, settings, &folder, &signals, &progress) {
            Ok(Some(manifest)) => manifest,
            Ok(None) => {
                let message = "stopped while reading the levels; the earlier run stands unchanged";
                progress.aside(|| warn(message));
                return Ok(signals.exit_code().map_or(Exit::Done, Exit::Signal));
            }
            Err(error) => {
                drop(announcer);
                folder.abandon();
                return Err(error);
            }
        };

        let (mut run, journal) = folder.start(manifest, self.fresh)?;
        progress.aside(|| warn_of_damage(&run));
        let (gained, gained_boards) =
            batch::solve(&run, &journal, started, &signals, &progress, &announcer)?;
        let is_finished = signals.exit_code().is_none();
        run.close(Closing {
            is_finished,
            reused: run.count_reused(),
            wall_time: started.elapsed(),
            gained,
            gained_boards,
        })?;
        if !is_finished {
            let message = "stopped, with all finished results saved; the same command carries \
                on. A second signal skips the reports";
            progress.aside(|| warn(message));
        }

        announcer.announce(Activity::Reporting, None, Vec::new());
        let written = report::write(&run, &folder, &reports, || started.elapsed(), &progress)?;
        progress.finish();
        print_faults(&written);
        if !self.reports.quiet {
            print_closing_table(&written, &folder);
        }
        let summary = &written.summary;
        if is_finished && !self.no_rating {
            warn_of_unrated(summary.unrated());
        }
        if !written.failures.is_empty() {
            return Ok(Exit::Failed);
        }
        let has_faults =
            summary.count(Status::Invalid) + summary.reason_count(Reason::InternalError) > 0
                || !summary.unreadable_files.is_empty()
                || summary
                    .warnings
                    .iter()
                    .any(|found| found.warning.is_error());
        Ok(signals.exit_code().map_or(
            if has_faults { Exit::Faults } else { Exit::Done },
            Exit::Signal,
        ))
    }

    /// Returns the settings to store with the run. It also starts the thread pool, to learn its
    /// size.
    fn settings(&self, corpus: &Corpus) -> Result<Settings> {
        let (limits, pool) = match self.budget {
            Some(_) => self.limits.resolve_without_default_time(),
            None => self.limits.resolve(),
        };
        Ok(Settings {
            paths: corpus
                .paths
                .iter()
                .map(|path| puzzlemill_formats::name_of(path))
                .collect(),
            globs: self.corpus.globs.clone(),
            game: corpus.options.game,
            legend: corpus.options.legend.as_ref().map(ToString::to_string),
            encoding: corpus
                .options
                .encoding
                .map(|encoding| encoding.name().to_owned()),
            field: corpus.options.field.clone(),
            pick: corpus.options.pick.as_ref().map(ToString::to_string),
            goals_field: corpus.options.goals_field.clone(),
            id_field: corpus.options.id_field.clone(),
            solution_field: corpus.options.solution_field.clone(),
            extract: corpus.options.extractor.as_ref().map(ToString::to_string),
            actions: corpus.options.actions.as_ref().map(ToString::to_string),
            blocked: corpus
                .options
                .solution_field
                .is_some()
                .then_some(corpus.options.blocked),
            rules: self.rules.resolve().over(corpus.options.rules_of_legend()),
            limits,
            memory_limit: pool.size() as u64,
            budget: self.budget,
            skips_rating: self.no_rating,
            threads: self.threads.start()?,
            shards: self.shard.into(),
        })
    }

    /// Reads the corpus into the run folder's listing, its copy of the levels to solve, and returns
    /// the run's new manifest. If a signal stops the reading and the folder holds an earlier run,
    /// this leaves that run unchanged and returns `None`. Fails if the corpus has no level.
    fn write_listing(
        &self,
        corpus: &Corpus,
        settings: Settings,
        folder: &Folder,
        signals: &Signals,
        progress: &Progress,
    ) -> Result<Option<Manifest>> {
        let mut listing = folder.new_listing()?;
        let totals = batch::list(
            corpus,
            self.rules.resolve(),
            self.shard,
            &mut listing,
            signals,
            progress,
        )?;
        let is_whole = !signals.is_cancelled();
        if !is_whole && folder.holds_a_run() {
            return Ok(None);
        } else if is_whole && totals.levels == 0 {
            return Err(self.corpus.no_levels_error(&totals));
        }
        let manifest = Manifest {
            program_version: env!("CARGO_PKG_VERSION").to_owned(),
            solver_revision: SOLVER_REVISION,
            difficulty_version: DIFFICULTY_VERSION,
            settings,
            corpus: is_whole.then_some(totals.hash),
            levels: listing.levels,
        };
        listing.commit(&manifest).map(|()| Some(manifest))
    }
}

/// Prints a warning that `levels` levels have a solution but no difficulty rating, unless `levels`
/// is 0.
fn warn_of_unrated(levels: u64) {
    if levels > 0 {
        let subject = if levels == 1 {
            "level has"
        } else {
            "levels have"
        };
        warn(format_args!(
            "{levels} {subject} a solution but no difficulty, for lack of time or memory; \
             solve again with more to rate them"
        ));
    }
}
