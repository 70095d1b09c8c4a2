//! Levels of any game, and what callers do with them: validate, play, solve and rate. Each
//! operation dispatches to the `curling` or `push` module.

mod continuation;
mod guard;
mod outcome;
mod play;
mod puzzle;
mod rate;
mod revision;
mod rules;
mod solve;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use strum::{EnumCount, IntoStaticStr, VariantArray};

pub use self::continuation::Continuation;
pub use self::guard::{carry_on_guarded, solve_guarded, was_starved};
pub use self::outcome::Outcome;
pub use self::play::Blocked;
pub(crate) use self::play::MoveKind;
pub use self::play::{Action, Play};
pub use self::puzzle::Puzzle;
pub use self::revision::{Revisions, SOLVER_REVISION, WITHDRAWN_REVISIONS};
pub use self::rules::Rules;
pub use self::solve::Attempt;

/// A kind of puzzle.
///
/// The library has its own `Game`, which is non-exhaustive. This one is exhaustive, so that a new
/// game does not compile until every `match` handles it.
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
pub enum Game {
    /// Slide a stone over ice to the goal, breaking blocks.
    Curling,
    /// Sokoban: push every box onto a goal.
    #[default]
    Push,
}

impl Game {
    /// Returns the game's name as the command line and the reports spell it.
    pub fn code(self) -> &'static str {
        self.into()
    }
}
