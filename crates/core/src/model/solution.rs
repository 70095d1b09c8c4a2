use crate::grid::{Direction, Spot};

/// A sequence of moves that has been replayed and solves its level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// ASCII letters.
    pub letters: Vec<u8>,
    pub pushes: Option<u32>,
}

impl Solution {
    /// For push, `lurd` for steps and `LURD` for pushes. For curling, one of `LURD` a throw.
    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.letters).unwrap_or_default()
    }

    /// The number of letters: steps and pushes together, or throws.
    pub fn moves(&self) -> u32 {
        self.letters.len() as u32
    }

    /// The number of pushes. Curling has none.
    pub fn pushes(&self) -> Option<u32> {
        self.pushes
    }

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
    pub spot: Option<Spot>,
}

impl ReplayError {
    /// The move, counted from 1, that is illegal, or the last one if the level is then still
    /// unsolved.
    pub fn step(&self) -> Option<usize> {
        self.step
    }

    pub fn illegal(step: usize, direction: Direction, what: &str, spot: Spot) -> Self {
        Self {
            message: format!("step {step} ({}) {what}", direction.name()),
            step: Some(step),
            spot: Some(spot),
        }
    }

    pub fn unfinished(steps: usize, what: &str, spot: Spot) -> Self {
        Self {
            message: format!("it ends after step {steps} with {what}"),
            step: Some(steps),
            spot: Some(spot),
        }
    }

    pub fn unplayable(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            step: None,
            spot: None,
        }
    }
}
