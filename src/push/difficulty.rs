//! Push difficulty. The measures and the evidence for them are in docs/difficulty.md.

use crate::grid::Board;
use crate::model::{Measures, Rating, Score, Solution, log2_hundredths};
use crate::search::SearchStats;

pub(crate) fn rate(board: &Board, solution: &Solution, stats: SearchStats) -> Rating {
    let mut pushes = 0u32;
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
        let has_begun = pushes > 0;
        walking += u32::from(has_begun & !is_push);
        box_changes += u32::from(has_begun & is_push & (last_box != player));
        pushes += u32::from(is_push);
        if is_push {
            last_box = player + direction.offset(board.width);
        }
    }
    let detour = pushes.saturating_sub(stats.first_bound);

    // Each measure earns its weight, in tenths of a point, every time that `1 + count / unit`
    // doubles.
    let terms = [
        (box_changes, 1, 30),
        (walking, 4, 50),
        (detour, 1, 25),
        (stats.effort, 4, 25),
    ];
    let doublings =
        |count: u32, unit: u32| log2_hundredths(count + unit - 1) - log2_hundredths(unit - 1);
    let points = terms
        .into_iter()
        .map(|(count, unit, weight)| doublings(count, unit) * weight)
        .sum();
    let measures = Measures {
        detour: Some(detour),
        effort: Some(stats.effort),
        box_changes: Some(box_changes),
        walking: Some(walking),
        ..Measures::default()
    };
    Rating {
        score: Score::from_points(points),
        measures,
    }
}
