//! The matching bound: the fewest moves that give every box a goal of its own, if no box were in
//! another's way.
//!
//! The bound is consistent. A move lowers it by at most one, because only the moved box changes its
//! cell or its side.

use std::sync::Arc;

use super::assignment::Hungarian;
use super::distance_table::{DistanceTable, Method};
use super::few_boxes::FewBoxes;
use crate::grid::{Cell, CellSet, Words};
use crate::push::distances::UNREACHABLE;
use crate::push::multi::position::Push;
use crate::push::sides::SidedCell;
use crate::push::tuning::work;
use crate::search::{Meter, Work};

/// Computes the matching bound of positions for one search: the fewest pushes that give every box a
/// goal of its own, if no box were in another's way. It keeps the last position's matching, since
/// the next position usually differs little.
pub(in crate::push::multi) struct Matching<W> {
    table: Arc<DistanceTable<W>>,
    /// The boxes of the last position, as rows of the distance table.
    rows: Vec<SidedCell>,
    /// For each cell that holds a box, that box's index in `rows`.
    places: Vec<u16>,
    /// The matching bound of the last position, or at least `UNREACHABLE` if it has no matching.
    total: i32,
    few: FewBoxes,
    hungarian: Hungarian,
}

impl<W: Words> Matching<W> {
    pub fn new(table: &Arc<DistanceTable<W>>) -> Self {
        let mut matching = Self {
            table: Arc::clone(table),
            rows: Vec::new(),
            places: vec![0; table.floor.size],
            total: 0,
            few: FewBoxes::default(),
            hungarian: Hungarian::default(),
        };
        matching.forget();
        matching
    }

    pub fn table(&self) -> &DistanceTable<W> {
        &self.table
    }

    /// Replaces the distance table, and forgets the last position.
    pub fn switch_to(&mut self, table: Arc<DistanceTable<W>>) {
        self.table = table;
        self.forget();
    }

    /// Forgets the last position, and sizes the buffers for the current table.
    fn forget(&mut self) {
        self.rows
            .resize(self.table.goal_count, SidedCell::default());
        if self.table.method == Method::Hungarian {
            self.hungarian
                .reset(self.table.goal_count, self.table.sides.len());
        }
    }

    /// Returns the matching bound of a position, or `None` if its boxes cannot each reach a goal of
    /// their own. The boxes must lie on the table's floor, one for each goal.
    #[inline]
    pub fn measure(&mut self, boxes: &CellSet<W>, player: Cell, meter: &mut Meter) -> Option<u32> {
        let table = &*self.table;
        for ((place, row), cell) in self.rows.iter_mut().enumerate().zip(boxes) {
            *row = table.sides.facing(cell, player);
            self.places[cell] = place as u16;
        }
        meter.count_work(work::BOX * self.rows.len());
        self.total = match table.method {
            Method::Few => self.few.solve(self.rows.iter().map(|&row| table.few(row))),
            Method::Hungarian => self.hungarian.solve(&table.distances, &self.rows, meter),
            Method::Nearest => {
                let add = |total: i32, &row| (total + table.nearest(row)).min(UNREACHABLE);
                self.rows.iter().fold(0, add)
            }
        };
        (self.total < UNREACHABLE).then_some(self.total as u32)
    }

    /// Returns a lower bound on the matching bound after `push`, made from the position last
    /// measured. Returns `None` if the boxes then cannot all have goals.
    #[inline(always)]
    pub fn after(&self, push: Push) -> Option<u32> {
        let table = &*self.table;
        let index = usize::from(self.places[push.from()]);
        let landing = table.sides.step(push.from(), push.direction());
        let new = table.sides.at(landing, table.mode.side(push.direction()));
        let row = |sided| table.distances.row(sided);
        let total = match table.method {
            Method::Few => self.few.with_row(index, table.few(new)),
            Method::Hungarian => self.hungarian.with_row(row(self.rows[index]), row(new)),
            Method::Nearest => self.total - table.nearest(self.rows[index]) + table.nearest(new),
        };
        (total < UNREACHABLE / 2).then_some(total.max(self.total - 1).max(0) as u32)
    }

    /// Returns true if [`after`](Self::after) always gives the exact matching bound, and false if
    /// it may give less.
    #[inline]
    pub fn is_exact_after_a_push(&self) -> bool {
        self.table.method != Method::Hungarian
    }

    /// Returns the work to count for one call of [`after`](Self::after).
    #[inline]
    pub fn work_per_push(&self) -> Work {
        match self.table.method {
            Method::Hungarian => work::BOX * 2 + work::DISTANCE * self.rows.len(),
            Method::Few | Method::Nearest => work::BOX,
        }
    }
}
