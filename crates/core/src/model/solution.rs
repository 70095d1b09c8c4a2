//! A checked solution, and the error for moves that fail the check.

use crate::grid::{Direction, Spot};

/// A sequence of moves that has been replayed and solves its level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The moves as ASCII letters of LURD, with pushes and throws in upper case.
    #[doc(hidden)]
    pub letters: Vec<u8>,
    /// How many moves push a box, or `None` for curling.
    #[doc(hidden)]
    pub pushes: Option<u32>,
}

impl Solution {
    /// Returns the moves as letters. For push, `lurd` are steps and `LURD` are pushes. For curling,
    /// each of `LURD` is a throw.
    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.letters).unwrap_or_default()
    }

    /// Returns the number of moves: steps and pushes together, or throws.
    pub fn moves(&self) -> u32 {
        self.letters.len() as u32
    }

    /// Returns the number of pushes, or `None` for curling.
    pub fn pushes(&self) -> Option<u32> {
        self.pushes
    }

    /// Returns the direction of each move, in order.
    pub(crate) fn directions(&self) -> impl Iterator<Item = Direction> {
        self.letters
            .iter()
            .filter_map(|&letter| Direction::from_letter(letter))
    }
}

impl std::fmt::Display for Solution {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(self.as_str())
    }
}

/// Why a sequence of moves does not solve a level.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ReplayError {
    message: String,
    step: Option<usize>,
    /// The cell that the error is about, or `None` if the moves could not be played at all.
    #[doc(hidden)]
    pub spot: Option<Spot>,
}

impl ReplayError {
    /// Returns the number of the illegal move, counted from 1, or of the last move if the level is
    /// left unsolved. Returns `None` if the moves could not be played at all.
    pub fn step(&self) -> Option<usize> {
        self.step
    }

    /// Returns the error for an illegal move, made from `spot` as step number `step`. `what` says
    /// what the move does wrong, such as "walks into a wall".
    pub(crate) fn illegal(step: usize, direction: Direction, what: &str, spot: Spot) -> Self {
        Self {
            message: format!("step {step} ({}) {what}", direction.name()),
            step: Some(step),
            spot: Some(spot),
        }
    }

    /// Returns the error for `steps` legal moves that leave the level unsolved. `what` names the
    /// piece at `spot` that is not finished, such as "a box off its goal".
    pub(crate) fn unfinished(steps: usize, what: &str, spot: Spot) -> Self {
        Self {
            message: format!("it ends after step {steps} with {what}"),
            step: Some(steps),
            spot: Some(spot),
        }
    }

    /// Returns the error for moves that cannot be played at all, so that no one step is at fault.
    #[doc(hidden)]
    pub fn unplayable(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            step: None,
            spot: None,
        }
    }
}
