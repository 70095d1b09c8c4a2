//! The `report` command, which merges runs and writes their reports.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use puzzlemill_core::model::Reason;

use super::Exit;
use super::closing::{print_closing_table, print_faults, warn_of_damage};
use super::options::ReportArgs;
use crate::program::report;
use crate::program::store::{Folder, Run, common_manifest, merge};
use crate::program::terminal::progress::Progress;
use crate::program::terminal::{print_error, warn};

/// Merge run folders, or take just one, and write their reports. Solves nothing
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlemill report runs/shard-* --out runs/all
  puzzlemill report runs/night --out runs/night --reports html")]
pub(super) struct ReportCommand {
    /// Folders written by solve
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<PathBuf>,
    /// The folder for the merged run and its reports
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    reports: ReportArgs,
}

impl ReportCommand {
    pub fn run(self) -> Result<Exit> {
        let mut runs = Vec::new();
        let mut unfinished = Vec::new();
        for path in &self.runs {
            match (!Run::is_unlisted(path))
                .then(|| Run::open(path))
                .transpose()?
            {
                Some(run) if run.manifest.corpus.is_some() || self.runs.len() == 1 => {
                    runs.push(run)
                }
                _ => unfinished.push(format!(
                    "{} is unfinished: it was stopped while reading its levels",
                    path.display()
                )),
            }
        }
        runs.iter().for_each(warn_of_damage);
        let manifest = common_manifest(&runs)?;
        for run in runs
            .iter()
            .filter(|run| run.manifest.difficulty_version != manifest.difficulty_version)
        {
            warn(format_args!(
                "{} was rated by an older difficulty, so its scores are left out; run its \
                 solve again to rate it anew",
                run.folder.display()
            ));
        }
        let reports = self.reports.resolve();
        let folder = Folder::claim(&self.out, &reports)?;
        for run in runs.iter().filter(|run| !run.is_finished()) {
            let shards = &run.manifest.settings.shards;
            unfinished.push(format!(
                "{} ({}) is unfinished; run its solve again",
                run.folder.display(),
                shard_names(&shards.held, shards.count)
            ));
        }
        let merged = merge(&runs, manifest, &folder)?;
        drop(runs);

        let progress = Progress::new(self.reports.quiet);
        let written = report::write(
            &merged,
            &folder,
            &reports,
            || merged.closing.wall_time,
            &progress,
        )?;
        progress.finish();
        print_faults(&written);
        if !self.reports.quiet {
            print_closing_table(&written, &folder);
        }
        let shards = &merged.manifest.settings.shards;
        let missing: Vec<u32> = (1..=shards.count)
            .filter(|shard| shards.held.binary_search(shard).is_err())
            .collect();
        if !missing.is_empty() {
            print_error(format_args!(
                "missing: {}",
                shard_names(&missing, shards.count)
            ));
        }
        unfinished.iter().for_each(print_error);
        Ok(if !written.failures.is_empty() {
            Exit::Failed
        } else if written.summary.is_complete()
            && written.summary.reason_count(Reason::InternalError) == 0
        {
            Exit::Done
        } else {
            Exit::Faults
        })
    }
}

/// Returns a list such as `shard 1/4, shard 3/4`, where `count` is the number of all shards.
fn shard_names(shards: &[u32], count: u32) -> String {
    shards
        .iter()
        .map(|shard| format!("shard {shard}/{count}"))
        .collect::<Vec<_>>()
        .join(", ")
}
