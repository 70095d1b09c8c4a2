//! A level on its way into a pack, with all that its author wrote.

use std::iter::once;

use puzzlemill_core::model::Solution;
use puzzlemill_formats::draw;
use puzzlemill_formats::name_ordering_rules;
use serde::{Deserialize, Serialize};

use super::notes;
use crate::program::report::Record;

const SOLUTION_LINE: usize = 70;

#[derive(Serialize, Deserialize)]
pub(super) struct PackLevel {
    pub title: String,
    pub author: String,
    /// XSB, with a line end after each row.
    pub board: String,
    /// With the solutions.
    pub notes: Vec<String>,
    /// Its place among the notices.
    pub notice: usize,
}

impl PackLevel {
    pub fn new(record: &Record, notice: usize, with_solutions: bool) -> Self {
        let level = &record.level;
        let mut notes: Vec<_> = notes::of_a_level(level.notes).collect();
        if let Some(solution) = with_solutions.then(|| solution_to_add(record)).flatten() {
            let pushes = solution.pushes().unwrap_or(0);
            let mut title = format!("Solution {}/{pushes}", solution.moves());
            if let Some(rules) = name_ordering_rules(level.notes) {
                title += &format!(" (found without {rules})");
            }
            notes.extend([String::new(), title]);
            let lines = solution.letters.chunks(SOLUTION_LINE);
            notes.extend(lines.map(|line| String::from_utf8_lossy(line).into_owned()));
        }
        Self {
            title: notes::one_line(level.title).trim().to_owned(),
            author: notes::one_line(level.author).trim().to_owned(),
            board: draw::xsb(&level.puzzle()),
            notes,
            notice,
        }
    }
}

/// The best one known, unless the notes have one as good.
fn solution_to_add(record: &Record) -> Option<Solution> {
    let found = record.solution().filter(|solution| solution.moves() > 0)?;
    let stored = record.level.stored_solution(record.rules);
    let rank = |solution: &Solution| record.rules.rank(solution);
    // A folder of format 1 has the author's solutions, but not the notes that they stood in.
    if record.level.notes.is_empty() {
        return once(found.clone()).chain(stored).min_by_key(rank);
    }
    stored
        .is_none_or(|stored| rank(found) < rank(&stored))
        .then(|| found.clone())
}
