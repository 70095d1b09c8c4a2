//! Pairs the levels of two runs: by their puzzles, and the rest by their titles.

use std::num::NonZeroU64;

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::program::report::Record;

/// The hashes by which a level is recognized in another run.
pub(super) struct LevelKeys {
    /// The fingerprint or, for an invalid level, a hash of its text.
    pub puzzle: [u8; 16],
    file: u64,
    title: Option<NonZeroU64>,
}

/// Something that two levels may have in common.
#[derive(PartialEq, Eq)]
enum Shared {
    Puzzle,
    Title,
    File,
}

/// What two levels must have in common to be paired in one round of matching.
type Round = [Shared];

/// The rounds of matching. Puzzles and titles may recur in a run, so the closest pairs come first.
const ROUNDS: [&Round; 6] = [
    &[Shared::Puzzle, Shared::Title, Shared::File],
    &[Shared::Puzzle, Shared::Title],
    &[Shared::Puzzle, Shared::File],
    &[Shared::Puzzle],
    &[Shared::Title, Shared::File],
    &[Shared::Title],
];

impl LevelKeys {
    pub fn of(record: &Record) -> Self {
        let level = &record.level;
        let of_its_text = || {
            let text = level.excerpt().map_or("", |(text, _)| text);
            let board = level.key(&Default::default()).to_le_bytes();
            xxh3_128(&[&board, text.as_bytes()].concat()).to_le_bytes()
        };
        let title = Some(level.title).filter(|title| !title.is_empty());
        Self {
            puzzle: (record.outcome).map_or_else(of_its_text, |outcome| outcome.fingerprint.0),
            file: xxh3_64(level.file.as_bytes()),
            title: title.and_then(|title| NonZeroU64::new(xxh3_64(title.as_bytes()))),
        }
    }

    /// Returns what a partner must share in `round`, or `None` if the level has no part in it.
    fn in_round(&self, round: &Round) -> Option<[u8; 16]> {
        let puzzle = round.contains(&Shared::Puzzle).then_some(self.puzzle);
        let title = self.title.filter(|_| round.contains(&Shared::Title));
        let file = round.contains(&Shared::File).then_some(self.file);
        if puzzle.is_none() && title.is_none() {
            return None;
        }
        let puzzle = puzzle.unwrap_or_default();
        let title = title.map_or(0, NonZeroU64::get);
        let names = u128::from(title) << 64 | u128::from(file.unwrap_or(0));
        Some(xxh3_128([puzzle, names.to_le_bytes()].as_flattened()).to_le_bytes())
    }
}

/// Returns, for each of the `new` levels, the index of its partner among the `old`, if it has one.
/// Levels that are alike are paired in their order.
pub(super) fn match_levels(old: &[LevelKeys], new: &[LevelKeys]) -> Vec<Option<usize>> {
    let mut partners = vec![None; new.len()];
    let mut is_taken = vec![false; old.len()];
    for round in ROUNDS {
        let old = sorted_keys(old, round, |index| !is_taken[index]);
        let mut old = old.into_iter().peekable();
        for (key, index) in sorted_keys(new, round, |index| partners[index].is_none()) {
            while old.next_if(|&(other, _)| other < key).is_some() {}
            if let Some((_, partner)) = old.next_if(|&(other, _)| other == key) {
                partners[index] = Some(partner);
                is_taken[partner] = true;
            }
        }
    }
    partners
}

/// Returns the key and the index of each level that `is_free`, in ascending order.
fn sorted_keys(
    levels: &[LevelKeys],
    round: &Round,
    is_free: impl Fn(usize) -> bool,
) -> Vec<([u8; 16], usize)> {
    let free = (0..levels.len()).filter(|&index| is_free(index));
    let mut keys = Vec::from_iter(free.filter_map(|it| Some((levels[it].in_round(round)?, it))));
    keys.sort_unstable();
    keys
}
