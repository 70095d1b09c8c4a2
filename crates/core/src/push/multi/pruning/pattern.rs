//! Deadlocks that corral searches have proved, shrunk to the boxes that matter.
//!
//! ```text
//! ######      ######
//! #  $ #      #  $     The barrier on the left was searched. It is lost without two of its
//! #$$$$#      #$$      boxes too, so the pattern on the right is kept.
//!    @           @
//! ```
//!
//! More boxes never make a level easier, so a pattern holds in every position that contains it.
//! That is so even where other boxes fill the corral, or hide it behind a larger one.

use std::sync::Arc;

use crate::grid::{Cell, CellSet, Words};
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// A proven deadlock. A position that has these boxes, and the player in `reach`, is unsolvable
/// whatever other boxes it has. If `sealed_goals` is set, one of those goals must also be empty.
pub(super) struct Pattern<W> {
    pub boxes: CellSet<W>,
    pub reach: CellSet<W>,
    /// The goals that no box can get to, if they are the only reason for the deadlock. The pattern
    /// does not match once they are all filled.
    pub sealed_goals: Option<CellSet<W>>,
}

impl<W: Words> Pattern<W> {
    /// Returns true if this pattern proves the position with `boxes` and `player` a deadlock.
    /// `filled` are the cells that may hold a box: `boxes` for a whole position, and more if other
    /// boxes have been left out.
    #[inline]
    pub fn matches(&self, boxes: &CellSet<W>, filled: &CellSet<W>, player: Cell) -> bool {
        self.boxes.is_subset(boxes)
            && self.reach.contains(player)
            && self
                .sealed_goals
                .as_ref()
                .is_none_or(|goals| !goals.is_subset(filled))
    }

    /// Returns true if this pattern requires no goal to be empty, or if its requirement is met in
    /// every position that meets the requirement of `other`. A pattern with `sealed_goals` requires
    /// that at least one of them is empty.
    pub fn needs_no_more_empty_goals_than(&self, other: &Self) -> bool {
        match (&self.sealed_goals, &other.sealed_goals) {
            (None, _) => true,
            (Some(_), None) => false,
            (Some(own), Some(others)) => others.is_subset(own),
        }
    }

    /// Returns the memory to charge for this pattern.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + 3 * self.boxes.heap_bytes()
    }
}

/// A pattern with the signature of its boxes, which rules out most positions without reading the
/// pattern.
struct ListedPattern<W> {
    signature: u64,
    pattern: Arc<Pattern<W>>,
}

/// Returns the bitwise OR of all words of `boxes`. A subset's signature has no bit that the whole
/// set's lacks.
#[inline]
fn signature<W: Words>(boxes: &CellSet<W>) -> u64 {
    boxes.words().iter().fold(0, |all, word| all | word)
}

/// An index of deadlock patterns by cell. Each pattern is listed under every one of its boxes.
pub(super) struct Patterns<W> {
    by_cell: Vec<Vec<ListedPattern<W>>>,
}

impl<W> Default for Patterns<W> {
    fn default() -> Self {
        Self {
            by_cell: Vec::new(),
        }
    }
}

impl<W: Words> Patterns<W> {
    /// Returns the first pattern that has a box on `cell` and [matches](Pattern::matches) the
    /// position.
    #[inline]
    pub fn find(
        &self,
        cell: Cell,
        boxes: &CellSet<W>,
        filled: &CellSet<W>,
        player: Cell,
        meter: &mut Meter,
    ) -> Option<&Arc<Pattern<W>>> {
        let listed = self.by_cell.get(cell.index())?;
        meter.count_work(work::DISTANCE * (8 + 2 * listed.len()));
        let absent = !signature(boxes);
        let likely = listed
            .iter()
            .filter(|listed| listed.signature & absent == 0);
        likely
            .map(|listed| &listed.pattern)
            .find(|pattern| pattern.matches(boxes, filled, player))
    }

    /// Lists `pattern` under each of its boxes.
    pub fn add(&mut self, pattern: &Arc<Pattern<W>>, meter: &mut Meter) -> Result<(), Stop> {
        for cell in &pattern.boxes {
            while self.by_cell.len() <= cell.index() {
                meter.push(&mut self.by_cell, Vec::new())?;
            }
            let listed = ListedPattern {
                signature: signature(&pattern.boxes),
                pattern: Arc::clone(pattern),
            };
            meter.push(&mut self.by_cell[cell], listed)?;
        }
        Ok(())
    }

    /// Removes all patterns, and keeps the lists' capacity.
    pub fn clear(&mut self) {
        self.by_cell.iter_mut().for_each(Vec::clear);
    }
}
