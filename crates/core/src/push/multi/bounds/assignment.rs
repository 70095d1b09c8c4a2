//! Finds the cheapest way to give every box its own goal. Boxes are the rows of a distance table,
//! and goals are its columns.

use crate::push::distances::{Distances, UNREACHABLE};
use crate::push::sides::SidedCell;
use crate::push::tuning::work;
use crate::search::Meter;

/// Solves the assignment problem for any number of boxes, by shortest augmenting paths. It starts
/// from its last answer, so a position that differs from the last in one box costs only one path.
#[derive(Default)]
pub(super) struct Hungarian {
    /// For each goal, the box that is assigned to it.
    owners: Vec<Option<SidedCell>>,
    /// The dual price of each goal. With the prices subtracted, every box's own goal is the
    /// cheapest in its row.
    prices: Vec<i32>,
    /// The cost of the last assignment.
    total: i32,

    /// The boxes that have yet to be assigned a goal.
    waiting: Vec<SidedCell>,
    /// Scratch space: for each sided cell, whether it is a box of the position that has no goal
    /// yet.
    is_new: Vec<bool>,
    /// Scratch space: for each goal, the length of the shortest augmenting path to it so far.
    lengths: Vec<i32>,
    /// Scratch space: for each goal, `i32::MAX` if its length is final, and otherwise 0.
    settled: Vec<i32>,
    /// Scratch space: for each goal, the goal before it on its path.
    previous: Vec<u32>,
}

impl Hungarian {
    /// Forgets the last answer, and sizes the buffers for `boxes` boxes and a distance table with
    /// `sided_cells` rows. It must be called whenever the distance table changes.
    pub fn reset(&mut self, boxes: usize, sided_cells: usize) {
        self.owners.clear();
        self.owners.resize(boxes, None);
        self.prices.clear();
        self.prices.resize(boxes, 0);
        self.lengths.resize(boxes, 0);
        self.settled.resize(boxes, 0);
        self.previous.resize(boxes, 0);
        self.is_new.resize(sided_cells, false);
    }

    /// Returns the least total distance that gives each of `boxes` a goal of its own, or
    /// `UNREACHABLE` if there is no such assignment.
    pub fn solve(&mut self, distances: &Distances, boxes: &[SidedCell], meter: &mut Meter) -> i32 {
        // Prices only fall. Start again long before they could hide a `UNREACHABLE`.
        if self
            .prices
            .iter()
            .fold(0, |lowest, &price| price.min(lowest))
            < -UNREACHABLE / 64
        {
            self.reset(self.owners.len(), self.is_new.len());
        }
        boxes
            .iter()
            .for_each(|&row| self.is_new[row.index()] = true);
        for owner in &mut self.owners {
            *owner = owner.filter(|&row| std::mem::take(&mut self.is_new[row.index()]));
        }
        self.waiting.clear();
        self.waiting.extend(
            boxes
                .iter()
                .filter(|&&row| std::mem::take(&mut self.is_new[row.index()])),
        );
        while let Some(row) = self.waiting.pop() {
            if !self.augment(distances, row, meter) {
                return UNREACHABLE;
            }
        }
        self.total = self
            .owners
            .iter()
            .flatten()
            .enumerate()
            .map(|(goal, &owner)| distances.row(owner)[goal])
            .sum();
        self.total
    }

    /// Assigns the box `newcomer` a goal along a shortest augmenting path, and updates the prices.
    /// Returns false if there is no such path.
    fn augment(&mut self, distances: &Distances, newcomer: SidedCell, meter: &mut Meter) -> bool {
        const FROM_NEWCOMER: u32 = u32::MAX;
        let count = self.owners.len();
        let lengths = &mut self.lengths[..count];
        let settled = &mut self.settled[..count];
        let previous = &mut self.previous[..count];
        let prices = &mut self.prices[..count];
        lengths.fill(i32::MAX);
        settled.fill(0);
        let mut row = &distances.row(newcomer)[..count];
        let mut offset = 0;
        let mut via = FROM_NEWCOMER;
        let (mut goal, length) = loop {
            meter.count_work(work::DISTANCE * (3 * count + 16));
            let mut length = i32::MAX;
            for goal in 0..count {
                let through = row[goal] - prices[goal] + offset;
                let is_shorter = through < lengths[goal];
                lengths[goal] = if is_shorter { through } else { lengths[goal] };
                previous[goal] = if is_shorter { via } else { previous[goal] };
                // No length is negative, and `settled` is all ones but the sign once a goal is
                // done.
                length = length.min(lengths[goal] | settled[goal]);
            }
            if length >= UNREACHABLE / 2 {
                return false;
            }
            let mut nearest = (0..count).filter(|&goal| lengths[goal] | settled[goal] == length);
            if let Some(free) = nearest.clone().find(|&goal| self.owners[goal].is_none()) {
                break (free, length);
            }
            let goal = nearest.next().expect("the least length belongs to a goal");
            settled[goal] = i32::MAX;
            row = &distances.row(self.owners[goal].expect("no free goal is as near"))[..count];
            offset = length - (row[goal] - prices[goal]);
            via = goal as u32;
        };
        for goal in 0..count {
            prices[goal] += if settled[goal] != 0 {
                lengths[goal] - length
            } else {
                0
            };
        }
        while previous[goal] != FROM_NEWCOMER {
            let before = previous[goal] as usize;
            self.owners[goal] = self.owners[before];
            goal = before;
        }
        self.owners[goal] = Some(newcomer);
        true
    }

    /// Returns the box of each goal, in order of goals. The last call of [`solve`](Self::solve)
    /// must have found an assignment.
    pub fn owners(&self) -> impl Iterator<Item = SidedCell> {
        self.owners.iter().flatten().copied()
    }

    /// Returns the dual price of each goal. With the prices subtracted from its distances, every
    /// box's own goal is its cheapest.
    pub fn prices(&self) -> &[i32] {
        &self.prices
    }

    /// Returns a lower bound on the total after one box's distances change from `old` to `new`. It
    /// holds because the prices stay a feasible dual solution.
    #[inline]
    pub fn with_row(&self, old: &[i32], new: &[i32]) -> i32 {
        let cheapest = |row: &[i32]| {
            row.iter()
                .zip(&self.prices)
                .fold(i32::MAX, |least, (cost, price)| least.min(cost - price))
        };
        self.total - cheapest(old) + cheapest(new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::push::Objective;
    use crate::push::multi::reference::{SampleLevel, in_a_turn};

    #[test]
    fn prices_that_have_fallen_for_a_long_time_make_no_deadlock() {
        let level = SampleLevel::drawn(&["@$ .", " $ .", "    "]);
        let total = in_a_turn::<[u64; 1], _>(&level.board, Objective::Pushes, |turn| {
            let table = &turn.shared.forward.distances;
            let row = |cell| table.sides.facing(cell, level.start.player);
            let boxes: Vec<_> = level.box_cells(level.start).map(row).collect();
            let mut hungarian = Hungarian::default();
            hungarian.reset(boxes.len(), table.sides.len());
            hungarian.prices.fill(-UNREACHABLE / 2);
            hungarian.solve(&table.distances, &boxes, turn.meter)
        });
        assert_eq!(total, Some(4));
    }
}
