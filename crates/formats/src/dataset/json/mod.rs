//! JSON Lines, and whole JSON documents, which are streamed.

mod answer;
mod board;
mod paths;
mod scanner;
mod survey;

use std::io::{BufRead, BufReader};
use std::ops::ControlFlow;

pub(super) use self::paths::Path;
use self::paths::{Place, Walk};
use self::scanner::{Error, Scanner};
pub(super) use self::survey::Survey;
use super::record::{Record, Records};
use super::{Dataset, HEAD_LINES, warn_of_missing_fields, without_the_field};
use crate::ReadOptions;
use crate::encoding::BYTE_ORDER_MARK;
use crate::lines::Lines;
use crate::sink::EntrySink;

/// How much of a file shows what it is, and where its boards lie.
const SAMPLE_BYTES: usize = 1 << 20;
/// If none of so many records has the field, the file is taken to be another kind of data set.
const RECORDS_WITHOUT_THE_FIELD: usize = 1000;

pub(crate) struct Layout {
    /// If so, damage costs only its line.
    pub(super) has_a_record_a_line: bool,
    /// What to say if no record has the field.
    pub(super) without_the_field: String,
    /// The fields that the file is known to have before its records are read.
    pub(super) known_fields: Vec<String>,
}

/// Blank lines, comments and the fences of a Markdown block are not.
fn is_record(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let is_remark = |start: &&str| line.starts_with(start.as_bytes());
    !line.is_empty() && !["# ", "//", "```"].iter().any(is_remark)
}

/// The first two lines that could be records, each with all that follows it.
fn first_records(sample: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut rest = sample.strip_prefix(BYTE_ORDER_MARK).unwrap_or(sample);
    let lines = std::iter::from_fn(move || {
        let onward = rest;
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        rest = rest.get(length + 1..).unwrap_or_default();
        (!onward.is_empty()).then_some((&onward[..length], onward))
    });
    lines
        .take(2 * HEAD_LINES)
        .filter(|(line, _)| is_record(line))
        .take(2)
}

/// The first two signs, if JSON that holds boards can begin so.
fn opening(text: &[u8]) -> Option<[u8; 2]> {
    let mut signs = text
        .iter()
        .copied()
        .filter(|byte| !byte.is_ascii_whitespace());
    let opening = [signs.next()?, signs.next()?];
    matches!(
        opening,
        [b'{', b'"' | b'\'' | b'}'] | [b'[', b'[' | b'{' | b'"' | b'\'']
    )
    .then_some(opening)
}

fn is_one_value(line: &[u8]) -> bool {
    let mut scanner = Scanner::new(line, 1);
    opening(line).is_some() && scanner.skip().is_ok() && matches!(scanner.peek(), Ok(None))
}

pub(super) fn detect(lines: &mut Lines, options: &ReadOptions) -> Option<Dataset> {
    first_records(lines.head()).find_map(|(_, onward)| opening(onward))?;
    let is_dialogue = lines.is_dialogue();
    let mut records = first_records(lines.bytes(SAMPLE_BYTES));
    let (first, document) = records.next()?;
    let survey = opening(document).map(|_| Survey::of(document));
    let (start, survey, has_a_record_a_line) = match (survey, records.next()) {
        (Some(survey), _) if !survey.is_malformed => (document, survey, is_one_value(first)),
        // The first record is damaged, or a title.
        (_, Some((second, _))) if second.starts_with(b"{") && is_one_value(second) => {
            (second, Survey::of(second), true)
        }
        // Reading it will name the fault.
        (Some(survey), _) if options.field.is_some() => (document, survey, false),
        _ => return None,
    };
    let kind = if has_a_record_a_line {
        "JSON Lines"
    } else {
        "JSON"
    };
    let field = options.field.as_deref();
    let reason = without_the_field(kind, field, &survey.hint(options.legend.is_some()));
    let has_objects = opening(start)?.contains(&b'{');
    // Nothing but arrays, in a named alphabet, can only be the boards themselves.
    let is_all_boards = options.legend.is_some()
        && !is_dialogue
        && !has_objects
        && survey.has_boards()
        && is_all_json(start);
    Some(if field.is_some() || is_all_boards {
        Dataset::Readable(super::Layout::Json(Layout {
            has_a_record_a_line: has_a_record_a_line && field.is_some(),
            without_the_field: reason,
            known_fields: Vec::new(),
        }))
    } else if has_objects {
        Dataset::Closed(reason)
    } else {
        // Rows in brackets are text that a legend can read.
        Dataset::Unlikely(survey.has_boards().then_some(reason))
    })
}

/// Whether a sample is one array or more, of which the last may be cut short.
fn is_all_json(sample: &[u8]) -> bool {
    let mut scanner = Scanner::new(sample, 1);
    while matches!(scanner.peek(), Ok(Some(b'['))) {
        if let Err(error) = scanner.skip() {
            return matches!(error, Error::CutShort) && sample.len() >= SAMPLE_BYTES / 2;
        }
    }
    matches!(scanner.peek(), Ok(None))
}

fn separates_cells(options: &ReadOptions) -> bool {
    options
        .legend
        .as_ref()
        .is_some_and(|legend| !legend.is_xsb())
}

