//! Finds the lines that one board in a legend's alphabet takes up.

use puzzlemill_core::game::Game;
use puzzlemill_core::grid::{MAX_SIDE, tile};

use super::Legend;
use super::forum::ForumTags;
use super::row::{LegendCell, LegendRow};
use super::wrapping::{UnwrappedLine, Wrapping, enclosed_rows};
use crate::encoding::decode;
use crate::lines::Lines;

/// A run of rows in the alphabet of a `--legend`, whether or not they are meant as a level.
#[derive(Default)]
pub(crate) struct LegendBlock {
    /// The lookahead index of the line after the block.
    pub end: usize,
    /// The rows, each with its line number.
    pub(super) rows: Vec<(u64, LegendRow)>,
    /// Whether quotes, brackets or other text stood around any row.
    was_wrapped: bool,
    /// Whether each line holds a single cell of an array. The block is then one row that has been
    /// spread out, and not a column.
    has_one_cell_per_line: bool,
    /// Whether the first or the last row was taken with the prose on its line.
    pub(super) has_prose: bool,
    /// The forum's tags, if the rows stand between them.
    pub tags: Option<Box<ForumTags>>,
}

/// Returns the decoded line `index` lines ahead, or `None` if it is blank or past the end.
fn text_at(lines: &mut Lines, index: usize) -> Option<String> {
    let line = lines
        .get(index)
        .filter(|line| !line.trim_ascii().is_empty())?;
    Some(decode(line).into_owned())
}

impl LegendBlock {
    /// Returns the block that begins `start` lines ahead, if one does.
    pub fn at(lines: &mut Lines, start: usize, legend: &Legend) -> Option<Self> {
        if let Some(tagged) = Self::tagged_at(lines, start, legend) {
            return Some(tagged);
        }
        let first = text_at(lines, start)?;
        if let Some(whole) = enclosed_rows(&first, legend).filter(|line| line.ends_board) {
            let mut block = Self {
                end: start + 1,
                ..Self::default()
            };
            block.add(lines.number(start), whole);
            return Some(block);
        }
        let after_code = first
            .contains(opens_a_value)
            .then(|| Self::after_code(lines, start, legend));
        let block = after_code.flatten().or_else(|| {
            Self::rows_from(lines, start, legend).filter(|block| !block.begins_with_a_title())
        });
        let mut block = block.or_else(|| Self::after_prose(lines, start, legend))?;
        block.remove_spaces_between_cells(legend);
        let is_one_cell = |(_, row): &(u64, LegendRow)| row.to_text().trim().chars().count() <= 1;
        block.has_one_cell_per_line = first.trim_end().ends_with(',')
            && !first.contains(']')
            && block.rows.iter().all(is_one_cell);
        Some(block)
    }

    /// Returns the block that begins `start` lines ahead, if its first row stands at the end of a
    /// line of source code, as in `board = """####`. Otherwise returns `None`.
    fn after_code(lines: &mut Lines, start: usize, legend: &Legend) -> Option<Self> {
        let first = text_at(lines, start)?;
        let mut block = Self::rows_from(lines, start + 1, legend)?;
        let is_wrapped_alike = text_at(lines, start + 1)?.contains(opens_a_value);
        let row = row_at_end(&first, &block.rows[0].1, legend).filter(|_| !is_wrapped_alike)?;
        block.was_wrapped = true;
        block.rows.insert(0, (lines.number(start), row));
        Some(block)
    }

    /// Returns the block that begins `start` lines ahead, if its first row seems to end a line of
    /// prose. That whole line becomes the row, so that the level is invalid and not a row short.
    fn after_prose(lines: &mut Lines, start: usize, legend: &Legend) -> Option<Self> {
        let first = text_at(lines, start)?;
        let next = text_at(lines, start + 1)?;
        if !is_row_beside_prose(
            first.trim().chars().rev(),
            next.trim().chars().rev(),
            legend,
        ) {
            return None;
        }
        let mut block = Self::rows_from(lines, start + 1, legend)?;
        block.has_prose = true;
        let row = LegendRow::new(&first, legend);
        block.rows.insert(0, (lines.number(start), row));
        Some(block)
    }

