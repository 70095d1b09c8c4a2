//! The sizes of cell set that the engine runs at, and the macro that runs test code at one of them.

use std::ops::RangeInclusive;

use strum::{IntoStaticStr, VariantArray};

use crate::grid::Board;

/// The storage that the engine chooses for the cell sets of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub enum SetSize {
    OneWord,
    TwoWords,
    FourWords,
    SevenWords,
    SixteenWords,
    Heap,
}

impl SetSize {
    /// Returns the smallest size that fits `board`.
    pub fn of(board: &Board) -> Self {
        let fits = |size: &Self| size.cells().contains(&board.cells.len());
        let mut sizes = Self::VARIANTS.iter().copied();
        sizes.find(fits).unwrap_or(Self::Heap)
    }

    /// Returns the size for the level with this number in a series. The order shifts every twelve
    /// levels, so that a test which takes every second or fourth level still meets every size.
    pub fn for_level(number: usize) -> Self {
        Self::VARIANTS[(number + number / 12) % Self::VARIANTS.len()]
    }

    /// Returns the numbers of cells of the boards that need this size. The heap has no upper limit,
    /// but larger boards would only make the tests slower.
    pub fn cells(self) -> RangeInclusive<usize> {
        match self {
            Self::OneWord => 1..=64,
            Self::TwoWords => 65..=128,
            Self::FourWords => 129..=256,
            Self::SevenWords => 257..=448,
            Self::SixteenWords => 449..=1024,
            Self::Heap => 1025..=1280,
        }
    }
}

/// Evaluates an expression in which a type name stands for the [`Words`](crate::grid::Words) that a
/// board needs, as in `at_size_of!(board, |W| size_of::<W>())`.
///
/// The expression only looks like the body of a closure. It is compiled in place, once for each
/// size.
macro_rules! at_size_of {
    ($board:expr, |$words:ident| $body:expr) => {
        at_size_of!(@match $board, $words, $body,
            OneWord: [u64; 1],
            TwoWords: [u64; 2],
            FourWords: [u64; 4],
            SevenWords: [u64; 7],
            SixteenWords: [u64; 16],
            Heap: Box<[u64]>
        )
    };
    (@match $board:expr, $words:ident, $body:expr, $($size:ident: $storage:ty),*) => {
        match $crate::push::multi::reference::SetSize::of(&$board) {
            $($crate::push::multi::reference::SetSize::$size => {
                type $words = $storage;
                $body
            })*
        }
    };
}

pub(crate) use at_size_of;
