//! Tests of the searches that give proofs. Small levels would end in the first stage, so each
//! search is run on them directly, from many positions.

use std::iter::zip;

use strum::VariantArray;

use super::dominance::Dominance;
use super::symmetry::Images;
use super::walk_distances::WalkDistances;
use super::{BaeStar, LeanAStar, MoveSearch, PushAStar, WalkAStar};
use crate::game::Puzzle;
use crate::grid::{Board, Cell, Words, tile};
use crate::model::Cost;
use crate::push::Objective;
use crate::push::floor::Floor;
use crate::push::multi::reference::{
    Coverage, Padding, ReferenceState, SAMPLES, SampleLevel, SetSize, at_size_of, cost_of,
    drawn_at_every_size, in_a_turn,
};
use crate::push::multi::search::{Search, SearchProgress, Turn};
use crate::push::textbook::uniform_cost;
use crate::rng::SeededRng;
use crate::search::{Limits, MemoryPool, Meter, Work};
use crate::testing::{rng, turned};

/// One of the searches that give proofs.
#[derive(Clone, Copy)]
enum Prover {
    FirstStage,
    LeanWithWalks,
    Thorough,
    FromBothEnds,
    ByMoves,
}

impl Prover {
    /// Creates the search, for the objective of `turn`.
    fn start<W: Words>(self, turn: &mut Turn<W>) -> Box<dyn Search<W>> {
        match (self, turn.shared.objective) {
            (Self::FirstStage, _) => Box::new(LeanAStar::new(turn).unwrap()),
            (Self::LeanWithWalks, objective) => Box::new(WalkAStar::lean(objective, turn).unwrap()),
            (Self::Thorough, Objective::Pushes) => Box::new(PushAStar::new(turn).unwrap()),
            (Self::Thorough, objective) => Box::new(WalkAStar::thorough(objective, turn).unwrap()),
            (Self::FromBothEnds, _) => Box::new(BaeStar::new(turn).unwrap()),
            (Self::ByMoves, _) => Box::new(MoveSearch::new(turn).unwrap()),
        }
    }
}

/// Runs a search to its end with a random mix of short and long steps. Returns the optimum that it
/// proves, or `None` for an unsolvable level. Asserts that no bound on the way exceeds `optimum`.
fn finish_at<W: Words>(
    board: &Board,
    objective: Objective,
    prover: Prover,
    optimum: Option<Cost>,
) -> Option<Cost> {
    let prove = |turn: &mut Turn<W>| {
        let mut search = prover.start(turn);
        let mut best = None;
        let mut rng = rng(board.cells.iter().map(|&tile| u64::from(tile)).sum());
        loop {
            let progress = match rng.below(3) {
                0 => search.long_step(Work::nodes(1 << rng.below(8)), turn),
                _ => search.step(turn),
            };
            let progress = progress.unwrap();
            assert!(
                optimum.is_none_or(|optimum| search.lower_bound() <= optimum.first),
                "{objective:?} {board:?}"
            );
            if let SearchProgress::Found(pushes) | SearchProgress::Optimal(pushes) = &progress {
                let moves = turn.shared.with_walks(pushes, turn.meter).unwrap();
                best = Some(cost_of(board, objective, &moves));
            }
            let is_met = best.is_some_and(|best| objective.is_proven(search.lower_bound(), best));
            if is_met
                || matches!(
                    progress,
                    SearchProgress::Optimal(_) | SearchProgress::Exhausted
                )
            {
                return best;
            }
        }
    };
    in_a_turn(board, objective, prove).flatten()
}

/// Calls [`finish_at`] with the size of cell set that `board` needs.
fn finish(
    board: &Board,
    objective: Objective,
    prover: Prover,
    optimum: Option<Cost>,
) -> Option<Cost> {
    at_size_of!(board, |W| finish_at::<W>(board, objective, prover, optimum))
}

/// Asserts that the search proves the true optimum from about `positions` positions of every
/// sample.
fn assert_finds_the_optimum(objective: Objective, prover: Prover, positions: usize) {
    let mut coverage = Coverage::default();
    let mut rng = rng(0);
    for sample in SAMPLES.iter() {
        for mut state in sample.some_states(positions) {
            state.player = rng.draw(&mut sample.area(state), 1)[0];
            let board = sample.board_at(state);
            let optimum = sample.optimum(objective, state);
            assert_eq!(
                finish(&board, objective, prover, optimum),
                optimum,
                "{objective:?} {board:?}"
            );
            coverage.note("solvable", optimum.is_some());
            coverage.note("unsolvable", optimum.is_none());
        }
    }
    coverage.assert_complete();
}

