//! Tests of the lower bounds against the true distances of small levels.

use std::sync::Arc;

use super::{DistanceTable, Matching, WalkBound};
use crate::grid::{Board, Cell, CellSet, Direction, tile};
use crate::model::Cost;
use crate::push::Objective;
use crate::push::distances::UNREACHABLE;
use crate::push::floor::Mode;
use crate::push::multi::position::Push;
use crate::push::multi::reference::{Coverage, SAMPLES, in_a_turn};

/// Returns the least cost of giving each row a column of its own, by trying every way.
/// `free_columns` is a bit mask. Returns `None` if there is no way.
fn cheapest_assignment(rows: &[&[i32]], free_columns: u32) -> Option<u32> {
    let Some((row, others)) = rows.split_first() else {
        return Some(0);
    };
    let columns = (0..row.len())
        .filter(|&column| free_columns >> column & 1 == 1 && row[column] != UNREACHABLE);
    let total = |column: usize| {
        Some(row[column] as u32 + cheapest_assignment(others, free_columns ^ 1 << column)?)
    };
    columns.filter_map(total).min()
}

/// BAE* is only correct with a consistent bound.
#[test]
fn the_matching_is_the_cheapest_and_is_consistent() {
    for sample in SAMPLES.iter() {
        in_a_turn::<[u64; 1], _>(&sample.board, Objective::Pushes, |turn| {
            let forward = &turn.shared.forward;

            for table in [&forward.distances, &turn.shared.room(Mode::Pull).distances] {
                let mut matching = Matching::new(table);
                for state in sample.some_states(300) {
                    let row = |cell| table.distances.row(table.sides.facing(cell, state.player));
                    let rows: Vec<_> = state.box_cells().map(row).collect();
                    let mut measure = |state| {
                        let position = sample.position(state);
                        matching.measure(&position.boxes, position.player(), turn.meter)
                    };
                    let bound = measure(state);
                    assert_eq!(
                        bound,
                        cheapest_assignment(&rows, u32::MAX),
                        "{:?}",
                        sample.board_at(state)
                    );
                    assert!(
                        sample
                            .distance(table.mode, state)
                            .is_none_or(|truth| bound.is_some_and(|bound| bound <= truth))
                    );
                    for (_, after) in sample.moves(table.mode, state) {
                        let next = measure(after);
                        assert!(
                            next.is_none_or(|next| bound.is_some_and(|bound| bound <= next + 1))
                        );
                    }
                }
            }
        });
    }
}

#[test]
fn the_walk_bound_never_passes_the_fewest_steps() {
    let mut coverage = Coverage::default();
    for sample in SAMPLES.iter().step_by(2) {
        in_a_turn::<[u64; 1], _>(&sample.board, Objective::Moves, |turn| {
            let bound = WalkBound::new(&turn.shared.forward, turn.meter).unwrap();
            for (state, steps) in sample.costs(|pushes, moves| Cost::new(moves - pushes, pushes)) {
                // A solution ends with a push, so a solved position is never asked about.
                if steps.second > 0 {
                    let boxes = sample.position::<[u64; 1]>(state).boxes;
                    let claim = bound.steps(bound.remaining(&boxes), state.player);
                    assert!(
                        claim <= steps.first,
                        "{claim} against {steps:?}: {:?}",
                        sample.board_at(state)
                    );
                    coverage.note("an exact bound", claim > 1 && claim == steps.first);
                }
            }
        });
    }
    coverage.assert_complete();
}

#[test]
fn a_huge_sum_of_distances_is_not_taken_for_a_deadlock() {
    const SIDE: usize = 1700;
    let mut board = Board::filled(SIDE, SIDE, tile::FLOOR);
    board.cells[0] = tile::PLAYER;
    for number in 0..60_000 {
        let cell = (1 + number / 224) * SIDE + 1 + number % 224 * 2;
        board.cells[cell] = tile::PIECE;
        board.cells[SIDE * SIDE - 1 - cell] = tile::GOAL;
    }
    let bounds = crate::testing::with_meter(Default::default(), |meter| {
        let floor = crate::push::floor::Floor::<Box<[u64]>>::of_board(&board);
        let [boxes, goals]: [CellSet<_>; 2] =
            [tile::PIECE, tile::GOAL].map(|flag| floor.cells_with(&board, flag));
        let table = DistanceTable::new(&floor, Mode::Push, &goals, None, meter).unwrap();
        let mut matching = Matching::new(&Arc::new(table));
        let bound = matching.measure(&boxes, Cell::new(0), meter);
        bound.zip(matching.after(Push::new(Cell::new(SIDE + 1), Direction::Right)))
    });
    assert!(
        bounds.is_some_and(|(before, after)| before > 50_000_000 && after.abs_diff(before) <= 1)
    );
}
