//! Shortest walks.

use super::floor::Floor;
use super::tuning::work;
use crate::grid::{Cell, CellSet, Direction, Words};
use crate::search::{Meter, Stop};

/// Takes time that grows with the walk and not with the board.
pub(super) struct Walker {
    /// For each cell reached, the way toward the walk's end.
    onward: Vec<Option<Direction>>,
    queue: Vec<Cell>,
}

impl Walker {
    pub fn new(size: usize) -> Self {
        Self {
            onward: vec![None; size],
            queue: Vec::with_capacity(64),
        }
    }

    /// Appends a shortest walk that avoids `is_blocked` cells. The caller knows that there is one.
    pub fn walk<W: Words>(
        &mut self,
        floor: &Floor<W>,
        from: Cell,
        to: Cell,
        is_blocked: impl Fn(Cell) -> bool,
        moves: &mut Vec<Direction>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        for cell in self.queue.drain(..) {
            self.onward[cell] = None;
        }
        self.queue.push(to);
        self.onward[to] = Some(Direction::Up);
        let mut next = 0;
        while self.onward[from].is_none() {
            meter.spend(work::CELL)?;
            let cell = self.queue[next];
            next += 1;
            for direction in Direction::ALL {
                if let Some(beside) = floor.neighbour(cell, direction)
                    && self.onward[beside].is_none()
                    && !is_blocked(beside)
                {
                    self.onward[beside] = Some(direction.opposite());
                    self.queue.push(beside);
                }
            }
        }
        let mut cell = from;
        while let Some(direction) = self.onward[cell].filter(|_| cell != to) {
            moves.push(direction);
            cell = floor.step(cell, direction);
        }
        Ok(())
    }
}

/// Spreads over whole sets of cells at once, which is three times as quick on small boards.
pub(super) struct RingWalker<W> {
    /// The cells within so many steps of the walk's end.
    rings: Vec<CellSet<W>>,
}

impl<W: Words> RingWalker<W> {
    pub fn new() -> Self {
        Self {
            rings: Vec::with_capacity(32),
        }
    }

    /// Appends a shortest walk over `free` cells. The caller knows that there is one.
    #[inline]
    pub fn walk(
        &mut self,
        floor: &Floor<W>,
        from: Cell,
        to: Cell,
        free: &CellSet<W>,
        moves: &mut Vec<Direction>,
    ) {
        let mut near = floor.only(to);
        while !near.contains(from) {
            self.rings.push(near.clone());
            near |= floor.around(&near) & free;
        }
        let mut cell = from;
        while let Some(nearer) = self.rings.pop() {
            let ways = Direction::mask(
                #[inline(always)]
                |way| floor.beside(&nearer, way).contains(cell),
            );
            let direction = Direction::from_index(ways.trailing_zeros() as usize);
            moves.push(direction);
            cell = floor.step(cell, direction);
        }
    }
}
