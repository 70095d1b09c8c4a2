//! Tests of the pitfalls along a solution against the plain player and the reference solver.

use std::collections::BTreeSet;

use super::plain_player::PlainPlayer;
use super::puzzle_of;
use crate::game::{Puzzle, Rules};
use crate::grid::Direction;
use crate::model::{Pitfalls, Solution};
use crate::push::floor::Mode;
use crate::push::multi::position::Push;
use crate::push::multi::reference::{Coverage, SAMPLES, SampleLevel};
use crate::search::Limits;
use crate::testing::{solve, with_meter};

/// A pitfall's step, its losing pushes and their chance.
type PlainPitfall = (u32, BTreeSet<Push>, f64);

/// Returns the pitfalls along `solution`, from the reference solver's table of all positions.
fn plain_pitfalls(level: &SampleLevel, solution: &Solution) -> Vec<PlainPitfall> {
    let plain = PlainPlayer::new(level);
    let mut pitfalls = Vec::new();
    let mut state = plain.start;
    let mut player = level.start.player;
    let mut after_last_push = 0;
    for (step, &letter) in (1..).zip(&solution.letters) {
        let direction = Direction::from_letter(letter).unwrap();
        player = level.board.neighbour(player, direction).unwrap();
        if letter.is_ascii_lowercase() {
            continue;
        }
        let (_, choices) = &plain.positions[&state];
        let weight = |bound: u32| (-0.5 * f64::from(bound)).exp();
        let total: f64 = choices.iter().map(|it| weight(it.2)).sum();
        let is_lost = |state| level.distance(Mode::Push, state).is_none();
        let losing = choices.iter().filter(|it| is_lost(it.1));
        let chance = losing.clone().map(|it| weight(it.2) / total).sum();
        pitfalls.push((after_last_push, losing.map(|it| it.0).collect(), chance));

        let own = Push::new(player, direction);
        state = choices.iter().find(|it| it.0 == own).unwrap().1;
        after_last_push = step;
    }
    pitfalls.retain(|it: &PlainPitfall| !it.1.is_empty());
    pitfalls
}

fn found_within(nodes: u64, puzzle: &Puzzle, solution: &Solution) -> Pitfalls {
    let limits = Limits {
        time: None,
        nodes: Some(nodes),
    };
    let rules = &Rules::default();
    with_meter(limits, |meter| puzzle.pitfalls(rules, solution, meter))
}

#[test]
fn pitfalls_are_those_of_a_plain_player_and_a_limit_only_leaves_some_out() {
    let mut coverage = Coverage::default();
    for level in SAMPLES.iter().step_by(2) {
        let puzzle = puzzle_of(level);
        let solution = solve(&puzzle, &Rules::default()).solution.unwrap();
        let expected = plain_pitfalls(level, &solution);
        for nodes in [5, 20, 80, 1_000_000] {
            let Pitfalls { found, is_complete } = found_within(nodes, &puzzle, &solution);
            assert!(is_complete || nodes < 1_000_000, "{:?}", level.board);
            assert!(!is_complete || found.len() == expected.len());
            for pitfall in &found {
                let (_, losing, chance) = expected.iter().find(|it| it.0 == pitfall.step).unwrap();
                let pushes = pitfall.moves.iter();
                let pushes = BTreeSet::from_iter(pushes.map(|it| Push::new(it.from, it.direction)));
                assert!(pushes.is_subset(losing), "{:?}", level.board);
                let is_exact = (f64::from(pitfall.chance) - chance).abs() < 1e-4;
                assert!(!is_complete || (pushes == *losing && is_exact));
            }
            coverage.note("cut short after a find", !is_complete && !found.is_empty());
        }
        coverage.note("no pitfall", expected.is_empty());
        coverage.note("several losses", expected.iter().any(|it| it.1.len() > 1));
        coverage.note_size(&level.board);
    }
    coverage.assert_complete();
}
