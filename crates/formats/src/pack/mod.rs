//! The input of the SOK and SLC writers: one level of a Sokoban pack, with its text.

pub(crate) mod notes;

use puzzlemill_core::game::{Game, Puzzle};
use puzzlemill_core::grid::MAX_SIDE;
use puzzlemill_core::model::Solution;
use puzzlemill_core::push::Border;
use serde::{Deserialize, Serialize};

use crate::{Unwritable, draw, name_ordering_rules};

/// A solution is wrapped after this many moves.
const MOVES_PER_LINE: usize = 70;

/// The text that a level's author wrote for it, as it was read. Any field may be empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct LevelText<'a> {
    pub title: &'a str,
    pub author: &'a str,
    /// The level's notes, including the solutions that came with it.
    pub notes: &'a str,
}

/// A Sokoban level that is ready to be written to a SOK or SLC pack.
///
/// It can be serialized, so that a caller can keep levels on disk while it sorts them.
#[derive(Debug, Serialize, Deserialize)]
pub struct PackLevel {
    pub(crate) title: String,
    pub(crate) author: String,
    /// The board in XSB, with a line end after each row.
    pub(crate) board: String,
    /// The lines of the notes, including the solutions.
    pub(crate) notes: Vec<String>,
}

impl PackLevel {
    /// Returns an error if a pack cannot hold the puzzle so that it reads back the same.
    pub fn check(puzzle: &Puzzle) -> Result<(), Unwritable> {
        let board = &puzzle.board;
        if board.width == 0 {
            return Err(Unwritable::NoBoard);
        }
        match puzzle.game {
            Game::Push => {}
            Game::Curling => return Err(Unwritable::NotSokoban),
        }
        if puzzle.border == Border::Implied && board.width.max(board.height) + 2 > MAX_SIDE {
            return Err(Unwritable::TooLargeWithWalls);
        }
        Ok(())
    }

    /// Prepares a puzzle that has passed [`check`](Self::check). An `added_solution` is appended to
    /// the notes.
    pub fn new(puzzle: &Puzzle, text: LevelText, added_solution: Option<&Solution>) -> Self {
        let mut notes: Vec<_> = notes::level_note_lines(text.notes).collect();
        if let Some(solution) = added_solution {
            let pushes = solution.pushes().unwrap_or(0);
            let mut title = format!("Solution {}/{pushes}", solution.moves());
            if let Some(rules) = name_ordering_rules(text.notes) {
                title += &format!(" (found without {rules})");
            }
            notes.extend([String::new(), title]);
            let lines = solution.letters.chunks(MOVES_PER_LINE);
            notes.extend(lines.map(|line| String::from_utf8_lossy(line).into_owned()));
        }
        Self {
            title: notes::one_line(text.title).trim().to_owned(),
            author: notes::one_line(text.author).trim().to_owned(),
            board: draw::xsb(puzzle),
            notes,
        }
    }
}
