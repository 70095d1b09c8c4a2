//! Finds the boards in a field that has other text too, as a model's prompt does.

use std::fmt;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::str::FromStr;
use std::sync::LazyLock;

use puzzlemill_core::model::{Fault, Reason};
use regex::Regex;

use crate::lines::Lines;
use crate::sink::EntrySink;
use crate::{Entry, Event, Notation, ReadOptions, WarningCode, text};

/// The most boards that are looked for in one field.
const MAX_BOARDS: usize = 1000;

/// The tags of prompts and the marks of chat templates, which may share a line with a board's row.
static MARKS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"<[/|｜]?[a-z][a-z0-9_▁]*[|｜]?>|\[/?INST\]";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Which board to take from a text that holds several, such as an example and the task. It is
/// parsed from `first`, `last`, or a number from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pick(Option<NonZeroUsize>);

impl Pick {
    /// Returns the index of the picked board among `count`, or the fault if there is no such board.
    pub(super) fn among(pick: Option<Self>, count: usize) -> Result<usize, Box<Fault>> {
        let message = match pick {
            None if count == 1 => return Ok(0),
            Some(Self(None)) => return Ok(count - 1),
            Some(Self(Some(number))) if number.get() <= count => return Ok(number.get() - 1),
            Some(pick) => format!("expected board {pick} for --pick, found only {count}"),
            None => format!(
                "expected one board, found {count}; choose one with --pick first, last or a number"
            ),
        };
        Err(Fault::new(Reason::Syntax, message))
    }
}

/// The error for a text that is not a valid [`Pick`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected first, last, or a number from 1")]
#[non_exhaustive]
pub struct BadPick;

impl FromStr for Pick {
    type Err = BadPick;

    fn from_str(text: &str) -> Result<Self, BadPick> {
        Ok(Self(match text {
            "first" => Some(NonZeroUsize::MIN),
            "last" => None,
            number => Some(number.parse().map_err(|_| BadPick)?),
        }))
    }
}

impl fmt::Display for Pick {
    fn fmt(&self, into: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Some(number) => number.fmt(into),
            None => into.write_str("last"),
        }
    }
}

/// Returns the boards in `text`, valid or not, as the reader of text files finds them. What only
/// looks like a board counts as an invalid one, so that no other is taken in its place. Their lines
/// count from the text's first. Fails if they are more than [`MAX_BOARDS`].
pub(super) fn boards_in(text: &str, options: &ReadOptions) -> Result<Vec<Entry>, Box<Fault>> {
    let text = MARKS.replace_all(text, "");
    let lines = Vec::from_iter(text.lines());
    let is_a_lone_rule = |line: u64| match lines.get(line as usize - 1..) {
        Some([rule, next, ..]) => is_a_rule(rule) && (next.is_empty() || has_prose(next, options)),
        Some([rule]) => is_a_rule(rule),
        _ => false,
    };
    let mut boards = Vec::new();
    let mut collect = |event: Event| {
        match event {
            Event::Level { entry, .. } => boards.push(entry.clone()),
            Event::Warning { warning, .. }
                if warning.code == WarningCode::UnreadBoards && !is_a_lone_rule(warning.line) =>
            {
                boards.push(Entry {
                    line: warning.line,
                    fault: Some(Fault::new(Reason::Syntax, warning.message)),
                    ..Entry::default()
                });
            }
            Event::Warning { .. } | Event::End { .. } => {}
        }
        if boards.len() > MAX_BOARDS {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    };
    let options = options.of_notation();
    let sink = &mut EntrySink::new("", &options, &mut collect);
    let read = text::read(&mut Lines::new(text.as_bytes()), sink);
    if read.is_break() || sink.release_first(|_| {}).is_break() {
        let message = format!("expected at most {MAX_BOARDS} boards in one field, found more");
        return Err(Fault::new(Reason::Syntax, message));
    }
    for board in &mut boards {
        if has_lost_a_row(board, &lines, &options) {
            let message = "a line beside the board looks like a row of it, but has other text too";
            board.fault.take_if(|it| it.reason == Reason::OpenWall);
            board.reject(Fault::new(Reason::Syntax, message));
        }
    }
    boards.sort_by_key(|board| board.line);
    Ok(boards)
}

/// Returns true if the line above or below `board` seems to hold one more row of it, which the
/// reader of text files has taken for a title. In a legend the edge is a wall, so nothing else
/// would show the loss. In XSB it leaves a gap in the wall, which is not the cause to report.
fn has_lost_a_row(board: &Entry, lines: &[&str], options: &ReadOptions) -> bool {
    let Some(last_row) = board.puzzle.board.height.checked_sub(1) else {
        return false;
    };
    let text_of = |line: u64| {
        let index = line.checked_sub(1);
        let text = index.and_then(|index| lines.get(index as usize));
        text.map_or("", |text| text.trim())
    };
    let (top, bottom) = (board.line_of_row(0), board.line_of_row(last_row));
    let [above, first, last, below] = [top - 1, top, bottom, bottom + 1].map(text_of);
    let (Notation::Legend, Some(legend)) = (board.notation, &options.legend) else {
        let has_a_gap = (board.fault.as_ref()).is_some_and(|it| it.reason == Reason::OpenWall);
        return has_a_gap && (above.ends_with("###") || below.starts_with("###"));
    };
    let is_damaged = |line: &str, row: &str| {
        line.chars().count() == row.chars().count() && !has_prose(line, options)
    };
    is_damaged(above, first)
        || is_damaged(below, last)
        || (legend.start_like(above.chars().rev(), first.chars().rev())).is_some()
        || legend.start_like(below.chars(), last.chars()).is_some()
}

/// Returns true if `line` repeats one character, as Markdown's `---` does.
fn is_a_rule(line: &str) -> bool {
    let mut symbols = line.trim().chars();
    let first = symbols.next();
    symbols.all(|symbol| Some(symbol) == first)
}

/// Returns true if `text` has a word or a code fence. Without either, it is a board with a fault
/// and no prose, and to read only a part of it would misread it.
pub(super) fn has_prose(text: &str, options: &ReadOptions) -> bool {
    let is_a_cell = |symbol: char| match &options.legend {
        Some(legend) => legend.has(symbol),
        None => "bBpP".contains(symbol),
    };
    let is_a_word = |word: &str| word.chars().filter(|&letter| !is_a_cell(letter)).count() > 1;
    let mut words = text.split(|symbol: char| !symbol.is_alphabetic());
    text.contains("```") || words.any(is_a_word)
}
