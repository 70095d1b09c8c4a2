//! Tests of scoring, on drawn levels and against the textbook solvers.

use std::sync::atomic::AtomicBool;

use strum::VariantArray;

use super::optimum::Optimum;
use super::*;
use crate::game::{Action, Blocked, Game, MoveKind, Play, Puzzle, Rules};
use crate::grid::Direction;
use crate::model::{Cost, Reason};
use crate::oracle::Distance;
use crate::push::Objective;
use crate::search::{Allowance, Limits, MemoryPool};
use crate::{curling, push, testing};

const ROOM: &str = "#######\n#     #\n# @$ .#\n#     #\n#######\n";

/// A node limit that no test reaches, under which scores get no trace. A trace asks about every
/// position, so only without one are the other fields found by bisection.
const UNTRACED: u64 = 1 << 40;

/// Reads letters of LURD, or the action digits of gym-sokoban.
impl Answer for String {
    fn actions(&self) -> Result<Vec<Action>, String> {
        let direction = |letter| Direction::from_letter(letter).ok_or("not a move".to_owned());
        let action = |sign: u8| match sign {
            b'0' => Ok(Action::Stay),
            b'1'..=b'4' => direction(b"udlr"[usize::from(sign - b'1')]).map(Action::Go),
            b'5'..=b'8' => direction(b"udlr"[usize::from(sign - b'5')]).map(Action::Walk),
            _ => direction(sign).map(Action::Go),
        };
        self.bytes().map(action).collect()
    }
}

fn score_all(
    attempts: &[(Puzzle, String)],
    rules: Rules,
    blocked: Blocked,
    nodes: Option<u64>,
) -> Vec<AnswerScore> {
    score_believing(None, attempts, rules, blocked, nodes)
}

/// Scores the attempts as if the search of the first board had returned `claim`.
fn score_believing(
    claim: Option<Optimum>,
    attempts: &[(Puzzle, String)],
    rules: Rules,
    blocked: Blocked,
    nodes: Option<u64>,
) -> Vec<AnswerScore> {
    let allowance = Allowance {
        limits: Limits { time: None, nodes },
        pool: &MemoryPool::new(1 << 30),
        cancellation: &AtomicBool::new(false),
        has_threads: false,
    };
    let submissions: Vec<_> = attempts
        .iter()
        .map(|(puzzle, answer)| Submission {
            puzzle: Ok(puzzle),
            rules,
            answer: Some(answer),
        })
        .collect();
    let mut scorer = Scorer::new(blocked, allowance).tracing(nodes != Some(UNTRACED));
    scorer
        .optima
        .extend(claim.map(|claim| (attempts[0].0.hash_under(&rules), claim)));
    let scores = scorer.score_all(&submissions, || {});
    assert_eq!(scorer.has_internal_errors(), claim.is_some());
    scores
}

#[test]
fn an_answer_that_refutes_the_search_leaves_no_claim_to_any_answer() {
    let too_high = Optimum::Unknown {
        reason: Reason::NodeLimit,
        lower_bound: 4,
        is_solvable: false,
    };
    for claim in [
        Optimum::Unsolvable,
        Optimum::Proven(Cost::new(4, 0)),
        too_high,
    ] {
        let attempts = ["u", "RR"].map(|answer| (testing::puzzle(ROOM), answer.to_owned()));
        let scores = score_believing(
            Some(claim),
            &attempts,
            Rules::default(),
            Blocked::Fail,
            None,
        );
        assert_eq!((scores[0].optimal, scores[0].fatal_step), (None, None));
        assert_eq!(
            (scores[1].result, scores[1].optimal),
            (AnswerResult::Solved, None)
        );
        assert!(scores[1].detail().unwrap().contains("the solver failed"));
    }
}

fn score(board: &str, answer: &str, objective: Objective, blocked: Blocked) -> AnswerScore {
    let rules = Rules {
        objective,
        ..Rules::default()
    };
    let attempt = (testing::puzzle(board), answer.to_owned());
    score_all(&[attempt], rules, blocked, None).remove(0)
}

