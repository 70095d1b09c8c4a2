use super::{Cell, Direction};

/// The longest side that a level may have.
pub const MAX_SIDE: usize = 2000;

/// What a cell holds, as bit flags. The values are part of fingerprints and run folders, so they
/// never change.
pub mod tile {
    pub const FLOOR: u8 = 0;
    /// A wall, or a curling block.
    pub const WALL: u8 = 1;
    /// A box, or the curling stone.
    pub const PIECE: u8 = 2;
    pub const GOAL: u8 = 4;
    pub const PLAYER: u8 = 8;

    /// The tile for a contest digit from 0 to 4. Free of branches and tables, so that loops over it
    /// vectorise.
    #[inline(always)]
    pub fn from_digit(digit: u8) -> u8 {
        digit
            .wrapping_add(u8::from(digit > 2))
            .wrapping_add(3 * u8::from(digit > 3))
    }

    /// The contest digit for a tile, unless it holds two things.
    pub fn to_digit(tile: u8) -> Option<u8> {
        (0..5).find(|&digit| from_digit(digit) == tile)
    }
}

/// A cell's place, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub row: usize,
    pub column: usize,
}

/// A rectangle of [`tile`]s in reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Board {
    pub width: usize,
    pub height: usize,
    pub cells: Vec<u8>,
}

impl Board {
    pub fn filled(width: usize, height: usize, tile: u8) -> Self {
        Self {
            width,
            height,
            cells: vec![tile; width * height],
        }
    }

    /// Makes this an all-floor board of another size, keeping the allocation.
    pub fn reset(&mut self, width: usize, height: usize) {
        self.width = width;
        self.height = height;
        self.cells.clear();
        self.cells.resize(width * height, tile::FLOOR);
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.cells.chunks(self.width.max(1))
    }

    pub fn spot(&self, cell: Cell) -> Spot {
        Spot {
            row: cell.index() / self.width,
            column: cell.index() % self.width,
        }
    }

    /// The spot must be on the board.
    pub fn cell(&self, spot: Spot) -> Cell {
        Cell::new(spot.row * self.width + spot.column)
    }

    /// The cell one step away, unless that is off the board.
    pub fn neighbour(&self, cell: Cell, direction: Direction) -> Option<Cell> {
        let index = cell.index();
        let column = index % self.width;
        // An index, since a branch on the direction of a replayed move is mostly mispredicted.
        let inside = [
            index >= self.width,
            column + 1 < self.width,
            index + self.width < self.cells.len(),
            column > 0,
        ][direction.index()];
        inside.then(|| cell.offset(direction.offset(self.width)))
    }

    /// Every cell, in reading order.
    pub fn all_cells(&self) -> impl Iterator<Item = Cell> + use<> {
        (0..self.cells.len()).map(Cell::new)
    }

    /// The cells that hold `flag`.
    pub fn positions(&self, flag: u8) -> impl Iterator<Item = Cell> {
        self.all_cells()
            .filter(move |&cell| self.cells[cell] & flag != 0)
    }

    pub fn find(&self, flag: u8) -> Option<Cell> {
        (0..self.cells.len()).step_by(8).find_map(|start| {
            let hits = self.eight_tiles_from(start) & (LOW_BITS * u64::from(flag));
            (hits != 0).then(|| Cell::new(start + hits.trailing_zeros() as usize / 8))
        })
    }

    /// How many cells hold the single flag `flag`.
    #[inline]
    pub fn count(&self, flag: u8) -> usize {
        let count_eight = |start| {
            (self.eight_tiles_from(start) >> flag.trailing_zeros() & LOW_BITS)
                .wrapping_mul(LOW_BITS)
                >> 56
        };
        (0..self.cells.len())
            .step_by(8)
            .map(count_eight)
            .sum::<u64>() as usize
    }

    /// One bit for each of `length` cells (at most 64) from `start`, set where the cell holds the
    /// single flag `flag`.
    #[inline]
    pub fn bits(&self, start: usize, length: usize, flag: u8) -> u64 {
        let mut bits = 0;
        for offset in (0..length).step_by(8) {
            // The product gathers the lowest bit of each byte in the top byte.
            let flags = self.eight_tiles_from(start + offset) >> flag.trailing_zeros() & LOW_BITS;
            bits |= flags.wrapping_mul(0x0102_0408_1020_4080) >> 56 << offset;
        }
        bits & (u64::MAX >> (64 - length))
    }

    /// Eight tiles as one word, with floor past the end.
    #[inline(always)]
    fn eight_tiles_from(&self, start: usize) -> u64 {
        let rest = &self.cells[start..];
        match (rest.first_chunk(), self.cells.last_chunk()) {
            (Some(eight), _) => u64::from_le_bytes(*eight),
            (None, Some(last)) => u64::from_le_bytes(*last) >> (64 - 8 * rest.len()),
            (None, None) => rest
                .iter()
                .rev()
                .fold(0, |word, &tile| word << 8 | u64::from(tile)),
        }
    }

    /// This board inside a ring of walls.
    pub fn walled(&self) -> Self {
        let mut walled = Self::filled(self.width + 2, self.height + 2, tile::WALL);
        for (row, tiles) in self.rows().enumerate() {
            walled.cells[(row + 1) * (self.width + 2) + 1..][..self.width].copy_from_slice(tiles);
        }
        walled
    }
}

const LOW_BITS: u64 = 0x0101_0101_0101_0101;
