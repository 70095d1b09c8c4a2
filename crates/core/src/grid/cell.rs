use std::ops::{Index, IndexMut};

/// A cell of a board, numbered in reading order. It indexes any vector with an item a cell.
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

    /// The cell `by` places further on. The caller knows it to be on the board.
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
