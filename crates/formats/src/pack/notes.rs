//! Rewrites a pack's text so that it is safe to write in another place than it was read from.

use crate::sok::notes::{key_and_value, uncommented};

/// Returns the text with spaces in place of line breaks and of the characters that XML forbids.
pub(crate) fn one_line(text: &str) -> String {
    let is_unfit = |symbol: char| {
        symbol.is_control() && symbol != '\t' || matches!(symbol, '\u{FFFE}' | '\u{FFFF}')
    };
    text.replace(is_unfit, " ")
}

/// Returns true if no SOK reader could take the line for a row or for moves.
pub(crate) fn is_plainly_text(line: &str) -> bool {
    let is_no_notation =
        |symbol: &char| symbol.is_alphabetic() && !"lurdbp".contains(symbol.to_ascii_lowercase());
    line.chars().filter(is_no_notation).count() > 1 && !line.contains(['#', '|'])
}

/// Returns a line of notes, with `Note: ` before it if a SOK reader could take it for a board row
/// or for moves. A `Key: value` line with a known key is left as it is.
fn as_text(line: &str) -> String {
    if line.is_empty() || is_plainly_text(line) || key_and_value(line).is_some() {
        line.to_owned()
    } else {
        format!("Note: {line}")
    }
}

/// Returns the lines of a level's notes, with `;` comments turned into plain text. SOK has no such
/// comments, and one that was written out could be read back as the title of another board.
pub(crate) fn level_note_lines(notes: &str) -> impl Iterator<Item = String> {
    notes
        .lines()
        .map(one_line)
        .map(|line| uncommented(line.trim()).map_or(line.clone(), as_text))
}

/// Returns the lines of a pack's notice, the text above its first level, as they are to be written
/// at the top of an exported file. A `Title:` becomes `Collection:`, or `Collection title:` if
/// there is a `Collection:` already, so that it is not read as the first level's title.
pub(crate) fn top_notice_lines(notice: &str) -> impl Iterator<Item = String> {
    let has_a_name = notice
        .lines()
        .any(|line| value_of("collection", line).is_some());
    level_note_lines(notice).map(move |line| match value_of("title", &line) {
        Some(name) if has_a_name => format!("Collection title: {name}"),
        Some(name) => format!("Collection: {name}"),
        None => line,
    })
}

/// Returns a pack's notice, the text above its first level, as lines to put into a level's notes
/// when one file gets the levels of several packs. Blank lines and the standard description of the
/// SOK format are dropped. Keys such as `Author:` are reworded so that they do not apply to the
/// level.
pub(crate) fn notice_as_note_lines(notice: &str) -> impl Iterator<Item = String> {
    // Most SOK files begin with a description of the format.
    let describes_the_format = notice.contains(":: File Notes");
    let is_kept = move |line: &String| {
        let line = line.trim();
        let is_in_a_frame = line.starts_with("::") && line.ends_with("::");
        let is_boilerplate = describes_the_format && is_in_a_frame;
        !is_boilerplate && !line.is_empty()
    };
    top_notice_lines(notice)
        .filter(is_kept)
        .map(|line| match key_and_value(line.trim()) {
            Some(("author", name)) => format!("Collection author: {name}"),
            Some(("comment" | "comment-end" | "solution", _)) => format!("Note: {line}"),
            _ => as_text(&line),
        })
}

/// Returns the value of a `Key: value` line, or `None` if it has another key or no value. `key` is
/// in lower case.
pub(crate) fn value_of<'a>(key: &str, line: &'a str) -> Option<&'a str> {
    let (found, value) = key_and_value(line.trim())?;
    (found == key && !value.is_empty()).then_some(value)
}
