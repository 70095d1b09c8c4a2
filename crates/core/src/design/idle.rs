//! Finds the cells of a push level that its fewest pushes can do without.
//!
//! A new wall only takes solutions away. So a cell that is needed stays needed when more cells are
//! walled in, and one pass over the cells finds a set to which no further cell can be added.

use crate::game::{Puzzle, Rules, solve_guarded};
use crate::grid::{Board, Cell, Direction, tile};
use crate::model::{Solution, Status};
use crate::push::Border;
use crate::search::{Aim, Limits, MemoryPool, Meter};

/// One search may use this part of all the work, so that a hard cell leaves some for the others.
const SHARES_OF_THE_WORK: u64 = 10;
/// Setting up a search counts as one node for this many cells of the board.
const CELLS_PER_NODE: usize = 10;

/// Empty floor, and boxes on goals, that can all be walls without changing the fewest pushes.
#[derive(Clone, Debug, Default)]
pub struct IdleCells {
    /// The cells, in reading order.
    pub cells: Vec<Cell>,
    /// Whether the work ran out, so that further cells may be idle too.
    pub is_cut_short: bool,
    /// The nodes that the searches used.
    pub nodes: u64,
}

/// Returns the idle cells of a push level, within about `max_nodes`. `shortest` must be a solution
/// with the fewest pushes, and have at least one.
pub fn idle_cells(
    puzzle: &Puzzle,
    shortest: &Solution,
    max_nodes: u64,
    pool: &MemoryPool,
) -> IdleCells {
    let board = &puzzle.board;
    let outside = (puzzle.border == Border::Drawn).then(|| board.outside());
    let may_be_idle = |&cell: &Cell| {
        [tile::FLOOR, tile::PIECE | tile::GOAL].contains(&board.cells[cell])
            && outside.as_ref().is_none_or(|outside| !outside[cell])
    };
    let candidates = Vec::from_iter(board.all_cells().filter(may_be_idle));
    let fewest = shortest.pushes();

    let mut idle = IdleCells::default();
    let mut walled = puzzle.clone();
    wall_in_untouched(&mut walled.board, &candidates, shortest);
    for &cell in &candidates {
        if walled.board.cells[cell] == tile::WALL {
            continue;
        } else if idle.nodes >= max_nodes {
            idle.is_cut_short = true;
            break;
        }
        let mut trial = walled.clone();
        trial.board.cells[cell] = tile::WALL;
        let limits = Limits {
            time: None,
            nodes: Some(max_nodes / SHARES_OF_THE_WORK),
        };
        let meter = &mut Meter::new(limits, pool);
        let outcome = solve_guarded(&trial, &Rules::default(), Aim::Optimum, None, meter).outcome;
        idle.nodes += outcome.nodes + (board.cells.len() / CELLS_PER_NODE) as u64;
        if let Some(solution) = outcome.solution().filter(|it| it.pushes() == fewest) {
            wall_in_untouched(&mut walled.board, &candidates, solution);
        } else {
            let is_needed =
                outcome.status == Status::Unsolvable || Some(outcome.lower_bound) > fewest;
            idle.is_cut_short |= !is_needed;
        }
    }
    idle.cells = candidates;
    idle.cells
        .retain(|&cell| walled.board.cells[cell] == tile::WALL);
    idle
}

/// Puts a wall on each of the `candidates` that neither the player nor a box enters in `solution`.
fn wall_in_untouched(board: &mut Board, candidates: &[Cell], solution: &Solution) {
    let mut is_touched = vec![false; board.cells.len()];
    let mut player = board.find(tile::PLAYER).expect("the level is valid");
    for &letter in &solution.letters {
        let direction = Direction::from_letter(letter).expect("the solution has been replayed");
        let step = direction.offset(board.width);
        player = player.offset(step);
        is_touched[player] = true;
        if letter.is_ascii_uppercase() {
            is_touched[player.offset(step)] = true;
        }
    }
    for &cell in candidates.iter().filter(|&&cell| !is_touched[cell]) {
        board.cells[cell] = tile::WALL;
    }
}
