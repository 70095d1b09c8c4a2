//! One row without its wrapping, split into cells.

use puzzlemill_core::grid::MAX_SIDE;

use super::{Legend, VARIATION_SELECTOR};

pub(super) const QUOTES: [char; 3] = ['"', '\'', '`'];
const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cell {
    /// With its character.
    Tile(u8, char),
    /// Nothing is written there, as outside the walls.
    Blank,
    Stray(char),
    /// Several characters between two separators.
    Word,
}

#[derive(Clone)]
pub(super) struct Row {
    pub cells: Vec<Cell>,
    pub is_separated: bool,
}

impl Legend {
    pub(super) fn is_separator(&self, sign: char) -> bool {
        SEPARATORS.contains(&sign) && !self.has(sign)
    }

    pub(super) fn is_quote(&self, sign: char) -> bool {
        QUOTES.contains(&sign) && !self.has(sign)
    }

    fn cell(&self, sign: char) -> Cell {
        let sign = if sign == '\u{A0}' { ' ' } else { sign };
        match self.tile_of(sign) {
            Some(tile) => Cell::Tile(tile, sign),
            None if sign == ' ' || sign == '\t' => Cell::Blank,
            None => Cell::Stray(sign),
        }
    }

    /// What stands between two separators.
    fn separated_cell(&self, text: &str) -> Cell {
        let word = text.trim().trim_matches(|sign| self.is_quote(sign));
        let mut signs = signs(word);
        if let Some(digit) = digit_as_a_float(word) {
            return self.cell(digit);
        }
        match (signs.next(), signs.next()) {
            (None, _) => self.cell(' '),
            (Some(sign), None) => self.cell(sign),
            _ => Cell::Word,
        }
    }
}

/// numpy and spreadsheets write 2 as `2.`, `2.0` or `2.0e+00`.
fn digit_as_a_float(word: &str) -> Option<char> {
    let number: f32 = Some(word)
        .filter(|word| word.get(1..2) == Some("."))?
        .parse()
        .ok()?;
    char::from_digit(number as u32, 10).filter(|_| number.fract() == 0.0)
}

fn signs(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&sign| sign != VARIATION_SELECTOR)
}

impl Row {
    pub fn new(text: &str, legend: &Legend) -> Self {
        let is_separator = |sign| legend.is_separator(sign);
        let is_padding = |sign: char| {
            is_separator(sign) || sign.is_whitespace() && (legend.is_xsb() || !legend.has(' '))
        };
        let text = text.trim_end_matches(is_padding);
        let separated = if text.trim_start().contains(is_separator) {
            Self::separated(text.split(is_separator), legend)
        } else if !legend.has(' ') && text.trim_start().contains(char::is_whitespace) {
            Self::separated(text.split_whitespace(), legend)
        } else {
            None
        };
        separated.unwrap_or_else(|| Self {
            cells: signs(text)
                .take(MAX_SIDE + 1)
                .map(|sign| legend.cell(sign))
                .collect(),
            is_separated: false,
        })
    }

    /// Nothing unless most of the words are single cells.
    pub fn separated<'a>(words: impl Iterator<Item = &'a str>, legend: &Legend) -> Option<Self> {
        let cells = words
            .take(MAX_SIDE + 1)
            .map(|word| legend.separated_cell(word));
        let row = Self {
            cells: cells.collect(),
            is_separated: true,
        };
        let words = row.count(|cell| cell == Cell::Word);
        let singles = row.count(|cell| !matches!(cell, Cell::Word | Cell::Blank));
        (singles > words).then_some(row)
    }

    fn count(&self, is_wanted: impl Fn(Cell) -> bool) -> usize {
        self.cells.iter().filter(|&&cell| is_wanted(cell)).count()
    }

    /// Without the blanks before it.
    pub fn width(&self) -> usize {
        self.cells.len() - self.indent()
    }

    pub fn indent(&self) -> usize {
        self.cells
            .iter()
            .take_while(|&&cell| cell == Cell::Blank)
            .count()
    }

    pub fn strays(&self) -> usize {
        self.count(|cell| matches!(cell, Cell::Stray(_) | Cell::Word))
    }

    /// Prose has spaces too, so they count for nothing.
    pub fn is_likely(&self) -> bool {
        self.count(|cell| matches!(cell, Cell::Tile(_, sign) if sign != ' ')) > self.strays()
    }

    pub fn has_tiles_at_both_ends(&self) -> bool {
        let ends = [self.cells.get(self.indent()), self.cells.last()];
        ends.iter().all(|end| matches!(end, Some(Cell::Tile(..))))
    }

    /// Every flag that a tile has.
    pub fn flags(&self) -> u8 {
        self.tiles().fold(0, |all, tile| all | tile)
    }

    pub fn tiles(&self) -> impl Iterator<Item = u8> {
        self.cells.iter().filter_map(|cell| match cell {
            Cell::Tile(tile, _) => Some(*tile),
            _ => None,
        })
    }

    /// With one character a cell.
    pub fn shown(&self) -> String {
        let sign = |cell: &Cell| match *cell {
            Cell::Tile(_, sign) | Cell::Stray(sign) => sign,
            Cell::Blank => ' ',
            Cell::Word => '?',
        };
        self.cells.iter().map(sign).collect()
    }
}
