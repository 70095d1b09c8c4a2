//! Keeps searches for their level's next pass, for as long as no running search needs their memory.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;
use std::time::Duration;

use puzzlemill_core::game::{Continuation, Outcome, Rules};
use puzzlemill_core::search::{Account, MemoryPool, Reclaimable, lock};

/// The bytes that each paused level borrows from the memory pool to cover its entries in
/// [`PausedLevels`], and the small allocations that its searches do not count.
const BYTES_PER_ENTRY: usize = 16 << 10;

/// A level's searches between two passes, with the nodes and the time that they have spent since
/// they began.
#[derive(Default)]
pub(super) struct PausedLevel {
    pub continuation: Continuation,
    pub nodes: u64,
    pub elapsed: Duration,
}

impl PausedLevel {
    /// Returns the state of a level whose searches have yet to begin. `tries` is how often the
    /// level has been tried before, so that the new searches can break ties differently from those
    /// tries.
    pub fn after(tries: u32) -> Self {
        Self {
            continuation: Continuation::after(tries),
            ..Self::default()
        }
    }
}

/// How far a level's best solution is from being proven optimal: `(length - lower bound) / length`,
/// in thousandths. When memory runs short, the paused searches with the widest gap are dropped
/// first.
///
/// A level without a solution has `None`, which sorts lowest. Its searches are dropped last,
/// because a budget continues such levels first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct OptimalityGap(Option<u64>);

impl OptimalityGap {
    pub fn of(outcome: &Outcome, rules: &Rules) -> Self {
        Self(outcome.solution().map(|solution| {
            let length = u64::from(rules.cost(solution).first);
            length.saturating_sub(outcome.lower_bound.into()) * 1000 / length.max(1)
        }))
    }
}

/// The paused searches of all levels, keyed by the level's index in the listing. When running
/// searches need the memory, paused ones are dropped, beginning with the level whose solution is
/// furthest above its lower bound.
#[derive(Default)]
pub(super) struct PausedLevels(Mutex<PausedEntries>);

/// The tables behind the lock of [`PausedLevels`].
#[derive(Default)]
struct PausedEntries {
    /// The searches with the memory that they are charged, by gap and ordinal.
    by_gap: BTreeMap<(OptimalityGap, usize), (PausedLevel, Account)>,
    /// The gap of each level in `by_gap`, by ordinal.
    gaps: HashMap<usize, OptimalityGap>,
}

impl PausedLevels {
    /// Keeps a level's `paused` searches for its next pass, or drops them if `pool` cannot lend the
    /// memory for that. `ordinal` is the level's index in the listing. If memory is needed later,
    /// the levels with the widest `gap` lose their searches first.
    pub fn put(&self, ordinal: usize, paused: PausedLevel, gap: OptimalityGap, pool: &MemoryPool) {
        let uncounted = paused.continuation.unborrowed_bytes() + BYTES_PER_ENTRY;
        if let Ok(account) = Account::borrowing(uncounted, pool) {
            let mut entries = lock(&self.0);
            entries.gaps.insert(ordinal, gap);
            entries.by_gap.insert((gap, ordinal), (paused, account));
        }
    }

    /// Removes and returns the searches of the level with index `ordinal` in the listing, or `None`
    /// if none are kept.
    pub fn take(&self, ordinal: usize) -> Option<PausedLevel> {
        let mut entries = lock(&self.0);
        let gap = entries.gaps.remove(&ordinal)?;
        let (paused, _) = entries.by_gap.remove(&(gap, ordinal))?;
        Some(paused)
    }
}

impl Reclaimable for PausedLevels {
    /// Drops the paused searches of the level whose solution is furthest above its lower bound.
    /// Returns true if it did, and false if no level has paused searches. The memory is freed
    /// before the lock is released, so that no thread is refused memory in between.
    fn free_some(&self) -> bool {
        let mut entries = lock(&self.0);
        let Some(((_, ordinal), _)) = entries.by_gap.pop_last() else {
            return false;
        };
        entries.gaps.remove(&ordinal);
        true
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn the_widest_gaps_give_way_first_and_only_as_far_as_needed() {
        let paused_levels = Arc::new(PausedLevels::default());
        let pool = MemoryPool::exact(4 * BYTES_PER_ENTRY).reclaiming_from(&paused_levels);
        for (ordinal, gap) in [Some(500), None, Some(10), Some(90)]
            .into_iter()
            .enumerate()
        {
            paused_levels.put(ordinal, PausedLevel::default(), OptimalityGap(gap), &pool);
        }
        assert!(Account::borrowing(pool.size() + 1, &pool).is_err());
        let running = Account::borrowing(2 * BYTES_PER_ENTRY, &pool).unwrap();
        let kept = [0, 1, 2, 3].map(|ordinal| paused_levels.take(ordinal).is_some());
        assert_eq!(kept, [false, true, true, false]);
        assert_eq!(pool.lent(), running.borrowed());
    }
}
