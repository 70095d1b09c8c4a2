//! How many levels of each class the run has, so that the page can count what it does not hold.

use puzzlemill_core::game::Game;
use puzzlemill_core::model::{Reason, Status};
use serde_json::{Value, json};

use crate::program::report::Record;

/// All that the page's counts and filters ask of a level, but for its file and its words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Class {
    game: Game,
    status: Status,
    reason: Option<Reason>,
    is_duplicate: bool,
    is_rated: bool,
    was_searched: bool,
}

impl Class {
    #[inline]
    pub fn of(record: &Record) -> Self {
        Self {
            game: record.level.game,
            status: record.status(),
            reason: record.reason(),
            is_duplicate: record.duplicate_of.is_some(),
            is_rated: record.score().is_some(),
            was_searched: record.nanoseconds() > 0,
        }
    }

    pub fn is_remarkable(self) -> bool {
        self.status != Status::Solved || self.reason.is_some() || self.is_duplicate
    }
}

/// A run has only a handful of classes.
#[derive(Default)]
pub(super) struct Census(Vec<(Class, usize)>);

impl Census {
    /// Gives the class's count so far.
    #[inline]
    pub fn add(&mut self, class: Class) -> usize {
        let known = self.0.iter().position(|&(other, _)| other == class);
        let index = known.unwrap_or_else(|| {
            self.0.push((class, 0));
            self.0.len() - 1
        });
        self.0[index].1 += 1;
        self.0[index].1
    }

    pub fn to_json(&self) -> Value {
        let entry = |(class, count): &(Class, usize)| {
            json!({
                "game": class.game,
                "status": class.status.code(),
                "reason": class.reason.map(Reason::code),
                "isDuplicate": class.is_duplicate,
                "isRated": class.is_rated,
                "wasSearched": class.was_searched,
                "count": count,
            })
        };
        self.0.iter().map(entry).collect()
    }
}
