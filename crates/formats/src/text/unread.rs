//! Text that looks like a board in an alphabet that nobody has named.
//!
//! A board has few different characters. Two of them, wall and floor, fill most of it, and one, the
//! player, occurs once. Its rows are equally long, or begin and end with a wall. Prose, code, tables
//! and banners lack one of these.

use std::cmp::Reverse;

use crate::encoding::decode;
use crate::lines::Lines;
use crate::row_number::Numbered;

const MOST_KINDS: usize = 9;
/// So many rows decide. More may follow.
const ROWS_LOOKED_AT: usize = 64;
const MAX_LINE_BYTES: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Search {
    /// Lines before this one are part of a long table, and need not be looked at again.
    clear_until: u64,
}

/// A line that could be a row.
struct Sketch {
    signs: Vec<char>,
    /// Whether something stands between every two of them.
    is_separated: bool,
}

impl Search {
    /// How many lines the board here takes up. It ends where `is_read` says that a level begins.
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
        let mut rows = vec![Sketch::of_line(lines.get(0)?)?];
        let next = |lines: &mut Lines, index| {
            Sketch::of_line(lines.get(index)?).filter(|_| !is_read(lines, index))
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

impl Sketch {
    fn of_line(line: &[u8]) -> Option<Self> {
        if line.len() > MAX_LINE_BYTES || line.starts_with(b"::") {
            return None;
        }
        let is_no_cell = |numbered: &Numbered| {
            let has_digits = numbered.row.iter().any(u8::is_ascii_digit);
            numbered.has_a_colon || !has_digits && matches!(numbered.row, [b' ' | b'#', ..])
        };
        let line = decode(
            Numbered::of(line)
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

    fn new(text: &str) -> Option<Self> {
        let words = text.split(|sign| !is_sign(sign));
        let words = words.filter(|word| !word.is_empty());
        let signs = text.chars().filter(|&sign| is_sign(sign));
        // Most lines of prose end here.
        if is_word(words.clone().next()?) || kinds(signs.clone()).len() > MOST_KINDS {
            return None;
        }
        let signs: Vec<char> = signs.collect();
        let words: Vec<_> = words.collect();
        let sketch = Self {
            is_separated: words.len() == signs.len(),
            signs,
        };
        // Only within walls can spaces be floor.
        let wall = sketch.wall().filter(|wall| !wall.is_numeric());
        let is_a_row = match wall {
            Some(_) => sketch.signs.len() > 2 || words.len() == 2,
            None => sketch.signs.len() > 2 && (sketch.is_separated || words.len() == 1),
        };
        let inside = sketch.signs.iter().filter(|&&sign| Some(sign) != wall);
        let in_words: usize = words
            .iter()
            .filter(|word| is_word(word))
            .map(|word| word.len())
            .sum();
        (is_a_row && in_words * 2 <= inside.count()).then_some(sketch)
    }

    /// The sign at both ends.
    fn wall(&self) -> Option<char> {
        let (first, last) = self.signs.first().zip(self.signs.last())?;
        (first == last).then_some(*first)
    }
}

/// Not what source code, mail and spreadsheets put around and between cells.
fn is_sign(sign: char) -> bool {
    let is_wrapper = matches!(
        sign,
        '"' | '\'' | '`' | ',' | ';' | '|' | '>' | '[' | ']' | '(' | ')' | '{' | '}'
    );
    !is_wrapper && !sign.is_whitespace()
}

/// Letters with a vowel, few of them alike, in the case of a word.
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
        && kinds(word.chars()).len() * 5 >= count * 3
}

/// The different signs with their counts. It stops at one more than a board can have.
fn kinds(signs: impl Iterator<Item = char>) -> Vec<(char, usize)> {
    let mut kinds: Vec<(char, usize)> = Vec::with_capacity(MOST_KINDS + 1);
    for sign in signs {
        match kinds.iter_mut().find(|(known, _)| *known == sign) {
            Some((_, count)) => *count += 1,
            None => kinds.push((sign, 1)),
        }
        if kinds.len() > MOST_KINDS {
            break;
        }
    }
    kinds
}

/// Whether a whole board stands among the text of one line.
fn holds_a_board(line: &[u8]) -> bool {
    let has_any = |signs: &[u8]| line.iter().any(|sign| signs.contains(sign));
    let has_packed_rows = || line.windows(2).filter(|pair| pair == b"#|").count() > 1;
    let is_xsb = memchr::memchr(b'|', line).is_some()
        && has_packed_rows()
        && has_any(b"@+")
        && has_any(b"$*");
    !line.starts_with(b"::") && (is_xsb || is_board(&rows_on_one_line(line)))
}

/// The rows of a list of lists or of strings, or those between `\n` or `|`.
fn rows_on_one_line(line: &[u8]) -> Vec<Sketch> {
    let Some(at) =
        memchr::memchr3(b'[', b'\\', b'|', line).filter(|_| line.len() <= MAX_LINE_BYTES)
    else {
        return Vec::new();
    };
    if line[at] != b'[' {
        let text = decode(line).replace("\\n", "|");
        let rows = text.split(['|', '"', '\'']).map(Sketch::new);
        let is_walled = |row: &Sketch| row.wall().is_some();
        return rows.flatten().filter(is_walled).collect();
    }
    let list = decode(&line[at + 1..]);
    let between = if list.contains('[') { ']' } else { ',' };
    let has_strings = between == ',' && list.starts_with(['"', '\'']);
    let rows = list.split(between).map(Sketch::new);
    rows.map_while(|row| row.filter(|row| has_strings || row.is_separated))
        .collect()
}

fn is_board(rows: &[Sketch]) -> bool {
    let Some(middle) = rows.get(rows.len() / 2).filter(|_| rows.len() > 1) else {
        return false;
    };
    let mut kinds = kinds(rows.iter().flat_map(|row| row.signs.iter().copied()));
    kinds.sort_by_key(|&(_, count)| Reverse(count));
    let [(commonest, most), (second, next_most), _, ..] = kinds[..] else {
        return false;
    };
    let cells: usize = rows.iter().map(|row| row.signs.len()).sum();
    let singles = kinds.iter().filter(|&&(_, count)| count == 1).count();
    let nearly_all = |holds: &dyn Fn(&Sketch) -> bool| {
        rows.iter().filter(|row| !holds(row)).count() * 4 <= rows.len()
    };
    let is_framed = |wall| rows.len() > 2 && nearly_all(&|row| row.wall() == Some(wall));
    let is_rectangle = (middle.is_separated || middle.signs.len() > 3 || rows.len() > 3)
        && nearly_all(&|row| row.signs.len() == middle.signs.len())
        && nearly_all(&|row| row.signs.contains(&commonest))
        && (rows.len() > 2 || middle.is_separated || singles > 1 && most * 2 > cells);
    let is_moves = kinds.iter().all(|(sign, _)| "lurdLURD".contains(*sign));
    let is_numbers = kinds
        .iter()
        .all(|(sign, _)| matches!(sign, '0'..='9' | '-' | '.'))
        && (!middle.is_separated && middle.signs.len() < 5
            || kinds.iter().any(|(sign, _)| *sign > '6'));
    // Curling has three kinds at least, and push four. Where the rows go on, the player may too.
    let has_pieces =
        singles > 1 || (singles > 0 || rows.len() == ROWS_LOOKED_AT) && kinds.len() > 3;
    (is_framed(commonest) || is_framed(second) || is_rectangle)
        && (most + next_most) * 5 >= cells * 3
        && kinds.len() <= MOST_KINDS
        && has_pieces
        && !is_moves
        && !is_numbers
}
