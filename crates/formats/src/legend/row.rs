//! One row without its wrapping, split into cells.

use puzzlemill_core::grid::MAX_SIDE;

use super::{Legend, VARIATION_SELECTOR};

pub(super) const QUOTES: [char; 3] = ['"', '\'', '`'];
const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LegendCell {
    /// With its character.
    Tile(u8, char),
    /// Nothing is written there, as outside the walls.
    Blank,
    Stray(char),
    /// Several characters between two separators.
    Word,
}

#[derive(Clone)]
pub(super) struct LegendRow {
    pub cells: Vec<LegendCell>,
    pub is_separated: bool,
}

impl Legend {
    pub(super) fn is_separator(&self, symbol: char) -> bool {
        SEPARATORS.contains(&symbol) && !self.has(symbol)
    }

    pub(super) fn is_quote(&self, symbol: char) -> bool {
        QUOTES.contains(&symbol) && !self.has(symbol)
    }

    fn cell(&self, symbol: char) -> LegendCell {
        let symbol = if symbol == '\u{A0}' { ' ' } else { symbol };
        match self.tile_of(symbol) {
            Some(tile) => LegendCell::Tile(tile, symbol),
            None if symbol == ' ' || symbol == '\t' => LegendCell::Blank,
            None => LegendCell::Stray(symbol),
        }
    }

    /// What stands between two separators.
    fn separated_cell(&self, text: &str) -> LegendCell {
        let word = text.trim().trim_matches(|symbol| self.is_quote(symbol));
        let mut symbols = symbols(word);
        if let Some(digit) = digit_as_a_float(word) {
            return self.cell(digit);
        }
        match (symbols.next(), symbols.next()) {
            (None, _) => self.cell(' '),
            (Some(symbol), None) => self.cell(symbol),
            _ => LegendCell::Word,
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

fn symbols(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&symbol| symbol != VARIATION_SELECTOR)
}

impl LegendRow {
    pub fn new(text: &str, legend: &Legend) -> Self {
        let is_separator = |symbol| legend.is_separator(symbol);
        let is_padding = |symbol: char| {
            is_separator(symbol) || symbol.is_whitespace() && (legend.is_xsb() || !legend.has(' '))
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
            cells: symbols(text)
                .take(MAX_SIDE + 1)
                .map(|symbol| legend.cell(symbol))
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
        let words = row.count(|cell| cell == LegendCell::Word);
        let singles = row.count(|cell| !matches!(cell, LegendCell::Word | LegendCell::Blank));
        (singles > words).then_some(row)
    }

    fn count(&self, is_wanted: impl Fn(LegendCell) -> bool) -> usize {
        self.cells.iter().filter(|&&cell| is_wanted(cell)).count()
    }

    /// Without the blanks before it.
    pub fn width(&self) -> usize {
        self.cells.len() - self.indent()
    }

    pub fn indent(&self) -> usize {
        self.cells
            .iter()
            .take_while(|&&cell| cell == LegendCell::Blank)
            .count()
    }

    pub fn strays(&self) -> usize {
        self.count(|cell| matches!(cell, LegendCell::Stray(_) | LegendCell::Word))
    }

    /// Prose has spaces too, so they count for nothing.
    pub fn is_mostly_tiles(&self) -> bool {
        self.count(|cell| matches!(cell, LegendCell::Tile(_, symbol) if symbol != ' '))
            > self.strays()
    }

    pub fn has_tiles_at_both_ends(&self) -> bool {
        let ends = [self.cells.get(self.indent()), self.cells.last()];
        ends.iter()
            .all(|end| matches!(end, Some(LegendCell::Tile(..))))
    }

    /// Every flag that a tile has.
    pub fn flags(&self) -> u8 {
        self.tiles().fold(0, |all, tile| all | tile)
    }

    pub fn tiles(&self) -> impl Iterator<Item = u8> {
        self.cells.iter().filter_map(|cell| match cell {
            LegendCell::Tile(tile, _) => Some(*tile),
            _ => None,
        })
    }

    /// With one character a cell.
    pub fn to_text(&self) -> String {
        let symbol = |cell: &LegendCell| match *cell {
            LegendCell::Tile(_, symbol) | LegendCell::Stray(symbol) => symbol,
            LegendCell::Blank => ' ',
            LegendCell::Word => '?',
        };
        self.cells.iter().map(symbol).collect()
    }
}
