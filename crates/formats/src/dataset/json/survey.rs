//! Examines the start of a JSON file for where its boards lie, to suggest a `--field`.

use super::board::{BoardListItem, BoardText, CellJoin, ValueExtent};
use super::scanner::{JsonError, JsonScanner, Result, ValueKind};
use crate::ReadOptions;
use crate::dataset::list_names;

/// The number of boards after which the survey of a JSON file stops. That many are enough to see
/// whether each board is under a different key, so that the suggested `--field` needs a `*`.
const BOARDS_LOOKED_AT: usize = 3;
/// The most distinct characters that a JSON value may contain and still be taken for a board that
/// is not in XSB. White space and the digits 7 to 9 are not counted.
const MAX_DISTINCT_CELLS: usize = 12;

/// The findings from the start of a JSON file: which keys lead to values that look like boards, and
/// whether the text has a syntax error. They are used to suggest a `--field`.
#[derive(Default)]
pub(crate) struct JsonSurvey {
    /// The keys of the first object.
    keys: Vec<String>,
    /// For each value that looks like a board, the keys that lead to it.
    boards: Vec<Vec<String>>,
    /// Whether the first board is neither XSB nor a digit grid with a header.
    needs_a_legend: bool,
    /// Whether the text has a syntax error, and so is not JSON after all.
    pub is_malformed: bool,
}

impl JsonSurvey {
    /// Surveys the first value in `sample`, which may be cut short.
    pub fn of(sample: &[u8]) -> Self {
        let mut survey = Self::default();
        let ended = survey.visit(&mut JsonScanner::new(sample, 1), &mut Vec::new());
        survey.is_malformed = matches!(ended, Err(JsonError::Syntax(_)));
        survey
    }

    /// Consumes the next value, and records the boards in it. `path` holds the keys that lead to
    /// it.
    fn visit(&mut self, scanner: &mut JsonScanner<&[u8]>, path: &mut Vec<String>) -> Result<()> {
        if scanner.kind()? == ValueKind::Object {
            let is_first = self.keys.is_empty();
            return scanner.members(|scanner, key| {
                self.keys.extend(is_first.then(|| key.to_owned()));
                path.push(key.to_owned());
                self.visit(scanner, path).map(|()| drop(path.pop()))
            });
        }
        let only = scanner.board_or_list(CellJoin::Packed, |scanner, item| match item {
            BoardListItem::Object => self.visit(scanner, path),
            BoardListItem::Board { board_text, .. } => self.note(&board_text, path),
        })?;
        only.map_or(Ok(()), |board_text| self.note(&board_text, path))
    }

    /// Adds `path`, the keys that lead to `board_text`, to the survey if that value looks like a
    /// board. Fails with [`JsonError::Stopped`] once [`BOARDS_LOOKED_AT`] boards have been seen.
    fn note(&mut self, board_text: &BoardText, path: &[String]) -> Result<()> {
        let mut symbols: Vec<char> = board_text
            .text
            .chars()
            .filter(|symbol| !symbol.is_whitespace())
            .collect();
        symbols.sort_unstable();
        symbols.dedup();
        let kinds = symbols
            .iter()
            .filter(|symbol| !symbol.is_ascii_digit() || **symbol <= '6')
            .count();
        let is_xsb = symbols.contains(&'#')
            && symbols
                .iter()
                .all(|&symbol| "#.$*@+-_|()0123456789".contains(symbol));
        if board_text.extent != ValueExtent::Board
            || !is_xsb && !(3..=MAX_DISTINCT_CELLS).contains(&kinds)
        {
            return Ok(());
        }
        let header = board_text.text.lines().next().map(str::as_bytes);
        let has_a_header = header.and_then(crate::headed::header_of).is_some();
        self.needs_a_legend |= self.boards.is_empty() && !is_xsb && !has_a_header;
        self.boards.push(path.to_vec());
        if self.boards.len() == BOARDS_LOOKED_AT {
            return Err(JsonError::Stopped);
        }
        Ok(())
    }

    pub fn has_boards(&self) -> bool {
        !self.boards.is_empty()
    }

    /// Returns advice to append to a message about a missing `--field`, such as
    /// `; try --field meta.board`. If no board was seen, lists the keys of the first object
    /// instead, or returns an empty string if there are none.
    pub fn hint(&self, options: &ReadOptions) -> String {
        let Some((first, others)) = self.boards.split_first() else {
            return if self.keys.is_empty() {
                String::new()
            } else {
                list_names(&self.keys)
            };
        };
        // A record may have two boards, such as the start and the end, but seldom three.
        let step = |(index, key): (usize, &String)| {
            let differs = |other: &Vec<String>| other.len() == first.len() && other[index] != *key;
            let least = if index + 1 == first.len() { 2 } else { 1 };
            let varies = others.len() >= least && others.iter().all(differs);
            if varies { "*".to_owned() } else { key.clone() }
        };
        let steps: Vec<_> = first.iter().enumerate().map(step).collect();
        let path = if steps.is_empty() {
            ".".to_owned()
        } else {
            steps.join(".")
        };
        let path: String = path.chars().take(200).collect();
        let is_plain = path
            .chars()
            .all(|symbol| symbol.is_alphanumeric() || "._-".contains(symbol));
        let quote = if is_plain { "" } else { "'" };
        let legend = if self.needs_a_legend && options.legend.is_none() {
            ", with a --legend"
        } else {
            ""
        };
        format!("; try --field {quote}{path}{quote}{legend}")
    }
}
