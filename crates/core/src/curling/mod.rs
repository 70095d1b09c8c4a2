//! Curling: slide a stone over ice to the goal in the fewest throws.

mod backtracking;
mod best_first;
mod deepening;
mod difficulty;
mod relaxed;
mod rink;
mod rules;
mod stages;
#[cfg(test)]
mod tests;
pub mod textbook;

pub(crate) use difficulty::rate;
pub use rules::{Blocks, CurlingRules, Edge};
pub(crate) use rules::{CurlingPlay, Landing, OVER_THE_LIMIT, replay, validate};
pub(crate) use stages::PausedCurling;

use self::stages::{CurlingTask, SolutionsWanted};
use crate::grid::{Board, Direction, Oriented};
use crate::model::{Fingerprint, Reason};
use crate::search::{Aim, Meter, PriorKnowledge, SearchResult, Verdict};

/// Returns the hash that identifies a curling board in any of its orientations.
pub(crate) fn fingerprint(board: &Board) -> Fingerprint {
    Fingerprint::new(b'c', &Oriented::whole(board).board)
}

/// Rewrites throws on the canonical form of `board` as throws on `board` itself.
pub(crate) fn turn_back(board: &Board, throws: &mut [Direction]) {
    Oriented::whole(board).turn_back(throws);
}

/// Searches a valid board in its canonical orientation, so that mirroring changes neither effort
/// nor difficulty.
///
/// If `paused` holds a search, that search resumes. A search that a limit stops is stored there.
pub(crate) fn solve(
    board: &Board,
    rules: CurlingRules,
    aim: Aim,
    known: &PriorKnowledge,
    paused: &mut Option<Box<PausedCurling>>,
    meter: &mut Meter,
) -> SearchResult {
    let oriented = Oriented::whole(board);
    let task = CurlingTask {
        board: &oriented.board,
        rules,
        wanted: match aim {
            Aim::AnySolution => SolutionsWanted::First,
            Aim::Optimum | Aim::Measures => SolutionsWanted::All,
        },
        lower_bound: known.lower_bound,
    };
    let (mut verdict, stats) = stages::search(task, paused, meter);
    if let Some(throws) = verdict.moves_mut() {
        oriented.turn_back(throws);
    }
    SearchResult {
        verdict,
        stats,
        fingerprint: Fingerprint::new(b'c', &oriented.board),
    }
}

/// Returns the fewest throws that solve a valid board, or `None` if it has no solution. An error is
/// the reason why the search gave no answer.
///
/// No difficulty is needed, so the board is searched without being reoriented.
pub(crate) fn fewest_throws(
    board: &Board,
    rules: CurlingRules,
    meter: &mut Meter,
) -> Result<Option<u32>, Reason> {
    let task = CurlingTask {
        board,
        rules,
        wanted: SolutionsWanted::First,
        lower_bound: 0,
    };
    match stages::search(task, &mut None, meter).0 {
        Verdict::Optimal(throws) => Ok(Some(throws.len() as u32)),
        Verdict::Impossible(_) => Ok(None),
        Verdict::Contradicted(_) => Err(Reason::InternalError),
        Verdict::Open { stop, .. } => Err(stop.into()),
    }
}
