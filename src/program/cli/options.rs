//! The groups of options that several commands share, and their conversion to settings.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use encoding_rs::Encoding;
use puzzlemill_core::curling::{Blocks, Edge};
use puzzlemill_core::game::{Blocked, Game};
use puzzlemill_core::push::Objective;
use puzzlemill_core::search::{Limits, MemoryPool, cores, useful_threads};
use puzzlemill_formats::{
    Actions, ChosenRules, Extractor, Globs, Legend, Pick, ReadOptions, RuleOptions, Trouble,
    encoding_named,
};

use super::allocator::tune_allocator;
use super::values::{self, OrNone};
use crate::library::memory_pool;
use crate::program::batch::{Corpus, CorpusTotals};
use crate::program::store::Report;
use crate::program::terminal::{counted, warn};

/// The options that say how to decode the text of boards.
#[derive(Args)]
#[command(next_help_heading = "Input")]
pub(super) struct TextArgs {
    /// The boards' alphabet: xsb, ragen, reasoning-gym, gym-sokoban, puzzlescript, leetcode,
    /// pcg-benchmark, mf8, ice, or pairs such as wall=W,floor=_,goal=g,box=b,player=m
    #[arg(long, value_name = "NAME|ROLES")]
    legend: Option<Legend>,
    /// The text's encoding, such as windows-1251 [default: what the file declares, or a guess]
    #[arg(long, value_name = "LABEL", value_parser = encoding_named)]
    encoding: Option<&'static Encoding>,
}

impl TextArgs {
    /// Returns the read options that these arguments set, with defaults for the rest.
    pub fn resolve(&self) -> ReadOptions {
        ReadOptions {
            legend: self.legend.clone(),
            encoding: self.encoding,
            ..ReadOptions::default()
        }
    }
}

/// The options that say how to read levels and answers from a file.
#[derive(Args)]
#[command(next_help_heading = "Input")]
pub(super) struct ReadArgs {
    #[command(flatten)]
    text: TextArgs,
    /// The game of digit grids [default: detected]
    #[arg(long, value_parser = values::variant::<Game>())]
    game: Option<Game>,
    /// Where a data set has its boards: a column, or a path in JSON or Parquet such as meta.grid,
    /// messages.-1.content, *.map or "."
    #[arg(long, value_name = "NAME")]
    field: Option<String>,
    /// Which board to take from a field that holds several, such as an example and the task
    #[arg(long, value_name = "first|last|N", requires = "field")]
    pick: Option<Pick>,
    /// The column or path of a second layer of the board, from which its goals are taken
    #[arg(long, value_name = "NAME", requires = "field")]
    goals_field: Option<String>,
    /// The column or path to copy into the title
    #[arg(long, value_name = "NAME", requires = "field")]
    id_field: Option<String>,
    /// The column or path that holds a solution or an answer
    #[arg(long, value_name = "NAME", requires = "field")]
    solution_field: Option<String>,
    /// Take the answer out of a reply: the first group of this pattern's last match
    #[arg(long, value_name = "REGEX", requires = "solution_field")]
    extract: Option<Extractor>,
    /// What an answer's digits mean: gym-sokoban, ragen, jumanji, or letters from 0 on, such as
    /// urdl; _ stands still, and a letter's second place only walks. wasd reads those keys
    /// [default: run-lengths]
    #[arg(long, value_name = "NAME|LETTERS", requires = "solution_field")]
    actions: Option<Actions>,
    /// Whether an action that a wall or a box prevents is illegal, or does nothing [default: fail;
    /// skip if --actions is a name]
    #[arg(long, requires = "solution_field", value_parser = values::variant::<Blocked>())]
    blocked: Option<Blocked>,
}

impl ReadArgs {
    /// Returns the read options that these arguments set.
    pub fn resolve(&self) -> ReadOptions {
        ReadOptions {
            game: self.game,
            field: self.field.clone(),
            pick: self.pick,
            goals_field: self.goals_field.clone(),
            id_field: self.id_field.clone(),
            solution_field: self.solution_field.clone(),
            extractor: self.extract.clone(),
            actions: self.actions,
            blocked: self
                .blocked
                .unwrap_or(puzzlemill_formats::default_blocked(self.actions)),
            ..self.text.resolve()
        }
    }
}

