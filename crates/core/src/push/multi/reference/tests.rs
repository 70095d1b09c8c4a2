//! Tests that the samples put every size of cell set to work.

use strum::VariantArray;

use super::{Coverage, SAMPLES, SetSize};
use crate::grid::{Cell, Direction};

#[test]
fn every_size_has_a_fair_share_of_the_samples_at_every_stride() {
    for stride in [1, 2, 4] {
        let samples = SAMPLES.iter().step_by(stride);
        let sizes: Vec<_> = samples.map(|sample| SetSize::of(&sample.board)).collect();
        for size in SetSize::VARIANTS {
            let count = sizes.iter().filter(|&other| other == size).count();
            assert!(count >= sizes.len() / 7, "{size:?} at stride {stride}");
        }
    }
}

#[test]
fn the_floors_cross_word_boundaries_and_some_reach_the_last_word() {
    let word = |cell: Cell| cell.index() / 64;
    for &size in &SetSize::VARIANTS[1..] {
        let mut coverage = Coverage::default();
        for sample in SAMPLES.iter().filter(|it| SetSize::of(&it.board) == size) {
            let crosses = |way: Direction| {
                sample.floor.iter().any(|&cell| {
                    sample.next[cell][way.index()].is_some_and(|next| word(next) != word(cell))
                })
            };
            assert!(crosses(Direction::Right) || crosses(Direction::Down));
            coverage.note("a boundary within a row", crosses(Direction::Right));
            coverage.note("a boundary between rows", crosses(Direction::Down));
            let last = *sample.floor.last().unwrap();
            coverage.note("the last word", word(last) + 1 == size.cells().end() / 64);
            if size == SetSize::Heap {
                let width = sample.board.width;
                coverage.note("rows shorter than a word", width < 64);
                coverage.note("rows of whole words", width % 64 == 0);
                coverage.note("rows of a word and a part", width > 64 && width % 64 != 0);
            }
        }
        coverage.assert_complete();
    }
}
