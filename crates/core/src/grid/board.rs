//! The board of a level: a rectangle of tiles.

use xxhash_rust::xxh3::xxh3_128;

use super::{Cell, Direction};

/// The largest width or height that a level may have, in cells.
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

    /// Returns the tile for a digit of the contest's grid format: 0 is floor, 1 a wall or block, 2
    /// a box or the stone, 3 a goal and 4 the player. It uses no branch or table, so that loops
    /// over it vectorise.
    #[inline(always)]
    pub fn from_digit(digit: u8) -> u8 {
        digit
            .wrapping_add(u8::from(digit > 2))
            .wrapping_add(3 * u8::from(digit > 3))
    }

    /// Returns the digit that stands for `tile` in the contest's grid format, or `None` if the tile
    /// holds two things, such as a box on a goal.
    pub fn to_digit(tile: u8) -> Option<u8> {
        (0..5).find(|&digit| from_digit(digit) == tile)
    }
}

/// The row and column of a cell, both counted from 0.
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
    /// Returns a board of this size on which every cell holds `tile`.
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

    /// Returns the tiles of each row, from top to bottom.
    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.cells.chunks(self.width.max(1))
    }

    /// Returns the row and column of `cell`.
    pub fn spot(&self, cell: Cell) -> Spot {
        Spot {
            row: cell.index() / self.width,
            column: cell.index() % self.width,
        }
    }

    /// Returns the cell at `spot`, which must be on the board.
    pub fn cell(&self, spot: Spot) -> Cell {
        Cell::new(spot.row * self.width + spot.column)
    }

    /// Returns the cell one step from `cell` in `direction`, or `None` if that is off the board.
    pub fn neighbour(&self, cell: Cell, direction: Direction) -> Option<Cell> {
        let index = cell.index();
        let column = index % self.width;
        // This indexes an array, since a branch on the direction of a replayed move is mostly
        // mispredicted.
        let inside = [
            index >= self.width,
            column + 1 < self.width,
            index + self.width < self.cells.len(),
            column > 0,
        ][direction.index()];
        inside.then(|| cell.offset(direction.offset(self.width)))
    }

    /// Returns every cell of the board, in reading order.
    pub fn all_cells(&self) -> impl Iterator<Item = Cell> + use<> {
        (0..self.cells.len()).map(Cell::new)
    }

    /// Returns the cells whose tile has `flag`, in reading order.
    pub fn positions(&self, flag: u8) -> impl Iterator<Item = Cell> {
        self.all_cells()
            .filter(move |&cell| self.cells[cell] & flag != 0)
    }

    /// Returns the first cell in reading order whose tile has `flag`, or `None` if there is none.
    pub fn find(&self, flag: u8) -> Option<Cell> {
        (0..self.cells.len()).step_by(8).find_map(|start| {
            let hits = self.eight_tiles_from(start) & (LOW_BITS * u64::from(flag));
            (hits != 0).then(|| Cell::new(start + hits.trailing_zeros() as usize / 8))
        })
    }

    /// Returns how many tiles have `flag`, which must be a single flag.
    #[inline]
    pub fn count(&self, flag: u8) -> usize {
        let count_eight = |&eight: &[u8; 8]| {
            let hits = u64::from_le_bytes(eight) >> flag.trailing_zeros() & LOW_BITS;
            (hits.wrapping_mul(LOW_BITS) >> 56) as usize
        };
        let (eights, rest) = self.cells.as_chunks();
        let in_rest = rest.iter().filter(|&&tile| tile & flag != 0).count();
        eights.iter().map(count_eight).sum::<usize>() + in_rest
    }

    /// Returns a mask whose bit `i` is set if the tile at index `start + i` has `flag`. The mask
    /// covers `length` cells, from 1 to 64, and `flag` must be a single flag.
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

    /// Returns the eight tiles from index `start` as one little-endian word. Cells past the end of
    /// the board read as floor.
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

    /// Returns a hash of exactly this board and `salt`. It may change between releases.
    pub(crate) fn hash_with(&self, salt: u64) -> u128 {
        hash_of_tiles(xxh3_128(&self.cells), self.width, salt)
    }

    /// Returns, for each cell, whether it can be walked to from one of `starts` without entering a
    /// tile that has any of the flags in `obstacles`.
    pub fn flood(&self, starts: impl IntoIterator<Item = Cell>, obstacles: u8) -> Vec<bool> {
        let mut is_reached = vec![false; self.cells.len()];
        let mut waiting = Vec::from_iter(starts);
        while let Some(cell) = waiting.pop() {
            if self.cells[cell] & obstacles == 0 && !std::mem::replace(&mut is_reached[cell], true)
            {
                let around = Direction::ALL.map(|direction| self.neighbour(cell, direction));
                waiting.extend(around.into_iter().flatten());
            }
        }
        is_reached
    }

    /// Returns true if `cell` is in the first or last row or column.
    pub fn is_at_the_edge(&self, cell: Cell) -> bool {
        let Spot { row, column } = self.spot(cell);
        row == 0 || column == 0 || row + 1 == self.height || column + 1 == self.width
    }

    /// Returns, for each cell, whether it lies outside the walls: open, and connected to the edge.
    pub fn outside(&self) -> Vec<bool> {
        let edge = self.all_cells().filter(|&cell| self.is_at_the_edge(cell));
        self.flood(edge, tile::WALL)
    }

    /// Returns a board of this size on which each cell holds the tile for its spot.
    pub fn from_fn(width: usize, height: usize, tile_at: impl Fn(Spot) -> u8) -> Self {
        let row = |row| (0..width).map(move |column| Spot { row, column });
        Self {
            width,
            height,
            cells: (0..height).flat_map(row).map(tile_at).collect(),
        }
    }

    /// Returns the tile at `spot`, which must be on the board.
    #[inline]
    pub fn tile_at(&self, spot: Spot) -> u8 {
        self.cells[self.cell(spot)]
    }

    /// Returns a copy of this board with a ring of walls added around it.
    pub fn walled(&self) -> Self {
        let mut walled = Self::filled(self.width + 2, self.height + 2, tile::WALL);
        for (row, tiles) in self.rows().enumerate() {
            walled.cells[(row + 1) * (self.width + 2) + 1..][..self.width].copy_from_slice(tiles);
        }
        walled
    }
}

/// Returns a hash that combines `tiles`, which is the hash of a board's tiles, with the board's
/// `width` and a `salt`.
///
/// The width and the salt are hashed as input, and not passed as XXH3's seed. On inputs of up to 16
/// bytes, a small change of the seed can cancel a small change of the input.
#[inline]
pub(crate) fn hash_of_tiles(tiles: u128, width: usize, salt: u64) -> u128 {
    let rest = u128::from(salt) << 64 | width as u128;
    xxh3_128([tiles, rest].map(u128::to_le_bytes).as_flattened())
}

/// A word in which the lowest bit of each byte is set.
const LOW_BITS: u64 = 0x0101_0101_0101_0101;
