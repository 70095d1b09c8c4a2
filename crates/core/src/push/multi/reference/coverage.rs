//! A check that a test on random levels has met the cases that it is meant for.

use std::collections::BTreeMap;

use strum::VariantArray;

use super::SetSize;
use crate::grid::Board;

/// Counts how often each case that a test is meant to cover has occurred, so that the test can fail
/// if one never did.
#[derive(Default)]
pub struct Coverage(BTreeMap<&'static str, usize>);

impl Coverage {
    /// Registers `rule` as a case that must occur, and counts one occurrence if `has_fired`.
    pub fn note(&mut self, rule: &'static str, has_fired: bool) {
        *self.0.entry(rule).or_default() += usize::from(has_fired);
    }

    /// Registers every size of cell set as a case that must occur, and counts one occurrence of the
    /// size of `board`. A test needs this if it passes over some of its levels.
    pub fn note_size(&mut self, board: &Board) {
        for &size in SetSize::VARIANTS {
            self.note(size.into(), size == SetSize::of(board));
        }
    }

    /// Panics unless there is a registered case, and each has occurred at least once.
    pub fn assert_complete(&self) {
        // The counts are shown with `--nocapture`.
        println!("{:?}", self.0);
        assert!(
            !self.0.is_empty() && self.0.values().all(|&count| count > 0),
            "{:?}",
            self.0
        );
    }
}
