//! Tests of the curling searches against the textbook solver and against each other.

use super::backtracking::Backtracking;
use super::best_first::BestFirst;
use super::rink::Rink;
use super::stages::SolutionsWanted;
use super::textbook::fewest_throws;
use super::{Blocks, CurlingRules, Edge};
use crate::game::{self, Game, Outcome, Puzzle};
use crate::model::{Reason, Status};
use crate::search::{Aim, Limits, SearchStats, Stop, Verdict};
use crate::testing::{self, grids, puzzle, turned, with_meter};

fn solve(puzzle: &Puzzle, curling: CurlingRules) -> Outcome {
    testing::solve(
        puzzle,
        &game::Rules {
            curling,
            ..Default::default()
        },
    )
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
    let found = outcome.optimal().zip(outcome.stats.optimal_solutions);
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
        let mut stats = SearchStats::default();
        let verdict = with_meter(Limits::default(), |meter| {
            let rink = Rink::new(&puzzle.board, rules, meter).unwrap()?;
            BestFirst::new(&rink, SolutionsWanted::All, 0)
                .run(&rink, &mut stats, meter)
                .ok()
        });
        let outcome = solve(&puzzle, rules);
        let throws = if let Some(Verdict::Optimal(throws)) = verdict {
            Some(throws.len() as u32)
        } else {
            None
        };
        assert_eq!(
            (throws, stats.optimal_solutions),
            (
                outcome.optimal(),
                outcome
                    .rating
                    .and_then(|rating| rating.measures.optimal_solutions)
            )
        );
    }
}

#[test]
fn backtracking_agrees_with_the_textbook_under_every_rule() {
    for (index, puzzle) in grids(Game::Curling, 2..=9, 2..=8, 600).enumerate() {
        for rules in every_rule(Some(index as u32 % 9)) {
            let mut stats = SearchStats::default();
            let throws = with_meter(Limits::default(), |meter| {
                let mut rink = Rink::new(&puzzle.board, rules, meter).unwrap()?;
                match Backtracking::new(0).run(&mut rink, SolutionsWanted::All, &mut stats, meter) {
                    Verdict::Optimal(throws) => Some(throws.len() as u32),
                    _ => None,
                }
            });
            let expected = fewest_throws(&puzzle.board, rules);
            assert_eq!(throws.zip(stats.optimal_solutions), expected, "{puzzle:?}");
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

#[test]
fn a_limit_that_falls_while_solutions_are_counted_costs_no_optimum() {
    let mut uncounted = [0; 4];
    for (index, puzzle) in grids(Game::Curling, 8..=14, 8..=14, 400).enumerate() {
        for (kind, curling) in every_rule(Some(10)).enumerate() {
            let rules = game::Rules {
                curling,
                ..Default::default()
            };
            let limits = Limits {
                time: None,
                nodes: Some(index as u64 % 20),
            };
            let attempt = |aim| with_meter(limits, |meter| puzzle.solve(&rules, aim, None, meter));
            let counting = attempt(Aim::Optimum);
            assert_eq!(
                counting.outcome.optimal(),
                attempt(Aim::AnySolution).outcome.optimal()
            );
            if counting.outcome.status == Status::Solved {
                let is_counted = counting.outcome.stats.optimal_solutions.is_some();
                assert_eq!(counting.stop, (!is_counted).then_some(Stop::Nodes));
                uncounted[kind] += usize::from(!is_counted);
            }
        }
    }
    assert!(uncounted.iter().all(|&count| count > 0), "{uncounted:?}");
}
