//! Tests of each optimizer by itself, on needlessly long solutions of small levels.

use strum::VariantArray;

use super::{Rearranger, Rerouter, Vicinity, VicinitySearch};
use crate::grid::{Cell, Direction};
use crate::model::Cost;
use crate::push::Objective;
use crate::push::floor::Mode;
use crate::push::multi::position::Push;
use crate::push::multi::pruning::Finds;
use crate::push::multi::reference::{
    Coverage, ReferenceState, SAMPLES, SampleLevel, in_a_turn, with_shared,
};
use crate::push::multi::search::{Search, SearchProgress, Turn};
use crate::push::tuning::vicinity::{WIDTHS, Width};
use crate::rng::SeededRng;
use crate::testing::rng;

/// The storage of a cell set for boards of up to 64 cells.
type Word = [u64; 1];
/// A function that starts one of the optimizers.
type Starter = fn(&mut Turn<Word>) -> Box<dyn Search<Word>>;

const REARRANGER: Starter = |turn| Box::new(Rearranger::new(turn).unwrap());
const REROUTER: Starter = |turn| Box::new(Rerouter::new(0, turn));

/// Returns a needlessly long solution of `sample`, which makes a random push now and then.
fn long_solution(sample: &SampleLevel, rng: &mut SeededRng) -> Vec<Push> {
    let distance = |state| sample.distance(Mode::Push, state);
    let mut state = sample.start;
    let mut pushes = Vec::new();
    while distance(state) != Some(0) {
        let strays = pushes.len() < 20 && rng.below(2) == 0;
        let mut moves = sample.moves(Mode::Push, state);
        moves.retain(|&(_, after)| {
            distance(after).is_some_and(|left| strays || Some(left) < distance(state))
        });
        let (push, after) = moves[rng.below(moves.len())];
        pushes.push(push);
        state = after;
    }
    pushes
}

/// Returns every position that `pushes` pass through, the start included. Panics unless they are
/// legal and solve the level.
fn play(sample: &SampleLevel, pushes: &[Push]) -> Vec<ReferenceState> {
    let mut states = vec![sample.start];
    for (index, &push) in pushes.iter().enumerate() {
        let mut moves = sample.moves(Mode::Push, states[index]).into_iter();
        let legal = moves.find(|&(other, _)| other == push);
        states.push(legal.expect("the push is legal").1);
    }
    assert_eq!(sample.distance(Mode::Push, states[pushes.len()]), Some(0));
    states
}

/// Runs an optimizer on the solution `pushes` until it is idle. Returns the best solution's cost,
/// with ties broken, before and after.
fn optimize(
    sample: &SampleLevel,
    pushes: Vec<Push>,
    objective: Objective,
    start: Starter,
) -> [Cost; 2] {
    let ranks = with_shared(&sample.board, objective, |shared, meter| {
        shared.offer(pushes, meter).unwrap();
        let before = shared.best_rank().unwrap();
        let finds = &mut Finds::default();
        let mut search = start(&mut Turn {
            shared,
            finds,
            meter,
        });
        while !search.is_idle(shared) {
            match search
                .step(&mut Turn {
                    shared,
                    finds,
                    meter,
                })
                .unwrap()
            {
                SearchProgress::Found(pushes) => {
                    play(sample, &pushes);
                    shared.offer(pushes, meter).unwrap();
                }
                SearchProgress::Going | SearchProgress::Idle => {}
                _ => panic!("an optimizer proves nothing"),
            }
            assert_eq!(search.lower_bound(), 0);
        }
        [before, shared.best_rank().unwrap()]
    });
    ranks.unwrap()
}

/// Runs an optimizer on every `stride`th sample, and asserts that it takes at least one far too
/// long solution all the way to the optimum.
fn assert_can_reach_the_optimum(start: Starter, stride: usize) {
    for objective in [Objective::Pushes, Objective::Moves] {
        let mut coverage = Coverage::default();
        for sample in SAMPLES.iter().step_by(stride) {
            let pushes = long_solution(sample, &mut rng(0));
            let [before, after] = optimize(sample, pushes, objective, start);
            let optimum = sample.optimum(objective, sample.start).unwrap();
            let is_far = before.first > optimum.first + 4;
            coverage.note("all the way", is_far && after.first == optimum.first);
        }
        coverage.assert_complete();
    }
}

