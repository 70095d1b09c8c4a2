//! The `status` command, which says how far a run has got.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::{Exit, buffered_stdout};
use crate::program::status::Snapshot;

/// Say how far a run has got, whether it is live, killed or finished. Changes nothing
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlemill status runs/night
  puzzlemill status runs/night --format json | jq .status.unknown")]
pub(super) struct StatusCommand {
    /// A folder written by solve
    run: PathBuf,
    /// How to print it
    #[arg(long, default_value = "text")]
    format: StatusFormat,
}

/// The output format of `status`.
#[derive(Clone, Copy, clap::ValueEnum)]
enum StatusFormat {
    Text,
    Json,
}

impl StatusCommand {
    pub fn run(self) -> Result<Exit> {
        let snapshot = Snapshot::take(&self.run)?;
        let mut out = buffered_stdout();
        match self.format {
            StatusFormat::Text => write!(out, "{snapshot}")?,
            StatusFormat::Json => writeln!(out, "{}", snapshot.to_json())?,
        }
        out.flush()?;
        Ok(Exit::Done)
    }
}
