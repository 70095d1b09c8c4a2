//! A position that one end has reached, for the other end to head for.

use super::fess::Opening;
use crate::grid::{Cell, CellSet};

/// How open a position is. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Openness {
    pub boxes_unmoved: u16,
    pub regions: u16,
    pub blocked_links: u16,
    pub hotspots: u16,
    pub distance: u16,
}

#[derive(Clone)]
pub(in crate::push::multi) struct Target<W> {
    pub(super) source: Opening,
    pub(super) boxes: CellSet<W>,
    pub(super) player: Cell,
    pub(super) openness: Openness,
}
