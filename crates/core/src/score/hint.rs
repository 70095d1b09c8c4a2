//! Finds the next move of a best way on from a position.
//!
//! The candidates are tried in a fixed order, so the hint does not depend on what the oracle happens
//! to know already.

use std::collections::VecDeque;

use super::playthrough::letter;
use crate::game::{MoveKind, Play, Puzzle};
use crate::grid::{Cell, tile};
use crate::oracle::{Fact, Label, Question, RoomKnowledge, Subject};
use crate::search::Aim;

/// Returns the next move of a best way on from `position`, whose distance is `left`, as a letter of
/// LURD. Returns `None` if limits hide every such move, and an error if `room` must be asked first.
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

/// Returns true if the present position of `play` is known to be one nearer the goal than `left`.
fn is_nearer(play: &Play, left: u32, room: &RoomKnowledge) -> Result<bool, Question> {
    if left == 1 || play.is_won() {
        return Ok(play.is_won());
    }
    let (puzzle, rules) = &play.remainder();
    Ok(room.recall(Subject { puzzle, rules }, Aim::Optimum)? == Fact::Exactly(left - 1))
}

/// Returns the first move on a shortest walk to a push that lowers the distance.
///
/// Where walks are free, no walk changes the distance. Heading for the nearest good push makes sure
/// that a player who follows the hints gets on.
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
