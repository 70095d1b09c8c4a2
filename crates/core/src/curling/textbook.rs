//! The textbook method: cell-by-cell backtracking to the throw limit, restoring broken blocks on
//! the way back. It is the oracle of the tests and the baseline of the benchmarks, so it stays
//! plain.

use super::{Blocks, CurlingRules, Edge};
use crate::grid::{Board, tile};

/// Returns the fewest throws and the number of solutions with that many, or `None` if there is no
/// solution. The rules must have a throw limit: without one, nothing is searched.
pub fn fewest_throws(board: &Board, rules: CurlingRules) -> Option<(u32, u32)> {
    let start = board.spot(board.find(tile::PIECE)?);
    let mut best = None;
    throw_from(
        &mut board.clone(),
        rules,
        (start.column as i32, start.row as i32),
        1,
        &mut best,
    );
    best
}

/// Tries every direction for throw number `throw` from the column and row `from`, and recurses.
/// `best` holds the fewest throws found so far, and the number of solutions with that many.
fn throw_from(
    board: &mut Board,
    rules: CurlingRules,
    from: (i32, i32),
    throw: u32,
    best: &mut Option<(u32, u32)>,
) {
    if Some(throw) > rules.max_throws {
        return;
    }
    let width = board.width as i32;
    let height = board.height as i32;
    let cell = |x: i32, y: i32| {
        (x >= 0 && y >= 0 && x < width && y < height).then(|| (y * width + x) as usize)
    };
    for (dx, dy) in [(0, -1), (1, 0), (0, 1), (-1, 0)] {
        let (mut x, mut y) = from;
        while cell(x + dx, y + dy)
            .is_some_and(|next| board.cells[next] & (tile::WALL | tile::GOAL) == 0)
        {
            x += dx;
            y += dy;
        }
        match cell(x + dx, y + dy) {
            Some(goal) if board.cells[goal] == tile::GOAL => {
                *best = match *best {
                    Some((throws, ways)) if throws == throw => Some((throws, ways + 1)),
                    Some((throws, _)) if throws < throw => *best,
                    _ => Some((throw, 1)),
                }
            }
            _ if (x, y) == from => {}
            None if rules.edge == Edge::Open => {}
            Some(block) if rules.blocks == Blocks::Break => {
                board.cells[block] = tile::FLOOR;
                throw_from(board, rules, (x, y), throw + 1, best);
                board.cells[block] = tile::WALL;
            }
            _ => throw_from(board, rules, (x, y), throw + 1, best),
        }
    }
}