/// The arguments that say which files to read, and how.
#[derive(Args)]
pub(super) struct CorpusArgs {
    /// Files and folders; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only matching files; !PATTERN leaves out. Without a /, it matches names at any depth
    #[arg(long = "glob", value_name = "PATTERN", help_heading = "Input")]
    pub globs: Vec<String>,
    #[command(flatten)]
    read: ReadArgs,
}

impl CorpusArgs {
    /// Returns the corpus that these arguments name. Fails if a path does not exist or a glob is
    /// malformed.
    pub fn resolve(&self) -> Result<Corpus> {
        self.paths.iter().try_for_each(|path| ensure_exists(path))?;
        Ok(Corpus {
            paths: self.paths.clone(),
            globs: Globs::new(&self.globs)?,
            options: self.read.resolve(),
        })
    }

    /// Returns the error for a corpus in which no level was found.
    pub fn no_levels_error(&self, totals: &CorpusTotals) -> anyhow::Error {
        no_levels_error(&self.paths, &self.globs, totals)
    }
}

/// Returns the error for `paths` in which no level was found. It says why files were skipped or
/// unreadable.
pub(super) fn no_levels_error(
    paths: &[PathBuf],
    globs: &[String],
    totals: &CorpusTotals,
) -> anyhow::Error {
    let paths: Vec<_> = paths
        .iter()
        .take(5)
        .map(|path| path.display().to_string())
        .collect();
    let reason =
        |(file, Trouble::Skipped(reason) | Trouble::Unreadable(reason)): &(String, Trouble)| {
            format!("{file}: {reason}")
        };
    let mut reasons: Vec<_> = totals.troubles.iter().map(reason).collect();
    match totals.troubled_files - reasons.len() as u64 {
        0 if reasons.is_empty() && !globs.is_empty() => {
            reasons.push("no file matches --glob".to_owned())
        }
        0 if reasons.is_empty() => {
            reasons.push("no files, apart from hidden ones and reports".to_owned())
        }
        0 => {}
        more => reasons.push(format!("and {more} more files")),
    }
    anyhow!(
        "no level found in {} ({})",
        paths.join(", "),
        reasons.join("; ")
    )
}

/// Fails if `path` cannot be accessed. The path `-` stands for standard input, and always passes.
pub(super) fn ensure_exists(path: &Path) -> Result<()> {
    if path == "-" {
        Ok(())
    } else {
        path.metadata()
            .map(drop)
            .with_context(|| format!("cannot read {}", path.display()))
    }
}

/// The options that set the rules of curling.
#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct CurlingArgs {
    /// Curling: the most throws allowed, or none [default: the file's; else 10, or none with
    /// --legend ice]
    #[arg(long, value_name = "N", value_parser = values::max_throws)]
    max_throws: Option<OrNone<u32>>,
    /// Curling: what becomes of a block that stops the stone [default: the file's; else break, or
    /// fixed with --legend ice]
    #[arg(long, value_parser = values::variant::<Blocks>())]
    blocks: Option<Blocks>,
    /// Curling: whether the edge loses the stone or stops it [default: the file's; else open, or
    /// wall with --legend ice]
    #[arg(long, value_parser = values::variant::<Edge>())]
    edge: Option<Edge>,
}

impl CurlingArgs {
    /// Returns the rules that were given. Sokoban gets the contest's objective, the fewest pushes.
    pub fn resolve(&self) -> RuleOptions {
        RuleOptions {
            objective: Objective::Pushes,
            curling: ChosenRules {
                max_throws: self.max_throws.map(|limit| limit.0),
                blocks: self.blocks,
                edge: self.edge,
            },
        }
    }
}

