//! A level of any game: what the layers above do with one, handed on to `curling` or `push`.

mod continuation;
mod guard;
mod outcome;
mod play;
mod puzzle;
mod revision;
mod rules;
mod solve;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use strum::{EnumCount, IntoStaticStr, VariantArray};

pub(crate) use self::continuation::Continuation;
pub(crate) use self::guard::{carry_on_guarded, solve_guarded, was_starved};
pub use self::outcome::Outcome;
pub(crate) use self::play::{Action, Move, Play};
pub(crate) use self::puzzle::Puzzle;
pub(crate) use self::revision::{Revisions, SOLVER_REVISION, WITHDRAWN_REVISIONS};
pub(crate) use self::rules::Rules;
pub(crate) use self::solve::Attempt;

/// A kind of puzzle.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumCount,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Game {
    /// Slide a stone over ice to the goal, breaking blocks.
    Curling,
    /// Sokoban: push every box onto a goal.
    #[default]
    Push,
}

impl Game {
    /// The name used on the command line and in reports.
    pub fn code(self) -> &'static str {
        self.into()
    }
}
