//! Catches a panic in one level's search, so that it does not affect other levels.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Attempt, Continuation, Outcome, Puzzle, Rules};
use crate::model::Reason;
use crate::search::{Aim, Meter, Stop};

/// Searches a level from the start, and catches any panic. After a panic the outcome is what was
/// `known`, with the reason `internal-error` unless that was already decided.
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

/// Searches a level as [`solve_guarded`] does, but resumes any paused search in `continuation`, and
/// leaves the search there if a limit stops it.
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
        // This lets the tests check that a panic is contained. Release builds leave it out.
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

/// Returns true if the attempt ran out of memory while other levels held some, so that it might
/// succeed if it ran alone.
pub fn was_starved(attempt: &Attempt, meter: &Meter) -> bool {
    attempt.stop == Some(Stop::Memory) && meter.was_starved()
}
