//! Tests of designed levels and of idle cells, against the textbook solvers.

use super::*;
use crate::game::{Game, Puzzle, Rules};
use crate::grid::{Board, Cell, tile};
use crate::push::{Objective, StartLimits, farthest_start, textbook};
use crate::search::{Limits, MemoryPool, Meter};
use crate::shapes::Shape;
use crate::{curling, testing};

fn fewest_pushes(board: &Board) -> Option<u32> {
    textbook::uniform_cost(board, Objective::Pushes).map(|cost| cost.first)
}

fn with_walls(board: &Board, cells: impl IntoIterator<Item = Cell>) -> Board {
    let mut walled = board.clone();
    for cell in cells {
        walled.cells[cell] = tile::WALL;
    }
    walled
}

#[test]
fn idle_cells_keep_the_pushes_and_no_further_cell_does() {
    let pool = &MemoryPool::new(1 << 30);
    let mut found = 0;
    for puzzle in testing::rooms(6..=7, 2..=3, 60) {
        let board = &puzzle.board;
        let outcome = testing::solve(&puzzle, &Rules::default());
        let Some(shortest) = outcome.solution().filter(|it| it.moves() > 0) else {
            continue;
        };
        let idle = idle_cells(&puzzle, shortest, 1 << 30, pool);
        let walled = with_walls(board, idle.cells.iter().copied());
        assert!(!idle.is_cut_short);
        assert_eq!(fewest_pushes(&walled), fewest_pushes(board), "{board:?}");
        for cell in walled.all_cells() {
            if [tile::FLOOR, tile::PIECE | tile::GOAL].contains(&walled.cells[cell]) {
                let further = with_walls(&walled, [cell]);
                assert_ne!(fewest_pushes(&further), shortest.pushes(), "{further:?}");
            }
        }
        found += idle.cells.len();

        let hasty = idle_cells(&puzzle, shortest, 10, pool);
        let walled = with_walls(board, hasty.cells.iter().copied());
        assert_eq!(fewest_pushes(&walled), shortest.pushes(), "{board:?}");
        assert!(hasty.is_cut_short || hasty.cells == idle.cells);
    }
    assert!(found > 100);
}

#[test]
fn no_start_is_farther_than_the_farthest() {
    for puzzle in testing::rooms(5..=6, 2..=2, 8) {
        let mut room = puzzle.board;
        (room.cells.iter_mut()).for_each(|it| *it &= tile::WALL | tile::GOAL);
        let floor = Vec::from_iter(room.all_cells().filter(|&it| room.cells[it] != tile::WALL));
        let mut distances = Vec::new();
        for (index, &one) in floor.iter().enumerate() {
            for &other in &floor[..index] {
                for &player in floor.iter().filter(|it| ![one, other].contains(it)) {
                    let mut start = room.clone();
                    start.cells[one] |= tile::PIECE;
                    start.cells[other] |= tile::PIECE;
                    start.cells[player] |= tile::PLAYER;
                    distances.extend(fewest_pushes(&start));
                }
            }
        }
        for max_pushes in [2, u32::MAX] {
            let limits = StartLimits {
                max_pushes,
                allows_player_on_goal: true,
                max_nodes: 1 << 20,
            };
            let search =
                |meter: &mut Meter| farthest_start(&room, limits, &mut testing::rng(0), meter);
            let (start, pushes) = testing::with_meter(Limits::default(), search).unwrap();
            let farthest = distances
                .iter()
                .copied()
                .filter(|&it| it <= max_pushes)
                .max();
            assert_eq!([Some(pushes), fewest_pushes(&start)], [farthest; 2]);
        }
    }
}

fn order_of(game: Game, side: [usize; 2], boxes: [usize; 2], optimal: [u32; 2]) -> Order {
    Order {
        shape: Shape {
            game,
            width: side[0]..=side[1],
            height: side[0]..=side[1],
            density: 100_000..=300_000,
            boxes: boxes[0]..=boxes[1],
            scatters: false,
        },
        rules: Rules::default(),
        optimal: Some(optimal[0]..=optimal[1]),
        difficulty: None,
        keeps_density: false,
    }
}

/// Returns `count` levels that meet `order`.
fn designed(order: &Order, count: usize) -> Vec<Puzzle> {
    let pool = &MemoryPool::new(1 << 30);
    let chain = |stream| {
        let rng = &mut testing::rng(stream);
        design(order, order.shape.make(rng).0?, rng, pool).puzzle
    };
    let levels = Vec::from_iter((0..1000).filter_map(chain).take(count));
    assert_eq!(levels.len(), count, "{order:?}");
    levels
}

#[test]
fn a_designed_level_is_valid_and_as_ordered() {
    for order in [
        order_of(Game::Push, [6, 7], [2, 3], [16, 18]),
        order_of(Game::Push, [8, 8], [2, 2], [2, 3]),
        order_of(Game::Push, [4, 7], [1, 1], [14, u32::MAX]),
        order_of(Game::Curling, [3, 7], [1, 1], [9, 10]),
    ] {
        for level in designed(&order, 6) {
            let board = &level.board;
            assert_eq!(level.validate(), Ok(()));
            let optimum = match level.game {
                Game::Push => fewest_pushes(board),
                Game::Curling => {
                    curling::textbook::fewest_throws(board, order.rules.curling).map(|it| it.0)
                }
            };
            let shape = &order.shape;
            assert!(order.optimal.as_ref().unwrap().contains(&optimum.unwrap()));
            assert!(shape.width.contains(&board.width) && shape.height.contains(&board.height));
            assert!(shape.boxes.contains(&board.count(tile::PIECE)));
            assert!(shape.is_walled() || board.cells.iter().all(|it| it.count_ones() <= 1));
        }
    }
}

#[test]
fn a_density_that_was_given_binds_the_finished_level() {
    let mut order = order_of(Game::Curling, [10, 10], [1, 1], [9, 10]);
    order.shape.density = 200_000..=250_000;
    order.keeps_density = true;
    let walls = Vec::from_iter(
        designed(&order, 20)
            .iter()
            .map(|it| it.board.count(tile::WALL)),
    );
    let within = walls.iter().filter(|count| (20..=25).contains(*count));
    assert!(within.count() >= 16, "{walls:?}");
}

#[test]
fn an_outline_drops_only_the_outer_walls_that_touch_no_floor() {
    let solid = ["#######", "#@$ .##", "#### ##", "####  #", "#######"];
    let drawn = ["###### ", "#@$ .# ", "#### ##", "   #  #", "   ####"];
    assert_eq!(
        outlined(&testing::drawn_board(&solid)),
        testing::drawn_board(&drawn)
    );
    let with_a_spare_row = testing::drawn_board(&["#####", "#@$.#", "#####", "#####"]);
    assert_eq!(outlined(&with_a_spare_row), with_a_spare_row);
}
