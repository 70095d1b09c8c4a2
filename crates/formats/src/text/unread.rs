//! Detects text that looks like a board in an alphabet that the user has not named.
//!
//! A board has few different characters. Two of them, wall and floor, fill most of it, and one, the
//! player, occurs once. Its rows are equally long, or begin and end with a wall. Prose, code,
//! tables and banners lack one of these.

use std::cmp::Reverse;

use crate::encoding::decode;
use crate::lines::Lines;
use crate::row_number::NumberedRow;

/// The most different characters that a board is taken to have.
const MAX_DISTINCT_SYMBOLS: usize = 9;
/// The most rows that are examined to decide whether text is a board. The board itself may have
/// more.
const ROWS_LOOKED_AT: usize = 64;
/// A line of more bytes than this is not examined for rows.
const MAX_LINE_BYTES: usize = 64 << 10;

/// Finds text that looks like a board in an unknown alphabet, so that the user can be warned of it.
#[derive(Default)]
pub(super) struct UnreadBoardFinder {
    /// Lines before this one are part of a long table, and need not be looked at again.
    clear_until: u64,
}

/// A line that could be a row of a board, reduced to the characters that could be cells.
struct CandidateRow {
    symbols: Vec<char>,
    /// Whether a separator stands between every two of the symbols.
    is_separated: bool,
}

impl UnreadBoardFinder {
    /// Returns the number of lines in the board that begins at the current line, or `None` if the
    /// text is not like a board. The board ends where `is_read` says that a readable level begins.
    pub fn board_length(
        &mut self,
        lines: &mut Lines,
        is_read: impl Fn(&mut Lines, usize) -> bool,
    ) -> Option<usize> {
        if lines.number(0) < self.clear_until {
            return None;
        } else if holds_a_board(lines.get(0)?) {
            return Some(1);
        } else if lines.get(1)?.is_empty() {
            return None;
        }
        let mut rows = vec![CandidateRow::of_line(lines.get(0)?)?];
        let next = |lines: &mut Lines, index| {
            CandidateRow::of_line(lines.get(index)?).filter(|_| !is_read(lines, index))
        };
        while rows.len() < ROWS_LOOKED_AT
            && let Some(row) = next(lines, rows.len())
        {
            rows.push(row);
        }
        if !is_board(&rows) {
            self.clear_until = lines.number(rows.len().saturating_sub(ROWS_LOOKED_AT / 2));
            return None;
        }
        (rows.len()..).find(|&index| next(lines, index).is_none())
    }
}

impl CandidateRow {
    /// Returns the row on a line, without any row number, comment or code around it. Returns `None`
    /// if the line is not like a row.
    fn of_line(line: &[u8]) -> Option<Self> {
        if line.len() > MAX_LINE_BYTES || line.starts_with(b"::") {
            return None;
        }
        let is_no_cell = |numbered: &NumberedRow| {
            let has_digits = numbered.row.iter().any(u8::is_ascii_digit);
            numbered.has_a_colon || !has_digits && matches!(numbered.row, [b' ' | b'#', ..])
        };
        let line = decode(
            NumberedRow::of(line)
                .filter(is_no_cell)
                .map_or(line, |numbered| numbered.row),
        );
        let uncommented = line.trim_start_matches(['/', ' ']);
        let whole = Self::new(
            uncommented
                .split_once(" //")
                .map_or(uncommented, |(row, _)| row),
        );
        if whole.is_some() || memchr::memchr3(b'[', b'"', b'\'', line.as_bytes()).is_none() {
            return whole;
        }
        // In code, only what is enclosed counts.
        let between =
            |start: Option<usize>, close: char| Self::new(line.get(start?..line.rfind(close)?)?);
        let bracketed = between(line.rfind('['), ']').filter(|row| row.is_separated);
        bracketed
            .or_else(|| between(line.find('"'), '"'))
            .or_else(|| between(line.find('\''), '\''))
    }

    /// Returns the text as a row, or `None` if it is not like one.
    fn new(text: &str) -> Option<Self> {
        let words = text.split(|symbol| !is_symbol(symbol));
        let words = words.filter(|word| !word.is_empty());
        let symbols = text.chars().filter(|&symbol| is_symbol(symbol));
        // Most lines of prose end here.
        if is_word(words.clone().next()?)
            || symbol_counts(symbols.clone()).len() > MAX_DISTINCT_SYMBOLS
        {
            return None;
        }
        let symbols: Vec<char> = symbols.collect();
        let words: Vec<_> = words.collect();
        let candidate = Self {
            is_separated: words.len() == symbols.len(),
            symbols,
        };
        // Only within walls can spaces be floor.
        let wall = candidate.wall().filter(|wall| !wall.is_numeric());
        let is_a_row = match wall {
            Some(_) => candidate.symbols.len() > 2 || words.len() == 2,
            None => candidate.symbols.len() > 2 && (candidate.is_separated || words.len() == 1),
        };
        let inside = candidate
            .symbols
            .iter()
            .filter(|&&symbol| Some(symbol) != wall);
        let in_words: usize = words
            .iter()
            .filter(|word| is_word(word))
            .map(|word| word.len())
            .sum();
        (is_a_row && in_words * 2 <= inside.count()).then_some(candidate)
    }

    /// Returns the symbol at both ends of the row, or `None` if the ends differ.
    fn wall(&self) -> Option<char> {
        let (first, last) = self.symbols.first().zip(self.symbols.last())?;
        (first == last).then_some(*first)
    }
}

