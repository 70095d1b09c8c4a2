//! Tests of [`CellSet`] against a plain ordered set, in every storage that the searches use.

use std::collections::{BTreeSet, HashMap};
use std::marker::PhantomData;

use super::{Cell, CellSet, Words};
use crate::testing::rng;

/// The cell indices that a [`CellSet`] is expected to hold.
type PlainSet = BTreeSet<usize>;

/// A board's size, and plain sets of its cells to compare with sets that are stored in `W`.
struct SetSamples<W> {
    cells: usize,
    sets: Vec<PlainSet>,
    storage: PhantomData<W>,
}

impl<W: Words> SetSamples<W> {
    /// Returns the empty set, the full set, the set of edge cells, the sets of only the first and
    /// only the last cell, and random sets from sparse to dense.
    fn new(cells: usize) -> Self {
        let mut rng = rng(cells as u64);
        let mut sets = vec![
            PlainSet::new(),
            (0..cells).collect(),
            edge_cells(cells).collect(),
            PlainSet::from([0]),
            PlainSet::from([cells - 1]),
        ];
        for percent in [2, 20, 50, 90] {
            sets.push((0..cells).filter(|_| rng.below(100) < percent).collect());
        }
        Self {
            cells,
            sets,
            storage: PhantomData,
        }
    }

    fn cell_set(&self, plain: &PlainSet) -> CellSet<W> {
        CellSet::of(self.cells, plain.iter().copied().map(Cell::new))
    }

    fn check_queries(&self) {
        let empty = CellSet::<W>::empty(self.cells);
        assert_members(&empty, &PlainSet::new());
        assert!(empty.words().len() * 64 >= self.cells);
        if W::ON_HEAP {
            assert!(empty.heap_bytes() >= size_of_val(empty.words()));
        } else {
            assert_eq!(empty.heap_bytes(), 0);
        }

        for plain in &self.sets {
            let set = self.cell_set(plain);
            assert_members(&set, plain);
            assert!(set.iter().eq(&set));
            assert_eq!(set.len(), plain.len());
            assert_eq!(set.is_empty(), plain.is_empty());
            assert_eq!(set.first().map(Cell::index), plain.first().copied());
            for index in 0..self.cells {
                assert_eq!(set.contains(Cell::new(index)), plain.contains(&index));
            }

            let mut from_words = empty.clone();
            for index in plain {
                from_words.words_mut()[index / 64] |= 1 << (index % 64);
            }
            assert_eq!(from_words.words(), set.words());
        }
    }

    fn check_changes_of_one_cell(&self) {
        for plain in &self.sets {
            let set = self.cell_set(plain);
            for index in edge_cells(self.cells) {
                let cell = Cell::new(index);
                let added = plain | &PlainSet::from([index]);
                let removed = plain - &PlainSet::from([index]);
                assert_members(&set.with(cell), &added);
                assert_members(&set.without(cell), &removed);

                let mut changed = set.clone();
                changed.insert(cell);
                assert_members(&changed, &added);
                changed.remove(cell);
                assert_members(&changed, &removed);

                for to in [index, self.cells - 1 - index] {
                    let moved = &removed | &PlainSet::from([to]);
                    assert_members(&set.moved(cell, Cell::new(to)), &moved);
                }
            }
        }
    }

    fn check_operations_on_pairs(&self) {
        for left in &self.sets {
            for right in &self.sets {
                let (ours, theirs) = (self.cell_set(left), self.cell_set(right));
                assert_eq!(ours == theirs, left == right);
                assert_eq!(ours.intersects(&theirs), !left.is_disjoint(right));
                assert_eq!(ours.is_subset(&theirs), left.is_subset(right));

                // Checks an operator and its assignment, with operands by value and by reference.
                macro_rules! check_operator {
                    ($operator:tt, $assignment:tt) => {
                        let expected = left $operator right;
                        assert_members(&(&ours $operator &theirs), &expected);
                        assert_members(&(&ours $operator theirs.clone()), &expected);
                        assert_members(&(ours.clone() $operator &theirs), &expected);
                        assert_members(&(ours.clone() $operator theirs.clone()), &expected);
                        let (mut by_reference, mut by_value) = (ours.clone(), ours.clone());
                        by_reference $assignment &theirs;
                        by_value $assignment theirs.clone();
                        assert_members(&by_reference, &expected);
                        assert_members(&by_value, &expected);
                    };
                }
                check_operator!(&, &=);
                check_operator!(|, |=);
                check_operator!(^, ^=);
                check_operator!(-, -=);
            }
        }
    }