#[test]
fn the_first_stage_finds_the_fewest_pushes() {
    assert_finds_the_optimum(Objective::Pushes, Prover::FirstStage, 100);
}

#[test]
fn lean_a_star_finds_every_optimum() {
    for objective in [
        Objective::Moves,
        Objective::PushesMoves,
        Objective::MovesPushes,
    ] {
        assert_finds_the_optimum(objective, Prover::LeanWithWalks, 30);
    }
}

#[test]
fn thorough_a_star_finds_every_optimum() {
    for &objective in Objective::VARIANTS {
        assert_finds_the_optimum(objective, Prover::Thorough, 60);
    }
}

/// This level is fixed, since random levels hardly ever need a position reopened.
#[test]
fn a_star_reopens_a_position_that_it_reaches_more_cheaply() {
    for level in drawn_at_every_size(&["#.$ ", ".$$@", ".. $", "#$ .", " $ #", " . #", " #  "]) {
        let objective = Objective::PushesMoves;
        let optimum = level.optimum(objective, level.start);
        assert_eq!(optimum, Some(Cost::new(14, 34)));
        assert_eq!(
            finish(&level.board, objective, Prover::Thorough, optimum),
            optimum
        );
    }
}

#[test]
fn the_search_from_both_ends_finds_the_fewest_pushes() {
    assert_finds_the_optimum(Objective::Pushes, Prover::FromBothEnds, 100);
}

/// When a step is interrupted, the two ends may have passed each other without noticing.
#[test]
fn the_search_from_both_ends_keeps_a_true_bound_when_it_is_broken_off() {
    let mut coverage = Coverage::default();
    for (sample, nodes) in zip(SAMPLES.iter().cycle(), (1..200).cycle().take(2000)) {
        let Some(optimum) = sample.optimum(Objective::Pushes, sample.start) else {
            continue;
        };
        at_size_of!(sample.board, |W| {
            in_a_turn::<W, _>(&sample.board, Objective::Pushes, |turn| {
                let mut search = BaeStar::new(turn).unwrap();
                let limits = Limits {
                    time: None,
                    nodes: Some(nodes),
                };
                let pool = MemoryPool::new(u64::MAX);
                let turn = &mut Turn {
                    shared: turn.shared,
                    finds: turn.finds,
                    meter: &mut Meter::new(limits, &pool),
                };
                coverage.note("broken off", search.advance(Work::UNLIMITED, turn).is_err());
                assert!(search.lower_bound() <= optimum.first, "{:?}", sample.board);
            })
        });
    }
    coverage.assert_complete();
}

/// Returns a random level of a few walls, boxes and goals, with their images under two rotations or
/// reflections. Returns `None` if the result is not a valid level.
fn symmetric_level(rng: &mut SeededRng) -> Option<Board> {
    let (width, height) = [(5, 5), (5, 5), (4, 6), (5, 6)][rng.below(4)];
    let mut level = Puzzle {
        board: Board::filled(width, height, tile::FLOOR),
        ..Puzzle::default()
    };
    for (flag, most) in [(tile::WALL, 5), (tile::PIECE, 2), (tile::GOAL, 2)] {
        for _ in 0..rng.among(&(1..=most)) {
            level.board.cells[rng.below(width * height)] |= flag;
        }
    }
    let way_count = if width == height { 8 } else { 4 };
    for way in [rng.below(way_count), rng.below(way_count)].repeat(4) {
        let image = turned(&level, way).board.cells;
        zip(&mut level.board.cells, image).for_each(|(tile, image)| *tile |= image);
    }
    let mut board = level.board;
    let player = rng.below(width * height);
    board.cells[player] |= tile::PLAYER;

    let is_clash = |&flags: &u8| {
        flags & tile::WALL != 0 && flags != tile::WALL
            || flags & tile::PLAYER != 0 && flags & tile::PIECE != 0
    };
    let floor = Floor::<[u64; 1]>::of_board(&board);
    let boxes = board.count(tile::PIECE);
    let is_level = !board.cells.iter().any(is_clash)
        && floor.regions(floor.cells.clone()).count() == 1
        && boxes == board.count(tile::GOAL)
        && (2..=4).contains(&boxes)
        && board.cells.contains(&tile::PIECE);
    is_level.then_some(board)
}

/// Returns how many symmetries the start of `board` has, the identity included. Returns `None` if a
/// box stands on a dead cell.
fn count_symmetries(board: &Board) -> Option<usize> {
    at_size_of!(board, |W| {
        in_a_turn::<W, _>(board, Objective::Pushes, |turn| {
            let images = Images::new(&turn.shared.forward, &turn.shared.start, turn.meter).unwrap();
            images.iter().count()
        })
    })
}

