//! The index of a cell on a board.

use std::ops::{Index, IndexMut};

/// A cell of a board, numbered from 0 in reading order. It can index any vector that has one item
/// for each cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u32);

impl Cell {
    #[inline(always)]
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Returns the cell whose index is `by` greater. The caller must know that it is on the board.
    #[inline(always)]
    pub const fn offset(self, by: isize) -> Self {
        Self(self.0.wrapping_add_signed(by as i32))
    }
}

impl<T> Index<Cell> for Vec<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, cell: Cell) -> &T {
        &self[cell.index()]
    }
}

impl<T> IndexMut<Cell> for Vec<T> {
    #[inline(always)]
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self[cell.index()]
    }
}
