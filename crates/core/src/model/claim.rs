//! What a search says about all solutions of a level, and the test of whether that can be true.

use super::Cost;

/// A statement about every solution of a level, under one objective. Claims are ordered from the
/// weakest to the strongest.
///
/// A replayed solution is a fact, while a claim is only as good as the search behind it. So if the
/// two disagree, the search has a bug.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// No solution costs less than this.
    AtLeast(Cost),
    /// The level has no solution.
    NoSolution,
}

impl Claim {
    /// Returns the claim that every solution takes at least `lower_bound` pushes, moves or throws,
    /// whichever the objective minimises first.
    pub const fn of_bound(lower_bound: u32) -> Self {
        Self::AtLeast(Cost::new(lower_bound, 0))
    }

    /// Returns true if a replayed solution of this `cost` shows the claim to be false.
    #[inline]
    pub fn is_refuted_by(self, cost: Cost) -> bool {
        Self::AtLeast(cost) < self
    }
}
