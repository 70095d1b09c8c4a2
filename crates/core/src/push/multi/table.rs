//! A transposition table, which maps positions to values.

use std::ops::{Index, IndexMut};

use crate::grid::{Cell, CellSet, Words};
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// The number of slots that a table allocates for its first entry.
const FIRST_SLOTS: usize = 512;

/// The index of an entry in a [`PositionTable`]. Entries are numbered in order of insertion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Id(u32);

impl Id {
    /// The id of no entry. It is the parent of a position that a search starts from.
    pub const NONE: Self = Self(u32::MAX);
    pub const FIRST: Self = Self(0);

    /// Returns the id of the entry that has `index` others before it.
    #[inline(always)]
    pub fn at(index: u32) -> Self {
        Self(index)
    }

    /// Returns how many entries were inserted before this one.
    #[inline(always)]
    pub fn index(self) -> u32 {
        self.0
    }

    /// Returns the id of the entry that is inserted after this one.
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// A position in a [`PositionTable`] with its value. The boxes and the player's cell are the key.
pub(super) struct TableEntry<W, V> {
    pub boxes: CellSet<W>,
    pub player: Cell,
    pub value: V,
}

/// A hash table from positions, each given as its boxes and one cell for the player, to values of
/// type `V`.
///
/// It uses open addressing. Unlike a general map it keeps half of each hash in the slot, so that
/// growing reads no position, and it charges its memory to a meter.
pub(super) struct PositionTable<W, V> {
    /// The hash index. A slot holds a hash's upper 32 bits and then the entry's id plus one, or
    /// zero if it is free.
    slots: Vec<u64>,
    entries: Vec<TableEntry<W, V>>,
}

impl<W, V> Default for PositionTable<W, V> {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            entries: Vec::new(),
        }
    }
}

impl<W: Words, V> PositionTable<W, V> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Returns the entry with this id, or `None` if there is none.
    #[inline]
    pub fn entry(&self, id: Id) -> Option<&TableEntry<W, V>> {
        self.entries.get(id.0 as usize)
    }

    /// Removes and returns all entries in order of insertion. The table keeps its capacity.
    pub fn drain(
        &mut self,
        meter: &mut Meter,
    ) -> impl Iterator<Item = TableEntry<W, V>> + use<'_, W, V> {
        if let Some(entry) = self.entries.first() {
            meter.refund(entry.boxes.heap_bytes() * self.entries.len());
            self.slots.fill(0);
        }
        self.entries.drain(..)
    }

    /// Removes all entries. The table keeps its slots if it has no more than `FIRST_SLOTS` of them,
    /// and otherwise frees them.
    pub fn clear(&mut self, meter: &mut Meter) {
        self.drain(meter).for_each(drop);
        if self.slots.len() > FIRST_SLOTS {
            meter.release(std::mem::take(&mut self.slots));
        }
    }

    /// Returns the id of the entry with these boxes and this player's cell, if there is one.
    #[inline]
    pub fn find(&self, boxes: &CellSet<W>, player: Cell) -> Option<Id> {
        self.find_where(boxes, player, |_| true)
    }

    /// Returns the id of an entry that has this key and a value that `is_wanted` accepts. This
    /// serves tables with several values for one key.
    #[inline]
    pub fn find_where(
        &self,
        boxes: &CellSet<W>,
        player: Cell,
        is_wanted: impl Fn(&V) -> bool,
    ) -> Option<Id> {
        self.find_hashed(boxes.hash(player.index()), |id, entry| {
            let has_key = entry.player == player && entry.boxes == *boxes;
            (has_key && is_wanted(&entry.value)).then_some(id)
        })
    }

    /// Calls `ask` on each entry that may have been inserted under `hash`, and returns its first
    /// `Some`.
    #[inline(always)]
    pub fn find_hashed<T>(
        &self,
        hash: u64,
        ask: impl Fn(Id, &TableEntry<W, V>) -> Option<T>,
    ) -> Option<T> {
        let tag = hash >> 32;
        let mask = self.slots.len().wrapping_sub(1);
        let mut index = tag as usize & mask;
        loop {
            let slot = *self.slots.get(index).filter(|&&slot| slot != 0)?;
            if slot >> 32 == tag {
                let id = Id(slot as u32 - 1);
                if let Some(answer) = ask(id, &self[id]) {
                    return Some(answer);
                }
            }
            index = (index + 1) & mask;
        }
    }

    #[inline]
    pub fn get(&self, boxes: &CellSet<W>, player: Cell) -> Option<&V> {
        self.find(boxes, player).map(|id| &self[id].value)
    }

    /// Adds a position and returns its id. The caller must have checked that the table lacks it.
    #[inline]
    pub fn insert(
        &mut self,
        boxes: CellSet<W>,
        player: Cell,
        value: V,
        meter: &mut Meter,
    ) -> Result<Id, Stop> {
        let hash = boxes.hash(player.index());
        let entry = TableEntry {
            boxes,
            player,
            value,
        };
        self.insert_hashed(hash, entry, meter)
    }

    /// Adds an entry under a hash of the caller's choice, and returns its id.
    #[inline(always)]
    pub fn insert_hashed(
        &mut self,
        hash: u64,
        entry: TableEntry<W, V>,
        meter: &mut Meter,
    ) -> Result<Id, Stop> {
        if self.entries.len() * 2 >= self.slots.len() {
            self.grow(meter)?;
        }
        meter.reserve(&mut self.entries, 1)?;
        if W::ON_HEAP {
            meter.charge(entry.boxes.heap_bytes())?;
        }
        let id = Id(self.entries.len() as u32);
        self.place(hash >> 32 << 32 | u64::from(id.0 + 1));
        self.entries.push(entry);
        Ok(id)
    }

    /// Writes the value `slot`, which packs half of a hash with an entry's id, into the first free
    /// element of `slots` at or after the index that the hash gives.
    #[inline]
    fn place(&mut self, slot: u64) {
        let mask = self.slots.len() - 1;
        let mut index = (slot >> 32) as usize & mask;
        while self.slots[index] != 0 {
            index = (index + 1) & mask;
        }
        self.slots[index] = slot;
    }

    /// Allocates more slots, and moves the used ones over.
    #[cold]
    fn grow(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let factor = if self.slots.len() < 1 << 14 { 4 } else { 2 };
        let larger = meter.filled_vec(0, (self.slots.len() * factor).max(FIRST_SLOTS))?;
        let old = std::mem::replace(&mut self.slots, larger);
        for &slot in old.iter().filter(|&&slot| slot != 0) {
            self.place(slot);
        }
        meter.count_work(work::CELL * self.entries.len());
        meter.release(old);
        Ok(())
    }

    /// Returns the steps from a starting position to the entry `id`, in order. `link` gives a
    /// value's parent and the step from that parent.
    pub fn path<S>(&self, mut id: Id, link: impl Fn(&V) -> (Id, S)) -> Vec<S> {
        let mut steps = Vec::new();
        loop {
            let (parent, step) = link(&self[id].value);
            if parent == Id::NONE {
                steps.reverse();
                return steps;
            }
            steps.push(step);
            id = parent;
        }
    }
}

impl<W, V> Index<Id> for PositionTable<W, V> {
    type Output = TableEntry<W, V>;

    #[inline(always)]
    fn index(&self, id: Id) -> &Self::Output {
        &self.entries[id.0 as usize]
    }
}

impl<W, V> IndexMut<Id> for PositionTable<W, V> {
    #[inline(always)]
    fn index_mut(&mut self, id: Id) -> &mut Self::Output {
        &mut self.entries[id.0 as usize]
    }
}
