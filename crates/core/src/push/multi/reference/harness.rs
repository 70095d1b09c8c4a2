//! The setting in which a test runs one part of the engine by itself.

use crate::grid::{Board, Direction, Words, tile};
use crate::model::Cost;
use crate::push::multi::pruning::Finds;
use crate::push::multi::room::{FloorPlan, Room};
use crate::push::multi::search::Turn;
use crate::push::multi::shared::Shared;
use crate::push::{Objective, replay};
use crate::search::{Limits, Meter};
use crate::testing::with_meter;

/// Runs `test` with the shared state that a portfolio on this board begins with. Returns `None`,
/// without running it, if a box stands on a dead cell.
pub fn with_shared<W: Words, T>(
    board: &Board,
    objective: Objective,
    test: impl FnOnce(&mut Shared<W>, &mut Meter) -> T,
) -> Option<T> {
    with_meter(Limits::default(), |meter| {
        let plan = FloorPlan::of(board);
        let start = plan.start(board, board.find(tile::PLAYER).unwrap())?;
        let forward = Room::new(plan, meter).unwrap();
        let shared = &mut Shared::new(forward, start, objective);
        shared.add_backward_room(meter).unwrap();
        Some(test(shared, meter))
    })
}

/// Runs `test` with a new [`Turn`] on this board, as a member of a portfolio would get. Returns
/// `None`, without running it, if a box stands on a dead cell.
pub fn in_a_turn<W: Words, T>(
    board: &Board,
    objective: Objective,
    test: impl FnOnce(&mut Turn<W>) -> T,
) -> Option<T> {
    with_shared(board, objective, |shared, meter| {
        test(&mut Turn {
            shared,
            finds: &mut Finds::default(),
            meter,
        })
    })
}

/// Returns the cost of `moves` under `objective`. Panics unless they solve the board.
pub fn cost_of(board: &Board, objective: Objective, moves: &[Direction]) -> Cost {
    let solution = replay(board, moves).unwrap();
    objective.cost(solution.pushes().unwrap(), solution.moves())
}
