//! Reads SLC files. A DTD is never loaded.
//!
//! The text is cut before each `<Level`, and the pieces are parsed one by one. So a quote or tag
//! that never ends costs only one level.

use std::ops::ControlFlow;

use puzzlemill_core::grid::MAX_SIDE;
use puzzlemill_core::model::{Fault, Reason};
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{AUTHOR_KEY, copyright_holder, level_copyright};
use crate::encoding::decode;
use crate::entry::{Entry, Notation};
use crate::lines::Lines;
use crate::sink::EntrySink;
use crate::xsb::{XsbRows, is_clean_row, tidied};
use crate::{StoredSolution, sok};

/// The most XML that may stand between two `<Level` tags. It is enough for the largest board.
const MAX_PIECE_BYTES: usize = 16 << 20;
/// The prefix of the line that gives the pack's title in its notice, which is the text about the
/// whole pack.
const PACK_TITLE_KEY: &str = "\nCollection: ";

/// Returns true if a file's first bytes are XML with the elements of SLC.
pub(crate) fn is_slc(head: &[u8]) -> bool {
    let has = |tag: &str| memchr::memmem::find(head, tag.as_bytes()).is_some();
    head.trim_ascii_start().starts_with(b"<")
        && (has("<SokobanLevels") || has("<LevelCollection") || has("<Level") && has("<L>"))
}

/// Reads all levels of an SLC file into the sink.
pub(crate) fn read(lines: &mut Lines, sink: &mut EntrySink) -> ControlFlow<()> {
    let mut parser = SlcParser::default();
    let mut piece = String::new();
    let mut first_line = 1;
    let mut is_in_comment = false;
    loop {
        let number = lines.number(0);
        let Some(line) = lines.get(0).map(|line| decode(line).into_owned()) else {
            break;
        };
        let mut copied = 0;
        for at in memchr::memchr2_iter(b'<', b'-', line.as_bytes()) {
            let rest = &line[at..];
            if let Some(comment) = rest.strip_prefix("<!--") {
                is_in_comment = comment_ends(comment, lines);
            }
            is_in_comment &= !rest.starts_with("-->");
            if begins_level(rest) && !is_in_comment {
                piece += &line[std::mem::replace(&mut copied, at)..at];
                parser.read_piece(&piece, std::mem::replace(&mut first_line, number), sink)?;
                piece.clear();
            }
        }
        piece += &line[copied..];
        piece.push('\n');
        lines.advance(1);
        if piece.len() > MAX_PIECE_BYTES {
            let limit = MAX_PIECE_BYTES >> 20;
            sink.problem = Some(format!(
                "line {number}: {limit} MiB of XML without a new level"
            ));
            return parser.close_level(sink);
        }
    }
    parser.read_piece(&piece, first_line, sink)?;
    if parser.is_open || parser.has_level {
        sink.problem = Some(format!(
            "line {}: the XML is cut short",
            lines.number(0) - 1
        ));
    }
    parser.close_level(sink)
}

/// Returns true if an XML comment ends before the next one begins. `rest` is its text on the
/// current line.
fn comment_ends(rest: &str, lines: &mut Lines) -> bool {
    let ends_in = |text: &[u8]| {
        let mut dashes = memchr::memmem::find_iter(text, b"--");
        dashes.find_map(|at| match (&text[..at], &text[at + 2..]) {
            ([.., b'<', b'!'], _) => Some(false),
            (_, [b'>', ..] | [b'-', b'>', ..]) => Some(true),
            _ => None,
        })
    };
    let later = || {
        (1..)
            .map_while(|index| lines.get(index).map(ends_in))
            .flatten()
            .next()
    };
    ends_in(rest.as_bytes()).or_else(later) == Some(true)
}

/// Returns true if the text begins with a `<Level` tag, and not with a longer name.
fn begins_level(text: &str) -> bool {
    let rest = text.strip_prefix("<Level");
    rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}

/// Returns the trimmed and unescaped value of a tag's attribute, if the tag has it.
fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(untrimmed_attribute(tag, name)?.trim().to_owned())
}

/// Returns the unescaped value of a tag's attribute, if the tag has it.
fn untrimmed_attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = tag.attributes();
    let found = attributes
        .with_checks(false)
        .flatten()
        .find(|found| found.key.as_ref() == name)?;
    // A bare `&` in a title is not worth losing the title for.
    let value = found.normalized_value(XmlVersion::Explicit1_0);
    Some(value.unwrap_or_else(|_| found.value.clone()).into_owned())
}

