//! Works out which limit has ended a try, and how large it was.

use puzzlemill_core::game::{Attempt, SOLVER_REVISION, was_starved};
use puzzlemill_core::search::{Limits, Meter, Stop};

use crate::program::store::Cutoff;

/// Returns which limit stopped the search in `attempt`, and how large that limit was. Returns
/// `None` if the search was not stopped, or has decided the level all the same. `tries`, the
/// level's number of tries so far, is stored in the result.
#[inline]
pub(super) fn cutoff(
    attempt: &Attempt,
    limits: Limits,
    tries: u32,
    meter: &Meter,
) -> Option<Cutoff> {
    let stop = attempt.stop.filter(|_| !attempt.outcome.is_decided())?;
    let time = limits
        .time
        .filter(|_| stop == Stop::Time)
        .unwrap_or_else(|| meter.elapsed());
    let is_starved = was_starved(attempt, meter);
    let allowance = match stop {
        Stop::Nodes => limits.nodes.unwrap_or(0),
        Stop::Time | Stop::Cancelled => time.as_nanos() as u64,
        Stop::Memory if !is_starved => meter.pool().size() as u64,
        // A starved or satisfied search has not had its try at the proof.
        Stop::Memory | Stop::Satisfied => 0,
    };
    Some(Cutoff {
        reason: stop.into(),
        allowance,
        scant_memory: meter
            .had_memory_shortage()
            .then(|| meter.pool().size() as u64),
        revision: SOLVER_REVISION,
        tries,
    })
}
