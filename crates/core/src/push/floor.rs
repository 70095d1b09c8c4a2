//! The floor of a level as bit sets, and the questions that can be asked of all its cells at once.

use std::collections::VecDeque;

use crate::grid::{Board, Cell, CellSet, Direction, Words, tile};

/// Which way time runs: boxes are pushed from the start, or pulled from the goals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Push,
    Pull,
}

impl Mode {
    pub fn reversed(self) -> Self {
        match self {
            Self::Push => Self::Pull,
            Self::Pull => Self::Push,
        }
    }

    /// The side of a box on which the player stands, both before and after moving it this way.
    #[inline(always)]
    pub fn side(self, direction: Direction) -> Direction {
        match self {
            Self::Push => direction.opposite(),
            Self::Pull => direction,
        }
    }
}

#[derive(Clone)]
pub(super) struct Floor<W> {
    pub width: usize,
    /// How many cells the board has, walls included.
    pub size: usize,
    pub cells: CellSet<W>,
    offsets: [isize; 4],
    /// For each direction, the floor cells that have floor on that side.
    open: [CellSet<W>; 4],
}

impl<W: Words> Floor<W> {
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
            offsets: Direction::ALL.map(|way| way.offset(board.width)),
            open: [up, right, down, left],
        }
    }

    /// The same floor with everything but `cells` walled up.
    pub fn narrowed_to(&self, cells: CellSet<W>) -> Self {
        let open = Direction::ALL.map(|side| self.beside(&cells, side) & &cells);
        Self {
            open,
            cells,
            ..*self
        }
    }

    #[inline]
    pub fn holding(&self, board: &Board, flag: u8) -> CellSet<W> {
        gather(board, |start, length| board.bits(start, length, flag))
    }

    #[inline(always)]
    pub fn nothing(&self) -> CellSet<W> {
        CellSet::empty(self.size)
    }

    #[inline(always)]
    pub fn only(&self, cell: Cell) -> CellSet<W> {
        let mut set = self.nothing();
        set.insert(cell);
        set
    }

    /// The floor cells that have floor on this side.
    #[inline(always)]
    pub fn open(&self, side: Direction) -> &CellSet<W> {
        &self.open[side.index()]
    }

    /// The next cell that way. The caller knows it to be on the board.
    #[inline(always)]
    pub fn step(&self, cell: Cell, direction: Direction) -> Cell {
        cell.offset(self.offsets[direction.index()])
    }

    #[inline(always)]
    pub fn neighbour(&self, cell: Cell, direction: Direction) -> Option<Cell> {
        self.open(direction)
            .contains(cell)
            .then(|| self.step(cell, direction))
    }

    /// The steps between two cells, if there were no walls.
    #[inline]
    pub fn straight_distance(&self, one: Cell, other: Cell) -> usize {
        let [one, other] = [one.index(), other.index()];
        (one / self.width).abs_diff(other / self.width)
            + (one % self.width).abs_diff(other % self.width)
    }

    /// The floor cells that have a member of `set` on this side.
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

    /// The floor cells that touch a member of `set`.
    #[inline]
    pub fn around(&self, set: &CellSet<W>) -> CellSet<W> {
        self.union(|side| self.beside(set, side))
    }

    /// The union of a set for each direction. Written out, so that each shift is compiled for its
    /// direction.
    #[inline(always)]
    pub fn union(&self, set_for: impl Fn(Direction) -> CellSet<W>) -> CellSet<W> {
        set_for(Direction::Up)
            | set_for(Direction::Right)
            | set_for(Direction::Down)
            | set_for(Direction::Left)
    }

    /// The cells of `free` that can be walked to from `start`.
    #[inline]
    pub fn flood(&self, start: Cell, free: &CellSet<W>) -> CellSet<W> {
        self.spread(self.only(start), free)
    }

    /// `reached`, and the cells of `free` that can be walked to from there.
    #[inline]
    pub fn spread(&self, reached: CellSet<W>, free: &CellSet<W>) -> CellSet<W> {
        self.spread_until(reached, free, |_| false)
    }

    /// A flood from `start`, or nothing as soon as it gets to `end`.
    #[inline]
    pub fn flood_unless_it_gets_to(
        &self,
        end: Cell,
        start: Cell,
        free: &CellSet<W>,
    ) -> Option<CellSet<W>> {
        let has_end = |reached: &CellSet<W>| reached.contains(end);
        Some(self.spread_until(self.only(start), free, has_end)).filter(|reached| !has_end(reached))
    }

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

    /// Shifting the whole of a big board for every step would take quadratic time. This fills one
    /// word at a time, and goes on to those that it spills into.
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

    /// The connected parts of `free`.
    pub fn regions(&self, free: CellSet<W>) -> impl Iterator<Item = CellSet<W>> + use<'_, W> {
        let mut left = free;
        std::iter::from_fn(move || {
            let region = self.flood(left.first()?, &left);
            left -= &region;
            Some(region)
        })
    }

    /// The cells where a box might cut `free` in two. Around any other, the eight nearest cells
    /// join all its free sides.
    #[inline]
    pub fn possible_cuts(&self, free: &CellSet<W>) -> CellSet<W> {
        let mut once = self.nothing();
        let mut twice = self.nothing();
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

    /// The cells from which a box can move this way, if the player has all of `stand` and the box
    /// can land on `land`.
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

    /// The cells from which a lone box could get to `goals` if the player could stand wherever
    /// needed.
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
            let mut walked = floor.nothing();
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
