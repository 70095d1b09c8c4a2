//! Reads data sets in CSV, JSON and Parquet, which have a board in one field of each record.

mod csv;
mod goals;
mod json;
#[cfg(feature = "parquet")]
mod parquet;
mod prose;
mod record;
mod sighting;

use std::fs::File;
use std::ops::ControlFlow;

pub use self::prose::{BadPick, Pick};
pub use self::record::read_board;
use super::lines::Lines;
use super::sink::EntrySink;
use super::{ReadOptions, WarningCode};

/// The number of lines at the top of a file that are searched for a header or a first record.
const HEAD_LINES: usize = 30;
/// The most field names that are listed in the warning about a missing field.
const MAX_LISTED_FIELDS: usize = 100;

/// The field in which `export` writes a curling board's rules.
const RULES_FIELD: &str = "rules";

/// The command-line option that names the board's field. Every [`missing_field_message`] contains
/// this text, and [`is_missing_field_message`] looks for it.
const FIELD_OPTION: &str = "--field";

/// A function that reads the levels of a whole Parquet file into a sink.
pub(super) type ParquetReader = fn(File, &mut EntrySink) -> ControlFlow<()>;

/// The Parquet reader, or `None` if the crate is built without its `parquet` feature.
pub(super) const PARQUET_READER: Option<ParquetReader> = cfg_select! {
    feature = "parquet" => Some(parquet::read),
    _ => None,
};

/// What a file's first lines show it to be: a data set that can be read, a data set that cannot be
/// read with the given options, or plain text.
pub(super) enum DatasetDetection {
    Readable(DatasetLayout),
    /// The file is a data set, but cannot be read with these options, for this reason.
    Refused(String),
    /// The file should be read as plain text. If that finds no level, the message may say why.
    PlainText(Option<String>),
}

/// The format of a readable data set, with what its reader needs to know.
pub(super) enum DatasetLayout {
    Csv(csv::CsvLayout),
    Json(json::JsonLayout),
}

impl DatasetDetection {
    /// Examines the first lines of a file, without consuming them.
    pub fn detect(lines: &mut Lines, options: &ReadOptions) -> Self {
        json::detect(lines, options)
            .or_else(|| csv::detect(lines, options))
            .unwrap_or(Self::PlainText(None))
    }
}

impl DatasetLayout {
    /// Reads the data set's records into the sink.
    pub fn read(self, lines: &mut Lines, sink: &mut EntrySink) -> ControlFlow<()> {
        match self {
            Self::Csv(layout) => csv::read(layout, lines, sink),
            Self::Json(layout) => json::read(layout, lines, sink),
        }
    }
}

/// Returns the column or the path of a record's curling rules, which stand beside its board.
fn rules_field(options: &ReadOptions) -> String {
    let parent = options.field.as_deref().and_then(|it| it.rsplit_once('.'));
    match parent {
        Some((parent, _)) if !parent.is_empty() => format!("{parent}.{RULES_FIELD}"),
        _ => RULES_FIELD.to_owned(),
    }
}

/// Returns the message for a data set whose boards cannot be found, because `--field` is absent or
/// wrong. `kind` names the format, and `hint` is appended.
fn missing_field_message(kind: &str, field: Option<&str>, hint: &str) -> String {
    match field {
        None => {
            format!(
                "a {kind} data set: name the field that holds the board with {FIELD_OPTION}{hint}"
            )
        }
        Some(field) => format!("a {kind} data set without the {FIELD_OPTION} {field:?}{hint}"),
    }
}

/// Returns true if `reason`, which says why a file gave no levels, is a [`missing_field_message`].
/// The test looks for `--field` in the text, because a saved run keeps only the text of the reason
/// why a file was skipped.
pub(super) fn is_missing_field_message(reason: &str) -> bool {
    reason.contains(FIELD_OPTION)
}

/// Whether a data set turned out to have the fields that `--id-field` and `--solution-field` name.
struct FoundFields {
    id: bool,
    solution: bool,
}

/// Warns at `line` if `--id-field` or `--solution-field` was given but `found` shows that no record
/// has that field. The warning lists `fields`, the names that the data set does have. Returns
/// `Break` if reading should stop.
fn warn_of_missing_fields(
    found: FoundFields,
    line: u64,
    fields: &[String],
    sink: &mut EntrySink,
) -> ControlFlow<()> {
    let options = sink.options;
    let hint = || list_names_up_to(MAX_LISTED_FIELDS, fields);
    if let (Some(name), false) = (&options.id_field, found.id) {
        let message = format!("no record has the --id-field {name:?}{}", hint());
        sink.warn(line, WarningCode::MissingIdField, message)?;
    }
    if let (Some(name), false) = (&options.solution_field, found.solution) {
        let message = format!(
            "no record has the --solution-field {name:?} beside its board{}",
            hint()
        );
        sink.warn(line, WarningCode::MissingSolutionField, message)?;
    }
    ControlFlow::Continue(())
}

/// Returns the first few names as ` (it has: a, b)`, to end a message.
fn list_names(names: &[String]) -> String {
    list_names_up_to(12, names)
}

/// Returns up to `most` names as ` (it has: a, b)`, or an empty string if there are none. Long
/// names and long lists are cut, and end in `...`.
fn list_names_up_to(most: usize, names: &[String]) -> String {
    const MAX_NAME_CHARS: usize = 60;
    let shortened = |name: &String| match name.char_indices().nth(MAX_NAME_CHARS) {
        Some((end, _)) => format!("{}...", &name[..end]),
        None => name.clone(),
    };
    let mut names = names.iter().filter(|name| !name.is_empty());
    let mut shown: Vec<_> = names.by_ref().take(most).map(shortened).collect();
    shown.extend(names.next().map(|_| "...".to_owned()));
    if shown.is_empty() {
        return String::new();
    }
    format!(" (it has: {})", shown.join(", "))
}
