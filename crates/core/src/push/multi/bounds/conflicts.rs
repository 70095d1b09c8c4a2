//! Linear conflicts: neighbouring boxes that are in each other's way.
//!
//! ```text
//! #      #   Neither box can move along the row until the other has left it. If leaving the row
//! # $$  ..   takes a box no nearer to any goal, that push is wasted. Distances on a grid change by
//! #      #   odd numbers, so it costs two. Pairs that share no box add up.
//! ```
//!
//! That holds for pushes only: a pull can take either box away from the other.

use super::distance_table::{DistanceTable, Method};
use crate::grid::{Cell, CellSet, Direction, Words};
use crate::push::floor::{Floor, Mode};

/// The two sets of cells that linear conflicts are found from. The first holds the cells on which a
/// box wastes a push by leaving its row: they are not goals, and no push up or down from them gets
/// nearer to any goal. The second holds the same for leaving a column.
pub(super) struct Conflicts<W>([CellSet<W>; 2]);

impl<W: Words> Conflicts<W> {
    pub fn new(table: &DistanceTable<W>) -> Self {
        let floor = &table.floor;
        // The distance to the nearest goal can keep its value over a push, so a wasted push need
        // not cost two.
        if table.mode == Mode::Pull || table.method == Method::Nearest {
            return Self([floor.empty_set(), floor.empty_set()]);
        }
        let gets_nearer = |cell: Cell, direction: Direction| {
            let side = direction.opposite();
            let row = |cell| table.distances.row(table.sides.at(cell, side));
            let landing = floor
                .neighbour(cell, direction)
                .filter(|_| floor.open(side).contains(cell));
            landing.is_some_and(|next| row(next).iter().zip(row(cell)).any(|(new, old)| new < old))
        };
        let candidates = &floor.cells - &table.goals;
        Self([Direction::Up, Direction::Left].map(|across| {
            let stays =
                |&cell: &Cell| !gets_nearer(cell, across) && !gets_nearer(cell, across.opposite());
            CellSet::of(floor.size, candidates.iter().filter(stays))
        }))
    }

    /// Returns the pushes that linear conflicts add to the matching bound. It pairs up adjacent
    /// boxes of which one must waste a push to let the other move, with no box in two pairs, and
    /// counts two pushes for each pair.
    #[inline]
    pub fn extra_moves(&self, floor: &Floor<W>, boxes: &CellSet<W>) -> u32 {
        let mut unpaired = boxes.clone();
        let mut pairs = 0;
        for (committed, along) in self.0.iter().zip([Direction::Right, Direction::Down]) {
            let stuck = &unpaired & committed;
            for cell in &(floor.beside(&stuck, along) & &stuck) {
                if unpaired.contains(cell) {
                    unpaired.remove(cell);
                    unpaired.remove(floor.step(cell, along));
                    pairs += 1;
                }
            }
        }
        2 * pairs
    }
}
