//! Pads a small level with walls, so that its board needs a larger size of cell set.

use super::SetSize;
use crate::grid::{Board, Cell, Spot, tile};
use crate::rng::SeededRng;

/// The dimensions of a board of walls, and the place of a level on it.
#[derive(Clone, Copy)]
pub struct Padding {
    width: usize,
    height: usize,
    /// The place of the level's top left corner.
    pub corner: Spot,
}

impl Padding {
    /// Returns a random padding that makes `level` need `size`. The floor lies across a boundary
    /// between words, within a row if it can, and one time in three it aims for the last word.
    pub fn random(level: &Board, size: SetSize, rng: &mut SeededRng) -> Self {
        if size == SetSize::OneWord {
            return Self::none(level);
        }
        let widths = widths(size);
        let width = widths[rng.below(widths.len())].max(level.width);
        let wants_last_word = rng.below(3) == 0;
        let last_word = size.cells().end() / 64 - 1;
        best_of(Self::all(level, size, width), rng, |padding| {
            let floor = padding.floor(level);
            let is_in_last_word = floor.iter().any(|&cell| word(cell) == last_word);
            (
                spans_words(&floor),
                wants_last_word && is_in_last_word,
                splits_a_row(&floor),
            )
        })
    }

    /// Returns a random padding that makes `level` need `size` and keeps its symmetries. The level
    /// lies in the centre, and a square level gets a square board.
    pub fn symmetric(level: &Board, size: SetSize, rng: &mut SeededRng) -> Self {
        if size == SetSize::OneWord {
            return Self::none(level);
        }
        let keeps_symmetries = |padding: &Self| {
            padding.width == level.width + 2 * padding.corner.column
                && padding.height == level.height + 2 * padding.corner.row
                && (padding.width == padding.height || level.width != level.height)
        };
        let [narrowest, .., widest] = widths(size);
        let paddings = (narrowest..=widest)
            .flat_map(|width| Self::all(level, size, width))
            .filter(keeps_symmetries);
        best_of(paddings, rng, |padding| spans_words(&padding.floor(level)))
    }

    /// Returns the padding that leaves `level` as it is, with floor on the edges of its board.
    fn none(level: &Board) -> Self {
        Self {
            width: level.width,
            height: level.height,
            corner: Spot { row: 0, column: 0 },
        }
    }

    /// Returns every padding of this width that makes `level` need `size`.
    fn all(level: &Board, size: SetSize, width: usize) -> impl Iterator<Item = Self> {
        let heights = size.cells().start().div_ceil(width)..=size.cells().end() / width;
        let offsets = |outer: usize, inner: usize| 0..(outer + 1).saturating_sub(inner);
        heights.flat_map(move |height| {
            offsets(height, level.height).flat_map(move |row| {
                offsets(width, level.width).map(move |column| Self {
                    width,
                    height,
                    corner: Spot { row, column },
                })
            })
        })
    }

    /// Returns `level` with this padding around it.
    pub fn apply(self, level: &Board) -> Board {
        let mut board = Board::filled(self.width, self.height, tile::WALL);
        for cell in level.all_cells() {
            board.cells[self.moved(level, cell)] = level.cells[cell];
        }
        board
    }

    /// Returns the cell of the padded board that `cell` of `level` becomes.
    fn moved(self, level: &Board, cell: Cell) -> Cell {
        let Spot { row, column } = level.spot(cell);
        Cell::new((self.corner.row + row) * self.width + self.corner.column + column)
    }

    /// Returns the floor cells of the padded board, in reading order.
    fn floor(self, level: &Board) -> Vec<Cell> {
        let is_floor = |&cell: &Cell| level.cells[cell] != tile::WALL;
        let floor = level.all_cells().filter(is_floor);
        floor.map(|cell| self.moved(level, cell)).collect()
    }
}

/// Returns row widths that real boards of this size have, in ascending order. A canonical board is
/// no wider than high, so only the heap meets rows of a whole word or more.
fn widths(size: SetSize) -> [usize; 5] {
    match size {
        SetSize::OneWord => [4, 5, 6, 7, 8],
        SetSize::TwoWords => [7, 8, 9, 10, 11],
        SetSize::FourWords => [9, 11, 13, 15, 16],
        SetSize::SevenWords => [13, 15, 17, 19, 21],
        SetSize::SixteenWords => [17, 20, 25, 29, 32],
        SetSize::Heap => [24, 33, 64, 71, 128],
    }
}

/// Returns a random one of the paddings with the highest `merit`.
fn best_of<T: Ord>(
    paddings: impl Iterator<Item = Padding>,
    rng: &mut SeededRng,
    merit: impl Fn(Padding) -> T,
) -> Padding {
    let best = paddings.max_by_key(|&padding| (merit(padding), rng.below(1 << 30)));
    best.expect("the level fits on a board of this size")
}

/// Returns the index of the word that holds `cell` in a cell set.
fn word(cell: Cell) -> usize {
    cell.index() / 64
}

/// Returns true if the cells of `floor` lie in more than one word.
fn spans_words(floor: &[Cell]) -> bool {
    floor.iter().any(|&cell| word(cell) != word(floor[0]))
}

/// Returns true if two consecutive cells of `floor` lie in different words, so that a step sideways
/// needs a carry.
fn splits_a_row(floor: &[Cell]) -> bool {
    let is_split = |pair: &[Cell]| pair[0].offset(1) == pair[1] && word(pair[0]) != word(pair[1]);
    floor.windows(2).any(is_split)
}
