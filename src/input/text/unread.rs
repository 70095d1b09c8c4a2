//! Text that looks like a board in an alphabet that nobody has named.
//!
//! A board has few different characters, one of them (the player) only once, and rows that are as
//! wide as each other or begin and end with a wall. Prose, tables and banners lack one of these.

use crate::input::encoding::decode;
use crate::input::lines::Lines;

const MOST_KINDS: usize = 9;
/// So many rows decide. More may follow.
const ROWS_LOOKED_AT: usize = 64;
const MAX_LINE_BYTES: usize = 64 << 10;
/// What source code, mail and spreadsheets put around and between cells.
const WRAPPERS: &str = "\"'`,;[](){}|>";

#[derive(Default)]
pub(super) struct Search {
    /// Lines before this one are part of a long table, and need not be looked at again.
    clear_until: u64,
}

/// A line that could be a row.
struct Sketch {
    signs: Vec<char>,
    /// With the spaces between them.
    width: usize,
    /// Whether it has brackets, quotes or separators.
    is_wrapped: bool,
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
        } else if is_board(&rows_on_one_line(lines.get(0)?)) {
            return Some(1);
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
        let line = decode(line);
        // In code, only what is enclosed counts.
        let enclosed = |open: char, close: char| {
            Some(&line[line.rfind(open)?..=line.rfind(close)?.max(line.rfind(open)?)])
        };
        let quoted = |quote: char| {
            line.get(line.find(quote)?..line.rfind(quote)?)
                .filter(|text| text.len() > 2)
        };
        let parts = [
            enclosed('[', ']'),
            quoted('"'),
            quoted('\''),
            Some(&line[..]),
        ];
        parts.into_iter().flatten().find_map(Self::new)
    }

    fn new(text: &str) -> Option<Self> {
        let is_sign = |sign: char| !sign.is_whitespace() && !WRAPPERS.contains(sign);
        let core = text.trim_matches(|sign| !is_sign(sign));
        let signs = core.chars().filter(|&sign| is_sign(sign));
        if kinds(signs.clone()).len() > MOST_KINDS {
            return None;
        }
        let signs: Vec<char> = signs.collect();
        let width = core.chars().count();
        let words = core
            .split(|sign| !is_sign(sign))
            .filter(|word| !word.is_empty());
        let is_spaced = words.clone().count() == signs.len();
        let is_long_number = |word: &str| word.len() > 1 && word.parse::<f64>().is_ok();
        let is_table = words.clone().count() > 1 && words.clone().any(is_long_number);
        let in_words: usize = words.filter(|word| is_word(word)).map(str::len).sum();
        let frame = signs
            .first()
            .filter(|&first| Some(first) == signs.last() && !first.is_numeric());
        let inside = signs.iter().filter(|&sign| Some(sign) != frame).count();
        let is_a_row = signs.len() > 2 || signs.len() == 2 && frame.is_some() && width > 2;
        (is_a_row && !is_table && in_words * 2 <= inside).then(|| Self {
            is_wrapped: is_spaced && signs.len() > 2 || core.len() < text.trim().len(),
            signs,
            width,
        })
    }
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
        && kinds(word.chars()).len() * 3 >= count * 2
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

/// The rows of a list of lists, or of strings.
fn rows_on_one_line(line: &[u8]) -> Vec<Sketch> {
    let Some(start) = memchr::memchr(b'[', line).filter(|_| line.len() <= MAX_LINE_BYTES) else {
        return Vec::new();
    };
    let list = decode(&line[start + 1..]);
    let between = if list.contains('[') { ']' } else { ',' };
    list.split(between).map_while(Sketch::new).collect()
}

fn is_board(rows: &[Sketch]) -> bool {
    let Some(middle) = rows.get(rows.len() / 2) else {
        return false;
    };
    let kinds = kinds(rows.iter().flat_map(|row| row.signs.iter().copied()));
    let cells: usize = rows.iter().map(|row| row.signs.len()).sum();
    let mostly = |holds: &dyn Fn(&Sketch) -> bool| {
        rows.iter().filter(|row| holds(row)).count() * 3 > rows.len() * 2
    };
    let is_even = mostly(&|row| row.width == middle.width)
        || mostly(&|row| row.signs.len() == middle.signs.len() && row.is_wrapped);
    let wall = middle.signs[0];
    let is_framed = mostly(&|row| row.signs[0] == wall && row.signs.last() == Some(&wall));

    let is_moves = kinds.iter().all(|(sign, _)| "lurdLURD".contains(*sign));
    let is_numbers = kinds
        .iter()
        .all(|(sign, _)| sign.is_numeric() || *sign == '-')
        && (!middle.is_wrapped && middle.width < 5 || kinds.iter().any(|(sign, _)| *sign > '6'));
    let singles = kinds.iter().filter(|&&(_, count)| count == 1).count();
    let is_large_enough =
        rows.len() > 2 || rows.len() == 2 && is_even && (middle.is_wrapped || singles > 1);
    is_large_enough
        && (is_even || is_framed)
        && (3..=MOST_KINDS).contains(&kinds.len())
        && (singles > 0 || rows.len() == ROWS_LOOKED_AT && is_framed)
        && cells * 2 >= kinds.len() * 3
        && !is_moves
        && !is_numbers
}
