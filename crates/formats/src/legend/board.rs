//! Builds a board from the rows of a legend block.

use puzzlemill_core::game::Game;
use puzzlemill_core::grid::{Board, MAX_SIDE, Spot, tile};
use puzzlemill_core::model::{Fault, Reason};

use super::row::{LegendCell, LegendRow};
use super::{Legend, LegendBlock};
use crate::entry::{Entry, Notation, too_large};

/// The placeholder tile for a cell that the text leaves out, as at the end of a short row. It is
/// replaced by wall or floor once the cell is known to be out of reach.
const MISSING: u8 = 0x80;

impl LegendBlock {
    /// Writes the block's board, or its fault, into `entry`. `line` is reported as the level's
    /// first line.
    pub fn read(self, legend: &Legend, line: u64, entry: &mut Entry) {
        entry.begin(Notation::Legend, line);
        entry.puzzle.game = legend.game;
        entry.puzzle.border = legend.border();
        entry.rules = legend.rules();
        let mut rows: Vec<LegendRow>;
        (entry.row_lines, rows) = self.rows.into_iter().unzip();
        unindent(&mut rows);
        let fits_its_tag = self.tags.map_or(Ok(()), |tags| tags.check(&rows));
        match board_of(&rows, legend).and_then(|board| fits_its_tag.map(|()| board)) {
            Ok(board) => entry.puzzle.board = board,
            Err(fault) if fault.reason == Reason::TooLarge => entry.reject(fault),
            Err(mut fault) => {
                if self.has_prose {
                    fault.message += "; a row seems to share its line with text: give it a line of \
                        its own, or put a blank line between the text and the board";
                }
                entry.reject(fault.showing(rows.iter().map(LegendRow::to_text).collect()))
            }
        }
    }
}

/// Removes the rows' indentation. If all rows are equally wide without it, all of it is removed.
/// Otherwise only the margin that they share is removed, and the remaining blanks are cells outside
/// the walls.
fn unindent(rows: &mut [LegendRow]) {
    let is_rectangle = rows.iter().all(|row| row.width() == rows[0].width());
    let margin = rows.iter().map(LegendRow::indent).min().unwrap_or(0);
    for row in rows {
        let blanks = if is_rectangle { row.indent() } else { margin };
        row.cells.drain(..blanks);
    }
}

/// Returns the board that the rows describe. Returns a fault if the board is empty or too large, if
/// a cell is not in the legend, or if the rows leave out a cell that play could reach.
fn board_of(rows: &[LegendRow], legend: &Legend) -> Result<Board, Box<Fault>> {
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    if width.max(rows.len()) > MAX_SIDE {
        return Err(too_large());
    } else if width == 0 {
        return Err(Fault::new(
            Reason::Syntax,
            "expected the rows of a board, found none",
        ));
    }
    // Editors trim the spaces at the end of a line.
    let padding = legend.tile_of(' ').unwrap_or(MISSING);
    let mut board = Board::filled(width, rows.len(), padding);
    for (row, (written, tiles)) in rows.iter().zip(board.cells.chunks_mut(width)).enumerate() {
        for (column, (cell, tile)) in written.cells.iter().zip(tiles).enumerate() {
            let stray = |found: String| {
                let message = format!("found {found}; expected one of {}", legend.symbols());
                Err(Fault::new(Reason::Syntax, message).at(Spot { row, column }))
            };
            *tile = match *cell {
                LegendCell::Tile(tile, _) => tile,
                LegendCell::Blank => MISSING,
                LegendCell::Stray(symbol) => return stray(format!("{symbol:?}")),
                LegendCell::Word => return stray("several characters in one cell".to_owned()),
            };
        }
    }
    if let Some(spot) = missing_cell_in_play(&board, legend.game) {
        let message = format!("expected {width} cells in the row, or walls where it has fewer");
        return Err(Fault::new(Reason::Syntax, message).at(spot));
    }
    for outside in board.cells.iter_mut().filter(|tile| **tile == MISSING) {
        *outside = if legend.is_xsb() {
            tile::FLOOR
        } else {
            tile::WALL
        };
    }
    Ok(board)
}

/// Returns a cell that the rows leave out (marked [`MISSING`]) although the player or the stone
/// could reach it, if there is one.
fn missing_cell_in_play(board: &Board, game: Game) -> Option<Spot> {
    let first = board.find(MISSING)?;
    match game {
        // A stone breaks blocks, so in curling every cell is in play.
        Game::Curling => Some(board.spot(first)),
        Game::Push => reachable_missing_cell(board),
    }
}

/// Returns a cell marked [`MISSING`] that no wall separates from the player, if there is one.
fn reachable_missing_cell(board: &Board) -> Option<Spot> {
    let is_reached = board.flood(board.find(tile::PLAYER), tile::WALL);
    let first = board.positions(MISSING).find(|&cell| is_reached[cell]);
    first.map(|cell| board.spot(cell))
}
