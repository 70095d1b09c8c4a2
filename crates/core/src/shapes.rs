//! Making one random level of a given game, size and wall density.

use std::ops::RangeInclusive;

use crate::game::{Game, Puzzle};
use crate::grid::{Board, Cell, Direction, tile};
use crate::push::Border;
use crate::rng::SeededRng;

/// The wall density at which every cell is a wall. A density is an integer count of millionths, so
/// that no generated level depends on floating-point arithmetic.
pub const DENSITY_UNIT: usize = 1_000_000;
/// How many random wall layouts are tried for one level with outer walls before giving up.
const MAX_ROOM_TRIES: usize = 64;
/// How many random pulls are made for each box when a level is played backward from its goals. One
/// pull here moves a box one to three cells in a straight line.
const PULLS_PER_BOX: usize = 12;
/// The most cells that may be scanned while pulling boxes off their goals in one wall layout. Each
/// pull scans the whole board. No further layout is tried once the pulls for a level have scanned
/// this many cells in total.
const MAX_CELLS_SCANNED: usize = 200_000_000;

/// The game of a random level, and the ranges that its size, walls and boxes are drawn from.
#[derive(Clone, Debug)]
pub struct Shape {
    pub game: Game,
    pub width: RangeInclusive<usize>,
    pub height: RangeInclusive<usize>,
    /// The chance that a cell is a wall or a block, in parts of [`DENSITY_UNIT`].
    pub density: RangeInclusive<usize>,
    /// The number of boxes.
    pub boxes: RangeInclusive<usize>,
    /// Whether boxes are placed at random. Otherwise they are pulled off their goals, which makes a
    /// walled level solvable.
    pub scatters: bool,
}

impl Shape {
    /// Returns true if the levels get an outer wall, which is so if they can have more than one
    /// box. Such levels are written as XSB, and the wall counts toward their width and height. All
    /// other levels are written as grids of digits with no outer wall.
    pub fn is_walled(&self) -> bool {
        *self.boxes.end() > 1
    }

    /// Returns true if the largest size has enough cells for the smallest number of pieces.
    pub fn has_room(&self) -> bool {
        let [width, height] = [&self.width, &self.height].map(|side| {
            side.end()
                .saturating_sub(if self.is_walled() { 2 } else { 0 })
        });
        let cells_needed = match self.game {
            Game::Curling => 2,
            Game::Push => 2 * self.boxes.start() + 1,
        };
        width * height >= cells_needed
    }

    /// Returns a rough estimate of how many cells are visited to make one level.
    pub fn cells_looked_at(&self) -> usize {
        let pulls = if self.is_walled() && !self.scatters {
            *self.boxes.end()
        } else {
            1
        };
        self.width.end() * self.height.end() * pulls
    }

    /// Returns a random level, and how many cells were scanned while pulling its boxes off their
    /// goals, as a measure of the effort. The level is `None` if its pieces could not be placed on
    /// a board of the randomly chosen size.
    pub fn make(&self, rng: &mut SeededRng) -> (Option<Puzzle>, u64) {
        let size = (rng.among(&self.width), rng.among(&self.height));
        let density = rng.among(&self.density);
        let mut cells_scanned = 0;
        let (board, border) = if self.is_walled() {
            let board = self.walled_board(size, density, rng, &mut cells_scanned);
            (board, Border::Drawn)
        } else {
            (self.digit_grid(size, density, rng), Border::Implied)
        };
        let puzzle = board.map(|board| Puzzle {
            game: self.game,
            border,
            board,
        });
        (puzzle, cells_scanned as u64)
    }

    /// Returns a random board without outer walls that has one goal, and either one stone or one
    /// box and the player. Returns `None` if it has too few cells for them. `size` is the width and
    /// height, and each cell is a wall with a chance of `density` out of [`DENSITY_UNIT`].
    fn digit_grid(
        &self,
        size: (usize, usize),
        density: usize,
        rng: &mut SeededRng,
    ) -> Option<Board> {
        let pieces: &[u8] = match self.game {
            Game::Curling => &[tile::PIECE, tile::GOAL],
            Game::Push => &[tile::PIECE, tile::GOAL, tile::PLAYER],
        };
        let mut board = random_walls(size, density, rng);
        if board.cells.len() < pieces.len() {
            return None;
        }
        for &piece in pieces {
            let cell = std::iter::repeat_with(|| rng.below(board.cells.len()))
                .find(|&cell| board.cells[cell] <= tile::WALL)?;
            board.cells[cell] = piece;
        }
        Some(board)
    }

    /// Returns a random Sokoban board whose width and height include its outer walls, or `None` if
    /// the boxes, goals and player could not be placed in any wall layout that was tried. The cells
    /// that are scanned while pulling boxes off their goals are added to `cells_scanned`.
    fn walled_board(
        &self,
        (width, height): (usize, usize),
        density: usize,
        rng: &mut SeededRng,
        cells_scanned: &mut usize,
    ) -> Option<Board> {
        let inside = (width.checked_sub(2)?, height.checked_sub(2)?);
        let boxes = rng.among(&self.boxes);
        for _ in 0..MAX_ROOM_TRIES {
            if *cells_scanned >= MAX_CELLS_SCANNED {
                break;
            }
            let walls = random_walls(inside, density, rng).walled();
            if let Some(board) = self.place_pieces(walls, boxes, rng, cells_scanned) {
                return Some(board);
            }
        }
        None
    }

