//! The levels of a listing that have exactly the same board.
//!
//! The first level with a board stands for all its copies: it alone is searched, and the others
//! show its result.

use anyhow::Result;
use hashbrown::HashMap;
use puzzlemill_core::model::Solution;
use rayon::slice::ParallelSliceMut;

use super::{ListedLevel, Run};

/// Which levels of a listing have the same board. A level is named by its ordinal, which is its
/// index in the whole listing.
#[derive(Default)]
pub(crate) struct Copies {
    /// For each later copy, the first level with its board.
    firsts: HashMap<u32, u32>,
    /// The boards that occur more than once, by their first level.
    repeated: HashMap<u32, RepeatedBoard>,
}

/// A board that more than one level of the listing has.
#[derive(Default)]
struct RepeatedBoard {
    /// The number of levels with this board, not counting the first.
    later_copies: u32,
    /// The best solution that came with any of the board's levels.
    stored: Option<Box<Solution>>,
}

impl Copies {
    /// Finds the valid levels of the run's listing that have exactly the same board as another.
    /// This temporarily takes 16 bytes of memory per level.
    pub(super) fn find(run: &Run) -> Result<Self> {
        // Each item has 96 bits of a level's key, and below them the level's ordinal.
        let mut keyed = Vec::with_capacity(run.manifest.levels as usize);
        let mut has_stored_solutions = false;
        for_each_valid_level(run, |level, ordinal| {
            keyed.push(level.key(&run.rules_of(level)) << u32::BITS | u128::from(ordinal));
            has_stored_solutions |= level.stored.is_some();
        })?;
        keyed.par_sort_unstable();

        let mut copies = Self::default();
        for same_board in keyed.chunk_by(|a, b| a >> u32::BITS == b >> u32::BITS) {
            let first = same_board[0] as u32;
            for &copy in &same_board[1..] {
                copies.firsts.insert(copy as u32, first);
                copies.repeated.entry(first).or_default().later_copies += 1;
            }
        }
        if has_stored_solutions && !copies.repeated.is_empty() {
            copies.collect_stored_solutions(run)?;
        }
        Ok(copies)
    }

    /// Stores, for each board that occurs more than once, the best of the solutions that the input
    /// files give for its levels.
    fn collect_stored_solutions(&mut self, run: &Run) -> Result<()> {
        for_each_valid_level(run, |level, ordinal| {
            let rules = &run.rules_of(level);
            let first = self.first_of(ordinal as usize) as u32;
            if let Some(board) = self.repeated.get_mut(&first)
                && let Some(solution) = level.stored_solution(rules)
                && (board.stored.as_ref())
                    .is_none_or(|best| rules.rank(&solution) < rules.rank(best))
            {
                board.stored = Some(Box::new(solution));
            }
        })
    }

    /// Returns the first level with this level's board, which may be the level itself. Both are
    /// given as ordinals, which are indices in the listing.
    #[inline]
    pub fn first_of(&self, ordinal: usize) -> usize {
        let first = self.firsts.get(&(ordinal as u32));
        first.map_or(ordinal, |&first| first as usize)
    }

    /// Returns how many levels have a board, given the index in the listing of the `first` of them.
    /// That level counts too.
    #[inline]
    pub fn count(&self, first: usize) -> u32 {
        let board = self.repeated.get(&(first as u32));
        1 + board.map_or(0, |board| board.later_copies)
    }

    /// Returns the best solution that came in the files with any copy of the level with index
    /// `ordinal` in the listing. Returns `None` if there is none, or the board is not repeated.
    #[inline]
    pub(super) fn stored_solution(&self, ordinal: usize) -> Option<&Solution> {
        let board = self.repeated.get(&(self.first_of(ordinal) as u32))?;
        board.stored.as_deref()
    }
}

/// Calls `visit` with each valid level of the run's listing and its ordinal, which is its index
/// there.
fn for_each_valid_level(run: &Run, mut visit: impl FnMut(&ListedLevel, u32)) -> Result<()> {
    let mut chunks = run.chunks()?;
    while let Some(chunk) = chunks.next()? {
        for place in 0..chunk.len() {
            let level = chunk.level(place);
            if level.fault.is_none() {
                visit(&level, (chunk.first + place) as u32);
            }
        }
    }
    Ok(())
}
