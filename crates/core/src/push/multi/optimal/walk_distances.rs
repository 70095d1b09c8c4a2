//! Walking distances from the player, for all cells at once.

use crate::grid::{Cell, CellSet, Words};
use crate::push::floor::Floor;
use crate::push::multi::room::Room;
use crate::search::{Meter, Stop};

/// The player's walking distance to each cell, kept as bit planes.
pub(super) struct WalkDistances<W> {
    /// Plane `k` holds bit `k` of each cell's distance, in Gray code. One step further then changes
    /// a single plane.
    planes: Vec<CellSet<W>>,
}

impl<W: Words> WalkDistances<W> {
    pub fn new(floor: &Floor<W>) -> Self {
        Self {
            planes: vec![floor.empty_set(); floor.cells.len().ilog2() as usize + 1],
        }
    }

    /// Measures walking distances outward from `player`, and returns the cells reached. It stops
    /// once no cell beside a box is left to reach.
    ///
    /// `covered` holds the cells that the player can reach in as few moves from another position
    /// with the same boxes. That set also grows by a step at a time, and a cell that it reaches no
    /// later than the walk from `player` is left out.
    #[inline]
    pub fn measure(
        &mut self,
        room: &Room<W>,
        boxes: &CellSet<W>,
        player: Cell,
        mut covered: CellSet<W>,
        meter: &mut Meter,
    ) -> Result<CellSet<W>, Stop> {
        let floor = &room.floor;
        let free = &floor.cells - boxes;
        let wanted = floor.around(boxes);
        self.planes.fill(floor.empty_set());
        let mut ring = floor.singleton(player);
        let mut reached = ring.clone();
        let mut unseen = free.without(player);
        for distance in 1usize.. {
            meter.spend(room.pass * 3)?;
            covered |= floor.around(&covered) & &free;
            unseen -= &covered;
            ring = floor.around(&ring) & &unseen;
            if ring.is_empty() | !unseen.intersects(&wanted) {
                break;
            }
            self.planes[distance.trailing_zeros() as usize] ^= &unseen;
            reached |= &ring;
            unseen -= &ring;
        }
        Ok(reached)
    }

    /// Returns the steps to `cell`, which the last call of [`measure`](Self::measure) must have
    /// reached.
    #[inline]
    pub fn to(&self, cell: Cell) -> u32 {
        let next_bit = |higher: u32, plane: &CellSet<W>| {
            higher << 1 | (higher & 1) ^ u32::from(plane.contains(cell))
        };
        self.planes.iter().rev().fold(0, next_bit)
    }
}
