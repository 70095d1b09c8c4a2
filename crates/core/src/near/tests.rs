//! Tests of the index of near duplicates against a plain comparison of all pairs.

use std::collections::BTreeMap;

use super::*;
use crate::game::Game;
use crate::grid::{Cell, tile};
use crate::rng::SeededRng;
use crate::testing::{self, puzzle, turned};

/// The tiles of a level by row and column. Push has no entries for walls.
type Picture = BTreeMap<(isize, isize), u8>;

/// Returns the pictures of a level without an outside: with its player on each cell of its reach,
/// and both with and without the floor that is walled off.
fn pictures(puzzle: &Puzzle) -> Vec<Picture> {
    let board = &puzzle.board;
    let picture = |is_kept: &dyn Fn(Cell) -> bool, player: Option<Cell>| {
        let entry = |cell: Cell| {
            let spot = board.spot(cell);
            let player = if Some(cell) == player {
                tile::PLAYER
            } else {
                0
            };
            let tile = board.cells[cell] & !tile::PLAYER | player;
            ((spot.row as isize, spot.column as isize), tile)
        };
        Picture::from_iter(board.all_cells().filter(|&it| is_kept(it)).map(entry))
    };
    if puzzle.game == Game::Curling {
        return vec![picture(&|_| true, None)];
    }
    let area = board.flood(board.find(tile::PLAYER), tile::WALL);
    let reach = board.flood(board.find(tile::PLAYER), tile::WALL | tile::PIECE);
    let both = |player| {
        let is_open = |cell| board.cells[cell] != tile::WALL;
        [
            picture(&|cell| area[cell], Some(player)),
            picture(&is_open, Some(player)),
        ]
    };
    let mut all = Vec::from_iter(board.all_cells().filter(|&it| reach[it]).flat_map(both));
    all.dedup();
    all
}

fn are_near(one: &Puzzle, other: &Puzzle) -> bool {
    let are_near_at = |ours: &Picture, theirs: &Picture, (down, right)| {
        let differs = |(&(row, column), tile): (&(isize, isize), &u8)| {
            theirs.get(&(row + down, column + right)) != Some(tile)
        };
        let is_new =
            |&&(row, column): &&(isize, isize)| !ours.contains_key(&(row - down, column - right));
        let changed = ours.iter().filter(|&entry| differs(entry)).take(3).count();
        changed <= 2 && changed + theirs.keys().filter(is_new).count() <= 2
    };
    let shifts = Vec::from_iter((-4..=4).flat_map(|down| (-4..=4).map(move |right| (down, right))));
    let theirs = pictures(other);
    let mut ours = (0..8).flat_map(|way| pictures(&turned(one, way)));
    ours.any(|ours| {
        let mut theirs = theirs
            .iter()
            .filter(|it| it.len().abs_diff(ours.len()) <= 2);
        theirs.any(|theirs| {
            shifts
                .iter()
                .any(|&shift| are_near_at(&ours, theirs, shift))
        })
    })
}

/// Returns a level with a few cells exchanged or turned from wall to floor, in any orientation.
fn edited(puzzle: &Puzzle, rng: &mut SeededRng) -> Puzzle {
    let mut puzzle = turned(puzzle, rng.below(8));
    let cells = &mut puzzle.board.cells;
    for _ in 0..=rng.below(4) {
        let [one, other] = [(); 2].map(|()| rng.below(cells.len()));
        if cells[one] <= tile::WALL && rng.below(2) == 0 {
            cells[one] ^= tile::WALL;
        } else {
            cells.swap(one, other);
        }
    }
    puzzle
}

#[test]
fn the_index_finds_just_what_a_plain_comparison_does() {
    let mut rng = testing::rng(1);
    let mut counts = [0; 2];
    for game in [Game::Push, Game::Curling] {
        for original in testing::grids(game, 1..=5, 1..=4, 200) {
            let copy = edited(&original, &mut rng);
            let mut index = NearIndex::default();
            index.add(&original, ());
            let is_near = are_near(&copy, &original);
            assert_eq!(
                index.find(&copy).is_some(),
                is_near,
                "{original:?} {copy:?}"
            );
            counts[usize::from(is_near)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 40), "{counts:?}");
}

#[test]
fn each_of_many_levels_in_one_room_is_found() {
    let room = testing::rooms(12..=12, 9..=9, 1).next().unwrap();
    let mut rng = testing::rng(2);
    let mut floor = Vec::from_iter(room.board.all_cells());
    floor.retain(|&cell| room.board.cells[cell] & (tile::WALL | tile::PLAYER) == 0);
    let mut scattered = |_| {
        let mut level = room.clone();
        level
            .board
            .cells
            .iter_mut()
            .for_each(|it| *it &= !tile::PIECE);
        for &cell in rng.draw(&mut floor, 9) {
            level.board.cells[cell] |= tile::PIECE;
        }
        level
    };
    let levels = Vec::from_iter((0..300).map(&mut scattered));
    let mut index = NearIndex::default();
    for (place, level) in levels.iter().enumerate() {
        index.add(level, place);
    }
    for (place, level) in levels.iter().enumerate() {
        let found = index.find(&turned(level, place % 8));
        assert_eq!(found.map(|it| it.place), Some(place));
    }
}

#[test]
fn margins_and_outer_walls_are_no_differences() {
    let mut index = NearIndex::default();
    index.add(&puzzle("######\n#@$ .#\n#  ###\n####\n"), 7);
    let with_a_bay = puzzle("   ###\n  ## ####\n  #@$ .##\n  #  ###\n  ####\n");
    let found = index.find(&with_a_bay).unwrap();
    assert_eq!((found.place, found.differences), (7, 1));
    assert_eq!(index.find(&puzzle("4 2\n2 0 0 3\n0 0 1 1\n")), None);
}

#[test]
fn a_player_beyond_a_box_counts_where_it_left_and_where_it_stands() {
    let mut index = NearIndex::default();
    index.add(&puzzle("#########\n#@  $  .#\n#########\n"), ());
    let differences = |text| index.find(&puzzle(text)).map(|it| it.differences);
    assert_eq!(differences("#########\n#  @$  .#\n#########\n"), Some(0));
    assert_eq!(differences("#########\n#   $ @.#\n#########\n"), Some(2));
}
