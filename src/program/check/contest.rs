//! The findings that concern contest data: wrong answers, and boards outside a contest's limits.

use puzzlemill_core::game::{Game, Outcome, Rules};
use puzzlemill_core::model::Reason;
use puzzlemill_formats::{Entry, Notation};

use super::finding::{Finding, FindingCode};

/// Compares the answer on `line` of an answer file with a search's outcome. An `expected` of `None`
/// claims that there is no solution. Returns a finding if the answer is wrong or could not be
/// verified.
pub(super) fn judge_answer(
    expected: Option<u32>,
    line: u64,
    outcome: &Outcome,
    rules: &Rules,
) -> Option<Finding> {
    let written =
        |answer: Option<u32>| answer.map_or_else(|| "-1".to_owned(), |count| count.to_string());
    let claim = format!("line {line} of the answer file says {}", written(expected));
    let found = outcome
        .solution()
        .map(|solution| rules.cost(solution).first);
    let truth = match (found, expected) {
        _ if outcome.is_decided() && found == expected => return None,
        _ if outcome.is_decided() => format!("the answer is {}", written(found)),
        (Some(found), _) if expected.is_none_or(|expected| found < expected) => {
            format!("there is a solution in {found}")
        }
        (_, Some(expected)) if expected < outcome.lower_bound => {
            format!("the answer is at least {}", outcome.lower_bound)
        }
        _ => {
            let why = outcome.reason.map_or("", Reason::explanation);
            return Some(Finding::new(
                FindingCode::Undecided,
                format!("{claim}, which could not be verified: {why}"),
            ));
        }
    };
    Some(Finding::new(
        FindingCode::WrongAnswer,
        format!("{claim}, but {truth}"),
    ))
}

/// Returns a finding if the level is a digit grid of a size that its game's contest does not allow.
pub(super) fn outside_contest_limits(entry: &Entry) -> Option<Finding> {
    if entry.notation != Notation::Digits {
        return None;
    }
    let width = entry.puzzle.board.width;
    let height = entry.puzzle.board.height;
    let (fits, limits) = match entry.puzzle.game {
        Game::Curling => (
            (2..=20).contains(&width) && height <= 20,
            "2 to 20 wide and 1 to 20 high",
        ),
        Game::Push => (width.max(height) <= 7, "at most 7 by 7"),
    };
    (!fits).then(|| {
        Finding::new(
            FindingCode::OutsideContestLimits,
            format!("the board is {width} by {height}, and the contest's are {limits}"),
        )
    })
}
