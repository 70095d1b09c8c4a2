//! Parsing that is shared by the boards whose size a header gives: digit grids and letter mazes.

use puzzlemill_core::grid::Spot;
use puzzlemill_core::model::{Fault, Reason};

use super::entry::Entry;

/// The value that [`number`] returns for a word that is not a number.
pub(super) const NOT_A_NUMBER: u16 = u16::MAX;

/// Returns true if a byte may stand between numbers. That includes both bytes of a no-break space.
#[inline]
pub(super) fn is_separator(byte: u8) -> bool {
    matches!(
        byte,
        b' ' | b'\t' | b',' | b';' | b'"' | 0x0B | 0x0C | 0xA0 | 0xC2
    )
}

/// Returns the non-empty pieces of a line between its separators.
pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| is_separator(byte))
        .filter(|word| !word.is_empty())
}

/// Parses a word as a whole number, or returns [`NOT_A_NUMBER`]. Large numbers saturate just below
/// that value.
#[inline]
pub(super) fn number(word: &[u8]) -> u16 {
    let add_digit = |total: u16, digit: &u8| {
        total
            .saturating_mul(10)
            .saturating_add(u16::from(digit - b'0'))
            .min(NOT_A_NUMBER - 1)
    };
    // A spreadsheet may write 2 as 2.0.
    let word = word
        .strip_suffix(b".0")
        .filter(|whole| !whole.is_empty())
        .unwrap_or(word);
    if word.iter().all(u8::is_ascii_digit) {
        word.iter().fold(0, add_digit)
    } else {
        NOT_A_NUMBER
    }
}

/// Returns true if a line begins with `;` and has no other `;`. A line with several may be a row
/// whose cells they separate.
pub(super) fn is_comment(line: &[u8]) -> bool {
    line.trim_ascii_start()
        .strip_prefix(b";")
        .is_some_and(|rest| !rest.contains(&b';'))
}

/// Returns the two numbers on a line, or `None` if the line holds anything else.
pub(super) fn header_of(line: &[u8]) -> Option<(usize, usize)> {
    let mut numbers = words(line).map(number);
    let mut next = || numbers.next().filter(|&number| number != NOT_A_NUMBER);
    let pair = (next()?.into(), next()?.into());
    (numbers.next().is_none() && !is_comment(line)).then_some(pair)
}

/// Fills the entry's board from `rows`. Returns a fault if the rows do not have the `width` and
/// `height` that the header gave, or if `tile_of` returns `None` for a cell. The message for such a
/// cell says that `cell_name` was expected.
pub(super) fn build<Row: AsRef<[Cell]>, Cell>(
    rows: &[Row],
    tile_of: impl Fn(&Cell) -> Option<u8>,
    (width, height): (usize, usize),
    cell_name: &str,
    entry: &mut Entry,
) -> Result<(), Box<Fault>> {
    let syntax = |message: String| Fault::new(Reason::Syntax, message);
    let rows = rows.iter().map(Row::as_ref);
    if width == 0 || height == 0 {
        return Err(syntax(
            "expected a header of two numbers above 0".to_owned(),
        ));
    }
    if width != height && rows.len() == width && rows.clone().all(|row| row.len() == height) {
        let message = format!(
            "expected {height} rows of {width} cells, found {width} rows of {height}; \
             exchange the header's numbers"
        );
        return Err(Fault::new(Reason::SwappedHeader, message));
    }
    let board = &mut entry.puzzle.board;
    for (row, cells) in rows.clone().enumerate() {
        if cells.len() != width {
            let message = format!("expected {width} cells in the row, found {}", cells.len());
            let column = cells.len().min(width);
            return Err(syntax(message).at(Spot { row, column }));
        }
        for (column, cell) in cells.iter().enumerate() {
            let stray = || syntax(format!("expected {cell_name} in the cell"));
            let tile = tile_of(cell).ok_or_else(|| stray().at(Spot { row, column }))?;
            board.cells.push(tile);
        }
    }
    if rows.len() != height {
        let found = rows.len();
        return Err(syntax(format!(
            "expected {height} rows after the header, found {found}"
        )));
    }
    (board.width, board.height) = (width, height);
    Ok(())
}
