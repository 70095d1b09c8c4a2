//! The `export` command, which writes a run's levels to standard output.

use std::io::{self, IsTerminal, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use puzzlemill_core::game::Game;
use puzzlemill_core::model::Status;
use puzzlemill_formats::Legend;

use super::closing::open_with_warnings;
use super::options::ThreadArgs;
use super::{Exit, buffered_stdout, values};
use crate::library::memory_pool;
use crate::program::export::{self, BUCKETS, Certifying, Format, Overlap, Request, Split};
use crate::program::report::FIELDS;
use crate::program::store::Run;
use crate::program::terminal::progress::Progress;
use crate::program::terminal::warn;

/// Write a run's levels to standard output, chosen and ordered by their results
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlemill export run --sort difficulty --reverse --top 100 --format sok > hardest.sok
  puzzlemill export run --status solved --unique > clean.jsonl
  puzzlemill export run --split 0..89 --legend ragen --format parquet > train.parquet
  puzzlemill export run --game curling --optimal 7..9 --format contest > tests.in")]
pub(super) struct ExportCommand {
    /// A folder written by solve or report
    #[arg(value_name = "RUN")]
    run: PathBuf,
    /// Only levels with this status; several may be given
    #[arg(long, value_delimiter = ',', value_parser = values::variant::<Status>())]
    status: Vec<Status>,
    /// Only levels of this game
    #[arg(long, value_parser = values::variant::<Game>())]
    game: Option<Game>,
    /// Only levels whose proven optimum is in this range
    #[arg(long, value_name = "A..B", value_parser = values::range(0..=u32::MAX))]
    optimal: Option<RangeInclusive<u32>>,
    /// Only levels whose difficulty is in this range
    #[arg(long, value_name = "A..B", value_parser = values::range(0.0..=100.0f64))]
    difficulty: Option<RangeInclusive<f64>>,
    /// Leave out levels that repeat an earlier one
    #[arg(long)]
    unique: bool,
    /// Only levels whose room falls in these of the buckets 0 to 99, such as 0..89
    #[arg(long, value_name = "A..B", value_parser = values::range(0..=BUCKETS - 1))]
    split: Option<RangeInclusive<u8>>,
    /// Leave out levels that this other run has; may be repeated
    #[arg(long, value_name = "RUN")]
    without: Vec<PathBuf>,
    /// Leave out levels whose walls and goals this other run has; may be repeated
    #[arg(long, value_name = "RUN")]
    without_rooms: Vec<PathBuf>,
    /// Order by this field, with absent values last
    #[arg(long, value_name = "FIELD")]
    #[arg(value_parser = values::one_of(FIELDS.iter().copied().zip(0usize..)))]
    sort: Option<usize>,
    /// Greatest first
    #[arg(long)]
    reverse: bool,
    /// Only the first N
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// What to write
    #[arg(long, default_value = "jsonl")]
    format: Format,
    /// In jsonl or parquet, write boards in this alphabet: a name such as ragen, or pairs, as for
    /// solve
    #[arg(long, value_name = "NAME|ROLES", conflicts_with = "certificates")]
    legend: Option<Legend>,
    /// In a pack, add the solution that was found wherever it beats the level's own
    #[arg(long)]
    solutions: bool,
    /// In jsonl, add the `certificate` that `verify` needs for a large level; this searches again
    #[arg(long)]
    certificates: bool,
    /// No progress
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    threads: ThreadArgs,
}

impl ExportCommand {
    pub fn run(self) -> Result<Exit> {
        let Self {
            run,
            status,
            game,
            optimal,
            difficulty,
            unique,
            split,
            without,
            without_rooms,
            sort,
            reverse,
            top,
            format,
            legend,
            solutions,
            certificates,
            quiet,
            threads,
        } = self;
        ensure!(
            !certificates || format == Format::Jsonl,
            "only --format jsonl has a place for --certificates"
        );
        ensure!(
            !solutions || format != Format::Contest,
            "digit grids have no place for --solutions; use --format sok, slc or jsonl"
        );
        ensure!(
            legend.is_none() || format.holds_records(),
            "this format has an alphabet of its own; use --legend with --format jsonl or parquet"
        );
        ensure!(
            format != Format::Parquet || !io::stdout().is_terminal(),
            "Parquet is not text; send it to a file, as in > levels.parquet"
        );
        threads.start()?;
        let mut split = Split::new(split);
        exclude_runs(&without, Overlap::Level, &mut split)?;
        exclude_runs(&without_rooms, Overlap::Room, &mut split)?;
        let run = open_with_warnings(&run)?;
        let (pool, progress) = (&memory_pool(None), &Progress::new(quiet));
        let request = Request {
            statuses: status,
            game,
            optimal,
            difficulty,
            unique,
            split,
            sort,
            reverse,
            top,
            format,
            legend,
            with_solutions: solutions,
            certifying: certificates.then_some(Certifying { pool, progress }),
        };
        let mut out = buffered_stdout();
        if export::export(&run, &request, &mut out)? == 0 {
            warn("no level was chosen");
        }
        out.flush()?;
        Ok(Exit::Done)
    }
}

/// Makes `split` leave out what the runs in `folders` have.
/// Boards that such a run passed over may still be exported, so their files are named.
fn exclude_runs(folders: &[PathBuf], overlap: Overlap, split: &mut Split) -> Result<()> {
    for folder in folders {
        let other = Run::open(folder)?;
        let tell = |omission| warn(format_args!("{}: {omission}", folder.display()));
        export::tell_omissions(&other, tell)?;
        split.exclude(&other, overlap)?;
    }
    Ok(())
}
