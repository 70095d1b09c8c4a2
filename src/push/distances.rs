//! How many pushes or pulls take a lone box to each goal, given the side that the player is on.

use super::floor::Mode;
use super::sides::{SideTable, SidedCell};
use super::tuning::work;
use crate::grid::Direction;
use crate::search::{Meter, Stop};

/// The distance to a goal that cannot be reached. Four of them add up without overflow.
pub(super) const NEVER: i32 = 1 << 28;

/// One row a sided cell, one column a goal.
pub(super) struct Distances {
    columns: usize,
    table: Vec<i32>,
    queue: Vec<SidedCell>,
}

impl Distances {
    pub fn new(sides: &SideTable, columns: usize, meter: &mut Meter) -> Result<Self, Stop> {
        let table = meter.filled(NEVER, sides.len() * columns)?;
        let queue = meter.filled(SidedCell::default(), sides.len())?;
        Ok(Self {
            columns,
            table,
            queue,
        })
    }

    /// Fills a column with the distances to the nearest of `goals`, by breadth-first search back
    /// from them.
    pub fn measure(
        &mut self,
        column: usize,
        goals: impl Iterator<Item = SidedCell>,
        mode: Mode,
        sides: &SideTable,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        self.queue.clear();
        goals.for_each(|goal| self.reach(goal, column, 0));
        let work_a_cell = if self.table.len() > work::CACHED_DISTANCES {
            work::UNCACHED_CELL
        } else {
            work::CELL
        };
        let mut next = 0;
        while let Some(&sided) = self.queue.get(next) {
            meter.spend(work_a_cell)?;
            next += 1;
            let (cell, group) = sides.place(sided);
            let further = self.row(sided)[column] + 1;
            for side in Direction::among(group) {
                // Undoing a push is a pull toward the player, and undoing a pull is a push away.
                let back = mode.reversed().side(side);
                let needs_floor_beyond = match mode {
                    Mode::Push => sides.step(cell, back),
                    Mode::Pull => cell,
                };
                if sides.is_open(needs_floor_beyond, back) {
                    self.reach(sides.at(sides.step(cell, back), side), column, further);
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn reach(&mut self, sided: SidedCell, column: usize, distance: i32) {
        let entry = &mut self.table[sided.index() * self.columns + column];
        if *entry == NEVER {
            *entry = distance;
            self.queue.push(sided);
        }
    }

    /// For a caller who knows the number of columns.
    #[inline(always)]
    pub fn row_of<const COLUMNS: usize>(&self, sided: SidedCell) -> [i32; COLUMNS] {
        self.table.as_chunks().0[sided.index()]
    }

    #[inline(always)]
    pub fn row(&self, sided: SidedCell) -> &[i32] {
        &self.table[sided.index() * self.columns..][..self.columns]
    }
}
