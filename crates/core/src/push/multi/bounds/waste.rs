//! The matching bound, split among the boxes.
//!
//! The dual prices of one matching give every sided cell a *potential*: the least, over all goals,
//! of the distance minus the goal's price. A push lowers a box's potential by at most one, and the
//! amount by which it falls short of that is its *waste*.
//!
//! Whichever goals the boxes take, a solution's pushes are at least the matching bound plus all its
//! waste. Each piece of waste belongs to one box, so bounds for disjoint groups add up.

use std::sync::Arc;

use super::assignment::Hungarian;
use super::distance_table::{DistanceTable, Method};
use crate::grid::{Cell, CellSet, Words};
use crate::push::distances::UNREACHABLE;
use crate::push::multi::position::Push;
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// Tells how much any push wastes. A push that lowers the matching bound by one wastes 0, and one
/// that raises it by one wastes 2. The change is judged by the dual prices of one position's
/// matching, so no new matching is needed.
pub(in crate::push::multi) struct Waste<W> {
    table: Arc<DistanceTable<W>>,
    /// For each sided cell, the least over all goals of the distance minus the goal's price.
    potentials: Vec<i32>,
    /// The matching bound of the position that the prices come from.
    pub matching_bound: u32,
}

impl<W: Words> Waste<W> {
    /// Matches `boxes` to the goals, and derives from that matching what any push wastes. `table`
    /// must be for pushes. Returns `None` if the boxes cannot each reach a goal of their own, or if
    /// the table holds only distances to the nearest goal.
    pub fn new(
        table: &Arc<DistanceTable<W>>,
        boxes: &CellSet<W>,
        player: Cell,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        if table.method == Method::Nearest {
            return Ok(None);
        }
        let sides = &table.sides;
        let mut hungarian = Hungarian::default();
        hungarian.reset(table.goal_count, sides.len());
        let rows: Vec<_> = boxes
            .iter()
            .map(|cell| sides.facing(cell, player))
            .collect();
        let matching_bound = hungarian.solve(&table.distances, &rows, meter);
        if matching_bound >= UNREACHABLE {
            return Ok(None);
        }

        let mut potentials = meter.filled_vec(UNREACHABLE, sides.len())?;
        for sided in sides.all() {
            meter.spend(work::DISTANCE * table.goal_count)?;
            let offers = table.distances.row(sided).iter().zip(hungarian.prices());
            let in_reach = offers.filter(|&(&distance, _)| distance != UNREACHABLE);
            let cheapest = in_reach.map(|(distance, price)| distance - price).min();
            potentials[sided.index()] = cheapest.unwrap_or(UNREACHABLE);
        }
        Ok(Some(Self {
            table: Arc::clone(table),
            potentials,
            matching_bound: matching_bound as u32,
        }))
    }

    /// Returns the pushes that `push` wastes, or `None` if its box can then reach no goal.
    #[inline]
    pub fn of_push(&self, push: Push) -> Option<u32> {
        let sides = &self.table.sides;
        let side = push.direction().opposite();
        let potential = |cell| self.potentials[sides.at(cell, side).index()];
        let after = potential(sides.step(push.from(), push.direction()));
        (after != UNREACHABLE).then(|| (1 + after - potential(push.from())) as u32)
    }
}
