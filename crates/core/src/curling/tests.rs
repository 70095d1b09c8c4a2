//! Tests of the curling searches against the textbook solver and against each other.

use super::backtracking::Backtracking;
use super::best_first::BestFirst;
use super::naive_throws::NaiveThrows;
use super::rink::{Rink, UNREACHABLE};
use super::rules::{CurlingPlay, Landing};
use super::textbook::fewest_throws;
use super::{Blocks, CurlingRules, Edge};
use crate::game::{self, Game, Outcome, Puzzle};
use crate::grid::{Direction, tile};
use crate::model::{Reason, Status};
use crate::naive_player::{Extent, survey};
use crate::search::{Limits, Verdict};
use crate::testing::{self, grids, puzzle, turned, with_meter};

/// Returns the level's rated outcome.
fn solve(puzzle: &Puzzle, curling: CurlingRules) -> Outcome {
    let rules = &game::Rules {
        curling,
        ..Default::default()
    };
    testing::rate(puzzle, rules, testing::solve(puzzle, rules))
}

/// Returns the four combinations of block and edge rules, each with this throw limit.
fn every_rule(max_throws: Option<u32>) -> impl Iterator<Item = CurlingRules> {
    [Blocks::Break, Blocks::Fixed]
        .into_iter()
        .flat_map(move |blocks| {
            [Edge::Open, Edge::Wall].map(|edge| CurlingRules {
                max_throws,
                blocks,
                edge,
            })
        })
}

fn assert_agrees_with_textbook(puzzle: &Puzzle, rules: CurlingRules) {
    let expected = fewest_throws(&puzzle.board, rules);
    let outcome = solve(puzzle, rules);
    let count = outcome.rating.and_then(|it| it.measures.optimal_solutions);
    let found = outcome.optimal().zip(count.map(|count| count as u32));
    assert_eq!(
        (found, outcome.is_decided()),
        (expected, true),
        "{rules:?} {puzzle:?}"
    );
    let answer = with_meter(Limits::default(), |meter| {
        puzzle.contest_answer(
            &game::Rules {
                curling: rules,
                ..Default::default()
            },
            meter,
        )
    });
    assert_eq!(answer, Ok(outcome.optimal()), "{rules:?} {puzzle:?}");
}

#[test]
fn the_contest_rules_agree_with_backtracking_at_any_size() {
    let sizes = [
        (1..=20, 1..=20, 2500),
        (16..=20, 16..=20, 600),
        (30..=34, 30..=34, 60),
        (60..=140, 2..=70, 30),
    ];
    for puzzle in sizes
        .into_iter()
        .flat_map(|(width, height, count)| grids(Game::Curling, width, height, count))
    {
        assert_agrees_with_textbook(&puzzle, CurlingRules::default());
    }
}

#[test]
fn every_rule_agrees_with_backtracking() {
    for (index, puzzle) in grids(Game::Curling, 1..=9, 1..=8, 1200).enumerate() {
        every_rule(Some(index as u32 % 9))
            .for_each(|rules| assert_agrees_with_textbook(&puzzle, rules));
    }
}

#[test]
fn no_route_means_none_of_any_length() {
    let mut reasons = Vec::new();
    for puzzle in grids(Game::Curling, 2..=9, 1..=4, 1500) {
        // Every throw but the last breaks a block, so no solution can reach this limit.
        let unlimited = fewest_throws(
            &puzzle.board,
            CurlingRules {
                max_throws: Some(40),
                ..CurlingRules::default()
            },
        )
        .map(|(throws, _)| throws);
        let outcome = solve(
            &puzzle,
            CurlingRules {
                max_throws: None,
                ..CurlingRules::default()
            },
        );
        assert_eq!(
            (outcome.optimal(), outcome.reason),
            (unlimited, unlimited.is_none().then_some(Reason::NoRoute)),
            "{puzzle:?}"
        );
        for rules in every_rule(Some(3)) {
            let reason = solve(&puzzle, rules).reason;
            let is_solvable = solve(
                &puzzle,
                CurlingRules {
                    max_throws: None,
                    ..rules
                },
            )
            .status
                == Status::Solved;
            assert!(
                !is_solvable || reason != Some(Reason::NoRoute),
                "{rules:?} {puzzle:?}"
            );
            reasons.extend(reason);
        }
    }
    assert!(reasons.contains(&Reason::NoRoute) && reasons.contains(&Reason::OverMaxThrows));
}

