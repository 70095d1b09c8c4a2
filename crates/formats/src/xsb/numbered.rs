//! Reads XSB rows that begin with their row number, which must not be taken for a run-length.

use puzzlemill_core::grid::tile;
use puzzlemill_core::model::{Fault, Reason};

use super::XsbRows;
use super::shape::{LineShape, shape};
use crate::entry::{Entry, Notation};
use crate::row_number::NumberedRow;

/// Returns true if the numbers before the rows are row numbers, and not run-lengths.
///
/// Run-lengths never count from 0 or 1. Rows that are plainly not run-length encoded may count from
/// anywhere, and may have one wrong number, which spoils two steps.
pub(crate) fn is_numbering(rows: &[NumberedRow]) -> bool {
    let [first, .., last] = rows else {
        return false;
    };
    let is_misstep = |[upper, lower]: &&[NumberedRow; 2]| !upper.is_next_to(*lower);
    let missteps = rows.array_windows().filter(is_misstep).count();
    let is_a_count = missteps == 0 && first.number.abs_diff(last.number) == rows.len() - 1;
    if is_a_count && first.number.min(last.number) <= 1 {
        return true;
    }
    let has_counts = rows
        .iter()
        .any(|row| row.row.iter().any(u8::is_ascii_digit));
    let has_runs = rows
        .iter()
        .any(|row| row.row.windows(2).any(|pair| pair == b"##"));
    let is_plainly_unpacked = has_runs && !has_counts;
    is_plainly_unpacked && rows.len() > 2 && missteps <= 2
}

/// Returns true if a line numbers the columns, or has the tens of such numbers.
pub(crate) fn is_ruler(line: &[u8]) -> bool {
    if !line
        .iter()
        .all(|byte| matches!(byte, b'0'..=b'9' | b' ' | b'\t'))
    {
        return false;
    }
    let digits = line.iter().filter(|byte| !byte.is_ascii_whitespace());
    let digits: Vec<u8> = digits.copied().take(9).collect();
    let counts_up = |[left, right]: &[u8; 2]| right.wrapping_sub(*left) == 1;
    let is_units = digits.len() > 3 && digits[0] <= b'1' && digits.array_windows().all(counts_up);
    let is_tens = line.starts_with(b"        ") && digits.first() == Some(&b'1');
    is_units || is_tens
}

/// Returns how much a line, after its row number, looks like an XSB row. A line without a number is
/// text.
pub(super) fn shape_of_numbered(line: &[u8]) -> LineShape {
    NumberedRow::of(line).map_or(LineShape::Text, |numbered| shape(numbered.row))
}

/// Writes the board of numbered rows, or its fault, into `entry`. `line_of` gives each row's line.
///
/// From row 10 on, the wider number either shifts its row or takes up padding. A reading that gives
/// a rectangle is the right one. Otherwise at most one reading may give a level.
pub(crate) fn read(rows: &[NumberedRow], line_of: impl Fn(usize) -> u64, entry: &mut Entry) {
    let widest = rows.iter().map(|row| row.width).max().unwrap_or(0);
    let padding = |row: &NumberedRow| widest - row.width;
    build(rows, |_| 0, &line_of, entry);
    // A number that is padded has a space after it too, if the wide ones have.
    let gap = usize::from(rows.iter().all(|row| row.indent() > 0));
    let may_be_padded = rows.iter().any(|row| padding(row) > 0)
        && rows.iter().all(|row| row.indent() >= padding(row) + gap);
    if !may_be_padded {
        return;
    }
    let mut padded = Entry::default();
    padded.begin(Notation::Xsb, entry.line);
    build(rows, padding, &line_of, &mut padded);
    let level = |entry: &Entry| {
        let is_valid = entry.fault.is_none() && entry.puzzle.validate().is_ok();
        is_valid.then(|| entry.puzzle.fingerprint())
    };
    let is_rectangle = |entry: &Entry| {
        let mut rows = entry.puzzle.board.rows();
        rows.all(|row| row[0] == tile::WALL && row[row.len() - 1] == tile::WALL)
    };
    match (level(entry), level(&padded)) {
        (shifted, Some(_)) if shifted.is_none() || is_rectangle(&padded) => entry.puzzle = padded.puzzle,
        (Some(one), Some(other)) if one != other && !is_rectangle(entry) => entry.reject(Fault::new(
            Reason::Syntax,
            "the rows can be lined up in two ways; align their numbers to the right, or remove them",
        )),
        _ => {}
    }
}

/// Writes the board into `entry`, after removing each row's `padding` and the margin that all rows
/// share.
fn build(
    rows: &[NumberedRow],
    padding: impl Fn(&NumberedRow) -> usize,
    line_of: impl Fn(usize) -> u64,
    entry: &mut Entry,
) {
    let indents = rows.iter().map(|row| row.indent() - padding(row));
    let margin = indents.min().unwrap_or(0);
    let mut board = XsbRows::default();
    for (index, row) in rows.iter().enumerate() {
        board.add_line(&row.row[margin + padding(row)..], line_of(index), entry);
    }
    board.finish(entry);
}
