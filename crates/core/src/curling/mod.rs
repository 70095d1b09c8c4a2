//! Curling: slide a stone over ice to the goal in the fewest throws.

mod backtracking;
mod best_first;
mod deepening;
mod difficulty;
mod naive_throws;
mod pitfalls;
mod relaxed;
mod rink;
mod rules;
mod stages;
#[cfg(test)]
mod tests;
pub mod textbook;

pub(crate) use difficulty::rate;
pub(crate) use pitfalls::pitfalls;
pub use rules::{Blocks, CurlingRules, Edge};
pub(crate) use rules::{CurlingPlay, Landing, OVER_THE_LIMIT, replay, validate};
pub(crate) use stages::PausedCurling;

use self::stages::CurlingTask;
use crate::grid::{Board, Direction, Oriented};
use crate::model::{Fingerprint, Reason};
use crate::search::{Meter, PriorKnowledge, SearchResult, Verdict};

/// Returns the hash that identifies a curling board in any of its orientations.
pub(crate) fn fingerprint(board: &Board) -> Fingerprint {
    Fingerprint::new(b'c', &Oriented::whole(board).board)
}

/// Rewrites throws on the canonical form of `board` as throws on `board` itself.
pub(crate) fn turn_back(board: &Board, throws: &mut [Direction]) {
    Oriented::whole(board).turn_back(throws);
}

/// Searches a valid board for the fewest throws. The search runs on the board's canonical
/// orientation, so that rotating or mirroring the board changes neither the effort nor the solution
/// found. The throws returned are for `board` itself.
///
/// If `paused` holds a search, that search resumes. A search that a limit stops is stored there.
pub(crate) fn solve(
    board: &Board,
    rules: CurlingRules,
    known: &PriorKnowledge,
    paused: &mut Option<Box<PausedCurling>>,
    meter: &mut Meter,
) -> SearchResult {
    let oriented = Oriented::whole(board);
    let task = CurlingTask {
        board: &oriented.board,
        rules,
        lower_bound: known.lower_bound,
    };
    let mut verdict = stages::search(task, paused, meter);
    if let Some(throws) = verdict.moves_mut() {
        oriented.turn_back(throws);
    }
    SearchResult {
        verdict,
        fingerprint: Fingerprint::new(b'c', &oriented.board),
    }
}

/// Returns the fewest throws that solve a valid board, or `None` if it has no solution. An error is
/// the reason why the search gave no answer.
///
/// No solution is kept, so the board is searched without being reoriented.
pub(crate) fn fewest_throws(
    board: &Board,
    rules: CurlingRules,
    meter: &mut Meter,
) -> Result<Option<u32>, Reason> {
    let task = CurlingTask {
        board,
        rules,
        lower_bound: 0,
    };
    match stages::search(task, &mut None, meter) {
        Verdict::Optimal(throws) => Ok(Some(throws.len() as u32)),
        Verdict::Impossible(_) => Ok(None),
        Verdict::Contradicted(_) => Err(Reason::InternalError),
        Verdict::Open { stop, .. } => Err(stop.into()),
    }
}
