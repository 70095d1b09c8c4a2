//! A level in the form in which near duplicates are compared.

use xxhash_rust::xxh3::xxh3_64;

use super::MAX_DIFFERENCES;
use crate::game::{Game, Puzzle};
use crate::grid::{Board, Cell, tile};
use crate::push::Border;

/// The tile of a wall of push, and of all that is outside a board.
const BACKGROUND: u8 = 0;
/// The flag of every other cell of push.
const PUSH: u8 = 16;
/// The flag of every cell of curling, where a block is not the same as the outside.
const CURLING: u8 = 32;
/// The flag of each cell that the player can walk to.
const REACH: u8 = tile::PLAYER;

/// A column and a row, or the way from one cell to another.
type Offset = (isize, isize);

/// The cells of a level on an endless background, so that its margins do not matter.
pub(super) struct Outline {
    board: Board,
    /// The number of cells that are not background.
    size: usize,
    /// The first of those cells. If two outlines are near, one of these lies on one of the other's.
    first_cells: [Option<Cell>; MAX_DIFFERENCES + 1],
}

/// The cells of an outline that lie on every fourth diagonal.
#[derive(Clone, Copy, Default)]
struct DiagonalClass {
    first: Option<Offset>,
    /// A hash of the tiles, and of their offsets from the first.
    hash: u64,
}

impl Outline {
    /// Returns the outline of a valid level. If walls shut the player out of some floor, there is
    /// one without that floor and one with it, since one changed cell may open it.
    pub fn all_of(puzzle: &Puzzle) -> Vec<Self> {
        let board = &puzzle.board;
        let outline = |tile_of: &dyn Fn(Cell) -> u8| {
            let cells = board.all_cells().map(tile_of).collect();
            Self::new(Board { cells, ..*board })
        };
        if puzzle.game == Game::Curling {
            return vec![outline(&|cell| board.cells[cell] | CURLING)];
        }
        let player = board.find(tile::PLAYER);
        let area = board.flood(player, tile::WALL);
        let reach = board.flood(player, tile::WALL | tile::PIECE);
        let outside = (puzzle.border == Border::Drawn).then(|| board.outside());
        let is_inside = |cell: Cell| {
            board.cells[cell] != tile::WALL && outside.as_ref().is_none_or(|it| !it[cell])
        };
        let tile_if = |is_kept: bool, cell: Cell| match (is_kept, reach[cell]) {
            (false, _) => BACKGROUND,
            (true, false) => board.cells[cell] | PUSH,
            (true, true) => board.cells[cell] | PUSH | REACH,
        };
        let mut outlines = vec![outline(&|cell| tile_if(area[cell], cell))];
        if board.all_cells().any(|cell| is_inside(cell) != area[cell]) {
            outlines.push(outline(&|cell| tile_if(is_inside(cell), cell)));
        }
        outlines
    }

    fn new(board: Board) -> Self {
        let mut cells = board.positions(PUSH | CURLING);
        let first_cells = std::array::from_fn(|_| cells.next());
        let size = first_cells.iter().flatten().count() + cells.count();
        Self {
            board,
            size,
            first_cells,
        }
    }

    pub fn orientations(&self) -> impl Iterator<Item = Self> {
        self.board.orientations().map(Self::new)
    }

    /// Returns each cell that is not background, with its tile, in reading order.
    fn cells(&self) -> impl Iterator<Item = (Offset, u8)> {
        let rows = (0..).zip(self.board.rows());
        let cells = rows.flat_map(|(y, row)| (0..).zip(row).map(move |(x, &tile)| ((x, y), tile)));
        cells.filter(|&(_, tile)| tile != BACKGROUND)
    }

    fn offset_of(&self, cell: Cell) -> Offset {
        let spot = self.board.spot(cell);
        (spot.column as isize, spot.row as isize)
    }

    fn tile_at(&self, (x, y): Offset) -> u8 {
        let Board { width, height, .. } = self.board;
        let is_on_the_board = (0..width as isize).contains(&x) && (0..height as isize).contains(&y);
        match is_on_the_board {
            true => self.board.cells[y as usize * width + x as usize],
            false => BACKGROUND,
        }
    }

    /// Returns a hash of each pair of diagonal classes, which moving the outline does not change.
    pub fn keys(&self) -> Vec<u64> {
        let mut classes = [DiagonalClass::default(); 4];
        for (at, tile) in self.cells() {
            let class = &mut classes[(at.0 + at.1) as usize % 4];
            let first = *class.first.get_or_insert(at);
            class.hash = hash(class.hash ^ u64::from(tile & !REACH), between(first, at));
        }
        // The classes come in reading order, and the empty ones last.
        classes.sort_by_key(|class| class.first.map_or((isize::MAX, 0), |(x, y)| (y, x)));
        let mut keys = Vec::with_capacity(6);
        for (index, one) in classes.iter().enumerate() {
            for other in &classes[index + 1..] {
                let way = one.first.zip(other.first);
                let way = way.map_or((0, 0), |(from, to)| between(from, to));
                keys.push(hash(one.hash ^ other.hash.rotate_left(1), way));
            }
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// Returns the fewest cells in which the outlines differ when one is laid on the other without
    /// turning it, or `None` if that is more than [`MAX_DIFFERENCES`].
    pub fn differences_from(&self, other: &Self) -> Option<usize> {
        if self.size.abs_diff(other.size) > MAX_DIFFERENCES {
            return None;
        }
        let shifts = self.first_cells.iter().flatten().flat_map(|&ours| {
            let theirs = other.first_cells.iter().flatten();
            theirs.map(move |&theirs| between(self.offset_of(ours), other.offset_of(theirs)))
        });
        let differences = shifts.filter_map(|shift| self.differences_at(shift, other));
        differences.min()
    }

    /// Returns the differences if this outline is moved by `shift`, unless they are too many.
    fn differences_at(&self, shift: Offset, other: &Self) -> Option<usize> {
        let mut differences = 0;
        let mut covered = 0;
        let mut have_a_common_reach = false;
        // A player that can stand on a cell which differs anyway adds no difference.
        let mut our_player_is_hidden = false;
        let mut their_player_is_hidden = false;
        for ((x, y), ours) in self.cells() {
            let theirs = other.tile_at((x + shift.0, y + shift.1));
            covered += usize::from(theirs != BACKGROUND);
            have_a_common_reach |= ours & theirs & (REACH | CURLING) != 0;
            if (ours ^ theirs) & !REACH != 0 {
                differences += 1;
                our_player_is_hidden |= ours & REACH != 0;
                their_player_is_hidden |= theirs & REACH != 0;
            }
            if differences > MAX_DIFFERENCES {
                return None;
            }
        }
        differences += other.size - covered;
        if !have_a_common_reach {
            let is_uncovered = |(x, y)| self.tile_at((x - shift.0, y - shift.1)) == BACKGROUND;
            let mut their_reach = other.cells().filter(|(_, tile)| tile & REACH != 0);
            their_player_is_hidden |= their_reach.any(|(at, _)| is_uncovered(at));
            differences += usize::from(!our_player_is_hidden);
            differences += usize::from(!their_player_is_hidden);
        }
        (differences <= MAX_DIFFERENCES).then_some(differences)
    }
}

fn between(from: Offset, to: Offset) -> Offset {
    (to.0 - from.0, to.1 - from.1)
}

fn hash(seed: u64, (x, y): Offset) -> u64 {
    xxh3_64(
        [seed, x as u64, y as u64]
            .map(u64::to_le_bytes)
            .as_flattened(),
    )
}
