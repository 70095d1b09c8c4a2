//! Tests of the push searches against the textbook solvers, and of fingerprints and difficulty.

use hashbrown::HashMap;
use strum::VariantArray;

use super::canonical::Canonical;
use super::textbook::{relax_one_box, uniform_cost};
use super::{Objective, one_box};
use crate::game::{Game, Puzzle, Rules};
use crate::grid::{Board, tile};
use crate::model::{Reason, Status};
use crate::search::{Limits, Verdict};
use crate::testing::{grids, puzzle, rate, rooms, solve, solve_within, turned, with_meter};

fn rules(objective: Objective) -> Rules {
    Rules {
        objective,
        ..Rules::default()
    }
}

/// Asserts that the search and the textbook solver find the same cost under each objective.
fn assert_optimal_under_every_objective(puzzle: &Puzzle) {
    for objective in Objective::VARIANTS.iter().copied() {
        let outcome = solve(puzzle, &rules(objective));
        assert!(outcome.is_decided());
        let cost = outcome
            .solution()
            .map(|solution| rules(objective).cost(solution));
        assert_eq!(
            cost,
            uniform_cost(&puzzle.board, objective),
            "{objective:?} {puzzle:?}"
        );
    }
}

#[test]
fn one_box_agrees_with_relaxation_at_any_size() {
    let sizes = [
        (1..=8, 1..=8, 6000),
        (9..=16, 5..=16, 300),
        (50..=70, 1..=3, 100),
    ];
    for puzzle in sizes
        .into_iter()
        .flat_map(|(width, height, count)| grids(Game::Push, width, height, count))
    {
        let expected = relax_one_box(&puzzle.board);
        assert_eq!(
            solve(&puzzle, &Rules::default()).optimal(),
            expected,
            "{puzzle:?}"
        );
        assert_eq!(
            with_meter(Limits::default(), |meter| super::fewest_pushes(
                &puzzle.board,
                meter
            )),
            Ok(expected),
            "{puzzle:?}"
        );
    }
}

#[test]
fn the_linear_search_agrees_with_relaxation_on_small_boards_too() {
    for puzzle in grids(Game::Push, 2..=8, 2..=8, 2000) {
        let Canonical {
            oriented,
            has_strays: false,
            ..
        } = Canonical::new(&puzzle.board)
        else {
            continue;
        };
        let verdict = with_meter(Limits::default(), |meter| {
            one_box::search(
                &oriented.board,
                oriented.marked,
                Objective::Pushes,
                &mut None,
                meter,
            )
        });
        let pushes = match verdict {
            Verdict::Optimal(mut moves) => {
                oriented.turn_back(&mut moves);
                super::replay(&puzzle.board, &moves).unwrap().pushes()
            }
            _ => None,
        };
        assert_eq!(pushes, relax_one_box(&puzzle.board));
    }
}

#[test]
fn one_box_is_optimal_under_every_objective() {
    grids(Game::Push, 2..=9, 2..=9, 300)
        .for_each(|puzzle| assert_optimal_under_every_objective(&puzzle));
}

#[test]
fn many_boxes_are_optimal_under_every_objective() {
    rooms(5..=7, 2..=3, 400)
        .chain(rooms(6..=6, 4..=6, 100))
        .for_each(|puzzle| assert_optimal_under_every_objective(&puzzle));
}

#[test]
fn a_limit_is_never_a_verdict() {
    let mut stopped = 0;
    for (index, puzzle) in rooms(6..=8, 2..=5, 600).enumerate() {
        let rules = rules(Objective::VARIANTS[index % 4]);
        let truth = solve(&puzzle, &rules);
        let cut = solve_within(
            &puzzle,
            &rules,
            Limits {
                time: None,
                nodes: Some(index as u64 % 50),
            },
        );
        if cut.is_decided() {
            assert_eq!(
                (cut.status, cut.solution, cut.nodes),
                (truth.status, truth.solution, truth.nodes)
            );
        } else {
            stopped += 1;
            assert_eq!(cut.reason, Some(Reason::NodeLimit));
            assert!(
                truth
                    .optimal()
                    .is_none_or(|optimal| cut.lower_bound <= optimal),
                "{puzzle:?}"
            );
        }
    }
    assert!(stopped > 100);
}

