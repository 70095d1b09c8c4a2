//! Sets of cells as bits: cell `i` is bit `i % 64` of word `i / 64`.
//!
//! `&`, `|`, `^` and `-` are intersection, union, symmetric difference and difference. `<<` and
//! `>>` add to and subtract from every member.

use std::fmt::Debug;
use std::ops::{
    BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Shl, Shr, Sub, SubAssign,
};

use super::Cell;

/// The 64-bit words that store a [`CellSet`]. A fixed array lets the compiler unroll every
/// operation, while a boxed slice fits a board of any size.
pub(crate) trait Words:
    AsRef<[u64]> + AsMut<[u64]> + Clone + Debug + Send + Sync + 'static
{
    /// Whether the words are in a heap allocation, as opposed to a fixed array.
    const ON_HEAP: bool;
    /// Returns all-zero words for a board of `cells` cells. An array must be large enough already.
    fn zeroed(cells: usize) -> Self;
}

impl<const N: usize> Words for [u64; N] {
    const ON_HEAP: bool = false;

    #[inline(always)]
    fn zeroed(_: usize) -> Self {
        [0; N]
    }
}

impl Words for Box<[u64]> {
    const ON_HEAP: bool = true;

    fn zeroed(cells: usize) -> Self {
        vec![0; cells.div_ceil(64)].into()
    }
}

/// A set of cells of one board, stored as one bit for each cell in the words `W`.
#[derive(Clone, Debug)]
pub(crate) struct CellSet<W>(W);

impl<W: Words> CellSet<W> {
    /// Returns the empty set for a board that has `cells` cells.
    #[inline(always)]
    pub fn empty(cells: usize) -> Self {
        Self(W::zeroed(cells))
    }

    /// Returns the set of `members`, for a board that has `cells` cells.
    pub fn of(cells: usize, members: impl IntoIterator<Item = Cell>) -> Self {
        let mut set = Self::empty(cells);
        members.into_iter().for_each(|cell| set.insert(cell));
        set
    }

    /// Returns the words that hold the set's bits. Cell `i` is bit `i % 64` of word `i / 64`.
    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        self.0.as_ref()
    }

    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u64] {
        self.0.as_mut()
    }

    /// Returns the bytes that the set occupies on the heap, including the allocator's overhead.
    #[inline(always)]
    pub fn heap_bytes(&self) -> usize {
        if W::ON_HEAP {
            size_of_val(self.words()) + 16
        } else {
            0
        }
    }

    /// Returns the index of the word that holds `cell`, and the mask of its bit in that word.
    #[inline(always)]
    fn locate(&self, cell: Cell) -> (usize, u64) {
        let word = if self.words().len() == 1 {
            0
        } else {
            cell.index() / 64
        };
        (word, 1 << (cell.index() % 64))
    }

    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        let (word, bit) = self.locate(cell);
        self.words()[word] & bit != 0
    }

    #[inline(always)]
    pub fn insert(&mut self, cell: Cell) {
        let (word, bit) = self.locate(cell);
        self.words_mut()[word] |= bit;
    }

    #[inline(always)]
    pub fn remove(&mut self, cell: Cell) {
        let (word, bit) = self.locate(cell);
        self.words_mut()[word] &= !bit;
    }

    /// Returns a copy of this set with `cell` added.
    #[inline(always)]
    pub fn with(&self, cell: Cell) -> Self {
        let mut set = self.clone();
        set.insert(cell);
        set
    }

    /// Returns a copy of this set with `cell` removed.
    #[inline(always)]
    pub fn without(&self, cell: Cell) -> Self {
        let mut set = self.clone();
        set.remove(cell);
        set
    }

    /// Returns a copy of this set with `from` removed and then `to` added.
    #[inline(always)]
    pub fn moved(&self, from: Cell, to: Cell) -> Self {
        let mut set = self.without(from);
        set.insert(to);
        set
    }

    /// Returns true if `operation` gives zero for every pair of corresponding words of the two
    /// sets. It has no branch to mispredict.
    #[inline(always)]
    fn combines_to_empty(&self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> bool {
        let pairs = self.words().iter().zip(other.words());
        pairs.fold(0, |found, (&ours, &theirs)| found | operation(ours, theirs)) == 0
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.words().iter().fold(0, |all, word| all | word) == 0
    }

    /// Returns true if the two sets have a cell in common.
    #[inline(always)]
    pub fn intersects(&self, other: &Self) -> bool {
        !self.combines_to_empty(other, |ours, theirs| ours & theirs)
    }

    /// Returns true if every cell of this set is also in `other`.
    #[inline(always)]
    pub fn is_subset(&self, other: &Self) -> bool {
        self.combines_to_empty(other, |ours, theirs| ours & !theirs)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.words()
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }

    /// Returns the member with the lowest index, or `None` if the set is empty.
    #[inline(always)]
    pub fn first(&self) -> Option<Cell> {
        self.iter().next()
    }

    /// Returns the members in ascending order.
    #[inline(always)]
    pub fn iter(&self) -> CellIter<'_> {
        CellIter {
            words: self.words(),
            index: 0,
            bits: self.words()[0],
        }
    }

    /// Returns a hash of the members and `salt`, for hash tables in memory. It is the same on every
    /// machine, so that searches behave the same everywhere.
    #[inline(always)]
    pub fn hash(&self, salt: usize) -> u64 {
        let seed = (salt as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        self.words().iter().fold(seed, |hash, &word| {
            let product = u128::from(hash ^ word ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
            product as u64 ^ (product >> 64) as u64
        })
    }

    /// Splits a shift into whole words and remaining bits. Arrays are used only for boards narrower
    /// than 64 cells, so their shifts never include a whole word.
    #[inline(always)]
    fn split_shift(shift: usize) -> (usize, usize) {
        if W::ON_HEAP {
            (shift / 64, shift % 64)
        } else {
            (0, shift)
        }
    }

    /// Returns the word at `index`, or 0 if `index` is out of range.
    #[inline(always)]
    fn word_or_zero(&self, index: usize) -> u64 {
        self.words().get(index).copied().unwrap_or(0)
    }
}

impl<W: Words> PartialEq for CellSet<W> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.combines_to_empty(other, |ours, theirs| ours ^ theirs)
    }
}

