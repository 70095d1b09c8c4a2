//! A pack's own text, made safe to stand in another place than it did.

use crate::sok::notes::{key_and_value, uncommented};

/// On one line, and with nothing that XML forbids.
pub(crate) fn one_line(text: &str) -> String {
    let is_unfit = |symbol: char| {
        symbol.is_control() && symbol != '\t' || matches!(symbol, '\u{FFFE}' | '\u{FFFF}')
    };
    text.replace(is_unfit, " ")
}

/// Whether no reader of SOK could take a line for a row or for moves.
pub(crate) fn is_plainly_text(line: &str) -> bool {
    let is_no_notation =
        |symbol: &char| symbol.is_alphabetic() && !"lurdbp".contains(symbol.to_ascii_lowercase());
    line.chars().filter(is_no_notation).count() > 1 && !line.contains(['#', '|'])
}

fn as_text(line: &str) -> String {
    if line.is_empty() || is_plainly_text(line) || key_and_value(line).is_some() {
        line.to_owned()
    } else {
        format!("Note: {line}")
    }
}

/// A level's notes. SOK has no `;` comments, and here they could name another board.
pub(crate) fn level_note_lines(notes: &str) -> impl Iterator<Item = String> {
    notes
        .lines()
        .map(one_line)
        .map(|line| uncommented(line.trim()).map_or(line.clone(), as_text))
}

/// A notice for the top of a file. Its title must not name the first level.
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

/// The same as one paragraph of a level's notes, for a file with levels of several packs.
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

/// The value of a line with this key.
pub(crate) fn value_of<'a>(key: &str, line: &'a str) -> Option<&'a str> {
    let (found, value) = key_and_value(line.trim())?;
    (found == key && !value.is_empty()).then_some(value)
}
