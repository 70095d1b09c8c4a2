//! Finds the first level with each fingerprint, in about 35 bytes a distinct puzzle.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use puzzlemill_core::model::Fingerprint;

/// A level: its file's number in [`FileNames`], and its own number in that file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub file: u32,
    pub level: u32,
}

#[derive(Default)]
pub(crate) struct FileNames {
    text: String,
    ends: Vec<usize>,
}

impl FileNames {
    pub fn push(&mut self, name: &str) {
        self.text.push_str(name);
        self.ends.push(self.text.len());
    }

    /// A level of the file that was pushed last.
    pub fn place(&self, level: u64) -> Place {
        Place {
            file: self.ends.len().saturating_sub(1) as u32,
            level: level.try_into().unwrap_or(u32::MAX),
        }
    }

    pub fn resolve(&self, place: Place) -> (&str, u64) {
        let file = place.file as usize;
        (
            &self.text[file.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[file]],
            place.level.into(),
        )
    }
}

pub(crate) struct Duplicates {
    firsts: Vec<(Fingerprint, Place)>,
    index: HashTable<u32>,
}

impl Duplicates {
    pub fn with_capacity(levels: usize) -> Self {
        Self {
            firsts: Vec::with_capacity(levels),
            index: HashTable::with_capacity(levels),
        }
    }

    /// The earlier level with this fingerprint. If there is none, `place` becomes it.
    #[inline]
    pub fn first_before(&mut self, fingerprint: Fingerprint, place: Place) -> Option<Place> {
        let hash = |fingerprint: Fingerprint| u128::from_le_bytes(fingerprint.0) as u64;
        let first = |&index: &u32| self.firsts[index as usize];
        match self.index.entry(
            hash(fingerprint),
            |index| first(index).0 == fingerprint,
            |index| hash(first(index).0),
        ) {
            Entry::Occupied(found) => Some(first(found.get()).1),
            Entry::Vacant(free) => {
                free.insert(self.firsts.len() as u32);
                self.firsts.push((fingerprint, place));
                None
            }
        }
    }
}
