//! The best start for given walls and goals: the position that is farthest from being solved
//! (Taylor and Parberry, 2011).

use super::{GoalTable, Objective};
use crate::grid::{Board, tile};
use crate::rng::SeededRng;
use crate::search::{Meter, Work};

/// What a start must be like.
#[derive(Clone, Copy)]
pub struct StartLimits {
    pub max_pushes: u32,
    /// Whether the player may stand on a goal, which a digit grid cannot show.
    pub allows_player_on_goal: bool,
    /// The most nodes that the room's table may be expected to take.
    pub max_nodes: u64,
}

/// Returns `room`, whose floor must be connected, with the boxes and the player of a start that
/// takes as many pushes as `limits` allow, and those pushes. Returns `None` if the room has too
/// many positions.
pub fn farthest_start(
    room: &Board,
    limits: StartLimits,
    rng: &mut SeededRng,
    meter: &mut Meter,
) -> Option<(Board, u32)> {
    let max_work = Work::nodes(limits.max_nodes);
    let mut table = GoalTable::new(room, Objective::Pushes, max_work, meter).ok()??;
    while !table.is_whole() {
        table.grow(meter).ok()?;
    }
    let may_stand = |cell| limits.allows_player_on_goal || room.cells[cell] & tile::GOAL == 0;
    let (boxes, player, pushes) = table.farthest(limits.max_pushes, may_stand, rng)?;
    let mut board = room.clone();
    board.cells[player] |= tile::PLAYER;
    for cell in boxes {
        board.cells[cell] |= tile::PIECE;
    }
    Some((board, pushes))
}
