//! Finds the player's shortest walk between two cells.

use super::floor::Floor;
use super::tuning::work;
use crate::grid::{Cell, CellSet, Direction, Words};
use crate::search::{Meter, Stop};

/// Finds shortest walks by breadth-first search, reusing its buffers. Its time grows with the cells
/// that a search visits, and not with the size of the board.
pub(super) struct Walker {
    /// For each cell that the search has reached, the direction toward the walk's end.
    onward: Vec<Option<Direction>>,
    /// The cells that the latest search has reached, in order.
    queue: Vec<Cell>,
}

impl Walker {
    /// Creates a walker for a board that has `size` cells.
    pub fn new(size: usize) -> Self {
        Self {
            onward: vec![None; size],
            queue: Vec::with_capacity(64),
        }
    }

    /// Appends to `moves` a shortest walk from `from` to `to` that avoids the cells for which
    /// `is_blocked` is true. The caller must know that there is one.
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

/// Finds shortest walks by growing a whole set of cells one step at a time. On small boards it is
/// three times as quick as [`Walker`].
pub(super) struct RingWalker<W> {
    /// Entry `k` holds the cells within `k` steps of the walk's end.
    rings: Vec<CellSet<W>>,
}

impl<W: Words> RingWalker<W> {
    pub fn new() -> Self {
        Self {
            rings: Vec::with_capacity(32),
        }
    }

    /// Appends to `moves` a shortest walk from `from` to `to` over `free` cells. The caller must
    /// know that there is one.
    #[inline]
    pub fn walk(
        &mut self,
        floor: &Floor<W>,
        from: Cell,
        to: Cell,
        free: &CellSet<W>,
        moves: &mut Vec<Direction>,
    ) {
        let mut near = floor.singleton(to);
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
