//! The deadlocks and distance tables that pruning has learned about a room.

use std::sync::Arc;

use super::corral_search::CorralFinding;
use super::pattern::Patterns;
use crate::grid::{Cell, CellSet, Words};
use crate::push::floor::Mode;
use crate::push::multi::bounds::DistanceTable;
use crate::push::multi::position::Position;
use crate::push::multi::table::{PositionTable, TableEntry};
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// A table of distances, and the bytes that have been charged for it.
type ChargedTable<W> = (Arc<DistanceTable<W>>, usize);

/// A cache of what is known about one room's deadlocks: the results of corral searches, the
/// patterns among them, and the distance tables around frozen boxes. It holds for every position of
/// that room.
pub(in crate::push::multi) struct DeadlockCache<W> {
    /// The result of each search of a corral, by its barrier (the boxes that close it off) and the
    /// player's area.
    findings: PositionTable<W, CorralFinding<W>>,
    patterns: Patterns<W>,
    /// The distances on floors that frozen boxes have narrowed, by that floor.
    distances: PositionTable<W, ChargedTable<W>>,
}

impl<W> Default for DeadlockCache<W> {
    fn default() -> Self {
        Self {
            findings: PositionTable::default(),
            patterns: Patterns::default(),
            distances: PositionTable::default(),
        }
    }
}

/// The deadlocks that one search has learned in the current round, for the forward and the backward
/// room. They move to the rooms' caches when the round ends.
pub(in crate::push::multi) struct Finds<W>([DeadlockCache<W>; 2]);

impl<W> Default for Finds<W> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<W> Finds<W> {
    /// Returns the finds for the room that is played in `mode`.
    #[inline]
    pub fn of(&self, mode: Mode) -> &DeadlockCache<W> {
        &self.0[mode as usize]
    }

    /// Returns the finds for the room that is played in `mode`, to add to them.
    #[inline]
    pub fn of_mut(&mut self, mode: Mode) -> &mut DeadlockCache<W> {
        &mut self.0[mode as usize]
    }
}

impl<W: Words> DeadlockCache<W> {
    /// Returns the result of an earlier deadlock test of `barrier`, the boxes that close off a
    /// corral, if there was one.
    pub(super) fn finding(&self, barrier: &Position<W>) -> Option<CorralFinding<W>> {
        self.findings.get(&barrier.boxes, barrier.player()).cloned()
    }

    /// Records `finding`, the result of the deadlock test of `boxes`, which close off a corral from
    /// `player`. Does nothing if the cache already has a definite result for them, or if both
    /// results are undecided and the cached test had at least as large a budget.
    ///
    /// A deadlock is also added to the deadlock patterns, unless a known pattern already matches
    /// it.
    pub(super) fn add_finding(
        &mut self,
        boxes: CellSet<W>,
        player: Cell,
        finding: CorralFinding<W>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let findings = &mut self.findings;
        let known = findings.find(&boxes, player);
        match (known.map(|id| &findings[id].value), &finding) {
            (Some(CorralFinding::Deadlock(_) | CorralFinding::Harmless), _) => return Ok(()),
            (Some(CorralFinding::Undecided(more)), CorralFinding::Undecided(less))
                if more >= less =>
            {
                return Ok(());
            }
            (_, CorralFinding::Deadlock(pattern)) => {
                meter.charge(pattern.bytes())?;
                let patterns = &mut self.patterns;
                let first = pattern.boxes.first().expect("a deadlock has a box");
                let filled = &pattern.reach | &pattern.boxes;
                if patterns
                    .find(first, &pattern.boxes, &filled, player, meter)
                    .is_none()
                {
                    patterns.add(pattern, meter)?;
                }
            }
            _ => {}
        }
        match known {
            Some(id) => findings[id].value = finding,
            None => drop(findings.insert(boxes, player, finding, meter)?),
        }
        Ok(())
    }

