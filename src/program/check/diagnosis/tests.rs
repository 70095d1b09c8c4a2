//! Tests of the diagnosis against searches without pruning.

use std::collections::HashSet;

use puzzlemill_core::grid::Board;
use puzzlemill_core::push::Objective;
use puzzlemill_core::push::textbook::uniform_cost;
use puzzlemill_core::testing::{grids, puzzle, rooms, solve};

use super::*;

fn explain(puzzle: &Puzzle, reason: Reason) -> (String, Option<Diagnosis>) {
    let diagnoser = Diagnoser {
        puzzle,
        rules: &Rules::default(),
        pool: &MemoryPool::new(1 << 30),
    };
    diagnoser.explain(reason)
}

/// Returns true if `boxes` can all be pushed to goals. It tries every step, with no pruning.
fn can_be_placed(board: &Board, boxes: Vec<Cell>) -> bool {
    let step = |cell, way| {
        board
            .neighbour(cell, way)
            .filter(|&next| board.cells[next] != tile::WALL)
    };
    let mut waiting = vec![(board.find(tile::PLAYER).unwrap(), boxes)];
    let mut seen = HashSet::new();
    while let Some((player, boxes)) = waiting.pop() {
        if boxes
            .iter()
            .all(|&cell| board.cells[cell] & tile::GOAL != 0)
        {
            return true;
        }
        let after = |way| {
            let player = step(player, way)?;
            let mut moved = boxes.clone();
            if let Some(pushed) = moved.iter_mut().find(|cell| **cell == player) {
                *pushed = step(player, way).filter(|cell| !boxes.contains(cell))?;
            }
            moved.sort();
            Some((player, moved))
        };
        let states = Direction::ALL.into_iter().filter_map(after);
        waiting.extend(states.filter(|state| seen.insert(state.clone())));
    }
    false
}

#[test]
fn the_boxes_at_fault_are_a_minimal_deadlock_and_the_repairs_are_the_longest() {
    let mut sizes = HashSet::new();
    let mut repaired = 0;
    for level in rooms(6..=7, 2..=4, 500).chain(grids(Game::Push, 3..=6, 3..=6, 100)) {
        let outcome = solve(&level, &Rules::default());
        let Some(reason) = outcome
            .reason
            .filter(|_| outcome.status == Status::Unsolvable)
        else {
            continue;
        };
        let board = &level.board;
        let found = explain(&level, reason).1.unwrap();
        let cells = || found.cells.iter().map(|&spot| board.cell(spot));
        assert!(!found.cells_are_cut_short && !found.repairs_are_cut_short);
        assert!(!can_be_placed(board, cells().collect()), "{level:?}");
        for left_out in cells() {
            let rest = cells().filter(|&cell| cell != left_out);
            assert!(can_be_placed(board, rest.collect()), "{level:?}");
        }

        let length_without = |wall: Cell| {
            let mut changed = level.clone();
            changed.board.cells[wall] = tile::FLOOR;
            changed.validate().ok()?;
            Some(uniform_cost(&changed.board, Objective::Pushes)?.first)
        };
        let mut lengths: Vec<_> = board
            .positions(tile::WALL)
            .filter_map(length_without)
            .collect();
        lengths.sort_by_key(|&length| Reverse(length));
        let offered = |repair: &Repair| length_without(board.cell(repair.wall));
        let offered: Option<Vec<_>> = found.repairs.iter().map(offered).collect();
        assert_eq!(
            offered.unwrap(),
            lengths[..lengths.len().min(3)],
            "{level:?}"
        );
        sizes.insert(found.cells.len());
        repaired += usize::from(!lengths.is_empty());
    }
    assert!(sizes.len() > 1 && repaired > 5, "{sizes:?} {repaired}");
}

#[test]
fn a_pair_is_found_among_many_boxes_and_a_limit_is_reported() {
    let lanes = "#  $      .#\n#          #\n".repeat(12);
    let level = puzzle(&format!(
        "############\n# $$   ..  #\n#@         #\n{lanes}############"
    ));
    let (words, found) = explain(&level, Reason::NoRoute);
    assert!(
        words.starts_with("The 2 boxes at [2, 3], [2, 4] cannot"),
        "{words}"
    );
    assert!(!found.unwrap().cells_are_cut_short);

    let limits = Limits {
        time: None,
        nodes: Some(1),
    };
    let hurried =
        puzzlemill_core::testing::with_meter(limits, |meter| push::culprits(&level.board, meter));
    assert!(hurried.is_cut_short && hurried.boxes.len() == 14);
}

#[test]
fn a_sealed_goal_leaves_too_few_for_the_boxes() {
    let level = puzzle("#########\n#@$ .  ##\n# $    ##\n#########\n#.#\n###");
    let (words, found) = explain(&level, Reason::SealedBox);
    assert!(
        words.starts_with("The goal at [5, 2] is walled off."),
        "{words}"
    );
    assert!(!found.unwrap().cells.is_empty());
}

#[test]
fn curling_says_whether_more_throws_would_do() {
    let corridor = puzzle(&format!("15 1\n2 0 {}3\n", "1 ".repeat(12)));
    assert!(
        explain(&corridor, Reason::OverMaxThrows)
            .0
            .contains("--max-throws 13")
    );
    assert!(
        explain(&puzzle("3 1\n2 1 3\n"), Reason::NoRoute)
            .0
            .contains("would not")
    );
}