#[test]
fn both_searches_agree_without_a_throw_limit() {
    let rules = CurlingRules {
        max_throws: None,
        ..CurlingRules::default()
    };
    for puzzle in grids(Game::Curling, 4..=14, 2..=5, 500) {
        let verdict = with_meter(Limits::default(), |meter| {
            let rink = Rink::new(&puzzle.board, rules, meter).unwrap()?;
            BestFirst::new(&rink, 0).run(&rink, meter).ok()
        });
        let outcome = solve(&puzzle, rules);
        let throws = if let Some(Verdict::Optimal(throws)) = verdict {
            Some(throws.len() as u32)
        } else {
            None
        };
        assert_eq!(throws, outcome.optimal());
    }
}

#[test]
fn backtracking_agrees_with_the_textbook_under_every_rule() {
    for (index, puzzle) in grids(Game::Curling, 2..=9, 2..=8, 600).enumerate() {
        for rules in every_rule(Some(index as u32 % 9)) {
            let throws = with_meter(Limits::default(), |meter| {
                let mut rink = Rink::new(&puzzle.board, rules, meter).unwrap()?;
                match Backtracking::new(0).run(&mut rink, meter) {
                    Verdict::Optimal(throws) => Some(throws.len() as u32),
                    _ => None,
                }
            });
            let expected = fewest_throws(&puzzle.board, rules);
            assert_eq!(throws, expected.map(|(throws, _)| throws), "{puzzle:?}");
        }
    }
}

#[test]
fn a_solution_can_be_longer_than_iterative_deepening_goes() {
    for blocks in [28, 900] {
        let corridor = puzzle(&format!("{} 1\n2 0 {}3\n", blocks + 3, "1 ".repeat(blocks)));
        assert_eq!(
            solve(
                &corridor,
                CurlingRules {
                    max_throws: None,
                    ..CurlingRules::default()
                }
            )
            .optimal(),
            Some(blocks as u32 + 1)
        );
    }
}

#[test]
fn a_limit_is_never_a_verdict() {
    for (index, puzzle) in grids(Game::Curling, 8..=40, 8..=20, 400).enumerate() {
        let truth = solve(&puzzle, CurlingRules::default());
        let cut = testing::solve_within(
            &puzzle,
            &Default::default(),
            Limits {
                time: None,
                nodes: Some(index as u64 % 40),
            },
        );
        if cut.is_decided() {
            assert_eq!((cut.status, cut.optimal()), (truth.status, truth.optimal()));
        } else {
            assert_eq!(cut.reason, Some(Reason::NodeLimit));
            assert!(
                truth
                    .optimal()
                    .is_none_or(|optimal| cut.lower_bound <= optimal)
            );
        }
    }
}

#[test]
fn orientation_changes_neither_fingerprint_nor_effort_nor_difficulty() {
    for puzzle in grids(Game::Curling, 1..=12, 1..=12, 200) {
        let facts = |way| {
            Some(solve(&turned(&puzzle, way), CurlingRules::default()))
                .map(|outcome| (outcome.fingerprint, outcome.nodes, outcome.rating))
        };
        (1..8).for_each(|way| assert_eq!(facts(way), facts(0)));
    }
}

/// Returns the chance that the naive player wins with the throws after `thrown`, by trying every
/// line up to the throw limit.
fn plain_chance(puzzle: &Puzzle, rink: &Rink, thrown: &mut Vec<Direction>) -> f64 {
    let mut play = CurlingPlay::new(&puzzle.board, rink.rules);
    thrown.iter().for_each(|&throw| play.throw(throw).unwrap());
    if play.is_won() || Some(thrown.len() as u32) == rink.rules.max_throws {
        return f64::from(play.is_won());
    }
    let (mut wins, mut total) = (0.0, 0.0);
    for throw in Direction::ALL {
        let Landing::Rests { cell, .. } = play.landing(throw) else {
            continue;
        };
        // The rink has a ring of cells around the board.
        let mut spot = puzzle.board.spot(cell);
        (spot.row, spot.column) = (spot.row + 1, spot.column + 1);
        let bound = rink.bound(rink.board.cell(spot));
        if bound != UNREACHABLE {
            let weight = (-0.5 * f64::from(bound)).exp();
            thrown.push(throw);
            wins += weight * plain_chance(puzzle, rink, thrown);
            thrown.pop();
            total += weight;
        }
    }
    if total > 0.0 { wins / total } else { 0.0 }
}