#[test]
fn rearranging_gives_legal_and_shorter_solutions() {
    assert_can_reach_the_optimum(REARRANGER, 1);
}

#[test]
fn rerouting_gives_legal_and_shorter_solutions() {
    assert_can_reach_the_optimum(REROUTER, 4);
}

#[test]
fn narrow_vicinities_give_legal_and_shorter_solutions() {
    assert_can_reach_the_optimum(|_| Box::new(VicinitySearch::new(&WIDTHS[..2])), 1);
}

#[test]
fn a_vicinity_that_holds_every_position_gives_the_optimum_with_the_shortest_walks() {
    const ALL: Width = Width {
        strays: 7,
        radius: 30,
    };
    for &objective in Objective::VARIANTS {
        for sample in SAMPLES.iter() {
            let pushes = long_solution(sample, &mut rng(1));
            let start: Starter = |_| Box::new(VicinitySearch::new(&[ALL]));
            let [_, after] = optimize(sample, pushes, objective, start);
            let optimum = sample.optimum(objective.with_ties_broken(), sample.start);
            assert_eq!(Some(after), optimum, "{objective:?} {:?}", sample.board);
        }
    }
}

#[test]
fn a_vicinity_holds_its_solution_and_no_more_strays_than_it_may() {
    let mut coverage = Coverage::default();
    for (sample, &width) in SAMPLES.iter().zip(WIDTHS.iter().cycle()) {
        let pushes = long_solution(sample, &mut rng(2));
        let anchors = play(sample, &pushes);
        in_a_turn::<Word, _>(&sample.board, Objective::Pushes, |turn| {
            let room = &turn.shared.forward;
            let vicinity =
                Vicinity::new(room, &turn.shared.start, &pushes, width, turn.meter).unwrap();
            let mut allowed = |state| {
                let position = sample.position(state);
                let all = room.pushes(&position.boxes, &position.reach);
                let allowed = vicinity.restrict(room, &position.boxes, &all, turn.meter);
                allowed.unwrap().iter().collect::<Vec<_>>()
            };
            for (&anchor, push) in anchors.iter().zip(&pushes) {
                assert!(allowed(anchor).contains(push));
            }
            for state in sample.some_states(100) {
                let allowed = allowed(state);
                for (push, after) in sample.moves(Mode::Push, state) {
                    let strays =
                        |anchor: &ReferenceState| (after.boxes & !anchor.boxes).count_ones();
                    let fewest = anchors.iter().map(strays).min().unwrap() as usize;
                    assert!(fewest <= width.strays || !allowed.contains(&push));
                    coverage.note("too many strays", fewest > width.strays);
                }
            }
        });
    }
    coverage.assert_complete();
}

/// Returns the pushes given as pairs of a box's cell index and a direction.
fn pushes(list: &[(usize, Direction)]) -> Vec<Push> {
    let push = |&(cell, way): &(usize, Direction)| Push::new(Cell::new(cell), way);
    list.iter().map(push).collect()
}

#[test]
fn a_needless_round_trip_is_removed() {
    use Direction::{Left, Right};
    let level = SampleLevel::drawn(&["      ", "@$  . ", " $  . "]);
    let out = pushes(&[(7, Right), (8, Right), (13, Right), (9, Left)]);
    let home = pushes(&[(14, Right), (15, Right), (8, Right), (9, Right)]);
    let [_, after] = optimize(&level, [out, home].concat(), Objective::Pushes, REARRANGER);
    assert_eq!(after.first, 6);
}

#[test]
fn boxes_that_cross_swap_their_goals() {
    use Direction::{Down, Right, Up};
    let level = SampleLevel::drawn(&["     ", "@$ . ", " $ . ", "     "]);
    let down = pushes(&[(6, Right), (7, Right), (8, Down)]);
    let up = pushes(&[(11, Right), (12, Up), (7, Right)]);
    let [_, after] = optimize(&level, [down, up].concat(), Objective::Pushes, REROUTER);
    assert_eq!(after.first, 4);
}
