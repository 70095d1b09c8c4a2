//! Finds and reads the lines that one XSB board takes up in a text.

use puzzlemill_core::grid::MAX_SIDE;

use super::XsbRows;
use super::numbered::{self, is_numbering, is_ruler, shape_of_numbered};
use super::shape::{Placement, board_length, is_level, shape};
use crate::entry::{Entry, Notation};
use crate::lines::Lines;
use crate::row_number::NumberedRow;

/// A run of lines ahead that look like XSB rows, whether or not they are meant as a level.
#[derive(Clone, Copy)]
pub(crate) struct XsbBlock {
    /// The lookahead index of the first row.
    start: usize,
    /// The lookahead index of the line after the last row.
    pub end: usize,
    /// Whether each row begins with its row number.
    is_numbered: bool,
}

impl XsbBlock {
    /// Returns the block that begins `start` lines ahead, after its line of column numbers if it
    /// has one. Returns `None` if no row begins there.
    #[inline]
    pub fn at(lines: &mut Lines, start: usize) -> Option<Self> {
        if NumberedRow::of(lines.get(start)?).is_some() {
            let is_a_ruler = |index: &usize| lines.get(*index).is_some_and(is_ruler);
            let rulers = (start..start + 2).take_while(is_a_ruler).count();
            if let Some(block) = Self::numbered_at(lines, start + rulers) {
                return Some(block);
            }
        }
        let length = board_length(|row| lines.get(start + row).map(shape))?;
        Some(Self {
            start,
            end: start + length,
            is_numbered: false,
        })
    }

    /// Returns the block of numbered rows that begins `start` lines ahead, if one does.
    fn numbered_at(lines: &mut Lines, start: usize) -> Option<Self> {
        let length = board_length(|row| lines.get(start + row).map(shape_of_numbered))?;
        let block = Self {
            start,
            end: start + length,
            is_numbered: true,
        };
        is_numbering(&block.numbered_rows(lines)).then_some(block)
    }

    fn numbered_rows<'l>(self, lines: &'l Lines) -> Vec<NumberedRow<'l>> {
        let rows = lines.seen(self.start..self.end);
        rows.filter_map(NumberedRow::of).collect()
    }

    /// Returns true if the block is meant as a level, and not as a horizontal rule, a banner or a
    /// key to the symbols.
    #[inline]
    pub fn is_level(self, lines: &Lines, placement: Placement) -> bool {
        if self.is_numbered {
            let rows = self.numbered_rows(lines);
            is_level(rows.iter().map(|numbered| numbered.row), placement)
        } else {
            is_level(lines.seen(self.start..self.end), placement)
        }
    }

    /// Consumes the block's lines, and writes its board or its fault into `entry`. `rows` is a
    /// reusable buffer.
    #[inline]
    pub fn read(mut self, lines: &mut Lines, rows: &mut XsbRows, entry: &mut Entry) {
        let first_line = lines.number(self.start);
        entry.begin(Notation::Xsb, first_line);
        if self.is_numbered {
            numbered::read(
                &self.numbered_rows(lines),
                |row| first_line + row as u64,
                entry,
            );
            let has_a_ruler_below = lines.get(self.end).is_some_and(is_ruler);
            return lines.advance(self.end + usize::from(has_a_ruler_below));
        }
        loop {
            for (line, row) in (lines.number(self.start)..).zip(lines.seen(self.start..self.end)) {
                rows.add_line(row, line, entry);
            }
            lines.advance(self.end);
            // Only a board that is too high to be looked over at once goes on here.
            match (self.end > MAX_SIDE).then(|| Self::at(lines, 0)).flatten() {
                Some(more) => self = more,
                None => return rows.finish(entry),
            }
        }
    }
}
