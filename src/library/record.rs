//! A level's record. Its fields are listed once, here, for every report format, for sorting and for
//! the Python package.

use std::borrow::Cow;

use puzzlemill_core::game::{Game, Outcome, Rules};
use puzzlemill_core::model::{Measures, Rating, Reason, Score, Solution, Status, Surprisal};
use puzzlemill_formats::name_ordering_rules;

/// The fields of a report row that describe the level itself, and not its search. Both a `Level`
/// and a level that is saved in a run folder convert to this.
#[derive(Clone, Copy)]
pub(crate) struct LevelFacts<'a> {
    pub file: &'a str,
    /// The level's position in its file, from 1.
    pub number: u64,
    /// The line on which the board begins, from 1.
    pub line: u64,
    /// The level's title, which is empty if it has none.
    pub title: &'a str,
    /// The level's author, which is empty if it has none.
    pub author: &'a str,
    pub game: Game,
    /// The board's width in cells, or 0 if the text could not be made into a board.
    pub width: usize,
    /// The board's height in cells, or 0 if the text could not be made into a board.
    pub height: usize,
    /// The number of boxes in play. It is `None` for an invalid level and for a game without boxes.
    pub boxes: Option<u32>,
    /// The reason and the message, if the level is not well formed.
    pub fault: Option<(Reason, &'a str)>,
    /// The text that came with the level in its file.
    pub notes: &'a str,
}

/// A level together with its result, which is one row of a report. `L` is any form of a level that
/// converts to [`LevelFacts`].
#[derive(Clone, Copy)]
pub(crate) struct LevelRecord<'a, L> {
    pub level: L,
    /// The result of solving the level, or `None` if the level is invalid.
    pub outcome: Option<&'a Outcome>,
    /// The file and number of the first level with the same fingerprint, if that is an earlier one.
    pub duplicate_of: Option<(&'a str, u64)>,
    pub rules: Rules,
    /// The level's index among all levels of the run, from 0.
    pub ordinal: usize,
}

/// The value of one field of a record.
#[derive(Clone, Copy)]
pub(crate) enum FieldValue<'a> {
    /// The field has no value, which is `null` in JSON and an empty cell in CSV.
    Absent,
    /// Text that may come from a user's file, and so may need quoting or escaping.
    Text(&'a str),
    /// ASCII that the program made, which needs no quoting or escaping in any format.
    Plain(&'a [u8]),
    /// A file and a level's number in it, which is written as `file:number`.
    Place(&'a str, u64),
    Count(u64),
    /// A number with one decimal, counted in tenths.
    Tenths(u64),
    /// A number with two decimals, counted in hundredths.
    Hundredths(u64),
    /// A time in nanoseconds, which is written in seconds.
    Nanoseconds(u64),
    Flag(bool),
}

/// The type of a field, for a format that declares its columns' types.
#[derive(Clone, Copy)]
pub(crate) enum FieldKind {
    Text,
    Count,
    Decimal,
    Flag,
}

impl FieldValue<'_> {
    /// Returns a `Tenths` or `Hundredths` value as the number that it stands for, and a
    /// `Nanoseconds` value in seconds. Returns `None` for any other variant.
    pub fn as_decimal(self) -> Option<f64> {
        match self {
            Self::Tenths(tenths) => Some(tenths as f64 / 10.0),
            Self::Hundredths(hundredths) => Some(hundredths as f64 / 100.0),
            Self::Nanoseconds(nanos) => Some(nanos as f64 / 1e9),
            _ => None,
        }
    }
}

/// Receives a record's fields one by one. This is a trait rather than a closure, so that each call
/// can be inlined.
pub(crate) trait FieldVisitor {
    /// Receives the next field. `json_key` is the field's name in the form `,"name":`.
    fn field(&mut self, json_key: &'static str, value: FieldValue);
}

/// Defines [`FIELDS`], [`KINDS`] and [`LevelRecord::visit`] from one list of fields. The leading
/// identifiers name the variables that the list's expressions may use.
macro_rules! fields {
    (
        $record:ident, $level:ident, $outcome:ident, $solution:ident, $measures:ident;
        $($name:literal: $kind:ident = $value:expr,)*
    ) => {
        /// The fields' names, in order. New ones go at the end.
        pub(crate) const FIELDS: &[&str] = &[$($name),*];
        /// The fields' types, in the order of [`FIELDS`].
        pub(crate) const KINDS: &[FieldKind] = &[$(FieldKind::$kind),*];

        impl<'a, L: Copy + Into<LevelFacts<'a>>> LevelRecord<'a, L> {
            /// Passes each field to `visitor`, in the order of [`FIELDS`].
            #[inline(always)]
            pub fn visit(&self, visitor: &mut impl FieldVisitor) {
                let $record = self;
                let $level = self.facts();
                let $outcome = self.outcome;
                let $solution = self.solution();
                let $measures = self.measures();
                $(visitor.field(concat!(",\"", $name, "\":"), $value);)*
            }
        }
    };
}

#[inline(always)]
fn count(count: Option<impl Into<u64>>) -> FieldValue<'static> {
    count.map_or(FieldValue::Absent, |count| FieldValue::Count(count.into()))
}

