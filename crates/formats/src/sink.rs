//! The last steps that every reader shares: validating a level, numbering it and reporting it.

use std::ops::ControlFlow;

use puzzlemill_core::game::Game;

use super::dataset::is_missing_field_message;
use super::text::stated_rules::StatedRules;
use super::{
    Answers, Entry, Event, LevelOrigin, Listener, Notation, ReadMode, ReadOptions, Trouble,
    Warning, WarningCode,
};

/// The most warnings in one file that each point at some text that looks like a board but was not
/// read. One more warning covers all further such boards.
const MAX_UNREAD_BOARD_WARNINGS: u64 = 100;

/// Receives the levels and problems that the readers find in one file, and passes them to the
/// listener.
pub(super) struct EntrySink<'a, 'l> {
    pub options: &'a ReadOptions,
    /// The number of levels that have been emitted.
    pub levels: u64,
    /// The kind of file that those levels come from.
    pub origin: LevelOrigin,
    /// The answer file beside this file, if one was asked for and found.
    pub answers: Option<Answers>,
    pub stated_rules: StatedRules,
    /// Each kind of departure from the strict contest format, with its first line.
    pub deviations: Vec<(u64, &'static str)>,
    /// Whether the input is read for `judge`, and has had the `0 0` that ends it.
    pub is_past_the_end: bool,
    /// The reason why the file cannot be read in full, if there is one.
    pub problem: Option<String>,
    /// The message to report if the file turns out to have no level.
    pub why_empty: Option<String>,
    /// The number of boards that were noticed but could not be read.
    unread_boards: u64,
    file: &'a str,
    listener: &'a mut Listener<'l>,
    /// The first level waits here until it is known whether it is the only one, and so may have a
    /// solution file.
    first: Option<Entry>,
}

impl<'a, 'l> EntrySink<'a, 'l> {
    pub fn new(file: &'a str, options: &'a ReadOptions, listener: &'a mut Listener<'l>) -> Self {
        Self {
            options,
            levels: 0,
            origin: LevelOrigin::Text,
            answers: None,
            stated_rules: StatedRules::default(),
            deviations: Vec::new(),
            is_past_the_end: false,
            problem: None,
            why_empty: None,
            unread_boards: 0,
            file,
            listener,
            first: None,
        }
    }

    /// Validates and numbers a level, and passes it to the listener. A file's first level is held
    /// back until a second level or [`release_first`](Self::release_first), unless the input is
    /// read for `judge` or an unread board came before it. For `judge`, a level after the closing
    /// `0 0` stops the reading instead.
    #[inline]
    pub fn emit(&mut self, entry: &mut Entry) -> ControlFlow<()> {
        if self.is_past_the_end {
            return self.stop_after_end_mark(entry.line);
        }
        if !self.stated_rules.is_empty() && entry.puzzle.game == Game::Curling {
            self.apply_stated_rules(entry)?;
        }
        entry.validate();
        self.levels += 1;
        entry.number = self.levels;
        entry.expected = self
            .answers
            .as_mut()
            .filter(|_| entry.notation == Notation::Digits)
            .and_then(Answers::next_expected);
        if self.levels == 1 && self.unread_boards == 0 && !self.options.mode.is_judge() {
            self.first = Some(entry.clone());
            return ControlFlow::Continue(());
        }
        if self.levels == 2 {
            self.release_first(|_| {})?;
        }
        (self.listener)(Event::Level {
            file: self.file,
            entry,
        })
    }

    /// Gives a curling board the rules that its file states above it.
    fn apply_stated_rules(&mut self, entry: &mut Entry) -> ControlFlow<()> {
        if let Some((line, message)) = self.stated_rules.apply(entry) {
            self.warn(line, WarningCode::IgnoredRule, message.to_owned())?;
        }
        if let Some(line) = self.stated_rules.line_in_force()
            && entry.notation == Notation::Digits
        {
            self.note_deviation(line, "a line states the rules");
        }
        ControlFlow::Continue(())
    }

    /// Passes a warning about this line to the listener.
    pub fn warn(&mut self, line: u64, code: WarningCode, message: String) -> ControlFlow<()> {
        let warning = Warning {
            line,
            code,
            message,
        };
        (self.listener)(Event::Warning {
            file: self.file,
            warning,
        })
    }

    /// Warns that the text at `line` looks like a board but was not read. `help` tells the user
    /// what to do about it.
    pub fn report_unread(&mut self, line: u64, help: &str) -> ControlFlow<()> {
        if self.is_past_the_end {
            return self.stop_after_end_mark(line);
        }
        self.release_first(|_| {})?;
        self.unread_boards += 1;
        let message = match self.unread_boards {
            ..=MAX_UNREAD_BOARD_WARNINGS => {
                format!("this looks like a board, but was not read and has no number; {help}")
            }
            count if count == MAX_UNREAD_BOARD_WARNINGS + 1 => {
                format!("from here on, boards that were not read go unnamed; {help}")
            }
            _ => return ControlFlow::Continue(()),
        };
        let is_explained = self
            .why_empty
            .as_deref()
            .is_some_and(is_missing_field_message);
        if self.unread_boards == 1 && !is_explained {
            self.why_empty = Some(format!(
                "no levels, but line {line} looks like a board; {help}"
            ));
        }
        self.warn(line, WarningCode::UnreadBoards, message)
    }

    /// Records that a list's closing `0 0` has been read, after which the `judge` command accepts
    /// no more boards. Returns `Break` if `judge` is reading a pipe, since it must not wait for
    /// more input.
    pub fn pass_end_mark(&mut self) -> ControlFlow<()> {
        self.is_past_the_end = self.options.mode.is_judge();
        self.stated_rules.has_passed_an_end_mark = true;
        if self.options.mode == ReadMode::JudgeOfPipe {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// Reports to the listener that the board at `line` is not judged because it follows the
    /// closing `0 0`. Always returns `Break`.
    #[cold]
    fn stop_after_end_mark(&mut self, line: u64) -> ControlFlow<()> {
        let reason = format!("line {line}: boards after the closing 0 0 are not judged");
        (self.listener)(Event::End {
            file: self.file,
            ending: Trouble::Skipped(reason).into(),
        })?;
        ControlFlow::Break(())
    }

    /// If the file's first level is still held back, calls `amend` on it and passes it to the
    /// listener. That level is held back so that, if it is the file's only level, the solutions of
    /// a `.sol` file can be added to it.
    pub fn release_first(&mut self, amend: impl FnOnce(&mut Entry)) -> ControlFlow<()> {
        let Some(mut entry) = self.first.take() else {
            return ControlFlow::Continue(());
        };
        amend(&mut entry);
        (self.listener)(Event::Level {
            file: self.file,
            entry: &entry,
        })
    }

    /// Records that `line` departs from the strict contest format in the way that `what` describes.
    /// Does nothing if the same `what` has been recorded before.
    pub fn note_deviation(&mut self, line: u64, what: &'static str) {
        if self.deviations.iter().all(|&(_, known)| known != what) {
            self.deviations.push((line, what));
        }
    }
}
