//! Writes `levels.csv`. A row is mostly numbers and codes, so only text that needs quoting goes
//! through the csv crate.

use std::borrow::Cow;

use super::Record;
use super::scalar::{write_count, write_scalar};
use crate::library::record::{FIELDS, FieldValue, FieldVisitor};

/// Returns the line of column names, with its line break.
pub(super) fn header() -> String {
    FIELDS.join(",") + "\n"
}

/// Appends the record as one CSV line.
pub(super) fn write(record: &Record, into: &mut Vec<u8>) {
    record.visit(&mut CsvCells(into));
    into.pop();
    into.push(b'\n');
}

/// Puts a `'` before a cell that a spreadsheet would run as a formula. A lone `-`, the name of
/// standard input, is left as it is.
pub(super) fn escape_formula(cell: &str) -> Cow<'_, str> {
    let is_formula =
        cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula && cell != "-" {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}

/// A visitor that appends each field as a CSV cell, followed by a comma.
struct CsvCells<'a>(&'a mut Vec<u8>);

impl FieldVisitor for CsvCells<'_> {
    #[inline(always)]
    fn field(&mut self, _: &'static str, value: FieldValue) {
        match value {
            FieldValue::Plain(text) => self.0.extend_from_slice(text),
            FieldValue::Text(text) => write_text(text, self.0),
            FieldValue::Place(file, level) if is_plain(file) => {
                self.0.extend_from_slice(file.as_bytes());
                self.0.push(b':');
                write_count(level, self.0);
            }
            FieldValue::Place(file, level) => write_text(&format!("{file}:{level}"), self.0),
            scalar => write_scalar(scalar, self.0),
        }
        self.0.push(b',');
    }
}

/// Returns true if `text` certainly needs neither quoting nor escaping as a formula.
#[inline]
fn is_plain(text: &str) -> bool {
    let starts_well = text
        .bytes()
        .next()
        .is_some_and(|first| first.is_ascii_alphanumeric() || first == b'/' || first == b'.');
    starts_well
        && !text.bytes().fold(false, |found, byte| {
            found | (byte < b' ') | (byte == b',') | (byte == b'"')
        })
}

/// Appends user text as one cell, quoted and escaped as needed.
fn write_text(text: &str, into: &mut Vec<u8>) {
    if is_plain(text) {
        return into.extend_from_slice(text.as_bytes());
    }
    let mut writer = csv::WriterBuilder::new()
        .buffer_capacity(256)
        .from_writer(&mut *into);
    writer
        .write_record([escape_formula(text).as_bytes()])
        .expect("writing to memory does not fail");
    drop(writer);
    into.pop();
}
