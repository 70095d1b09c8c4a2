//! Reads boards that are arrays of numbers in memory, with no text in between.

use puzzlemill_core::game::Puzzle;
use puzzlemill_core::grid::{Board, MAX_SIDE};

use super::Legend;

/// The placeholder tile for a number that is not in the legend. No real tile has this bit.
const STRAY: u8 = 0x80;

/// Turns grids of one size into boards, and reuses its memory from one to the next.
pub struct GridReader<'a> {
    legend: &'a Legend,
    /// The tile of each number from 0 to 255, which is all that most environments use.
    small_numbers: [u8; 256],
    /// The latest board. It has no cells if the grids are larger than a board may be.
    puzzle: Puzzle,
}

impl<'a> GridReader<'a> {
    /// Creates a reader for grids of this many rows and columns, whose numbers are in `legend`.
    pub fn new(legend: &'a Legend, height: usize, width: usize) -> Self {
        let mut small_numbers = [STRAY; 256];
        for (number, tile) in legend.numbers() {
            if let Ok(small) = u8::try_from(number) {
                small_numbers[usize::from(small)] = tile;
            }
        }
        let fits = height.max(width) <= MAX_SIDE;
        let board = fits.then(|| Board::filled(width, height, STRAY));
        Self {
            legend,
            small_numbers,
            puzzle: Puzzle {
                game: legend.game,
                border: legend.border(),
                board: board.unwrap_or_default(),
            },
        }
    }

    /// Returns the puzzle whose cells, row by row, are `numbers`. There must be one number for each
    /// cell. Returns `None` if a number is not in the legend, or if the board is too large or is
    /// not a valid level.
    #[inline]
    pub fn read<Number: Copy + Into<i64>>(&mut self, numbers: &[Number]) -> Option<&Puzzle> {
        let mut flags = 0;
        for (tile, &number) in self.puzzle.board.cells.iter_mut().zip(numbers) {
            *tile = match u8::try_from(number.into()) {
                Ok(small) => self.small_numbers[usize::from(small)],
                Err(_) => self.legend.tile_of_number(number.into()).unwrap_or(STRAY),
            };
            flags |= *tile;
        }
        let is_valid = flags != 0 && flags & STRAY == 0 && self.puzzle.validate().is_ok();
        is_valid.then_some(&self.puzzle)
    }
}
