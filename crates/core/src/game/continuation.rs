//! The state that one try at a level passes on to the next try.

use crate::search::SuspendedMeter;
use crate::{curling, push};

/// The state that one try at a level passes on to the next: the search that a limit paused, if any,
/// and the number of earlier tries. The default value is for a level's first try.
#[derive(Default)]
pub struct Continuation {
    /// How many tries came before the present search.
    pub(super) earlier_tries: u32,
    /// After a try that a limit has ended, the search of the level's game.
    pub(super) curling: Option<Box<curling::PausedCurling>>,
    pub(super) push: Option<push::Paused>,
    /// The work count and the memory account of the paused search.
    pub(super) suspended: SuspendedMeter,
}

impl Continuation {
    /// Returns a continuation that starts a new search, using other variants of the searches than
    /// the `earlier_tries` tries before it did.
    pub fn after(earlier_tries: u32) -> Self {
        Self {
            earlier_tries,
            ..Self::default()
        }
    }

    /// Returns true if there is a paused search to resume.
    #[inline]
    pub fn can_go_on(&self) -> bool {
        self.curling.is_some() || self.push.is_some()
    }

    /// Returns true if the paused search resumes with a method that the memory limit cannot stop.
    pub fn needs_no_memory(&self) -> bool {
        let curling = self.curling.as_deref();
        curling.is_some_and(curling::PausedCurling::needs_no_memory)
    }

    /// Returns true if the paused search has reached the stage that varies from try to try, so that
    /// starting again would search differently.
    pub fn counts_as_a_try(&self) -> bool {
        self.push.as_ref().is_some_and(push::Paused::is_varied)
    }

    /// Returns the number of tries so far, including the paused search if it [counts as
    /// one](Self::counts_as_a_try).
    pub fn tries(&self) -> u32 {
        self.earlier_tries
            .saturating_add(self.counts_as_a_try().into())
    }

    /// Returns the bytes that the paused search uses but has not borrowed from the memory pool.
    pub fn unborrowed(&self) -> usize {
        self.suspended.unborrowed() + self.push.as_ref().map_or(0, push::Paused::unborrowed)
    }
}
