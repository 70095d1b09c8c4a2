//! Data sets in CSV, JSON and Parquet, with a board in one field of each record.

mod csv;
mod json;
#[cfg(feature = "parquet")]
pub(super) mod parquet;
mod record;

use std::ops::ControlFlow;

pub(crate) use self::record::read_board;
use super::lines::Lines;
use super::sink::EntrySink;
use super::{ReadOptions, WarningCode};

/// How far down a header or a first record is looked for.
const HEAD_LINES: usize = 30;

/// What a file's first lines say.
pub(super) enum Dataset {
    Readable(Layout),
    /// It is one, but cannot be read as asked, for this reason.
    Closed(String),
    /// It should be read as text. If that has no level, this may be why.
    Unlikely(Option<String>),
}

pub(super) enum Layout {
    Csv(csv::Layout),
    Json(json::Layout),
}

impl Dataset {
    pub fn detect(lines: &mut Lines, options: &ReadOptions) -> Self {
        json::detect(lines, options)
            .or_else(|| csv::detect(lines, options))
            .unwrap_or(Self::Unlikely(None))
    }
}

impl Layout {
    pub fn read(self, lines: &mut Lines, sink: &mut EntrySink) -> ControlFlow<()> {
        match self {
            Self::Csv(layout) => csv::read(layout, lines, sink),
            Self::Json(layout) => json::read(layout, lines, sink),
        }
    }
}

/// Says what to do about a data set whose boards the `--field`, if any, does not find.
fn without_the_field(kind: &str, field: Option<&str>, hint: &str) -> String {
    match field {
        None => {
            format!("a {kind} data set: name the field that holds the board with --field{hint}")
        }
        Some(field) => format!("a {kind} data set without the --field {field:?}{hint}"),
    }
}

/// Warns of an `--id-field` or `--solution-field` that is given, but was not found.
fn warn_of_missing_fields(
    [has_ids, has_solutions]: [bool; 2],
    line: u64,
    hint: &str,
    sink: &mut EntrySink,
) -> ControlFlow<()> {
    let options = sink.options;
    if let (Some(name), false) = (&options.id_field, has_ids) {
        let message = format!("no record has the --id-field {name:?}{hint}");
        sink.warn(line, WarningCode::MissingIdField, message)?;
    }
    if let (Some(name), false) = (&options.solution_field, has_solutions) {
        let message = format!("no record has the --solution-field {name:?} beside its board{hint}");
        sink.warn(line, WarningCode::MissingSolutionField, message)?;
    }
    ControlFlow::Continue(())
}

/// The first few, for a message.
fn listed(names: &[String]) -> String {
    let names = names.iter().filter(|name| !name.is_empty()).take(12);
    let names = names.map(String::as_str).collect::<Vec<_>>().join(", ");
    format!(" (it has: {})", names.chars().take(200).collect::<String>())
}
