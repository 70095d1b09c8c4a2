//! Turns one record of a data set into a level.

use std::ops::ControlFlow;

use puzzlemill_core::game::Game;
use puzzlemill_core::model::{Fault, Reason};

use super::goals::take_goals;
use super::{Pick, RULES_FIELD, json, prose};
use crate::event::LevelOrigin;
use crate::lines::Lines;
use crate::row_number::NumberedRow;
use crate::sink::EntrySink;
use crate::stored::{Spelling, StoredSolution};
use crate::xsb::{XsbRows, numbered};
use crate::{ChosenRules, Entry, Event, Notation, ReadMode, ReadOptions, legend, text};

/// The fields of one CSV, JSON or Parquet record that make a level.
pub(super) struct DatasetRecord {
    /// The board's text, which is empty if the record has none. An error says why the record cannot
    /// be read.
    pub board: Result<String, String>,
    /// The text of the layer with the goals, if the record has one.
    pub goals: Option<String>,
    /// The text of the record's `rules`, as `export` writes them.
    pub rules: Option<String>,
    pub title: Option<String>,
    /// The answer or, if the options say so, the array of answers as JSON.
    pub solution: Option<String>,
    /// The values for [`Entry::kept`].
    pub kept: Vec<Option<String>>,
    /// The line of the file on which the board begins.
    pub line: u64,
    /// Whether the board's rows are lines of the file too.
    pub spans_lines: bool,
}

impl DatasetRecord {
    pub fn new(board: Result<String, String>, line: u64) -> Self {
        Self {
            board,
            goals: None,
            rules: None,
            title: None,
            solution: None,
            kept: Vec::new(),
            line,
            spans_lines: false,
        }
    }
}

/// Parses a text as a single level, written in any way that a data set's field may hold a board.
pub fn read_board(text: &str, options: &ReadOptions) -> Entry {
    let record = DatasetRecord {
        spans_lines: true,
        ..DatasetRecord::new(Ok(text.to_owned()), 1)
    };
    let mut records = RecordReader::default();
    records.read(record, options);
    let mut entry = records.entry;
    entry.number = 1;
    entry.validate();
    entry
}

fn syntax_fault(message: String) -> Box<Fault> {
    Fault::new(Reason::Syntax, message)
}

/// Returns the answers in a solution field's `text`, with `None` for a sample that is missing.
fn answers_in(text: String, options: &ReadOptions) -> Vec<Option<String>> {
    if !options.has_samples {
        return vec![Some(text)];
    }
    // An array of texts that is cut short must not pass for one long reply.
    let is_damaged = text.starts_with("[\"") || text.starts_with("['");
    json::parse_samples(&text).unwrap_or_else(|| vec![(!is_damaged).then_some(text)])
}

/// Turns data set records into levels, and reuses its buffers from one to the next.
#[derive(Default)]
pub(super) struct RecordReader {
    entry: Entry,
    rows: XsbRows,
    /// Whether the last text has an empty line between its rows, as two boards would.
    has_a_blank_row: bool,
}

impl RecordReader {
    /// Parses a record, and passes its level to the sink.
    pub fn emit(&mut self, record: DatasetRecord, sink: &mut EntrySink) -> ControlFlow<()> {
        self.read(record, sink.options);
        sink.origin = LevelOrigin::DataSet;
        sink.emit(&mut self.entry)
    }

    /// Parses a record into the reader's entry.
    fn read(&mut self, record: DatasetRecord, options: &ReadOptions) {
        let line = record.line;
        let line_of = |offset: usize| line + if record.spans_lines { offset as u64 } else { 0 };
        self.entry.begin(Notation::Xsb, line);
        let read = record.board.map_err(syntax_fault).and_then(|text| {
            self.read_field(text, options.field.as_deref(), line_of, options)?;
            self.add_goals(record.goals, options)?;
            self.add_rules(record.rules)
        });
        if let Err(fault) = read {
            self.entry.reject(fault);
        }
        self.entry.title = record.title.unwrap_or_default();
        self.entry.kept = record.kept;
        let spelling = Spelling::Answer(options.actions, options.blocked);
        let answers = record.solution.map(|text| answers_in(text, options));
        for reply in answers.into_iter().flatten() {
            self.entry.solutions.push(StoredSolution::from_reply(
                format!("on line {line}"),
                reply.as_deref(),
                spelling,
                options.extractor.as_ref(),
            ));
        }
    }