/// Adds `shift` to every member's index, and drops members that pass the end of the last word. The
/// shift must be at least 1, and below 64 if the words are an array.
impl<W: Words> Shl<usize> for &CellSet<W> {
    type Output = CellSet<W>;

    #[inline(always)]
    fn shl(self, shift: usize) -> CellSet<W> {
        let (skip, bits) = CellSet::<W>::split_shift(shift);
        let mut set = self.clone();
        for (index, word) in set.words_mut().iter_mut().enumerate() {
            let from = index.wrapping_sub(skip);
            *word = self.word_or_zero(from) << bits;
            if !W::ON_HEAP || bits > 0 {
                *word |= self.word_or_zero(from.wrapping_sub(1)) >> (64 - bits);
            }
        }
        set
    }
}

/// Subtracts `shift` from every member's index, and drops members that fall below 0. The shift must
/// be at least 1, and below 64 if the words are an array.
impl<W: Words> Shr<usize> for &CellSet<W> {
    type Output = CellSet<W>;

    #[inline(always)]
    fn shr(self, shift: usize) -> CellSet<W> {
        let (skip, bits) = CellSet::<W>::split_shift(shift);
        let mut set = self.clone();
        for (index, word) in set.words_mut().iter_mut().enumerate() {
            *word = self.word_or_zero(index + skip) >> bits;
            if !W::ON_HEAP || bits > 0 {
                *word |= self.word_or_zero(index + skip + 1) << (64 - bits);
            }
        }
        set
    }
}

/// Defines an operator and its assignment for sets and for references to them.
macro_rules! set_operator {
    ($Operator:ident $operate:ident, $Assign:ident $assign:ident, $words:expr) => {
        impl<W: Words> $Assign<&CellSet<W>> for CellSet<W> {
            #[inline(always)]
            fn $assign(&mut self, other: &Self) {
                let combine: fn(u64, u64) -> u64 = $words;
                for (ours, &theirs) in self.words_mut().iter_mut().zip(other.words()) {
                    *ours = combine(*ours, theirs);
                }
            }
        }

        impl<W: Words> $Assign for CellSet<W> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                self.$assign(&other);
            }
        }

        impl<W: Words, Other> $Operator<Other> for CellSet<W>
        where
            Self: $Assign<Other>,
        {
            type Output = Self;

            #[inline(always)]
            fn $operate(mut self, other: Other) -> Self {
                self.$assign(other);
                self
            }
        }

        impl<W: Words, Other> $Operator<Other> for &CellSet<W>
        where
            CellSet<W>: $Assign<Other>,
        {
            type Output = CellSet<W>;

            #[inline(always)]
            fn $operate(self, other: Other) -> CellSet<W> {
                self.clone().$operate(other)
            }
        }
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign, |ours, theirs| ours & theirs);
set_operator!(BitOr bitor, BitOrAssign bitor_assign, |ours, theirs| ours | theirs);
set_operator!(BitXor bitxor, BitXorAssign bitxor_assign, |ours, theirs| ours ^ theirs);
set_operator!(Sub sub, SubAssign sub_assign, |ours, theirs| ours & !theirs);

/// An iterator over the members of a [`CellSet`], in ascending order.
#[derive(Clone)]
pub struct CellIter<'a> {
    words: &'a [u64],
    index: usize,
    /// The bits of the word at `index` that have not been returned yet.
    bits: u64,
}

impl Iterator for CellIter<'_> {
    type Item = Cell;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell> {
        while self.bits == 0 {
            self.index += 1;
            self.bits = *self.words.get(self.index)?;
        }
        let cell = Cell::new(self.index * 64 + self.bits.trailing_zeros() as usize);
        self.bits &= self.bits - 1;
        Some(cell)
    }
}

impl<'a, W: Words> IntoIterator for &'a CellSet<W> {
    type Item = Cell;
    type IntoIter = CellIter<'a>;

    #[inline(always)]
    fn into_iter(self) -> CellIter<'a> {
        self.iter()
    }
}
