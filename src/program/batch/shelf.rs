//! Searches that wait for their level's next pass, for as long as no running search needs their
//! memory.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;
use std::time::Duration;

use puzzlemill_core::game::{Continuation, Outcome, Rules};
use puzzlemill_core::search::{Account, MemoryPool, Reclaimable, lock};

/// For the shelf's own tables, and the small allocations that searches do not count.
const BYTES_AN_ENTRY: usize = 16 << 10;

/// A level's searches, and what they have spent since they began.
#[derive(Default)]
pub(super) struct Paused {
    pub continuation: Continuation,
    pub nodes: u64,
    pub elapsed: Duration,
}

/// How much of a solution's length is not proven to be needed, in thousandths. The widest gap is
/// the least promising. A level without a solution has none, since its turn comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Gap(Option<u64>);

impl Gap {
    pub fn of(outcome: &Outcome, rules: &Rules) -> Self {
        Self(outcome.solution().map(|solution| {
            let length = u64::from(rules.cost(solution).first);
            length.saturating_sub(outcome.lower_bound.into()) * 1000 / length.max(1)
        }))
    }
}

/// Levels count through the listing.
#[derive(Default)]
pub(super) struct Shelf(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    by_promise: BTreeMap<(Gap, usize), (Paused, Account)>,
    gaps: HashMap<usize, Gap>,
}

impl Shelf {
    /// Drops the searches if the pool has no room for them.
    pub fn put(&self, level: usize, paused: Paused, gap: Gap, pool: &MemoryPool) {
        let uncounted = paused.continuation.unborrowed() + BYTES_AN_ENTRY;
        if let Ok(account) = Account::holding(uncounted, pool) {
            let mut entries = lock(&self.0);
            entries.gaps.insert(level, gap);
            entries.by_promise.insert((gap, level), (paused, account));
        }
    }

    pub fn take(&self, level: usize) -> Option<Paused> {
        let mut entries = lock(&self.0);
        let gap = entries.gaps.remove(&level)?;
        let (paused, _) = entries.by_promise.remove(&(gap, level))?;
        Some(paused)
    }
}

impl Reclaimable for Shelf {
    /// The memory is free before the lock is, so that nobody is refused in between.
    fn give_up_some(&self) -> bool {
        let mut entries = lock(&self.0);
        let Some(((_, level), _)) = entries.by_promise.pop_last() else {
            return false;
        };
        entries.gaps.remove(&level);
        true
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn the_widest_gaps_give_way_first_and_only_as_far_as_needed() {
        let shelf = Arc::new(Shelf::default());
        let pool = MemoryPool::exact(4 * BYTES_AN_ENTRY).reclaiming_from(&shelf);
        for (level, gap) in [Some(500), None, Some(10), Some(90)]
            .into_iter()
            .enumerate()
        {
            shelf.put(level, Paused::default(), Gap(gap), &pool);
        }
        assert!(Account::holding(pool.size() + 1, &pool).is_err());
        let running = Account::holding(2 * BYTES_AN_ENTRY, &pool).unwrap();
        let kept = [0, 1, 2, 3].map(|level| shelf.take(level).is_some());
        assert_eq!(kept, [false, true, true, false]);
        assert_eq!(pool.lent(), running.borrowed());
    }
}
