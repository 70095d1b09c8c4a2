//! Parses the command line, runs the command, and returns its exit code. Each command has its own
//! file.

mod allocator;
mod check;
mod closing;
mod diff;
mod export;
mod generate;
mod judge;
mod options;
mod report;
mod score;
mod show;
mod solve;
mod status;
mod values;
mod verify;
#[cfg(windows)]
mod wildcards;

use std::ffi::OsString;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::program::terminal::print_error;

/// How a command ended, if it returned no error. This decides the exit code.
#[derive(Clone, Copy)]
enum Exit {
    /// The command succeeded (exit code 0).
    Done,
    /// The command ran to its end, but found faults or differences in its input (exit code 1).
    Faults,
    /// Part of the job could not be done, and the command has printed why (exit code 2).
    Failed,
    /// A signal stopped the command, which exits with this code.
    Signal(u8),
}

/// The exit code of a command that could not do its job.
const FAILURE_CODE: u8 = 2;

/// Solves corpora of Sokoban and curling puzzles optimally, validates level packs, and rates
/// difficulty
#[derive(Parser)]
#[command(name = "puzzlemill", version, max_term_width = 100, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

/// The examples at the end of `puzzlemill --help`.
const EXAMPLES: &str = "\
Examples:
  puzzlemill solve levels/                        solve all, report to reports/latest
  puzzlemill solve levels/ --budget 8h --out run  fit a night; the same command carries on
  puzzlemill check pack.sok                       find broken, unsolvable and repeated levels
  puzzlemill score answers.jsonl --field board --solution-field answer
  puzzlemill export run --sort difficulty --reverse --top 100 --format sok";

/// A subcommand with its arguments.
#[derive(Subcommand)]
enum Command {
    Solve(solve::SolveCommand),
    Status(status::StatusCommand),
    Check(check::CheckCommand),
    Score(score::ScoreCommand),
    Report(report::ReportCommand),
    Export(export::ExportCommand),
    Diff(diff::DiffCommand),
    Verify(verify::VerifyCommand),
    Show(show::ShowCommand),
    Judge(judge::JudgeCommand),
    Generate(generate::GenerateCommand),
    /// Print shell completions
    #[command(after_help = "Example:\n  puzzlemill completions bash > \
            ~/.local/share/bash-completion/completions/puzzlemill")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the `puzzlemill` program on the process's arguments.
pub fn run() -> ExitCode {
    run_with(std::env::args_os().collect()).into()
}

/// Runs the `puzzlemill` program on `arguments`, of which the first is the program's name. Returns
/// the exit code.
pub fn run_with(arguments: Vec<OsString>) -> u8 {
    #[cfg(windows)]
    let arguments = wildcards::expand_wildcards(arguments);
    if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
        console::set_colors_enabled(false);
        console::set_colors_enabled_stderr(false);
    }
    let ended = match Arguments::parse_from(arguments).command {
        Command::Solve(command) => command.run(),
        Command::Status(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Score(command) => command.run(),
        Command::Report(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Diff(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Show(command) => command.run(),
        Command::Judge(command) => command.run(),
        Command::Generate(command) => command.run(),
        Command::Completions { shell } => completions(shell),
    };
    match ended {
        Ok(Exit::Done) => 0,
        Ok(Exit::Faults) => 1,
        Ok(Exit::Failed) => FAILURE_CODE,
        Ok(Exit::Signal(code)) => code,
        Err(error) if is_broken_pipe(&error) => 0,
        Err(error) => {
            print_error(format_args!("{error:#}"));
            FAILURE_CODE
        }
    }
}

/// Returns true if `error` only says that the reader of standard output has gone.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let error = error.downcast_ref::<io::Error>();
    error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Prints the completion script for `shell`.
fn completions(shell: clap_complete::Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "puzzlemill", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Exit::Done)
}

/// Returns a buffered writer for standard output. The caller must flush it, or a failed write goes
/// unnoticed.
fn buffered_stdout() -> BufWriter<StdoutLock<'static>> {
    BufWriter::with_capacity(64 << 10, io::stdout().lock())
}
