//! The table in which forward and backward searches meet. A position that both have reached is on
//! a solution.
//!
//! The table holds hashes and says where to look. Only the searches' own trees show whether two
//! positions are the same, so a collision or a search that has since restarted does no harm.

use super::table::Id;
use crate::grid::{Cell, CellSet, Words};
use crate::push::floor::Mode;
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// A search's number in its portfolio.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Visitor(pub u8);

/// That a search has been at a position.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    /// Of the boxes alone, so that they can be looked up before the player's area is known.
    hash: u32,
    player: u16,
    pub visitor: Visitor,
    pub id: Id,
}

impl Visit {
    const NONE: Self = Self {
        hash: 0,
        player: 0,
        visitor: Visitor(0),
        id: Id::NONE,
    };

    #[inline]
    pub fn new<W: Words>(boxes: &CellSet<W>, player: Cell, visitor: Visitor, id: Id) -> Self {
        Self {
            hash: hash(boxes),
            player: player.index() as u16,
            visitor,
            id,
        }
    }

    #[inline]
    fn looks_like(&self, other: &Self) -> bool {
        self.hash == other.hash && self.player == other.player
    }
}

#[inline]
fn hash<W: Words>(boxes: &CellSet<W>) -> u32 {
    (boxes.hash(0) >> 32) as u32
}

/// The visits from one end, by open addressing.
#[derive(Default)]
struct Visits {
    slots: Vec<Visit>,
    len: usize,
    /// Eight bits a slot, one set for each hash. It answers most questions, and stays in the cache.
    filter: Vec<u8>,
}

impl Visits {
    #[inline]
    fn home(&self, hash: u32) -> (usize, u8) {
        (
            hash as usize & self.slots.len().wrapping_sub(1),
            1 << (hash >> 29),
        )
    }

    #[inline]
    fn find(&self, hash: u32, is_wanted: impl Fn(&Visit) -> bool) -> Option<Visit> {
        let (home, bit) = self.home(hash);
        if self.filter.get(home)? & bit == 0 {
            return None;
        }
        Some(self.slots[self.probe(home, is_wanted)]).filter(|visit| visit.id != Id::NONE)
    }

    /// The first slot from `index` on that is wanted or free.
    #[inline]
    fn probe(&self, mut index: usize, is_wanted: impl Fn(&Visit) -> bool) -> usize {
        while self.slots[index].id != Id::NONE && !is_wanted(&self.slots[index]) {
            index = (index + 1) & (self.slots.len() - 1);
        }
        index
    }

    /// The later of two visits is kept, since the earlier one's search may have restarted.
    #[inline]
    fn insert(&mut self, visit: Visit) {
        let (home, bit) = self.home(visit.hash);
        self.filter[home] |= bit;
        let index = self.probe(home, |other| other.looks_like(&visit));
        self.len += usize::from(self.slots[index].id == Id::NONE);
        self.slots[index] = visit;
    }

    #[cold]
    fn grow(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let size = (self.slots.len() * 2).max(256);
        let larger = Self {
            slots: meter.filled(Visit::NONE, size)?,
            len: 0,
            filter: meter.filled(0, size)?,
        };
        let old = std::mem::replace(self, larger);
        for &visit in old.slots.iter().filter(|visit| visit.id != Id::NONE) {
            self.insert(visit);
        }
        meter.note(work::CELL * self.len);
        meter.release(old.slots);
        meter.release(old.filter);
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct MeetingTable {
    /// By mode.
    ends: [Visits; 2],
}

impl MeetingTable {
    /// Whether a search from the other end seems to have had these boxes.
    #[inline]
    pub fn awaits<W: Words>(&self, mode: Mode, boxes: &CellSet<W>) -> bool {
        let hash = hash(boxes);
        let others = &self.ends[mode.reversed() as usize];
        others.find(hash, |visit| visit.hash == hash).is_some()
    }

    /// Records a visit, and gives one from the other end that seems to be to the same position.
    #[inline]
    pub fn add(
        &mut self,
        mode: Mode,
        visit: Visit,
        meter: &mut Meter,
    ) -> Result<Option<Visit>, Stop> {
        meter.note(work::LOOKUP / 2);
        let own = &mut self.ends[mode as usize];
        if own.len * 3 >= own.slots.len() * 2 {
            own.grow(meter)?;
        }
        own.insert(visit);
        let others = &self.ends[mode.reversed() as usize];
        Ok(others.find(visit.hash, |other| other.looks_like(&visit)))
    }
}
