//! JSON Lines, and whole JSON documents, which are streamed.

mod answer;
mod board;
mod detect;
mod paths;
mod scanner;
mod survey;

use std::io::{BufRead, BufReader};
use std::ops::ControlFlow;

use self::board::CellJoin;
pub(super) use self::detect::detect;
pub(super) use self::paths::Path;
use self::paths::{BoardField, Place, Walk};
use self::scanner::{Error, Scanner};
pub(super) use self::survey::Survey;
use super::record::{Record, Records};
use super::{FoundFields, warn_of_missing_fields};
use crate::ReadOptions;
use crate::encoding::BYTE_ORDER_MARK;
use crate::lines::Lines;
use crate::sink::EntrySink;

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

/// The board in a text that holds an array.
pub(super) fn board_text(array: &str, options: &ReadOptions) -> Option<Result<String, String>> {
    let mut scanner = Scanner::new(array.as_bytes(), 1);
    let written = scanner.written(CellJoin::of(options)).ok()?;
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
    fn pass(&mut self, record: Record, field: BoardField) -> scanner::Result<()> {
        if let Some(waiting) = self
            .waiting
            .as_mut()
            .filter(|_| field == BoardField::Missing)
        {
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
        join: CellJoin::of(options),
        start: place,
        has_found_an_id: false,
        has_found_a_solution: false,
        fields: layout.known_fields,
        on_record: &mut |record, field| gate.pass(record, field),
    };
    let problem = if layout.has_a_record_a_line {
        let _ = read_lines(lines, place, &mut walk);
        None
    } else {
        read_documents(lines, place, &mut walk).err()
    };
    let found = FoundFields {
        id: walk.has_found_an_id,
        solution: walk.has_found_a_solution,
    };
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
                (walk.on_record)(
                    Record::new(Err(error.to_string()), line),
                    BoardField::Missing,
                )?;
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

/// Reads the rest of the file as a stream of JSON documents. An error gives the line and the cause.
fn read_documents<'a>(
    lines: &mut Lines,
    place: Place<'a>,
    walk: &mut Walk<'a, '_>,
) -> Result<(), String> {
    let start = lines.bytes(BYTE_ORDER_MARK.len());
    let mark = if start.starts_with(BYTE_ORDER_MARK) {
        BYTE_ORDER_MARK.len()
    } else {
        0
    };
    lines.skip_bytes(mark, 0);
    let stream = std::mem::replace(lines, Lines::new(std::io::empty())).into_stream();
    let mut scanner = Scanner::new(BufReader::with_capacity(64 << 10, stream), 1);
    match read_top_level_values(&mut scanner, place, walk) {
        Ok(()) | Err(Error::Stopped) => Ok(()),
        Err(error) => Err(format!("line {}: {error}", scanner.line)),
    }
}

fn read_top_level_values<'a>(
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
