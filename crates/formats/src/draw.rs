//! Draws single boards as text.

use puzzlemill_core::game::{Game, Puzzle};
use puzzlemill_core::grid::Board;
use puzzlemill_core::push::Border;

pub use crate::digits::write::digit_grid;
pub use crate::xsb::write::xsb;
use crate::xsb::write::xsb_rows;

/// Returns the board as text, without added walls if possible: XSB if it draws its own outer walls,
/// and a digit grid if its edge is an implied wall. If a digit grid cannot express the board, as
/// with a box on a goal, the result is XSB with walls added. Returns `None` if the board is empty.
pub fn exact(puzzle: &Puzzle) -> Option<String> {
    match puzzle.border {
        _ if puzzle.board.cells.is_empty() => None,
        Border::Implied => digit_grid(&puzzle.board).or_else(|| Some(xsb(puzzle))),
        Border::Drawn => Some(xsb(puzzle)),
    }
}

/// Returns the board's rows for a person to look at. Sokoban is drawn in XSB. Curling has `S` for
/// the stone, `G` for the goal, `#` for a block and `.` for ice.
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
