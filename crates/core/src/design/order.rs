//! What a designed level must be like, and how near a level is to that.

use std::ops::RangeInclusive;

use crate::game::{Game, Outcome, Rules};
use crate::grid::{Board, tile};
use crate::shapes::{DENSITY_UNIT, Shape};

/// The levels that are wanted.
#[derive(Clone, Debug)]
pub struct Order {
    pub shape: Shape,
    pub rules: Rules,
    /// The range in which a level's fewest pushes or throws must lie, if any.
    pub optimal: Option<RangeInclusive<u32>>,
    pub difficulty: Option<RangeInclusive<f64>>,
    /// Whether the shape's density binds the finished level, and not only a chain's start.
    pub keeps_density: bool,
}

/// How far a level is below and above an order's ranges, in tenths of a push, a throw or a point of
/// difficulty.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Miss {
    pub below: u32,
    pub above: u32,
}

impl Miss {
    fn of(value: f64, low: f64, high: f64) -> Self {
        let tenths = |gap: f64| (gap.max(0.0) * 10.0).ceil() as u32;
        Self {
            below: tenths(low - value),
            above: tenths(value - high),
        }
    }

    pub fn is_a_hit(self) -> bool {
        self == Self::default()
    }
}

impl Order {
    /// Returns the most pushes or throws that a level may take.
    pub(super) fn max_length(&self) -> u32 {
        self.optimal.as_ref().map_or(u32::MAX, |range| *range.end())
    }

    /// Returns how far the outcome of a solved level is from the order, or `None` if it lacks a
    /// rating that is needed.
    pub(super) fn miss(&self, outcome: &Outcome) -> Option<Miss> {
        let mut miss = Miss::default();
        if let Some(range) = &self.optimal {
            let (low, high) = (*range.start(), *range.end());
            miss = Miss::of(outcome.optimal()?.into(), low.into(), high.into());
        }
        if let Some(range) = &self.difficulty {
            let Miss { below, above } =
                Miss::of(outcome.difficulty()?, *range.start(), *range.end());
            miss.below = miss.below.saturating_add(below);
            miss.above += above;
        }
        Some(miss)
    }

    /// Returns true if going from the board `before` to `after` takes it no further from the size
    /// and the density that were ordered.
    pub(super) fn allows(&self, before: &Board, after: &Board) -> bool {
        self.lacking_size(after) <= self.lacking_size(before)
            && (!self.keeps_density || self.density_gap(after) <= self.density_gap(before))
    }

    /// Returns how many rows and columns a walled room, with one ring of walls, is too small by.
    fn lacking_size(&self, board: &Board) -> usize {
        if self.shape.game != Game::Push || !self.shape.is_walled() {
            return 0;
        }
        let room = super::tidy::Bounds::of_room(board);
        self.shape.width.start().saturating_sub(room.width())
            + self.shape.height.start().saturating_sub(room.height())
    }

    /// Returns how far the share of walls, apart from outer ones, is from the ordered density.
    fn density_gap(&self, board: &Board) -> usize {
        let ring = if self.shape.is_walled() { 2 } else { 0 };
        let cells = (board.width - ring) * (board.height - ring);
        let walls = board.count(tile::WALL) - (board.cells.len() - cells);
        let density = (walls as u64 * DENSITY_UNIT as u64 / cells as u64) as usize;
        let range = &self.shape.density;
        range.start().saturating_sub(density) + density.saturating_sub(*range.end())
    }
}
