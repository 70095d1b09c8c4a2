//! Rates the difficulty of a level that has a solution, and finds the pitfalls along that solution.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Game, Outcome, Puzzle, Rules};
use crate::model::{Pitfalls, Solution, Status};
use crate::naive_player::SearchRecord;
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
        if outcome.needs_rating() {
            let meter = &mut Meter::new(Limits::default(), pool).cancelled_by(cancellation);
            self.rate_with(rules, outcome, meter);
        }
    }

    /// Rates an outcome that has a solution, and counts the work on `meter`, which must have no
    /// limits.
    pub fn rate_with(&self, rules: &Rules, outcome: &mut Outcome, meter: &mut Meter) {
        let search = SearchRecord {
            is_proven: outcome.status == Status::Solved,
            nodes: outcome.nodes,
        };
        self.rate_after(search, rules, outcome, meter);
    }

    /// Rates an outcome that has a solution, in the way that suits `search`.
    fn rate_after(
        &self,
        search: SearchRecord,
        rules: &Rules,
        outcome: &mut Outcome,
        meter: &mut Meter,
    ) {
        let Some(solution) = outcome.solution() else {
            return;
        };
        let rate = || match self.game {
            Game::Curling => curling::rate(&self.board, rules.curling, solution, search, meter),
            Game::Push => push::rate(&self.board, rules.objective, solution, search, meter),
        };
        if let Ok(Ok(rating)) = catch_unwind(AssertUnwindSafe(rate)) {
            outcome.rating = Some(rating);
        }
    }

    /// Gives `outcome` a rating as [`rate`](Self::rate) does, unless it has one, but as if its
    /// solution were not proven. That is far cheaper on a hard level, and is only provisional.
    pub fn estimate(
        &self,
        rules: &Rules,
        outcome: &mut Outcome,
        pool: &MemoryPool,
        cancellation: &dyn Cancellation,
    ) {
        if outcome.rating.is_none() && outcome.needs_rating() {
            let meter = &mut Meter::new(Limits::default(), pool).cancelled_by(cancellation);
            // With no nodes behind it, the estimate leaves out the effort, which takes a search.
            self.rate_after(SearchRecord::default(), rules, outcome, meter);
        }
    }

    /// Returns the places along a replayed `solution` where the naive player may lose the level.
    /// The meter's limits, or a panic, leave the result incomplete.
    pub fn pitfalls(&self, rules: &Rules, solution: &Solution, meter: &mut Meter) -> Pitfalls {
        let find = || match self.game {
            Game::Curling => curling::pitfalls(&self.board, rules.curling, solution, meter),
            Game::Push => push::pitfalls(&self.board, solution, meter),
        };
        match catch_unwind(AssertUnwindSafe(find)) {
            Ok(Ok(pitfalls)) => pitfalls,
            _ => Pitfalls::default(),
        }
    }
}
