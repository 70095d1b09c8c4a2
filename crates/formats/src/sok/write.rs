//! Writes SOK files.
//!
//! By SOK's rules the last line of text before a board is its title, if a blank line or a board
//! comes before that line. So a title is written there if that is safe, and as a `Title:` in any
//! case. Before a board without such a line, no note may stand alone.

use std::io::{self, Write};

use super::ordering::is_ordering_rule;
use crate::pack::PackLevel;
use crate::pack::notes::{self, is_plainly_text};

/// The line that is added after a lone line of notes, so that it is not read as the next title.
const END_OF_NOTES: &str = "(end of notes)";

/// Writes Sokoban levels as a SOK file, one at a time.
pub struct SokWriter {
    /// Whether the text so far ends in a line that could pass for a title.
    ends_in_a_lone_line: bool,
    /// Whether anything has been written yet.
    has_text: bool,
}

impl SokWriter {
    /// Starts a file by writing `notice`, the text about the whole pack, which may be empty.
    pub fn begin(notice: &str, out: &mut dyn Write) -> io::Result<Self> {
        let lines: Vec<_> = notes::top_notice_lines(notice)
            .map(commented_if_like_a_row)
            .collect();
        let mut writer = Self {
            ends_in_a_lone_line: false,
            has_text: !lines.is_empty(),
        };
        writer.write_notes(&lines, out)?;
        Ok(writer)
    }

    /// Writes one level. `notice` is the text from the top of the pack that the level comes from,
    /// and is added to its notes. It is empty if the file already begins with that text.
    pub fn write_level(
        &mut self,
        level: &PackLevel,
        notice: &str,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let has_a_title_line = is_fit_for_a_title_line(&level.title);
        if self.ends_in_a_lone_line && !has_a_title_line {
            writeln!(out, "{END_OF_NOTES}")?;
        }
        if std::mem::replace(&mut self.has_text, true) {
            writeln!(out)?;
        }
        if has_a_title_line {
            writeln!(out, "{}\n", level.title)?;
        }
        write!(out, "{}", level.board)?;
        let keys = [("Title", &level.title), ("Author", &level.author)];
        let keys = keys.into_iter().filter(|(_, value)| !value.is_empty());
        let keys = keys.map(|(key, value)| format!("{key}: {value}"));
        let mut lines: Vec<_> = keys.chain(notes::notice_as_note_lines(notice)).collect();
        lines.extend_from_slice(&level.notes);
        self.write_notes(&lines, out)
    }

    /// Writes lines of notes, and records whether they end in a paragraph of one line, which a
    /// reader could take for the next board's title.
    fn write_notes(&mut self, lines: &[String], out: &mut dyn Write) -> io::Result<()> {
        let is_comment = |line: &&String| line.trim_start().starts_with("::");
        let text = lines.iter().rev().filter(|line| !is_comment(line));
        let mut text = text.skip_while(|line| line.trim().is_empty());
        self.ends_in_a_lone_line =
            text.next().is_some() && text.next().is_none_or(|line| line.trim().is_empty());
        lines.iter().try_for_each(|line| writeln!(out, "{line}"))
    }

    /// Ends the file with a blank line, unless it is empty.
    pub fn end(self, out: &mut dyn Write) -> io::Result<()> {
        // The blank line lets files be joined with `cat`.
        if self.has_text { writeln!(out) } else { Ok(()) }
    }
}

/// Returns true if a title can stand alone above its board without being read as a row, as moves or
/// as a key.
fn is_fit_for_a_title_line(title: &str) -> bool {
    let is_a_number = !title.is_empty() && title.bytes().all(|symbol| symbol.is_ascii_digit());
    let is_words = title.starts_with(char::is_alphabetic) && is_plainly_text(title);
    let is_a_rule = is_ordering_rule(title);
    is_a_number || is_words && !is_a_rule && !title.contains([':', '[', '\\'])
}

/// Returns the line as a SOK `::` comment if it could be taken for a row, and unchanged otherwise.
fn commented_if_like_a_row(line: String) -> String {
    let is_like_a_row =
        line.contains('#') && line.chars().all(|symbol| "#@+$*.-_ ".contains(symbol));
    if is_like_a_row {
        format!(":: {line}")
    } else {
        line
    }
}
