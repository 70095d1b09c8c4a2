//! Push difficulty. The measures and the evidence for them are in docs/difficulty.md.
//!
//! The score rests on the board and on the first stage, which is the same under every objective.
//! Where that stage was cut short, it is an estimate from the solution at hand.

use super::canonical::AreaCounts;
use crate::grid::Board;
use crate::model::{Measures, Rating, Score, Solution, log2_hundredths};
use crate::search::SearchStats;

/// The tenths of a point for each doubling of the positions that the search looked at.
const EFFORT_WEIGHT: u64 = 60;
/// The tenths of a point for each halving of the number of open 2×2 squares.
const OPEN_SQUARES_WEIGHT: u64 = 100;
/// The tenths of a point for each doubling of the boxes that start on goals.
const ON_GOALS_WEIGHT: u64 = 50;
/// The tenths of a point for each doubling of the solution's length.
const LENGTH_WEIGHT: u64 = 40;
/// The cap on the count of open squares. The levels that the weights were fitted to seldom have
/// more, so the weights say nothing beyond it.
const MAX_OPEN_SQUARES: u32 = 24;
/// The cap on the count of boxes that start on goals. The levels that the weights were fitted to
/// seldom have more.
const MAX_ON_GOALS: u32 = 3;
/// How many pushes make one unit of length in the score. The unit is large, since length only
/// serves to order the large levels, which all have the greatest effort.
const PUSHES_PER_LENGTH_UNIT: u32 = 64;
/// The thousandths of a point that are subtracted from every score. This puts the median level of
/// the players' data at the start of the middle grade.
const OFFSET: u64 = 8000;

/// Returns the difficulty of a push level, given a replayed solution and the statistics of its
/// search.
pub fn rate(board: &Board, solution: &Solution, stats: SearchStats) -> Rating {
    let pushes = solution.pushes().unwrap_or(0);
    let (box_changes, walking) = changes_and_walking(board, solution);
    Rating {
        score: score(&AreaCounts::of(board), pushes, stats),
        measures: Measures {
            detour: Some(pushes.saturating_sub(stats.first_bound)),
            effort: Some(stats.effort),
            box_changes: Some(box_changes),
            walking: Some(walking),
            ..Measures::default()
        },
    }
}

/// Returns the difficulty score of a level with these counts, whose known solution has `pushes`
/// pushes.
fn score(counts: &AreaCounts, pushes: u32, stats: SearchStats) -> Score {
    // Without a whole first stage, the solution has to stand in for it.
    let (least_effort, length) = if stats.is_cut_short {
        (pushes.saturating_mul(counts.boxes), pushes)
    } else {
        (stats.first_bound, stats.first_bound)
    };
    let open_squares = counts.open_squares.min(MAX_OPEN_SQUARES);
    let tightness = log2_hundredths(MAX_OPEN_SQUARES) - log2_hundredths(open_squares);
    let effort = log2_hundredths(stats.effort.max(least_effort));
    // Tightness is capped by the effort, since lack of space does not make a level of one or two
    // pushes hard.
    let points = EFFORT_WEIGHT * effort
        + OPEN_SQUARES_WEIGHT * tightness.min(effort)
        + ON_GOALS_WEIGHT * log2_hundredths(counts.boxes_on_goals.min(MAX_ON_GOALS))
        + LENGTH_WEIGHT * log2_hundredths(length / PUSHES_PER_LENGTH_UNIT);
    Score::from_points(points.saturating_sub(OFFSET))
}

/// Returns how often the solution switches to another box, and how many steps after its first push
/// move no box.
fn changes_and_walking(board: &Board, solution: &Solution) -> (u32, u32) {
    let mut has_begun = false;
    let mut box_changes = 0;
    let mut walking = 0;
    // Cells count from the player's start, since only their differences matter.
    let mut player = 0;
    let mut last_box = 0;
    for (direction, letter) in solution.directions().zip(&solution.letters) {
        player += direction.offset(board.width);
        let is_push = letter.is_ascii_uppercase();
        // The walk to the first push depends on where the player starts, which is no part of the
        // puzzle.
        walking += u32::from(has_begun & !is_push);
        box_changes += u32::from(has_begun & is_push & (last_box != player));
        has_begun |= is_push;
        if is_push {
            last_box = player + direction.offset(board.width);
        }
    }
    (box_changes, walking)
}
