//! What reading tells its caller.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::Entry;

/// A file's levels and warnings come before its end.
pub enum Event<'a> {
    Level { file: &'a str, entry: &'a Entry },
    Warning { file: &'a str, warning: Warning },
    End { file: &'a str, ending: Ending },
}

/// Receives events, and may break off the reading.
pub type Listener<'a> = dyn FnMut(Event<'_>) -> ControlFlow<()> + 'a;

#[derive(Debug, Default)]
pub struct Ending {
    pub trouble: Option<Trouble>,
    /// Whether the file held nothing but white space.
    pub is_blank: bool,
    /// What a contest program could not have read, each kind with the line where it first occurs.
    pub deviations: Vec<(u64, &'static str)>,
    /// Why the answer file does not fit the boards.
    pub answer_problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// The file holds no levels, and nobody said that it would.
    Skipped(String),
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

/// Something that was passed over, though it may have been meant to count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    pub line: u64,
    pub code: WarningCode,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum WarningCode {
    UnreadBoards,
    MissingIdField,
    MissingSolutionField,
    IgnoredRule,
}

impl Warning {
    /// Returns true if the command must fail, because answers were asked for and none was read.
    pub fn is_error(&self) -> bool {
        self.code == WarningCode::MissingSolutionField
    }

    /// Names the place, as in `pack.txt:3: ... (unread-boards)`.
    pub fn describe(&self, file: &str) -> String {
        format!("{file}:{}: {} ({})", self.line, self.message, self.code)
    }
}