    /// Returns a block of all the given lines, for a text that is known to be one board.
    pub fn whole<'a>(lines: impl Iterator<Item = (u64, &'a str)> + Clone, legend: &Legend) -> Self {
        let owned = lines.clone().map(|(line, text)| (line, text.to_owned()));
        let tagged = Self::tagged(owned, legend).filter(|block| block.end == lines.clone().count());
        tagged.unwrap_or_else(|| Self::of_rows(lines, legend))
    }

    /// Returns a block in which each of the given lines is a row.
    pub(super) fn of_rows<'a>(
        lines: impl Iterator<Item = (u64, &'a str)> + Clone,
        legend: &Legend,
    ) -> Self {
        let mut texts = lines.clone().map(|(_, text)| text);
        let wrapping = match (texts.next(), texts.next()) {
            (Some(first), Some(second)) => Wrapping::shared_by(first, second, legend),
            _ => Wrapping::default(),
        };
        let mut block = Self::default();
        for (line, text) in lines.take(MAX_SIDE + 1) {
            block.add(line, wrapping.unwrap_line(text, legend));
        }
        block.remove_spaces_between_cells(legend);
        block
    }

    /// Collects rows from `start` lines ahead for as long as they continue one board. Returns
    /// `None` if there are none.
    fn rows_from(lines: &mut Lines, start: usize, legend: &Legend) -> Option<Self> {
        let first = text_at(lines, start)?;
        let wrapping = text_at(lines, start + 1)
            .map(|second| Wrapping::shared_by(&first, &second, legend))
            .unwrap_or_default();
        let mut block = Self {
            end: start,
            ..Self::default()
        };
        let mut last_text = String::new();
        while block.rows.len() <= MAX_SIDE
            && let Some(text) = text_at(lines, block.end)
        {
            let mut unwrapped = wrapping.unwrap_line(&text, legend);
            let last = block.rows.last().map(|(_, row)| row);
            // The last row may begin a line of code.
            if let Some(row) = last.and_then(|last| row_at_start(&text, last, legend)) {
                unwrapped = UnwrappedLine {
                    rows: vec![row],
                    was_wrapped: true,
                    ends_board: true,
                };
            } else if !unwrapped.rows.iter().any(|row| continues_board(row, last)) {
                if !is_row_beside_prose(text.trim().chars(), last_text.trim().chars(), legend) {
                    break;
                }
                // With its prose, the row makes the level invalid. Without the row, it would pass.
                unwrapped.ends_board = true;
                block.has_prose = true;
            }
            last_text = text;
            let ends_board = unwrapped.ends_board;
            block.add(lines.number(block.end), unwrapped);
            block.end += 1;
            if ends_board {
                break;
            }
        }
        (!block.rows.is_empty()).then_some(block)
    }

    /// Appends the rows that were found on one line.
    fn add(&mut self, line: u64, unwrapped: UnwrappedLine) {
        self.was_wrapped |= unwrapped.was_wrapped;
        self.rows
            .extend(unwrapped.rows.into_iter().map(|row| (line, row)));
    }

    fn begins_with_a_title(&self) -> bool {
        matches!(&self.rows[..], [(_, first), (_, second), ..] if is_title(first, second) || is_number_or_size(first, second))
    }

    /// Removes every second column if all those columns hold only spaces, as in `# @ $ . #`. This
    /// applies only to the `xsb` legend, and to blocks of three rows or more. A space is floor in
    /// XSB, but a real board has no gaps in its walls.
    fn remove_spaces_between_cells(&mut self, legend: &Legend) {
        let is_space = |cell: &LegendCell| matches!(cell, LegendCell::Tile(_, ' '));
        let is_spaced = |parity: usize| {
            let has_gaps =
                |row: &LegendRow| row.cells.iter().skip(1 - parity).step_by(2).all(is_space);
            self.rows.iter().all(|(_, row)| has_gaps(row))
        };
        let parity = [0, 1].into_iter().find(|&parity| is_spaced(parity));
        let Some(parity) = parity.filter(|_| legend.is_xsb() && self.rows.len() > 2) else {
            return;
        };
        for (_, row) in &mut self.rows {
            row.cells = row.cells.iter().skip(parity).step_by(2).copied().collect();
            row.is_separated = true;
        }
    }

    /// Returns true if the block is ordinary XSB. It is then left to the XSB reader, which knows
    /// run-lengths too.
    pub fn is_plain_xsb(&self, legend: &Legend) -> bool {
        legend.is_xsb() && !self.was_wrapped && self.rows.iter().all(|(_, row)| !row.is_separated)
    }

    /// Returns true if the block looks like a level, valid or not. A single row needs every kind of
    /// piece of the game, goals included. More rows need any one piece or goal, and three or more
    /// rows may also have just walls and floor.
    pub fn is_level(&self, legend: &Legend) -> bool {
        let flags = self.rows.iter().fold(0, |all, (_, row)| all | row.flags());
        let pieces = flags & !tile::WALL;
        let all_pieces = match legend.game {
            Game::Push => tile::PLAYER | tile::PIECE | tile::GOAL,
            Game::Curling => tile::PIECE | tile::GOAL,
        };
        match self.rows.len() {
            _ if self.tags.is_some() => true,
            _ if self.has_one_cell_per_line => false,
            1 => pieces == all_pieces,
            2 => pieces != 0,
            _ => pieces != 0 || flags == tile::WALL && self.could_be_part_of_a_level(),
        }
    }

    /// Returns true if the block could be a fragment of a level, so that ignoring it could lose
    /// cells. It needs a row of three or more cells, all in the legend, that are not just walls and
    /// spaces. An array that is spread out with one cell on each line counts too.
    pub fn could_be_part_of_a_level(&self) -> bool {
        let is_floor_or_piece = |cell: &LegendCell| matches!(*cell, LegendCell::Tile(tile, symbol) if tile != tile::WALL && symbol != ' ');
        let is_a_row = |row: &LegendRow| row.width() > 2 && row.strays() == 0;
        let mut rows = self.rows.iter().map(|(_, row)| row);
        self.has_one_cell_per_line && self.rows.len() > 1
            || rows.any(|row| is_a_row(row) && row.cells.iter().any(is_floor_or_piece))
    }
}