#[test]
fn the_search_from_both_ends_loses_nothing_by_symmetry() {
    let levels = (0..).filter_map(|stream| {
        let level = symmetric_level(&mut rng(stream))?;
        let symmetries = count_symmetries(&level)?;
        (symmetries > 1).then_some((level, symmetries))
    });
    let mut coverage = Coverage::default();
    let mut rng = rng(0);
    for (number, (level, symmetries)) in levels.take(120).enumerate() {
        let board = Padding::symmetric(&level, SetSize::for_level(number), &mut rng).apply(&level);
        assert_eq!(count_symmetries(&board), Some(symmetries), "{board:?}");
        let optimum = uniform_cost(&level, Objective::Pushes);
        let found = finish(&board, Objective::Pushes, Prover::FromBothEnds, optimum);
        assert_eq!(found, optimum, "{board:?}");
        coverage.note("two", optimum.is_some() && symmetries == 2);
        coverage.note("four", optimum.is_some() && symmetries == 4);
        coverage.note("eight", symmetries == 8);
        coverage.note_size(&board);
        coverage.note("unsolvable", optimum.is_none());
    }
    coverage.assert_complete();
}

#[test]
fn the_search_by_moves_finds_the_fewest_moves() {
    for objective in [Objective::Moves, Objective::MovesPushes] {
        assert_finds_the_optimum(objective, Prover::ByMoves, 60);
    }
}

/// Returns each cell of the player's area with its walking distance from the player.
fn steps(sample: &SampleLevel, state: ReferenceState) -> Vec<(Cell, u32)> {
    let mut steps = vec![(state.player, 0)];
    for cell in sample.area(state).into_iter().skip(1) {
        let touches = |&&(other, _): &&(Cell, u32)| {
            crate::grid::Direction::ALL
                .iter()
                .any(|&way| sample.board.neighbour(cell, way) == Some(other))
        };
        let (_, nearest) = steps.iter().find(touches).unwrap();
        steps.push((cell, nearest + 1));
    }
    steps
}

#[test]
fn walks_are_measured_to_every_cell_beside_a_box() {
    for sample in SAMPLES.iter() {
        at_size_of!(sample.board, |W| {
            in_a_turn::<W, _>(&sample.board, Objective::Moves, |turn| {
                let room = &turn.shared.forward;
                let mut walks = WalkDistances::new(&room.floor);
                for state in sample.some_states(10) {
                    let boxes = sample.position(state).boxes;
                    let reached = walks
                        .measure(
                            room,
                            &boxes,
                            state.player,
                            room.floor.empty_set(),
                            turn.meter,
                        )
                        .unwrap();
                    for (cell, far) in steps(sample, state) {
                        if room.floor.around(&boxes).contains(cell) {
                            assert!(reached.contains(cell) && walks.to(cell) == far);
                        }
                    }
                }
            })
        });
    }
}

/// Positions are not expanded in order of their moves, since the bound on pushes is not consistent.
#[test]
fn a_cell_is_covered_only_if_an_earlier_player_could_have_walked_there() {
    let mut coverage = Coverage::default();
    let mut rng = rng(0);
    for (objective, lead) in [(Objective::Moves, 0), (Objective::MovesPushes, 1)] {
        for sample in SAMPLES.iter() {
            at_size_of!(sample.board, |W| {
                in_a_turn::<W, _>(&sample.board, objective, |turn| {
                    let room = &turn.shared.forward;
                    let mut dominance = Dominance::new(objective);
                    let mut area = sample.area(sample.start);
                    let mut arrivals: Vec<(Cell, u32)> = Vec::new();
                    for round in 0..8 {
                        let moves = (round + rng.below(5)) as u32;
                        let covered = dominance
                            .covered(room, &turn.shared.start.boxes, moves, turn.meter)
                            .unwrap();
                        for cell in &covered {
                            let earliest = arrivals
                                .iter()
                                .filter(|&&(at, _)| at == cell)
                                .map(|&(_, time)| time)
                                .min();
                            assert!(
                                earliest.is_some_and(|time| time + lead <= moves),
                                "{objective:?} {:?}",
                                sample.board
                            );
                            coverage.note("just in time", earliest == Some(moves - lead));
                        }
                        let player = rng.draw(&mut area, 1)[0];
                        dominance
                            .add(room, &turn.shared.start.boxes, player, moves, turn.meter)
                            .unwrap();
                        let walks = steps(
                            sample,
                            ReferenceState {
                                player,
                                ..sample.start
                            },
                        );
                        arrivals.extend(walks.into_iter().map(|(cell, far)| (cell, moves + far)));
                    }
                })
            });
        }
    }
    coverage.assert_complete();
}
