//! How good an answer is: it is played, and held against the level's optimum.

mod fatal_step;
mod optimum;
mod playthrough;
mod scorer;
#[cfg(test)]
mod tests;

use strum::{Display, EnumCount, IntoStaticStr, VariantArray};

pub use self::playthrough::Playthrough;
pub use self::scorer::{Answer, Scorer, Submission};

/// What an answer comes to.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumCount, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum AnswerResult {
    /// It solves the level, and it is proven that nothing does better under the objective.
    Optimal,
    /// It solves the level.
    Solved,
    /// It is legal, but leaves the level unsolved.
    Incomplete,
    /// One of its actions cannot be played.
    Illegal,
    /// It is not moves.
    Unreadable,
    /// The level is not well formed.
    Invalid,
}

impl AnswerResult {
    /// The name that the program prints.
    pub fn code(self) -> &'static str {
        self.into()
    }
}

/// All that is known of an answer. Every number is absent for an invalid level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AnswerScore {
    result: AnswerResult,
    detail: Option<String>,
    steps: Option<u32>,
    moves: Option<u32>,
    pushes: Option<u32>,
    optimal: Option<u32>,
    excess: Option<u32>,
    fatal_step: Option<u32>,
    /// Whether the answer solves a level of which the search has made a false claim.
    refutes_the_search: bool,
}

impl AnswerScore {
    /// What the answer comes to.
    pub fn result(&self) -> AnswerResult {
        self.result
    }

    /// A sentence on that, for a person.
    pub fn detail(&self) -> Option<&str> {
        self.detail.as_deref()
    }

    /// The actions that were played. Play ends when the level is solved, or before an illegal one.
    pub fn steps(&self) -> Option<u32> {
        self.steps
    }

    /// How many of those moved the player or the stone.
    pub fn moves(&self) -> Option<u32> {
        self.moves
    }

    /// How many of them pushed a box. Curling has none.
    pub fn pushes(&self) -> Option<u32> {
        self.pushes
    }

    /// The level's proven minimum of the objective's first quantity.
    pub fn optimal(&self) -> Option<u32> {
        self.optimal
    }

    /// How far an answer that solves the level is above that. Where moves or throws count, so does
    /// an idle or skipped step.
    pub fn excess(&self) -> Option<u32> {
        self.excess
    }

    /// The first step after which the level is proven unsolvable, or 0 if it always was. Absent if
    /// there is none, or a limit hides it.
    pub fn fatal_step(&self) -> Option<u32> {
        self.fatal_step
    }

    fn invalid(detail: String) -> Self {
        Self {
            result: AnswerResult::Invalid,
            detail: Some(detail),
            steps: None,
            moves: None,
            pushes: None,
            optimal: None,
            excess: None,
            fatal_step: None,
            refutes_the_search: false,
        }
    }
}