/// Returns true if `row` belongs to the board whose `last` row it follows, or can begin a board if
/// there is no such row.
fn continues_board(row: &LegendRow, last: Option<&LegendRow>) -> bool {
    let Some(last) = last else {
        return row.is_mostly_tiles();
    };
    let is_as_wide = row.width() == last.width() && row.is_separated == last.is_separated;
    row.is_mostly_tiles() && !is_title(row, last) || is_as_wide && row.has_tiles_at_both_ends()
}

/// Returns true if `line` begins like the neighbouring `row`, and goes on with words. A short
/// number or an ellipsis does not count, since titles have those.
fn is_row_beside_prose(
    mut line: impl Iterator<Item = char>,
    row: impl Iterator<Item = char>,
    legend: &Legend,
) -> bool {
    const MIN_CELLS: usize = 3;
    const MAX_TITLE_DIGITS: usize = 4;
    let Some(shared) = legend.start_like(&mut line, row) else {
        return false;
    };
    let is_a_number =
        shared.len() <= MAX_TITLE_DIGITS && shared.bytes().all(|byte| byte.is_ascii_digit());
    let cells = shared.chars().filter(|&it| it != ' ' && legend.has(it));
    cells.count() >= MIN_CELLS && !is_a_number && shared != "..." && line.any(char::is_alphabetic)
}

/// Returns true if `line` is one or two digits and the `row` below it is wider than that, so that
/// `line` is probably a level number or a size header.
fn is_number_or_size(line: &LegendRow, row: &LegendRow) -> bool {
    line.width() <= 2 && row.width() > 2 && line.to_text().trim().chars().all(char::is_numeric)
}

/// Returns true if `line` is more likely a title than a row of the same board as its neighbour
/// `row`. It must be narrower than `row`. Also, either just one of the two has separators between
/// its cells, or only `line` is a plain word and it has characters from outside the legend.
fn is_title(line: &LegendRow, row: &LegendRow) -> bool {
    let is_a_word = |row: &LegendRow| row.to_text().trim().chars().all(char::is_alphanumeric);
    let has_other_form = line.is_separated != row.is_separated
        || line.strays() > 0 && is_a_word(line) && !is_a_word(row);
    has_other_form && line.width() < row.width()
}

/// Returns true for a character that can come before a value in source code.
fn opens_a_value(symbol: char) -> bool {
    matches!(symbol, ':' | '=' | '"' | '\'' | '`')
}

/// Returns `row` if it has no characters from outside the legend, and has the same width and
/// spacing as its neighbour.
fn if_like(row: LegendRow, neighbour: &LegendRow) -> Option<LegendRow> {
    let is_alike = row.width() == neighbour.width() && row.is_separated == neighbour.is_separated;
    (is_alike && row.strays() == 0 && row.is_mostly_tiles()).then_some(row)
}

/// Returns the text after the last `:`, `=` or quote on `line` as a row, as in `board = """####`.
/// Returns `None` unless it is all in the legend and has the width and spacing of `next`, the row
/// below.
fn row_at_end(line: &str, next: &LegendRow, legend: &Legend) -> Option<LegendRow> {
    let (_, text) = line.rsplit_once(|symbol| opens_a_value(symbol) && !legend.has(symbol))?;
    if_like(LegendRow::new(text, legend), next)
}

/// Returns the text before the first quote on `line` as a row, as in `####"""`. Returns `None`
/// unless it is all in the legend and has the width and spacing of `last`, the row above.
fn row_at_start(line: &str, last: &LegendRow, legend: &Legend) -> Option<LegendRow> {
    let (text, _) = line.split_once(|symbol| legend.is_quote(symbol))?;
    if_like(LegendRow::new(text, legend), last)
}
