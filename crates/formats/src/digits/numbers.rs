//! Presents the text ahead as a stream of numbers that remembers their lines. Each line is split
//! once.

use std::collections::VecDeque;
use std::ops::Range;

use crate::headed::{NOT_A_NUMBER, is_comment, is_separator, number, words};
use crate::lines::Lines;

/// A line of the number stream. Lines that hold only separators are left out.
#[derive(Clone, Copy)]
pub(super) struct NumberLine {
    /// The line number in the file.
    pub line: u64,
    /// The stream position of the line's first number.
    pub start: usize,
    /// The stream position after the line's last number.
    pub end: usize,
    /// The line's value if it is a single word. Each character of such a word is a number of the
    /// stream, since it may be a row of cells.
    pub lone_word: Option<u16>,
    /// Whether the line is more like a title than like a row with a stray character.
    pub is_text: bool,
}

impl NumberLine {
    /// Returns the number of cells that the line has if it is a row.
    pub fn len(self) -> usize {
        self.end - self.start
    }

    /// Returns true if the line is several cells without separators, such as `203`.
    pub fn is_packed(self) -> bool {
        self.lone_word.is_some() && self.len() > 1
    }

    /// Returns the number of words on the line. A row without separators, such as `203`, is one
    /// word.
    pub fn words(self) -> usize {
        self.lone_word.map_or(self.len(), |_| 1)
    }

    /// Returns true if the line is one number and nothing else.
    pub fn is_lone_number(self) -> bool {
        !self.is_text && self.lone_word.is_some_and(|word| word != NOT_A_NUMBER)
    }
}

/// The lines and numbers that have been split and not yet consumed. It is kept from one grid to the
/// next.
#[derive(Default)]
pub(crate) struct NumberBuffer {
    rows: VecDeque<NumberLine>,
    numbers: Vec<u16>,
    /// The stream position of the first item of `numbers`.
    first: usize,
    /// The stream position of the next number to be read.
    next: usize,
    /// The number of the last line that has been split.
    split_line: u64,
}

impl NumberBuffer {
    /// Returns true if some but not all numbers of the current line have been consumed, as when a
    /// grid ends in the middle of a line.
    #[inline]
    pub fn is_mid_line(&self) -> bool {
        self.rows.front().is_some_and(|row| row.start < self.next)
    }
}

/// A view of the lines ahead as a stream of numbers, from which digit grids are read. A position is
/// an index into that stream.
pub(crate) struct NumberStream<'s, 'a> {
    pub(super) lines: &'s mut Lines<'a>,
    ahead: &'s mut NumberBuffer,
}

impl<'s, 'a> NumberStream<'s, 'a> {
    /// Creates a stream that starts at the first unconsumed number of `lines`. `ahead` holds the
    /// numbers that earlier streams over the same lines have parsed already.
    pub fn new(lines: &'s mut Lines<'a>, ahead: &'s mut NumberBuffer) -> Self {
        // Other readers may have consumed lines in the meantime.
        let current = lines.number(0);
        while let Some(row) = ahead.rows.pop_front_if(|row| row.line < current) {
            ahead.next = row.end;
        }
        ahead.split_line = ahead.split_line.max(current - 1);
        if ahead.next - ahead.first > ahead.numbers.len() / 2 && !ahead.is_mid_line() {
            ahead.numbers.drain(..ahead.next - ahead.first);
            ahead.first = ahead.next;
        }
        Self { lines, ahead }
    }

    /// Returns true if some but not all numbers of the current line have been consumed, as when a
    /// grid ends in the middle of a line.
    pub(super) fn is_mid_line(&self) -> bool {
        self.ahead.is_mid_line()
    }

    /// Returns the position of the next number to be read.
    pub(super) fn here(&self) -> usize {
        self.ahead.next
    }

    /// Returns the line that holds the number at this position, or `None` past the end.
    pub(super) fn row(&mut self, position: usize) -> Option<NumberLine> {
        while self.ahead.first + self.ahead.numbers.len() <= position {
            self.split_next_line()?;
        }
        let rows = &self.ahead.rows;
        rows.get(rows.partition_point(|row| row.end <= position))
            .copied()
    }

