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

/// A kind of puzzle. The library has a `Game` of its own, which is open to more variants. This one
/// is not, so that a new game does not compile until every `match` has dealt with it.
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
    /// The name used on the command line and in reports.
    pub fn code(self) -> &'static str {
        self.into()
    }
}
