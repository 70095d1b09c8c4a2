use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::{Exit, output};
use crate::program::status::Snapshot;

/// Say how far a run has got, whether it is live, killed or finished. Changes nothing
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlemill status runs/night
  puzzlemill status runs/night --format json | jq .status.unknown")]
pub(super) struct Status {
    /// A folder written by solve
    run: PathBuf,
    /// How to print it
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Status {
    pub fn run(self) -> Result<Exit> {
        let snapshot = Snapshot::take(&self.run)?;
        let mut out = output();
        match self.format {
            Format::Text => write!(out, "{snapshot}")?,
            Format::Json => writeln!(out, "{}", snapshot.to_json())?,
        }
        out.flush()?;
        Ok(Exit::Done)
    }
}
