//! Tests of the oracle against the textbook solvers, at every position of small levels.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use hashbrown::HashSet;

use super::*;
use crate::curling::{self, Blocks, CurlingRules, Edge};
use crate::game::{Game, Play};
use crate::grid::{Direction, tile};
use crate::push::{self, Objective};
use crate::search::{Cancellation, Limits, MemoryPool};
use crate::testing::{grids, moves, puzzle, rng, rooms, solve};

/// The memory that is enough for any test.
const AMPLE_BYTES: usize = 1 << 30;

fn rules(objective: Objective) -> Rules {
    Rules {
        objective,
        ..Rules::default()
    }
}

/// The settings of an oracle under test.
struct Trial {
    oracle: Oracle,
    pool: MemoryPool,
    nodes: Option<u64>,
    has_threads: bool,
}

impl Trial {
    fn new(bytes: usize) -> Self {
        Self {
            oracle: Oracle::new(bytes / 2),
            pool: MemoryPool::exact(bytes),
            nodes: None,
            has_threads: false,
        }
    }

    fn label(&mut self, puzzles: &[Puzzle], rules: &Rules) -> Vec<Label> {
        self.label_until(&AtomicBool::new(false), puzzles, rules)
    }

    fn label_until(
        &mut self,
        cancellation: &dyn Cancellation,
        puzzles: &[Puzzle],
        rules: &Rules,
    ) -> Vec<Label> {
        let allowance = Allowance {
            limits: Limits {
                time: None,
                nodes: self.nodes,
            },
            pool: &self.pool,
            cancellation,
            has_threads: self.has_threads,
        };
        let subjects = Vec::from_iter(puzzles.iter().map(|puzzle| Subject { puzzle, rules }));
        self.oracle.label(&subjects, allowance)
    }

    /// Returns true if the oracle has a table for the room of `puzzle`.
    fn has_table(&mut self, puzzle: &Puzzle, rules: &Rules) -> bool {
        let room = (self.oracle.rooms).touch(RoomKey::of(Subject { puzzle, rules }));
        room.is_some_and(|room| room.table.is_some())
    }
}

/// Returns the position after one move, whatever the limit of throws. An error is the move's value
/// in a label.
fn after(puzzle: &Puzzle, rules: &Rules, direction: Direction) -> Result<Puzzle, Distance> {
    let mut rules = *rules;
    rules.curling.max_throws = None;
    let mut play = Play::new(puzzle, &rules);
    match play.go(direction) {
        Ok(_) if play.is_won() && puzzle.game == Game::Curling => Err(Distance::Exactly(0)),
        Ok(_) => Ok(play.remainder().0),
        Err(refusal) if refusal.is_blocked => Err(Distance::Blocked),
        Err(_) => Err(Distance::Dead),
    }
}

/// Returns every position that moves reach from `start`, dead and solved ones too.
fn every_position(start: &Puzzle, rules: &Rules) -> Vec<Puzzle> {
    let mut positions = vec![start.clone()];
    let mut seen: HashSet<_> = HashSet::from([start.exact_hash()]);
    let mut next = 0;
    while let Some(position) = positions.get(next).cloned() {
        next += 1;
        let children = Direction::ALL.map(|way| after(&position, rules, way));
        let children = children.into_iter().flatten();
        positions.extend(children.filter(|child| seen.insert(child.exact_hash())));
    }
    positions
}

/// Returns the labels of `positions` according to the textbook solvers. With each position, all
/// that follow it must be among them.
fn plain_labels(positions: &[Puzzle], rules: &Rules) -> Vec<Label> {
    let solved = |position: &Puzzle| {
        let board = &position.board;
        let fewest = match position.game {
            Game::Curling => curling::textbook::fewest_throws(board, rules.curling).map(|it| it.0),
            Game::Push => push::textbook::uniform_cost(board, rules.objective).map(|it| it.first),
        };
        (
            position.exact_hash(),
            fewest.map_or(Distance::Dead, Distance::Exactly),
        )
    };
    let distances: HashMap<_, _> = positions.iter().map(solved).collect();
    let distance = |position: &Puzzle| distances[&position.exact_hash()];
    let label = |position: &Puzzle| Label {
        distance: distance(position),
        after: Label::MOVES
            .map(|way| after(position, rules, way).map_or_else(|it| it, |it| distance(&it))),
    };
    positions.iter().map(label).collect()
}

/// Returns every position of some small rooms in a random order, and their true labels.
fn shuffled_positions(count: usize, rules: &Rules) -> (Vec<Puzzle>, Vec<Label>) {
    let levels = rooms(5..=6, 1..=3, count).chain(grids(Game::Push, 2..=5, 2..=4, count));
    let positions = levels.map(|level| every_position(&level, rules));
    let mut positions = Vec::from_iter(positions.filter(|all| all.len() < 700).flatten());
    let count = positions.len();
    rng(0).draw(&mut positions, count);
    let labels = plain_labels(&positions, rules);
    (positions, labels)
}

