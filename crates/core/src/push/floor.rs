//! The floor of a level as bit sets, with operations on all its cells at once, such as flood fills.

use std::collections::VecDeque;

use crate::grid::{Board, Cell, CellSet, Direction, Words, tile};

/// The direction of a search: forward by pushing boxes from the start, or backward by pulling them
/// from the goals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Push,
    Pull,
}

impl Mode {
    /// Returns the other mode, whose moves undo the moves of this one.
    pub fn reversed(self) -> Self {
        match self {
            Self::Push => Self::Pull,
            Self::Pull => Self::Push,
        }
    }

    /// Returns the side of a box on which the player stands, both before and after moving the box
    /// in `direction`.
    #[inline(always)]
    pub fn side(self, direction: Direction) -> Direction {
        match self {
            Self::Push => direction.opposite(),
            Self::Pull => direction,
        }
    }
}

/// The cells of a board that are not walls, and how they connect. It knows nothing of boxes.
#[derive(Clone)]
pub(super) struct Floor<W> {
    pub width: usize,
    /// How many cells the board has, walls included.
    pub size: usize,
    /// The cells that are not walls.
    pub cells: CellSet<W>,
    /// For each direction, how much a step changes a cell's index.
    offsets: [isize; 4],
    /// For each direction, the floor cells that have floor on that side.
    open: [CellSet<W>; 4],
}

impl<W: Words> Floor<W> {
    /// Returns the floor of `board`, which is every cell that is not a wall.
    #[inline]
    pub fn of_board(board: &Board) -> Self {
        let size = board.cells.len();
        let cells = gather(board, |start, length| {
            !board.bits(start, length, tile::WALL) & u64::MAX >> (64 - length)
        });
        let first_column = (0..board.height).map(|row| Cell::new(row * board.width));
        let left = ((&cells << 1) & &cells) - CellSet::of(size, first_column);
        let up = (&cells << board.width) & &cells;
        let right = &left >> 1;
        let down = &up >> board.width;
        Self {
            width: board.width,
            size,
            cells,
            offsets: Direction::each(|way| way.offset(board.width)),
            open: [up, right, down, left],
        }
    }

    /// Returns a copy of this floor in which every cell outside `cells` is a wall.
    pub fn narrowed_to(&self, cells: CellSet<W>) -> Self {
        let open = Direction::each(|side| self.beside(&cells, side) & &cells);
        Self {
            open,
            cells,
            ..*self
        }
    }

    /// Returns the cells of `board` whose tile has `flag`.
    #[inline]
    pub fn cells_with(&self, board: &Board, flag: u8) -> CellSet<W> {
        gather(board, |start, length| board.bits(start, length, flag))
    }

    /// Returns an empty set of cells, sized for this board.
    #[inline(always)]
    pub fn empty_set(&self) -> CellSet<W> {
        CellSet::empty(self.size)
    }

    /// Returns the set that holds only `cell`.
    #[inline(always)]
    pub fn singleton(&self, cell: Cell) -> CellSet<W> {
        let mut set = self.empty_set();
        set.insert(cell);
        set
    }

    /// Returns the floor cells that have floor on this side.
    #[inline(always)]
    pub fn open(&self, side: Direction) -> &CellSet<W> {
        &self.open[side.index()]
    }

    /// Returns the cell next to `cell` in `direction`. The caller must know that it is on the
    /// board.
    #[inline(always)]
    pub fn step(&self, cell: Cell, direction: Direction) -> Cell {
        cell.offset(self.offsets[direction.index()])
    }

    /// Returns the cell next to `cell` in `direction`, or `None` unless both are floor.
    #[inline(always)]
    pub fn neighbour(&self, cell: Cell, direction: Direction) -> Option<Cell> {
        self.open(direction)
            .contains(cell)
            .then(|| self.step(cell, direction))
    }

    /// Returns the Manhattan distance between two cells, which ignores walls.
    #[inline]
    pub fn straight_distance(&self, one: Cell, other: Cell) -> usize {
        let [one, other] = [one.index(), other.index()];
        (one / self.width).abs_diff(other / self.width)
            + (one % self.width).abs_diff(other % self.width)
    }

    /// Returns the floor cells whose neighbour on this side is a floor cell in `set`.
    #[inline(always)]
    pub fn beside(&self, set: &CellSet<W>, side: Direction) -> CellSet<W> {
        let shifted = match side {
            Direction::Up => set << self.width,
            Direction::Right => set >> 1,
            Direction::Down => set >> self.width,
            Direction::Left => set << 1,
        };
        shifted & self.open(side)
    }

