//! Keeps one level's failure from costing any other.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Attempt, Continuation, Outcome, Puzzle, Rules};
use crate::model::Reason;
use crate::search::{Aim, Meter, Stop};

/// Solves a level so that a panic in its search costs that level alone. It then has the reason
/// `internal-error`.
pub fn solve_guarded(
    puzzle: &Puzzle,
    rules: &Rules,
    aim: Aim,
    known: Option<Outcome>,
    meter: &mut Meter,
) -> Attempt {
    let continuation = &mut Continuation::default();
    carry_on_guarded(puzzle, rules, aim, known, continuation, meter)
}

/// The same for a search that is kept.
#[inline]
pub fn carry_on_guarded(
    puzzle: &Puzzle,
    rules: &Rules,
    aim: Aim,
    known: Option<Outcome>,
    continuation: &mut Continuation,
    meter: &mut Meter,
) -> Attempt {
    let search = AssertUnwindSafe(|| {
        // Lets the tests see a panic contained. Release builds do not have it.
        #[cfg(debug_assertions)]
        if let Ok(width) = std::env::var("PUZZLEMILL_TEST_PANIC_AT_WIDTH") {
            assert_ne!(
                width,
                puzzle.board.width.to_string(),
                "a test asked for this panic"
            );
        }
        puzzle.carry_on(rules, aim, known.clone(), continuation, meter)
    });
    catch_unwind(search).unwrap_or_else(|_| {
        let mut outcome = known.unwrap_or_else(|| puzzle.untried(rules, None));
        if !outcome.is_decided() {
            outcome.reason = Some(Reason::InternalError);
        }
        Attempt {
            outcome,
            stop: None,
        }
    })
}

/// Whether the try ended for lack of memory that other levels held.
pub fn was_starved(attempt: &Attempt, meter: &Meter) -> bool {
    attempt.stop == Some(Stop::Memory) && meter.was_starved()
}
