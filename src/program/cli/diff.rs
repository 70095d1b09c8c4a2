//! The `diff` command, which compares two runs.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use strum::VariantArray;

use super::closing::open_with_warnings;
use super::options::ThreadArgs;
use super::{Exit, buffered_stdout, is_broken_pipe};
use crate::program::diff::{Change, Diff, DiffFormat};
use crate::program::terminal::{counted, say, warn};

/// List the levels that were added, removed or edited between two runs, or got a better or worse
/// result
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlemill diff runs/pack-v1 runs/pack-v2
  puzzlemill diff runs/monday runs/tuesday --format json > changes.jsonl")]
pub(super) struct DiffCommand {
    /// The earlier run folder
    old: PathBuf,
    /// The later run folder
    new: PathBuf,
    /// How to print the changes
    #[arg(long, default_value = "table")]
    format: DiffFormat,
    /// No tally
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    threads: ThreadArgs,
}

impl DiffCommand {
    pub fn run(self) -> Result<Exit> {
        self.threads.start()?;
        let old = open_with_warnings(&self.old)?;
        let new = open_with_warnings(&self.new)?;
        for run in [&old, &new] {
            let shards = &run.manifest.settings.shards;
            if shards.held.len() < shards.count as usize {
                let folder = run.folder.display();
                warn(format_args!(
                    "{folder} holds only some shards of its corpus"
                ));
            }
        }
        let diff = Diff::of(&old, &new)?;
        if diff.incomparable > 0 {
            warn(format_args!(
                "the runs have different objectives, so the results of {} were not compared",
                counted(diff.incomparable, "level")
            ));
        }
        let mut out = buffered_stdout();
        match (diff.write(self.format, &mut out)).and_then(|()| Ok(out.flush()?)) {
            Err(error) if is_broken_pipe(&error) => return Ok(Exit::Faults),
            written => written?,
        }
        if !self.quiet {
            let count =
                |&change: &Change| format!("{} {}", diff.count(change), <&str>::from(change));
            say(Vec::from_iter(Change::VARIANTS.iter().map(count)).join(", "));
        }
        Ok(if diff.is_empty() {
            Exit::Done
        } else {
            Exit::Faults
        })
    }
}