    /// Returns the floor cells that are next to a floor cell in `set`.
    #[inline]
    pub fn around(&self, set: &CellSet<W>) -> CellSet<W> {
        self.union(|side| self.beside(set, side))
    }

    /// Returns the union of the sets that `set_for` gives for the four directions. The calls are
    /// written out, so that each shift is compiled for its direction.
    #[inline(always)]
    pub fn union(&self, set_for: impl Fn(Direction) -> CellSet<W>) -> CellSet<W> {
        set_for(Direction::Up)
            | set_for(Direction::Right)
            | set_for(Direction::Down)
            | set_for(Direction::Left)
    }

    /// Returns `start` and the cells of `free` that can be walked to from it.
    #[inline]
    pub fn flood(&self, start: Cell, free: &CellSet<W>) -> CellSet<W> {
        self.spread(self.singleton(start), free)
    }

    /// Returns `reached` and the cells of `free` that can be walked to from any of its cells.
    #[inline]
    pub fn spread(&self, reached: CellSet<W>, free: &CellSet<W>) -> CellSet<W> {
        self.spread_until(reached, free, |_| false)
    }

    /// Returns the same cells as [`flood`](Self::flood) from `start`, or `None` as soon as the
    /// flood reaches `end`.
    #[inline]
    pub fn flood_unless_it_gets_to(
        &self,
        end: Cell,
        start: Cell,
        free: &CellSet<W>,
    ) -> Option<CellSet<W>> {
        let has_end = |reached: &CellSet<W>| reached.contains(end);
        Some(self.spread_until(self.singleton(start), free, has_end))
            .filter(|reached| !has_end(reached))
    }

    /// Grows `reached` over the cells of `free` until it can grow no more or `is_enough` returns
    /// true, and returns it.
    #[inline]
    fn spread_until(
        &self,
        mut reached: CellSet<W>,
        free: &CellSet<W>,
        is_enough: impl Fn(&CellSet<W>) -> bool,
    ) -> CellSet<W> {
        if W::ON_HEAP {
            return self.spread_by_words(reached, free, is_enough);
        }
        let from_left = free & self.open(Direction::Left);
        let from_right = free & self.open(Direction::Right);
        let grown = |cells: &CellSet<W>| {
            let wider = ((cells << 1) & &from_left) | ((cells >> 1) & &from_right) | cells;
            (((&wider << self.width) | (&wider >> self.width)) & free) | wider
        };
        loop {
            // On one word, a step is cheaper than a mispredicted end of the loop.
            if size_of::<W>() == size_of::<u64>() {
                reached = grown(&grown(&reached));
            }
            let next = grown(&reached);
            if next == reached || is_enough(&next) {
                return next;
            }
            reached = next;
        }
    }

    /// Does the work of [`spread_until`](Self::spread_until) for sets on the heap.
    ///
    /// Shifting the whole of a big board for every step would take quadratic time. So this fills
    /// one word at a time, and then visits the words that the fill has spilled into.
    fn spread_by_words(
        &self,
        mut reached: CellSet<W>,
        free: &CellSet<W>,
        is_enough: impl Fn(&CellSet<W>) -> bool,
    ) -> CellSet<W> {
        let free = free.words();
        let has_left = self.open(Direction::Left).words();
        let has_right = self.open(Direction::Right).words();
        let rows = self.width / 64;
        let bits = self.width % 64;
        let words = reached.words();
        let mut pending: VecDeque<usize> = (0..words.len()).filter(|&at| words[at] != 0).collect();
        while let Some(at) = pending.pop_front().filter(|_| !is_enough(&reached)) {
            let words = reached.words_mut();
            let mut word = words[at];
            loop {
                let mut next = (word << 1 & has_left[at]) | (word >> 1 & has_right[at]);
                if rows == 0 {
                    next |= word << bits | word >> bits;
                }
                if next & free[at] & !word == 0 {
                    break;
                }
                word |= next & free[at];
            }
            words[at] = word;

            let downward = u128::from(word) << bits;
            let upward = u128::from(word) << 64 >> bits;
            let spills = [
                (at + 1, (word & has_right[at]) >> 63),
                (at.wrapping_sub(1), (word & has_left[at]) << 63),
                (at + rows, downward as u64),
                (at + rows + 1, (downward >> 64) as u64),
                (at.wrapping_sub(rows), (upward >> 64) as u64),
                (at.wrapping_sub(rows + 1), upward as u64),
            ];
            for (other, spill) in spills {
                if other < words.len() && spill & free[other] & !words[other] != 0 {
                    words[other] |= spill & free[other];
                    pending.push_back(other);
                }
            }
        }
        reached
    }