/// Asserts that each value of `found` is the true one, or else unknown. Returns how many are
/// unknown.
fn count_unknown(found: &[Label], expected: &[Label]) -> usize {
    let values = |labels: &[Label]| {
        let values = |label: &Label| label.after.into_iter().chain([label.distance]);
        Vec::from_iter(labels.iter().flat_map(values))
    };
    let differing = values(found).into_iter().zip(values(expected));
    let differing = differing.filter(|(found, expected)| found != expected);
    differing
        .inspect(|pair| assert_eq!(pair.0, Distance::Unknown, "{pair:?}"))
        .count()
}

#[test]
fn push_labels_agree_with_the_textbook_at_every_position() {
    for objective in [Objective::Pushes, Objective::MovesPushes] {
        let rules = &rules(objective);
        let (positions, expected) = shuffled_positions(40, rules);
        assert!(positions.len() > 3000);

        // Many questions at once are answered from tables.
        let mut trial = Trial::new(AMPLE_BYTES);
        assert!(trial.label(&positions, rules) == expected);
        let with_tables = positions.iter().filter(|it| trial.has_table(it, rules));
        assert!(with_tables.count() > positions.len() / 2);
        for (puzzle, &label) in positions.iter().zip(&expected) {
            assert_eq!(trial.oracle.recall(Subject { puzzle, rules }), Some(label));
        }

        // An oracle that can keep nothing answers each question by searches.
        let mut forgetful = Trial::new(AMPLE_BYTES);
        forgetful.oracle = Oracle::new(0);
        for (puzzle, &label) in positions.chunks(1).zip(&expected).step_by(3) {
            assert_eq!(forgetful.label(puzzle, rules), [label], "{puzzle:?}");
        }
    }
}

#[test]
fn a_table_is_right_at_every_stage_of_its_growth() {
    use crate::push::GoalTable;
    use crate::search::{Meter, Work};

    let mut partial_answers = 0;
    for (index, level) in rooms(7..=7, 3..=3, 16).enumerate() {
        let rules = &rules([Objective::Pushes, Objective::Moves][index % 2]);
        // The outer ring puts the room across several words, with floor that leads to no goal.
        let mut level = level;
        level.board = level.board.walled().walled().walled();
        level.board.cells[0] = tile::FLOOR;
        let positions = every_position(&level, rules);
        let sample = Vec::from_iter(positions.iter().step_by(positions.len() / 100 + 1));
        let expected = Vec::from_iter(sample.iter().map(|it| solve(it, rules).optimal()));

        let pool = &MemoryPool::exact(AMPLE_BYTES);
        let meter = &mut Meter::new(Limits::default(), pool);
        let table = GoalTable::new(&level.board, rules.objective, Work::UNLIMITED, meter);
        let mut table = table.unwrap().unwrap();
        loop {
            let found = Vec::from_iter(sample.iter().map(|it| table.distance(&it.board)));
            for (found, expected) in found.iter().zip(&expected) {
                assert!(found.is_none_or(|it| it.count() == *expected), "{level:?}");
            }
            if !found.contains(&None) {
                break;
            }
            let is_live = |it: &&Option<Distance>| it.is_some_and(|it| it.count() > Some(0));
            partial_answers += found.iter().filter(is_live).count();
            table.grow(meter).unwrap();
        }
    }
    assert!(partial_answers > 100);
}

#[test]
fn curling_labels_agree_with_the_textbook_at_every_position() {
    let mut trial = Trial::new(AMPLE_BYTES);
    let mut revived = 0;
    for (max_throws, blocks, edge) in [
        (2, Blocks::Break, Edge::Open),
        (10, Blocks::Break, Edge::Open),
        (4, Blocks::Break, Edge::Wall),
        (6, Blocks::Fixed, Edge::Open),
        (3, Blocks::Fixed, Edge::Wall),
    ] {
        let rules = &Rules {
            curling: CurlingRules {
                max_throws: Some(max_throws),
                blocks,
                edge,
            },
            ..Rules::default()
        };
        let levels = grids(Game::Curling, 2..=5, 2..=4, 100);
        let positions = Vec::from_iter(levels.flat_map(|level| every_position(&level, rules)));
        let expected = plain_labels(&positions, rules);
        assert!(trial.label(&positions, rules) == expected, "{rules:?}");
        let has_a_live_move = |it: &Label| it.after.iter().any(|after| after.count().is_some());
        let dead = expected.iter().filter(|it| it.distance == Distance::Dead);
        revived += dead.filter(|it| has_a_live_move(it)).count();
    }
    assert!(revived > 0, "no board was one throw over the limit");
}

