//! The public result of solving a level.

use puzzlemill_core::game::Outcome as CoreOutcome;
use puzzlemill_core::model::{Reason, Solution, Status};

/// The result of solving a level: its status, its best solution and its proven bound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome(pub(super) CoreOutcome);

impl Outcome {
    /// Returns whether the level is solved optimally, proven unsolvable, solved without proof of
    /// optimality, or still unknown. This is never [`Status::Invalid`].
    pub fn status(&self) -> Status {
        self.0.status()
    }

    /// Returns why the level is unsolvable or undecided, or that it starts solved.
    pub fn reason(&self) -> Option<Reason> {
        self.0.reason()
    }

    /// Returns the proven fewest pushes, moves or throws, whichever the objective minimises first.
    /// Returns `None` unless the status is [`Status::Solved`].
    pub fn optimal(&self) -> Option<u32> {
        self.0.optimal()
    }

    /// Returns a number of pushes, moves or throws, whichever the objective minimises first, that
    /// no solution can beat. Returns `None` if the level is unsolvable.
    pub fn lower_bound(&self) -> Option<u32> {
        self.0.lower_bound()
    }

    /// Returns the best solution known, which has been checked by replaying it.
    pub fn solution(&self) -> Option<&Solution> {
        self.0.solution()
    }

    /// Returns the difficulty from 0 to 100, if the level was rated.
    pub fn difficulty(&self) -> Option<f64> {
        self.0.difficulty()
    }

    /// Returns true if the level has a difficulty that a longer search might change.
    pub fn is_difficulty_estimated(&self) -> bool {
        self.0.rating.is_some_and(|rating| rating.is_estimated())
    }

    /// Returns minus log2 of the chance that a naive player wins the level, if it was rated.
    pub fn surprisal(&self) -> Option<f64> {
        Some(self.0.rating?.surprisal?.as_f64())
    }
}
