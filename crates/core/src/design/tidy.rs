//! Gives a designed room its finish: no idle floor, and no more walls than enclose it.

use std::ops::RangeInclusive;

use super::assessor::{Assessor, Draft};
use super::edits::connected;
use super::idle::idle_cells;
use crate::game::Puzzle;
use crate::grid::{Board, Cell, Spot, tile};
use crate::rng::SeededRng;
use crate::shapes::Shape;

/// The nodes for finding a room's idle cells.
const IDLE_NODES: u64 = 100_000;

/// The rows and columns of a room's floor, and of one ring of walls around it.
pub(super) struct Bounds {
    rows: RangeInclusive<usize>,
    columns: RangeInclusive<usize>,
}

impl Bounds {
    /// Returns the bounds of a board that has floor, and only walls at its edge.
    pub fn of_room(board: &Board) -> Self {
        let floor = || {
            board
                .all_cells()
                .filter(|&cell| board.cells[cell] != tile::WALL)
        };
        let span = |line_of: fn(Spot) -> usize| {
            let lines = || floor().map(|cell| line_of(board.spot(cell)));
            lines().min().unwrap_or(1) - 1..=lines().max().unwrap_or(1) + 1
        };
        Self {
            rows: span(|spot| spot.row),
            columns: span(|spot| spot.column),
        }
    }

    pub fn width(&self) -> usize {
        self.columns.end() + 1 - self.columns.start()
    }

    pub fn height(&self) -> usize {
        self.rows.end() + 1 - self.rows.start()
    }
}

/// Returns a walled draft that meets its order, with walls on as many of its idle cells as leave
/// that so, and cropped.
pub(super) fn tidied(mut draft: Draft, assessor: &mut Assessor, rng: &mut SeededRng) -> Puzzle {
    let order = assessor.order;
    let shortest = draft.outcome.solution().expect("a draft is solved");
    let mut idle = idle_cells(&draft.puzzle, shortest, IDLE_NODES, assessor.pool);
    assessor.count_nodes(idle.nodes);
    let count = idle.cells.len();
    for &cell in rng.draw(&mut idle.cells, count) {
        let before = &draft.puzzle.board;
        let Some(board) = walled_in(before, cell) else {
            continue;
        };
        if !order.allows(before, &board) || !order.shape.boxes.contains(&board.count(tile::PIECE)) {
            continue;
        }
        let puzzle = Puzzle {
            board,
            ..draft.puzzle
        };
        // Idle cells leave the pushes as they are, but may have made the level harder.
        if order.difficulty.is_none() {
            draft.puzzle = puzzle;
        } else if let Some(walled) = assessor
            .assess(puzzle, None)
            .filter(|it| it.miss.is_a_hit())
        {
            draft = walled;
        }
    }
    Puzzle {
        board: cropped(&draft.puzzle.board, &order.shape),
        ..draft.puzzle
    }
}

/// Returns `board` with a new wall on `cell`, or `None` if it has one or that shuts a piece in.
fn walled_in(board: &Board, cell: Cell) -> Option<Board> {
    let mut walled = board.clone();
    let was_open = std::mem::replace(&mut walled.cells[cell], tile::WALL) != tile::WALL;
    connected(was_open.then_some(walled)?)
}

/// Returns `board` without the rows and columns of wall that neither its room nor `shape` needs.
fn cropped(board: &Board, shape: &Shape) -> Board {
    let room = Bounds::of_room(board);
    let width = room.width().max(*shape.width.start());
    let height = room.height().max(*shape.height.start());
    let left = (board.width - width).min(*room.columns.start());
    let top = (board.height - height).min(*room.rows.start());
    Board::from_fn(width, height, |Spot { row, column }| {
        board.tile_at(Spot {
            row: top + row,
            column: left + column,
        })
    })
}

/// Returns a walled room as people draw it, without the outer walls that touch no floor. A board
/// that would shrink by that stays as it is.
pub fn outlined(board: &Board) -> Board {
    let room = Bounds::of_room(board);
    if (room.width(), room.height()) != (board.width, board.height) {
        return board.clone();
    }
    let around = |line: usize, lines: usize| line.saturating_sub(1)..(line + 2).min(lines);
    let thin = Board::from_fn(board.width, board.height, |Spot { row, column }| {
        let is_floor = |row, column| board.tile_at(Spot { row, column }) != tile::WALL;
        let touches_floor = around(row, board.height)
            .any(|row| around(column, board.width).any(|column| is_floor(row, column)));
        if touches_floor {
            tile::WALL
        } else {
            tile::FLOOR
        }
    });
    let outside = thin.outside();
    Board::from_fn(board.width, board.height, |spot| {
        match outside[board.cell(spot)] {
            true => tile::FLOOR,
            false => board.tile_at(spot),
        }
    })
}