/// Builds levels from the XML events of an SLC file.
#[derive(Default)]
struct SlcParser {
    /// Whether the root element has yet to end.
    is_open: bool,
    /// The collection's `Copyright`, which is the author of each level that names none.
    pack_author: String,
    /// The text of the elements before the first level, as the lines of a SOK notice.
    notice: String,
    has_had_a_level: bool,
    /// The level that is being built.
    entry: Entry,
    /// Whether a level has been opened and not yet emitted.
    has_level: bool,
    rows: XsbRows,
    /// The text and the line of the `L` element that is open, if one is.
    row: Option<(String, u64)>,
    /// The number of open elements that are not part of SLC's structure of levels and rows.
    foreign_depth: usize,
    /// Whether the last tag began a title or a description, whose text may quote rows.
    is_in_prose: bool,
    /// The number of rows that were seen outside any level since the last one, and the line of the
    /// first.
    stray_rows: Option<(usize, u64)>,
}

impl SlcParser {
    /// Parses one piece of the XML, which holds at most one level and begins on `line`.
    fn read_piece(&mut self, piece: &str, mut line: u64, sink: &mut EntrySink) -> ControlFlow<()> {
        let mut xml = Reader::from_str(piece);
        let config = xml.config_mut();
        config.check_end_names = false;
        config.allow_unmatched_ends = true;
        config.allow_dangling_amp = true;
        config.expand_empty_elements = true;
        let mut counted = 0;
        loop {
            let position = (xml.buffer_position() as usize).clamp(counted, piece.len());
            line += memchr::memchr_iter(b'\n', &piece.as_bytes()[counted..position]).count() as u64;
            counted = position;
            match xml.read_event() {
                Ok(Event::Eof) => return self.report_stray_rows(sink),
                Ok(event) => self.handle_event(event, line, sink)?,
                Err(error) => {
                    if position == 0 && begins_level(piece) {
                        self.close_level(sink)?;
                        self.open_level(line);
                    } else if !self.has_level {
                        sink.problem = Some(format!("line {line}: {error}"));
                    }
                    self.fail(line, format!("the XML is not well formed: {error}"));
                    return self.close_level(sink);
                }
            }
        }
    }

