//! Which solvers a result rests on, and how the word of an unsound one is withdrawn.

/// Raised whenever the searches change. Results are kept across revisions, and open levels get
/// another try.
pub const SOLVER_REVISION: u32 = 2;

/// The revisions that were found to give a wrong verdict or bound. To withdraw one, mend the fault,
/// raise [`SOLVER_REVISION`], and add the old number here.
pub const WITHDRAWN_REVISIONS: &[u32] = &[];

/// The span of the revisions whose searches a verdict or a bound builds on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revisions {
    pub oldest: u32,
    pub newest: u32,
}

impl Revisions {
    pub const CURRENT: Self = Self::only(SOLVER_REVISION);

    pub const fn only(revision: u32) -> Self {
        Self {
            oldest: revision,
            newest: revision,
        }
    }

    pub fn joined(self, other: Self) -> Self {
        Self {
            oldest: self.oldest.min(other.oldest),
            newest: self.newest.max(other.newest),
        }
    }

    #[inline]
    pub fn include_any(self, revisions: &[u32]) -> bool {
        revisions
            .iter()
            .any(|revision| (self.oldest..=self.newest).contains(revision))
    }
}
