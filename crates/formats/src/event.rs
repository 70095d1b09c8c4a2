//! The events that reading reports to its caller.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::{AnswerProblem, Entry};

/// Something that was found while reading. A file's levels and warnings come before its end.
pub enum Event<'a> {
    /// A level, valid or not, has been read.
    Level {
        file: &'a str,
        entry: &'a Entry,
    },
    Warning {
        file: &'a str,
        warning: Warning,
    },
    /// The file is finished, or was skipped.
    End {
        file: &'a str,
        ending: Ending,
    },
}

/// A callback that receives each event, and returns `Break` to stop the reading.
pub type Listener<'a> = dyn FnMut(Event<'_>) -> ControlFlow<()> + 'a;

/// What is known about a file once reading it has ended.
#[derive(Debug, Default)]
pub struct Ending {
    /// The reason why the file was skipped or not read in full, if there is one.
    pub trouble: Option<Trouble>,
    /// Whether the file held nothing but white space.
    pub is_blank: bool,
    /// Where the file's levels came from, or `None` if it gave none.
    pub origin: Option<LevelOrigin>,
    /// The departures from the strict contest format, which a contest program could not have read.
    /// Each kind is listed once, with the line where it first occurs.
    pub deviations: Vec<(u64, &'static str)>,
    /// The reason why the answer file does not fit the boards, if it does not.
    pub answer_problem: Option<AnswerProblem>,
}

/// The kind of file that levels were read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LevelOrigin {
    /// A pack or a contest list, which has no fields.
    Text,
    /// The records of a data set.
    DataSet,
}

/// The reason why a file gave no levels, or was not read in full.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// No levels were read from the file, and none were expected. This is not an error.
    Skipped(String),
    /// The file could not be read in full, or was expected to hold levels and has none.
    Unreadable(String),
}

impl From<Trouble> for Ending {
    fn from(trouble: Trouble) -> Self {
        Self {
            trouble: Some(trouble),
            ..Self::default()
        }
    }
}

/// A report that part of a file was ignored, although it may have been meant to count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    pub line: u64,
    pub code: WarningCode,
    pub message: String,
}

/// The kind of a [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum WarningCode {
    /// Some text looks like a board, but could not be read as one.
    UnreadBoards,
    /// No record of a data set has the `--id-field`.
    MissingIdField,
    /// No record of a data set has the `--solution-field`.
    MissingSolutionField,
    /// A level has a `boxorder` or `goalorder` note, which the searches ignore, or a `Rules:` line
    /// is prose or reaches into a further list.
    IgnoredRule,
}

impl Warning {
    /// Returns true if this warning must make the command fail. That is so only when no record has
    /// the `--solution-field` that the user named.
    pub fn is_error(&self) -> bool {
        self.code == WarningCode::MissingSolutionField
    }

    /// Returns the warning with its file, line and code, as in `pack.txt:3: ... (unread-boards)`.
    pub fn describe(&self, file: &str) -> String {
        format!("{file}:{}: {} ({})", self.line, self.message, self.code)
    }
}
