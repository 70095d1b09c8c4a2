//! Plain text: XSB boards with `;` comments, SOK files, and whatever contest lists stand among
//! them.

#[path = "notes.rs"]
mod notes;
#[path = "../xsb/shape.rs"]
mod shape;

use std::ops::ControlFlow;

use self::notes::{Gap, Properties, key_and_value};
use super::entry::{Entry, EntrySink, Notation};
use super::lines::{Lines, decode};
use super::lurd::{StoredSolution, is_move_line, is_solution};
use super::xsb::{Rows, tidied};
use super::{digits, maze};
use crate::model::{Fault, Reason};

/// A title as short as this may be made of the letters of moves by chance, like `Lulu` or `3D`.
const SHORT_WORD: usize = 8;

pub(super) fn read(lines: &mut Lines, sink: &mut EntrySink) -> ControlFlow<()> {
    let mut reader = Collection::default();
    while lines.get(0).is_some() {
        if digits::starts_list(lines, sink.options) || maze::starts_list(lines) {
            let title = if reader.gap.last_line.is_empty() {
                None
            } else {
                Some(reader.gap.last_line.clone())
            };
            reader.close_level(sink)?;
            if maze::starts_list(lines) {
                maze::read(lines, title, sink)?
            } else {
                digits::read(lines, title, sink)?
            };
        } else if let Some(length) = shape::board_length(lines, 0) {
            if shape::is_level(lines, 0, length, reader.has_level || sink.levels > 0) {
                reader.board(lines, length, sink)?;
            } else {
                reader.gap.text("");
                lines.advance(length);
            }
        } else if !reader.moves(lines) {
            reader.text(lines);
        }
    }
    reader.close_level(sink)
}

/// Whether a level in XSB starts at the current line.
pub(super) fn starts_board(lines: &mut Lines) -> bool {
    shape::board_length(lines, 0).is_some_and(|length| shape::is_level(lines, 0, length, false))
}

/// Whether the current line is the title of a board in plain XSB.
pub(super) fn starts_board_below(lines: &mut Lines) -> bool {
    (1..3).any(|start| {
        shape::board_length(lines, start).is_some_and(|length| {
            length > 2 && !lines.get(start).is_some_and(|row| row.contains(&b'|'))
        })
    })
}

/// The solutions in a file that holds nothing else.
pub(super) fn read_solutions(lines: &mut Lines) -> Vec<StoredSolution> {
    let mut reader = Collection {
        has_level: true,
        ..Collection::default()
    };
    while lines.get(0).is_some() {
        if !reader.moves(lines) {
            reader.text(lines);
        }
    }
    reader.entry.solutions
}

#[derive(Default)]
struct Collection {
    pack: Properties,
    /// The last board, which stays open for the notes and moves that follow it.
    entry: Entry,
    has_level: bool,
    properties: Properties,
    has_firm_title: bool,
    gap: Gap,
    rows: Rows,
}

impl Collection {
    /// Hands on the open level, and gives the heading of the next.
    fn close_level_and_split(
        &mut self,
        sink: &mut EntrySink,
    ) -> ControlFlow<(), Option<notes::Heading>> {
        let (trailing, heading) =
            std::mem::take(&mut self.gap).split(self.has_level, !self.has_firm_title);
        if std::mem::take(&mut self.has_level) {
            let Properties {
                title,
                author,
                other_game,
            } = std::mem::take(&mut self.properties);
            if let Some(title) = title.or(trailing) {
                self.entry.title = title;
            }
            self.entry.author = author
                .or_else(|| self.pack.author.clone())
                .unwrap_or_default();
            if let Some(game) = other_game.or(self.pack.other_game).flatten() {
                self.entry.fault = None;
                self.entry.reject(Fault::new(
                    Reason::UnsupportedVariant,
                    format!("expected Sokoban, found a level marked as {game}"),
                ));
            }
            sink.emit(&mut self.entry)?;
        }
        ControlFlow::Continue(heading)
    }

    fn close_level(&mut self, sink: &mut EntrySink) -> ControlFlow<()> {
        self.close_level_and_split(sink).map_continue(drop)
    }

