//! The objectives of push: which of a level's solutions counts as the best.

use serde::{Deserialize, Serialize};
use strum::{EnumCount, IntoStaticStr, VariantArray};

use crate::model::Cost;

/// What makes a push solution the best. Moves are all steps, pushes included.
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
pub enum Objective {
    /// The fewest pushes, however long the walks.
    #[default]
    Pushes,
    /// The fewest moves.
    Moves,
    /// The fewest pushes, then the fewest moves.
    PushesMoves,
    /// The fewest moves, then the fewest pushes.
    MovesPushes,
}

impl Objective {
    /// Returns the objective's name as the command line and the reports spell it.
    pub fn code(self) -> &'static str {
        self.into()
    }

    /// Returns the cost, under this objective, of a solution with these counts.
    #[inline(always)]
    pub(crate) fn cost(self, pushes: u32, moves: u32) -> Cost {
        match self {
            Self::Pushes => Cost::new(pushes, 0),
            Self::Moves => Cost::new(moves, 0),
            Self::PushesMoves => Cost::new(pushes, moves),
            Self::MovesPushes => Cost::new(moves, pushes),
        }
    }

    /// Returns the objective that has the same first quantity as this one, and breaks ties by the
    /// other quantity.
    pub(crate) fn with_ties_broken(self) -> Self {
        if self.counts_pushes_first() {
            Self::PushesMoves
        } else {
            Self::MovesPushes
        }
    }

    /// Returns the objective that counts only this one's first quantity.
    #[inline]
    pub(crate) fn first_quantity_only(self) -> Self {
        if self.counts_pushes_first() {
            Self::Pushes
        } else {
            Self::Moves
        }
    }

    /// Returns true if pushes, and not moves, are the quantity to minimise first.
    pub(crate) fn counts_pushes_first(self) -> bool {
        matches!(self, Self::Pushes | Self::PushesMoves)
    }

    /// Returns true if the objective breaks ties by a second quantity.
    pub(crate) fn has_second_quantity(self) -> bool {
        matches!(self, Self::PushesMoves | Self::MovesPushes)
    }

    /// Returns `lower_bound`, raised by one if it counts pushes and its parity differs from that of
    /// the pushes in a known solution's `cost`.
    ///
    /// On a chequered board, a push changes the colour of one box's cell, so the pushes of all
    /// solutions have the same parity. Their moves do not, since the player may end anywhere.
    pub(crate) fn tightened(self, lower_bound: u32, cost: Cost) -> u32 {
        let is_off_parity = self.counts_pushes_first() && (lower_bound ^ cost.first) & 1 != 0;
        lower_bound + u32::from(is_off_parity)
    }

    /// Returns true if `lower_bound`, a bound on the count that the objective minimises first
    /// (pushes or moves), proves a solution of this `cost` optimal. Always returns false if the
    /// objective breaks ties by the other count, about which the bound says nothing.
    pub(crate) fn is_proven(self, lower_bound: u32, cost: Cost) -> bool {
        !self.has_second_quantity() && lower_bound >= cost.first
    }
}
