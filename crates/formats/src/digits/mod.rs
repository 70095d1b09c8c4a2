//! Contest digit grids, for both games: a header of two numbers, and then one digit for each cell.

mod boundary;
mod header;
mod item;
mod numbers;
pub(super) mod plain;
pub(super) mod write;

use std::ops::Range;

use self::header::GridHeader;
pub(super) use self::header::{GridLayout, SideOrder};
pub(super) use self::item::{ContestItem, ListPosition};
use self::numbers::NumberLine;
pub(super) use self::numbers::{NumberBuffer, NumberStream};
use puzzlemill_core::grid::{MAX_SIDE, tile};
use puzzlemill_core::model::{Fault, Reason};

use super::encoding::decode;
use super::entry::{Entry, Notation, too_large};
use super::headed::{self, is_separator};

/// The description of a valid cell, for error messages.
const CELL_NAME: &str = "a digit from 0 to 4";
/// The message for rows of digits without a header. It mentions `--legend` as well as the header,
/// because the digits may be in another alphabet than the contest's.
const HEADERLESS_MESSAGE: &str = "found rows of digits with no header; contest grids have their width and \
    height above them, and other alphabets of digits need --legend";

fn tile_of(number: &u16) -> Option<u8> {
    (*number <= 4).then(|| tile::from_digit(*number as u8))
}

impl NumberStream<'_, '_> {
    /// Returns true if the program that writes the input may wait for the answer to one board
    /// before it sends the next.
    pub fn is_interactive(&self) -> bool {
        self.lines.is_interactive()
    }

    /// Returns a message for each way in which `item`, at the current position, departs from the
    /// strict contest format. Only two things are checked: commas or semicolons on its first line,
    /// and a first row without spaces between its cells.
    pub fn deviations(&mut self, item: ContestItem) -> impl Iterator<Item = &'static str> + use<> {
        let here = self.here();
        let row = self.row(here).filter(|row| row.start == here);
        let is_comma = |byte: &u8| b",;".contains(byte);
        let has_commas = row.is_some_and(|row| self.text_of(row).iter().any(is_comma));
        let header = row.filter(|_| matches!(item, ContestItem::Grid(GridLayout::Lines)));
        let below = header.and_then(|header| self.numeric_row(header.end));
        let is_packed = below.is_some_and(NumberLine::is_packed);
        let kinds = [
            has_commas.then_some("commas or semicolons stand between the numbers"),
            is_packed.then_some("the cells of a row have no space between them"),
        ];
        kinds.into_iter().flatten()
    }

    /// Consumes the `0 0` at the current position. Returns true if more numbers follow on its line.
    pub fn skip_end_mark(&mut self, layout: GridLayout) -> bool {
        let mark = self.header(self.here(), layout);
        self.advance_to(mark.expect("an end mark is here").cells);
        self.is_mid_line()
    }

    /// Consumes the rest of the current line.
    pub fn skip_line(&mut self) {
        let row = self.row(self.here()).expect("a line is here");
        self.advance_to(row.end);
    }

    /// Consumes the grid whose header is at the current position, and writes its board or its fault
    /// into `entry`. The caller sets the game.
    pub fn read_grid(&mut self, layout: GridLayout, order: SideOrder, entry: &mut Entry) {
        entry.begin(Notation::Digits, self.lines.number(0));
        let header = self.header(self.here(), layout).unwrap_or(GridHeader {
            sides: (0, 0),
            cells: self.here() + 1,
            layout,
        });
        let size = order.size(header.sides);
        let end = self.end_of_board(header, size);
        let cells = header.cells.min(end)..end;
        if let Err(fault) = self.build(cells.clone(), size, layout, entry) {
            let is_shown = layout == GridLayout::Lines && fault.reason != Reason::TooLarge;
            let excerpt = if is_shown {
                self.excerpt(cells)
            } else {
                Vec::new()
            };
            entry.reject(fault.showing(excerpt));
        }
        self.advance_to(end);
    }

    /// Consumes rows of digits that have no header, and records them in `entry` as an invalid
    /// level.
    pub fn read_headerless_grid(&mut self, entry: &mut Entry) {
        entry.begin(Notation::Digits, self.lines.number(0));
        let first = self.row(self.here()).expect("a row is here");
        let cells = first.start..self.end_of_rows(first.end, (first.len(), 0));
        entry.row_lines = self
            .rows(cells.clone())
            .iter()
            .map(|row| row.line)
            .collect();
        entry.reject(
            Fault::new(Reason::Syntax, HEADERLESS_MESSAGE).showing(self.excerpt(cells.clone())),
        );
        self.advance_to(cells.end);
    }

    /// Fills the entry's board from the numbers at the positions `cells`, or returns why they do
    /// not fit the size.
    fn build(
        &mut self,
        cells: Range<usize>,
        (width, height): (usize, usize),
        layout: GridLayout,
        entry: &mut Entry,
    ) -> Result<(), Box<Fault>> {
        if width.max(height) > MAX_SIDE || cells.len() > 2 * MAX_SIDE * MAX_SIDE {
            return Err(too_large());
        }
        let lines = match layout {
            GridLayout::Lines => self.rows(cells.clone()),
            GridLayout::Stream => Vec::new(),
        };
        let area = width * height;
        let rows: Vec<_> = if layout == GridLayout::Lines && !is_wrapped(&lines, (width, height)) {
            entry.row_lines.extend(lines.iter().map(|row| row.line));
            lines.iter().map(|&row| self.cells_of(row)).collect()
        } else if area == 0 {
            Vec::new()
        } else if cells.len() == area {
            self.cells(cells).chunks(width).collect()
        } else {
            let found = cells.len();
            let message = format!("expected {area} cells after the header, found {found}");
            return Err(Fault::new(Reason::Syntax, message));
        };
        headed::build(&rows, tile_of, (width, height), CELL_NAME, entry)
    }

    /// Returns the lines that hold the numbers at these positions.
    fn rows(&mut self, cells: Range<usize>) -> Vec<NumberLine> {
        let mut position = cells.start;
        let next = || {
            let row = (position < cells.end).then(|| self.row(position))??;
            position = row.end;
            Some(row)
        };
        std::iter::from_fn(next).collect()
    }

    /// Returns a grid's rows for an error message, with one character for each cell so that a
    /// column can be pointed at.
    fn excerpt(&mut self, cells: Range<usize>) -> Vec<String> {
        let rows = self.rows(cells);
        let shown = |&row: &NumberLine| {
            let text = decode(self.text_of(row));
            let words = text.split(|symbol: char| symbol.is_ascii() && is_separator(symbol as u8));
            let words = words.filter(|word| !word.is_empty());
            if row.is_packed() {
                words.collect()
            } else {
                words.map(|word| word.parse().unwrap_or('?')).collect()
            }
        };
        rows.iter().take(MAX_SIDE).map(shown).collect()
    }
}

/// Returns true if the lines hold exactly `width * height` cells, but are wrapped at a fixed length
/// instead of holding one row each. Lines that fit the size with its sides exchanged do not count.
fn is_wrapped(rows: &[NumberLine], (width, height): (usize, usize)) -> bool {
    let [full @ .., last] = rows else {
        return false;
    };
    let length = rows[0].len();
    let is_swapped = length == height && last.len() == height;
    let is_even = full.iter().all(|row| row.len() == length) && last.len() <= length;
    is_even
        && !is_swapped
        && rows.len() != height
        && full.len() * length + last.len() == width * height
}
