//! Splits one unwrapped row into the cells of a legend.

use puzzlemill_core::grid::MAX_SIDE;

use super::{Legend, VARIATION_SELECTOR};

pub(super) const QUOTES: [char; 3] = ['"', '\'', '`'];
/// The characters that may stand between cells, unless the legend uses them.
const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// One cell of a row that is read with a legend: a symbol of the legend, a blank, or text that the
/// legend does not have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LegendCell {
    /// A character of the legend, as its tile flags and the character itself.
    Tile(u8, char),
    /// Nothing is written there, as outside the walls.
    Blank,
    /// A character that is not in the legend.
    Stray(char),
    /// Several characters between two separators.
    Word,
}

/// One row of a board in a legend's alphabet, split into cells.
#[derive(Clone)]
pub(super) struct LegendRow {
    pub cells: Vec<LegendCell>,
    /// Whether separators such as commas or spaces stood between the cells.
    pub is_separated: bool,
}

impl Legend {
    /// Returns true if the character separates cells, and is not itself in this legend.
    pub(super) fn is_separator(&self, symbol: char) -> bool {
        SEPARATORS.contains(&symbol) && !self.has(symbol)
    }

    /// Returns true if the character is a quote, and is not itself in this legend.
    pub(super) fn is_quote(&self, symbol: char) -> bool {
        QUOTES.contains(&symbol) && !self.has(symbol)
    }

    /// Takes and returns the start of `line` if it has cells and separators just where `row` does.
    pub(crate) fn start_like(
        &self,
        mut line: impl Iterator<Item = char>,
        row: impl Iterator<Item = char>,
    ) -> Option<String> {
        let are_alike = |ours, theirs| ours == theirs || self.has(ours) && self.has(theirs);
        row.map(|theirs| line.next().filter(|&ours| are_alike(ours, theirs)))
            .collect()
    }

    /// Returns the cell that one character stands for.
    fn cell(&self, symbol: char) -> LegendCell {
        let symbol = if symbol == '\u{A0}' { ' ' } else { symbol };
        match self.tile_of(symbol) {
            Some(tile) => LegendCell::Tile(tile, symbol),
            None if symbol == ' ' || symbol == '\t' => LegendCell::Blank,
            None => LegendCell::Stray(symbol),
        }
    }

    /// Returns the cell that `text`, the text between two separators, stands for. White space and
    /// quotes around it are ignored, and a float such as `2.0` counts as its digit.
    fn separated_cell(&self, text: &str) -> LegendCell {
        let word = text.trim().trim_matches(|symbol| self.is_quote(symbol));
        let mut symbols = symbols(word);
        if let Some(digit) = digit_as_a_float(word) {
            return self.cell(digit);
        }
        match (symbols.next(), symbols.next()) {
            (None, _) => self.cell(' '),
            (Some(symbol), None) => self.cell(symbol),
            _ => self.long_number_cell(word).unwrap_or(LegendCell::Word),
        }
    }

    /// Returns the cell for `word` if it is one of the legend's numbers outside 0 to 9, such as
    /// `255` or `-1`. The cell's character, which error messages show, is the number's last digit.
    fn long_number_cell(&self, word: &str) -> Option<LegendCell> {
        let number: f32 = word.parse().ok()?;
        let is_it = |&&(known, _): &&(i16, u8)| f32::from(known) == number;
        let &(known, tile) = self.long_numbers.iter().find(is_it)?;
        let digit = char::from_digit(u32::from(known.unsigned_abs()) % 10, 10)?;
        Some(LegendCell::Tile(tile, digit))
    }
}

/// Returns the digit that a float stands for, if it is one. numpy and spreadsheets write 2 as `2.`,
/// `2.0` or `2.0e+00`.
fn digit_as_a_float(word: &str) -> Option<char> {
    let number: f32 = Some(word)
        .filter(|word| word.get(1..2) == Some("."))?
        .parse()
        .ok()?;
    char::from_digit(number as u32, 10).filter(|_| number.fract() == 0.0)
}

/// Returns the characters of a text that take up a cell.
fn symbols(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&symbol| symbol != VARIATION_SELECTOR)
}

impl LegendRow {
    /// Splits a text into cells: at its separators if it has them, and otherwise by character.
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

    /// Returns a row with one cell for each word. Returns `None` unless the words that are a single
    /// symbol outnumber those that are too long to be a cell. Empty words count as neither.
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

    /// Returns the number of cells, not counting the blanks at the start.
    pub fn width(&self) -> usize {
        self.cells.len() - self.indent()
    }

    /// Returns the number of blank cells at the start.
    pub fn indent(&self) -> usize {
        self.cells
            .iter()
            .take_while(|&&cell| cell == LegendCell::Blank)
            .count()
    }

    /// Returns the number of cells that are not in the legend.
    pub fn strays(&self) -> usize {
        self.count(|cell| matches!(cell, LegendCell::Stray(_) | LegendCell::Word))
    }

    /// Returns true if the row has more cells that are in the legend than cells that are not.
    /// Spaces do not count, since prose has them too.
    pub fn is_mostly_tiles(&self) -> bool {
        self.count(|cell| matches!(cell, LegendCell::Tile(_, symbol) if symbol != ' '))
            > self.strays()
    }

    pub fn has_tiles_at_both_ends(&self) -> bool {
        let ends = [self.cells.get(self.indent()), self.cells.last()];
        ends.iter()
            .all(|end| matches!(end, Some(LegendCell::Tile(..))))
    }

    /// Returns the union of the tile flags in the row.
    pub fn flags(&self) -> u8 {
        self.tiles().fold(0, |all, tile| all | tile)
    }

    /// Returns the tiles of the cells that are in the legend.
    pub fn tiles(&self) -> impl Iterator<Item = u8> {
        self.cells.iter().filter_map(|cell| match cell {
            LegendCell::Tile(tile, _) => Some(*tile),
            _ => None,
        })
    }

    /// Returns the row with one character for each cell, so that a message can point at a column.
    pub fn to_text(&self) -> String {
        let symbol = |cell: &LegendCell| match *cell {
            LegendCell::Tile(_, symbol) | LegendCell::Stray(symbol) => symbol,
            LegendCell::Blank => ' ',
            LegendCell::Word => '?',
        };
        self.cells.iter().map(symbol).collect()
    }
}