    /// Parses the value of the field `name` into the reader's entry. The value is a JSON array, or
    /// a text in which a written-out `\n` is a line break. `line_of` maps the index of a line of
    /// that text to its line in the file.
    fn read_field(
        &mut self,
        text: String,
        name: Option<&str>,
        line_of: impl Fn(usize) -> u64 + Copy,
        options: &ReadOptions,
    ) -> Result<(), Box<Fault>> {
        let listed = text
            .starts_with('[')
            .then(|| json::parse_array_board(&text, options));
        let text = match listed.flatten() {
            Some(rows) => rows.map_err(syntax_fault)?,
            None if text.contains('\\') => text.replace("\\n", "\n"),
            None => text,
        };
        if text.trim().is_empty() {
            let place = name.map(|name| format!(" in the field {name:?}"));
            let place = place.unwrap_or_default();
            return Err(syntax_fault(format!("expected a board{place}")));
        }
        self.read_board(&text, line_of, options);
        let may_have_other_boards = match self.entry.fault {
            Some(_) => self.has_a_blank_row || prose::has_prose(&text, options),
            None => self.has_a_blank_row && self.entry.puzzle.validate().is_err(),
        };
        let boards = match may_have_other_boards {
            true => prose::boards_in(&text, options),
            false => Ok(Vec::new()),
        };
        if boards.as_ref().is_ok_and(Vec::is_empty) {
            return Pick::among(options.pick, 1).map(drop);
        }
        // What was wrong with the whole text says nothing about a board in it.
        self.entry.fault = None;
        let mut boards = boards?;
        let picked = boards.swap_remove(Pick::among(options.pick, boards.len())?);
        self.adopt(picked, line_of);
        Ok(())
    }

    /// Gives the reader's entry the board of `found`, which was read from a field's text.
    /// `line_of` maps the index of a line of that text to its line in the file.
    fn adopt(&mut self, found: Entry, line_of: impl Fn(usize) -> u64) {
        let in_the_file = |line: u64| line_of(line as usize - 1);
        let height = found.puzzle.board.height.max(found.row_lines.len());
        let row_lines = (0..height).map(|row| in_the_file(found.line_of_row(row)));
        self.entry.row_lines = row_lines.collect();
        self.entry.notation = found.notation;
        self.entry.rules = found.rules;
        self.entry.fault = found.fault;
        if let Some(fault) = &mut self.entry.fault {
            fault.line = fault.line.map(in_the_file);
        }
        self.entry.puzzle = found.puzzle;
    }

    /// Gives a curling board the rules that its record states in `text`, if it does.
    fn add_rules(&mut self, text: Option<String>) -> Result<(), Box<Fault>> {
        let text = text.filter(|_| self.entry.puzzle.game == Game::Curling);
        if let Some(rules) = text.as_deref().and_then(ChosenRules::stated_in) {
            let fault = |error| syntax_fault(format!("in the field {RULES_FIELD:?}, {error}"));
            self.entry.rules = rules.map_err(fault)?.or(self.entry.rules);
        }
        Ok(())
    }

    /// Gives the entry's board the goals of the layer `text`, if the options name a field for them.
    fn add_goals(&mut self, text: Option<String>, options: &ReadOptions) -> Result<(), Box<Fault>> {
        let name = options.goals_field.as_deref();
        // A board that was found in prose has been validated without its goals.
        let lacks_goals = |fault: &mut Box<Fault>| {
            name.is_some() && matches!(fault.reason, Reason::CountMismatch | Reason::NoGoal)
        };
        self.entry.fault.take_if(lacks_goals);
        if name.is_none() || self.entry.fault.is_some() {
            return Ok(());
        }
        let options = &options.of_notation();
        let line = self.entry.line;
        let mut layer = Self::default();
        layer.entry.begin(Notation::Xsb, line);
        layer.read_field(text.unwrap_or_default(), name, |_| line, options)?;
        // A layer has no player, and need not be a valid level.
        let has_no_board = layer.entry.puzzle.board.cells.is_empty();
        if let Some(fault) = layer.entry.fault.filter(|_| has_no_board) {
            let message = format!("in the --goals-field, {}", fault.message);
            return Err(Fault::new(fault.reason, message));
        }
        take_goals(&mut self.entry.puzzle.board, &layer.entry.puzzle.board)
    }