#[test]
fn a_limit_hides_labels_the_same_way_on_any_threads_and_changes_none() {
    let rules = &rules(Objective::Moves);
    let with_neighbours = |level: Puzzle| {
        let neighbours = Direction::ALL.map(|way| after(&level, rules, way));
        neighbours.into_iter().flatten().chain([level])
    };
    let positions = Vec::from_iter(rooms(8..=8, 4..=4, 20).flat_map(with_neighbours));
    let expected = Trial::new(AMPLE_BYTES).label(&positions, rules);
    let label = |has_threads| {
        let mut trial = Trial {
            nodes: Some(20),
            has_threads,
            ..Trial::new(AMPLE_BYTES)
        };
        let batches = positions.chunks(10);
        Vec::from_iter(batches.flat_map(|batch| trial.label(batch, rules)))
    };
    let found = label(false);
    assert!(count_unknown(&found, &expected) > 0);
    assert!(label(true) == found);
}

#[test]
fn the_oracle_stays_within_its_memory_and_forgets_the_least_used_room() {
    let rules = &rules(Objective::Moves);
    let (positions, expected) = shuffled_positions(16, rules);
    for bytes in [3000, 40_000, 150_000] {
        let mut trial = Trial::new(bytes);
        let mut unknown = 0;
        for (batch, expected) in positions.chunks(200).zip(expected.chunks(200)) {
            unknown += count_unknown(&trial.label(batch, rules), expected);
            assert!(trial.oracle.bytes() <= bytes / 2 && trial.pool.lent() == trial.oracle.bytes());
        }
        assert!(bytes < 100_000 || unknown == 0);
        trial.oracle = Oracle::new(0);
        assert_eq!(trial.pool.lent(), 0);
    }

    let corridor = |pushes: usize| {
        let wall = "#".repeat(pushes + 4);
        puzzle(&format!("{wall}\n#@${}.#\n{wall}", " ".repeat(pushes - 1)))
    };
    let mut trial = Trial::new(AMPLE_BYTES);
    trial.oracle = Oracle::new(20_000);
    let favourite = &corridor(1);
    trial.label(&[corridor(1), corridor(2)], rules);
    for pushes in 3..30 {
        let puzzle = favourite;
        assert!(trial.oracle.recall(Subject { puzzle, rules }).is_some());
        trial.label(&[corridor(pushes)], rules);
    }
    let puzzle = &corridor(2);
    assert_eq!(trial.oracle.recall(Subject { puzzle, rules }), None);
}

#[test]
fn a_large_room_keeps_the_distances_along_a_solution() {
    let lanes = "# $    .#\n# #######\n".repeat(14);
    let level = puzzle(&format!("#########\n#@#######\n{lanes}#########"));
    let rules = &rules(Objective::Pushes);
    let mut trial = Trial::new(AMPLE_BYTES);
    trial.label(std::slice::from_ref(&level), rules);
    assert!(!trial.has_table(&level, rules));

    let mut play = Play::new(&level, rules);
    let letters = solve(&level, rules).solution.unwrap().to_string();
    let mut left = 70;
    for (direction, letter) in moves(&letters).into_iter().zip(letters.chars()) {
        assert!(play.go(direction).is_ok());
        left -= u32::from(letter.is_ascii_uppercase());
        let (puzzle, _) = &play.remainder();
        let subject = Subject { puzzle, rules };
        let room = trial.oracle.rooms.touch(RoomKey::of(subject)).unwrap();
        let known = room.known(subject, crate::search::Aim::Optimum);
        assert_eq!(known, Some(Fact::Exactly(left)));
    }
}

/// A cancellation that begins once it has been asked this many times.
struct Countdown(AtomicUsize);

impl Cancellation for Countdown {
    fn is_cancelled(&self) -> bool {
        let count_down = |left: usize| left.checked_sub(1);
        self.0.fetch_update(Relaxed, Relaxed, count_down).is_err()
    }
}

#[test]
fn a_cancelled_call_leaves_nothing_hidden_from_the_next() {
    let rules = &rules(Objective::Moves);
    let (positions, expected) = shuffled_positions(8, rules);
    for checks in [0, 1, 5, 20] {
        let mut trial = Trial::new(AMPLE_BYTES);
        let found = trial.label_until(&Countdown(checks.into()), &positions, rules);
        assert!(count_unknown(&found, &expected) > 0);
        assert!(trial.label(&positions, rules) == expected);
    }
}

#[test]
fn copies_of_one_question_earn_the_table_no_work() {
    let level = rooms(9..=9, 5..=5, 4).last().unwrap();
    let rules = &rules(Objective::Moves);
    let work_with = |copies| {
        let mut trial = Trial {
            nodes: Some(100),
            ..Trial::new(AMPLE_BYTES)
        };
        trial.label(&vec![level.clone(); copies], rules);
        let puzzle = &level;
        let room = trial
            .oracle
            .rooms
            .touch(RoomKey::of(Subject { puzzle, rules }));
        room.map(|room| (room.search_work, room.table_work))
    };
    assert!(work_with(1).is_some() && work_with(500) == work_with(1));
}