    fn board(
        &mut self,
        lines: &mut Lines,
        mut length: usize,
        sink: &mut EntrySink,
    ) -> ControlFlow<()> {
        let heading = self.close_level_and_split(sink)?;
        self.entry.begin(Notation::Xsb, lines.number(0));
        self.has_level = true;
        self.has_firm_title = heading.as_ref().is_some_and(|heading| heading.is_firm);
        self.entry.title = heading.map(|heading| heading.text).unwrap_or_default();
        loop {
            for index in 0..length {
                let line = lines.number(index);
                self.rows.add_line(
                    &tidied(lines.get(index).unwrap_or_default()),
                    line,
                    &mut self.entry,
                );
            }
            lines.advance(length);
            // Only a board that is far too high to be looked over at once goes on here.
            match (length > crate::grid::MAX_SIDE)
                .then(|| shape::board_length(lines, 0))
                .flatten()
            {
                Some(more) => length = more,
                None => break,
            }
        }
        self.rows.finish(&mut self.entry);
        ControlFlow::Continue(())
    }

    /// Reads a block of moves, if one starts here.
    fn moves(&mut self, lines: &mut Lines) -> bool {
        let Some(first) = lines
            .get(0)
            .filter(|line| self.has_level && is_move_line(line))
        else {
            return false;
        };
        let is_announced = self.gap.last_line.to_lowercase().contains("solution");
        if first.trim_ascii().len() <= SHORT_WORD && !is_announced && !self.gap.is_touching() {
            let next = (1..4).find(|&index| {
                lines
                    .get(index)
                    .is_some_and(|line| !line.trim_ascii().is_empty())
            });
            if next.is_some_and(|index| shape::board_length(lines, index).is_some()) {
                return false;
            }
        }
        let title = std::mem::take(&mut self.gap.last_line);
        self.move_block(&title, lines.number(0), Vec::new(), lines);
        true
    }

    /// Reads the lines of moves that follow `text`, and starts a new gap.
    fn move_block(&mut self, title: &str, line: u64, mut text: Vec<u8>, lines: &mut Lines) {
        let goes_on = |line: &&[u8]| is_move_line(line) || line.trim_ascii() == b")";
        while let Some(more) = lines.get(0).filter(goes_on) {
            text.extend_from_slice(more);
            lines.advance(1);
        }
        if is_solution(title, &text) {
            self.entry.solutions.push(StoredSolution {
                place: format!("on line {line}"),
                text,
            });
        }
        let (trailing, _) = std::mem::take(&mut self.gap).split(true, !self.has_firm_title);
        if let Some(name) = trailing.filter(|name| !name.to_lowercase().starts_with("solution")) {
            self.entry.title = name;
        }
        self.has_firm_title = true;
    }

    fn text(&mut self, lines: &mut Lines) {
        let number = lines.number(0);
        let line = decode(lines.get(0).unwrap_or_default()).trim().to_owned();
        lines.advance(1);
        if line.is_empty() {
            return self.gap.blank();
        }
        if line.starts_with("::") {
            return;
        }
        let comment = line
            .strip_prefix(';')
            .map(|rest| rest.trim_matches(';').trim());
        let text = comment.unwrap_or(&line);
        if let Some((label, moves)) = text.split_once(':')
            && label.to_lowercase().contains("solution")
            && self.has_level
            && is_move_line(moves.as_bytes())
        {
            return self.move_block(label, number, moves.into(), lines);
        }
        match key_and_value(text) {
            Some(("comment", "")) if comment.is_none() => skip_comment_block(lines),
            // In a comment, a key may as well stand before its board as after.
            Some(_) if comment.is_some() && self.has_level => {}
            Some((key, value)) => if self.has_level {
                &mut self.properties
            } else {
                &mut self.pack
            }
            .set(key, value),
            None => {}
        }
        if comment.is_some() {
            self.gap.comment(text)
        } else {
            self.gap.text(text)
        }
    }
}

/// Skips to the end of a `Comment:` block. One that is never closed is a plain note, and hides no
/// levels.
fn skip_comment_block(lines: &mut Lines) {
    for index in 0.. {
        let Some(line) = lines.get(index).map(<[u8]>::trim_ascii) else {
            return;
        };
        if line.eq_ignore_ascii_case(b"comment:") {
            return;
        }
        if line.get(..11).is_some_and(|start| {
            [b"comment-end", b"comment_end"]
                .iter()
                .any(|end| start.eq_ignore_ascii_case(*end))
        }) {
            return lines.advance(index + 1);
        }
    }
}