#[test]
fn each_kind_of_answer_gets_its_result() {
    use AnswerResult::*;
    for (answer, result, steps, excess, fatal_step) in [
        ("RR", Optimal, 2, Some(0), None),
        ("0404", Solved, 4, Some(2), None),
        ("4400", Optimal, 2, Some(0), None),
        ("5644", Solved, 4, Some(2), None),
        ("48", Illegal, 1, None, None),
        ("RRRRR", Optimal, 2, Some(0), None),
        ("udrr", Solved, 4, Some(2), None),
        ("", Incomplete, 0, None, None),
        ("Rurdlu", Incomplete, 6, None, Some(4)),
        ("llRRR", Illegal, 1, None, None),
        ("urDD", Illegal, 3, None, Some(3)),
        ("RR, I think", Unreadable, 0, None, None),
    ] {
        let score = score(ROOM, answer, Objective::Moves, Blocked::Fail);
        let found = (score.result, score.steps, score.excess, score.fatal_step);
        assert_eq!(found, (result, Some(steps), excess, fatal_step), "{answer}");
        assert_eq!(score.optimal, Some(2));
    }
}

#[test]
fn the_second_quantity_counts_for_the_result_but_not_for_the_excess() {
    let score = score(ROOM, "udRR", Objective::PushesMoves, Blocked::Fail);
    assert_eq!(
        (score.result, score.excess),
        (AnswerResult::Solved, Some(0))
    );
    assert_eq!(score.detail(), Some("moves: 4, where 2 will do"));
}

#[test]
fn only_a_blocked_action_can_be_skipped() {
    let skipping = |board, answer| {
        let score = score(board, answer, Objective::Pushes, Blocked::Skip);
        (score.result.code(), score.steps, score.moves, score.pushes)
    };
    let rink = "4 1\n1 2 0 3\n";
    assert_eq!(
        skipping(ROOM, "llRRR"),
        ("optimal", Some(5), Some(4), Some(2))
    );
    assert_eq!(skipping(rink, "LR"), ("solved", Some(2), Some(1), None));
    assert_eq!(skipping(rink, "UR"), ("illegal", Some(0), Some(0), None));
}

#[test]
fn an_action_that_only_walks_is_blocked_by_a_box() {
    let skipped = score(ROOM, "88", Objective::Pushes, Blocked::Skip);
    assert_eq!(skipped.result, AnswerResult::Incomplete);
    assert_eq!((skipped.steps, skipped.moves), (Some(2), Some(0)));
    let failed = score(ROOM, "88", Objective::Pushes, Blocked::Fail);
    let detail = "step 1 (right) only walks, and a box is in its way";
    assert_eq!(failed.detail(), Some(detail));
    let thrown = score("3 1\n2 0 3\n", "8", Objective::Pushes, Blocked::Fail);
    assert_eq!(thrown.result, AnswerResult::Optimal);
}

#[test]
fn a_wasted_step_costs_one_wherever_moves_count() {
    use AnswerResult::{Optimal, Solved};
    for (objective, result, excess) in [
        (Objective::Pushes, Optimal, 0),
        (Objective::PushesMoves, Solved, 0),
        (Objective::Moves, Solved, 2),
        (Objective::MovesPushes, Solved, 2),
    ] {
        let score = score(ROOM, "0844", objective, Blocked::Skip);
        assert_eq!((score.result, score.excess), (result, Some(excess)));
    }
    let thrown = score("4 1\n1 2 0 3\n", "LLR", Objective::Pushes, Blocked::Skip);
    assert_eq!((thrown.result, thrown.excess), (Solved, Some(2)));
    let detail = "throws: 3, where 1 will do; 2 of them did nothing";
    assert_eq!(thrown.detail(), Some(detail));
}

