//! Turns a record into a level for a SOK or SLC pack.

use std::iter::once;

use puzzlemill_core::game::Puzzle;
use puzzlemill_core::model::Solution;
use puzzlemill_formats::{LevelText, PackLevel};

use super::Request;
use crate::program::report::Record;

/// Converts the record's level, whose board is `puzzle`, into a level for a SOK or SLC pack. If
/// `request.with_solutions` is set, the best known solution is added, unless the level's notes
/// already have one as good.
pub(super) fn pack_level(record: &Record, puzzle: &Puzzle, request: &Request) -> PackLevel {
    let level = &record.level;
    let text = LevelText {
        title: level.title,
        author: level.author,
        notes: level.notes,
    };
    let solution = request.with_solutions.then(|| solution_to_add(record));
    PackLevel::new(puzzle, text, solution.flatten().as_ref())
}

/// Returns the best known solution to add to a level's notes, or `None` if the run found none or
/// the notes have one as good.
fn solution_to_add(record: &Record) -> Option<Solution> {
    let found = record.solution().filter(|solution| solution.moves() > 0)?;
    let stored = record.level.stored_solution(&record.rules);
    let rank = |solution: &Solution| record.rules.rank(solution);
    // A level may have a stored solution but no notes that hold it, as in a folder of format 1.
    // That solution must then be written too if it is the better one.
    if record.level.notes.is_empty() {
        return once(found.clone()).chain(stored).min_by_key(rank);
    }
    stored
        .is_none_or(|stored| rank(found) < rank(&stored))
        .then(|| found.clone())
}
