//! Statuses and reasons. Reports hold their names and run folders hold their numbers, so neither
//! may ever change.

use strum::{Display, EnumCount, IntoStaticStr, VariantArray};

/// What is known about a level.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumCount,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// A solution has been found and proven optimal.
    Solved = 0,
    /// It is proven that there is no solution under the rules in force.
    Unsolvable = 1,
    /// There is a solution, but a limit ended the search for the best one.
    Feasible = 2,
    /// A limit ended the search before it found a solution.
    Unknown = 3,
    /// The level is not well formed.
    Invalid = 4,
}

impl Status {
    /// Returns the name that reports use for this status.
    pub fn code(self) -> &'static str {
        self.into()
    }
}

/// Why a level has its [`Status`].
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumCount,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// Every box starts on a goal.
    StartsSolved = 0,
    /// There is no solution within the throw limit. A longer one is not ruled out.
    OverMaxThrows = 1,
    /// There is no solution of any length.
    NoRoute = 2,
    /// A box can never reach a goal.
    DeadBox = 3,
    /// A box or an empty goal is walled off from the player.
    SealedBox = 4,
    /// The search ran out of time.
    TimeLimit = 5,
    /// The search ran out of nodes.
    NodeLimit = 6,
    /// The search ran out of memory.
    MemoryLimit = 7,
    /// The run ended before this level's turn.
    NotTried = 8,
    /// The solver failed on this level. That is a bug in puzzlemill.
    InternalError = 9,
    /// The text is not a board.
    Syntax = 10,
    /// The rows fit only with the header's numbers exchanged.
    SwappedHeader = 11,
    /// A curling board has no start.
    NoStart = 12,
    /// A curling board has more than one start.
    ManyStarts = 13,
    /// A curling board has no goal.
    NoGoal = 14,
    /// A curling board has more than one goal.
    ManyGoals = 15,
    /// A push board has no player.
    NoPlayer = 16,
    /// A push board has more than one player.
    ManyPlayers = 17,
    /// A push board has no box.
    NoBoxes = 18,
    /// Boxes and goals differ in number.
    CountMismatch = 19,
    /// The player can walk off the board.
    OpenWall = 20,
    /// The board belongs to another game that uses the same characters.
    UnsupportedVariant = 21,
    /// The board is past the limits on input.
    TooLarge = 22,
    /// A signal or a kill cut the search short.
    Stopped = 23,
}

impl Reason {
    /// Returns the name that reports use for this reason.
    pub fn code(self) -> &'static str {
        self.into()
    }

    /// Returns true if this is a reason for [`Status::Invalid`].
    #[doc(hidden)]
    pub fn is_fault(self) -> bool {
        (Self::Syntax..=Self::TooLarge).contains(&self)
    }

    /// Returns a sentence that explains this reason to a person. All reasons for an invalid level
    /// share one sentence, since each fault has its own message with the line.
    #[doc(hidden)]
    pub fn explanation(self) -> &'static str {
        match self {
            Self::StartsSolved => "every box starts on a goal",
            Self::OverMaxThrows => {
                "no solution within the throw limit; a longer one is not ruled out"
            }
            Self::NoRoute => "no solution of any length",
            Self::DeadBox => "a box can never reach a goal",
            Self::SealedBox => "a box or goal is walled off from the player",
            Self::TimeLimit => "the search ran out of time; try a larger --time-limit or --budget",
            Self::NodeLimit => "the search ran out of nodes; try a larger --node-limit",
            Self::MemoryLimit => "the search ran out of memory; try a larger --memory-limit",
            Self::NotTried => {
                "the run ended before this level was decided; run it again to carry on"
            }
            Self::Stopped => "the run was stopped during the search; run it again to carry on",
            Self::InternalError => "the solver failed on this level; this is a bug in puzzlemill",
            _ => "the level is not well formed",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Run folders hold the numbers, and read them back as indices into `VARIANTS`.
    #[test]
    fn numbers_are_places() {
        assert!((0..Status::COUNT).eq(Status::VARIANTS.iter().map(|&status| status as usize)));
        assert!((0..Reason::COUNT).eq(Reason::VARIANTS.iter().map(|&reason| reason as usize)));
    }
}