    /// Parses a board into the reader's entry. It uses the legend in `options` if there is one, and
    /// otherwise reads a digit grid or XSB, whichever `text` looks like. `line_of` maps the index
    /// of a line of `text` to its line in the file.
    fn read_board(&mut self, text: &str, line_of: impl Fn(usize) -> u64, options: &ReadOptions) {
        if text.contains('\r') {
            let text = text.replace("\r\n", "\n").replace('\r', "\n");
            return self.read_board(&text, line_of, options);
        }
        let mut rows = Vec::with_capacity(32);
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
        rows.extend(ends.scan(0, |start, end| {
            Some(&text[std::mem::replace(start, end + 1)..end])
        }));
        let is_filled = |row: &&str| !row.trim().is_empty();
        rows.truncate(rows.iter().rposition(is_filled).map_or(0, |last| last + 1));
        let first = rows.iter().position(is_filled).unwrap_or(0);
        let rows = &rows[first..];
        self.has_a_blank_row = rows.iter().any(|row| row.is_empty());
        let line_of_row = |row: usize| line_of(first + row);

        if let Some(legend) = &options.legend {
            let lines = rows
                .iter()
                .enumerate()
                .map(|(row, &text)| (line_of_row(row), text));
            let block = legend::LegendBlock::whole(lines, legend);
            if !block.is_plain_xsb(legend) {
                return block.read(legend, self.entry.line, &mut self.entry);
            }
        }
        let is_numeric = |text: &str| text.starts_with(|symbol: char| symbol.is_ascii_digit());
        if is_numeric(text.trim_start()) && !text.contains('#') {
            self.read_digit_grid(text, line_of, options);
        } else {
            self.read_xsb(rows, line_of_row);
        }
    }

    /// Parses XSB rows, which may have row numbers and a line of column numbers. `line_of` maps a
    /// row's index to its line in the file.
    fn read_xsb(&mut self, rows: &[&str], line_of: impl Fn(usize) -> u64) {
        let rulers = rows
            .iter()
            .take_while(|row| numbered::is_ruler(row.as_bytes()))
            .count();
        let numbered = rows[rulers..]
            .iter()
            .map(|row| NumberedRow::of(row.as_bytes()));
        let numbered = numbered.collect::<Option<Vec<_>>>();
        if let Some(numbered) = numbered.filter(|rows| numbered::is_numbering(rows)) {
            return numbered::read(&numbered, |row| line_of(rulers + row), &mut self.entry);
        }
        for (index, row) in rows.iter().enumerate() {
            self.rows
                .add_line(row.as_bytes(), line_of(index), &mut self.entry);
        }
        self.rows.finish(&mut self.entry);
    }

    /// Parses a text that must be exactly one digit grid with its header.
    fn read_digit_grid(
        &mut self,
        text: &str,
        line_of: impl Fn(usize) -> u64,
        options: &ReadOptions,
    ) {
        let mut found = Vec::new();
        let mut collect = |event: Event| {
            if let Event::Level { entry, .. } = event {
                found.push(entry.clone());
            }
            if found.len() > 1 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let options = ReadOptions {
            mode: ReadMode::JudgeOfFile,
            ..options.of_notation()
        };
        let sink = &mut EntrySink::new("", &options, &mut collect);
        let _ = text::read_digit_grids(&mut Lines::new(text.as_bytes()), sink);
        let Ok([grid]) = <[Entry; 1]>::try_from(found) else {
            let message = "expected one contest grid with its header; other alphabets of digits \
                need --legend";
            return self.entry.reject(Fault::new(Reason::Syntax, message));
        };
        self.adopt(grid, line_of);
    }
}
