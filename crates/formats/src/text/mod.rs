//! Reads plain text, in which collections of drawn boards and contest lists may follow each other.
//!
//! `start` decides what each line begins. Every line then becomes part of a level, is taken as
//! text, or is reported.

mod contest;
mod start;
pub(super) mod stated_rules;
mod unread;

use std::mem::take;
use std::ops::ControlFlow;

use self::contest::{ContestReader, ListKind};
use self::start::{LineClassifier, LineStart};
use self::stated_rules::RulesLine;
use super::digits::{NumberBuffer, NumberStream};
use super::encoding::decode;
use super::file::REST_NOT_READ;
use super::lines::Lines;
use super::rules::after_rules_key;
use super::sink::EntrySink;
use super::sok::{SokReader, notes};
use super::xsb::{self, Placement};

/// Reading stops after this many bytes of text without a level, since the file is then a log or the
/// like.
const MAX_TEXT_BYTES: u64 = 8 << 20;

/// Reads a plain text file by passing each block of lines to the reader of its format.
#[derive(Default)]
struct TextReader {
    collection: SokReader,
    list: ContestReader,
    numbers: NumberBuffer,
    unread: unread::UnreadBoardFinder,
    rows: xsb::XsbRows,
    /// The byte offset at which the last board or block of moves ended.
    text_start: u64,
}

/// Reads all levels of a plain text file into the sink.
pub(super) fn read(lines: &mut Lines, sink: &mut EntrySink) -> ControlFlow<()> {
    TextReader::default().read(lines, sink)
}

/// Reads a text that is known to be digit grids.
pub(super) fn read_digit_grids(lines: &mut Lines, sink: &mut EntrySink) -> ControlFlow<()> {
    let mut reader = TextReader::default();
    reader.list.kind = Some(ListKind::Digits);
    reader.read(lines, sink)
}

impl TextReader {
    fn read(mut self, lines: &mut Lines, sink: &mut EntrySink) -> ControlFlow<()> {
        loop {
            if !self.numbers.is_mid_line() && self.list.read_plain_grids(lines, sink)? {
                self.text_start = lines.offset();
            }
            let placement = if sink.levels > 0 || self.collection.has_level() {
                Placement::AfterLevels
            } else {
                Placement::Alone
            };
            let classifier = LineClassifier {
                options: sink.options,
                placement,
                collection: &self.collection,
                list: &self.list,
                numbers: &mut self.numbers,
                unread: &mut self.unread,
            };
            let Some(start) = classifier.classify(lines) else {
                break;
            };
            let is_text = !matches!(
                start,
                LineStart::Digits(_)
                    | LineStart::Maze
                    | LineStart::Xsb(_)
                    | LineStart::Legend(_)
                    | LineStart::MoveBlock(_)
            );
            self.consume(start, lines, sink)?;
            if !is_text {
                self.text_start = lines.offset();
            } else if lines.offset() - self.text_start > MAX_TEXT_BYTES {
                return self.give_up(lines.number(0), sink);
            }
        }
        self.close(sink)
    }

