//! Reads JSON Lines and whole JSON documents. Both are streamed.

mod answer;
mod board;
mod copy;
mod detect;
pub(super) mod paths;
mod scanner;
mod survey;
mod walker;

use std::io::{BufRead, BufReader};
use std::ops::ControlFlow;

use self::board::CellJoin;
pub(super) use self::detect::detect;
use self::paths::FieldPaths;
use self::scanner::{JsonError, JsonScanner};
pub(super) use self::survey::JsonSurvey;
use self::walker::{BoardField, PathWalker};
use super::record::{DatasetRecord, RecordReader};
use super::{FoundFields, RULES_FIELD, missing_field_message, rules_field, warn_of_missing_fields};
use crate::ReadOptions;
use crate::encoding::BYTE_ORDER_MARK;
use crate::lines::Lines;
use crate::sink::EntrySink;

/// The number of records after which reading gives up if none of them has had the board's field
/// (`--field`).
const MAX_RECORDS_WITHOUT_FIELD: usize = 1000;

/// What is known about a JSON data set before its records are read.
pub(crate) struct JsonLayout {
    /// Whether each line is a record of its own, so that damage costs only its line.
    pub(super) is_json_lines: bool,
    /// The survey of the file's start, which suggests a field if no record has the board's.
    pub(super) survey: JsonSurvey,
    /// The fields that the file is known to have before its records are read.
    pub(super) known_fields: Vec<String>,
}

impl JsonLayout {
    /// Returns the message for a file in which `options` find no board.
    fn missing_field_message(&self, options: &ReadOptions) -> String {
        let kind = if self.is_json_lines {
            "JSON Lines"
        } else {
            "JSON"
        };
        missing_field_message(kind, options.field.as_deref(), &self.survey.hint(options))
    }
}

/// Returns true if a line could hold a record. Blank lines, comments and Markdown code fences
/// cannot.
fn is_record(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let is_remark = |start: &&str| line.starts_with(start.as_bytes());
    !line.is_empty() && !["# ", "//", "```"].iter().any(is_remark)
}

/// Parses `array`, the text of a JSON array of rows or cells, into the text of a board. Returns
/// `None` if `array` is not exactly one JSON value. The error says why the array is not a board.
pub(super) fn parse_array_board(
    array: &str,
    options: &ReadOptions,
) -> Option<Result<String, String>> {
    let mut scanner = JsonScanner::new(array.as_bytes(), 1);
    let board_text = scanner.board_text(CellJoin::of(options)).ok()?;
    let is_all = matches!(scanner.peek(), Ok(None));
    is_all.then(|| board_text.into_board())
}

/// Parses `array`, the text of an array, into the answers that it holds, with `None` for each
/// `null`. The commas may be missing, as numpy prints it. Returns `None` if `array` is not exactly
/// one array.
pub(super) fn parse_samples(array: &str) -> Option<Vec<Option<String>>> {
    let mut scanner = JsonScanner::new(array.as_bytes(), 1);
    scanner.eat(b'[').ok().filter(|&is_open| is_open)?;
    let mut samples = Vec::new();
    while !scanner.eat(b']').ok()? {
        samples.push(scanner.answer().ok()?);
        scanner.eat(b',').ok()?;
    }
    matches!(scanner.peek(), Ok(None)).then_some(samples)
}

/// A filter in front of the sink that holds records back until one of them has the board's field
/// (`--field`), so that a file without that field gives no levels.
struct RecordGate<'s, 'a, 'l> {
    sink: &'s mut EntrySink<'a, 'l>,
    records: RecordReader,
    /// The records that are held back, or `None` once one has had the field.
    waiting: Option<Vec<DatasetRecord>>,
    /// Whether the listener has stopped the reading.
    is_stopped: bool,
}

impl RecordGate<'_, '_, '_> {
    /// Passes a record to the sink, after any that were held back. If no record so far has had the
    /// board's field, holds this one back instead. Fails with [`JsonError::Stopped`] if the sink
    /// stops the reading, or once [`MAX_RECORDS_WITHOUT_FIELD`] records are held back.
    fn pass(&mut self, record: DatasetRecord, field: BoardField) -> scanner::Result<()> {
        if let Some(waiting) = self
            .waiting
            .as_mut()
            .filter(|_| field == BoardField::Missing)
        {
            waiting.push(record);
            let goes_on = waiting.len() < MAX_RECORDS_WITHOUT_FIELD;
            return goes_on.then_some(()).ok_or(JsonError::Stopped);
        }
        let mut records = self.waiting.take().into_iter().flatten().chain([record]);
        let flow = records.try_for_each(|record| self.records.emit(record, self.sink));
        self.is_stopped = flow.is_break();
        flow.continue_value().ok_or(JsonError::Stopped)
    }
}

