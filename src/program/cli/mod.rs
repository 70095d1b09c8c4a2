//! The command line: arguments in, an exit code out. One file a command.

mod allocator;
mod check;
mod closing;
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

use std::ffi::OsString;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::program::terminal::complain;

/// How a command ended, when it came to its end.
#[derive(Clone, Copy)]
enum Exit {
    Done,
    /// Done, but the input has faults.
    Faults,
    /// Part of the job could not be done, and it has said why.
    CouldNot,
    /// Stopped by a signal, with this code.
    Signal(u8),
}

const COULD_NOT: u8 = 2;

/// Solves corpora of Sokoban and curling puzzles optimally, validates level packs, and rates
/// difficulty
#[derive(Parser)]
#[command(name = "puzzlemill", version, max_term_width = 100, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  puzzlemill solve levels/                        solve all, report to reports/latest
  puzzlemill solve levels/ --budget 8h --out run  fit a night; the same command carries on
  puzzlemill check pack.sok                       find broken, unsolvable and repeated levels
  puzzlemill score answers.jsonl --field board --solution-field answer
  puzzlemill export run --sort difficulty --reverse --top 100 --format sok";

#[derive(Subcommand)]
enum Command {
    Solve(solve::Solve),
    Status(status::Status),
    Check(check::Check),
    Score(score::Score),
    Report(report::Report),
    Export(export::Export),
    Show(show::Show),
    Judge(judge::Judge),
    Generate(generate::Generate),
    /// Print shell completions
    #[command(after_help = "Example:\n  puzzlemill completions bash > \
            ~/.local/share/bash-completion/completions/puzzlemill")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the `puzzlemill` program on the process's arguments.
pub fn run() -> ExitCode {
    // Windows leaves it to the program to expand `*` in arguments.
    run_with(wild::args_os().collect()).into()
}

/// The same on these arguments, of which the first is the program's name. Gives the exit code.
pub fn run_with(arguments: Vec<OsString>) -> u8 {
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
        Command::Show(command) => command.run(),
        Command::Judge(command) => command.run(),
        Command::Generate(command) => command.run(),
        Command::Completions { shell } => completions(shell),
    };
    match ended {
        Ok(Exit::Done) => 0,
        Ok(Exit::Faults) => 1,
        Ok(Exit::CouldNot) => COULD_NOT,
        Ok(Exit::Signal(code)) => code,
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            0
        }
        Err(error) => {
            complain(format_args!("{error:#}"));
            COULD_NOT
        }
    }
}

fn completions(shell: clap_complete::Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "puzzlemill", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Exit::Done)
}

/// Standard output, buffered. Flush it, or a failed write goes unnoticed.
fn output() -> BufWriter<StdoutLock<'static>> {
    BufWriter::with_capacity(64 << 10, io::stdout().lock())
}
