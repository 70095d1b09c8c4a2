//! Positions that a search in one direction has reached, for a search in the other to head for.

use super::fess::OpeningKind;
use crate::grid::{Cell, CellSet};

/// How far a position has cleared the boxes off their first cells and out of the way. Less is
/// better, and the fields are compared in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Openness {
    /// How many boxes have yet to leave the cells on which boxes began, plus a constant that is the
    /// same for all positions of one search.
    pub boxes_unmoved: u16,
    /// How many separate regions the free cells form.
    pub regions: u16,
    /// How many paths between chambers (open areas of the floor) have a box on them.
    pub blocked_links: u16,
    /// How many boxes cut another box off from a goal.
    pub hotspots: u16,
    /// The matching bound on the pushes or pulls that remain.
    pub distance: u16,
}

/// A position that an opening search has reached, for a search in the opposite direction to head
/// for. An opening search clears the boxes off the cells on which they begin.
#[derive(Clone)]
pub(in crate::push::multi) struct Target<W> {
    /// The opening search that reached the position.
    pub(super) source: OpeningKind,
    pub(super) boxes: CellSet<W>,
    pub(super) player: Cell,
    pub(super) openness: Openness,
}
