//! Writes SLC files. The format has no place for a level's notes, so they go into an attribute,
//! which other programs ignore.

use std::io::{self, Write};

use quick_xml::escape::escape;

use super::{AUTHOR_KEY, copyright_holder, level_copyright};
use crate::pack::PackLevel;
use crate::pack::notes::{self, value_of};

/// Writes Sokoban levels as an SLC file, one at a time.
pub struct SlcWriter {
    /// The number of levels written so far.
    levels: u64,
    /// Whether the collection has a `Copyright`, which a level without its own would inherit.
    has_copyright: bool,
}

impl SlcWriter {
    /// Writes the start of the file, with the title, description and copyright taken from the
    /// pack's `notice`. They are written even if they are empty, as the schema requires.
    pub fn begin(notice: &str, out: &mut dyn Write) -> io::Result<Self> {
        let mut lines: Vec<_> = notes::top_notice_lines(notice).collect();
        let has_key = |key, line: &String| value_of(key, line).is_some();
        let title_line = lines.iter().position(|line| has_key("collection", line));
        let title_line = title_line.map_or_else(String::new, |index| lines.remove(index));
        let title = value_of("collection", &title_line).unwrap_or("");
        let copyright = copyright_holder(lines.iter().map(String::as_str));
        let copyright = copyright.unwrap_or("").to_owned();
        let has_copyright = !copyright.is_empty();
        // The attribute stands for this line, and reads back as it.
        if let Some(index) = lines.iter().rposition(|line| has_key("copyright", line)) {
            lines.remove(index);
        }
        let description = lines.join("\n");

        writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>")?;
        writeln!(out, "<SokobanLevels>")?;
        for (tag, text) in [("Title", title), ("Description", description.trim())] {
            writeln!(out, "  <{tag}>{}</{tag}>", escape(text))?;
        }
        let copyright = attribute("Copyright", &copyright);
        writeln!(out, "  <LevelCollection{copyright}>")?;
        Ok(Self {
            levels: 0,
            has_copyright,
        })
    }

    /// Writes one level. `notice` is the text from the top of the pack that the level comes from,
    /// and is added to its notes. It is empty if the file already begins with that text.
    pub fn write_level(
        &mut self,
        level: &PackLevel,
        notice: &str,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        self.levels += 1;
        let mut attributes = match level.title.as_str() {
            "" => attribute("Id", &format!("Level {}", self.levels)),
            title => attribute("Id", title),
        };
        let rows = level.board.lines();
        let width = rows.clone().map(str::len).max().unwrap_or(0);
        attributes += &attribute("Width", &width.to_string());
        attributes += &attribute("Height", &rows.clone().count().to_string());
        let copyright = level_copyright(level.notes.iter().map(String::as_str));
        let copyright = copyright.unwrap_or(&level.author);
        if self.has_copyright || !copyright.is_empty() {
            attributes += &attribute("Copyright", copyright);
        }
        let is_author_unnamed = !level.author.is_empty() && level.author != copyright;
        let author = is_author_unnamed.then(|| format!("{AUTHOR_KEY}{}", level.author));
        let notice = notes::notice_as_note_lines(notice).map(as_the_collection_s);
        let notes = author
            .into_iter()
            .chain(notice)
            .chain(level.notes.iter().cloned());
        let notes = Vec::from_iter(notes).join("\n");
        let notes = trimmed_notes(&notes);
        if !notes.is_empty() {
            attributes += &attribute("Notes", notes);
        }

        writeln!(out, "    <Level{attributes}>")?;
        for row in rows {
            writeln!(out, "      <L>{}</L>", row.replace('-', " "))?;
        }
        writeln!(out, "    </Level>")
    }

    /// Writes the closing tags.
    pub fn end(self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "  </LevelCollection>\n</SokobanLevels>")
    }
}

/// Trims white space from both ends of a level's notes. Their start is left alone if a blank line
/// there is what shows that a later `Copyright:` line belongs to the next collection, and not to
/// this level.
fn trimmed_notes(notes: &str) -> &str {
    let trimmed = notes.trim();
    if level_copyright(trimmed.lines()) == level_copyright(notes.lines()) {
        trimmed
    } else {
        notes.trim_end()
    }
}

/// Turns a pack's `Copyright:` line into `Collection copyright:`, so that it is not taken for a
/// level's own copyright when it is written in that level's notes. Other lines are unchanged.
fn as_the_collection_s(line: String) -> String {
    match value_of("copyright", &line) {
        Some(holder) => format!("Collection copyright: {holder}"),
        None => line,
    }
}

/// Returns ` name="value"` with the value escaped. Line breaks and tabs are escaped too, since a
/// parser would turn them into spaces.
fn attribute(name: &str, value: &str) -> String {
    let value = escape(value).replace('\n', "&#10;").replace('\t', "&#9;");
    format!(" {name}=\"{value}\"")
}
