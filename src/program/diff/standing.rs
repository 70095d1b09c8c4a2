//! How good a level's result is, for comparing it with that of another run.

use std::cmp::{Ordering, Reverse};

use puzzlemill_core::game::Game;
use puzzlemill_core::model::{Cost, Status};

use super::Change;
use crate::program::report::Record;

/// The parts of a result that can be better or worse.
pub(super) struct Standing {
    game: Game,
    /// The code of the rules or the objective that the result is for.
    rules: u64,
    status: Status,
    /// The cost of the best solution under the objective, or the greatest value if there is none.
    cost: Cost,
    lower_bound: u32,
}

/// The error for two results that answer different questions.
pub(super) struct OtherObjective;

impl Standing {
    pub fn of(record: &Record) -> Self {
        let cost = record.solution().map(|it| record.rules.cost(it));
        Self {
            game: record.level.game,
            rules: record.rules.code(record.level.game),
            status: record.status(),
            cost: cost.unwrap_or(Cost::new(u32::MAX, u32::MAX)),
            lower_bound: (record.outcome.and_then(|it| it.lower_bound())).unwrap_or(0),
        }
    }

    /// Returns how this result differs from an `old` one of the same puzzle. The status counts
    /// first, then the solution, and then the bound.
    pub fn change_from(&self, old: &Self) -> Result<Option<Change>, OtherObjective> {
        if self.rules != old.rules && self.status != Status::Invalid {
            return match self.game {
                Game::Curling => Ok(Some(Change::Edited)),
                Game::Push => Err(OtherObjective),
            };
        }
        Ok(match self.rank().cmp(&old.rank()) {
            Ordering::Greater => Some(Change::Better),
            Ordering::Less => Some(Change::Worse),
            Ordering::Equal => None,
        })
    }

    /// Returns a key that is greater for a better result.
    fn rank(&self) -> impl Ord {
        let is_decided = matches!(self.status, Status::Solved | Status::Unsolvable);
        (is_decided, Reverse(self.cost), self.lower_bound)
    }
}