#[inline(always)]
fn plain(text: Option<&str>) -> FieldValue<'_> {
    text.map_or(FieldValue::Absent, |text| {
        FieldValue::Plain(text.as_bytes())
    })
}

/// Returns user text as a value, which is absent if the text is empty.
#[inline(always)]
fn text(text: &str) -> FieldValue<'_> {
    if text.is_empty() {
        FieldValue::Absent
    } else {
        FieldValue::Text(text)
    }
}

#[inline(always)]
fn flag(flag: Option<bool>) -> FieldValue<'static> {
    flag.map_or(FieldValue::Absent, FieldValue::Flag)
}

#[inline(always)]
fn bits(surprisal: Option<Surprisal>) -> FieldValue<'static> {
    surprisal.map_or(FieldValue::Absent, |surprisal| {
        FieldValue::Hundredths(surprisal.0.into())
    })
}

/// Returns a fingerprint's hexadecimal digits as a value.
#[inline(always)]
fn hex(digits: &Option<[u8; 32]>) -> FieldValue<'_> {
    digits
        .as_ref()
        .map_or(FieldValue::Absent, |digits| FieldValue::Plain(digits))
}

#[inline(always)]
fn place(place: Option<(&str, u64)>) -> FieldValue<'_> {
    place.map_or(FieldValue::Absent, |(file, level)| {
        FieldValue::Place(file, level)
    })
}

fields! {
    record, level, outcome, solution, measures;
    "file": Text = FieldValue::Text(level.file),
    "level": Count = FieldValue::Count(level.number),
    "line": Count = FieldValue::Count(level.line),
    "title": Text = text(level.title),
    "game": Text = plain(Some(level.game.code())),
    "status": Text = plain(Some(record.status().code())),
    "reason": Text = plain(record.reason().map(Reason::code)),
    "detail": Text = text(&record.detail()),
    "objective": Text = plain(Some(record.rules.objective_of(level.game))),
    "optimal": Count = count(outcome.and_then(Outcome::optimal)),
    "lower_bound": Count = count(outcome.and_then(Outcome::lower_bound)),
    "solution": Text = solution.map_or(FieldValue::Absent, |solution| FieldValue::Plain(&solution.letters)),
    "solution_moves": Count = count(solution.map(Solution::moves)),
    "solution_pushes": Count = count(solution.and_then(Solution::pushes)),
    "width": Count = count(Some(level.width as u64).filter(|&width| width > 0)),
    "height": Count = count(Some(level.height as u64).filter(|&height| height > 0)),
    "boxes": Count = count(level.boxes),
    "nodes": Count = FieldValue::Count(outcome.map_or(0, |outcome| outcome.nodes)),
    "seconds": Decimal = FieldValue::Nanoseconds(record.nanoseconds()),
    "fingerprint": Text = hex(&outcome.map(|outcome| outcome.fingerprint.hex())),
    "duplicate_of": Text = place(record.duplicate_of),
    "difficulty": Decimal = record.score().map_or(FieldValue::Absent, |score| FieldValue::Tenths(score.0.into())),
    "grade": Text = plain(record.rating().map(|rating| rating.grade.code())),
    "detour": Count = count(measures.detour),
    "effort": Count = count(measures.effort),
    "box_changes": Count = count(measures.box_changes),
    "walking": Count = count(measures.walking),
    "optimal_solutions": Count = count(measures.optimal_solutions),
    "unique_solution": Flag = flag(measures.optimal_solutions.map(|count| count == 1)),
    "losing_percent": Count = count(measures.losing_percent),
    "surprisal": Decimal = bits(record.rating().and_then(|rating| rating.surprisal)),
    "box_lines": Count = count(measures.box_lines),
    "difficulty_estimated": Flag = flag(record.rating().map(|rating| rating.is_estimated())),
    "author": Text = text(level.author),
}