/// Returns the level's optimum according to the textbook solver, or `None` if it is unsolvable.
fn plain_optimum(puzzle: &Puzzle, rules: &Rules) -> Option<u32> {
    let board = &puzzle.board;
    match puzzle.game {
        Game::Curling => curling::textbook::fewest_throws(board, rules.curling).map(|best| best.0),
        Game::Push => push::textbook::uniform_cost(board, rules.objective).map(|cost| cost.first),
    }
}

/// Returns a random answer that includes blocked actions, and the first step after which the
/// textbook solver finds no solution.
fn random_answer(puzzle: &Puzzle, rules: &Rules, stream: u64) -> (String, Option<u32>) {
    let mut rng = testing::rng(stream);
    let mut actions = Vec::new();
    let mut fatal_step = None;
    for step in 0..25 {
        let mut play = Play::new(puzzle, rules);
        let is_legal = |way: &Direction| play.go(*way).err().is_none_or(|not| not.is_blocked);
        if !actions.iter().all(is_legal) || play.is_won() {
            break;
        }
        let (mut remainder, mut left) = play.remainder();
        if let Some(throws) = &mut left.curling.max_throws {
            // The throws are counted independently of the code under test.
            let mut play = curling::CurlingPlay::new(&puzzle.board, rules.curling);
            let thrown = actions.iter().filter(|&&way| play.throw(way).is_ok());
            *throws = rules.curling.max_throws.unwrap() - thrown.count() as u32;
            remainder.board = play.board;
        }
        if fatal_step.is_none() && plain_optimum(&remainder, &left).is_none() {
            fatal_step = Some(step);
        }
        actions.extend((step < 24).then(|| Direction::from_index(rng.below(4))));
    }
    let letters = actions.iter().map(|way| char::from(way.letter()));
    (letters.collect(), fatal_step)
}

#[test]
fn optima_and_fatal_steps_agree_with_the_plain_solvers() {
    let rooms: Vec<_> = testing::rooms(5..=6, 2..=2, 60).collect();
    let rinks: Vec<_> = testing::grids(Game::Curling, 3..=6, 3..=6, 300).collect();
    for (puzzles, max_throws) in [(rooms, None), (rinks, Some(4))] {
        let mut rules = Rules::default();
        rules.curling.max_throws = max_throws;
        rules.curling.edge = curling::Edge::Wall;
        // Each board comes twice, so that the second answer meets a remembered optimum.
        let twice = puzzles.iter().chain(&puzzles);
        let (attempts, fatal_steps): (Vec<_>, Vec<_>) = (0..)
            .zip(twice)
            .map(|(stream, puzzle)| {
                let (answer, fatal_step) = random_answer(puzzle, &rules, stream);
                ((puzzle.clone(), answer), fatal_step)
            })
            .unzip();
        assert!(fatal_steps.iter().filter(|&&step| step > Some(1)).count() > 10);

        let scores = score_all(&attempts, rules, Blocked::Skip, None);
        let hurried = score_all(&attempts, rules, Blocked::Skip, Some(3));
        for (index, (puzzle, answer)) in attempts.iter().enumerate() {
            let optimum = plain_optimum(puzzle, &rules);
            let (score, hurried) = (&scores[index], &hurried[index]);
            let found = (score.optimal, score.fatal_step);
            assert_eq!(found, (optimum, fatal_steps[index]), "{answer} {puzzle:?}");
            // A limit may hide either, and changes neither.
            assert_eq!(
                (hurried.optimal.or(optimum), hurried.steps),
                (optimum, score.steps)
            );
            assert_eq!(hurried.fatal_step.or(score.fatal_step), score.fatal_step);
            assert!(hurried.result != AnswerResult::Optimal || score.excess == Some(0));
        }
    }
}