    /// Returns the connected components of `free`.
    pub fn regions(&self, free: CellSet<W>) -> impl Iterator<Item = CellSet<W>> + use<'_, W> {
        let mut left = free;
        std::iter::from_fn(move || {
            let region = self.flood(left.first()?, &left);
            left -= &region;
            Some(region)
        })
    }

    /// Returns the cells on which a box might split the cells of `free` into separate regions. A
    /// box on any other cell cannot, since the player can walk between all of its free sides within
    /// the eight cells around it.
    #[inline]
    pub fn possible_cuts(&self, free: &CellSet<W>) -> CellSet<W> {
        let mut once = self.empty_set();
        let mut twice = self.empty_set();
        for side in Direction::ALL {
            // Going clockwise, a run of free neighbours ends here unless the corner and the next
            // side are free too.
            let next_is_free = self.beside(free, side.clockwise());
            let goes_on = self.beside(&(&next_is_free & free), side) & next_is_free;
            let run_ends = self.beside(free, side) - goes_on;
            twice |= &once & &run_ends;
            once |= run_ends;
        }
        twice
    }

    /// Returns the cells from which a box can be pushed or pulled one step in `direction`, if the
    /// player may use the cells of `stand` and the box must end on a cell of `land`.
    #[inline(always)]
    pub fn movable(
        &self,
        mode: Mode,
        direction: Direction,
        stand: &CellSet<W>,
        land: &CellSet<W>,
    ) -> CellSet<W> {
        match mode {
            Mode::Push => self.beside(stand, direction.opposite()) & self.beside(land, direction),
            Mode::Pull => self.beside(&(self.beside(stand, direction) & stand & land), direction),
        }
    }

    /// Returns the cells from which a lone box could be moved to one of `goals`, if the player
    /// could always get to the side that is needed.
    #[inline]
    pub fn live_cells(&self, mode: Mode, goals: &CellSet<W>) -> CellSet<W> {
        let mut live = goals.clone();
        if W::ON_HEAP {
            let mut pending: Vec<Cell> = goals.iter().collect();
            while let Some(cell) = pending.pop() {
                for back in Direction::ALL {
                    let Some(from) = self.neighbour(cell, back) else {
                        continue;
                    };
                    let player_fits = match mode {
                        Mode::Push => self.open(back).contains(from),
                        Mode::Pull => self.open(back.opposite()).contains(cell),
                    };
                    if player_fits && !live.contains(from) {
                        live.insert(from);
                        pending.push(from);
                    }
                }
            }
            return live;
        }
        loop {
            let before = live.clone();
            for direction in Direction::ALL {
                live |= self.movable(mode, direction, &self.cells, &live);
            }
            if live == before {
                return live;
            }
        }
    }
}

/// Builds a set of the board's cells word by word. `word_from` takes the index of a word's first
/// cell and its number of cells, and returns its bits.
#[inline]
fn gather<W: Words>(board: &Board, word_from: impl Fn(usize, usize) -> u64) -> CellSet<W> {
    let size = board.cells.len();
    let mut set = CellSet::empty(size);
    for (word, start) in set.words_mut().iter_mut().zip((0..size).step_by(64)) {
        *word = word_from(start, (size - start).min(64));
    }
    set
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::rng;

    /// Words spill into each other in different ways as the width passes a multiple of 64.
    #[test]
    fn a_flood_on_the_heap_reaches_what_a_walk_does() {
        let mut rng = rng(0);
        for width in [1, 2, 7, 31, 63, 64, 65, 127, 128, 129, 200].repeat(8) {
            let mut board = Board::filled(width, rng.among(&(1..=90)), tile::FLOOR);
            for tile in &mut board.cells {
                *tile = if rng.below(100) < 36 {
                    tile::WALL
                } else {
                    tile::FLOOR
                };
            }
            let start = Cell::new(rng.below(board.cells.len()));
            board.cells[start] = tile::FLOOR;
            let floor = Floor::<Box<[u64]>>::of_board(&board);

            let next = crate::push::textbook::neighbours(&board);
            let mut walked = floor.empty_set();
            let mut pending = vec![start];
            while let Some(cell) = pending.pop() {
                if !walked.contains(cell) {
                    walked.insert(cell);
                    pending.extend(next[cell].into_iter().flatten());
                }
            }
            assert_eq!(floor.flood(start, &floor.cells), walked, "{board:?}");
        }
    }
}