    /// Picks a random cell of `board`, turns everything that is not connected to it into wall, and
    /// places the player, the goals and the boxes in the area that remains. Returns `None` if the
    /// picked cell is a wall, if the area is too small for the pieces or is under half of the
    /// floor, or if too few boxes could be pulled off their goals.
    fn place_pieces(
        &self,
        mut board: Board,
        boxes: usize,
        rng: &mut SeededRng,
        cells_scanned: &mut usize,
    ) -> Option<Board> {
        let seed = Some(Cell::new(rng.below(board.cells.len())))
            .filter(|&cell| board.cells[cell] != tile::WALL)?;
        let mut room = walkable(&board, seed);
        if room.len() <= 2 * boxes || 2 * room.len() < board.cells.len() - board.count(tile::WALL) {
            return None;
        }
        board.cells.fill(tile::WALL);
        room.iter()
            .for_each(|&cell| board.cells[cell] = tile::FLOOR);
        let (&player, cells) = rng.draw(&mut room, 2 * boxes + 1).split_first()?;
        let (goals, elsewhere) = cells.split_at(boxes);
        goals
            .iter()
            .for_each(|&cell| board.cells[cell] |= tile::GOAL);
        if self.scatters { elsewhere } else { goals }
            .iter()
            .for_each(|&cell| board.cells[cell] |= tile::PIECE);
        let (mut board, player) = if self.scatters {
            (board, player)
        } else {
            play_backwards(board, player, goals, rng, cells_scanned)?
        };
        board.cells[player] |= tile::PLAYER;
        Some(board)
    }
}

/// Returns a board on which each cell is a wall with a chance of `density` in [`DENSITY_UNIT`].
fn random_walls((width, height): (usize, usize), density: usize, rng: &mut SeededRng) -> Board {
    let cells = (0..width * height)
        .map(|_| {
            if rng.below(DENSITY_UNIT) < density {
                tile::WALL
            } else {
                tile::FLOOR
            }
        })
        .collect();
    Board {
        width,
        height,
        cells,
    }
}

/// Returns the cell next to the free `cell` in `direction`. The board has walls all around, so that
/// cell always exists.
#[inline]
fn step(board: &Board, cell: Cell, direction: Direction) -> Cell {
    cell.offset(direction.offset(board.width))
}

/// Returns the cell next to `cell` in `direction`, or `None` if it holds a wall or a box.
#[inline]
fn free_neighbour(board: &Board, cell: Cell, direction: Direction) -> Option<Cell> {
    Some(step(board, cell, direction))
        .filter(|&next| board.cells[next] & (tile::WALL | tile::PIECE) == 0)
}

/// Returns the cells that the player can walk to from `start` without pushing a box.
fn walkable(board: &Board, start: Cell) -> Vec<Cell> {
    let is_free = |tile: &u8| tile & (tile::WALL | tile::PIECE) == 0;
    let mut is_new: Vec<bool> = board.cells.iter().map(is_free).collect();
    is_new[start] = false;
    // The loop has no branch on walls, since the processor cannot predict random ones.
    let mut cells = vec![start; board.cells.len()];
    let (mut next, mut count) = (0, 1);
    while next < count {
        let cell = cells[next];
        for direction in Direction::ALL {
            let beside = step(board, cell, direction);
            cells[count] = beside;
            count += usize::from(std::mem::take(&mut is_new[beside]));
        }
        next += 1;
    }
    cells.truncate(count);
    cells
}

/// Pulls boxes off their goals at random, so that pushing them back is a solution.
///
/// Returns the board and the player's cell of the most scrambled position that was reached. That is
/// the one with the highest product of two numbers: the boxes that are off the goals, and the total
/// Manhattan distance of all boxes from where they began.
///
/// A position qualifies only if at least half of the boxes are off the goals. On a huge board that
/// allows fewer pulls than there are boxes, half the number of pulls is enough. Returns `None` if
/// no position qualifies. Each pull adds the board's size to `cells_scanned`.
fn play_backwards(
    mut board: Board,
    mut player: Cell,
    goals: &[Cell],
    rng: &mut SeededRng,
    cells_scanned: &mut usize,
) -> Option<(Board, Cell)> {
    let mut boxes = goals.to_vec();
    let mut best = (0, None);
    for _ in 0..(PULLS_PER_BOX * goals.len()).min(MAX_CELLS_SCANNED / board.cells.len()) {
        *cells_scanned += board.cells.len();
        let mut pulls = Vec::new();
        for stand in walkable(&board, player) {
            let has_box = |way: &Direction| {
                board.cells[step(&board, stand, way.opposite())] & tile::PIECE != 0
            };
            let ways = Direction::ALL.into_iter().filter(has_box);
            for way in ways.filter(|&way| free_neighbour(&board, stand, way).is_some()) {
                pulls.push((stand, way));
            }
        }
        let Some(&(stand, way)) = pulls.get(rng.below(pulls.len())) else {
            break;
        };
        let pulled = boxes
            .iter()
            .position(|&cell| cell == step(&board, stand, way.opposite()))?;
        player = stand;
        for _ in 0..=rng.below(3) {
            let Some(further) = free_neighbour(&board, player, way) else {
                break;
            };
            board.cells[boxes[pulled]] ^= tile::PIECE;
            board.cells[player] ^= tile::PIECE;
            (boxes[pulled], player) = (player, further);
        }

        let away = boxes
            .iter()
            .filter(|&&cell| board.cells[cell] & tile::GOAL == 0)
            .count();
        let distance = |(&cell, &goal): (&Cell, &Cell)| {
            let now = board.spot(cell);
            let home = board.spot(goal);
            now.row.abs_diff(home.row) + now.column.abs_diff(home.column)
        };
        let score = away as u64 * boxes.iter().zip(goals).map(distance).sum::<usize>() as u64;
        if score > best.0 && 2 * away >= goals.len().min(MAX_CELLS_SCANNED / board.cells.len()) {
            best = (score, Some((board.clone(), player)));
        }
    }
    best.1
}
