//! What the Python package needs beyond the public interface. Nothing here is promised: the two are
//! built and released together.

pub use crate::program::cli::run_with as run_command_line;
use puzzlemill_core::game::Outcome;
use puzzlemill_core::model::Fault;
use puzzlemill_formats::{Entry, StoredSolution};

use crate::library::{InvalidLevel, Level, Options, Reader};
use crate::program::duplicates::{Duplicates, Place};
use crate::program::report::{self, Record, Visitor};
use crate::program::store::Listed;

/// One field of a record.
pub enum Value {
    Absent,
    Text(String),
    Count(u64),
    Decimal(f64),
    Flag(bool),
}

/// All that solving needs of a level, in the form that run folders keep.
pub fn pack(level: &Level) -> Vec<u8> {
    let entry = &level.entry;
    let is_valid = entry.fault.is_none();
    let rules = Options::new().rules_for(level);
    let stored = is_valid.then(|| entry.best_solution(&rules, |_, _| {}));
    let mut packed = Vec::new();
    Listed::encode(entry, stored.flatten().as_ref(), &mut packed);
    packed
}

/// Nothing if the bytes are not from [`pack`].
pub fn unpack(file: &str, packed: &[u8]) -> Option<Level> {
    let listed = Listed::decode(file, packed)?;
    let stored = |letters: &[u8]| StoredSolution::in_lurd(String::new(), letters.to_vec());
    let entry = Entry {
        number: listed.number,
        line: listed.line,
        title: listed.title.to_owned(),
        puzzle: listed.puzzle(),
        fault: listed.fault.map(|(reason, _)| Fault::new(reason, "")),
        solutions: listed.stored.map(stored).into_iter().collect(),
        ..Entry::default()
    };
    let invalid = |(reason, detail): (_, &str)| InvalidLevel::new(reason, detail.to_owned());
    Some(Level {
        file: file.into(),
        invalid: listed.fault.map(invalid),
        entry,
        is_ice_map: false,
    })
}

/// Gives a board that has no file its place among others.
pub fn numbered(mut level: Level, number: u64) -> Level {
    level.entry.number = number;
    level
}

/// Returns true if the level was read with the legend `ice`, which [`pack`] does not keep.
pub fn is_ice_map(level: &Level) -> bool {
    level.is_ice_map
}

/// Returns true if the reader has the legend `ice`.
pub fn reads_ice_maps(reader: &Reader) -> bool {
    reader.0.reads_ice_maps()
}

/// Gives the level the default rules of ice maps.
pub fn mark_as_ice_map(level: &mut Level) {
    level.is_ice_map = true;
}

/// Each level's fields, in the order that the reports have them.
pub fn records<'a>(
    levels: &'a [Level],
    outcomes: &'a [Result<Outcome, InvalidLevel>],
    options: &'a Options,
) -> impl Iterator<Item = Vec<Value>> + 'a {
    let mut duplicates = Duplicates::with_capacity(levels.len());
    let mut encoded = Vec::new();
    let record = move |(ordinal, (level, outcome)): (usize, (&Level, &Result<_, InvalidLevel>))| {
        encoded.clear();
        Listed::encode(&level.entry, None, &mut encoded);
        let listed = Listed::decode(level.file(), &encoded);
        let mut listed = listed.expect("it has just been encoded");
        listed.fault = outcome.as_ref().err().map(InvalidLevel::as_listed);
        let outcome: Option<&Outcome> = outcome.as_ref().ok();
        let place = Place {
            file: 0,
            level: ordinal as u32,
        };
        let first = outcome.and_then(|outcome| duplicates.first_before(outcome.fingerprint, place));
        let first = first.map(|place| &levels[place.level as usize]);
        let record = Record {
            level: listed,
            outcome,
            duplicate_of: first.map(|first| (first.file(), first.number())),
            rules: &options.rules_for(level),
            ordinal,
        };
        let mut values = Vec::with_capacity(report::FIELDS.len());
        record.visit(&mut values);
        values
    };
    levels.iter().zip(outcomes).enumerate().map(record)
}

impl Visitor for Vec<Value> {
    fn field(&mut self, _: &'static str, value: report::Value) {
        self.push(match value {
            report::Value::Text(text) => Value::Text(text.to_owned()),
            report::Value::Plain(text) => Value::Text(String::from_utf8_lossy(text).into_owned()),
            report::Value::Place(file, level) => Value::Text(format!("{file}:{level}")),
            report::Value::Count(count) => Value::Count(count),
            report::Value::Flag(flag) => Value::Flag(flag),
            other => other.as_decimal().map_or(Value::Absent, Value::Decimal),
        });
    }
}