/// Returns the textbook's distance before the first of `letters` and after each one that is played,
/// with what has been spent by then. Blocked moves are skipped.
fn plain_trace(puzzle: &Puzzle, rules: &Rules, letters: &str) -> Vec<(u32, Option<u32>)> {
    let has_free_walks = puzzle.game == Game::Push && rules.objective.counts_pushes_first();
    let mut play = Play::new(puzzle, rules);
    let mut trace = vec![(0, plain_optimum(puzzle, rules))];
    let mut spent = 0;
    for direction in testing::moves(letters) {
        if play.is_won() {
            break;
        }
        spent += match play.go(direction) {
            Err(refusal) if !refusal.is_blocked => break,
            Ok(MoveKind::Push) => 1,
            _ => u32::from(!has_free_walks),
        };
        let (position, rules) = &play.remainder();
        let left = play.is_won().then_some(0);
        trace.push((spent, left.or_else(|| plain_optimum(position, rules))));
    }
    trace
}

#[test]
fn distances_and_first_mistakes_agree_with_the_plain_solvers() {
    let mut late_mistakes = 0;
    let levels =
        testing::rooms(5..=6, 1..=2, 90).chain(testing::grids(Game::Curling, 3..=6, 3..=6, 200));
    for (index, puzzle) in levels.enumerate() {
        let mut rules = Rules {
            objective: Objective::VARIANTS[index % 4],
            ..Rules::default()
        };
        rules.curling.max_throws = Some(4);
        // The answer begins well, so that its first mistake can come late.
        let best = testing::solve(&puzzle, &rules).solution;
        let best = best.map_or(String::new(), |solution| solution.to_string());
        let mut rng = testing::rng(index as u64);
        let mut answer = best[..rng.below(best.len() + 1)].to_owned();
        answer.extend((0..rng.below(8)).map(|_| char::from(b"udlr"[rng.below(4)])));

        let trace = plain_trace(&puzzle, &rules, &answer);
        let attempt = [(puzzle, answer)];
        let [traced, bisected] = [None, Some(UNTRACED)]
            .map(|it| score_all(&attempt, rules, Blocked::Skip, it).remove(0));
        let distance =
            |&(_, left): &(u32, Option<u32>)| left.map_or(Distance::Dead, Distance::Exactly);
        assert_eq!(traced.distances, Some(trace.iter().map(distance).collect()));
        assert_eq!(
            AnswerScore {
                distances: None,
                ..traced
            },
            bisected
        );

        let optimum = trace[0].1;
        let is_mistake = |&(spent, left): &(u32, Option<u32>)| left.map(|it| spent + it) != optimum;
        let illegal = (bisected.result == AnswerResult::Illegal).then_some(trace.len());
        let first_mistake = trace.iter().position(is_mistake).or(illegal);
        let first_mistake = optimum.and(first_mistake).map(|step| step as u32);
        let expected = (trace[trace.len() - 1].1, first_mistake);
        let found = (bisected.remaining, bisected.first_mistake);
        assert_eq!(found, expected, "{attempt:?} {rules:?}");
        late_mistakes += usize::from(first_mistake > Some(2));
    }
    assert!(late_mistakes > 10);
}

#[test]
fn following_the_hints_solves_a_level_at_its_optimum() {
    let levels =
        testing::rooms(5..=7, 1..=3, 60).chain(testing::grids(Game::Curling, 3..=8, 3..=8, 100));
    for (index, puzzle) in levels.enumerate() {
        let rules = Rules {
            objective: [Objective::Pushes, Objective::Moves][index % 2],
            ..Rules::default()
        };
        let mut attempt = [(puzzle, String::new())];
        let score = loop {
            let score = score_all(&attempt, rules, Blocked::Fail, Some(UNTRACED)).remove(0);
            assert!(score.first_mistake.is_none() && attempt[0].1.len() < 500);
            match score.hint {
                Some(letter) => attempt[0].1.push(letter),
                None => break score,
            }
        };
        let [(puzzle, letters)] = attempt;
        assert_eq!(
            score.result == AnswerResult::Optimal,
            score.optimal.is_some()
        );
        if let Ok(solution) = puzzle.replay(&rules, &testing::moves(&letters)) {
            assert_eq!(solution.as_str(), letters, "pushes are in upper case");
        }
    }
}
