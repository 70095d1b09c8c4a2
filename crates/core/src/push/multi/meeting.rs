//! The table in which forward and backward searches meet. A position that both have reached lies on
//! a solution.
//!
//! The table holds only hashes, and says which search's tree to look in. The trees show whether two
//! positions are really the same, so a hash collision, or an entry from a search that has since
//! restarted, does no harm.

use super::table::Id;
use crate::grid::{Cell, CellSet, Words};
use crate::push::floor::Mode;
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// Identifies one of the searches that share a level's work, by its index in the portfolio.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct MemberId(pub u8);

/// A record that one search has reached one position.
#[derive(Clone, Copy)]
pub(super) struct MeetingEntry {
    /// A hash of the boxes alone, so that they can be looked up before the player's area is known.
    hash: u32,
    /// The index of the cell that stands for the player's area.
    player: u16,
    /// The search that reached the position.
    pub member_id: MemberId,
    /// The position's id in that search's tree.
    pub id: Id,
}

impl MeetingEntry {
    /// The value of an empty slot.
    const NONE: Self = Self {
        hash: 0,
        player: 0,
        member_id: MemberId(0),
        id: Id::NONE,
    };

    #[inline]
    pub fn new<W: Words>(boxes: &CellSet<W>, player: Cell, member_id: MemberId, id: Id) -> Self {
        Self {
            hash: hash(boxes),
            player: player.index() as u16,
            member_id,
            id,
        }
    }

    /// Returns true if both entries seem to be for the same position. Hashes can collide.
    #[inline]
    fn looks_like(&self, other: &Self) -> bool {
        self.hash == other.hash && self.player == other.player
    }
}

#[inline]
fn hash<W: Words>(boxes: &CellSet<W>) -> u32 {
    (boxes.hash(0) >> 32) as u32
}

/// A hash table, with open addressing, of the positions reached in one direction of search.
#[derive(Default)]
struct MeetingEntries {
    slots: Vec<MeetingEntry>,
    /// How many slots are in use.
    len: usize,
    /// Eight bits for each slot, of which each stored hash sets one. The filter answers most
    /// lookups of absent hashes, and is small enough to stay in the processor's cache.
    filter: Vec<u8>,
}

impl MeetingEntries {
    /// Returns the index of the first slot to try for `hash`, and a mask with the one bit that
    /// stands for `hash` in the byte of `filter` at that index.
    #[inline]
    fn first_slot_and_bit(&self, hash: u32) -> (usize, u8) {
        (
            hash as usize & self.slots.len().wrapping_sub(1),
            1 << (hash >> 29),
        )
    }

    /// Returns an entry with this hash that `is_wanted` accepts, or `None` if there is none.
    /// `is_wanted` must itself reject entries with other hashes.
    #[inline]
    fn find(&self, hash: u32, is_wanted: impl Fn(&MeetingEntry) -> bool) -> Option<MeetingEntry> {
        let (first_slot, bit) = self.first_slot_and_bit(hash);
        if self.filter.get(first_slot)? & bit == 0 {
            return None;
        }
        Some(self.slots[self.probe(first_slot, is_wanted)]).filter(|visit| visit.id != Id::NONE)
    }

    /// Returns the index of the first slot, from `index` on and wrapping round, that is empty or
    /// holds an entry that `is_wanted` accepts.
    #[inline]
    fn probe(&self, mut index: usize, is_wanted: impl Fn(&MeetingEntry) -> bool) -> usize {
        while self.slots[index].id != Id::NONE && !is_wanted(&self.slots[index]) {
            index = (index + 1) & (self.slots.len() - 1);
        }
        index
    }

    /// Adds `visit`. It replaces an earlier entry for the same position, since the search that made
    /// that entry may have restarted.
    #[inline]
    fn insert(&mut self, visit: MeetingEntry) {
        let (first_slot, bit) = self.first_slot_and_bit(visit.hash);
        self.filter[first_slot] |= bit;
        let index = self.probe(first_slot, |other| other.looks_like(&visit));
        self.len += usize::from(self.slots[index].id == Id::NONE);
        self.slots[index] = visit;
    }

    /// Doubles the number of slots, to at least 256, and inserts all entries again.
    #[cold]
    fn grow(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let size = (self.slots.len() * 2).max(256);
        let larger = Self {
            slots: meter.filled_vec(MeetingEntry::NONE, size)?,
            len: 0,
            filter: meter.filled_vec(0, size)?,
        };
        let old = std::mem::replace(self, larger);
        for &visit in old.slots.iter().filter(|visit| visit.id != Id::NONE) {
            self.insert(visit);
        }
        meter.count_work(work::CELL * self.len);
        meter.release(old.slots);
        meter.release(old.filter);
        Ok(())
    }
}

/// The positions that forward and backward searches have reached, kept to find one that both have
/// in common.
#[derive(Default)]
pub(super) struct MeetingTable {
    /// The visits of the pushing searches and those of the pulling searches, indexed by `Mode`.
    ends: [MeetingEntries; 2],
}

impl MeetingTable {
    /// Returns true if a search in the direction opposite to `mode` seems to have reached a
    /// position with these boxes. Only hashes are compared.
    #[inline]
    pub fn other_end_has_reached<W: Words>(&self, mode: Mode, boxes: &CellSet<W>) -> bool {
        let hash = hash(boxes);
        let others = &self.ends[mode.reversed() as usize];
        others.find(hash, |visit| visit.hash == hash).is_some()
    }

    /// Records `visit`, a position that a search in the direction `mode` has reached. Returns the
    /// entry of a search in the opposite direction that has the same hash of boxes and the same
    /// player's cell, if there is one.
    #[inline]
    pub fn add(
        &mut self,
        mode: Mode,
        visit: MeetingEntry,
        meter: &mut Meter,
    ) -> Result<Option<MeetingEntry>, Stop> {
        meter.count_work(work::LOOKUP / 2);
        let own = &mut self.ends[mode as usize];
        if own.len * 3 >= own.slots.len() * 2 {
            own.grow(meter)?;
        }
        own.insert(visit);
        let others = &self.ends[mode.reversed() as usize];
        Ok(others.find(visit.hash, |other| other.looks_like(&visit)))
    }
}