    /// Returns true if a cached deadlock pattern that includes the box on `moved` matches the
    /// position with `boxes` and `player`.
    ///
    /// `filled` are the cells that may hold a box, since some patterns need a goal to be empty. It
    /// equals `boxes` for a whole position, and is larger if `boxes` are only some of the boxes.
    #[inline]
    pub(super) fn has_pattern(
        &self,
        moved: Cell,
        boxes: &CellSet<W>,
        filled: &CellSet<W>,
        player: Cell,
        meter: &mut Meter,
    ) -> bool {
        self.patterns
            .find(moved, boxes, filled, player, meter)
            .is_some()
    }

    /// Returns the cached distance table for exactly these cells of floor, if there is one.
    pub(super) fn distances(&self, floor: &CellSet<W>) -> Option<Arc<DistanceTable<W>>> {
        let (table, _) = self.distances.get(floor, Cell::default())?;
        Some(Arc::clone(table))
    }

    /// Caches a distance table under its floor. `bytes` is what the meter has already been charged
    /// for the table.
    pub(super) fn add_distances(
        &mut self,
        table: Arc<DistanceTable<W>>,
        bytes: usize,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let floor = table.cells().clone();
        self.distances
            .insert(floor, Cell::default(), (table, bytes), meter)
            .map(drop)
    }

    /// Takes all entries out, and refunds their memory to `meter`.
    fn drain(&mut self, meter: &mut Meter) -> DrainedCache<W> {
        let findings: Vec<_> = self.findings.drain(meter).collect();
        self.patterns.clear();
        for entry in &findings {
            if let CorralFinding::Deadlock(pattern) = &entry.value {
                meter.refund(pattern.bytes());
            }
        }
        let distances: Vec<_> = self.distances.drain(meter).collect();
        meter.refund(distances.iter().map(|entry| entry.value.1).sum());
        DrainedCache {
            findings,
            distances,
        }
    }
}

/// The entries that have been taken out of a [`DeadlockCache`], on their way into another.
struct DrainedCache<W> {
    findings: Vec<TableEntry<W, CorralFinding<W>>>,
    distances: Vec<TableEntry<W, ChargedTable<W>>>,
}

impl<W: Words> Finds<W> {
    /// Moves all entries into `caches`, which holds the cache for pushing and then, if there is
    /// one, the cache for pulling. The entries' memory is refunded to `ours` and charged to
    /// `theirs`.
    ///
    /// Everything is refunded before anything is charged, so that the move needs no spare memory.
    /// If `theirs` refuses a charge, the remaining entries are dropped, so `self` always ends
    /// empty.
    pub fn move_into(
        &mut self,
        caches: &mut [&mut DeadlockCache<W>],
        ours: &mut Meter,
        theirs: &mut Meter,
    ) -> Result<(), Stop> {
        let mut drained = self.0.each_mut().map(|own| own.drain(ours));
        for (cache, DrainedCache { findings, .. }) in caches.iter_mut().zip(&mut drained) {
            theirs.count_work(work::LOOKUP * findings.len());
            for entry in findings.drain(..) {
                cache.add_finding(entry.boxes, entry.player, entry.value, theirs)?;
            }
        }
        for (cache, DrainedCache { distances, .. }) in caches.iter_mut().zip(drained) {
            let known = &mut cache.distances;
            for entry in distances {
                if known.find(&entry.boxes, entry.player).is_none() {
                    theirs.charge(entry.value.1)?;
                    known.insert(entry.boxes, entry.player, entry.value, theirs)?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Limits, MemoryPool};

    #[test]
    fn a_refused_move_leaves_no_finds_behind() {
        let (ample, empty) = (MemoryPool::exact(1 << 20), MemoryPool::exact(0));
        let ours = &mut Meter::new(Limits::default(), &ample);
        let theirs = &mut Meter::new(Limits::default(), &empty);
        let mut finds = Finds::<[u64; 1]>::default();
        for cache in &mut finds.0 {
            let boxes = CellSet::of(64, [Cell::new(1)]);
            cache
                .add_finding(boxes, Cell::new(0), CorralFinding::Harmless, ours)
                .unwrap();
        }
        let mut caches: [DeadlockCache<_>; 2] = Default::default();
        let moved = finds.move_into(&mut caches.each_mut(), ours, theirs);
        assert_eq!(moved, Err(Stop::Memory));
        assert_eq!(finds.0.map(|cache| cache.findings.len()), [0, 0]);
    }
}