/// The board in a text that holds an array.
pub(super) fn board_text(array: &str, options: &ReadOptions) -> Option<Result<String, String>> {
    let mut scanner = Scanner::new(array.as_bytes(), 1);
    let written = scanner.written(separates_cells(options)).ok()?;
    let is_all = matches!(scanner.peek(), Ok(None));
    is_all.then(|| written.into_board())
}

/// Holds records back until one has the field.
struct Gate<'s, 'a, 'l> {
    sink: &'s mut EntrySink<'a, 'l>,
    records: Records,
    /// Absent once one has had it.
    waiting: Option<Vec<Record>>,
    is_broken_off: bool,
}

impl Gate<'_, '_, '_> {
    fn pass(&mut self, record: Record, has_the_field: bool) -> scanner::Result<()> {
        if let Some(waiting) = self.waiting.as_mut().filter(|_| !has_the_field) {
            waiting.push(record);
            let goes_on = waiting.len() < RECORDS_WITHOUT_THE_FIELD;
            return goes_on.then_some(()).ok_or(Error::Stopped);
        }
        let mut records = self.waiting.take().into_iter().flatten().chain([record]);
        let flow = records.try_for_each(|record| self.records.emit(record, self.sink));
        self.is_broken_off = flow.is_break();
        flow.continue_value().ok_or(Error::Stopped)
    }
}

pub(super) fn read(layout: Layout, lines: &mut Lines, sink: &mut EntrySink) -> ControlFlow<()> {
    let options = sink.options;
    let mut gate = Gate {
        sink,
        records: Records::default(),
        waiting: Some(Vec::new()),
        is_broken_off: false,
    };
    let place = Place {
        board: Some(Path::new(options.field.as_deref().unwrap_or("."))),
        id: options.id_field.as_deref().map(Path::new),
        solution: options.solution_field.as_deref().map(Path::new),
    };
    let mut walk = Walk {
        separates_cells: separates_cells(options),
        start: place,
        has_found_an_id: false,
        has_found_a_solution: false,
        fields: layout.known_fields,
        on_record: &mut |record, has_the_field| gate.pass(record, has_the_field),
    };
    let mut problem = None;
    if layout.has_a_record_a_line {
        let _ = read_lines(lines, place, &mut walk);
    } else {
        let start = lines.bytes(BYTE_ORDER_MARK.len());
        let mark = if start.starts_with(BYTE_ORDER_MARK) {
            BYTE_ORDER_MARK.len()
        } else {
            0
        };
        lines.skip_bytes(mark, 0);
        let stream = std::mem::replace(lines, Lines::new(std::io::empty())).into_stream();
        let mut scanner = Scanner::new(BufReader::with_capacity(64 << 10, stream), 1);
        problem = match read_document(&mut scanner, place, &mut walk) {
            Ok(()) | Err(Error::Stopped) => None,
            Err(error) => Some(format!("line {}: {error}", scanner.line)),
        };
    }
    let found = [walk.has_found_an_id, walk.has_found_a_solution];
    let fields = walk.fields;
    if gate.is_broken_off {
        return ControlFlow::Break(());
    }
    sink.problem = problem;
    sink.why_empty = Some(layout.without_the_field);
    if sink.levels > 0 {
        warn_of_missing_fields(found, 1, &fields, sink)?;
    }
    ControlFlow::Continue(())
}

fn read_lines<'a>(
    lines: &mut Lines,
    place: Place<'a>,
    walk: &mut Walk<'a, '_>,
) -> scanner::Result<()> {
    loop {
        let line = lines.number(0);
        let Some(text) = lines.get(0) else {
            return Ok(());
        };
        if is_record(text) {
            let mut scanner = Scanner::new(text, line);
            let error = match read_values(&mut scanner, place, walk) {
                Err(Error::Stopped) => return Err(Error::Stopped),
                ended => ended.err(),
            };
            if let Some(error) = error {
                (walk.on_record)(Record::new(Err(error.to_string()), line), false)?;
            }
        }
        lines.advance(1);
    }
}

/// A line's record, and any that a lost line end has joined to it.
fn read_values<'a>(
    scanner: &mut Scanner<&[u8]>,
    place: Place<'a>,
    walk: &mut Walk<'a, '_>,
) -> scanner::Result<()> {
    loop {
        if !matches!(scanner.peek()?, Some(b'{' | b'[' | b'"')) {
            return Err(Error::Syntax("an object"));
        }
        walk.record(scanner, place, None)?;
        if scanner.peek()?.is_none() || scanner.eat(b',')? && scanner.peek()?.is_none() {
            return Ok(());
        }
    }
}

fn read_document<'a>(
    scanner: &mut Scanner<impl BufRead>,
    place: Place<'a>,
    walk: &mut Walk<'a, '_>,
) -> scanner::Result<()> {
    while let Some(sign) = scanner.peek()? {
        match sign {
            b'{' | b'[' => walk.record(scanner, place, None)?,
            b'#' | b'/' | b'`' | 0x1A => scanner.skip_line()?,
            _ => return Err(Error::Syntax("nothing after the end")),
        }
    }
    Ok(())
}
