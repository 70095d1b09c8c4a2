//! Removes what stands around a row: quotes and brackets, a row number, or text that its neighbours
//! share.

use std::iter::zip;

use super::Legend;
use super::row::LegendRow;
use crate::row_number::NumberedRow;

const BRACKETS: [(char, char); 3] = [('[', ']'), ('(', ')'), ('{', '}')];

/// The rows that one line holds, without the text around them.
pub(super) struct UnwrappedLine {
    pub rows: Vec<LegendRow>,
    /// Whether anything but white space stood around the rows.
    pub was_wrapped: bool,
    /// Whether the brackets around the whole board close here.
    pub ends_board: bool,
}

/// The text that surrounds the row on every line of one board: a prefix such as `> `, a row number
/// and a suffix. Quotes and brackets are not part of it.
#[derive(Default)]
pub(super) struct Wrapping {
    prefix: String,
    is_numbered: bool,
    suffix: String,
}

impl Wrapping {
    /// Returns the prefix, row numbering and suffix that a board's first two lines have in common
    /// around their cells.
    pub fn shared_by(first: &str, second: &str, legend: &Legend) -> Self {
        // Rows of floats share points and zeros, which are parts of their cells.
        if is_a_row_of_floats(first, legend) {
            return Self::default();
        }
        let are_numbered = |prefix: &str| {
            let numbers =
                [first, second].map(|line| NumberedRow::of(&line.as_bytes()[prefix.len()..]));
            let [Some(upper), Some(lower)] = numbers else {
                return false;
            };
            let is_no_cell = |row: NumberedRow| {
                !row.number
                    .to_string()
                    .chars()
                    .all(|digit| legend.has(digit))
            };
            upper.is_next_to(lower) && (upper.has_a_colon || is_no_cell(upper) || is_no_cell(lower))
        };
        let prefix = if are_numbered("") {
            ""
        } else {
            shared_prefix(first, second, legend)
        };
        Self {
            prefix: prefix.to_owned(),
            is_numbered: are_numbered(prefix),
            suffix: shared_suffix(first.trim_end(), second.trim_end(), legend).to_owned(),
        }
    }

    /// Returns the rows on a line, without this wrapping or any quotes and brackets.
    pub fn unwrap_line(&self, line: &str, legend: &Legend) -> UnwrappedLine {
        let mut text = line.strip_prefix(&self.prefix).unwrap_or(line);
        let numbered = NumberedRow::of(text.as_bytes()).filter(|_| self.is_numbered);
        if let Some(row) = numbered.and_then(|numbered| std::str::from_utf8(numbered.row).ok()) {
            text = row;
        }
        if let Some(enclosed_rows) =
            enclosed_rows(if self.is_numbered { text } else { line }, legend)
        {
            return enclosed_rows;
        }
        if text.len() < line.len() {
            text = text.strip_prefix(' ').unwrap_or(text);
        }
        let suffixed = text.trim_end().strip_suffix(&self.suffix);
        let text = suffixed.filter(|_| !self.suffix.is_empty()).unwrap_or(text);
        UnwrappedLine {
            rows: vec![LegendRow::new(text, legend)],
            was_wrapped: !(self.prefix.is_empty() && self.suffix.is_empty()),
            ends_board: false,
        }
    }
}

/// Returns true if `line` has nothing but numbers with a point, and separators between them.
fn is_a_row_of_floats(line: &str, legend: &Legend) -> bool {
    let words = line.split(|symbol: char| legend.is_separator(symbol) || symbol.is_whitespace());
    let mut words = words.filter(|word| !word.is_empty()).peekable();
    let is_a_float = |word: &str| word.contains('.') && word.parse::<f32>().is_ok();
    !legend.has('.') && words.peek().is_some() && words.all(is_a_float)
}

/// Returns true if a character is neither in the legend, nor a separator, nor white space.
fn is_foreign(symbol: char, legend: &Legend) -> bool {
    !(legend.has(symbol) || legend.is_separator(symbol) || symbol.is_whitespace())
}

/// Returns the text that both lines have in common before their cells, such as `> `, or an empty
/// string if there is none. Text that ends in a letter or digit directly before the cells is not a
/// prefix, since that is more likely a wall that the legend lacks.
fn shared_prefix<'a>(first: &'a str, second: &str, legend: &Legend) -> &'a str {
    let is_same = |(ours, theirs): &(char, char)| ours == theirs;
    let shared = zip(first.chars(), second.chars()).take_while(is_same);
    let shared = &first[..shared.map(|(symbol, _)| symbol.len_utf8()).sum()];
    let is_comment_symbol = |symbol| matches!(symbol, ';' | '|') && !legend.has(symbol);
    let text = shared.trim_end_matches(|symbol| !is_foreign(symbol, legend));
    let after = &shared[text.len()..];
    let after_symbols = after.trim_start().trim_start_matches(is_comment_symbol);
    if after_symbols.len() < after.trim_start().len() {
        &shared[..shared.len() - after_symbols.len()]
    } else if text.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_whitespace) {
        ""
    } else {
        text
    }
}