    fn check_shifts(&self) {
        // A shift keeps the members that pass the board's end but stay within the words.
        let capacity = CellSet::<W>::empty(self.cells).words().len() * 64;
        let mut shifts = Vec::from_iter(1..64);
        if W::ON_HEAP {
            shifts.extend([64, 65, 127, 128, 129, 200, self.cells, capacity + 64]);
        }
        for plain in &self.sets {
            let set = self.cell_set(plain);
            for &shift in &shifts {
                let raised = plain.iter().map(|index| index + shift);
                let raised = raised.filter(|&index| index < capacity);
                assert_members(&(&set << shift), &raised.collect());
                let lowered = plain.iter().filter_map(|index| index.checked_sub(shift));
                assert_members(&(&set >> shift), &lowered.collect());
            }
        }
    }

    /// Checks that equality and the hash depend on every cell and on nothing else but the salt.
    fn check_equality_and_hashes(&self) {
        for plain in &self.sets {
            let set = self.cell_set(plain);
            let backward = plain.iter().rev().copied().map(Cell::new);
            let same = CellSet::<W>::of(self.cells, backward);
            assert_eq!(set, same);
            assert_eq!(set.hash(7), same.hash(7));
            assert_ne!(set.hash(7), set.hash(8));

            let mut flipped_by_hash = HashMap::from([(set.hash(7), None)]);
            for index in 0..self.cells {
                let flipped = &set ^ CellSet::of(self.cells, [Cell::new(index)]);
                assert_ne!(flipped, set, "cell {index}");
                let clash = flipped_by_hash.insert(flipped.hash(7), Some(index));
                assert_eq!(clash, None, "cell {index}");
            }
        }
    }
}

/// Returns the first and the last cell of each word, and the board's last cell.
fn edge_cells(cells: usize) -> impl Iterator<Item = usize> {
    (0..cells).filter(move |&index| matches!(index % 64, 0 | 63) || index == cells - 1)
}

/// Asserts that iterating over `set` gives exactly the cells of `expected`, in ascending order.
#[track_caller]
fn assert_members<W: Words>(set: &CellSet<W>, expected: &PlainSet) {
    let members = Vec::from_iter(set.iter().map(Cell::index));
    assert_eq!(members, Vec::from_iter(expected.iter().copied()));
}

/// Checks every operation of sets stored in `W`, on boards that have these numbers of cells.
fn check_every_operation<W: Words>(board_sizes: &[usize]) {
    for &cells in board_sizes {
        let samples = SetSamples::<W>::new(cells);
        samples.check_queries();
        samples.check_changes_of_one_cell();
        samples.check_operations_on_pairs();
        samples.check_shifts();
        samples.check_equality_and_hashes();
    }
}

#[test]
fn a_cell_set_of_1_word_agrees_with_a_plain_set() {
    check_every_operation::<[u64; 1]>(&[1, 37, 64]);
}

#[test]
fn a_cell_set_of_2_words_agrees_with_a_plain_set() {
    check_every_operation::<[u64; 2]>(&[65, 128]);
}

#[test]
fn a_cell_set_of_4_words_agrees_with_a_plain_set() {
    check_every_operation::<[u64; 4]>(&[129, 256]);
}

#[test]
fn a_cell_set_of_7_words_agrees_with_a_plain_set() {
    check_every_operation::<[u64; 7]>(&[257, 448]);
}

#[test]
fn a_cell_set_of_16_words_agrees_with_a_plain_set() {
    check_every_operation::<[u64; 16]>(&[449, 1024]);
}

#[test]
fn a_cell_set_on_the_heap_agrees_with_a_plain_set() {
    check_every_operation::<Box<[u64]>>(&[1, 64, 65, 1025, 1280]);
}
