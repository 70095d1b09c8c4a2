//! A level's record. Its fields are listed once, here, for every format and for sorting.

use std::borrow::Cow;

use puzzlemill_core::game::{Outcome, Rules};
use puzzlemill_core::model::{Measures, Reason, Score, Solution, Status};
use puzzlemill_formats::name_ordering_rules;

use crate::program::store::Listed;

#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    pub level: Listed<'a>,
    /// Absent for an invalid level.
    pub outcome: Option<&'a Outcome>,
    /// The file and number of the run's first level with this fingerprint, if that is another.
    pub duplicate_of: Option<(&'a str, u64)>,
    pub rules: &'a Rules,
    /// How many levels the run has before this one.
    pub ordinal: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Value<'a> {
    Absent,
    /// Comes from a user's file.
    Text(&'a str),
    /// Our own ASCII, which needs no quoting or escaping in any format.
    Plain(&'a [u8]),
    /// A file and a level in it.
    Place(&'a str, u64),
    Count(u64),
    Tenths(u64),
    Nanoseconds(u64),
    Flag(bool),
}

/// A field's type, for a format that declares it.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Text,
    Count,
    Decimal,
    Flag,
}

impl Value<'_> {
    pub fn as_decimal(self) -> Option<f64> {
        match self {
            Self::Tenths(tenths) => Some(tenths as f64 / 10.0),
            Self::Nanoseconds(nanos) => Some(nanos as f64 / 1e9),
            _ => None,
        }
    }

    /// Writes a number or a flag, which look the same in CSV and JSON.
    #[inline(always)]
    pub(crate) fn write_scalar(self, into: &mut Vec<u8>) {
        match self {
            Self::Count(count) => write_count(count, into),
            Self::Tenths(tenths) => {
                write_count(tenths / 10, into);
                into.extend_from_slice(&[b'.', b'0' + (tenths % 10) as u8]);
            }
            Self::Nanoseconds(nanos) => {
                write_count(nanos / 1_000_000_000, into);
                // The leading 1 keeps the fraction's zeros, and gives way to the point.
                let point = into.len();
                into.extend_from_slice(
                    &itoa::Buffer::new()
                        .format(1_000_000_000 + (nanos % 1_000_000_000) as u32)
                        .as_bytes()[..10],
                );
                into[point] = b'.';
            }
            Self::Flag(flag) => into.extend_from_slice(if flag { b"true" } else { b"false" }),
            Self::Absent | Self::Text(_) | Self::Plain(_) | Self::Place(..) => {}
        }
    }
}

#[inline(always)]
pub(crate) fn write_count(count: u64, into: &mut Vec<u8>) {
    match count {
        0..10 => into.push(b'0' + count as u8),
        10..100 => into.extend_from_slice(&[b'0' + count as u8 / 10, b'0' + count as u8 % 10]),
        _ => write_long_count(count, into),
    }
}

fn write_long_count(count: u64, into: &mut Vec<u8>) {
    into.extend_from_slice(itoa::Buffer::new().format(count).as_bytes());
}

/// Takes a record's fields one by one. A trait and not a closure, so that each call can be inlined.
pub(crate) trait Visitor {
    /// `json_key` is the name as `,"name":`.
    fn field(&mut self, json_key: &'static str, value: Value);
}

macro_rules! fields {
    (
        $record:ident, $outcome:ident, $solution:ident, $measures:ident;
        $($name:literal: $kind:ident = $value:expr,)*
    ) => {
        /// The fields' names, in order. New ones go at the end.
        pub(crate) const FIELDS: &[&str] = &[$($name),*];
        pub(crate) const KINDS: &[Kind] = &[$(Kind::$kind),*];

        impl Record<'_> {
            #[inline(always)]
            pub fn visit(&self, visitor: &mut impl Visitor) {
                let $record = self;
                let $outcome = self.outcome;
                let $solution = self.solution();
                let $measures = self.measures();
                $(visitor.field(concat!(",\"", $name, "\":"), $value);)*
            }
        }
    };
}

#[inline(always)]
fn count(count: Option<impl Into<u64>>) -> Value<'static> {
    count.map_or(Value::Absent, |count| Value::Count(count.into()))
}

#[inline(always)]
fn plain(text: Option<&str>) -> Value<'_> {
    text.map_or(Value::Absent, |text| Value::Plain(text.as_bytes()))
}

#[inline(always)]
fn text(text: &str) -> Value<'_> {
    if text.is_empty() {
        Value::Absent
    } else {
        Value::Text(text)
    }
}

