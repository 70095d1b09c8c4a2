//! Finds the next move of a best way on from a position.
//!
//! The candidates are tried in a fixed order, so the hint does not depend on what the oracle
//! happens to know already.

use std::collections::VecDeque;

use super::playthrough::letter;
use crate::game::{MoveKind, Play, Puzzle};
use crate::grid::{Cell, tile};
use crate::oracle::{Fact, Label, Question, RoomKnowledge, Subject};
use crate::search::Aim;

/// Returns the first move of an optimal solution from `position`, as a LURD letter. `left` is the
/// fewest pushes, moves or throws that solve `position`. Returns `None` if limits stopped the
/// searches that would have found such a move. An error names a position that `room` does not know
/// yet, and that must be searched first.
pub(super) fn hint(
    position: Subject,
    left: u32,
    room: &RoomKnowledge,
) -> Result<Option<char>, Question> {
    if position.has_free_walks() {
        return toward_the_nearest_best_push(position, left, room);
    }
    for direction in Label::MOVES {
        let mut play = Play::new(position.puzzle, position.rules);
        if let Ok(made) = play.go(direction)
            && is_nearer(&play, left, room)?
        {
            return Ok(Some(letter(direction, made != MoveKind::Walk)));
        }
    }
    Ok(None)
}

/// Returns true if the current position of `play` is solved, or is known to need exactly `left - 1`
/// more pushes, moves or throws. An error names a position that must be searched first.
fn is_nearer(play: &Play, left: u32, room: &RoomKnowledge) -> Result<bool, Question> {
    if left == 1 || play.is_won() {
        return Ok(play.is_won());
    }
    let (puzzle, rules) = &play.remainder();
    Ok(room.recall(Subject { puzzle, rules }, Aim::Optimum)? == Fact::Exactly(left - 1))
}

/// Returns the LURD letter of the first move toward the nearest push that begins an optimal
/// solution, or `None` if no such push is known. `left` is the fewest pushes that solve `position`.
/// An error names a position that must be searched first.
///
/// This is for objectives that count pushes first, under which no walk lowers `left`. Heading for
/// the nearest such push makes sure that a player who follows the hints does not walk in circles.
fn toward_the_nearest_best_push(
    position: Subject,
    left: u32,
    room: &RoomKnowledge,
) -> Result<Option<char>, Question> {
    let board = &position.puzzle.board;
    let start = board.find(tile::PLAYER).expect("the board is valid");
    let mut is_seen = vec![false; board.cells.len()];
    is_seen[start] = true;
    // Each cell comes with the first step of the walk to it.
    let mut waiting = VecDeque::from([(start, None)]);
    while let Some((cell, first_step)) = waiting.pop_front() {
        for direction in Label::MOVES {
            let Some(next) = board.neighbour(cell, direction) else {
                continue;
            };
            if board.cells[next] & tile::PIECE != 0 {
                let at_the_box = with_player_moved(position.puzzle, start, cell);
                let mut play = Play::new(&at_the_box, position.rules);
                if play.go(direction).is_ok() && is_nearer(&play, left, room)? {
                    return Ok(first_step.or(Some(letter(direction, true))));
                }
            } else if board.cells[next] != tile::WALL
                && !std::mem::replace(&mut is_seen[next], true)
            {
                waiting.push_back((next, first_step.or(Some(letter(direction, false)))));
            }
        }
    }
    Ok(None)
}

/// Returns `puzzle` with its player on `to` instead of `from`.
fn with_player_moved(puzzle: &Puzzle, from: Cell, to: Cell) -> Puzzle {
    let mut moved = puzzle.clone();
    moved.board.cells[from] ^= tile::PLAYER;
    moved.board.cells[to] ^= tile::PLAYER;
    moved
}
