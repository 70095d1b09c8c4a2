//! Keeps the text between boards as it was written, so that an export loses none of it.

use super::emacs;
use super::notes::{key_and_value, uncommented};

/// Collects the exact text around a board, to become its level's notes.
#[derive(Default)]
pub(super) struct VerbatimText {
    /// The text since the last board, with a line end after each line.
    text: String,
    /// The text that stood above the last board and belongs to it.
    preamble: String,
}

/// Whether a stretch of text is at the top of its file or follows a board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TextPosition {
    TopOfFile,
    AfterBoard,
}

/// The line that shows where the text of the next board begins.
#[derive(Clone, Copy)]
pub(super) enum NextBoardsLine<'a> {
    /// The line that holds this title.
    Title(&'a str),
    /// The line directly above the board.
    Last,
}

impl VerbatimText {
    #[inline]
    pub fn add_line(&mut self, line: &str) {
        self.text += line.trim_end();
        self.text.push('\n');
    }

    /// Replaces `notes` with the text collected above and below the last board, and keeps back the
    /// part that belongs to the next board.
    ///
    /// The part kept back begins with the paragraph that holds the line `next`. At the top of a
    /// file it begins at that line, since the text about the whole pack may share its paragraph.
    #[inline]
    pub fn move_into_notes(
        &mut self,
        next: Option<NextBoardsLine>,
        position: TextPosition,
        notes: &mut String,
    ) {
        let start_of_next = |next| {
            let mut lines = self.text.split_terminator('\n').rev();
            let line = lines.find(|line| match next {
                NextBoardsLine::Title(name) => is_only(line, "title", name),
                NextBoardsLine::Last => true,
            })?;
            let start = line.as_ptr().addr() - self.text.as_ptr().addr();
            let mut pairs = self.text.as_bytes()[..start].windows(2);
            let paragraph = pairs
                .rposition(|pair| pair == b"\n\n")
                .map(|blank| blank + 2);
            let paragraph = paragraph.or(self.text.starts_with('\n').then_some(1));
            Some(
                paragraph
                    .filter(|_| position == TextPosition::AfterBoard)
                    .unwrap_or(start),
            )
        };
        let split = next.and_then(start_of_next).unwrap_or(self.text.len());
        notes.clear();
        *notes += self.preamble.trim();
        if !notes.is_empty() {
            notes.push('\n');
        }
        *notes += &self.text[..split];
        self.preamble.clear();
        self.preamble += &self.text[split..];
        self.text.clear();
    }

    /// Inserts `lines`, which must end in a line break, at the start of the text that has been kept
    /// back for the next board's notes.
    pub fn prepend_to_preamble(&mut self, lines: &str) {
        self.preamble.insert_str(0, lines);
    }

    /// Drops the text that was kept back for the notes of the board below it.
    pub fn forget_preamble(&mut self) {
        self.preamble.clear();
    }
}

/// Returns true if a line holds this value and no more, with or without its key.
fn is_only(line: &str, key: &str, value: &str) -> bool {
    if !line.ends_with(value) {
        return false;
    }
    let text = uncommented(line.trim()).unwrap_or(line.trim());
    text == value
        || key_and_value(text) == Some((key, value))
        || key == "author" && emacs::author_on(line.trim()) == Some(value)
}

/// Removes from `notes` the lines that a level's title and author came from, and blank lines at the
/// end.
#[inline]
pub(super) fn remove_title_and_author(notes: &mut String, title: &str, author: &str) {
    for (key, value) in [("title", title), ("author", author)] {
        let mut start = 0;
        while !value.is_empty()
            && let Some(length) = memchr::memchr(b'\n', &notes.as_bytes()[start..])
        {
            if is_only(&notes[start..start + length], key, value) {
                notes.replace_range(start..=start + length, "");
            } else {
                start += length + 1;
            }
        }
    }
    notes.truncate(notes.trim_end().len());
}
