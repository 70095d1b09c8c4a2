//! An index that finds the journal's result for a key. It takes 16 bytes per record.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use puzzlemill_core::game::Rules;
use puzzlemill_core::model::Status;

use super::codec::Decoder;
use super::frames::{FrameReader, HEADER_BYTES, cannot_read};
use super::journal::{JournalReader, Offset};
use super::migration::OldRecords;
use super::record::{RecordFilter, RecordHead};
use super::{ListedLevel, SavedResult};

/// What the index keeps of one journal record, packed from high bits to low: the record's byte
/// offset, whether its status is solved or unsolvable, and the low 20 bits of its level's index in
/// the listing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct IndexEntry(u64);

impl IndexEntry {
    const ORDINAL_BITS: u32 = 20;

    fn new(offset: u64, head: &RecordHead) -> Self {
        let is_decided = matches!(head.status, Status::Solved | Status::Unsolvable);
        let high_bits = offset << 1 | u64::from(is_decided);
        Self(high_bits << Self::ORDINAL_BITS | Self::low_bits(head.ordinal.into()))
    }

    fn low_bits(ordinal: u64) -> u64 {
        ordinal % (1 << Self::ORDINAL_BITS)
    }

    fn offset(self) -> Option<Offset> {
        Offset::new(self.0 >> (Self::ORDINAL_BITS + 1))
    }

    fn is_decided(self) -> bool {
        self.0 >> Self::ORDINAL_BITS & 1 != 0
    }
}

/// An in-memory index of all records of a journal, by key, which is the hash of a board and the
/// rules.
pub(super) struct JournalIndex {
    /// Every record with the low half of its key, sorted by that and then from old to new.
    entries: Vec<(u64, IndexEntry)>,
    /// The decided records of keys that have several, by half of the key and the low bits of the
    /// ordinal. Copies of a board may each have one, with a time of its own.
    repeats: HashMap<(u64, u32), IndexEntry>,
    old_records: OldRecords,
    /// The number of different keys.
    pub keys: usize,
    /// The byte offset at which the last undamaged frame ends.
    pub end: u64,
    /// The number of bytes that belong to no undamaged frame.
    pub damaged_bytes: u64,
}

/// The result that the journal holds for one board and set of rules: either the offset of one
/// record, or a result combined from several records.
#[derive(Clone)]
pub(super) enum FoundResult {
    /// The record at this offset says all that is known.
    Record(Offset),
    /// Several records say this together, and none says it alone.
    Joined(Box<SavedResult>),
}

impl FoundResult {
    /// Returns the result, reading it from the journal if it is one record.
    pub fn read(&self, reader: &mut JournalReader) -> Result<SavedResult> {
        match self {
            Self::Record(offset) => reader.read(*offset),
            Self::Joined(saved) => Ok(SavedResult::clone(saved)),
        }
    }
}

impl JournalIndex {
    /// Reads and indexes the journal file at `path`. A damaged frame is skipped, and the undamaged
    /// frames after it are still read.
    pub fn build(path: &Path) -> Result<Self> {
        let mut frames = FrameReader::open(path)?;
        let mut index = Self {
            entries: Vec::new(),
            repeats: HashMap::new(),
            old_records: OldRecords::default(),
            keys: 0,
            end: HEADER_BYTES,
            damaged_bytes: 0,
        };
        loop {
            let start = frames.offset;
            if let Some(payload) = frames.next().with_context(|| cannot_read(path))? {
                index.damaged_bytes += start - index.end;
                index.end = frames.offset;
                index.add_records(&payload);
            } else if !frames.skip_damage().with_context(|| cannot_read(path))? {
                break;
            }
        }
        index.damaged_bytes += frames.length - index.end;
        index.entries.sort_unstable();
        for same_key in index.entries.chunk_by(|a, b| a.0 == b.0) {
            index.keys += 1;
            let decided = same_key.iter().filter(|(_, entry)| entry.is_decided());
            if decided.clone().count() > 1 {
                for &(half, entry) in decided {
                    let ordinal = IndexEntry::low_bits(entry.0) as u32;
                    index.repeats.insert((half, ordinal), entry);
                }
            }
        }
        Ok(index)
    }

    /// Indexes the records of a frame's payload. That frame must end at `self.end`.
    fn add_records(&mut self, payload: &[u8]) {
        let mut records = Decoder(payload);
        loop {
            let offset = self.end - records.0.len() as u64;
            let Some(head) = records.sized().and_then(RecordHead::of) else {
                return;
            };
            self.entries
                .push((head.key as u64, IndexEntry::new(offset, &head)));
        }
    }

    /// Returns the journal's result for `level` under `rules`, or `None` if it has none.
    ///
    /// Several levels with the same board may each have a solved or unsolvable record. The one
    /// written for `ordinal`, this level's index in the listing, is returned if it differs from the
    /// result of [`find`](Self::find) only in its search time. Otherwise the result of `find` is
    /// returned.
    pub fn find_own(
        &self,
        level: &ListedLevel,
        ordinal: usize,
        rules: &Rules,
        reader: &mut JournalReader,
    ) -> Result<Option<FoundResult>> {
        if self.entries.is_empty() {
            return Ok(None);
        }
        let filter = level.record_filter(rules);
        let found = self.find(filter, rules, reader)?;
        let repeat = (
            filter.key as u64,
            IndexEntry::low_bits(ordinal as u64) as u32,
        );
        if let Some(found) = &found
            && let Some(own) = self.repeats.get(&repeat).and_then(|entry| entry.offset())
            && reader.read(own)?.differs_only_in_time(&found.read(reader)?)
        {
            return Ok(Some(FoundResult::Record(own)));
        }
        Ok(found)
    }

    /// Returns the result, combined over all its records, of the board and rules that `filter`
    /// identifies, or `None` if the journal has no such record. `rules` must be the rules that
    /// `filter` was made with.
    pub fn find(
        &self,
        filter: RecordFilter,
        rules: &Rules,
        reader: &mut JournalReader,
    ) -> Result<Option<FoundResult>> {
        let half = filter.key as u64;
        let end = self.entries.partition_point(|entry| entry.0 <= half);
        let newest_first = self.entries[..end].iter().rev();
        let candidates = newest_first.take_while(|entry| entry.0 == half);
        let mut offsets = candidates.filter_map(|&(_, entry)| entry.offset());
        while let Some(offset) = offsets.next() {
            let Some(head) = reader.head(offset)?.filter(|head| filter.admits(head)) else {
                continue;
            };
            return Ok(Some(if head.is_cumulative {
                FoundResult::Record(offset)
            } else {
                self.old_records
                    .join(filter, offset, offsets, rules, reader)?
            }));
        }
        Ok(None)
    }
}
