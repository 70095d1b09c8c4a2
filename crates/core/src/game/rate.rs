//! Rates the difficulty of a level that has a solution.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Game, Outcome, Puzzle, Rules};
use crate::search::{Cancellation, Limits, MemoryPool, Meter};
use crate::{curling, push};

impl Puzzle {
    /// Gives `outcome` its rating, if it [needs one](Outcome::needs_rating).
    ///
    /// Rating does a fixed amount of work, so it heeds no time or node limit. The outcome stays as
    /// it is if the rating is cancelled, is refused the memory for its tables, or panics.
    #[inline]
    pub fn rate(
        &self,
        rules: &Rules,
        outcome: &mut Outcome,
        pool: &MemoryPool,
        cancellation: &dyn Cancellation,
    ) {
        let Some(solution) = outcome.solution().filter(|_| outcome.needs_rating()) else {
            return;
        };
        let meter = &mut Meter::new(Limits::default(), pool).cancelled_by(cancellation);
        let rate = || match self.game {
            Game::Curling => curling::rate(&self.board, rules.curling, solution, outcome, meter),
            Game::Push => push::rate(&self.board, rules.objective, solution, outcome, meter),
        };
        if let Ok(Ok(rating)) = catch_unwind(AssertUnwindSafe(rate)) {
            outcome.rating = Some(rating);
        }
    }
}
