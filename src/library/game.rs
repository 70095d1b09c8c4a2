//! The public name of a game.

use puzzlemill_core::game::Game as CoreGame;
use serde::{Deserialize, Serialize};
use strum::{EnumCount, IntoStaticStr, VariantArray};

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
    /// Returns the game's name as the command line and the reports have it.
    pub fn code(self) -> &'static str {
        self.to_core().code()
    }

    pub(super) fn from_core(game: CoreGame) -> Self {
        match game {
            CoreGame::Curling => Self::Curling,
            CoreGame::Push => Self::Push,
        }
    }

    pub(super) fn to_core(self) -> CoreGame {
        match self {
            Self::Curling => CoreGame::Curling,
            Self::Push => CoreGame::Push,
        }
    }
}
