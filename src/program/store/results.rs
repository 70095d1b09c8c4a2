//! Where in the journal each level of a run has its result.
//!
//! A level is named by its ordinal, which is its index in the whole listing.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;

use super::journal::Offset;
use super::{JournalReader, SavedResult};

/// The bit that is set beside the offset of a result from an earlier run.
const REUSED: u64 = 1 << 63;

/// Which run has found a level's result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    ThisRun,
    /// The result counts as reused, even if this run has rated it again.
    EarlierRun,
}

/// The journal offset of every level's result. Any thread may update it.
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

    /// Gives levels, by their index in the listing, the results of earlier runs that no single
    /// record holds.
    pub fn set_joined(&mut self, results: Vec<(usize, SavedResult)>) {
        for (ordinal, saved) in results {
            self.set(ordinal, 0, Origin::EarlierRun);
            self.joined.insert(ordinal, saved);
        }
    }

    /// Returns the offset of the level's record, or `None` if no single record holds its result.
    #[inline]
    pub fn offset_of(&self, ordinal: usize) -> Option<Offset> {
        Offset::new(self.slots[ordinal].load(Ordering::Acquire) & !REUSED)
    }

    /// Returns true if the level has a result, and that comes from an earlier run.
    #[inline]
    pub fn is_reused(&self, ordinal: usize) -> bool {
        self.slots[ordinal].load(Ordering::Acquire) & REUSED != 0
    }

    /// Reads the result of the level `first`, which is the first with the board of the level
    /// `ordinal`. A copy whose own record differs only in its time gets that record. Both levels
    /// are indices in the listing. Returns `None` if there is no result.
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
