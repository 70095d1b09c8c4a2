//! Reads drawn boards with the text around them, as XSB and SOK files have them.

mod solutions;

use std::mem::take;
use std::ops::ControlFlow;

use puzzlemill_core::model::{Fault, Reason};

pub(crate) use self::solutions::read_solutions;
use super::emacs;
use super::gap::{GapText, PreviousBoard, TitleCandidate};
use super::moves_title::OpenMoves;
use super::notes::{NoteFields, TitlePlacement, key_and_value, uncommented};
use super::ordering::{self, is_ordering_rule};
use super::verbatim::{NextBoardsLine, TextPosition, VerbatimText, remove_title_and_author};
use crate::Entry;
use crate::encoding::decode;
use crate::sink::EntrySink;

/// The kind of block that the current text follows, which decides what that text describes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum PrecedingBlock {
    /// No block has come yet, so the text describes the pack.
    #[default]
    Beginning,
    Board,
    /// The text follows moves, so a title or an author in it is the solution's.
    Solution,
    /// The text follows a board that has been emitted, or could not be read.
    Other,
}

/// Whether a board follows the text that has been collected.
enum Following<'a> {
    /// A board follows, with the title that a `Title:` line has given it, if any.
    Board {
        title: Option<&'a str>,
        /// Whether the paragraph that touches the board gives its author or game.
        has_keys: bool,
    },
    NoBoard,
}

/// The `Key: value` lines of one paragraph.
#[derive(Default)]
struct KeyParagraph {
    fields: NoteFields,
    /// Whether no blank line stands between the previous board and this paragraph.
    touches_the_board_before: bool,
}

impl KeyParagraph {
    /// Returns true if this paragraph, which touches the next board, gives only that board an
    /// author or a game. One with a `Title:` goes where its title does.
    fn describes_only_the_next(&self) -> bool {
        let fields = &self.fields;
        let has_a_field = fields.author.is_some() || fields.other_game.is_some();
        has_a_field && fields.title.is_none() && !self.touches_the_board_before
    }
}

/// Assembles the levels of a SOK or XSB file from its boards, text and moves, which the caller
/// feeds to it in order.
#[derive(Default)]
pub(crate) struct SokReader {
    /// The fields that describe the whole pack.
    pack: NoteFields,
    pub title_placement: TitlePlacement,
    after: PrecedingBlock,
    /// The last board, which stays open for the notes and moves that follow it.
    entry: Entry,
    /// The open level's fields from the text before its board.
    fields_before: NoteFields,
    /// The open level's fields from the text after its board.
    fields_after: NoteFields,
    /// The title and author that Emacs's lines have given the next board.
    announced: NoteFields,
    /// The title that the text so far offers for the next board.
    heading: Option<TitleCandidate>,
    /// Whether the open level's title is settled, so that a comment after the board cannot replace
    /// it.
    has_firm_title: bool,
    /// The last block of moves. It is stored once the notes after it, which may title it, have
    /// ended.
    open_moves: Option<OpenMoves>,
    gap: GapText,
    verbatim: VerbatimText,
    /// The text at the top of the file, until the first level takes it.
    notice: String,
    /// The lines of the ordering rules that have not been assigned to a level yet.
    rule_lines: Vec<u64>,
    /// The keys of the paragraph that is being read, if it has any.
    paragraph: Option<KeyParagraph>,
    /// The last paragraph with a `Title:`, which may turn out to name the next board.
    titled: Option<KeyParagraph>,
}

impl SokReader {
    /// Returns true if a level is open: its board has been read, but it has not been emitted.
    #[inline]
    pub fn has_level(&self) -> bool {
        matches!(self.after, PrecedingBlock::Board | PrecedingBlock::Solution)
    }

    /// Returns true if no board has come yet, and the text so far has a `Title:` that could name
    /// either the pack or the first board. Returns false if the text ends in a bare line that
    /// serves as that board's title.
    pub fn has_a_title_before_its_first_board(&self) -> bool {
        let has_title = |keys: &KeyParagraph| keys.fields.title.is_some();
        self.after == PrecedingBlock::Beginning
            && !self.gap.ends_in_a_title()
            && self.paragraph.iter().chain(&self.titled).any(has_title)
    }

    #[inline]
    fn previous_board(&self) -> PreviousBoard {
        if !self.has_level() {
            PreviousBoard::Absent
        } else if self.has_firm_title {
            PreviousBoard::Titled
        } else {
            PreviousBoard::Untitled
        }
    }

    /// Adds a blank line, which ends the current paragraph.
    #[inline]
    pub fn add_blank(&mut self) {
        self.end_paragraph();
        self.gap.add_blank();
        self.verbatim.add_line("");
    }

