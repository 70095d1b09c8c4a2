//! Tests of combining outcomes, and of pausing and resuming searches.

use super::{Continuation, Game, Outcome, Puzzle, Rules};
use crate::curling::{self, Blocks, Edge};
use crate::grid::Board;
use crate::model::{Reason, Status};
use crate::push::Objective::{self, Moves, MovesPushes, Pushes, PushesMoves};
use crate::search::{Aim, Limits, MemoryPool, Meter, Stop};
use crate::testing::{grids, moves, puzzle, solve, with_meter};

const LEVEL: &str = "#######\n#     #\n#@$ . #\n#######";
/// The optimal solution of `LEVEL`, with 2 pushes and 2 moves.
const DIRECT: &str = "RR";
/// A solution with 2 pushes and 4 moves.
const WITH_DETOUR: &str = "udRR";
/// A solution with more pushes and more moves than the other two.
const LONG: &str = "RRurrdLulldR";

fn rules(objective: Objective) -> Rules {
    Rules {
        objective,
        ..Rules::default()
    }
}

/// Returns an outcome for `LEVEL` with this lower bound, which has been offered the solution
/// `letters`.
fn open(objective: Objective, lower_bound: u32, letters: Option<&str>) -> Outcome {
    let level = puzzle(LEVEL);
    let mut outcome = Outcome {
        lower_bound,
        ..level.untried(&rules(objective), None)
    };
    if let Some(letters) = letters {
        outcome.offer(
            level.replay(&rules(objective), &moves(letters)).unwrap(),
            &rules(objective),
        );
    }
    outcome
}

#[test]
fn a_solution_that_meets_the_bound_is_proven() {
    for (objective, bound, letters, expected) in [
        (Pushes, 2, WITH_DETOUR, (Status::Solved, 2)),
        (Pushes, 0, DIRECT, (Status::Feasible, 0)),
        (Moves, 2, DIRECT, (Status::Solved, 2)),
        (Moves, 2, WITH_DETOUR, (Status::Feasible, 2)),
        // Pushes have a parity, and moves have none.
        (Pushes, 1, DIRECT, (Status::Solved, 2)),
        (PushesMoves, 1, DIRECT, (Status::Feasible, 2)),
        (Moves, 1, DIRECT, (Status::Feasible, 1)),
        (MovesPushes, 1, DIRECT, (Status::Feasible, 1)),
        // The bound says nothing of the second quantity.
        (PushesMoves, 2, WITH_DETOUR, (Status::Feasible, 2)),
        (MovesPushes, 2, DIRECT, (Status::Feasible, 2)),
    ] {
        let outcome = open(objective, bound, Some(letters));
        assert_eq!(
            (outcome.status, outcome.lower_bound),
            expected,
            "{objective:?} {bound} {letters}"
        );
    }
}

#[test]
fn results_combine_to_the_best_of_each() {
    let letters = |outcome: &Outcome| outcome.solution().map(ToString::to_string);
    let combined = |a: &Outcome, b: &Outcome| a.clone().combined(b.clone(), &rules(Moves));
    let bounded = open(Moves, 2, Some(LONG));
    let shorter = open(Moves, 1, Some(WITH_DETOUR));
    for both in [combined(&bounded, &shorter), combined(&shorter, &bounded)] {
        assert_eq!((both.status, both.lower_bound), (Status::Feasible, 2));
        assert_eq!(letters(&both).as_deref(), Some(WITH_DETOUR));
    }
    let solved = combined(&bounded, &open(Moves, 0, Some(DIRECT)));
    assert_eq!((solved.optimal(), solved.reason), (Some(2), None));
    assert_eq!(combined(&shorter, &solved), solved);
    assert_eq!(combined(&solved, &shorter), solved);
}

#[test]
fn a_contradiction_keeps_the_solution_and_is_an_internal_error() {
    let unsolvable = Outcome {
        status: Status::Unsolvable,
        reason: Some(Reason::NoRoute),
        ..open(Moves, 0, None)
    };
    let false_optimum = |objective| Outcome {
        status: Status::Solved,
        reason: None,
        ..open(objective, 2, Some(WITH_DETOUR))
    };
    for (objective, claim) in [
        (Moves, open(Moves, 3, None)),
        (Moves, open(Moves, 3, Some(LONG))),
        (Pushes, open(Pushes, 3, None)),
        (Moves, unsolvable),
        (Moves, open(Moves, 4, Some(WITH_DETOUR))),
        (PushesMoves, false_optimum(PushesMoves)),
    ] {
        let rules = &rules(objective);
        let feasible = open(objective, 0, Some(DIRECT));
        let proven = Outcome {
            status: Status::Solved,
            reason: None,
            ..open(objective, 2, Some(DIRECT))
        };
        let mut offered = claim.clone();
        offered.offer(feasible.solution.clone().unwrap(), rules);
        let mut results = vec![offered];
        for fact in [&feasible, &proven] {
            results.push(claim.clone().combined(fact.clone(), rules));
            results.push(fact.clone().combined(claim.clone(), rules));
        }
        // A third result that agrees with the solution does not make up for it.
        results.push(results[0].clone().combined(proven, rules));
        for result in results {
            assert_eq!(
                (result.status, result.reason, result.lower_bound),
                (Status::Feasible, Some(Reason::InternalError), 0),
                "{claim:?}"
            );
            assert_eq!(result.solution, feasible.solution);
        }
    }
    // Walks do not count under the fewest pushes, so both of these are optimal.
    let both = false_optimum(Pushes).combined(open(Pushes, 2, Some(DIRECT)), &rules(Pushes));
    assert_eq!(both, false_optimum(Pushes));
}

