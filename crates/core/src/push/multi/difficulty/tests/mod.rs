//! Tests of the rating against a plain naive player, and of what the rating promises.

mod pitfalls;
mod plain_player;

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use strum::VariantArray;

use self::plain_player::{PlainPlayer, optimal_solutions};
use super::*;
use crate::game::{Game, Puzzle, Rules};
use crate::model::Grade;
use crate::push::Border;
use crate::push::multi::reference::{Coverage, SAMPLES, SampleLevel, at_size_of};
use crate::search::{Limits, MemoryPool};
use crate::testing::{moves, puzzle, rate, solve, turned, with_meter};

/// Returns the level's room as the naive player sees it, and its start.
fn room_and_start<W: Words>(level: &SampleLevel, meter: &mut Meter) -> (Room<W>, Start<W>) {
    let plan = FloorPlan::of(&level.board);
    let start = plan.start(&level.board, level.start.player).unwrap();
    (Room::at_a_glance(plan, meter).unwrap(), start)
}

/// Checks the choices in every position, and the survey of them all, against the plain player's.
fn assert_agrees<W: Words>(level: &SampleLevel, plain: &PlainPlayer, meter: &mut Meter) {
    let (room, start) = room_and_start::<W>(level, meter);
    let mut chooser = Chooser::new(&room);
    for (&state, (_, expected)) in plain.positions.iter().filter(|(_, it)| it.0 > 0) {
        let position = level.position::<W>(state);
        let mut choices = Vec::new();
        chooser.list(&position.boxes, &position.reach, &mut choices, meter);
        let found = BTreeMap::from_iter(choices.iter().map(|it| (it.play, it.bound)));
        let expected = BTreeMap::from_iter(expected.iter().map(|it| (it.0, it.2)));
        assert_eq!(found, expected, "{:?}", level.board_at(state));
    }

    let extent = Extent {
        first_bound: plain.positions[&plain.start].0,
        min_positions: usize::MAX,
        max_moves: None,
    };
    let game = NaivePushes::new(&room, &start, meter).unwrap();
    let bits = survey(game, extent, meter).unwrap().unwrap().surprisal;
    // Sweeps approach the chance from below, and stop a little short of it.
    let excess = bits.as_f64() - plain.surprisal();
    assert!(
        (-0.01..0.25).contains(&excess),
        "{excess} {:?}",
        level.board
    );
}

fn puzzle_of(level: &SampleLevel) -> Puzzle {
    Puzzle {
        game: Game::Push,
        border: Border::Implied,
        board: level.board.clone(),
    }
}

/// Solves the level for the fewest pushes, and returns its rating.
fn rating_of(puzzle: &Puzzle) -> Rating {
    let rules = &Rules::default();
    rate(puzzle, rules, solve(puzzle, rules)).rating.unwrap()
}

/// Returns the rating of a level of which nothing is known but the solution `letters`.
fn estimate_of(puzzle: &Puzzle, letters: &str) -> Rating {
    let rules = &Rules::default();
    let solution = puzzle.replay(rules, &moves(letters)).unwrap();
    let outcome = rate(puzzle, rules, puzzle.untried(rules, Some(solution)));
    outcome.rating.unwrap()
}

fn bits(rating: Rating) -> f64 {
    rating.surprisal.unwrap().as_f64()
}

#[test]
fn choices_and_chances_are_those_of_a_plain_player() {
    let mut coverage = Coverage::default();
    for level in SAMPLES.iter().step_by(2) {
        let plain = PlainPlayer::new(level);
        with_meter(Limits::default(), |meter| {
            at_size_of!(level.board, |W| assert_agrees::<W>(level, &plain, meter));
        });
        coverage.note("a dead square", plain.dead_squares > 0);
        coverage.note("more than four boxes", level.start.boxes.count_ones() > 4);
        coverage.note_size(&level.board);
    }
    coverage.assert_complete();
}

#[test]
fn optimal_solutions_and_their_fewest_lines_are_counted() {
    let mut coverage = Coverage::default();
    for level in SAMPLES.iter() {
        let start = level.normalised(level.start);
        let (count, lines) = optimal_solutions(level, start, None, &mut BTreeMap::new());
        let Measures {
            optimal_solutions,
            box_lines,
            ..
        } = rating_of(&puzzle_of(level)).measures;
        assert_eq!(
            (optimal_solutions, box_lines),
            (Some(count), Some(lines)),
            "{:?}",
            level.board
        );
        coverage.note("one solution", count == 1);
        coverage.note("many solutions", count > 20);
    }
    coverage.assert_complete();
}

