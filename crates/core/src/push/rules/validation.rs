//! The checks that a board is a well-formed level of push.

use crate::grid::{Board, Cell, Direction, tile};
use crate::model::{Fault, Reason};
use crate::push::canonical::reaches_edge;

/// The most boxes that a valid level may have.
pub const MAX_BOXES: usize = 50_000;

/// Whether the edge of a board counts as a wall, or the board must enclose the player with walls of
/// its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Border {
    /// The edge is a wall, as in digit grids and letter mazes.
    #[default]
    Implied,
    /// The board must draw its own walls, as in XSB.
    Drawn,
}

/// Checks that a push board has one player, from 1 to [`MAX_BOXES`] boxes, as many goals as boxes,
/// and closed walls if its border must be drawn.
pub fn validate(board: &Board, border: Border) -> Result<(), Box<Fault>> {
    let players = board.count(tile::PLAYER);
    let boxes = board.count(tile::PIECE);
    let goals = board.count(tile::GOAL);
    if boxes > MAX_BOXES {
        return Err(Fault::new(
            Reason::TooLarge,
            format!("expected at most {MAX_BOXES} boxes, found {boxes}"),
        ));
    }
    if players != 1 {
        let message = format!("expected one player, found {players}");
        return Err(match board.positions(tile::PLAYER).nth(1) {
            Some(second) => Fault::new(Reason::ManyPlayers, message).at(board.spot(second)),
            None => Fault::new(Reason::NoPlayer, message),
        });
    }
    // A gap in the wall is reported first, since a lost row or wall often takes a box or a goal
    // with it.
    if border == Border::Drawn && reaches_edge(board) {
        let message = "expected walls all around the player, found a gap";
        return Err(Fault::new(Reason::OpenWall, message).at(board.spot(gap(board))));
    }
    if boxes == 0 {
        return Err(Fault::new(
            Reason::NoBoxes,
            "expected at least one box, found none",
        ));
    }
    if boxes != goals {
        let message =
            format!("expected as many goals as boxes, found boxes: {boxes}, goals: {goals}");
        return Err(Fault::new(Reason::CountMismatch, message));
    }
    Ok(())
}

/// Returns the cell to report as the gap in the outer wall: where the player's shortest way off the
/// board first passes the outermost wall of a row or column.
fn gap(board: &Board) -> Cell {
    let start = board.find(tile::PLAYER).unwrap_or_default();
    let mut came_from = vec![None; board.cells.len()];
    came_from[start] = Some(start);
    let mut queue = std::collections::VecDeque::from([start]);
    let is_open = |cell: Cell| board.cells[cell] != tile::WALL;
    let mut cell = start;
    'search: while let Some(next) = queue.pop_front() {
        cell = next;
        for direction in Direction::ALL {
            let Some(beside) = board.neighbour(cell, direction) else {
                break 'search;
            };
            if is_open(beside) && came_from[beside].is_none() {
                came_from[beside] = Some(cell);
                queue.push_back(beside);
            }
        }
    }
    let sees_edge = |cell: Cell, direction| {
        std::iter::successors(Some(cell), |&cell| board.neighbour(cell, direction)).all(is_open)
    };
    let is_outside = |cell: Cell| {
        Direction::ALL
            .into_iter()
            .filter(|&way| sees_edge(cell, way))
            .count()
            > 1
    };
    while cell != start && is_outside(cell) {
        cell = came_from[cell].unwrap_or(start);
    }
    cell
}
