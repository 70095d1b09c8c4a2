//! Writes Sokoban boards in XSB.

use puzzlemill_core::game::Puzzle;
use puzzlemill_core::grid::{Board, tile};
use puzzlemill_core::push::Border;

/// Returns the board's rows in XSB, each with a line end. Floor is `-` in a row without a wall,
/// which could otherwise be taken for a blank line.
pub(crate) fn xsb_rows(board: &Board) -> String {
    let mut text = Vec::with_capacity(board.cells.len() + board.height);
    for row in board.rows() {
        let mut glyphs = *b" #$#.#*#@###+###";
        if !row.contains(&tile::WALL) {
            glyphs[usize::from(tile::FLOOR)] = b'-';
        }
        text.extend(row.iter().map(|&tile| glyphs[usize::from(tile & 15)]));
        text.truncate(text.trim_ascii_end().len());
        text.push(b'\n');
    }
    String::from_utf8(text).expect("the glyphs are ASCII")
}

/// Returns a Sokoban level in XSB, with walls around it if its edge was only implied.
pub fn xsb(puzzle: &Puzzle) -> String {
    let walled = (puzzle.border == Border::Implied).then(|| puzzle.board.walled());
    xsb_rows(walled.as_ref().unwrap_or(&puzzle.board))
}
