//! Turns one record of a data set into a level.

use std::ops::ControlFlow;

use puzzlemill_core::model::{Fault, Reason};

use super::json;
use crate::event::LevelOrigin;
use crate::lines::Lines;
use crate::row_number::NumberedRow;
use crate::sink::EntrySink;
use crate::stored::{Spelling, StoredSolution};
use crate::xsb::{XsbRows, numbered};
use crate::{Entry, Event, Notation, ReadMode, ReadOptions, legend, text};

/// The fields of one CSV, JSON or Parquet record that make a level.
pub(super) struct DatasetRecord {
    /// The board's text, which is empty if the record has none. An error says why the record cannot
    /// be read.
    pub board: Result<String, String>,
    pub title: Option<String>,
    pub solution: Option<String>,
    /// The line of the file on which the board begins.
    pub line: u64,
    /// Whether the board's rows are lines of the file too.
    pub spans_lines: bool,
}

impl DatasetRecord {
    pub fn new(board: Result<String, String>, line: u64) -> Self {
        Self {
            board,
            title: None,
            solution: None,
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

/// Returns the board in a data set's field as text with one row on each line. A JSON array is
/// converted to rows, and each written-out `\n` in other text becomes a line break. An error says
/// why an array is not a board.
fn unwrapped(text: String, options: &ReadOptions) -> Result<String, String> {
    let listed = text
        .starts_with('[')
        .then(|| json::parse_array_board(&text, options));
    match listed.flatten() {
        Some(rows) => rows,
        None if text.contains('\\') => Ok(text.replace("\\n", "\n")),
        None => Ok(text),
    }
}

/// Turns data set records into levels, and reuses its buffers from one to the next.
#[derive(Default)]
pub(super) struct RecordReader {
    entry: Entry,
    rows: XsbRows,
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
        match record.board.and_then(|text| unwrapped(text, options)) {
            Ok(text) if !text.trim().is_empty() => self.read_board(&text, line_of, options),
            Ok(_) => {
                let message = match &options.field {
                    Some(field) => format!("expected a board in the field {field:?}"),
                    None => "expected a board".to_owned(),
                };
                self.entry.reject(Fault::new(Reason::Syntax, message));
            }
            Err(message) => self.entry.reject(Fault::new(Reason::Syntax, message)),
        }
        self.entry.title = record.title.unwrap_or_default();
        if let Some(text) = record.solution {
            self.entry.solutions.push(StoredSolution {
                place: format!("on line {line}"),
                text: text.into_bytes(),
                spelling: Spelling::Answer(options.actions, options.blocked),
            });
        }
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
            game: options.game,
            mode: ReadMode::JudgeOfFile,
            ..ReadOptions::default()
        };
        let sink = &mut EntrySink::new("", &options, &mut collect);
        let _ = text::read_digit_grids(&mut Lines::new(text.as_bytes()), sink);
        let Ok([mut grid]) = <[Entry; 1]>::try_from(found) else {
            let message = "expected one contest grid with its header; other alphabets of digits \
                need --legend";
            return self.entry.reject(Fault::new(Reason::Syntax, message));
        };
        let height = grid.puzzle.board.height.max(grid.row_lines.len());
        let line_of_row = |row| line_of(grid.line_of_row(row) as usize - 1);
        grid.row_lines = (0..height).map(line_of_row).collect();
        grid.line = self.entry.line;
        self.entry = grid;
    }
}
