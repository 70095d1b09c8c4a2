//! One try at one level, and what is kept of it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::game::{Attempt, Continuation, Outcome, Puzzle, Rules, SOLVER_REVISION};
use crate::model::Reason;
use crate::search::{Aim, Limits, Meter, Stop};
use crate::store::Cutoff;

/// Solves a level so that a panic in its search costs that level alone. It then has the reason
/// `internal-error`.
pub(crate) fn solve_guarded(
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
pub(super) fn carry_on_guarded(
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
        let mut outcome = Outcome::undecided(Reason::InternalError, puzzle.fingerprint());
        if let Some(known) = known {
            outcome = outcome.combined(known, rules);
        }
        Attempt {
            outcome,
            stop: None,
        }
    })
}

/// Whether the try ended for lack of memory that other levels held.
pub(crate) fn was_starved(attempt: &Attempt, meter: &Meter) -> bool {
    attempt.stop == Some(Stop::Memory) && meter.was_starved()
}

/// How far a try got, if a limit cost it the verdict or the measures.
#[inline]
pub(super) fn cutoff(
    attempt: &Attempt,
    limits: Limits,
    tries: u32,
    meter: &Meter,
) -> Option<Cutoff> {
    let outcome = &attempt.outcome;
    let stop = attempt
        .stop
        .filter(|_| !outcome.is_decided() || outcome.stats.is_cut_short)?;
    let time = limits
        .time
        .filter(|_| stop == Stop::Time)
        .unwrap_or_else(|| meter.elapsed());
    let is_starved = was_starved(attempt, meter);
    let allowance = match stop {
        Stop::Nodes => limits.nodes.unwrap_or(0),
        Stop::Time | Stop::Cancelled => time.as_nanos() as u64,
        Stop::Memory if !is_starved => meter.pool().size() as u64,
        // Neither has had its go at the proof.
        Stop::Memory | Stop::Satisfied => 0,
    };
    Some(Cutoff {
        reason: stop.into(),
        allowance,
        scant_memory: meter.made_do().then(|| meter.pool().size() as u64),
        revision: SOLVER_REVISION,
        tries,
    })
}