/// The options that set the rules of curling and the objective of Sokoban.
#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct RuleArgs {
    /// Push: what to minimise; of two, the second breaks ties
    #[arg(long, default_value = "pushes", value_parser = values::variant::<Objective>())]
    objective: Objective,
    #[command(flatten)]
    curling: CurlingArgs,
}

impl RuleArgs {
    /// Returns the objective, and the rules that were given.
    pub fn resolve(&self) -> RuleOptions {
        RuleOptions {
            objective: self.objective,
            ..self.curling.resolve()
        }
    }
}

/// The options that limit the time, nodes and memory of searches.
#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub(super) struct LimitArgs {
    /// A level's time, such as 250ms or 2m, or none [default: 10s; none for judge and with
    /// --node-limit or --budget]
    #[arg(long, value_name = "DUR", value_parser = values::time_limit)]
    time_limit: Option<OrNone<Duration>>,
    /// A level's search nodes, for results that repeat exactly
    #[arg(long, value_name = "N")]
    node_limit: Option<u64>,
    /// Memory for all searches together, such as 512MiB [default: half of the machine's, its
    /// cgroup's or the Slurm job's]
    #[arg(long, value_name = "SIZE", value_parser = values::size)]
    memory_limit: Option<u64>,
}

impl LimitArgs {
    /// Returns the limits of one level and the memory pool of all searches. If neither a time nor a
    /// node limit was given, the default time limit applies.
    pub fn resolve(&self) -> (Limits, MemoryPool) {
        self.resolve_with(self.node_limit.is_none().then_some(Limits::DEFAULT_TIME))
    }

    /// Returns the same as [`Self::resolve`], but with no time limit unless one was given.
    pub fn resolve_without_default_time(&self) -> (Limits, MemoryPool) {
        self.resolve_with(None)
    }

    /// Returns the limits and the memory pool, with `default_time` in place of a missing
    /// `--time-limit`. It also tunes the allocator for the pool's size.
    fn resolve_with(&self, default_time: Option<Duration>) -> (Limits, MemoryPool) {
        let pool = memory_pool(self.memory_limit);
        tune_allocator(pool.size());
        (
            Limits {
                time: self.time_limit.map_or(default_time, |given| given.0),
                nodes: self.node_limit,
            },
            pool,
        )
    }
}

/// The option that sets the number of threads.
#[derive(Args)]
pub(super) struct ThreadArgs {
    /// How many threads to use [default: every core]
    #[arg(short = 'j', long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl ThreadArgs {
    /// Starts the global thread pool, and returns its number of threads.
    pub fn start(&self) -> Result<usize> {
        let threads = useful_threads(self.threads);
        if let Some(wanted) = self.threads.filter(|wanted| wanted.get() > threads) {
            let cores = counted(cores() as u64, "core");
            warn(format_args!(
                "{wanted} threads would only wait for {cores}; using {threads}"
            ));
        }
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build_global()
            .with_context(|| format!("cannot start {threads} threads"))?;
        Ok(threads)
    }
}

/// The options that choose which reports are written, and whether progress is shown.
#[derive(Args)]
pub(super) struct ReportArgs {
    /// Which reports to write
    #[arg(
        long,
        value_name = "KINDS",
        value_delimiter = ',',
        default_value = "csv,json,html"
    )]
    reports: Vec<ReportKind>,
    /// No progress and no closing table
    #[arg(short, long)]
    pub quiet: bool,
}

/// A value of `--reports`, which stands for one or more report files.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum ReportKind {
    Csv,
    Json,
    Html,
    Parquet,
}

impl ReportArgs {
    /// Returns the report files that `--reports` asks for.
    pub fn resolve(&self) -> Vec<Report> {
        let kind = |report: &Report| match report {
            Report::LevelsCsv | Report::SummaryCsv => ReportKind::Csv,
            Report::LevelsJsonl | Report::SummaryJson => ReportKind::Json,
            Report::LevelsParquet => ReportKind::Parquet,
            Report::Page => ReportKind::Html,
        };
        Report::all()
            .filter(|report| self.reports.contains(&kind(report)))
            .collect()
    }
}