#[test]
fn unsolvable_levels_name_a_cheap_cause() {
    for (board, reason) in [
        ("#####\n#$ .#\n# @ #\n#####", Reason::DeadBox),
        ("#########\n#@$.#$ .#\n#########", Reason::SealedBox),
        ("########\n#@$$ ..#\n########", Reason::NoRoute),
    ] {
        let puzzle = puzzle(board);
        let outcome = solve(&puzzle, &Rules::default());
        assert_eq!(
            (outcome.status, outcome.reason),
            (Status::Unsolvable, Some(reason))
        );
    }
}

#[test]
fn a_long_corridor_needs_no_deep_recursion() {
    let mut board = Board::filled(301, 301, tile::FLOOR);
    for row in (1..301).step_by(2) {
        board.cells[row * 301..][..301].fill(tile::WALL);
        board.cells[row * 301 + if row % 4 == 1 { 300 } else { 0 }] = tile::FLOOR;
    }
    (board.cells[0], board.cells[5], board.cells[301 * 301 - 1]) =
        (tile::GOAL, tile::PIECE, tile::PLAYER);
    assert_eq!(
        solve(
            &Puzzle {
                board,
                ..Puzzle::default()
            },
            &Rules::default()
        )
        .optimal(),
        Some(5)
    );
}

#[test]
fn the_same_puzzle_has_the_same_fingerprint_effort_and_difficulty() {
    for (index, puzzle) in rooms(6..=9, 1..=4, 200)
        .chain(grids(Game::Push, 3..=11, 3..=11, 200))
        .enumerate()
    {
        let objective = Objective::VARIANTS[index % 4];
        let facts = |puzzle: &Puzzle| {
            Some(rate(
                puzzle,
                &rules(objective),
                solve(puzzle, &rules(objective)),
            ))
            .map(|outcome| (outcome.fingerprint, outcome.nodes, outcome.rating))
        };
        let mut decorated = Puzzle {
            board: puzzle.board.walled().walled(),
            ..puzzle
        };
        (decorated.board.cells[0], decorated.board.cells[1]) =
            (tile::PIECE | tile::GOAL, tile::FLOOR);
        assert_eq!(decorated.boxes(), puzzle.boxes());
        (0..8).for_each(|way| {
            assert_eq!(
                facts(&turned(&decorated, way)),
                facts(&puzzle),
                "{puzzle:?}"
            )
        });

        let mut play = super::PushPlay::new(&puzzle.board);
        if objective == Objective::Pushes && play.step(crate::grid::Direction::Up) == Ok(false) {
            assert_eq!(
                facts(&Puzzle {
                    board: play.board,
                    ..puzzle
                }),
                facts(&puzzle),
                "the player's start is no part of {puzzle:?}"
            );
        }
    }
}

#[test]
fn different_puzzles_have_different_fingerprints() {
    let mut optima = HashMap::new();
    for puzzle in grids(Game::Push, 3..=4, 3..=4, 8000) {
        let optimum = relax_one_box(&puzzle.board);
        assert_eq!(
            *optima.entry(puzzle.fingerprint()).or_insert(optimum),
            optimum,
            "{puzzle:?}"
        );
    }
    let near_twins = [
        "#@$ .#",
        "# $@.#",
        "#@ $.#",
        "#@$. #",
        "#@$ . #",
        "#@$ .#$#.#",
        "#@$ .#.#$#",
        "#@$ .*#",
    ];
    let fingerprints: hashbrown::HashSet<_> = near_twins
        .iter()
        .map(|row| puzzle(&format!("##########\n{row}\n##########")).fingerprint())
        .collect();
    assert_eq!(fingerprints.len(), near_twins.len());
}

#[test]
fn a_level_has_one_score_under_every_objective() {
    for level in rooms(6..=9, 2..=4, 150).chain(grids(Game::Push, 4..=12, 4..=12, 300)) {
        let score = |&objective: &Objective| {
            let rules = Rules {
                objective,
                ..Rules::default()
            };
            let rating = rate(&level, &rules, solve(&level, &rules)).rating;
            rating.map(|it| (it.score, it.surprisal, it.measures.optimal_solutions))
        };
        let scores: Vec<_> = <Objective as strum::VariantArray>::VARIANTS
            .iter()
            .map(score)
            .collect();
        assert_eq!(scores, [scores[0]; 4], "{level:?}");
    }
}