#[inline(always)]
fn flag(flag: Option<bool>) -> Value<'static> {
    flag.map_or(Value::Absent, Value::Flag)
}

#[inline(always)]
fn hex(digits: &Option<[u8; 32]>) -> Value<'_> {
    digits
        .as_ref()
        .map_or(Value::Absent, |digits| Value::Plain(digits))
}

#[inline(always)]
fn place(place: Option<(&str, u64)>) -> Value<'_> {
    place.map_or(Value::Absent, |(file, level)| Value::Place(file, level))
}

fields! {
    record, outcome, solution, measures;
    "file": Text = Value::Text(record.level.file),
    "level": Count = Value::Count(record.level.number),
    "line": Count = Value::Count(record.level.line),
    "title": Text = text(record.level.title),
    "game": Text = plain(Some(record.level.game.code())),
    "status": Text = plain(Some(record.status().code())),
    "reason": Text = plain(record.reason().map(Reason::code)),
    "detail": Text = text(&record.detail()),
    "objective": Text = plain(Some(record.rules.objective_of(record.level.game))),
    "optimal": Count = count(outcome.and_then(Outcome::optimal)),
    "lower_bound": Count = count(outcome.and_then(Outcome::lower_bound)),
    "solution": Text = solution.map_or(Value::Absent, |solution| Value::Plain(&solution.letters)),
    "solution_moves": Count = count(solution.map(Solution::moves)),
    "solution_pushes": Count = count(solution.and_then(Solution::pushes)),
    "width": Count = count(Some(record.level.width as u64).filter(|&width| width > 0)),
    "height": Count = count(Some(record.level.height as u64).filter(|&height| height > 0)),
    "boxes": Count = count(record.level.boxes),
    "nodes": Count = Value::Count(outcome.map_or(0, |outcome| outcome.nodes)),
    "seconds": Decimal = Value::Nanoseconds(record.nanoseconds()),
    "fingerprint": Text = hex(&outcome.map(|outcome| outcome.fingerprint.hex())),
    "duplicate_of": Text = place(record.duplicate_of),
    "difficulty": Decimal = record.score().map_or(Value::Absent, |score| Value::Tenths(score.0.into())),
    "grade": Text = plain(record.score().map(Score::grade)),
    "detour": Count = count(measures.detour),
    "effort": Count = count(measures.effort),
    "box_changes": Count = count(measures.box_changes),
    "walking": Count = count(measures.walking),
    "optimal_solutions": Count = count(measures.optimal_solutions),
    "unique_solution": Flag = flag(measures.optimal_solutions.map(|count| count == 1)),
    "losing_percent": Count = count(measures.losing_percent),
}

impl<'a> Record<'a> {
    #[inline(always)]
    pub fn status(&self) -> Status {
        self.outcome
            .map_or(Status::Invalid, |outcome| outcome.status)
    }

    #[inline(always)]
    pub fn reason(&self) -> Option<Reason> {
        self.outcome
            .map_or(self.level.fault.map(|(reason, _)| reason), |outcome| {
                outcome.reason
            })
    }

    /// Explains the reason, and names any rules that the search did not heed. Empty if there is neither.
    #[inline(always)]
    pub fn detail(&self) -> Cow<'a, str> {
        if let Some((_, fault)) = self.level.fault {
            return fault.into();
        }
        let explanation = self.reason().map_or("", Reason::explanation);
        let Some(rules) = name_ordering_rules(self.level.notes) else {
            return explanation.into();
        };
        let joint = if explanation.is_empty() { "" } else { "; " };
        let verb = self.solution().map_or("taken", |_| "solved");
        format!("{explanation}{joint}the level was {verb} without its {rules}, as plain Sokoban")
            .into()
    }

    #[inline(always)]
    pub fn solution(&self) -> Option<&'a Solution> {
        self.outcome?.solution.as_ref()
    }

    #[inline(always)]
    pub fn score(&self) -> Option<Score> {
        Some(self.outcome?.rating?.score)
    }

    #[inline(always)]
    fn measures(&self) -> Measures {
        let rating = self.outcome.and_then(|outcome| outcome.rating);
        rating.map_or(Measures::default(), |rating| rating.measures)
    }

    #[inline(always)]
    pub fn nanoseconds(&self) -> u64 {
        self.outcome
            .map_or(0, |outcome| outcome.elapsed.as_nanos() as u64)
    }
}
