//! Decides from the start of a file whether it is JSON, and in which form.

use super::scanner::{JsonError, JsonScanner};
use super::{JsonLayout, JsonSurvey, is_record};
use crate::ReadOptions;
use crate::dataset::{DatasetDetection, DatasetLayout, HEAD_LINES};
use crate::encoding::BYTE_ORDER_MARK;
use crate::lines::Lines;

/// The number of bytes at the start of a file that are examined to tell JSON from JSON Lines, and
/// to find which field holds the boards.
const SAMPLE_BYTES: usize = 1 << 20;

/// Returns the first two lines near the start of `sample` that are not blank, comments or code
/// fences. Each item is a pair: the line alone, and the sample from the start of that line onward.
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

/// Returns the first two bytes of `text` that are not white space, if they can begin a JSON data
/// set: `{` followed by a quote or `}`, or `[` followed by a quote, `[` or `{`. Returns `None`
/// otherwise.
fn opening_bytes(text: &[u8]) -> Option<[u8; 2]> {
    let mut symbols = text
        .iter()
        .copied()
        .filter(|byte| !byte.is_ascii_whitespace());
    let opening_bytes = [symbols.next()?, symbols.next()?];
    matches!(
        opening_bytes,
        [b'{', b'"' | b'\'' | b'}'] | [b'[', b'[' | b'{' | b'"' | b'\'']
    )
    .then_some(opening_bytes)
}

/// Returns true if a line is exactly one JSON object or array.
fn is_one_value(line: &[u8]) -> bool {
    let mut scanner = JsonScanner::new(line, 1);
    opening_bytes(line).is_some() && scanner.skip().is_ok() && matches!(scanner.peek(), Ok(None))
}

/// Returns true if the first record of `sample` is a string of several lines, as in JSON Lines of
/// bare boards.
fn begins_with_a_string(sample: &[u8]) -> bool {
    let first = first_records(sample).next();
    let line = first.map_or(&[][..], |(line, _)| line.trim_ascii());
    matches!(line, [b'"', .., b'"']) && memchr::memmem::find(line, b"\\n").is_some()
}

/// Decides from a file's start whether it is a JSON data set, and whether it can be read with these
/// `options`. Returns `None` if it is not JSON.
pub(crate) fn detect(lines: &mut Lines, options: &ReadOptions) -> Option<DatasetDetection> {
    if options.field.as_deref() == Some(".") && begins_with_a_string(lines.head()) {
        let layout = JsonLayout {
            is_json_lines: true,
            survey: JsonSurvey::default(),
            known_fields: Vec::new(),
        };
        return Some(DatasetDetection::Readable(DatasetLayout::Json(layout)));
    }
    first_records(lines.head()).find_map(|(_, onward)| opening_bytes(onward))?;
    let is_interactive = lines.is_interactive();
    let mut records = first_records(lines.bytes(SAMPLE_BYTES));
    let (first, document) = records.next()?;
    let survey = opening_bytes(document).map(|_| JsonSurvey::of(document));
    let (start, survey, is_json_lines) = match (survey, records.next()) {
        (Some(survey), _) if !survey.is_malformed => (document, survey, is_one_value(first)),
        // The first record is damaged, or a title.
        (_, Some((second, _))) if second.starts_with(b"{") && is_one_value(second) => {
            (second, JsonSurvey::of(second), true)
        }
        // The JSON is malformed, but the user expects a data set, so its reader reports the error.
        (Some(survey), _) if options.field.is_some() => (document, survey, false),
        _ => return None,
    };
    let has_objects = opening_bytes(start)?.contains(&b'{');
    // Nothing but arrays, in a named alphabet, can only be the boards themselves.
    let is_all_boards = options.legend.is_some()
        && options.field.is_none()
        && !is_interactive
        && !has_objects
        && survey.has_grids()
        && is_all_json(start);
    let layout = JsonLayout {
        is_json_lines,
        survey,
        known_fields: Vec::new(),
    };
    Some(if options.field.is_some() || is_all_boards {
        DatasetDetection::Readable(DatasetLayout::Json(layout))
    } else if has_objects {
        DatasetDetection::Refused(layout.missing_field_message(options))
    } else {
        // Rows in brackets are text that a legend can read.
        let reason = || layout.missing_field_message(options);
        DatasetDetection::PlainText(layout.survey.has_grids().then(reason))
    })
}

/// Returns true if `sample` holds nothing but JSON arrays. The last array may be cut short if the
/// sample is at least half of [`SAMPLE_BYTES`] long, since the file may then go on.
fn is_all_json(sample: &[u8]) -> bool {
    let mut scanner = JsonScanner::new(sample, 1);
    while matches!(scanner.peek(), Ok(Some(b'['))) {
        if let Err(error) = scanner.skip() {
            return matches!(error, JsonError::CutShort) && sample.len() >= SAMPLE_BYTES / 2;
        }
    }
    matches!(scanner.peek(), Ok(None))
}