    /// Consumes the block of lines at the current line, and passes it to the reader for its kind,
    /// which `start` gives.
    #[inline]
    fn consume(
        &mut self,
        start: LineStart,
        lines: &mut Lines,
        sink: &mut EntrySink,
    ) -> ControlFlow<()> {
        let line = lines.number(0);
        match start {
            LineStart::Blank => {
                self.collection.add_blank();
                lines.advance(1);
                if lines.is_interactive() && self.collection.has_level() {
                    self.collection.close(sink)?;
                }
            }
            LineStart::Text => {
                let text = decode(lines.get(0).unwrap_or_default());
                self.collection.add_text(&text, line);
                self.list.add_text(&text);
                if after_rules_key(text.as_bytes()).is_some_and(|rest| rest.contains(&b':')) {
                    sink.stated_rules.add(RulesLine { line, rules: None });
                }
                lines.advance(1);
            }
            LineStart::Rules(length, rules) => {
                let rules = Some(rules);
                sink.stated_rules.add(RulesLine { line, rules });
                self.collection.add_verbatim(lines.seen(0..length));
                self.collection.add_decoration();
                lines.advance(length);
            }
            LineStart::Decoration(length) => {
                self.collection.add_verbatim(lines.seen(0..length));
                self.collection.add_decoration();
                self.list.add_text("");
                lines.advance(length);
            }
            LineStart::Comment(length) => {
                self.collection.add_text("Comment:", line);
                self.collection.add_verbatim(lines.seen(1..length));
                lines.advance(length);
            }
            LineStart::MoveBlock(moves) => self.collection.add_moves(moves, lines),
            LineStart::Digits(item) => {
                self.collection.close(sink)?;
                let numbers = &mut NumberStream::new(lines, &mut self.numbers);
                self.list.read_digits(item, numbers, line, sink)?;
            }
            LineStart::Maze => {
                self.collection.close(sink)?;
                self.list.read_maze(lines, sink)?;
            }
            LineStart::Xsb(block) => {
                self.begin_drawn_board(lines, sink)?;
                let rows = &mut self.rows;
                self.collection
                    .open_level(|entry| block.read(lines, rows, entry));
            }
            LineStart::Legend(mut block) => {
                let beside_the_tags = block
                    .tags
                    .as_mut()
                    .map(|tags| (take(&mut tags.text_before), take(&mut tags.text_after)));
                let (before, after) = beside_the_tags.unwrap_or_default();
                if !before.is_empty() {
                    self.collection.add_text(&before, line);
                }
                self.begin_drawn_board(lines, sink)?;
                lines.advance(block.end);
                let legend = sink
                    .options
                    .legend
                    .as_ref()
                    .expect("it has been read by one");
                self.collection
                    .open_level(|entry| block.read(legend, line, entry));
                if !after.is_empty() {
                    self.collection.add_text(&after, lines.number(0) - 1);
                }
                if lines.is_interactive() {
                    self.collection.close(sink)?;
                }
            }
            LineStart::Unread(length) => {
                let help = match sink.options.legend {
                    Some(_) => {
                        "expected a whole board in the alphabet of the --legend, with each row on one line"
                    }
                    None => "name its alphabet with --legend",
                };
                self.pass_unread_board(length, help, lines, sink)?;
            }
            LineStart::UnreadPost(length) => {
                let help = "read the forum's [soko] blocks with --legend mf8";
                self.pass_unread_board(length, help, lines, sink)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Consumes the `length` lines of a board that cannot be read, and warns of it with `help`.
    fn pass_unread_board(
        &mut self,
        length: usize,
        help: &str,
        lines: &mut Lines,
        sink: &mut EntrySink,
    ) -> ControlFlow<()> {
        let line = lines.number(0);
        self.collection.pass_unread_board(sink)?;
        self.list.add_text("");
        lines.advance(length);
        sink.report_unread(line, help)
    }

    /// Prepares to read a board in XSB or in the user's legend: ends any contest list (boards with
    /// size headers) that was being read, and passes the previous level to `sink`.
    #[inline]
    fn begin_drawn_board(&mut self, lines: &mut Lines, sink: &mut EntrySink) -> ControlFlow<()> {
        self.list.leave(sink)?;
        if self.collection.has_a_title_before_its_first_board() && !lines.is_interactive() {
            let is_level = |lines: &mut Lines, index| start::is_level(lines, index, sink.options);
            self.collection.title_placement = notes::title_placement(lines, is_level);
        }
        self.collection.begin_board(sink)
    }

    /// Passes to `sink` the levels that the contest list reader and the SOK reader still hold.
    fn close(&mut self, sink: &mut EntrySink) -> ControlFlow<()> {
        self.list.leave(sink)?;
        self.collection.close(sink)
    }

    /// Ends the reading after too much text without a level, and records why.
    #[cold]
    fn give_up(&mut self, line: u64, sink: &mut EntrySink) -> ControlFlow<()> {
        self.close(sink)?;
        let limit = MAX_TEXT_BYTES >> 20;
        if sink.levels == 0 {
            let reason = format!("no levels in its first {limit} MiB, {REST_NOT_READ}");
            sink.why_empty = Some(reason);
        } else {
            sink.problem = Some(format!(
                "line {line}: {limit} MiB of text without a level, {REST_NOT_READ}"
            ));
        }
        ControlFlow::Continue(())
    }
}
