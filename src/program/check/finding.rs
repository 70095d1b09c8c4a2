//! The findings of `check`: their codes, their severities and their help texts.

use puzzlemill_core::grid::Spot;
use puzzlemill_core::model::Reason;
use puzzlemill_formats::WarningCode;
use strum::{EnumCount, EnumIter, IntoEnumIterator, IntoStaticStr, VariantArray};

use super::diagnosis::Diagnosis;

/// How serious a finding is. Only an error makes `check` fail.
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

/// The kind of a finding, as named by `--allow` and `--deny`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum FindingCode {
    /// The level is invalid for this reason, or the solver had an internal error.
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
    NearDuplicate,
    IdleCells,
}

impl FindingCode {
    /// Returns every code that a finding can have.
    pub fn all() -> impl Iterator<Item = Self> {
        let is_finding = |reason: &Reason| reason.is_fault() || *reason == Reason::InternalError;
        let reasons = Reason::VARIANTS.iter().copied().filter(is_finding);
        reasons.map(Self::Reason).chain(Self::iter())
    }

    /// Returns the code as users write it, such as `bad-solution`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reason(reason) => reason.code(),
            own => own.into(),
        }
    }

    /// Returns the severity that the code has without `--allow` or `--deny`.
    fn default_severity(self) -> Severity {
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
            | Self::NotContestFormat
            | Self::NearDuplicate
            | Self::IdleCells => Severity::Note,
        }
    }

    /// Returns advice on how to fix a finding with this code.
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
            Self::IgnoredRule => {
                "for boxorder or goalorder, check the level with a program that knows Sokoban+"
            }
            Self::BeatableSolution => "`puzzlemill show` plays the better solution",
            Self::OutsideContestLimits => "shrink the board if contest programs are to read it",
            Self::NotContestFormat => "`puzzlemill export --format contest` writes the plain form",
            Self::NearDuplicate => "keep one of the two, unless the small change is the point",
            Self::IdleCells => "wall them in, unless they are there to mislead or for their looks",
        }
    }
}

impl From<WarningCode> for FindingCode {
    fn from(code: WarningCode) -> Self {
        match code {
            WarningCode::UnreadBoards => Self::UnreadBoards,
            WarningCode::MissingIdField => Self::MissingIdField,
            WarningCode::MissingSolutionField => Self::MissingSolutionField,
            WarningCode::IgnoredRule => Self::IgnoredRule,
        }
    }
}

/// Returns advice on how to fix a level that is invalid for this reason.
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

/// The changes that `--allow` and `--deny` make to the severities of findings.
#[derive(Default)]
pub(crate) struct SeverityPolicy {
    /// The codes that are silenced.
    pub allowed: Vec<FindingCode>,
    /// The codes that are made errors.
    pub denied: Vec<FindingCode>,
    /// The codes that are looked for only on request, and were not asked for.
    pub unasked: Vec<FindingCode>,
    /// Whether `--allow warnings` was given.
    pub allows_warnings: bool,
    /// Whether `--deny warnings` was given.
    pub denies_warnings: bool,
}

impl SeverityPolicy {
    /// Returns the severity to report a code with, or `None` if `--allow` silences the code. An
    /// `--allow` or `--deny` that names the code itself overrides `--allow warnings` and
    /// `--deny warnings`.
    pub fn severity(&self, code: FindingCode) -> Option<Severity> {
        match code.default_severity() {
            _ if self.denied.contains(&code) => Some(Severity::Error),
            _ if self.allowed.contains(&code) || self.unasked.contains(&code) => None,
            Severity::Warning if self.denies_warnings => Some(Severity::Error),
            Severity::Warning if self.allows_warnings => None,
            usual => Some(usual),
        }
    }

    /// Returns true if findings with this code are reported.
    pub fn wants(&self, code: FindingCode) -> bool {
        self.severity(code).is_some()
    }

    /// Returns true if levels are compared with each other.
    pub fn wants_comparisons(&self) -> bool {
        self.wants(FindingCode::Duplicate) || self.wants(FindingCode::NearDuplicate)
    }
}

/// The cells that a search has found.
#[derive(Clone)]
pub(super) struct MarkedCells {
    pub spots: Vec<Spot>,
    /// Whether the search met its limit, so that there may be more.
    pub is_cut_short: bool,
}

/// A problem that `check` has found in a level or a file.
#[derive(Clone)]
pub(super) struct Finding {
    pub code: FindingCode,
    pub message: String,
    /// The cell to point at in the drawn board, with a short label for it.
    pub pointer: Option<(Spot, &'static str)>,
    /// The line of the file to report. If it is `None`, the pointer's line or the board's first
    /// line is used.
    pub line: Option<u64>,
    /// The boxes at fault and the repairs, if the level is an unsolvable Sokoban level.
    pub diagnosis: Option<Box<Diagnosis>>,
    /// The cells that could be walls, if that is what the finding is about.
    pub idle: Option<Box<MarkedCells>>,
}

impl Finding {
    pub fn new(code: FindingCode, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            pointer: None,
            line: None,
            diagnosis: None,
            idle: None,
        }
    }

    /// Returns the cells to mark in the drawn board: all boxes at fault if the finding has a
    /// diagnosis, or else the cell in `pointer`, if any.
    pub fn marks(&self) -> Vec<Spot> {
        match &self.diagnosis {
            Some(diagnosis) => diagnosis.cells.clone(),
            None => self.pointer.iter().map(|&(spot, _)| spot).collect(),
        }
    }

    /// Sets the line of the file that the finding is reported at.
    pub fn on_line(self, line: u64) -> Self {
        Self {
            line: Some(line),
            ..self
        }
    }

    /// Sets the cell that the finding points at, and its label.
    pub fn pointing(self, spot: Option<Spot>, label: &'static str) -> Self {
        Self {
            pointer: spot.map(|spot| (spot, label)),
            ..self
        }
    }
}
