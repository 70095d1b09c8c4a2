//! The textbook methods. They are the oracles of the tests and the baselines of the benchmarks, so
//! they stay plain.

use std::collections::VecDeque;

use crate::grid::{Board, Cell, Direction, tile};

/// Returns, for each cell and direction, the neighbouring cell, or `None` if that is a wall or off
/// the board.
pub(super) fn neighbours(board: &Board) -> Vec<[Option<Cell>; 4]> {
    let open = |cell, way| {
        board
            .neighbour(cell, way)
            .filter(|&next| board.cells[next] != tile::WALL)
    };
    board
        .all_cells()
        .map(|cell| Direction::ALL.map(|way| open(cell, way)))
        .collect()
}

/// Returns the fewest pushes for a level with one box, or `None` if it has no solution. It relaxes
/// the costs of all pairs of player and box cells with a queue.
pub fn relax_one_box(board: &Board) -> Option<u32> {
    let size = board.cells.len();
    let next = neighbours(board);
    let index = |player: Cell, box_cell: Cell| player.index() * size + box_cell.index();
    let start = (board.find(tile::PLAYER)?, board.find(tile::PIECE)?);
    let mut pushes = vec![u32::MAX; size * size];
    let mut queued = vec![false; size * size];
    pushes[index(start.0, start.1)] = 0;
    let mut queue = VecDeque::from([start]);
    while let Some((player, box_cell)) = queue.pop_front() {
        queued[index(player, box_cell)] = false;
        for (way, &step) in next[player].iter().enumerate() {
            let Some(step) = step else { continue };
            let Some(landed) = (if step == box_cell {
                next[box_cell][way]
            } else {
                Some(box_cell)
            }) else {
                continue;
            };
            let cost = pushes[index(player, box_cell)] + u32::from(step == box_cell);
            let state = index(step, landed);
            if cost < pushes[state] {
                pushes[state] = cost;
                if !std::mem::replace(&mut queued[state], true) {
                    queue.push_back((step, landed));
                }
            }
        }
    }
    let goal = board.find(tile::GOAL)?;
    board
        .all_cells()
        .map(|player| pushes[index(player, goal)])
        .min()
        .filter(|&cost| cost != u32::MAX)
}

/// Returns the best cost under `objective`, or `None` if the level has no solution. It is a
/// uniform-cost search over single steps, with no pruning at all.
pub fn uniform_cost(board: &Board, objective: super::Objective) -> Option<crate::model::Cost> {
    use std::cmp::Reverse;

    let next = neighbours(board);
    let start = (
        board.find(tile::PLAYER)?,
        board.positions(tile::PIECE).collect::<Vec<_>>(),
    );
    let mut closed = hashbrown::HashSet::new();
    let mut open =
        std::collections::BinaryHeap::from([Reverse((objective.cost(0, 0), 0, 0, start))]);
    while let Some(Reverse((cost, pushes, moves, (player, boxes)))) = open.pop() {
        if boxes
            .iter()
            .all(|&cell| board.cells[cell] & tile::GOAL != 0)
        {
            return Some(cost);
        }
        if !closed.insert((player, boxes.clone())) {
            continue;
        }
        for (way, &step) in next[player].iter().enumerate() {
            let Some(step) = step else { continue };
            let mut boxes = boxes.clone();
            let mut pushes = pushes;
            if let Ok(pushed) = boxes.binary_search(&step) {
                let Some(beyond) = next[step][way].filter(|cell| !boxes.contains(cell)) else {
                    continue;
                };
                boxes[pushed] = beyond;
                boxes.sort_unstable();
                pushes += 1;
            }
            let state = (step, boxes);
            if !closed.contains(&state) {
                open.push(Reverse((
                    objective.cost(pushes, moves + 1),
                    pushes,
                    moves + 1,
                    state,
                )));
            }
        }
    }
    None
}
