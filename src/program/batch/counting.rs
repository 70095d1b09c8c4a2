//! How one thread counts the levels that it visits, for the progress display and the scheduler.
//!
//! The first pass counts every level by its status. A later pass starts from those counts, and
//! records only what it changes.

use puzzlemill_core::model::Status;

use super::monitor::ThreadCounters;
use super::selection::{Pass, Purpose};
use crate::program::store::SavedResult;

/// Updates one thread's counters in the way that its pass calls for.
///
/// `copies` is always the number of levels that have the counted board.
#[derive(Clone, Copy)]
pub(super) struct LevelCounter<'a> {
    pub pass: Pass<'a>,
    pub counters: &'a ThreadCounters,
}

impl LevelCounter<'_> {
    /// Counts a level that the pass does not search. `status` is `None` if it has no result of its
    /// own, and `copies` is how many levels have its board.
    #[inline]
    pub fn count_unsearched(&self, status: Option<Status>, copies: u32) {
        if self.pass.purpose == Purpose::First {
            self.counters.done.add(1);
            self.count_status(status, copies);
        }
    }

    /// Counts a level whose search in this pass is over. `copies` is how many levels have its
    /// board.
    #[inline]
    pub fn count_searched(&self, status: Option<Status>, copies: u32) {
        self.counters.done.add(1);
        if self.pass.purpose == Purpose::First {
            self.count_status(status, copies);
        }
    }

    /// Moves a level that an earlier pass has counted to the status that its search has given it.
    /// `copies` is how many levels have its board.
    #[inline]
    pub fn count_change(&self, before: &SavedResult, after: &SavedResult, copies: u32) {
        if self.pass.purpose != Purpose::First {
            (self.counters).recount(before.outcome.status, after.outcome.status, copies);
        }
    }

    /// Counts what later passes could still do for a board with this result.
    #[inline]
    pub fn count_remaining_work(&self, saved: &SavedResult) {
        self.counters.open.add(self.pass.is_open(saved));
        self.counters.unsolved.add(self.pass.is_unsolved(saved));
        self.counters.unrated.add(saved.outcome.needs_rating());
    }

    #[inline]
    fn count_status(&self, status: Option<Status>, copies: u32) {
        if let Some(status) = status {
            self.counters.statuses[status as usize].add(copies);
        }
    }
}
