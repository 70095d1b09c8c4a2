//! Each advisor looks for one kind of progress, and names the best move that makes it.

use strum::VariantArray;

use super::children::Child;
use super::score::Score;
use crate::grid::{CellSet, Words};
use crate::push::multi::macro_moves::MacroMove;

#[derive(Clone, Copy, PartialEq, Eq, VariantArray)]
pub(super) enum Advisor {
    /// Goes where the other end has been.
    Meet,
    Pack,
    JoinRegions,
    OpenLink,
    ReturnToPlan,
    /// Leaves fewer hotspots.
    Unblock,
    /// Lets the player make a push that could not be made before.
    Explore,
    /// Takes a box away from the one that blocks most others.
    ClearBlocker,
    /// Shortens the matching.
    Approach,
    /// Puts a box where none of its bucket has stood.
    Novelty,
}

/// What the advisors know of the position whose moves they judge.
pub(super) struct Situation<W> {
    pub score: Score,
    pub near_blocker: CellSet<W>,
    /// The cells on which boxes of its bucket have stood.
    pub trodden: CellSet<W>,
}

impl Advisor {
    #[inline]
    pub fn approves<W: Words>(self, child: &Child, now: &Situation<W>) -> bool {
        let score = child.ranked.score;
        let MacroMove { from, to, .. } = child.ranked.macro_move;
        let was = now.score.features;
        let is = score.features;
        let keeps_packing = is.steps_left <= was.steps_left;
        let loses_nothing = keeps_packing && is.regions <= was.regions;
        match self {
            Self::Meet => child.is_awaited,
            Self::Pack => is.steps_left < was.steps_left,
            Self::JoinRegions => is.regions < was.regions && keeps_packing,
            Self::OpenLink => is.blocked_links < was.blocked_links && loses_nothing,
            Self::ReturnToPlan => is.out_of_plan < was.out_of_plan,
            Self::Unblock => score.hotspots < now.score.hotspots && loses_nothing,
            Self::Explore => child.opens_new_move && keeps_packing,
            Self::ClearBlocker => {
                now.near_blocker.contains(from) && !now.near_blocker.contains(to) && loses_nothing
            }
            Self::Approach => score.distance < now.score.distance && loses_nothing,
            Self::Novelty => !now.trodden.contains(to) && keeps_packing,
        }
    }
}