#[test]
fn a_whole_survey_gives_the_chance_of_a_plain_player() {
    let mut most_bits = 0.0f64;
    for (index, puzzle) in grids(Game::Curling, 3..=9, 3..=8, 300).enumerate() {
        for rules in every_rule(Some(3 + index as u32 % 5)) {
            let Some(solution) = solve(&puzzle, rules).solution else {
                continue;
            };
            with_meter(Limits::default(), |meter| {
                let rink = Rink::new(&puzzle.board, rules, meter).unwrap().unwrap();
                let expected = -plain_chance(&puzzle, &rink, &mut Vec::new()).log2();
                let extent = Extent {
                    first_bound: rink.bound(rink.start),
                    min_positions: usize::MAX,
                    max_moves: rules.max_throws,
                };
                let game = NaiveThrows::new(&rink, meter).unwrap();
                let bits = survey(game, extent, meter).unwrap().unwrap().surprisal;
                assert!(
                    (bits.as_f64() - expected).abs() < 0.02,
                    "{rules:?} {puzzle:?}"
                );
                most_bits = most_bits.max(expected);

                // One solution is only one of the ways to win.
                let throws = Vec::from_iter(solution.directions());
                let game = NaiveThrows::new(&rink, meter).unwrap();
                assert!(game.surprisal_along(&throws).as_f64() > expected - 0.02);
            });
        }
    }
    assert!(most_bits > 4.0);
}

#[test]
fn masks_give_the_same_bounds_as_a_search_cell_by_cell() {
    let mut compared = 0;
    for puzzle in grids(Game::Curling, 1..=32, 1..=32, 400) {
        with_meter(Limits::default(), |meter| {
            let rink = Rink::new(&puzzle.board, CurlingRules::default(), meter);
            if let Some(rink) = rink.unwrap() {
                let by_masks = rink.board.all_cells().map(|cell| rink.bound(cell));
                assert!(
                    by_masks.eq(rink.relaxed_throws(meter).unwrap()),
                    "{puzzle:?}"
                );
                compared += 1;
            }
        });
    }
    assert!(compared > 100);
}

#[test]
fn a_throw_limit_that_hardly_binds_changes_no_score() {
    let mut compared = 0;
    for puzzle in grids(Game::Curling, 4..=12, 4..=12, 200) {
        let [limited, unlimited] = [Some(100_000), None].map(|max_throws| {
            let rules = CurlingRules {
                max_throws,
                blocks: Blocks::Fixed,
                edge: Edge::Wall,
            };
            solve(&puzzle, rules).difficulty()
        });
        if let Some((limited, unlimited)) = limited.zip(unlimited) {
            assert!(
                (limited - unlimited).abs() < 1.0,
                "{limited} {unlimited} {puzzle:?}"
            );
            compared += 1;
        }
    }
    assert!(compared > 50);
}

/// Returns the step and the direction of each throw along `throws` that the naive player
/// considers, and after which the textbook solver finds no win.
fn losing_throws(puzzle: &Puzzle, rules: CurlingRules, throws: &[Direction]) -> Vec<(u32, usize)> {
    let rink = with_meter(Limits::default(), |it| Rink::new(&puzzle.board, rules, it));
    let rink = rink.unwrap().unwrap();
    let mut losing = Vec::new();
    for (step, direction) in (0..throws.len()).flat_map(|step| Direction::ALL.map(|it| (step, it)))
    {
        let mut play = CurlingPlay::new(&puzzle.board, rules);
        let mut line = throws[..step].iter().chain([&direction]);
        if !line.all(|&throw| play.throw(throw).is_ok()) || play.is_won() {
            continue;
        }
        let stone = play.board.walled().find(tile::PIECE).unwrap();
        let max_throws = rules.max_throws.map(|most| most - step as u32 - 1);
        let rest = CurlingRules {
            max_throws,
            ..rules
        };
        if rink.bound(stone) != UNREACHABLE && fewest_throws(&play.board, rest).is_none() {
            losing.push((step as u32, direction.index()));
        }
    }
    losing
}

#[test]
fn the_losing_throws_along_a_solution_are_those_of_the_textbook() {
    let mut count = 0;
    for curling in every_rule(Some(6)) {
        let rules = &game::Rules {
            curling,
            ..Default::default()
        };
        for puzzle in grids(Game::Curling, 4..=9, 4..=9, 300) {
            let Some(solution) = testing::solve(&puzzle, rules).solution else {
                continue;
            };
            let pitfalls = with_meter(Limits::default(), |meter| {
                puzzle.pitfalls(rules, &solution, meter)
            });
            let mut found = Vec::new();
            for pitfall in &pitfalls.found {
                let frames = puzzle.frames(rules, solution.as_str());
                let before = frames.take(pitfall.step as usize).last();
                let board = before.map_or(puzzle.board.clone(), |(_, board)| board);
                for losing in &pitfall.moves {
                    assert_eq!(Some(losing.from), board.find(tile::PIECE));
                    found.push((pitfall.step, losing.direction.index()));
                }
            }
            found.sort_unstable();
            let throws = Vec::from_iter(solution.directions());
            let expected = losing_throws(&puzzle, curling, &throws);
            assert_eq!(
                (&found, pitfalls.is_complete),
                (&expected, true),
                "{puzzle:?}"
            );
            count += found.len();
        }
    }
    assert!(count > 100, "{count}");
}
