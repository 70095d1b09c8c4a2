//! Finds titles in the text between two boards, and decides which board each one names.

use super::moves_title::MovesKind;
use super::notes::key_and_value;
use super::ordering::is_ordering_rule;

/// Tracks the possible titles in the text since the last board or block of moves.
#[derive(Default)]
pub(super) struct GapText {
    /// The number of lines that are not blank.
    lines: usize,
    /// Whether the gap has had a blank line.
    pub has_blank: bool,
    /// Whether the latest line was blank.
    after_blank: bool,
    /// The last line, if SOK would take it for a title: plain text that is first in the gap or
    /// follows a blank line.
    title_line: Option<String>,
    /// The line that would be the title of a block of moves that began here. It may be empty.
    pub moves_title: String,
    /// The first `;` comment, if no blank line separates it from the block before.
    trailing_comment: Option<String>,
    /// The last `;` comment of the latest paragraph.
    latest_comment: Option<String>,
    /// Whether the latest comment is the trailing comment too.
    latest_is_trailing: bool,
}

/// A possible title for a board, taken from the text before it.
pub(super) struct TitleCandidate {
    pub text: String,
    /// Whether the text touches the board or is a title line. If not, a comment directly after the
    /// board wins.
    pub is_firm: bool,
}

/// Whether a board comes before a stretch of text, and whether that board still needs a title.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PreviousBoard {
    Absent,
    /// The board has a title that no comment after it may replace.
    Titled,
    /// The board takes a comment directly after it as its title.
    Untitled,
}

impl GapText {
    pub fn add_blank(&mut self) {
        self.has_blank = true;
        self.after_blank = true;
    }

    /// Returns true if the text so far ends in a line that SOK would take for the next board's
    /// title: plain text that follows a blank line or is the first line since the last board.
    pub fn ends_in_a_title(&self) -> bool {
        self.title_line.is_some()
    }

    /// Returns true if the next line would be placed as SOK places a title: first in the gap, or
    /// after a blank line.
    pub fn has_room_for_a_title(&self) -> bool {
        self.after_blank || self.lines == 0
    }

    /// Returns true if no line, not even a blank one, has come since the last board or block of
    /// moves.
    pub fn is_touching(&self) -> bool {
        !self.has_blank && self.lines == 0
    }

    /// Does the bookkeeping for any line that is not blank: counts it, considers it as a title for
    /// moves, and forgets the previous paragraph's comment if the line begins a new paragraph.
    fn count_line(&mut self, text: &str) {
        self.update_moves_title(text);
        if std::mem::take(&mut self.after_blank) {
            self.latest_comment = None;
        }
        self.lines += 1;
    }

    /// Remembers a line as the title of a block of moves that may follow, unless the line is a note
    /// such as `Date: 2020`. A note leaves the remembered title in place, unless it begins a new
    /// paragraph or is a `Title:`.
    fn update_moves_title(&mut self, text: &str) {
        let key = key_and_value(text).map(|(key, _)| key);
        let is_a_note = match key {
            Some(key) => key != "solution",
            None => text.is_empty() || text.contains(':') && MovesKind::named_by(text).is_none(),
        };
        if !is_a_note {
            text.clone_into(&mut self.moves_title);
        } else if self.after_blank || key == Some("title") {
            self.moves_title.clear();
        }
    }

    /// Adds a line of plain text, which may be the next board's title.
    pub fn add_text(&mut self, text: &str) {
        let is_name = self.has_room_for_a_title()
            && text.contains(char::is_alphanumeric)
            && !["<#", "```"].iter().any(|start| text.starts_with(start))
            && !text.ends_with('[')
            && !is_ordering_rule(text);
        self.count_line(text);
        self.title_line = is_name.then(|| text.to_owned());
    }

    /// Adds a line that cannot be a title, such as a `Key: value` line.
    pub fn add_note(&mut self, text: &str) {
        self.count_line(text);
        self.title_line = None;
    }

    /// Adds a `;` comment, which may be the title of the board before it or of the board after it.
    /// `text` is without its `;`.
    pub fn add_comment(&mut self, text: &str) {
        self.count_line(text);
        let name = match key_and_value(text) {
            Some(("title", name)) => name,
            Some(_) => return,
            None if is_ordering_rule(text) => return,
            None => text,
        };
        // A rule of dashes names nothing.
        if name.chars().any(|symbol| !" -=*#;_~".contains(symbol)) {
            self.title_line = None;
            self.latest_comment = Some(name.to_owned());
            self.latest_is_trailing = !self.has_blank && self.trailing_comment.is_none();
            if self.latest_is_trailing {
                self.trailing_comment = Some(name.to_owned());
            }
        }
    }

    /// Returns the titles found in the text between two boards. The first is for the `previous`
    /// board, from a comment directly after it. The second is a candidate for the next board.
    pub fn split(self, previous: PreviousBoard) -> (Option<String>, Option<TitleCandidate>) {
        let touches_next = !self.after_blank;
        let trailing = self
            .trailing_comment
            .filter(|_| previous == PreviousBoard::Untitled);
        let is_taken = match previous {
            PreviousBoard::Absent => false,
            PreviousBoard::Titled => self.latest_is_trailing && !touches_next,
            PreviousBoard::Untitled => self.latest_is_trailing,
        };
        let comment = self
            .latest_comment
            .filter(|_| !is_taken)
            .map(|text| TitleCandidate {
                text,
                is_firm: touches_next,
            });
        (
            trailing,
            self.title_line
                .map(|text| TitleCandidate {
                    text,
                    is_firm: true,
                })
                .or(comment),
        )
    }
}
