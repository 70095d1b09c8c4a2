//! The measures that count the moves of one solution. They are reported, but are no part of the
//! score.

use crate::grid::Board;
use crate::model::Solution;

/// Returns how often the solution switches to another box, and how many steps after its first push
/// move no box.
pub(super) fn changes_and_walking(board: &Board, solution: &Solution) -> (u32, u32) {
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
