//! Where in the journal each level of a run has its result.
//!
//! A level is named by its ordinal, which is its index in the whole listing.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;

use super::journal::Offset;
use super::{JournalReader, SavedResult};

/// The flag that is ORed into a level's journal offset if its result comes from an earlier run.
const REUSED: u64 = 1 << 63;

/// Which run has found a level's result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    ThisRun,
    /// The result counts as reused, even if this run has rated it again.
    EarlierRun,
}

/// A table that gives, for each level of a run, the byte offset of its result in the journal file.
/// Any thread may update it.
pub(super) struct ResultTable {
    /// For each level, the offset of its record or 0, and the bit [`REUSED`]. This is all that a
    /// run keeps in memory for a level.
    slots: Vec<AtomicU64>,
    /// The results that several records make up together, by ordinal. Their offset is 0.
    joined: HashMap<usize, SavedResult>,
}

impl ResultTable {
    /// Returns a table in which none of the `levels` has a result.
    pub fn new(levels: u64) -> Self {
        Self {
            slots: (0..levels).map(|_| AtomicU64::new(0)).collect(),
            joined: HashMap::new(),
        }
    }

    /// Makes the record at this byte `offset` of the journal the result of the level with index
    /// `ordinal` in the listing. An offset of 0 means no record.
    pub fn set(&self, ordinal: usize, offset: u64, origin: Origin) {
        let mark = match origin {
            Origin::ThisRun => 0,
            Origin::EarlierRun => REUSED,
        };
        self.slots[ordinal].store(offset | mark, Ordering::Release);
    }

    /// Stores results of earlier runs that were combined from several journal records, and so have
    /// no offset. Each comes with its level's index in the listing.
    pub fn set_joined(&mut self, results: Vec<(usize, SavedResult)>) {
        for (ordinal, saved) in results {
            self.set(ordinal, 0, Origin::EarlierRun);
            self.joined.insert(ordinal, saved);
        }
    }

    /// Returns the journal offset of the record of the level with index `ordinal` in the listing.
    /// Returns `None` if the level has no record, or if its result was combined from several.
    #[inline]
    pub fn offset_of(&self, ordinal: usize) -> Option<Offset> {
        Offset::new(self.slots[ordinal].load(Ordering::Acquire) & !REUSED)
    }

    /// Returns true if the level with index `ordinal` in the listing has a result from an earlier
    /// run.
    #[inline]
    pub fn is_reused(&self, ordinal: usize) -> bool {
        self.slots[ordinal].load(Ordering::Acquire) & REUSED != 0
    }

    /// Reads the result of the level `ordinal`, or returns `None` if its board has no result.
    /// `first` is the first level with the same board. Both are indices in the listing.
    ///
    /// Levels with the same board share the result of `first`. The level's own record is returned
    /// instead only if it differs from that result in nothing but the search time.
    #[inline]
    pub fn read(
        &self,
        ordinal: usize,
        first: usize,
        reader: &mut JournalReader,
    ) -> Result<Option<SavedResult>> {
        let offset = self.offset_of(first);
        let mut saved = match (offset, self.joined.get(&first)) {
            (Some(offset), _) => reader.read(offset)?,
            (None, Some(joined)) => joined.clone(),
            (None, None) => return Ok(None),
        };
        if let Some(own) = self.offset_of(ordinal).filter(|&own| Some(own) != offset) {
            let own = reader.read(own)?;
            if own.clone().differs_only_in_time(&saved) {
                saved = own;
            }
        }
        Ok(Some(saved))
    }
}