    fn handle_event(&mut self, event: Event, line: u64, sink: &mut EntrySink) -> ControlFlow<()> {
        match event {
            Event::Start(tag) => {
                self.is_in_prose = matches!(tag.local_name().as_ref(), "Title" | "Description");
                self.start_element(&tag, line, sink)?;
                if tag.local_name().as_ref() != "Level" && tag.contains("</") {
                    self.fail(line, "a tag lacks its >".to_owned());
                }
            }
            Event::End(tag) => match tag.local_name().as_ref() {
                "SokobanLevels" => self.is_open = false,
                "Level" => self.close_level(sink)?,
                "L" if self.row.is_some() => self.close_row(),
                name if self.row.is_none() && self.foreign_depth > 0 && name != "L" => {
                    self.foreign_depth -= 1;
                    // The schema wants a title even of a pack that has none.
                    if let Some(untitled) = self.notice.strip_suffix(PACK_TITLE_KEY) {
                        self.notice.truncate(untitled.len());
                    }
                }
                name => self.fail(line, format!("found </{name:.20}>, which closes nothing")),
            },
            Event::Text(text) => self.add_text(&text, line),
            Event::CData(text) => self.add_text(&text, line),
            Event::GeneralRef(name) => {
                let symbol = name.resolve_char_ref().ok().flatten().map(String::from);
                let text = symbol.as_deref().or(resolve_predefined_entity(&name));
                self.add_text(text.unwrap_or("&"), line);
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }

    /// Handles an opening tag: `Level` emits the level before it and begins a new one, `L` begins a
    /// row, and an element such as `Title` begins a line of notes.
    fn start_element(
        &mut self,
        tag: &BytesStart,
        line: u64,
        sink: &mut EntrySink,
    ) -> ControlFlow<()> {
        match tag.local_name().as_ref() {
            "SokobanLevels" => self.is_open = true,
            "LevelCollection" => {
                self.pack_author = attribute(tag, "Copyright").unwrap_or_default();
                if !self.pack_author.is_empty()
                    && copyright_holder(self.notice.lines()) != Some(&self.pack_author)
                {
                    self.add_note(&format!("\nCopyright: {}", self.pack_author));
                }
            }
            "Level" => {
                self.close_level(sink)?;
                self.open_level(line);
                self.entry.title = attribute(tag, "Id").unwrap_or_default();
                self.entry.author = attribute(tag, "Copyright").unwrap_or(self.pack_author.clone());
                // A blank line at the start of the notes may set off the next collection's notice.
                self.entry.notes = untrimmed_attribute(tag, "Notes").unwrap_or_default();
                self.take_author_from_notes();
                if tag.contains("<L") {
                    self.fail(
                        line,
                        "the tag of the level lacks its > or a quote".to_owned(),
                    );
                }
            }
            "L" => self.open_row(line),
            name if self.row.is_some() => self.fail(line, format!("found <{name:.20}> in a row")),
            name => {
                self.foreign_depth += 1;
                match name {
                    "Description" => self.add_note("\n"),
                    "Title" if !self.has_level => self.add_note(PACK_TITLE_KEY),
                    key => self.add_note(&format!("\n{key}: ")),
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Moves an `Author:` line at the start of the current level's notes into its author field.
    /// `export` writes that line when the `Copyright` attribute, which otherwise gives the author,
    /// has to hold the level's own copyright.
    fn take_author_from_notes(&mut self) {
        let Entry { author, notes, .. } = &mut self.entry;
        if let Some((first, rest)) = notes.split_once('\n')
            && let Some(name) = first.strip_prefix(AUTHOR_KEY)
            && level_copyright(rest.lines()) == Some(author.as_str())
        {
            *author = name.to_owned();
            *notes = rest.to_owned();
        }
    }

    /// Records a syntax fault for the level that is being built. Does nothing between levels, where
    /// damaged XML matters only if it swallows rows.
    fn fail(&mut self, line: u64, message: String) {
        if self.has_level {
            self.rows
                .fail(Fault::new(Reason::Syntax, message).on_line(line));
        }
    }

    fn open_level(&mut self, line: u64) {
        self.entry.begin(Notation::Xsb, line);
        self.entry.notice = std::mem::take(&mut self.notice);
        self.has_level = true;
        self.has_had_a_level = true;
        self.foreign_depth = 0;
    }

    fn open_row(&mut self, line: u64) {
        self.close_row();
        if !self.has_level {
            self.open_level(line);
        }
        if self.entry.row_lines.is_empty() {
            self.entry.line = line;
        }
        self.row = Some((String::new(), line));
    }

    /// Adds character data to the row of the current `L` element, or else to the notes. Text that
    /// seems to be a row without its `L` is a fault within a level, and is counted for a warning
    /// outside one.
    fn add_text(&mut self, text: &str, line: u64) {
        let is_prose = self.is_in_prose && self.foreign_depth > 0;
        let is_a_row = || !is_prose && text.len() > 2 && is_clean_row(text.trim().as_bytes());
        match &mut self.row {
            // Past the widest row, it is enough to know that there was more.
            Some((row, _)) if row.len() > 4 * MAX_SIDE => {}
            Some((row, _)) => row.push_str(text),
            None if text.trim().is_empty() && self.foreign_depth == 0 => {}
            None if self.has_level && (self.foreign_depth == 0 || is_a_row()) => {
                self.fail(line, "expected each row between <L> and </L>".to_owned());
            }
            None if is_a_row() => self.stray_rows.get_or_insert((0, line)).0 += 1,
            None if self.notice.ends_with(PACK_TITLE_KEY) => self.add_note(text.trim_start()),
            None => self.add_note(text),
        }
    }

    /// Appends text to the current level's notes or, before the first level, to the pack's notice.
    /// Text between levels is dropped.
    fn add_note(&mut self, text: &str) {
        if self.has_level {
            self.entry.notes += text;
        } else if !self.has_had_a_level {
            self.notice += text;
        }
    }

    /// Warns of an unread board if two or more rows were seen outside any level.
    fn report_stray_rows(&mut self, sink: &mut EntrySink) -> ControlFlow<()> {
        match self.stray_rows.take() {
            Some((2.., line)) => sink.report_unread(line, "its tags should be Level and L"),
            _ => ControlFlow::Continue(()),
        }
    }

    fn close_row(&mut self) {
        if let Some((row, line)) = self.row.take() {
            self.rows
                .add_row(&tidied(row.as_bytes()), line, &mut self.entry);
        }
    }

    /// Finishes the level that is being built, if there is one, and passes it to `sink`.
    fn close_level(&mut self, sink: &mut EntrySink) -> ControlFlow<()> {
        self.close_row();
        if !std::mem::take(&mut self.has_level) {
            return ControlFlow::Continue(());
        }
        self.rows.finish(&mut self.entry);
        if !self.entry.notes.is_empty() {
            self.entry.solutions =
                sok::read_solutions(&mut Lines::new(self.entry.notes.as_bytes()));
            let place = |solution: &mut StoredSolution| solution.place += " of the level's notes";
            self.entry.solutions.iter_mut().for_each(place);
            let rules = sok::name_ordering_rules(&self.entry.notes);
            self.entry.ignored_rule = rules.map(|_| self.entry.line);
        }
        sink.emit(&mut self.entry)
    }
}
