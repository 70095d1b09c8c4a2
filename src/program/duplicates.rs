//! Finds the first level with each fingerprint, using about 35 bytes per distinct puzzle.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use puzzlemill_core::model::Fingerprint;

/// A compact reference to a level: its file's index in [`FileNames`], and its number in that file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LevelPlace {
    pub file: u32,
    pub level: u32,
}

/// A list of file names, stored in one string to save memory.
#[derive(Default)]
pub(crate) struct FileNames {
    /// All the names, with nothing between them.
    text: String,
    /// The byte offset in `text` at which each name ends.
    ends: Vec<usize>,
}

impl FileNames {
    pub fn push(&mut self, name: &str) {
        self.text.push_str(name);
        self.ends.push(self.text.len());
    }

    /// Returns the place of the level with this number in the file that was pushed last.
    pub fn place(&self, level: u64) -> LevelPlace {
        LevelPlace {
            file: self.ends.len().saturating_sub(1) as u32,
            level: level.try_into().unwrap_or(u32::MAX),
        }
    }

    /// Returns the file name and the level number that `place` refers to.
    pub fn resolve(&self, place: LevelPlace) -> (&str, u64) {
        let file = place.file as usize;
        (
            &self.text[file.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[file]],
            place.level.into(),
        )
    }
}

/// A map from each fingerprint to the first level that had it.
pub(crate) struct Duplicates {
    /// Each distinct fingerprint with its first level, in the order they were seen.
    firsts: Vec<(Fingerprint, LevelPlace)>,
    /// Indices into `firsts`, hashed by fingerprint.
    index: HashTable<u32>,
}

impl Duplicates {
    pub fn with_capacity(levels: usize) -> Self {
        Self {
            firsts: Vec::with_capacity(levels),
            index: HashTable::with_capacity(levels),
        }
    }

    /// Returns the first level that had this fingerprint. If there is none, records `place` as the
    /// first and returns `None`.
    #[inline]
    pub fn first_before(
        &mut self,
        fingerprint: Fingerprint,
        place: LevelPlace,
    ) -> Option<LevelPlace> {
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