/// Returns true if a character could be a cell, and is not one that source code, mail and
/// spreadsheets put around and between cells.
fn is_symbol(symbol: char) -> bool {
    let is_wrapper = matches!(
        symbol,
        '"' | '\'' | '`' | ',' | ';' | '|' | '>' | '[' | ']' | '(' | ')' | '{' | '}'
    );
    !is_wrapper && !symbol.is_whitespace()
}

/// Returns true if a text is like a word of prose: it has a vowel, few repeated letters, and a
/// word's capitalization.
fn is_word(text: &str) -> bool {
    let word = text.trim_end_matches(['.', ':', '!', '?']);
    let mut letters = word.chars();
    let is_capitals = word.len() > 2 && word.chars().all(char::is_uppercase);
    let is_lower =
        letters.next().is_some_and(char::is_alphabetic) && letters.all(char::is_lowercase);
    let is_vowel = |letter: char| "aeiouy".contains(letter.to_ascii_lowercase());
    let count = word.chars().count();
    (is_capitals || is_lower && count > 1)
        && (word.contains(is_vowel) || !word.is_ascii())
        && symbol_counts(word.chars()).len() * 5 >= count * 3
}

/// Returns each different symbol with its count. Counting stops at one more symbol than a board can
/// have.
fn symbol_counts(symbols: impl Iterator<Item = char>) -> Vec<(char, usize)> {
    let mut symbol_counts: Vec<(char, usize)> = Vec::with_capacity(MAX_DISTINCT_SYMBOLS + 1);
    for symbol in symbols {
        match symbol_counts.iter_mut().find(|(known, _)| *known == symbol) {
            Some((_, count)) => *count += 1,
            None => symbol_counts.push((symbol, 1)),
        }
        if symbol_counts.len() > MAX_DISTINCT_SYMBOLS {
            break;
        }
    }
    symbol_counts
}

/// Returns true if a whole board stands among the text of one line.
fn holds_a_board(line: &[u8]) -> bool {
    let has_any = |symbols: &[u8]| line.iter().any(|symbol| symbols.contains(symbol));
    let has_packed_rows = || line.windows(2).filter(|pair| pair == b"#|").count() > 1;
    let is_xsb = memchr::memchr(b'|', line).is_some()
        && has_packed_rows()
        && has_any(b"@+")
        && has_any(b"$*");
    !line.starts_with(b"::") && (is_xsb || is_board(&rows_on_one_line(line)))
}

/// Returns the rows on a line that holds a list of lists or of strings, or rows separated by `\n`
/// or `|`.
fn rows_on_one_line(line: &[u8]) -> Vec<CandidateRow> {
    let Some(at) =
        memchr::memchr3(b'[', b'\\', b'|', line).filter(|_| line.len() <= MAX_LINE_BYTES)
    else {
        return Vec::new();
    };
    if line[at] != b'[' {
        let text = decode(line).replace("\\n", "|");
        let rows = text.split(['|', '"', '\'']).map(CandidateRow::new);
        let is_walled = |row: &CandidateRow| row.wall().is_some();
        return rows.flatten().filter(is_walled).collect();
    }
    let list = decode(&line[at + 1..]);
    let between = if list.contains('[') { ']' } else { ',' };
    let has_strings = between == ',' && list.starts_with(['"', '\'']);
    let rows = list.split(between).map(CandidateRow::new);
    rows.map_while(|row| row.filter(|row| has_strings || row.is_separated))
        .collect()
}

/// Returns true if the rows together look like a board, with few different symbols, a frame or
/// equal widths, and a symbol that could be the player.
fn is_board(rows: &[CandidateRow]) -> bool {
    let Some(middle) = rows.get(rows.len() / 2).filter(|_| rows.len() > 1) else {
        return false;
    };
    let mut symbol_counts = symbol_counts(rows.iter().flat_map(|row| row.symbols.iter().copied()));
    symbol_counts.sort_by_key(|&(_, count)| Reverse(count));
    let [(commonest, most), (second, next_most), _, ..] = symbol_counts[..] else {
        return false;
    };
    let cells: usize = rows.iter().map(|row| row.symbols.len()).sum();
    let singles = symbol_counts
        .iter()
        .filter(|&&(_, count)| count == 1)
        .count();
    let nearly_all = |holds: &dyn Fn(&CandidateRow) -> bool| {
        rows.iter().filter(|row| !holds(row)).count() * 4 <= rows.len()
    };
    let is_framed = |wall| rows.len() > 2 && nearly_all(&|row| row.wall() == Some(wall));
    let is_rectangle = (middle.is_separated || middle.symbols.len() > 3 || rows.len() > 3)
        && nearly_all(&|row| row.symbols.len() == middle.symbols.len())
        && nearly_all(&|row| row.symbols.contains(&commonest))
        && (rows.len() > 2 || middle.is_separated || singles > 1 && most * 2 > cells);
    let is_moves = symbol_counts
        .iter()
        .all(|(symbol, _)| "lurdLURD".contains(*symbol));
    let is_numbers = symbol_counts
        .iter()
        .all(|(symbol, _)| matches!(symbol, '0'..='9' | '-' | '.'))
        && (!middle.is_separated && middle.symbols.len() < 5
            || symbol_counts.iter().any(|(symbol, _)| *symbol > '6'));
    // Curling has at least three different symbols, and push four. If there are more rows than were
    // examined, the player may be in those.
    let has_pieces =
        singles > 1 || (singles > 0 || rows.len() == ROWS_LOOKED_AT) && symbol_counts.len() > 3;
    (is_framed(commonest) || is_framed(second) || is_rectangle)
        && (most + next_most) * 5 >= cells * 3
        && symbol_counts.len() <= MAX_DISTINCT_SYMBOLS
        && has_pieces
        && !is_moves
        && !is_numbers
}
