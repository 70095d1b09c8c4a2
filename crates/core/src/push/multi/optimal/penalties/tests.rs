//! Tests that waste and penalties never raise a bound above the true fewest pushes.

use super::PenaltySearch;
use super::group_search::GroupSearch;
use crate::grid::{Cell, CellSet};
use crate::push::Objective;
use crate::push::floor::Mode;
use crate::push::multi::bounds::Waste;
use crate::push::multi::reference::{Coverage, ReferenceState, SAMPLES, SampleLevel, in_a_turn};
use crate::push::multi::search::{Search, SearchProgress, Turn};
use crate::testing::rng;

type Word = [u64; 1];

/// Runs `test` on every solvable position, with its fewest pushes and the waste at the prices of
/// its own matching.
fn at_every_position(
    mut test: impl FnMut(&SampleLevel, ReferenceState, u32, &Waste<Word>, &mut Turn<Word>),
) {
    let two_conflicts =
        SampleLevel::drawn(&["##       ##", ".. $$@$$ ..", "##       ##", "###     ###"]);
    for sample in SAMPLES.iter().chain([&two_conflicts]) {
        in_a_turn::<Word, _>(&sample.board, Objective::Pushes, |turn| {
            for state in sample.states() {
                if let Some(fewest) = sample.distance(Mode::Push, state) {
                    let table = &turn.shared.forward.distances;
                    let boxes = sample.position(state).boxes;
                    let waste = Waste::new(table, &boxes, state.player, turn.meter);
                    test(sample, state, fewest, &waste.unwrap().unwrap(), turn);
                }
            }
        });
    }
}

#[test]
fn a_solution_is_no_shorter_than_the_matching_and_its_waste() {
    let mut coverage = Coverage::default();
    at_every_position(|sample, start, fewest, waste, _| {
        let mut state = start;
        let mut pushing = 0;
        for left in (0..fewest).rev() {
            let is_nearer = |&(_, after): &_| sample.distance(Mode::Push, after) == Some(left);
            let moves = sample.moves(Mode::Push, state);
            let (push, after) = moves.into_iter().find(is_nearer).unwrap();
            pushing += waste.of_push(push).unwrap();
            state = after;
        }
        let total = waste.matching_bound + pushing;
        assert!(total <= fewest, "{:?}", sample.board_at(start));
        coverage.note("waste that closes the gap", pushing > 0 && total == fewest);
    });
    coverage.assert_complete();
}

#[test]
fn the_penalties_of_disjoint_groups_never_pass_the_fewest_pushes() {
    let mut coverage = Coverage::default();
    let mut rng = rng(0);
    at_every_position(|sample, state, fewest, waste, turn| {
        let mut cells: Vec<Cell> = state.box_cells().collect();
        let count = rng.among(&(1..=cells.len()));
        if rng.below(2) == 0 {
            rng.draw(&mut cells, count);
        } else {
            // Boxes that are in each other's way then mostly stay together.
            cells.sort_by_key(|cell| cell.index() % sample.board.width);
        }
        let penalties = [&cells[..count], &cells[count..]].map(|cells| {
            let group = CellSet::of(sample.board.cells.len(), cells.iter().copied());
            let mut search = GroupSearch::new(group, state.player, waste, turn).unwrap();
            while search.step(waste, turn).unwrap() {}
            search.lower_bound()
        });
        let bound = waste.matching_bound + penalties[0] + penalties[1];
        assert!(bound <= fewest, "{cells:?} {:?}", sample.board_at(state));
        let both_count = penalties.iter().all(|&penalty| penalty > 0);
        coverage.note("two that close the gap", both_count && bound == fewest);
    });
    coverage.assert_complete();
}

/// Returns the lower bound of a penalty search from `state`, before its first step and after up to
/// `steps` steps.
fn bounds(sample: &SampleLevel, state: ReferenceState, steps: usize) -> (u32, u32) {
    let search = |turn: &mut Turn<Word>| {
        let mut search = PenaltySearch::new(0, turn).unwrap();
        let first = search.lower_bound();
        for _ in 0..steps {
            let before = search.lower_bound();
            if matches!(search.step(turn).unwrap(), SearchProgress::GaveUp) {
                break;
            }
            assert!(search.lower_bound() >= before);
        }
        (first, search.lower_bound())
    };
    in_a_turn(&sample.board_at(state), Objective::Pushes, search).unwrap()
}

#[test]
fn the_groups_that_are_chosen_never_pass_the_fewest_pushes() {
    let mut coverage = Coverage::default();
    for sample in SAMPLES.iter() {
        for state in sample.some_states(10).chain([sample.start]) {
            if let Some(fewest) = sample.distance(Mode::Push, state) {
                let (first, last) = bounds(sample, state, 500);
                assert!(last <= fewest, "{:?}", sample.board_at(state));
                coverage.note("a wide gap closed", first + 4 < last && last == fewest);
            }
        }
    }
    coverage.assert_complete();
}

#[test]
fn two_boxes_side_by_side_cost_two_pushes_more() {
    let level = SampleLevel::drawn(&["      ##", "@$$   ..", "      ##", "      ##"]);
    assert_eq!(bounds(&level, level.start, 500), (10, 12));
}