    /// Adds lines to the notes without looking for titles or keys in them.
    pub fn add_verbatim<'a>(&mut self, lines: impl Iterator<Item = &'a [u8]>) {
        lines.for_each(|line| self.verbatim.add_line(&decode(line)));
    }

    /// Records that a horizontal rule or a banner stands here, so that the line above it is not the
    /// next board's title.
    pub fn add_decoration(&mut self) {
        self.gap.add_note("");
    }

    /// Adds a line of text, and takes any title, key or ordering rule from it. `number` is its line
    /// number.
    pub fn add_text(&mut self, line: &str, number: u64) {
        if line.trim().is_empty() {
            return self.add_blank();
        }
        self.verbatim.add_line(line);
        let line = line.trim();
        if line.starts_with("::") {
            return;
        } else if self.take_emacs_field(line) {
            return self.gap.add_note("");
        }
        let comment = uncommented(line);
        let text = comment.unwrap_or(line);
        if is_ordering_rule(text) {
            self.rule_lines.push(number);
        }
        let keyed = key_and_value(text);
        match (keyed, comment) {
            (Some((key, value)), None) => {
                let paragraph = self.paragraph.get_or_insert_with(|| KeyParagraph {
                    touches_the_board_before: !self.gap.has_blank,
                    ..KeyParagraph::default()
                });
                paragraph.fields.set(key, value);
            }
            (Some((key, value)), Some(_)) if self.after == PrecedingBlock::Beginning => {
                self.pack.set(key, value);
            }
            // A key in a comment is ignored, since it may stand before its board as well as after
            // it.
            _ => {}
        }
        match comment {
            Some(comment) => self.gap.add_comment(comment),
            None if keyed.is_some() => self.gap.add_note(line),
            None => self.gap.add_text(line),
        }
    }

    /// Takes the title from a `;LEVEL` line or the author from an `;AUTHOR` line, and returns
    /// whether it did. Directly below a board that needs a title, `;LEVEL` is a plain comment.
    #[inline]
    fn take_emacs_field(&mut self, line: &str) -> bool {
        let touches_the_last = !self.gap.has_blank;
        if let Some(name) = emacs::author_on(line) {
            let mut fields = NoteFields::default();
            fields.set("author", name);
            let looks_back = touches_the_last || self.after == PrecedingBlock::Beginning;
            if looks_back && self.announced.title.is_none() {
                self.add_to_preceding(fields);
            } else {
                self.announced.add(fields);
            }
            return true;
        }
        let names_the_last =
            || touches_the_last && self.previous_board() == PreviousBoard::Untitled;
        let Some(title) = emacs::title_on(line).filter(|_| !names_the_last()) else {
            return false;
        };
        self.announced.title = Some(title.to_owned());
        true
    }

    /// Ends the current paragraph, and gives its title, author and game to the pack or level that
    /// it follows. From a paragraph with a `Title:` onward they are held back instead, since they
    /// may describe the next board.
    #[inline]
    fn end_paragraph(&mut self) {
        let Some(paragraph) = self.paragraph.take() else {
            return;
        };
        match &mut self.titled {
            _ if paragraph.fields.title.is_some() => {
                self.flush_titled();
                self.titled = Some(paragraph);
            }
            Some(titled) => titled.fields.add(paragraph.fields),
            None => self.add_to_preceding(paragraph.fields),
        }
    }

    /// Gives the fields of the paragraph with a `Title:`, which were held back in case they
    /// described the next board, to the pack, board or moves before that paragraph.
    fn flush_titled(&mut self) {
        if let Some(titled) = self.titled.take() {
            self.add_to_preceding(titled.fields);
        }
    }

    /// Gives a title, author and game to whatever the current text follows: the top of the pack, or
    /// the last board. After a block of moves, the title is that block's and the author is dropped.
    fn add_to_preceding(&mut self, fields: NoteFields) {
        match self.after {
            PrecedingBlock::Beginning => self.pack.add(fields),
            PrecedingBlock::Board => self.fields_after.add(fields),
            PrecedingBlock::Solution => {
                if let (Some(moves), Some(title)) = (&mut self.open_moves, &fields.title) {
                    moves.retitle(title);
                }
                self.fields_after.add(fields.game_only());
            }
            PrecedingBlock::Other => {}
        }
    }

    /// Prepares for a new board: decides which of the text above it belongs to it and which to the
    /// previous level, and passes the previous level to `sink`.
    #[inline]
    pub fn begin_board(&mut self, sink: &mut EntrySink) -> ControlFlow<()> {
        let ends_titled = |keys: &KeyParagraph| keys.fields.title.is_some();
        let touches_the_next = self.paragraph.as_ref().is_some_and(ends_titled);
        let is_first = self.after == PrecedingBlock::Beginning;
        let own_keys = self
            .paragraph
            .take_if(|keys| !is_first && keys.describes_only_the_next());
        let has_keys = own_keys.is_some();
        self.end_paragraph();
        let names_the_next = |titled: &mut KeyParagraph| match (
            titled.touches_the_board_before && !is_first,
            touches_the_next,
        ) {
            (false, true) => true,
            (true, false) => false,
            _ => self.title_placement == TitlePlacement::Before,
        };
        let mut fields_before = self
            .titled
            .take_if(names_the_next)
            .unwrap_or_default()
            .fields;
        if let Some(keys) = own_keys {
            fields_before.add(keys.fields);
        }
        if is_first && self.title_placement != TitlePlacement::Before {
            self.pack.add(fields_before.clone());
        }
        let announced = take(&mut self.announced);
        let title = fields_before
            .title
            .as_deref()
            .or(announced.title.as_deref());
        self.emit_level(Following::Board { title, has_keys }, sink)?;
        if let Some(text) = announced.title {
            self.heading = Some(TitleCandidate {
                text,
                is_firm: true,
            });
        }
        self.fields_before = fields_before;
        self.fields_before.author = self.fields_before.author.take().or(announced.author);
        ControlFlow::Continue(())
    }

    /// Opens a new level, whose board `read_board` fills in. Call this after
    /// [`begin_board`](Self::begin_board).
    #[inline]
    pub fn open_level(&mut self, read_board: impl FnOnce(&mut Entry)) {
        read_board(&mut self.entry);
        self.entry.notice = take(&mut self.notice);
        self.after = PrecedingBlock::Board;
        let heading = self.heading.take();
        self.has_firm_title = heading.as_ref().is_some_and(|heading| heading.is_firm);
        self.entry.title = heading.map(|heading| heading.text).unwrap_or_default();
    }

    /// Skips a board that cannot be read. Passes the previous level to `sink`, and drops the
    /// skipped board's title and notes, so that no other board gets them.
    pub fn pass_unread_board(&mut self, sink: &mut EntrySink) -> ControlFlow<()> {
        self.begin_board(sink)?;
        self.after = PrecedingBlock::Other;
        self.heading = None;
        self.verbatim.forget_preamble();
        self.rule_lines.clear();
        self.fields_before = NoteFields::default();
        ControlFlow::Continue(())
    }

    /// Passes the last level to `sink`, unless that has been done. Call this when no more of its
    /// notes can follow, as when another format begins or the file ends.
    #[inline]
    pub fn close(&mut self, sink: &mut EntrySink) -> ControlFlow<()> {
        self.end_paragraph();
        self.emit_level(Following::NoBoard, sink)?;
        self.heading = None;
        self.announced = NoteFields::default();
        self.notice.clear();
        ControlFlow::Continue(())
    }

    /// Splits the text since the last board into that board's notes and the `next` board's title
    /// and notes. Then passes the last board's level to `sink`, if one is waiting.
    #[inline]
    fn emit_level(&mut self, next: Following, sink: &mut EntrySink) -> ControlFlow<()> {
        self.close_moves();
        let trailing;
        (trailing, self.heading) = take(&mut self.gap).split(self.previous_board());
        let heading = self.heading.as_ref().map(|heading| &heading.text[..]);
        let next_line = match next {
            Following::Board { title, has_keys } => {
                let title = title.or(heading).map(NextBoardsLine::Title);
                title.or(has_keys.then_some(NextBoardsLine::Last))
            }
            Following::NoBoard => None,
        };
        let (position, notes) = if self.after == PrecedingBlock::Beginning {
            (TextPosition::TopOfFile, &mut self.notice)
        } else {
            (TextPosition::AfterBoard, &mut self.entry.notes)
        };
        self.verbatim.move_into_notes(next_line, position, notes);
        if !self.rule_lines.is_empty() {
            if position == TextPosition::TopOfFile && matches!(next, Following::Board { .. }) {
                // A rule numbers the boxes of one board, so it is the first level's and not the
                // pack's.
                self.verbatim
                    .prepend_to_preamble(&ordering::take_rules(notes));
            }
            // The other rules stand with the next board's name, and are that board's.
            let own = ordering::rules_in(notes).len().min(self.rule_lines.len());
            self.entry.ignored_rule = self.rule_lines.drain(..own).next();
        }
        if !self.has_level() {
            return ControlFlow::Continue(());
        }
        self.after = PrecedingBlock::Other;
        self.apply_fields(trailing);
        sink.emit(&mut self.entry)
    }

    /// Sets the title and author of the level that is about to be emitted, and marks it invalid if
    /// its notes or the pack's name an unsupported variant such as Hexoban. `trailing` is the
    /// comment directly after the board, which is the title if no `Title:` gives one.
    #[inline]
    fn apply_fields(&mut self, trailing: Option<String>) {
        let mut fields = take(&mut self.fields_before);
        if self.title_placement != TitlePlacement::Before {
            std::mem::swap(&mut fields, &mut self.fields_after);
        }
        fields.add(take(&mut self.fields_after));
        if let Some(title) = fields.title.or(trailing) {
            self.entry.title = title;
        }
        let author = fields.author.or_else(|| self.pack.author.clone());
        self.entry.author = author.unwrap_or_default();
        remove_title_and_author(&mut self.entry.notes, &self.entry.title, &self.entry.author);
        if let Some(game) = fields.other_game.or(self.pack.other_game).flatten() {
            self.entry.fault = None;
            self.entry.reject(Fault::new(
                Reason::UnsupportedVariant,
                format!("expected Sokoban, found a level marked as {game}"),
            ));
        }
    }
}
