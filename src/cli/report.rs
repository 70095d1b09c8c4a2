use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Exit;
use super::options::ReportArgs;
use crate::model::{Reason, Status};
use crate::progress::Progress;
use crate::report::{self, Written, closing_table};
use crate::store::{Folder, Run, common_manifest, merge};
use crate::terminal::{brief_duration, complain, counted, printable, warn};

/// How many unreadable files are named on the terminal. The summary has them all.
const NAMED_FILES: usize = 10;

/// Merge run folders, or take just one, and write their reports. Solves nothing
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlemill report runs/shard-* --out runs/all
  puzzlemill report runs/night --out runs/night --reports html")]
pub(super) struct Report {
    /// Folders written by solve
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<PathBuf>,
    /// The folder for the merged run and its reports
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    reports: ReportArgs,
}

impl Report {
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
        print_closing(&written, &folder, self.reports.quiet);
        let shards = &merged.manifest.settings.shards;
        let missing: Vec<u32> = (1..=shards.count)
            .filter(|shard| shards.held.binary_search(shard).is_err())
            .collect();
        if !missing.is_empty() {
            complain(format_args!(
                "missing: {}",
                shard_names(&missing, shards.count)
            ));
        }
        unfinished.iter().for_each(complain);
        Ok(if !written.failures.is_empty() {
            Exit::CouldNot
        } else if written.summary.is_complete() {
            Exit::Done
        } else {
            Exit::Faults
        })
    }
}

fn shard_names(shards: &[u32], count: u32) -> String {
    shards
        .iter()
        .map(|shard| format!("shard {shard}/{count}"))
        .collect::<Vec<_>>()
        .join(", ")
}

pub(super) fn warn_of_damage(run: &Run) {
    if run.damaged_bytes > 0 {
        let amount = counted(run.damaged_bytes, "byte");
        warn(format_args!(
            "passed over {amount} of the journal in {}, torn or damaged; the other results stand",
            run.folder.display()
        ));
    }
}

/// Faults on standard error and, unless `is_quiet`, the table on standard output.
pub(super) fn print_closing(written: &Written, folder: &Folder, is_quiet: bool) {
    let Written { summary, failures } = written;
    for failure in failures {
        complain(format_args!("{failure:#}"));
    }
    for found in summary.warnings.iter().take(NAMED_FILES) {
        warn(found.warning.describe(&found.file));
    }
    if let more @ 1.. = summary.warnings.len().saturating_sub(NAMED_FILES) {
        let more = counted(more as u64, "more warning");
        warn(format_args!("{more}; summary.json lists all"));
    }
    for level in &summary.invalid {
        complain(format_args!(
            "{}: level {}, {}",
            level.file,
            level.level,
            level.detail.as_deref().unwrap_or_default()
        ));
    }
    for note in summary.unreadable_files.iter().take(NAMED_FILES) {
        complain(format_args!("{}: {}", note.file, note.reason));
    }
    let more_levels = summary.count(Status::Invalid) - summary.invalid.len() as u64;
    let more_files = summary.unreadable_files.len().saturating_sub(NAMED_FILES) as u64;
    for (count, noun) in [
        (more_levels, "more invalid level"),
        (more_files, "more unreadable file"),
    ]
    .into_iter()
    .filter(|&(count, _)| count > 0)
    {
        complain(format_args!(
            "{}; the reports list all",
            counted(count, noun)
        ));
    }
    if is_quiet {
        return;
    }

    let mut text = closing_table(summary) + "\n";
    let mut tell = |count: u64, noun: &str, what: &str| {
        text.extend((count > 0).then(|| format!("{}{what}\n", counted(count, noun))))
    };
    tell(
        summary.closing.reused,
        "result",
        " reused from an earlier run.",
    );
    tell(
        summary.skipped_files.len() as u64,
        "file",
        " without levels skipped.",
    );
    tell(
        summary.reason_count(Reason::OverMaxThrows),
        "level",
        ": no solution within the throw limit; a larger --max-throws, or none, may find one.",
    );
    for reason in [
        Reason::TimeLimit,
        Reason::NodeLimit,
        Reason::MemoryLimit,
        Reason::NotTried,
        Reason::InternalError,
    ] {
        tell(
            summary.reason_count(reason),
            "level",
            &format!(": {}.", reason.explanation()),
        );
    }
    let state = if summary.is_complete() {
        "Done"
    } else {
        "Incomplete"
    };
    text += &format!(
        "{state} after {}. Reports: {}\n",
        brief_duration(summary.closing.wall_time),
        printable(&folder.path.display().to_string())
    );
    // The reports stand, so the exit code should speak of them even if nobody reads the table.
    let _ = std::io::stdout().write_all(text.as_bytes());
}
