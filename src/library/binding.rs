//! What the Python package needs beyond the public interface. Nothing here is promised, because the
//! package and this crate are built and released together.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use puzzlemill_formats::{BadRules, Legend};

use super::record::{FIELDS, FieldValue, FieldVisitor, LevelFacts, LevelRecord};
pub use super::snapshot::{from_snapshot, to_snapshot};
use super::{InvalidLevel, Level, Levels, Options, Outcome, Reader};

/// The value of one field of a record, in a form that maps directly to a Python type.
pub enum OwnedValue {
    Absent,
    Text(String),
    /// A sentence of the program's own, which may name its flags.
    Message(String),
    Count(u64),
    Decimal(f64),
    Flag(bool),
}

/// Sets the level's number. A board that comes from no file is numbered by its place in a list.
pub fn with_number(mut level: Level, number: u64) -> Level {
    level.entry.number = number;
    level
}

/// Returns the curling rules that came with the level as text, if any did. [`to_snapshot`] does not
/// keep them.
pub fn stated_rules(level: &Level) -> Option<String> {
    Some(level.entry.rules.to_string()).filter(|text| !text.is_empty())
}

/// Returns the reader's legend, if it has one.
pub fn legend(reader: &Reader) -> Option<&Legend> {
    reader.0.legend.as_ref()
}

/// Reads as [`Reader::levels`] does, but in a folder leaves out the files for which `is_skipped` is
/// true.
pub fn levels(reader: Reader, path: PathBuf, is_skipped: fn(&Path) -> bool) -> Levels {
    Levels::new(path, reader.0, is_skipped)
}

/// Makes the reader copy the fields at these paths, for [`kept`].
pub fn keeping(mut reader: Reader, paths: Vec<String>) -> Reader {
    reader.0.kept_fields = paths;
    reader
}

/// Returns the JSON text of each field that the level's reader has copied, or `None` where its
/// record lacks the field.
pub fn kept(level: &Level) -> &[Option<String>] {
    &level.entry.kept
}

/// Gives the level the rules in a text from [`stated_rules`], and else those of the reader's
/// legend.
///
/// # Errors
/// If the text is not such rules.
pub fn state_rules(level: &mut Level, text: Option<&str>, reader: &Reader) -> Result<(), BadRules> {
    let stated = text.map(str::parse).transpose()?;
    let own = stated.unwrap_or(level.entry.rules);
    level.entry.rules = own.or(reader.0.rules_of_legend());
    Ok(())
}

/// Returns one report row for each level and its outcome, as the values of its fields in the
/// reports' order. The field `duplicate_of` names the first of `levels` with the same fingerprint,
/// if that is an earlier one.
pub fn records<'a>(
    levels: &'a [Level],
    outcomes: &'a [Result<Outcome, InvalidLevel>],
    options: &'a Options,
) -> impl Iterator<Item = Vec<OwnedValue>> + 'a {
    let mut first_by_fingerprint = HashMap::with_capacity(levels.len());
    let numbered = levels.iter().zip(outcomes).enumerate();
    numbered.map(move |(ordinal, (level, outcome))| {
        let outcome = outcome.as_ref().ok().map(|outcome| &outcome.0);
        let original = outcome
            .map(|outcome| {
                *first_by_fingerprint
                    .entry(outcome.fingerprint)
                    .or_insert(ordinal)
            })
            .filter(|&first| first != ordinal)
            .map(|first| &levels[first]);
        let record = LevelRecord {
            level: LevelFacts::from(level),
            outcome,
            duplicate_of: original.map(|original| (original.file(), original.number())),
            rules: options.rules_for(level),
            ordinal,
        };
        let mut values = Vec::with_capacity(FIELDS.len());
        record.visit(&mut values);
        values
    })
}

impl<'a> From<&'a Level> for LevelFacts<'a> {
    fn from(level: &'a Level) -> Self {
        let entry = &level.entry;
        let invalid = level.invalid.as_ref();
        Self {
            file: level.file(),
            number: entry.number,
            line: entry.line,
            title: &entry.title,
            author: &entry.author,
            game: entry.puzzle.game,
            width: entry.puzzle.board.width,
            height: entry.puzzle.board.height,
            boxes: level.puzzle().ok().and_then(|puzzle| puzzle.boxes()),
            fault: invalid.map(|invalid| (invalid.reason(), invalid.detail.as_str())),
            notes: &entry.notes,
        }
    }
}

impl FieldVisitor for Vec<OwnedValue> {
    fn field(&mut self, json_key: &'static str, value: FieldValue) {
        self.push(match value {
            FieldValue::Text(text) if json_key == ",\"detail\":" => {
                OwnedValue::Message(text.to_owned())
            }
            FieldValue::Text(text) => OwnedValue::Text(text.to_owned()),
            FieldValue::Plain(text) => OwnedValue::Text(String::from_utf8_lossy(text).into_owned()),
            FieldValue::Place(file, level) => OwnedValue::Text(format!("{file}:{level}")),
            FieldValue::Count(count) => OwnedValue::Count(count),
            FieldValue::Flag(flag) => OwnedValue::Flag(flag),
            other => other
                .as_decimal()
                .map_or(OwnedValue::Absent, OwnedValue::Decimal),
        });
    }
}
