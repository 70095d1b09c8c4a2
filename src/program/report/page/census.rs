//! Counts the run's levels by class, so that the page can give counts that include the levels it
//! does not hold.

use puzzlemill_core::game::Game;
use puzzlemill_core::model::{Reason, Status};
use serde_json::{Value, json};

use crate::program::report::Record;

/// The properties of a level that the HTML report counts and filters by, apart from its file and
/// its text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct LevelClass {
    game: Game,
    status: Status,
    reason: Option<Reason>,
    is_duplicate: bool,
    was_searched: bool,
    /// Whether the run has improved on an earlier one's result.
    has_gained: bool,
}

impl LevelClass {
    #[inline]
    pub fn of(record: &Record, has_gained: bool) -> Self {
        Self {
            game: record.level.game,
            status: record.status(),
            reason: record.reason(),
            is_duplicate: record.duplicate_of.is_some(),
            was_searched: record.nanoseconds() > 0,
            has_gained,
        }
    }

    /// Returns true if the HTML report should include some levels of this class as examples. That
    /// is so for every class except that of solved levels which have no `reason`, are not
    /// duplicates and were not open before.
    pub fn needs_examples(self) -> bool {
        self.status != Status::Solved
            || self.reason.is_some()
            || self.is_duplicate
            || self.has_gained
    }
}

/// The number of levels in each [`LevelClass`]: each combination of game, status, reason and a few
/// flags. It is a plain list, because a run has only a handful of classes.
#[derive(Default)]
pub(super) struct Census(Vec<(LevelClass, usize)>);

impl Census {
    /// Counts one more level of this class, and returns the class's new count.
    #[inline]
    pub fn add(&mut self, class: LevelClass) -> usize {
        let known = self.0.iter().position(|&(other, _)| other == class);
        let index = known.unwrap_or_else(|| {
            self.0.push((class, 0));
            self.0.len() - 1
        });
        self.0[index].1 += 1;
        self.0[index].1
    }

    pub fn to_json(&self) -> Value {
        let entry = |(class, count): &(LevelClass, usize)| {
            json!({
                "game": class.game,
                "status": class.status.code(),
                "reason": class.reason.map(Reason::code),
                "isDuplicate": class.is_duplicate,
                "wasSearched": class.was_searched,
                "hasGained": class.has_gained,
                "count": count,
            })
        };
        self.0.iter().map(entry).collect()
    }
}