    /// Returns the line that holds the number at this position, or `None` if it is text or past the
    /// end.
    pub(super) fn numeric_row(&mut self, position: usize) -> Option<NumberLine> {
        self.row(position).filter(|row| !row.is_text)
    }

    /// Returns the numbers at these positions, which must have been looked at already.
    pub(super) fn cells(&self, positions: Range<usize>) -> &[u16] {
        &self.ahead.numbers[positions.start - self.ahead.first..positions.end - self.ahead.first]
    }

    /// Returns the numbers on a line.
    pub(super) fn cells_of(&self, row: NumberLine) -> &[u16] {
        self.cells(row.start..row.end)
    }

    /// Returns true if every cell on the line is a digit from 0 to 4.
    pub(super) fn is_clean(&self, row: NumberLine) -> bool {
        !row.is_text && self.cells_of(row).iter().all(|&cell| cell <= 4)
    }

    /// Returns the whole word at this position as a number, and the position after it. Returns
    /// `None` where text begins.
    pub(super) fn word(&mut self, position: usize) -> Option<(usize, usize)> {
        let row = self.numeric_row(position)?;
        Some(match row.lone_word.filter(|_| row.start == position) {
            Some(word) => (word.into(), row.end),
            None => (self.cells(position..position + 1)[0].into(), position + 1),
        })
    }

    /// Returns a line's bytes as they are in the file.
    pub(super) fn text_of(&mut self, row: NumberLine) -> &[u8] {
        let index = row.line - self.lines.number(0);
        self.lines.get(index as usize).unwrap_or_default()
    }

    /// Consumes the numbers before a position, and the lines that they use up.
    pub(super) fn advance_to(&mut self, position: usize) {
        self.ahead.next = position;
        while let Some(row) = self.ahead.rows.pop_front_if(|row| row.end <= position) {
            let count = row.line + 1 - self.lines.number(0);
            self.lines.advance(count as usize);
        }
    }

    /// Adds the numbers of one more line to the buffer. Returns `None` at the end of the file.
    fn split_next_line(&mut self) -> Option<()> {
        let ahead = &mut *self.ahead;
        let line = ahead.split_line + 1;
        let text = self.lines.get((line - self.lines.number(0)) as usize)?;
        ahead.split_line = line;
        let known = ahead.numbers.len();
        ahead.numbers.extend(words(text).map(number));
        let is_text = is_text(text, &ahead.numbers[known..]);
        let lone_word = match ahead.numbers[known..] {
            [] => return Some(()),
            [only] => Some(only),
            _ => None,
        };
        if let Some(word) = lone_word.and(words(text).next()) {
            ahead.numbers.truncate(known);
            ahead.numbers.extend(word.chunks(1).map(number));
        }
        ahead.rows.push_back(NumberLine {
            line,
            start: ahead.first + known,
            end: ahead.first + ahead.numbers.len(),
            lone_word,
            is_text,
        });
        Some(())
    }
}

/// Returns true if a line is a comment or a title, and not a row of cells. `numbers` has the value
/// of each word on the line, with [`NOT_A_NUMBER`] for a word that is not a number.
fn is_text(line: &[u8], numbers: &[u16]) -> bool {
    if is_comment(line) || !numbers.contains(&NOT_A_NUMBER) {
        return is_comment(line);
    }
    let digits = line.iter().filter(|byte| byte.is_ascii_digit()).count();
    // Bytes that continue a UTF-8 character do not count.
    let is_symbol = |&&byte: &&u8| !is_separator(byte) && byte & 0xC0 != 0x80;
    let symbols = line.iter().filter(is_symbol).count();
    let is_spelled_out =
        numbers.len() > 1 && digits > 0 && symbols == numbers.len() && line.trim_ascii()[0] != b'#';
    2 * digits <= symbols && !is_spelled_out
}
