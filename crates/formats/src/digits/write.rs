//! Writes boards as contest digit grids.

use std::io::{self, Write};

use puzzlemill_core::curling::CurlingRules;
use puzzlemill_core::game::Game;
use puzzlemill_core::grid::{Board, tile};
use puzzlemill_core::model::Reason;

use crate::{Unwritable, rules_line};

/// The line that ends a contest list.
const END_MARK: &[u8] = b"0 0\n";

/// Returns the board as a digit grid with its header, or `None` if a cell holds two things.
pub fn digit_grid(board: &Board) -> Option<String> {
    let mut text = format!("{} {}\n", board.width, board.height);
    for row in board.rows() {
        for &tile in row {
            text.extend([char::from(b'0' + tile::to_digit(tile)?), ' ']);
        }
        text.pop();
        text.push('\n');
    }
    Some(text)
}

/// Writes digit grids as contest lists, each of which holds one game and ends with `0 0`.
#[derive(Default)]
pub struct ContestWriter {
    /// The game of the current list, or `None` before the first grid.
    game: Option<Game>,
    /// The rules that a reader would give the next curling board.
    rules: CurlingRules,
}

impl ContestWriter {
    /// Returns an error if the board cannot be written as a digit grid that reads back as the same
    /// level. `reason` explains the level's status. It matters only if it is `OpenWall`, since the
    /// edge of a digit grid would close the gap in the wall.
    pub fn check(board: &Board, reason: Option<Reason>) -> Result<(), Unwritable> {
        let has_no_digit = |&tile: &u8| tile::to_digit(tile).is_none();
        if board.width == 0 {
            Err(Unwritable::NoBoard)
        } else if reason == Some(Reason::OpenWall) {
            Err(Unwritable::OpenWall)
        } else if board.cells.iter().any(has_no_digit) {
            Err(Unwritable::OccupiedGoal)
        } else {
            Ok(())
        }
    }

    /// Writes a `grid` that [`digit_grid`] has made. A change of game starts a new list, and a
    /// change of a curling board's `rules` gets a line that states them.
    pub fn write_grid(
        &mut self,
        game: Game,
        rules: CurlingRules,
        grid: &[u8],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let begins_a_list = self.game.replace(game).is_some_and(|last| last != game);
        if begins_a_list {
            out.write_all(END_MARK)?;
        }
        let is_due = rules != self.rules || begins_a_list && rules != CurlingRules::default();
        if game == Game::Curling && is_due {
            self.rules = rules;
            out.write_all(rules_line(rules).as_bytes())?;
        }
        out.write_all(grid)
    }

    /// Ends the last list.
    pub fn end(self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(END_MARK)
    }
}
