//! Tests that waste and penalties never raise a bound above the true fewest pushes.

use std::sync::LazyLock;

use super::PenaltySearch;
use super::group_search::GroupSearch;
use crate::grid::{Cell, CellSet, Words};
use crate::push::Objective;
use crate::push::floor::Mode;
use crate::push::multi::bounds::Waste;
use crate::push::multi::reference::{
    Coverage, ReferenceState, SAMPLES, SampleLevel, at_size_of, drawn_at_every_size, in_a_turn,
};
use crate::push::multi::search::{Search, SearchProgress, Turn};
use crate::testing::rng;

/// Two pairs of boxes in each other's way, at every size. Random levels seldom have two.
static TWO_CONFLICTS: LazyLock<Vec<SampleLevel>> = LazyLock::new(|| {
    drawn_at_every_size(&["##       ##", ".. $$@$$ ..", "##       ##", "###     ###"])
});

/// Runs `test` on every solvable position of `sample`, with its fewest pushes and the waste at the
/// prices of its own matching.
fn at_every_position<W: Words>(
    sample: &SampleLevel,
    mut test: impl FnMut(ReferenceState, u32, &Waste<W>, &mut Turn<W>),
) {
    in_a_turn(&sample.board, Objective::Pushes, |turn| {
        for state in sample.states() {
            if let Some(fewest) = sample.distance(Mode::Push, state) {
                let table = &turn.shared.forward.distances;
                let boxes = sample.position(state).boxes;
                let waste = Waste::new(table, &boxes, state.player, turn.meter);
                test(state, fewest, &waste.unwrap().unwrap(), turn);
            }
        }
    });
}

#[test]
fn a_solution_is_no_shorter_than_the_matching_and_its_waste() {
    let mut coverage = Coverage::default();
    for sample in SAMPLES.iter().chain(&*TWO_CONFLICTS) {
        at_size_of!(sample.board, |W| {
            at_every_position::<W>(sample, |start, fewest, waste, _| {
                let mut state = start;
                let mut pushing = 0;
                for left in (0..fewest).rev() {
                    let is_nearer =
                        |&(_, after): &_| sample.distance(Mode::Push, after) == Some(left);
                    let moves = sample.moves(Mode::Push, state);
                    let (push, after) = moves.into_iter().find(is_nearer).unwrap();
                    pushing += waste.of_push(push).unwrap();
                    state = after;
                }
                let total = waste.matching_bound + pushing;
                assert!(total <= fewest, "{:?}", sample.board_at(start));
                coverage.note("waste that closes the gap", pushing > 0 && total == fewest);
            })
        });
    }
    coverage.assert_complete();
}

#[test]
fn the_penalties_of_disjoint_groups_never_pass_the_fewest_pushes() {
    let mut coverage = Coverage::default();
    let mut rng = rng(0);
    for sample in SAMPLES.iter().chain(&*TWO_CONFLICTS) {
        at_size_of!(sample.board, |W| {
            at_every_position::<W>(sample, |state, fewest, waste, turn| {
                let mut cells: Vec<Cell> = sample.box_cells(state).collect();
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
            })
        });
    }
    coverage.assert_complete();
}

/// Returns the lower bound of a penalty search from `state`, before its first step and after up to
/// `steps` steps.
fn bounds<W: Words>(sample: &SampleLevel, state: ReferenceState, steps: usize) -> (u32, u32) {
    let search = |turn: &mut Turn<W>| {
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
                let (first, last) = at_size_of!(sample.board, |W| bounds::<W>(sample, state, 500));
                assert!(last <= fewest, "{:?}", sample.board_at(state));
                coverage.note("a wide gap closed", first + 4 < last && last == fewest);
            }
        }
    }
    coverage.assert_complete();
}

#[test]
fn two_boxes_side_by_side_cost_two_pushes_more() {
    for level in drawn_at_every_size(&["      ##", "@$$   ..", "      ##", "      ##"]) {
        let found = at_size_of!(level.board, |W| bounds::<W>(&level, level.start, 500));
        assert_eq!(found, (10, 12));
    }
}
