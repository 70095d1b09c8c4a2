//! The difficulty of curling levels. The model is that of push, and no data on people backs it.

use super::naive_throws::NaiveThrows;
use super::rink::Rink;
use super::rules::{Blocks, CurlingPlay, CurlingRules, Landing};
use crate::grid::{Board, Direction, Oriented};
use crate::model::{Measures, Rating, Solution, SolutionLength};
use crate::naive_player::{ESTIMATE_WORK, Extent, SearchRecord, survey};
use crate::search::{Meter, Stop};

/// Returns how many positions are examined at least to rate a level, if it has that many.
fn min_positions(rules: CurlingRules) -> usize {
    match rules.blocks {
        // More would make rating the contest's boards cost over five times as much as solving them.
        Blocks::Break => 60,
        // A position is then just the stone's cell, so this is all of them on most boards.
        Blocks::Fixed => 2000,
    }
}

/// Returns the rating of a curling level, whose `search` has found this replayed `solution`.
pub fn rate(
    board: &Board,
    rules: CurlingRules,
    solution: &Solution,
    search: SearchRecord,
    meter: &mut Meter,
) -> Result<Rating, Stop> {
    // The end of a run must not cost a level that is still open its estimate.
    meter.begin_turn(ESTIMATE_WORK);
    let oriented = Oriented::whole(board);
    let rink = Rink::new(&oriented.board, rules, meter)?.expect("the level has a solution");
    let extent = Extent {
        first_bound: rink.bound(rink.start),
        min_positions: min_positions(rules),
        max_moves: rules.max_throws,
    };
    let is_proven = search.is_proven;
    let mut surveyed = Ok(None);
    if is_proven {
        surveyed = NaiveThrows::new(&rink, meter).and_then(|game| survey(game, extent, meter));
    }
    if surveyed == Err(Stop::Cancelled) {
        return Err(Stop::Cancelled);
    }

    let survey = surveyed.unwrap_or(None);
    let surprisal = match survey {
        Some(survey) => survey.surprisal,
        None => {
            let mut throws = Vec::from_iter(solution.directions());
            oriented.turn(&mut throws);
            NaiveThrows::new(&rink, meter)?.surprisal_along(&throws)
        }
    };
    let measures = Measures {
        detour: Some(solution.moves().saturating_sub(extent.first_bound)),
        optimal_solutions: survey.and_then(|survey| survey.optimal_solutions),
        losing_percent: Some(losing_percent(board, rules, solution)),
        ..Measures::default()
    };
    let length = SolutionLength {
        moves: solution.moves(),
        lines: solution.moves(),
    };
    let rating = Rating::new(surprisal, length, measures);
    Ok(if is_proven && surveyed.is_ok() {
        rating
    } else {
        rating.as_estimate()
    })
}

/// Returns the percentage of throws that would slide the stone off the board. It counts every
/// direction that is not blocked, in every position from which `solution` makes a throw.
fn losing_percent(board: &Board, rules: CurlingRules, solution: &Solution) -> u32 {
    let mut play = CurlingPlay::new(board, rules);
    let mut allowed = 0u64;
    let mut losing = 0u64;
    for throw in solution.directions() {
        for landing in Direction::ALL.map(|direction| play.landing(direction)) {
            allowed += u64::from(!matches!(landing, Landing::Refused));
            losing += u64::from(matches!(landing, Landing::Lost));
        }
        play.throw(throw).expect("the solution has been replayed");
    }
    (100 * losing / allowed.max(1)) as u32
}
