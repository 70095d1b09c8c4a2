//! Boards as text, in the notations that the readers read.

use puzzlemill_core::game::{Game, Puzzle};
use puzzlemill_core::grid::{Board, tile};
use puzzlemill_core::push::Border;

/// XSB rows. Floor is `-` in a row without a wall, which could otherwise be taken for a blank line.
fn xsb_rows(board: &Board) -> String {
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

/// A push level in XSB, with walls around it if its edge was only implied.
pub fn xsb(puzzle: &Puzzle) -> String {
    let walled = (puzzle.border == Border::Implied).then(|| puzzle.board.walled());
    xsb_rows(walled.as_ref().unwrap_or(&puzzle.board))
}

/// A digit grid with its header, unless a cell holds two things.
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