impl<'a, L: Copy + Into<LevelFacts<'a>>> LevelRecord<'a, L> {
    #[inline(always)]
    fn facts(&self) -> LevelFacts<'a> {
        self.level.into()
    }

    #[inline(always)]
    pub fn status(&self) -> Status {
        self.outcome
            .map_or(Status::Invalid, |outcome| outcome.status)
    }

    /// Returns the fault of an invalid level, or else the reason that its outcome gives.
    #[inline(always)]
    pub fn reason(&self) -> Option<Reason> {
        self.outcome
            .map_or(self.facts().fault.map(|(reason, _)| reason), |outcome| {
                outcome.reason
            })
    }

    /// Returns the report's `detail` text. For an invalid level, that is the fault's message.
    /// Otherwise it explains the outcome's reason, if there is one, and names any `boxorder` or
    /// `goalorder` rule that the search ignored. It may be empty.
    #[inline(always)]
    pub fn detail(&self) -> Cow<'a, str> {
        if let Some((_, fault)) = self.facts().fault {
            return fault.into();
        }
        let explanation = self.reason().map_or("", Reason::explanation);
        let Some(rules) = name_ordering_rules(self.facts().notes) else {
            return explanation.into();
        };
        let joint = if explanation.is_empty() { "" } else { "; " };
        let verb = self.solution().map_or("taken", |_| "solved");
        format!("{explanation}{joint}the level was {verb} without its {rules}, as plain Sokoban")
            .into()
    }

    /// Returns the best solution known.
    #[inline(always)]
    pub fn solution(&self) -> Option<&'a Solution> {
        self.outcome?.solution.as_ref()
    }

    /// Returns the level's difficulty, if it was rated.
    #[inline(always)]
    pub fn rating(&self) -> Option<&'a Rating> {
        self.outcome?.rating.as_ref()
    }

    /// Returns the difficulty score, if the level was rated.
    #[inline(always)]
    pub fn score(&self) -> Option<Score> {
        Some(self.rating()?.score)
    }

    /// Returns the measures behind the difficulty score. They are all `None` for an unrated level,
    /// except that a level which starts solved has one optimal solution.
    #[inline(always)]
    fn measures(&self) -> Measures {
        // A level that starts solved has no rating, but one optimal solution: to do nothing.
        let unrated = || Measures {
            optimal_solutions: (self.reason() == Some(Reason::StartsSolved)).then_some(1),
            ..Measures::default()
        };
        self.rating().map_or_else(unrated, |rating| rating.measures)
    }

    /// Returns the time spent searching the level, or 0 if it was not searched.
    #[inline(always)]
    pub fn nanoseconds(&self) -> u64 {
        self.outcome
            .map_or(0, |outcome| outcome.elapsed.as_nanos() as u64)
    }
}
