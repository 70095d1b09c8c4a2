//! What `check` can find, and how much each finding weighs.

use puzzlemill_core::grid::Spot;
use puzzlemill_core::model::Reason;
use puzzlemill_formats::WarningCode;
use strum::{EnumCount, EnumIter, IntoEnumIterator, IntoStaticStr, VariantArray};

use super::diagnosis::Diagnosis;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumCount, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Code {
    /// A reason for `invalid`, or `internal-error`.
    #[strum(disabled)]
    Reason(Reason),
    Unreadable,
    Unsolvable,
    BadSolution,
    WrongAnswer,
    Duplicate,
    StartsSolved,
    Undecided,
    UnreadBoards,
    MissingIdField,
    MissingSolutionField,
    SkippedFile,
    IgnoredRule,
    BeatableSolution,
    OutsideContestLimits,
    NotContestFormat,
}

impl Code {
    pub fn all() -> impl Iterator<Item = Self> {
        let is_finding = |reason: &Reason| reason.is_fault() || *reason == Reason::InternalError;
        let reasons = Reason::VARIANTS.iter().copied().filter(is_finding);
        reasons.map(Self::Reason).chain(Self::iter())
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Reason(reason) => reason.code(),
            own => own.into(),
        }
    }

    fn usual_severity(self) -> Severity {
        match self {
            Self::Reason(_)
            | Self::Unreadable
            | Self::Unsolvable
            | Self::BadSolution
            | Self::WrongAnswer
            | Self::MissingSolutionField => Severity::Error,
            Self::Duplicate
            | Self::StartsSolved
            | Self::Undecided
            | Self::UnreadBoards
            | Self::MissingIdField => Severity::Warning,
            Self::SkippedFile
            | Self::IgnoredRule
            | Self::BeatableSolution
            | Self::OutsideContestLimits
            | Self::NotContestFormat => Severity::Note,
        }
    }

    /// What to do about it.
    pub fn help(self) -> &'static str {
        match self {
            Self::Reason(reason) => remedy(reason),
            Self::Unreadable => {
                "mend the file, or leave it out with --glob '!NAME'; \
                 if it holds answers, pass it with --answers"
            }
            Self::Unsolvable => {
                "change the board, or pass --allow unsolvable if it is meant to have no solution"
            }
            Self::BadSolution => {
                "record the solution again, or title it SaveGame if it is unfinished"
            }
            Self::WrongAnswer => "`puzzlemill judge` prints the right answers",
            Self::Duplicate => {
                "remove one of the two; rotation, mirroring and decoration make no new puzzle"
            }
            Self::StartsSolved => {
                "move a box off its goal, or pass --allow starts-solved \
                 if the player is meant to undo and redo it"
            }
            Self::Undecided => "raise the limit, or store a solution with the level",
            Self::UnreadBoards => {
                "`puzzlemill check --help` lists the legends; \
                 in a collection, start the lines of a picture with ::"
            }
            Self::MissingIdField => "correct the --id-field, or leave it out",
            Self::MissingSolutionField => "correct the --solution-field, or leave it out",
            Self::SkippedFile => {
                "if it is meant to hold no levels, leave it out with --glob '!NAME'"
            }
            Self::IgnoredRule => "check the level with a program that knows Sokoban+",
            Self::BeatableSolution => "`puzzlemill show` plays the better solution",
            Self::OutsideContestLimits => "shrink the board if contest programs are to read it",
            Self::NotContestFormat => "`puzzlemill export --format contest` writes the plain form",
        }
    }
}

impl From<WarningCode> for Code {
    fn from(code: WarningCode) -> Self {
        match code {
            WarningCode::UnreadBoards => Self::UnreadBoards,
            WarningCode::MissingIdField => Self::MissingIdField,
            WarningCode::MissingSolutionField => Self::MissingSolutionField,
            WarningCode::IgnoredRule => Self::IgnoredRule,
        }
    }
}

fn remedy(reason: Reason) -> &'static str {
    match reason {
        Reason::SwappedHeader => {
            "a digit grid's header is width, then height; after a count of boards, and in a \
             letter maze, it is height, then width"
        }
        Reason::NoStart | Reason::ManyStarts => {
            "give the board exactly one 2; if it is a push board, pass --game push"
        }
        Reason::NoGoal | Reason::ManyGoals => "give the board exactly one 3",
        Reason::NoPlayer => "add the player: @, or 4 in a digit grid",
        Reason::ManyPlayers => "keep one player; if these are two levels, separate them",
        Reason::NoBoxes => "add a box and a goal",
        Reason::CountMismatch => {
            "add or remove boxes or goals until they match; * counts as both, and + as a goal"
        }
        Reason::OpenWall => "close the gap with a wall",
        Reason::UnsupportedVariant => "move levels of other games to a file of their own",
        Reason::TooLarge => "check the header and any run-lengths for a slip",
        Reason::InternalError => "please report this level",
        _ => {
            "correct the text at this place; if it is in another alphabet, name that with --legend"
        }
    }
}

/// `--allow` and `--deny`.
#[derive(Default)]
pub(crate) struct Policy {
    pub allowed: Vec<Code>,
    pub denied: Vec<Code>,
    pub allows_warnings: bool,
    pub denies_warnings: bool,
}

impl Policy {
    /// Nothing if the code is silenced. A code that is named wins over `warnings`.
    pub fn severity(&self, code: Code) -> Option<Severity> {
        match code.usual_severity() {
            _ if self.denied.contains(&code) => Some(Severity::Error),
            _ if self.allowed.contains(&code) => None,
            Severity::Warning if self.denies_warnings => Some(Severity::Error),
            Severity::Warning if self.allows_warnings => None,
            usual => Some(usual),
        }
    }

    pub fn wants(&self, code: Code) -> bool {
        self.severity(code).is_some()
    }
}

/// Something wrong with a level or a file.
pub(super) struct Finding {
    pub code: Code,
    pub message: String,
    /// The cell to point at, with a few words on it.
    pub pointer: Option<(Spot, &'static str)>,
    /// The line to name, if it is not the pointer's or the board's.
    pub line: Option<u64>,
    pub diagnosis: Option<Box<Diagnosis>>,
}

impl Finding {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            pointer: None,
            line: None,
            diagnosis: None,
        }
    }

    /// The cells to mark, of which the pointer's is one.
    pub fn marks(&self) -> Vec<Spot> {
        match &self.diagnosis {
            Some(diagnosis) => diagnosis.cells.clone(),
            None => self.pointer.iter().map(|&(spot, _)| spot).collect(),
        }
    }

    pub fn on_line(self, line: u64) -> Self {
        Self {
            line: Some(line),
            ..self
        }
    }

    pub fn pointing(self, spot: Option<Spot>, label: &'static str) -> Self {
        Self {
            pointer: spot.map(|spot| (spot, label)),
            ..self
        }
    }
}
