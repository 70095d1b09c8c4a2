//! The `judge` command, which stands in for a contest program.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail};
use clap::Args;
use puzzlemill_core::game::{Game, Puzzle, Rules, solve_guarded};
use puzzlemill_core::model::{Reason, Solution};
use puzzlemill_core::push::Objective;
use puzzlemill_core::search::{Aim, Meter};
use puzzlemill_formats::{
    self as formats, Entry, Event, Listener, ReadMode, ReadOptions, Source, Trouble,
    write_maze_answer,
};

use super::options::{CurlingArgs, LimitArgs, TextArgs, ensure_exists};
use super::{Exit, buffered_stdout};
use crate::program::terminal::warn;

/// Stand in for a contest program: boards in, that contest's answers out
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlemill judge curling < tests.in > tests.out
  puzzlemill judge push tests.in
  puzzlemill judge mazes mazes.in")]
pub(super) struct JudgeCommand {
    contest: Contest,
    /// The boards, up to 0 0; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    rules: CurlingArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

/// A contest problem whose output `judge` can print.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Contest {
    /// "Curling 2.0": the fewest throws, or -1
    Curling,
    /// "Push!!": the fewest pushes, or -1
    Push,
    /// "Pushing Boxes": a route with the fewest pushes, and then the fewest moves
    Mazes,
}

impl Contest {
    fn game(self) -> Game {
        match self {
            Self::Curling => Game::Curling,
            Self::Push | Self::Mazes => Game::Push,
        }
    }
}

/// Returns a solution with the fewest pushes and then moves, or `None` if there is no solution.
/// An error is the reason why the search gave no answer.
fn best_route(puzzle: &Puzzle, meter: &mut Meter) -> Result<Option<Solution>, Reason> {
    let rules = Rules {
        objective: Objective::PushesMoves,
        ..Rules::default()
    };
    let outcome = solve_guarded(puzzle, &rules, Aim::Optimum, None, meter).outcome;
    if outcome.is_decided() {
        Ok(outcome.solution)
    } else {
        Err(outcome.reason.unwrap_or(Reason::InternalError))
    }
}

impl JudgeCommand {
    pub fn run(self) -> Result<Exit> {
        ensure_exists(&self.file)?;
        let rules = self.rules.resolve();
        let (limits, pool) = self.limits.resolve_without_default_time();
        let started = Instant::now();
        let out = RefCell::new(buffered_stdout());
        let mut boards = 0u64;
        let mut last_line = 0;
        let mut answer = |file: &str, entry: &Entry| {
            boards += 1;
            let line_before = std::mem::replace(&mut last_line, entry.line);
            let place = || format!("{file}: board {boards}");
            if let Some(fault) = &entry.fault {
                let is_at_its_header =
                    fault.reason == Reason::Syntax && entry.line_of_fault(fault) == entry.line;
                // A board from a pipe is answered before the text after it is seen, so this bad
                // header may really be a surplus row of the previous board.
                let doubt = if is_at_its_header && boards > 1 && self.is_pipe() {
                    format!(
                        "; or board {}, line {line_before}, has a row too many",
                        boards - 1
                    )
                } else {
                    String::new()
                };
                bail!("{}, {}{doubt}", place(), entry.describe(fault));
            } else if entry.puzzle.game != self.contest.game() {
                bail!(
                    "{}, line {}: expected a {} board",
                    place(),
                    entry.line,
                    self.contest.game().code()
                );
            }
            let mut meter = Meter::started_at(
                if limits.time.is_some() {
                    Instant::now()
                } else {
                    started
                },
                limits,
                &pool,
            );
            let undecided = |reason: Reason| {
                anyhow!("{}, line {}: {}", place(), entry.line, reason.explanation())
            };
            let mut out = out.borrow_mut();
            if self.contest == Contest::Mazes {
                let route = best_route(&entry.puzzle, &mut meter).map_err(undecided)?;
                return Ok(write_maze_answer(boards, route.as_ref(), &mut *out)?);
            }
            let optimum = entry
                .puzzle
                .contest_answer(&rules.over(entry.rules), &mut meter);
            let optimum = optimum.map_err(undecided)?;
            out.write_all(
                itoa::Buffer::new()
                    .format(optimum.map_or(-1, i64::from))
                    .as_bytes(),
            )?;
            Ok(out.write_all(b"\n")?)
        };

        let mut ended = Ok(());
        let mut listener = |event: Event| {
            ended = match event {
                Event::Level { file, entry } => answer(file, entry),
                Event::Warning { file, warning } => {
                    warn(warning.describe(file));
                    Ok(())
                }
                // Blank input counts as an empty list, but text that holds no board is a mistake.
                Event::End { ending, .. } if ending.is_blank => Ok(()),
                Event::End { file, ending } => match ending.trouble {
                    Some(Trouble::Unreadable(reason)) => Err(anyhow!("{file}: {reason}")),
                    Some(Trouble::Skipped(reason)) => {
                        warn(format_args!("{file}: {reason}"));
                        Ok(())
                    }
                    None => Ok(()),
                },
            };
            if ended.is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        // An error is ignored here, because the last flush below fails in the same way.
        let flush = || drop(out.borrow_mut().flush());
        self.read(&flush, &mut listener)?;
        out.borrow_mut().flush()?;
        ended.map(|()| Exit::Done)
    }

    /// Returns true if the input is a stream, such as a pipe or a terminal, and not a file or
    /// folder.
    fn is_pipe(&self) -> bool {
        let path = if self.file == Path::new("-") {
            Path::new("/dev/stdin")
        } else {
            &self.file
        };
        !path.is_file() && !path.is_dir()
    }

    /// Reads the boards, and passes them to `listener`. If the input is a pipe, `before_waiting` is
    /// called before each read that may block, so that the caller can flush the answers that it has
    /// written so far.
    fn read(&self, before_waiting: &dyn Fn(), listener: &mut Listener) -> Result<()> {
        let source = Source::named(&self.file);
        let is_standard_input = self.file == Path::new("-");
        let is_pipe = self.is_pipe();
        let options = ReadOptions {
            game: Some(self.contest.game()),
            mode: if is_pipe {
                ReadMode::JudgeOfPipe
            } else {
                ReadMode::JudgeOfFile
            },
            ..self.text.resolve()
        };
        if !is_pipe {
            let _ = formats::read_source(&source, &options, listener);
            return Ok(());
        }
        let pipe: Box<dyn Read> = if is_standard_input {
            Box::new(io::stdin().lock())
        } else {
            Box::new(
                File::open(&self.file).with_context(|| format!("cannot read {}", source.name))?,
            )
        };
        let pipe = NotifyingReader {
            pipe,
            before_waiting,
        };
        let _ = formats::read_stream(&source.name, pipe, &options, listener);
        Ok(())
    }
}

/// A reader that calls `before_waiting` before each read from its pipe.
struct NotifyingReader<'a> {
    pipe: Box<dyn Read>,
    before_waiting: &'a dyn Fn(),
}

impl Read for NotifyingReader<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        (self.before_waiting)();
        self.pipe.read(into)
    }
}
