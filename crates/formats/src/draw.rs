//! Boards as text, in the notations that the readers read.

use puzzlemill_core::game::{Game, Puzzle};
use puzzlemill_core::grid::Board;
use puzzlemill_core::push::Border;

pub use crate::digits::write::digit_grid;
pub use crate::xsb::write::xsb;
use crate::xsb::write::xsb_rows;

/// The notation that keeps the board as it was read. Only a board that digits cannot spell gains
/// walls. Nothing if there is no board.
pub fn exact(puzzle: &Puzzle) -> Option<String> {
    match puzzle.border {
        _ if puzzle.board.cells.is_empty() => None,
        Border::Implied => digit_grid(&puzzle.board).or_else(|| Some(xsb(puzzle))),
        Border::Drawn => Some(xsb(puzzle)),
    }
}

/// Rows for a person to look at: XSB, and for curling `S` the stone, `G` the goal and `#` a block
/// on `.` ice.
pub fn picture(game: Game, board: &Board) -> Vec<String> {
    match game {
        Game::Push => xsb_rows(board).lines().map(str::to_owned).collect(),
        Game::Curling => board
            .rows()
            .map(|row| {
                row.iter()
                    .map(|&tile| char::from(b".#S#G#*#4"[usize::from(tile.min(8))]))
                    .collect()
            })
            .collect(),
    }
}
