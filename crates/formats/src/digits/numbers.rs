//! The text ahead as a stream of numbers that remembers its lines. Each line is split once.

use std::collections::VecDeque;
use std::ops::Range;

use crate::headed::{NOT_A_NUMBER, is_comment, is_separator, number, words};
use crate::lines::Lines;

/// A line that holds more than separators.
#[derive(Clone, Copy)]
pub(super) struct NumberLine {
    pub line: u64,
    /// Its numbers, as places in the stream.
    pub start: usize,
    pub end: usize,
    /// The value of a line of one word. As cells, each of its characters is a number of the stream.
    pub lone_word: Option<u16>,
    /// Whether it is more like a title than like a row with a stray character.
    pub is_text: bool,
}

impl NumberLine {
    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn is_packed(self) -> bool {
        self.lone_word.is_some() && self.len() > 1
    }

    pub fn words(self) -> usize {
        self.lone_word.map_or(self.len(), |_| 1)
    }

    pub fn is_lone_number(self) -> bool {
        !self.is_text && self.lone_word.is_some_and(|word| word != NOT_A_NUMBER)
    }
}

/// What has been split and not yet consumed. It lasts from one board to the next.
#[derive(Default)]
pub(crate) struct NumberBuffer {
    rows: VecDeque<NumberLine>,
    numbers: Vec<u16>,
    /// The places of the first of `numbers`, and of the next one to be read.
    first: usize,
    next: usize,
    /// The last line that has been split.
    split_line: u64,
}

impl NumberBuffer {
    /// Whether a board has ended in the middle of the current line.
    #[inline]
    pub fn is_mid_line(&self) -> bool {
        self.rows.front().is_some_and(|row| row.start < self.next)
    }
}

pub(crate) struct NumberStream<'s, 'a> {
    pub(super) lines: &'s mut Lines<'a>,
    ahead: &'s mut NumberBuffer,
}

impl<'s, 'a> NumberStream<'s, 'a> {
    pub fn new(lines: &'s mut Lines<'a>, ahead: &'s mut NumberBuffer) -> Self {
        // Others may have consumed lines in the meantime.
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

    pub(super) fn is_mid_line(&self) -> bool {
        self.ahead.is_mid_line()
    }

    /// The place of the next number to be read.
    pub(super) fn here(&self) -> usize {
        self.ahead.next
    }

    /// The line that holds the number at this place.
    pub(super) fn row(&mut self, position: usize) -> Option<NumberLine> {
        while self.ahead.first + self.ahead.numbers.len() <= position {
            self.split_next_line()?;
        }
        let rows = &self.ahead.rows;
        rows.get(rows.partition_point(|row| row.end <= position))
            .copied()
    }

    /// The same, unless it is text.
    pub(super) fn numeric_row(&mut self, position: usize) -> Option<NumberLine> {
        self.row(position).filter(|row| !row.is_text)
    }

    /// Numbers that have been looked at.
    pub(super) fn cells(&self, positions: Range<usize>) -> &[u16] {
        &self.ahead.numbers[positions.start - self.ahead.first..positions.end - self.ahead.first]
    }

    pub(super) fn cells_of(&self, row: NumberLine) -> &[u16] {
        self.cells(row.start..row.end)
    }

    /// Whether every cell is a digit of the games.
    pub(super) fn is_clean(&self, row: NumberLine) -> bool {
        !row.is_text && self.cells_of(row).iter().all(|&cell| cell <= 4)
    }

    /// A whole word as a number, and the place after it. Nothing where text begins.
    pub(super) fn word(&mut self, position: usize) -> Option<(usize, usize)> {
        let row = self.numeric_row(position)?;
        Some(match row.lone_word.filter(|_| row.start == position) {
            Some(word) => (word.into(), row.end),
            None => (self.cells(position..position + 1)[0].into(), position + 1),
        })
    }

    pub(super) fn text_of(&mut self, row: NumberLine) -> &[u8] {
        let index = row.line - self.lines.number(0);
        self.lines.get(index as usize).unwrap_or_default()
    }

    /// Consumes the numbers before a place, and the lines that they use up.
    pub(super) fn advance_to(&mut self, position: usize) {
        self.ahead.next = position;
        while let Some(row) = self.ahead.rows.pop_front_if(|row| row.end <= position) {
            let count = row.line + 1 - self.lines.number(0);
            self.lines.advance(count as usize);
        }
    }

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
