//! Push difficulty. The measures and the evidence for them are in docs/difficulty.md.
//!
//! The score rests on the board and on the first stage, which is the same under every objective.
//! Where that stage was cut short, it is an estimate from the solution at hand.

use super::canonical::AreaCounts;
use crate::grid::Board;
use crate::model::{Measures, Rating, Score, Solution, log2_hundredths};
use crate::search::SearchStats;

/// In tenths of a point, for each doubling of a count.
const EFFORT_WEIGHT: u64 = 60;
const OPEN_SQUARES_WEIGHT: u64 = 100;
const ON_GOALS_WEIGHT: u64 = 50;
const LENGTH_WEIGHT: u64 = 40;
/// The players' levels seldom have more, so the weights say nothing beyond.
const MAX_OPEN_SQUARES: u32 = 24;
const MAX_ON_GOALS: u32 = 3;
/// Length only orders the large levels, which all have the greatest effort.
const PUSHES_PER_LENGTH_UNIT: u32 = 64;
/// In thousandths of a point. It puts the players' median level at the middle grade's start.
const OFFSET: u64 = 8000;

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
    // Little room is no obstacle to a level of a push or two.
    let points = EFFORT_WEIGHT * effort
        + OPEN_SQUARES_WEIGHT * tightness.min(effort)
        + ON_GOALS_WEIGHT * log2_hundredths(counts.boxes_on_goals.min(MAX_ON_GOALS))
        + LENGTH_WEIGHT * log2_hundredths(length / PUSHES_PER_LENGTH_UNIT);
    Score::from_points(points.saturating_sub(OFFSET))
}

/// A run folder of that version does not store the estimates of the levels that it never searched.
pub fn score_of_version_1(measures: &Measures) -> Score {
    // Each measure earns its weight every time that `1 + count / unit` doubles.
    let terms = [
        (measures.box_changes, 1, 30),
        (measures.walking, 4, 50),
        (measures.detour, 1, 25),
        (measures.effort, 4, 25),
    ];
    let points = terms.map(|(count, unit, weight)| {
        (log2_hundredths(count.unwrap_or(0) + unit - 1) - log2_hundredths(unit - 1)) * weight
    });
    Score::from_points(points.iter().sum())
}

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
