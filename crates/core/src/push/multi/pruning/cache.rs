//! What pruning has learned about a level. One store is shared, and each search keeps a round's
//! finds in another.

use std::sync::Arc;

use super::corral_search::Finding;
use super::pattern::Patterns;
use crate::grid::{Cell, CellSet, Words};
use crate::push::floor::Mode;
use crate::push::multi::bounds::DistanceTable;
use crate::push::multi::position::Position;
use crate::push::multi::table::Table;
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// A table of distances, and the memory that it holds.
type Distances<W> = (Arc<DistanceTable<W>>, usize);

pub(in crate::push::multi) struct Store<W> {
    /// For each mode, what the search of a barrier with the player's area came to.
    findings: [Table<W, Finding<W>>; 2],
    patterns: [Patterns<W>; 2],
    /// For each mode, the distances on floors that frozen boxes have narrowed.
    distances: [Table<W, Distances<W>>; 2],
}

impl<W> Default for Store<W> {
    fn default() -> Self {
        Self {
            findings: Default::default(),
            patterns: Default::default(),
            distances: Default::default(),
        }
    }
}

impl<W: Words> Store<W> {
    pub(super) fn finding(&self, mode: Mode, barrier: &Position<W>) -> Option<Finding<W>> {
        self.findings[mode as usize]
            .get(&barrier.boxes, barrier.player())
            .cloned()
    }

    /// Keeps it, unless as much is known of that barrier.
    pub(super) fn add_finding(
        &mut self,
        mode: Mode,
        boxes: CellSet<W>,
        player: Cell,
        finding: Finding<W>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let findings = &mut self.findings[mode as usize];
        let known = findings.find(&boxes, player);
        match (known.map(|id| &findings[id].value), &finding) {
            (Some(Finding::Deadlock(_) | Finding::Harmless), _) => return Ok(()),
            (Some(Finding::Undecided(more)), Finding::Undecided(less)) if more >= less => {
                return Ok(());
            }
            (_, Finding::Deadlock(pattern)) => {
                meter.charge(pattern.bytes())?;
                let patterns = &mut self.patterns[mode as usize];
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

    /// Whether the box on `moved` is part of a known deadlock. `filled` are the cells that may hold
    /// a box.
    #[inline]
    pub(super) fn has_pattern(
        &self,
        mode: Mode,
        moved: Cell,
        boxes: &CellSet<W>,
        filled: &CellSet<W>,
        player: Cell,
        meter: &mut Meter,
    ) -> bool {
        self.patterns[mode as usize]
            .find(moved, boxes, filled, player, meter)
            .is_some()
    }

    pub(super) fn distances(
        &self,
        mode: Mode,
        floor: &CellSet<W>,
    ) -> Option<Arc<DistanceTable<W>>> {
        let (table, _) = self.distances[mode as usize].get(floor, Cell::default())?;
        Some(Arc::clone(table))
    }

    /// The meter has been charged with `bytes` for the table.
    pub(super) fn add_distances(
        &mut self,
        mode: Mode,
        table: Arc<DistanceTable<W>>,
        bytes: usize,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let floor = table.cells().clone();
        self.distances[mode as usize]
            .insert(floor, Cell::default(), (table, bytes), meter)
            .map(drop)
    }

    /// Moves everything into `shared`, and its memory from the account of `ours` to that of
    /// `theirs`.
    pub fn move_into(
        &mut self,
        shared: &mut Self,
        ours: &mut Meter,
        theirs: &mut Meter,
    ) -> Result<(), Stop> {
        let findings = self
            .findings
            .each_mut()
            .map(|own| own.drain(ours).collect::<Vec<_>>());
        self.patterns.iter_mut().for_each(Patterns::clear);
        for entry in findings.iter().flatten() {
            if let Finding::Deadlock(pattern) = &entry.value {
                ours.refund(pattern.bytes());
            }
        }
        let distances = self
            .distances
            .each_mut()
            .map(|own| own.drain(ours).collect::<Vec<_>>());
        ours.refund(distances.iter().flatten().map(|entry| entry.value.1).sum());

        for (mode, entries) in [Mode::Push, Mode::Pull].into_iter().zip(findings) {
            theirs.note(work::LOOKUP * entries.len());
            for entry in entries {
                shared.add_finding(mode, entry.boxes, entry.player, entry.value, theirs)?;
            }
        }
        for (entries, known) in distances.into_iter().zip(&mut shared.distances) {
            for entry in entries {
                if known.find(&entry.boxes, entry.player).is_none() {
                    theirs.charge(entry.value.1)?;
                    known.insert(entry.boxes, entry.player, entry.value, theirs)?;
                }
            }
        }
        Ok(())
    }
}
