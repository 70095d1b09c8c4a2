//! The state that one try at a level passes on to the next try.

use crate::search::SuspendedMeter;
use crate::{curling, push};

/// The state that one try at a level passes on to the next: the search that a limit paused, if any,
/// and the number of earlier tries. The default value is for a level's first try.
#[derive(Default)]
pub struct Continuation {
    /// How many tries came before the present search.
    pub(super) earlier_tries: u32,
    /// The search that a limit has stopped, if it can be resumed.
    pub(super) paused: Option<PausedSearch>,
    /// The work count and the memory account of the paused search.
    pub(super) suspended: SuspendedMeter,
}

/// A search of any game that a limit has stopped, and that can be resumed.
pub(super) enum PausedSearch {
    Curling(Box<curling::PausedCurling>),
    Push(push::PausedPush),
}

impl PausedSearch {
    /// Returns the curling search, or `None` if the search is of another game.
    #[inline]
    pub fn into_curling(self) -> Option<Box<curling::PausedCurling>> {
        match self {
            Self::Curling(search) => Some(search),
            Self::Push(_) => None,
        }
    }

    /// Returns the push search, or `None` if the search is of another game.
    #[inline]
    pub fn into_push(self) -> Option<push::PausedPush> {
        match self {
            Self::Curling(_) => None,
            Self::Push(search) => Some(search),
        }
    }
}

impl Continuation {
    /// Returns a continuation with no paused search, for a level that has been tried
    /// `earlier_tries` times. That number varies how the push search breaks ties, so that the new
    /// try does not repeat an earlier one.
    pub fn after(earlier_tries: u32) -> Self {
        Self {
            earlier_tries,
            ..Self::default()
        }
    }

    /// Returns true if there is a paused search to resume.
    #[inline]
    pub fn is_paused(&self) -> bool {
        self.paused.is_some()
    }

    /// Returns true if there is a paused search, and it resumes with a method that the memory limit
    /// cannot stop. Only curling's backtracking is such a method.
    pub fn needs_no_memory(&self) -> bool {
        match &self.paused {
            Some(PausedSearch::Curling(search)) => search.needs_no_memory(),
            Some(PausedSearch::Push(_)) | None => false,
        }
    }

    /// Returns true if a push search is paused in its last stage, which breaks ties differently in
    /// each try at the level. The earlier stages, and all curling searches, are the same in every
    /// try, so they do not count as one.
    pub fn counts_as_a_try(&self) -> bool {
        match &self.paused {
            Some(PausedSearch::Push(search)) => search.is_varied(),
            Some(PausedSearch::Curling(_)) | None => false,
        }
    }

    /// Returns the number of tries so far, including the paused search if it [counts as
    /// one](Self::counts_as_a_try).
    pub fn tries(&self) -> u32 {
        self.earlier_tries
            .saturating_add(self.counts_as_a_try().into())
    }

    /// Returns the bytes that the paused search uses but has not borrowed from the memory pool.
    pub fn unborrowed_bytes(&self) -> usize {
        let in_own_accounts = match &self.paused {
            Some(PausedSearch::Push(search)) => search.unborrowed_bytes(),
            Some(PausedSearch::Curling(_)) | None => 0,
        };
        self.suspended.unborrowed_bytes() + in_own_accounts
    }
}