/// Returns the text that both lines have in common after their cells, such as a backslash. Returns
/// an empty string if there is none, or if it begins with a letter or digit.
fn shared_suffix<'a>(first: &'a str, second: &str, legend: &Legend) -> &'a str {
    let is_same = |(ours, theirs): &(char, char)| ours == theirs;
    let shared = zip(first.chars().rev(), second.chars().rev()).take_while(is_same);
    let length: usize = shared.map(|(symbol, _)| symbol.len_utf8()).sum();
    let text =
        first[first.len() - length..].trim_start_matches(|symbol| !is_foreign(symbol, legend));
    if text.starts_with(char::is_alphanumeric) {
        ""
    } else {
        text
    }
}

/// Returns the board rows that a line holds in brackets, or else those that it holds in quotes.
/// Returns `None` if neither brackets nor quotes enclose anything like a row.
pub(super) fn enclosed_rows(line: &str, legend: &Legend) -> Option<UnwrappedLine> {
    let in_a_group =
        |group| quoted_rows(group, legend).unwrap_or_else(|| vec![LegendRow::new(group, legend)]);
    let groups = innermost_groups(line, legend).into_iter();
    let bracketed: Vec<_> = groups.flat_map(in_a_group).collect();
    // A lone cell in brackets is an index, as in `grid[0] = "..."`, unless that is all there is.
    let begins_with_a_bracket = line.trim_start().starts_with('[');
    let rows = trim_to_rows(bracketed.clone(), 2)
        .or_else(|| trim_to_rows(quoted_rows(line, legend)?, 2))
        .or_else(|| trim_to_rows(bracketed, 1).filter(|_| begins_with_a_bracket))?;
    let count = |symbol| line.matches(symbol).count();
    let (opened, closed) = (count('['), count(']'));
    Some(UnwrappedLine {
        ends_board: closed > opened || closed == opened && closed > 0 && rows.len() > 1,
        was_wrapped: true,
        rows,
    })
}

/// Removes the items at the start and end of `rows` that do not look like board rows, such as a
/// quoted name on the same line. Returns `None` if no item is mostly in the legend and at least
/// `least_width` cells wide.
fn trim_to_rows(mut rows: Vec<LegendRow>, least_width: usize) -> Option<Vec<LegendRow>> {
    let is_sure = |row: &LegendRow| row.is_mostly_tiles() && row.width() >= least_width;
    let width = rows.iter().find(|row| is_sure(row))?.width();
    let is_row = |row: &LegendRow| is_sure(row) || row.width() == width && row.flags() != 0;
    rows.truncate(rows.iter().rposition(is_row)? + 1);
    rows.drain(..rows.iter().position(is_row)?);
    Some(rows)
}

/// Returns the text inside each pair of brackets that has no brackets within it.
fn innermost_groups<'a>(line: &'a str, legend: &Legend) -> Vec<&'a str> {
    let mut groups = Vec::new();
    let mut open = None;
    for (at, symbol) in line.char_indices() {
        let pair = BRACKETS
            .iter()
            .find(|pair| symbol == pair.0 || symbol == pair.1);
        match pair.filter(|pair| !legend.has(pair.0) && !legend.has(pair.1)) {
            Some(&(opening, _)) if symbol == opening => open = Some(at + 1),
            Some(_) => groups.extend(open.take().map(|start| &line[start..at])),
            None => {}
        }
    }
    groups
}

/// Returns a row for each quoted string in `text`, splitting strings at a written-out `\n`. If the
/// first string is one character, the strings are instead the cells of a single row. A string
/// before a `:` is a key, and is skipped. Returns `None` if the strings give no row.
fn quoted_rows(text: &str, legend: &Legend) -> Option<Vec<LegendRow>> {
    let quote = text.chars().find(|&symbol| legend.is_quote(symbol))?;
    let parts: Vec<_> = text.split(quote).collect();
    let pairs = parts[1..].as_chunks().0.iter();
    let values = pairs.filter(|[string, after]| !string.is_empty() && !after.starts_with(':'));
    let strings: Vec<&str> = values.map(|[string, _]| *string).collect();
    if strings.first()?.chars().count() == 1 {
        // Commas still tell the cells apart when a quote has been lost.
        let row = if legend.is_separator(',') && text.contains(',') {
            LegendRow::new(text[parts[0].len()..].trim_end(), legend)
        } else {
            LegendRow::separated(strings.into_iter(), legend)?
        };
        return Some(vec![row]);
    }
    let rows = strings
        .iter()
        .flat_map(|string| string.split_terminator("\\n"));
    Some(rows.map(|row| LegendRow::new(row, legend)).collect())
}