#[test]
fn a_search_that_refutes_what_was_known_is_an_internal_error() {
    let known = Some(open(Pushes, 4, None));
    let attempt = with_meter(Limits::default(), |meter| {
        puzzle(LEVEL).solve(&rules(Pushes), Aim::Optimum, known, meter)
    });
    assert!(attempt.outcome.is_internal_error());
    assert_eq!(attempt.outcome.solution.unwrap().as_str(), DIRECT);
}

#[test]
fn a_bound_on_moves_says_nothing_of_pushes() {
    let by_moves = open(Moves, 2, Some(DIRECT));
    for (to, bound) in [(Pushes, 0), (PushesMoves, 0), (MovesPushes, 2)] {
        let translated = by_moves.clone().translated(Moves, to);
        assert_eq!(
            (translated.status, translated.lower_bound),
            (Status::Feasible, bound)
        );
        assert_eq!(
            (&translated.solution, translated.reason),
            (&by_moves.solution, Some(Reason::NotTried))
        );
    }
    assert_eq!(
        open(Pushes, 2, None).translated(Pushes, Moves).lower_bound,
        2
    );
}

/// Runs one search that a node limit pauses again and again. Returns its outcome and the number of
/// pauses.
fn solve_with_pauses(puzzle: &Puzzle, rules: &Rules, pool: &MemoryPool) -> (Outcome, u64) {
    let continuation = &mut Continuation::default();
    // An interrupted walk starts again, so it has to fit between two pauses.
    let slice = match puzzle.game {
        Game::Curling => 3,
        Game::Push => 12,
    };
    for pauses in 0..100_000 {
        let limits = Limits {
            time: None,
            nodes: Some(slice * (pauses + 1)),
        };
        let meter = &mut Meter::new(limits, pool);
        let attempt = puzzle.carry_on(rules, Aim::AnySolution, None, continuation, meter);
        let has_ended = attempt.stop == Some(Stop::Memory) && !continuation.needs_no_memory();
        if attempt.outcome.is_decided() || has_ended {
            return (attempt.outcome, pauses);
        }
    }
    panic!("the search gets nowhere: {puzzle:?}")
}

fn curling_rules(max_throws: u32, blocks: Blocks, edge: Edge) -> Rules {
    Rules {
        curling: curling::CurlingRules {
            max_throws: Some(max_throws),
            blocks,
            edge,
        },
        ..Rules::default()
    }
}

/// A search that restarted after each pause would add its nodes to the earlier ones, and never end.
#[test]
fn curling_and_one_box_go_on_where_a_limit_ended_them() {
    let pool = &MemoryPool::exact(1 << 30);
    for (game, rules) in [
        (Game::Curling, curling_rules(10, Blocks::Break, Edge::Open)),
        (Game::Curling, curling_rules(5, Blocks::Break, Edge::Open)),
        (Game::Curling, curling_rules(10, Blocks::Break, Edge::Wall)),
        (Game::Curling, curling_rules(99, Blocks::Fixed, Edge::Wall)),
        (Game::Push, rules(Moves)),
        (Game::Push, rules(PushesMoves)),
    ] {
        let mut most_pauses = 0;
        for puzzle in grids(game, 9..=16, 9..=16, 300) {
            let whole = solve(&puzzle, &rules);
            let (paused, pauses) = solve_with_pauses(&puzzle, &rules, pool);
            let facts = |outcome: &Outcome| (outcome.reason, outcome.solution.clone());
            assert_eq!(facts(&paused), facts(&whole), "{rules:?} {puzzle:?}");
            most_pauses = most_pauses.max(pauses);
        }
        assert!(most_pauses > 3 && pool.lent() == 0, "{rules:?}");
    }
}

#[test]
fn curling_gets_its_answer_without_memory_and_from_any_true_bound() {
    let rules = &curling_rules(9, Blocks::Break, Edge::Wall);
    let mut backtracked = 0;
    for puzzle in grids(Game::Curling, 6..=12, 6..=12, 300) {
        // This memory is enough for the bounds, but not for the first positions of A*.
        let pool = &MemoryPool::exact(4000);
        let (outcome, pauses) = solve_with_pauses(&puzzle, rules, pool);
        assert!(outcome.is_decided());
        assert_eq!(outcome.optimal(), solve(&puzzle, rules).optimal());
        backtracked += usize::from(pauses > 20);

        let rules = &Rules::default();
        let whole = solve(&puzzle, rules);
        for lower_bound in 0..=whole.optimal().unwrap_or(10) {
            let known = Outcome {
                lower_bound,
                ..puzzle.untried(rules, None)
            };
            let meter = &mut Meter::new(Limits::default(), pool);
            let later = puzzle
                .solve(rules, Aim::Optimum, Some(known), meter)
                .outcome;
            assert_eq!(
                (later.reason, &later.solution),
                (whole.reason, &whole.solution)
            );
        }
    }
    assert!(backtracked > 0);
}

#[test]
fn tiny_boards_of_different_shapes_have_different_exact_hashes() {
    let mut hashes = hashbrown::HashSet::new();
    for (width, height) in [
        (1, 6),
        (2, 3),
        (3, 2),
        (6, 1),
        (1, 8),
        (2, 4),
        (4, 2),
        (8, 1),
    ] {
        for blocks in 0..1u32 << (width * height) {
            let cells = (0..width * height).map(|cell| (blocks >> cell & 1) as u8);
            let board = Board {
                width,
                height,
                cells: cells.collect(),
            };
            let puzzle = Puzzle {
                board,
                ..Puzzle::default()
            };
            assert!(hashes.insert(puzzle.exact_hash()), "{puzzle:?}");
        }
    }
}
