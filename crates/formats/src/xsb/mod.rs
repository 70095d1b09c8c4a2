//! XSB, the standard notation of Sokoban boards, wherever it stands: in a collection, in XML or in
//! a data set.

mod block;
pub(super) mod numbered;
mod shape;
pub(super) mod write;

pub(super) use self::block::XsbBlock;
pub(super) use self::shape::{Placement, is_clean_row};
use puzzlemill_core::grid::{MAX_SIDE, Spot, tile};
use puzzlemill_core::model::{Fault, Reason};

use super::encoding::decode;
use super::entry::{Entry, too_large};
use super::run_length::{RunLengthError, expand};

/// The value in [`TILES`] for a byte that is not an XSB character.
const NO_TILE: u8 = u8::MAX;

/// The tile flags that each byte stands for in XSB.
const TILES: [u8; 256] = {
    let mut tiles = [NO_TILE; 256];
    let legend: [(&[u8], u8); 7] = [
        (b" -_", tile::FLOOR),
        (b"#", tile::WALL),
        (b".", tile::GOAL),
        (b"$b", tile::PIECE),
        (b"*B", tile::PIECE | tile::GOAL),
        (b"@p", tile::PLAYER),
        (b"+P", tile::PLAYER | tile::GOAL),
    ];
    let mut kind = 0;
    while kind < legend.len() {
        let (mut glyphs, tile) = legend[kind];
        while let [glyph, rest @ ..] = glyphs {
            tiles[*glyph as usize] = tile;
            glyphs = rest;
        }
        kind += 1;
    }
    tiles
};

#[inline]
fn tile_of(glyph: u8) -> Option<u8> {
    Some(TILES[usize::from(glyph)]).filter(|&tile| tile != NO_TILE)
}

/// Returns the union of the tile flags on a line, which is [`NO_TILE`] if any byte is not XSB. The
/// loop has no branches, since rows are short and many.
#[inline]
fn all_flags(line: &[u8]) -> u8 {
    line.iter()
        .fold(0, |all, &glyph| all | TILES[usize::from(glyph)])
}

#[inline]
fn has_only_tiles(line: &[u8]) -> bool {
    all_flags(line) != NO_TILE
}

/// Returns true for the digits, brackets and `|` that run-length encoded rows use.
fn is_run_length_symbol(glyph: u8) -> bool {
    glyph.is_ascii_digit() || b"()|".contains(&glyph)
}

/// Returns a row without trailing white space, and with the no-break spaces of a web page as plain
/// ones.
#[inline]
pub(super) fn tidied(row: &[u8]) -> std::borrow::Cow<'_, [u8]> {
    if row.is_ascii() {
        row.trim_ascii_end().into()
    } else {
        decode(row)
            .replace('\u{A0}', " ")
            .trim_end()
            .as_bytes()
            .to_vec()
            .into()
    }
}

/// Collects the XSB rows of one level, and makes a board or a fault of them.
#[derive(Default)]
pub(super) struct XsbRows {
    /// The characters of all rows, joined.
    glyphs: Vec<u8>,
    /// The offset in `glyphs` at which each row ends.
    ends: Vec<usize>,
    /// The first fault that was found in the rows.
    fault: Option<Box<Fault>>,
}

impl XsbRows {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Adds a line that may use run-lengths and hold several rows. `line` is its number in the
    /// file, which is recorded in `entry` for each row.
    #[inline]
    pub fn add_line(&mut self, text: &[u8], line: u64, entry: &mut Entry) {
        if has_only_tiles(text) && text.len() <= MAX_SIDE && self.len() < MAX_SIDE {
            self.push_row(text.trim_ascii_end(), line, entry);
        } else {
            self.add_encoded_line(&tidied(text), line, entry);
        }
    }

    /// Stores a row without checking it, and records its line in `entry`.
    #[inline]
    fn push_row(&mut self, row: &[u8], line: u64, entry: &mut Entry) {
        self.glyphs.extend_from_slice(row);
        self.ends.push(self.glyphs.len());
        entry.row_lines.push(line);
    }

    /// Adds a line that is not a plain row, expanding its run-lengths if it has any.
    fn add_encoded_line(&mut self, text: &[u8], line: u64, entry: &mut Entry) {
        let is_known = |&glyph: &u8| tile_of(glyph).is_some() || is_run_length_symbol(glyph);
        if has_only_tiles(text) || !text.iter().all(is_known) {
            return self.add_row(text, line, entry);
        }
        if self
            .fault
            .as_ref()
            .is_some_and(|fault| fault.reason == Reason::TooLarge)
        {
            return;
        }
        match expand(text, (MAX_SIDE + 1) * MAX_SIDE) {
            Ok(rows) => rows
                .strip_suffix(b"|")
                .unwrap_or(&rows)
                .split(|&glyph| glyph == b'|')
                .for_each(|row| self.add_row(row, line, entry)),
            Err(RunLengthError::TooLarge) => self.fail(too_large().on_line(line)),
            Err(RunLengthError::Malformed(column)) => {
                let message = format!(
                    "found '{}' with nothing to repeat or close; expected a board character",
                    text[column] as char
                );
                self.fail(Fault::new(Reason::Syntax, message).at(Spot {
                    row: self.len(),
                    column,
                }));
                self.add_row(text, line, entry);
            }
        }
    }

    /// Adds one row, in which every character stands for itself. `line` is its number in the file,
    /// which is recorded in `entry`.
    pub fn add_row(&mut self, text: &[u8], line: u64, entry: &mut Entry) {
        if text.len() > MAX_SIDE || self.len() == MAX_SIDE {
            return self.fail(too_large().on_line(line));
        }
        if !has_only_tiles(text)
            && let Some(column) = text.iter().position(|&glyph| tile_of(glyph).is_none())
        {
            let message = match decode(&text[column..]).chars().next().unwrap_or_default() {
                '\t' => "found a tab, which has no known width; expected spaces".to_owned(),
                stray => format!(
                    "found {stray:?}; expected one of the board characters # @ + $ * . and space"
                ),
            };
            self.fail(Fault::new(Reason::Syntax, message).at(Spot {
                row: self.len(),
                column,
            }));
        }
        self.push_row(text, line, entry);
    }

    /// Records a fault, unless an earlier one has been recorded.
    pub fn fail(&mut self, fault: Box<Fault>) {
        self.fault.get_or_insert(fault);
    }

    /// Writes the board or the fault into `entry`, and clears the rows for the next level.
    pub fn finish(&mut self, entry: &mut Entry) {
        let starts = std::iter::once(&0).chain(&self.ends);
        let rows = starts
            .zip(&self.ends)
            .map(|(&start, &end)| &self.glyphs[start..end]);
        if self.glyphs.is_empty() && self.fault.is_none() {
            self.fault = Some(Fault::new(
                Reason::Syntax,
                "expected the rows of a board, found none",
            ));
        }
        match self.fault.take() {
            Some(fault) if fault.reason == Reason::Syntax => {
                entry.reject(fault.showing(rows.map(|row| decode(row).into()).collect()))
            }
            Some(fault) => entry.reject(fault),
            None => {
                let board = &mut entry.puzzle.board;
                let width = rows.clone().map(<[u8]>::len).max().unwrap_or(0);
                board.reset(width, self.ends.len());
                for (cells, row) in board.cells.chunks_mut(width).zip(rows) {
                    cells
                        .iter_mut()
                        .zip(row)
                        .for_each(|(cell, &glyph)| *cell = TILES[usize::from(glyph)]);
                }
            }
        }
        self.glyphs.clear();
        self.ends.clear();
    }
}