#[test]
fn the_estimate_along_a_solution_is_on_the_scale_of_the_survey() {
    let ratio = |level: &SampleLevel| {
        let puzzle = puzzle_of(level);
        let solution = solve(&puzzle, &Rules::default()).solution.unwrap();
        let estimate = estimate_of(&puzzle, solution.as_str());
        let rating = rating_of(&puzzle);
        assert!(estimate.is_estimated() && !rating.is_estimated());
        (1.0 + bits(estimate)) / (1.0 + bits(rating))
    };
    let mut ratios = Vec::from_iter(SAMPLES.iter().map(ratio));
    ratios.sort_by(f64::total_cmp);
    let median = ratios[ratios.len() / 2];
    assert!((0.8..1.4).contains(&median), "{median}");
}

#[test]
fn the_estimate_forgives_another_order_and_a_push_that_can_be_undone() {
    let any_order = puzzle("#######\n#@$  .#\n# #####\n# $  .#\n#######");
    assert_eq!(bits(estimate_of(&any_order, "RRRlllddRRR")), 0.0);

    let open_hall = puzzle("#######\n#     #\n#     #\n# @$. #\n#     #\n#     #\n#######");
    assert_eq!(bits(estimate_of(&open_hall, "R")), 0.0);
}

#[test]
fn the_estimate_counts_a_later_push_as_a_loss_if_it_cannot_come_first() {
    // On its goal, the left box shuts the player off from the right one. Both pushes look like
    // progress, so the player has an even chance.
    let one_order = puzzle("########\n#   ####\n#@$. $.#\n########");
    assert_eq!(bits(estimate_of(&one_order, "urrdrRllulldR")), 1.0);
    assert_eq!(bits(rating_of(&one_order)), 1.0);
}

#[test]
fn a_corridor_is_trivial_at_any_length() {
    for pushes in [1, 32, 500] {
        let wall = "#".repeat(pushes + 4);
        let gap = " ".repeat(pushes - 1);
        let rating = rating_of(&puzzle(&format!("{wall}\n#@${gap}.#\n{wall}")));
        assert_eq!((rating.score.as_f64(), rating.grade), (0.0, Grade::Trivial));
        assert_eq!(rating.measures.optimal_solutions, Some(1));
    }
}

#[test]
fn one_push_is_trivial_among_any_number_of_finished_boxes() {
    let finished = "#         #\n# * * * * #\n".repeat(4);
    let wall = "#".repeat(11);
    let rating = rating_of(&puzzle(&format!(
        "{wall}\n#@$.      #\n{finished}#         #\n{wall}"
    )));
    assert!(bits(rating) > 1.0 && rating.grade == Grade::Trivial);
}

/// A level with far too many orders of its pushes to survey, which is nevertheless quickly proven.
const MANY_ORDERS: &str = "\
############
#          #
# $      . #
#  $     . #
# $      . #
#@ $     . #
# $      . #
#  $     . #
# $      . #
#          #
############";

#[test]
fn a_level_too_large_to_survey_has_one_final_score() {
    let level = puzzle(MANY_ORDERS);
    let expected = rating_of(&level);
    assert!(!expected.is_estimated() && expected.measures.optimal_solutions.is_none());
    for (way, &objective) in Objective::VARIANTS.iter().enumerate() {
        let level = turned(&level, 2 * way + 1);
        let rules = &Rules {
            objective,
            ..Rules::default()
        };
        // Proving the fewest moves would take long, and the rating needs only some proven outcome.
        let outcome = solve(&level, &Rules::default());
        let rating = rate(&level, rules, outcome).rating.unwrap();
        assert_eq!(
            (rating.score, rating.surprisal, rating.is_estimated()),
            (expected.score, expected.surprisal, false)
        );
    }
}

#[test]
fn a_rating_that_memory_cut_short_is_marked_and_can_be_improved() {
    let rules = &Rules::default();
    let mut coverage = Coverage::default();
    for (index, level) in SAMPLES.iter().enumerate() {
        let puzzle = puzzle_of(level);
        let whole = rating_of(&puzzle);
        let mut outcome = solve(&puzzle, rules);
        let pool = &MemoryPool::exact(index * 500);
        puzzle.rate(rules, &mut outcome, pool, &AtomicBool::new(false));
        coverage.note("no rating", outcome.rating.is_none());
        coverage.note(
            "an estimate",
            outcome.rating.is_some_and(|it| it.is_estimated()),
        );
        coverage.note("a final rating", !outcome.needs_rating());
        assert_eq!(pool.lent(), 0);
        assert_eq!(rate(&puzzle, rules, outcome).rating, Some(whole));
    }
    coverage.assert_complete();
}
