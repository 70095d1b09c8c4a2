//! Inspects the copies of a board together, so that the board is searched and explained once.

use std::collections::HashMap;

use puzzlemill_core::search::map_on_all_threads;

use super::answer_files::CheckedLevel;
use super::inspect::{BoardFacts, Inspection, Inspector};

/// A cache of the search results of boards that were costly to inspect, keyed by the exact board
/// and its rules. Other boards are forgotten after their round, the batch of levels inspected
/// together, so that memory does not grow with the corpus.
#[derive(Default)]
pub(super) struct CostlyBoards(HashMap<u128, BoardFacts>);

impl CostlyBoards {
    /// Inspects one batch of levels on all threads, and returns the inspections in the order of
    /// `entries`. `on_level` is called once for each level.
    pub fn inspect_all(
        &mut self,
        inspector: &Inspector,
        entries: &[CheckedLevel],
        on_level: impl Fn() + Sync,
    ) -> Vec<Inspection> {
        let hash = |CheckedLevel { entry, .. }: &CheckedLevel| {
            entry.puzzle.hash_under(&inspector.rules_of(entry))
        };
        let hashes = entries.iter().map(hash);
        let mut hashed: Vec<(u128, usize)> = hashes.zip(0..).collect();
        hashed.sort_unstable();
        let mut boards: Vec<_> = hashed.chunk_by(|a, b| a.0 == b.0).collect();
        boards.sort_unstable_by_key(|copies| copies[0].1);

        let inspect_board = |copies: &&[(u128, usize)]| {
            let mut facts = self.0.get(&copies[0].0).cloned().unwrap_or_default();
            let levels = copies.iter().map(|&(_, index)| &entries[index]);
            let inspections = inspector.inspect_copies(levels, &mut facts);
            if !facts.was_starved {
                copies.iter().for_each(|_| on_level());
            }
            (inspections, facts)
        };
        let was_starved = |(_, facts): &(_, BoardFacts)| facts.was_starved;
        let inspected = map_on_all_threads(&boards, inspect_board, was_starved, || {});

        let mut in_order: Vec<_> = entries.iter().map(|_| Inspection::default()).collect();
        for (copies, (inspections, facts)) in boards.into_iter().zip(inspected) {
            for (&(_, index), inspection) in copies.iter().zip(inspections) {
                in_order[index] = inspection;
            }
            if facts.is_costly {
                self.0.insert(copies[0].0, facts);
            }
        }
        in_order
    }
}
