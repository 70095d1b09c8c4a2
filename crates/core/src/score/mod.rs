//! Scoring answers: each one is played, and compared with its level's optimum.

mod hint;
mod optimum;
mod playthrough;
mod review;
mod scorer;
#[cfg(test)]
mod tests;

use strum::{Display, EnumCount, IntoStaticStr, VariantArray};

pub use self::playthrough::Playthrough;
pub use self::scorer::{Answer, Scorer, Submission};
use crate::oracle::Distance;

/// The verdict on an answer to a level.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumCount, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum AnswerResult {
    /// The answer solves the level, and it is proven that nothing does better under the objective.
    Optimal,
    /// The answer solves the level, but is not proven optimal.
    Solved,
    /// The answer is legal, but leaves the level unsolved.
    Incomplete,
    /// One of the answer's actions cannot be played.
    Illegal,
    /// The answer is missing, or cannot be read as moves.
    Unreadable,
    /// The level is not well formed.
    Invalid,
}

impl AnswerResult {
    /// Returns the name that the program prints for this result.
    pub fn code(self) -> &'static str {
        self.into()
    }
}

/// The verdict on an answer, with its counts and how it compares with the optimum. Every number is
/// `None` if the level is invalid.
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
    remaining: Option<u32>,
    hint: Option<char>,
    first_mistake: Option<u32>,
    distances: Option<Vec<Distance>>,
    /// Whether the answer solves a level for which an answer has shown the search's verdict or
    /// bound to be false.
    refutes_the_search: bool,
}

impl AnswerScore {
    /// Returns the verdict on the answer.
    pub fn result(&self) -> AnswerResult {
        self.result
    }

    /// Returns a sentence that explains the verdict to a person, or `None` for an optimal answer.
    pub fn detail(&self) -> Option<&str> {
        self.detail.as_deref()
    }

    /// Returns how many actions were played. Play ends when the level is solved, or before an
    /// illegal action.
    pub fn steps(&self) -> Option<u32> {
        self.steps
    }

    /// Returns how many of the played actions moved the player or the stone.
    pub fn moves(&self) -> Option<u32> {
        self.moves
    }

    /// Returns how many of the played actions pushed a box, or `None` for curling.
    pub fn pushes(&self) -> Option<u32> {
        self.pushes
    }

    /// Returns the level's proven minimum of the objective's first quantity (pushes, moves or
    /// throws), or `None` if there is no such proof.
    pub fn optimal(&self) -> Option<u32> {
        self.optimal
    }

    /// Returns how far the answer is above the [optimum](Self::optimal), or `None` if it does not
    /// solve the level or the optimum is unknown. It is in pushes, moves or throws, as the optimum
    /// is. Where moves or throws count, a step that moved nothing counts too.
    pub fn excess(&self) -> Option<u32> {
        self.excess
    }

    /// Returns the number, counted from 1, of the first action after which the level is proven
    /// unsolvable, or 0 if it was unsolvable from the start. Returns `None` if there is no such
    /// action, or if a limit stopped the search for it.
    pub fn fatal_step(&self) -> Option<u32> {
        self.fatal_step
    }

    /// Returns the fewest pushes, moves or throws that solve the level from where play ended, in
    /// the same unit as the [optimum](Self::optimal). Returns `None` if that position is
    /// unsolvable, or if a limit stopped its search.
    pub fn remaining(&self) -> Option<u32> {
        self.remaining
    }

    /// Returns the first move of an optimal solution from the position where play ended, as a LURD
    /// letter that is in upper case for a push or a throw. Returns `None` if that position is
    /// solved or unsolvable, or if a limit stopped the search for the move.
    pub fn hint(&self) -> Option<char> {
        self.hint
    }

    /// Returns the number, counted from 1, of the first action after which the level can no longer
    /// be solved within its [optimum](Self::optimal). An illegal action counts as such a mistake.
    /// Returns `None` if there is no mistake, if the level has no proven optimum, or if a limit
    /// stopped the search for the mistake.
    pub fn first_mistake(&self) -> Option<u32> {
        self.first_mistake
    }

    /// Returns the fewest pushes, moves or throws still needed, first at the start and then after
    /// each played action. Returns `None` if the level is invalid, or if [`Scorer::tracing`] was
    /// not turned on.
    pub fn distances(&self) -> Option<&[Distance]> {
        self.distances.as_deref()
    }

    /// Returns the score of any answer to an invalid level. `detail` says what is wrong with the
    /// level.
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
            remaining: None,
            hint: None,
            first_mistake: None,
            distances: None,
            refutes_the_search: false,
        }
    }
}
