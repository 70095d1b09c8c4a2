//! Tests of the lower bounds against the true distances of small levels.

use std::iter::zip;
use std::sync::Arc;

use super::{DistanceTable, Matching, WalkBound};
use crate::grid::{Board, Cell, CellSet, Direction, Words, tile};
use crate::model::Cost;
use crate::push::Objective;
use crate::push::distances::UNREACHABLE;
use crate::push::floor::Mode;
use crate::push::multi::position::Push;
use crate::push::multi::reference::{
    Coverage, ReferenceState, SAMPLES, SampleLevel, at_size_of, in_a_turn,
};
use crate::push::multi::search::Turn;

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

/// Asserts, at many positions of `sample`, that the matching is the cheapest one, is no more than
/// the true distance, and falls by at most one with a move.
fn assert_matching_is_right<W: Words>(sample: &SampleLevel, mode: Mode, turn: &mut Turn<W>) {
    let table = &turn.shared.room(mode).distances;
    let mut matching = Matching::new(table);
    let mut measure = |state| {
        let position = sample.position::<W>(state);
        matching.measure(&position.boxes, position.player(), turn.meter)
    };
    for state in sample.some_states(300) {
        let row = |cell| table.distances.row(table.sides.facing(cell, state.player));
        let rows: Vec<_> = sample.box_cells(state).map(row).collect();
        let bound = measure(state);
        assert_eq!(
            bound,
            cheapest_assignment(&rows, u32::MAX),
            "{:?}",
            sample.board_at(state)
        );
        let is_at_most = |limit| bound.is_some_and(|bound| bound <= limit);
        assert!(sample.distance(mode, state).is_none_or(is_at_most));
        for (_, after) in sample.moves(mode, state) {
            assert!(measure(after).is_none_or(|next| is_at_most(next + 1)));
        }
    }
}

/// BAE* is only correct with a consistent bound.
#[test]
fn the_matching_is_the_cheapest_and_is_consistent() {
    for sample in SAMPLES.iter() {
        for mode in [Mode::Push, Mode::Pull] {
            let ran = at_size_of!(sample.board, |W| {
                in_a_turn::<W, _>(&sample.board, Objective::Pushes, |turn| {
                    assert_matching_is_right(sample, mode, turn)
                })
            });
            assert!(ran.is_some(), "every sample can be solved");
        }
    }
}

/// Returns the walk bound of each of `states`.
fn walk_bounds<W: Words>(sample: &SampleLevel, states: &[ReferenceState]) -> Vec<u32> {
    let claims = in_a_turn::<W, _>(&sample.board, Objective::Moves, |turn| {
        let bound = WalkBound::new(&turn.shared.forward, turn.meter).unwrap();
        let claim = |&state: &ReferenceState| {
            let boxes = sample.position::<W>(state).boxes;
            bound.steps(bound.remaining(&boxes), state.player)
        };
        states.iter().map(claim).collect()
    });
    claims.expect("every sample can be solved")
}

#[test]
fn the_walk_bound_never_passes_the_fewest_steps() {
    let mut coverage = Coverage::default();
    for sample in SAMPLES.iter().step_by(2) {
        let mut costs = sample.costs(|pushes, moves| Cost::new(moves - pushes, pushes));
        // A solution ends with a push, so a solved position is never asked about.
        costs.retain(|_, steps| steps.second > 0);
        let states: Vec<_> = costs.keys().copied().collect();
        let claims = at_size_of!(sample.board, |W| walk_bounds::<W>(sample, &states));
        for (state, claim) in zip(states, claims) {
            let steps = costs[&state];
            assert!(
                claim <= steps.first,
                "{claim} against {steps:?}: {:?}",
                sample.board_at(state)
            );
            coverage.note("an exact bound", claim > 1 && claim == steps.first);
        }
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
