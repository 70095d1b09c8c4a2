//! How many pushes or pulls take a lone box to each goal, given the side that the player is on.

use std::hint::select_unpredictable;

use super::floor::Mode;
use super::sides::{SideTable, SidedCell};
use super::tuning::work;
use crate::grid::Direction;
use crate::search::{Meter, Stop};

/// The distance to a goal that cannot be reached. Four of these can be added without overflow.
pub(super) const UNREACHABLE: i32 = 1 << 28;

/// A table of how many pushes or pulls take a lone box to each goal. It has a row for each sided
/// cell (a box's cell, and the sides of it that the player can reach), and a column for each goal
/// or set of goals.
pub(super) struct Distances {
    columns: usize,
    /// The distances, row by row.
    table: Vec<i32>,
    /// The queue of the breadth-first search, kept to be reused for each column.
    queue: Vec<SidedCell>,
}

impl Distances {
    /// Creates a table with this many columns, in which every distance is [`UNREACHABLE`].
    pub fn new(sides: &SideTable, columns: usize, meter: &mut Meter) -> Result<Self, Stop> {
        let table = meter.filled_vec(UNREACHABLE, sides.len() * columns)?;
        let queue = meter.filled_vec(SidedCell::default(), sides.len() + 1)?;
        Ok(Self {
            columns,
            table,
            queue,
        })
    }

    /// Fills a column with the distances to the nearest of `goals`, by breadth-first search back
    /// from them. `mode` says whether the box is pushed or pulled.
    pub fn measure(
        &mut self,
        column: usize,
        goals: impl Iterator<Item = SidedCell>,
        mode: Mode,
        sides: &SideTable,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let mut queued = 0;
        for goal in goals {
            queued += self.reach(goal, column, 0, queued);
        }
        let work_per_cell = if self.table.len() > work::MAX_CACHED_DISTANCES {
            work::UNCACHED_CELL
        } else {
            work::CELL
        };
        let mut next = 0;
        while next < queued {
            meter.spend(work_per_cell)?;
            let sided = self.queue[next];
            next += 1;
            let (cell, group) = sides.place(sided);
            let further = self.row(sided)[column] + 1;
            // Branches would mostly be mispredicted. So a move that cannot be undone is treated as
            // leading to `sided` itself, which changes nothing.
            for side in Direction::ALL {
                // Undoing a push is a pull toward the player, and undoing a pull is a push away.
                let back = mode.reversed().side(side);
                let has_side = group & side.bit() != 0;
                let can_land = has_side & sides.is_open(cell, back);
                let landing = select_unpredictable(can_land, sides.step(cell, back), cell);
                let can_undo = can_land & (mode == Mode::Pull || sides.is_open(landing, back));
                let before = select_unpredictable(can_undo, sides.at(landing, side), sided);
                queued += self.reach(before, column, further, queued);
            }
        }
        Ok(())
    }

    /// Lowers the distance of `sided` in `column` to at most `distance`, and writes `sided` just
    /// past the queue's last entry, at index `end`. Returns the amount to add to the queue's
    /// length: 1 if `sided` had not been reached before, and otherwise 0.
    #[inline(always)]
    fn reach(&mut self, sided: SidedCell, column: usize, distance: i32, end: usize) -> usize {
        let entry = &mut self.table[sided.index() * self.columns + column];
        let is_new = *entry == UNREACHABLE;
        *entry = distance.min(*entry);
        self.queue[end] = sided;
        usize::from(is_new)
    }

    /// Returns the pushes or pulls from `sided` to each goal, or [`UNREACHABLE`], as an array.
    /// `COLUMNS` must be the table's number of columns.
    #[inline(always)]
    pub fn row_of<const COLUMNS: usize>(&self, sided: SidedCell) -> [i32; COLUMNS] {
        self.table.as_chunks().0[sided.index()]
    }

    /// Returns the pushes or pulls from `sided` to each goal, with [`UNREACHABLE`] where there is
    /// no way.
    #[inline(always)]
    pub fn row(&self, sided: SidedCell) -> &[i32] {
        &self.table[sided.index() * self.columns..][..self.columns]
    }
}
