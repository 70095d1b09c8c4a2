//! Finds the record that counts for a key, at 16 bytes a record.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};

use super::codec::Decoder;
use super::frames::{FrameReader, HEADER_BYTES, cannot_read};
use super::journal::{JournalReader, Offset};
use super::saved::Head;
use crate::game::WITHDRAWN_REVISIONS;
use crate::model::Status;

const DECIDED: u64 = 2;

/// From the top: the rank, the offset, and the low bits of the ordinal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u64);

impl Entry {
    const ORDINAL_BITS: u32 = 20;
    const OFFSET_BITS: u32 = 42;

    fn new(rank: u64, offset: u64, ordinal: u32) -> Self {
        let placed = rank << Self::OFFSET_BITS | offset;
        Self(placed << Self::ORDINAL_BITS | Self::low_bits(ordinal.into()))
    }

    fn low_bits(ordinal: u64) -> u64 {
        ordinal % (1 << Self::ORDINAL_BITS)
    }

    fn offset(self) -> Option<Offset> {
        Offset::new((self.0 >> Self::ORDINAL_BITS) % (1 << Self::OFFSET_BITS))
    }

    fn is_decided(self) -> bool {
        self.0 >> (Self::ORDINAL_BITS + Self::OFFSET_BITS) == DECIDED
    }
}

pub(super) struct Index {
    /// By half of the key. Sorted, so that the record that counts comes last.
    entries: Vec<(u64, Entry)>,
    /// The decided records that another with their key outranks, by half of the key and low bits of
    /// the ordinal. A board that a corpus repeats is solved each time.
    repeats: HashMap<(u64, u32), Entry>,
    /// The end of the last sound frame.
    pub end: u64,
    pub damaged_bytes: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Found {
    pub offset: Offset,
    pub is_decided: bool,
}

/// The latest record has absorbed those before it, unless two threads had the same board at once.
pub(super) fn rank(head: &Head, withdrawn: &[u32]) -> u64 {
    let is_trusted = !head.revisions.include_any(withdrawn);
    match head.status {
        Status::Solved | Status::Unsolvable if is_trusted => DECIDED,
        Status::Solved | Status::Feasible => 1,
        _ => 0,
    }
}

impl Index {
    /// Reads the whole journal. Damage costs the frames that it touches, and no others.
    pub fn build(path: &Path) -> Result<Self> {
        let mut frames = FrameReader::open(path)?;
        let mut index = Self {
            entries: Vec::new(),
            repeats: HashMap::new(),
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
        for &[(half, entry), (next_half, _)] in index.entries.array_windows() {
            if half == next_half && entry.is_decided() {
                let ordinal = Entry::low_bits(entry.0) as u32;
                index.repeats.insert((half, ordinal), entry);
            }
        }
        Ok(index)
    }

    /// The payload must be that of the last sound frame.
    fn add_records(&mut self, payload: &[u8]) {
        let mut records = Decoder(payload);
        loop {
            let offset = self.end - records.0.len() as u64;
            let Some(head) = records
                .sized()
                .and_then(|record| Head::decode(&mut Decoder(record)))
            else {
                return;
            };
            let entry = Entry::new(rank(&head, WITHDRAWN_REVISIONS), offset, head.ordinal);
            self.entries.push((head.key as u64, entry));
        }
    }

    /// Like [`find`](Self::find), but each repeat of a board gets the time that it took itself.
    pub fn find_own(
        &self,
        key: u128,
        ordinal: usize,
        reader: &mut JournalReader,
    ) -> Result<Option<Found>> {
        let mut found = self.find(key, reader)?;
        let repeat = (key as u64, Entry::low_bits(ordinal as u64) as u32);
        if let Some(found) = &mut found
            && let Some(own) = self.repeats.get(&repeat).and_then(|entry| entry.offset())
            && reader
                .read(own)?
                .differs_only_in_time(&reader.read(found.offset)?)
        {
            found.offset = own;
        }
        Ok(found)
    }

    pub fn find(&self, key: u128, reader: &mut JournalReader) -> Result<Option<Found>> {
        let end = self
            .entries
            .partition_point(|&(half, _)| half <= key as u64);
        let candidates = self.entries[..end]
            .iter()
            .rev()
            .take_while(|&&(half, _)| half == key as u64);
        for offset in candidates.filter_map(|&(_, entry)| entry.offset()) {
            let head = Head::decode(&mut Decoder(reader.record(offset)?));
            if let Some(head) = head.filter(|head| head.key == key) {
                return Ok(Some(Found {
                    offset,
                    is_decided: rank(&head, WITHDRAWN_REVISIONS) == DECIDED,
                }));
            }
        }
        Ok(None)
    }
}
