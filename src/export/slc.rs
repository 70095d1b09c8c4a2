//! SLC files. The format has no place for a level's notes, so they go into an attribute, which other
//! programs pass over.

use std::io::{self, Write};

use quick_xml::escape::escape;

use super::notes::{self, value_of};
use super::pack_level::PackLevel;

pub(super) fn begin(notice: &str, out: &mut dyn Write) -> io::Result<()> {
    let mut lines: Vec<_> = notes::at_the_top(notice).collect();
    let name = lines
        .extract_if(.., |line| value_of("collection", line).is_some())
        .next();
    let name = name
        .as_deref()
        .and_then(|line| value_of("collection", line));
    let author = lines.iter().find_map(|line| value_of("author", line));
    writeln!(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<SokobanLevels>"
    )?;
    for (tag, text) in [
        ("Title", name.unwrap_or("")),
        ("Description", lines.join("\n").trim()),
    ] {
        if !text.is_empty() {
            writeln!(out, "  <{tag}>{}</{tag}>", escape(text))?;
        }
    }
    writeln!(
        out,
        "  <LevelCollection{}>",
        attribute("Copyright", author.unwrap_or(""))
    )
}

/// `notice` is the level's, if that is not at the top.
pub(super) fn level(level: &PackLevel, notice: &str, out: &mut dyn Write) -> io::Result<()> {
    let notes: Vec<_> = notes::among_notes(notice)
        .chain(level.notes.iter().cloned())
        .collect();
    let rows = level.board.lines();
    writeln!(
        out,
        "    <Level Id=\"{}\" Width=\"{}\" Height=\"{}\"{}{}>",
        in_quotes(&level.title),
        rows.clone().map(str::len).max().unwrap_or(0),
        rows.clone().count(),
        attribute("Copyright", &level.author),
        attribute("Notes", notes.join("\n").trim()),
    )?;
    for row in rows {
        writeln!(out, "      <L>{}</L>", row.replace('-', " "))?;
    }
    writeln!(out, "    </Level>")
}

pub(super) fn end(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "  </LevelCollection>\n</SokobanLevels>")
}

/// Nothing for an empty value.
fn attribute(name: &str, value: &str) -> String {
    if value.is_empty() {
        String::new()
    } else {
        format!(" {name}=\"{}\"", in_quotes(value))
    }
}

/// A parser would turn these two into spaces.
fn in_quotes(value: &str) -> String {
    escape(value).replace('\n', "&#10;").replace('\t', "&#9;")
}
