//! Reads XSB rows that begin with their row number, which must not be taken for a run-length.

use puzzlemill_core::grid::tile;
use puzzlemill_core::model::{Fault, Reason};

use super::XsbRows;
use super::shape::{LineShape, shape};
use crate::entry::{Entry, Notation};
use crate::row_number::NumberedRow;

/// Returns true if the numbers before the rows are row numbers, and not run-lengths.
///
/// They are if they count up from 0 or 1, or down to it, in steps of one. In three or more rows
/// that are plainly not run-length encoded, they may start anywhere and one may be wrong.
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

/// Returns true if a line numbers a board's columns, as `0123456` does, or is the line of tens
/// digits above such a line.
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

/// Builds a board from rows that begin with their row numbers, and writes it or its fault into
/// `entry`. `line_of` maps a row's index to its line number in the file.
///
/// If the numbers differ in width, as 9 and 10 do, the spaces after a short number may be padding
/// or part of the row, so both alignments are tried. If only one gives a valid level, it is used.
/// If they give different valid levels, the one with a wall at both ends of every row is used, and
/// without such a one the board is rejected as ambiguous.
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

/// Builds a board from `rows`, and writes it or its fault into `entry`. Each row first loses the
/// `padding` spaces that follow its number, and then the indentation that all rows share.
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
