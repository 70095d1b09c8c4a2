//! The formats that `export` writes. Each reads back as the same levels.

use std::io::{self, Write};
use std::iter::once;

use super::Request;
use crate::draw;
use crate::game::Game;
use crate::grid::{MAX_SIDE, tile};
use crate::model::{Reason, Solution};
use crate::push::Border;
use crate::report::{Record, write_with_board};

const SOLUTION_LINE: usize = 70;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Each record with its board
    Jsonl,
    /// A Sokoban pack with titles and authors
    Sok,
    /// Digit grids
    Contest,
}

impl Format {
    /// Why this level cannot be written in this format.
    pub(super) fn objection(self, record: &Record) -> Option<&'static str> {
        let level = &record.level;
        let puzzle = (self != Self::Jsonl).then(|| level.puzzle())?;
        match self {
            _ if level.width == 0 => Some("its text is no board; leave it out with --status"),
            Self::Sok if level.game != Game::Push => {
                Some("SOK holds push levels only; add --game push")
            }
            Self::Sok
                if puzzle.border == Border::Implied
                    && level.width.max(level.height) + 2 > MAX_SIDE =>
            {
                Some("with walls around it, it would be too large")
            }
            Self::Contest if record.reason() == Some(Reason::OpenWall) => {
                Some("a digit grid would close its open wall; leave it out with --status")
            }
            Self::Contest
                if puzzle
                    .board
                    .cells
                    .iter()
                    .any(|&tile| tile::to_digit(tile).is_none()) =>
            {
                Some("a digit grid cannot put a box or the player on a goal; use --format sok")
            }
            _ => None,
        }
    }
}

pub(super) fn render(record: &Record, request: &Request, into: &mut Vec<u8>) {
    let puzzle = record.level.puzzle();
    match request.format {
        Format::Jsonl => write_with_board(record, draw::exact(&puzzle).as_deref(), into),
        Format::Contest => into.extend(draw::digit_grid(&puzzle.board).unwrap_or_default().bytes()),
        Format::Sok => {
            into.extend(draw::xsb(&puzzle).bytes());
            // As keys after the board, so that no title can be mistaken for a row or for moves.
            for (key, text) in [
                ("Title", record.level.title),
                ("Author", record.level.author),
            ] {
                if !text.is_empty() {
                    into.extend(
                        format!(
                            "{key}: {}\n",
                            text.replace(|sign: char| sign.is_control() && sign != '\t', " ")
                        )
                        .bytes(),
                    );
                }
            }
            if request.with_solutions
                && let Some(solution) = best_solution(record)
            {
                write_solution(&solution, into);
            }
            into.push(b'\n');
        }
    }
}

/// An easy level's record ignores the solution that came with it, which may walk less.
fn best_solution(record: &Record) -> Option<Solution> {
    let found = record.solution().filter(|solution| solution.moves() > 0)?;
    let stored = record.level.stored_solution(record.rules);
    once(found.clone())
        .chain(stored)
        .min_by_key(|solution| record.rules.rank(solution))
}

fn write_solution(solution: &Solution, into: &mut Vec<u8>) {
    let pushes = solution.pushes().unwrap_or(0);
    into.extend(format!("\nSolution {}/{pushes}\n", solution.moves()).bytes());
    for line in solution.letters.chunks(SOLUTION_LINE) {
        into.extend(line.iter().chain(b"\n"));
    }
}

/// Writes rendered levels, with what has to stand between them.
pub(super) struct Output<'a> {
    format: Format,
    out: &'a mut dyn Write,
    last_game: Option<Game>,
}

impl<'a> Output<'a> {
    pub fn new(format: Format, out: &'a mut dyn Write) -> Self {
        Self {
            format,
            out,
            last_game: None,
        }
    }

    pub fn write(&mut self, game: Game, text: &[u8]) -> io::Result<()> {
        // A list of digit grids is of one game.
        if self
            .last_game
            .replace(game)
            .is_some_and(|last| last != game)
        {
            self.finish()?;
        }
        self.out.write_all(text)
    }

    pub fn finish(&mut self) -> io::Result<()> {
        if self.format == Format::Contest {
            self.out.write_all(b"0 0\n")
        } else {
            Ok(())
        }
    }
}
