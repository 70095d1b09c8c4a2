//! Which sides of a lone box the player can walk between, for every cell, from one depth-first
//! search.

use super::floor::Floor;
use super::tuning::work;
use crate::grid::{Cell, Direction, Words};
use crate::search::{Meter, Stop};

/// A box's cell together with a group of its sides that the player can walk between. A
/// [`SideTable`] numbers them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct SidedCell(u32);

impl SidedCell {
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Default)]
struct DfsCell {
    /// The cell's number in the search, from 1, and the number after its last descendant's.
    order: u32,
    end: u32,
    /// The sides with floor.
    exits: u8,
    /// The sides that lead to a subtree which hangs on this cell alone.
    cuts: u8,
    by_side: [SidedCell; 4],
    /// For a player who is in none of those subtrees.
    outer: SidedCell,
}

pub(super) struct SideTable {
    offsets: [isize; 4],
    visits: Vec<DfsCell>,
    /// For each sided cell, its cell and its sides.
    places: Vec<(Cell, u8)>,
}

impl SideTable {
    /// The floor must be connected.
    pub fn new<W: Words>(floor: &Floor<W>, meter: &mut Meter) -> Result<Self, Stop> {
        let mut table = Self::with_exits(floor, meter)?;
        table.find_cuts(
            floor.cells.first().expect("the player stands on floor"),
            meter,
        )?;
        table.group_sides(floor, meter)
    }

    fn with_exits<W: Words>(floor: &Floor<W>, meter: &mut Meter) -> Result<Self, Stop> {
        let mut visits = meter.filled(DfsCell::default(), floor.size)?;
        for side in Direction::ALL {
            for cell in floor.open(side) {
                visits[cell].exits |= side.bit();
            }
            meter.spend(work::CELL * floor.size / 8)?;
        }
        Ok(Self {
            offsets: Direction::ALL.map(|way| way.offset(floor.width)),
            visits,
            places: Vec::new(),
        })
    }

    /// Tarjan's search for cut vertices, with its own stack since a corridor can be millions of
    /// cells long.
    fn find_cuts(&mut self, root: Cell, meter: &mut Meter) -> Result<(), Stop> {
        struct DfsFrame {
            cell: Cell,
            /// The earliest cell that this one's subtree touches.
            low: u32,
            untried: u8,
            entered_by: Direction,
        }
        let mut stack = Vec::new();
        let first = DfsFrame {
            cell: root,
            low: 1,
            untried: self.visits[root].exits,
            entered_by: Direction::Up,
        };
        meter.push(&mut stack, first)?;
        self.visits[root].order = 1;
        let mut count = 1;
        while let Some(frame) = stack.last_mut() {
            if let Some(side) = Direction::among(frame.untried).next() {
                frame.untried &= !side.bit();
                let next = self.step(frame.cell, side);
                let visit = &mut self.visits[next];
                if visit.order == 0 {
                    meter.spend(work::CELL * 2)?;
                    count += 1;
                    visit.order = count;
                    let frame = DfsFrame {
                        cell: next,
                        low: count,
                        untried: visit.exits,
                        entered_by: side,
                    };
                    meter.push(&mut stack, frame)?;
                } else {
                    frame.low = frame.low.min(visit.order);
                }
            } else {
                let DfsFrame {
                    cell,
                    low,
                    entered_by,
                    ..
                } = *frame;
                self.visits[cell].end = count + 1;
                stack.pop();
                if let Some(parent) = stack.last_mut() {
                    parent.low = parent.low.min(low);
                    let visit = &mut self.visits[parent.cell];
                    visit.cuts |= if low >= visit.order {
                        entered_by.bit()
                    } else {
                        0
                    };
                }
            }
        }
        meter.release(stack);
        Ok(())
    }

    fn group_sides<W: Words>(mut self, floor: &Floor<W>, meter: &mut Meter) -> Result<Self, Stop> {
        const OUTER: usize = 4;
        meter.reserve(&mut self.places, floor.cells.len())?;
        for cell in &floor.cells {
            meter.spend(work::CELL * 2)?;
            // The sides behind each cut, and last those behind none.
            let mut groups = [0u8; OUTER + 1];
            let exits = self.visits[cell].exits;
            for side in Direction::among(exits) {
                let cut = self.cut_toward(cell, self.step(cell, side));
                groups[cut.map_or(OUTER, Direction::index)] |= side.bit();
            }
            for (group, sides) in groups.into_iter().enumerate() {
                // A cell that is walled in has one group too.
                if sides != 0 || (group == OUTER && exits == 0) {
                    let sided = SidedCell(self.places.len() as u32);
                    let visit = &mut self.visits[cell];
                    Direction::among(sides).for_each(|side| visit.by_side[side.index()] = sided);
                    visit.outer = sided;
                    meter.push(&mut self.places, (cell, sides))?;
                }
            }
        }
        Ok(self)
    }

    #[inline(always)]
    fn cut_toward(&self, cell: Cell, other: Cell) -> Option<Direction> {
        Direction::among(self.visits[cell].cuts).find(|&side| {
            let child = &self.visits[self.step(cell, side)];
            (child.order..child.end).contains(&self.visits[other].order)
        })
    }

    #[inline(always)]
    pub fn step(&self, cell: Cell, direction: Direction) -> Cell {
        cell.offset(self.offsets[direction.index()])
    }

    /// How many sided cells there are.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// The cell, and the sides as a mask.
    #[inline(always)]
    pub fn place(&self, sided: SidedCell) -> (Cell, u8) {
        self.places[sided.index()]
    }

    #[inline(always)]
    pub fn is_open(&self, cell: Cell, side: Direction) -> bool {
        self.visits[cell].exits & side.bit() != 0
    }

    /// For a box with the player on an open side of it.
    #[inline(always)]
    pub fn at(&self, cell: Cell, side: Direction) -> SidedCell {
        self.visits[cell].by_side[side.index()]
    }

    /// For a box with the player anywhere.
    #[inline(always)]
    pub fn facing(&self, cell: Cell, player: Cell) -> SidedCell {
        match self.cut_toward(cell, player) {
            Some(side) => self.at(cell, side),
            None => self.visits[cell].outer,
        }
    }

    pub fn all(&self) -> impl Iterator<Item = SidedCell> + use<> {
        (0..self.len() as u32).map(SidedCell)
    }

    /// Every group of this floor cell, some more than once.
    pub fn all_at(&self, cell: Cell) -> impl Iterator<Item = SidedCell> {
        let visit = &self.visits[cell];
        Direction::among(visit.cuts)
            .map(|side| visit.by_side[side.index()])
            .chain([visit.outer])
    }
}