/// Reads each record of a JSON data set as one level.
pub(super) fn read(layout: JsonLayout, lines: &mut Lines, sink: &mut EntrySink) -> ControlFlow<()> {
    let options = sink.options;
    let mut gate = RecordGate {
        sink,
        records: RecordReader::default(),
        waiting: Some(Vec::new()),
        is_stopped: false,
    };
    let rules_path = rules_field(options);
    let without_rules = &FieldPaths::of(options);
    let paths = &without_rules.clone().with_rules(&rules_path);
    let mut walker = PathWalker {
        options,
        outer_copies: Vec::new(),
        start: paths,
        has_found_an_id: false,
        has_found_a_solution: false,
        fields: layout.known_fields.clone(),
        on_record: &mut |record, field| gate.pass(record, field),
    };
    let problem = if layout.is_json_lines && options.field.is_some() {
        let _ = read_lines(lines, [without_rules, paths], &mut walker);
        None
    } else {
        read_documents(lines, paths, &mut walker).err()
    };
    let found = FoundFields {
        id: walker.has_found_an_id,
        solution: walker.has_found_a_solution,
    };
    let fields = walker.fields;
    if gate.is_stopped {
        return ControlFlow::Break(());
    }
    sink.problem = problem;
    if sink.levels > 0 {
        return warn_of_missing_fields(found, 1, &fields, sink);
    }
    sink.why_empty = Some(layout.missing_field_message(options));
    ControlFlow::Continue(())
}

/// Reads JSON Lines. A line with a syntax error becomes an invalid level.
fn read_lines<'a>(
    lines: &mut Lines,
    [without_rules, with_rules]: [&'a FieldPaths<'a>; 2],
    walker: &mut PathWalker<'a, '_>,
) -> scanner::Result<()> {
    // To look for the word is quicker than to follow one more path.
    let rules = memchr::memmem::Finder::new(RULES_FIELD);
    loop {
        let line = lines.number(0);
        let Some(text) = lines.get(0) else {
            return Ok(());
        };
        if is_record(text) {
            let paths = rules.find(text).map_or(without_rules, |_| with_rules);
            walker.start = paths;
            let mut scanner = JsonScanner::new(text, line);
            let error = match read_values(&mut scanner, paths, walker) {
                Err(JsonError::Stopped) => return Err(JsonError::Stopped),
                ended => ended.err(),
            };
            if let Some(error) = error {
                (walker.on_record)(
                    DatasetRecord::new(Err(error.to_string()), line),
                    BoardField::Missing,
                )?;
            }
        }
        lines.advance(1);
    }
}

/// Reads the record on one line of JSON Lines. If more records follow on the same line, as when a
/// line break has been lost, reads those too.
fn read_values<'a>(
    scanner: &mut JsonScanner<&[u8]>,
    paths: &FieldPaths<'a>,
    walker: &mut PathWalker<'a, '_>,
) -> scanner::Result<()> {
    loop {
        if !matches!(scanner.peek()?, Some(b'{' | b'[' | b'"')) {
            return Err(JsonError::Syntax("an object"));
        }
        walker.record(scanner, paths, None)?;
        if scanner.peek()?.is_none() || scanner.eat(b',')? && scanner.peek()?.is_none() {
            return Ok(());
        }
    }
}

/// Reads the rest of the file as a stream of JSON documents. An error gives the line and the cause.
fn read_documents<'a>(
    lines: &mut Lines,
    paths: &FieldPaths<'a>,
    walker: &mut PathWalker<'a, '_>,
) -> Result<(), String> {
    let start = lines.bytes(BYTE_ORDER_MARK.len());
    let mark = if start.starts_with(BYTE_ORDER_MARK) {
        BYTE_ORDER_MARK.len()
    } else {
        0
    };
    lines.skip_bytes(mark, 0);
    let stream = std::mem::replace(lines, Lines::new(std::io::empty())).into_stream();
    let mut scanner = JsonScanner::new(BufReader::with_capacity(64 << 10, stream), 1);
    match read_top_level_values(&mut scanner, paths, walker) {
        Ok(()) | Err(JsonError::Stopped) => Ok(()),
        Err(error) => Err(format!("line {}: {error}", scanner.line)),
    }
}

/// Reads objects and arrays up to the end of the input, skipping comments and code fences between
/// them.
fn read_top_level_values<'a>(
    scanner: &mut JsonScanner<impl BufRead>,
    paths: &FieldPaths<'a>,
    walker: &mut PathWalker<'a, '_>,
) -> scanner::Result<()> {
    while let Some(symbol) = scanner.peek()? {
        match symbol {
            b'{' | b'[' => walker.record(scanner, paths, None)?,
            b'#' | b'/' | b'`' | 0x1A => scanner.skip_line()?,
            _ => return Err(JsonError::Syntax("nothing after the end")),
        }
    }
    Ok(())
}
