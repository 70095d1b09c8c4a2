//! Finds levels that differ from each other in at most two cells.
//!
//! A board's cells fall into four classes, by the sum of their row and column modulo 4. Two
//! differing cells spoil at most two classes, so some pair of classes is the same on both boards.
//! The index has a key for each of the six pairs, and only boards that share a key are compared.

mod outline;
#[cfg(test)]
mod tests;

use hashbrown::HashMap;

use self::outline::Outline;
use crate::game::Puzzle;

/// The most cells in which two near duplicates differ.
pub const MAX_DIFFERENCES: usize = 2;

/// An index of levels, each with the `Place` by which its caller knows it.
pub struct NearIndex<Place> {
    outlines: Vec<(Outline, Place)>,
    /// For each key, the index in `links` of the last outline that has it.
    last_with_key: HashMap<u64, u32>,
    links: Vec<Link>,
}

/// One outline in the list of those that share a key.
#[derive(Clone, Copy)]
struct Link {
    outline: u32,
    /// The index of the link before this one, or its own if it is the first.
    previous: u32,
}

/// An indexed level that is nearly the same as the one that was asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NearMatch<Place> {
    pub place: Place,
    pub differences: usize,
}

impl<Place> Default for NearIndex<Place> {
    fn default() -> Self {
        Self {
            outlines: Vec::new(),
            last_with_key: HashMap::new(),
            links: Vec::new(),
        }
    }
}

impl<Place: Copy> NearIndex<Place> {
    /// Adds a valid level.
    pub fn add(&mut self, puzzle: &Puzzle, place: Place) {
        for outline in Outline::all_of(puzzle) {
            for key in outline.keys() {
                let own = self.links.len() as u32;
                self.links.push(Link {
                    outline: self.outlines.len() as u32,
                    previous: self.last_with_key.insert(key, own).unwrap_or(own),
                });
            }
            self.outlines.push((outline, place));
        }
    }

    /// Returns some indexed level that differs from a valid `puzzle` in at most
    /// [`MAX_DIFFERENCES`] cells, if there is one. Their orientations do not matter, nor where in
    /// its reach each player stands.
    pub fn find(&self, puzzle: &Puzzle) -> Option<NearMatch<Place>> {
        let outlines = Outline::all_of(puzzle);
        let mut turned = outlines.iter().flat_map(Outline::orientations);
        turned.find_map(|ours| {
            let mut candidates = ours.keys().into_iter().flat_map(|key| self.with_key(key));
            candidates.find_map(|(theirs, place)| {
                Some(NearMatch {
                    place: *place,
                    differences: ours.differences_from(theirs)?,
                })
            })
        })
    }

    fn with_key(&self, key: u64) -> impl Iterator<Item = &(Outline, Place)> {
        let link = |index: u32| self.links[index as usize];
        let previous = move |&index: &u32| Some(link(index).previous).filter(|&it| it != index);
        let indices = std::iter::successors(self.last_with_key.get(&key).copied(), previous);
        indices.map(move |index| &self.outlines[link(index).outline as usize])
    }
}
