//! Which of the eight cells round each cell are free, kept up to date as boxes come and go.

use crate::grid::{Cell, CellSet, Direction, Words};
use crate::push::floor::Floor;
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// A bit for each free side, and above those a bit for the free corner that follows it clockwise.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Ring(u8);

/// For each ring and side, the sides that the player can get to without leaving the ring.
static JOINED: [[u8; 4]; 256] = {
    let mut joined = [[1, 2, 4, 8]; 256];
    let mut ring = 0;
    while ring < 256 {
        // Three times round is enough to carry any side to any other.
        let mut turn = 0;
        while turn < 12 {
            let side = turn % 4;
            let next = (side + 1) % 4;
            let way = 1 << side | 16 << side | 1 << next;
            if ring & way == way {
                joined[ring][side] |= joined[ring][next];
                joined[ring][next] = joined[ring][side];
            }
            turn += 1;
        }
        ring += 1;
    }
    joined
};

impl Ring {
    /// The free sides, as a mask of directions.
    #[inline(always)]
    pub fn sides(self) -> u8 {
        self.0 & 15
    }

    #[inline(always)]
    pub fn is_free(self, side: Direction) -> bool {
        self.0 & side.bit() != 0
    }

    /// A free side, and those that the player can get to from it without leaving the ring.
    #[inline(always)]
    pub fn joined_to(self, side: Direction) -> u8 {
        JOINED[usize::from(self.0)][side.index()]
    }
}

pub(super) struct Surroundings<W> {
    boxes: CellSet<W>,
    /// By cell, with no box on the board and with `boxes`.
    bare: Vec<Ring>,
    rings: Vec<Ring>,
}

impl<W: Words> Surroundings<W> {
    pub fn new(floor: &Floor<W>, meter: &mut Meter) -> Result<Self, Stop> {
        let mut bare = meter.filled(Ring::default(), floor.size)?;
        for side in Direction::ALL {
            meter.spend(work::CELL * floor.size / 4)?;
            let next = side.clockwise();
            for cell in floor.open(side) {
                bare[cell].0 |= side.bit();
            }
            for cell in &(floor.beside(floor.open(next), side) & floor.open(next)) {
                bare[cell].0 |= side.bit() << 4;
            }
        }
        meter.charge(floor.size)?;
        Ok(Self {
            boxes: floor.nothing(),
            rings: bare.clone(),
            bare,
        })
    }

    /// Costs only as much as `boxes` differ from the last ones.
    #[inline]
    pub fn update(&mut self, floor: &Floor<W>, boxes: CellSet<W>, meter: &mut Meter) {
        self.boxes ^= &boxes;
        for cell in &self.boxes {
            meter.note(work::CELL);
            let bare = self.bare[cell];
            for side in Direction::among(bare.sides()) {
                self.rings[floor.step(cell, side)].0 ^= side.opposite().bit();
            }
            for side in Direction::among(bare.0 >> 4) {
                let corner = floor.step(floor.step(cell, side), side.clockwise());
                self.rings[corner].0 ^= side.opposite().bit() << 4;
            }
        }
        self.boxes = boxes;
    }

    #[inline(always)]
    pub fn ring(&self, cell: Cell) -> Ring {
        self.rings[cell]
    }

    /// The sides on which a box stands.
    #[inline(always)]
    pub fn boxed_sides(&self, cell: Cell) -> u8 {
        self.bare[cell].sides() ^ self.rings[cell].sides()
    }
}
