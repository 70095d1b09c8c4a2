//! The random changes that a chain makes to a board.

use crate::game::Game;
use crate::grid::{Board, Cell, Direction, Spot, tile};
use crate::rng::SeededRng;
use crate::shapes::Shape;

/// The most cells that are drawn in looking for one of some kind.
const MAX_DRAWS: usize = 32;

/// Changes boards of one shape.
pub(super) struct Editor<'a> {
    pub shape: &'a Shape,
    pub rng: &'a mut SeededRng,
}

impl Editor<'_> {
    /// Returns `board` with one or two small changes. Returns `None` if they cut a push board's
    /// pieces or goals off from each other. Other floor that they cut off becomes wall.
    pub fn varied(&mut self, mut board: Board) -> Option<Board> {
        for _ in 0..=self.rng.below(2) {
            match self.rng.below(4) {
                0 | 1 => self.add_or_remove_a_wall(&mut board),
                2 => self.move_a_wall(&mut board),
                _ => self.move_a_piece(&mut board),
            };
        }
        match self.shape.game {
            Game::Curling => Some(board),
            Game::Push => connected(board),
        }
    }

    fn add_or_remove_a_wall(&mut self, board: &mut Board) -> Option<()> {
        let cell = match self.rng.below(2) {
            0 => self.removable_wall(board)?,
            _ => self.cell_where(board, |cell| board.cells[cell] == tile::FLOOR)?,
        };
        board.cells[cell] ^= tile::WALL;
        Some(())
    }

    fn move_a_wall(&mut self, board: &mut Board) -> Option<()> {
        let from = self.removable_wall(board)?;
        let to = self.cell_where(board, |cell| board.cells[cell] == tile::FLOOR)?;
        board.cells.swap(from.index(), to.index());
        Some(())
    }

    /// Moves a goal, a box, the stone or the player.
    fn move_a_piece(&mut self, board: &mut Board) -> Option<()> {
        let of_flag = |flag| board.positions(flag).map(move |cell| (cell, flag));
        let flags = [tile::GOAL, tile::PIECE, tile::PLAYER];
        let pieces = Vec::from_iter(flags.into_iter().flat_map(of_flag));
        let (from, flag) = pieces[self.rng.below(pieces.len())];
        // In XSB a goal may share its cell with a box or the player. A digit holds one thing.
        let may_share = match flag {
            _ if !self.shape.is_walled() => 0,
            tile::GOAL => tile::PIECE | tile::PLAYER,
            _ => tile::GOAL,
        };
        let to = self.cell_where(board, |cell| board.cells[cell] & !may_share == 0)?;
        board.cells[from] ^= flag;
        board.cells[to] ^= flag;
        Some(())
    }

    /// Returns a block, or an inner wall beside the floor.
    fn removable_wall(&mut self, board: &Board) -> Option<Cell> {
        let shape = self.shape;
        let is_beside_floor = |cell| {
            let around = Direction::ALL.map(|direction| board.neighbour(cell, direction));
            (around.into_iter().flatten()).any(|next| board.cells[next] != tile::WALL)
        };
        self.cell_where(board, |cell| {
            board.cells[cell] == tile::WALL
                && !(shape.is_walled() && board.is_at_the_edge(cell))
                && (shape.game == Game::Curling || is_beside_floor(cell))
        })
    }

    fn cell_where(&mut self, board: &Board, is_wanted: impl Fn(Cell) -> bool) -> Option<Cell> {
        let cells = std::iter::repeat_with(|| Cell::new(self.rng.below(board.cells.len())));
        cells.take(MAX_DRAWS).find(|&cell| is_wanted(cell))
    }

    /// Returns `board` with one more column, row or box, or `None` if the shape allows none. The
    /// new cells are wall in push and ice in curling, and the new box stands on its goal.
    pub fn grown(&mut self, board: &Board) -> Option<Board> {
        let Board { width, height, .. } = *board;
        let filler = match self.shape.game {
            Game::Curling => tile::FLOOR,
            Game::Push => tile::WALL,
        };
        let resized = |new_width, new_height| {
            Board::from_fn(new_width, new_height, |spot @ Spot { row, column }| {
                if row < height && column < width {
                    board.tile_at(spot)
                } else {
                    filler
                }
            })
        };
        let mut choices = Vec::new();
        choices.extend((width < *self.shape.width.end()).then(|| resized(width + 1, height)));
        choices.extend((height < *self.shape.height.end()).then(|| resized(width, height + 1)));
        if board.count(tile::PIECE) < *self.shape.boxes.end()
            && let Some(cell) = self.cell_where(board, |cell| board.cells[cell] == tile::FLOOR)
        {
            let mut with_a_box = board.clone();
            with_a_box.cells[cell] = tile::PIECE | tile::GOAL;
            choices.push(with_a_box);
        }
        let choice = self.rng.below(choices.len());
        choices.into_iter().nth(choice)
    }
}

/// Returns a push board with walls on the floor that is cut off from its first goal, or `None` if
/// anything stands on that floor.
pub(super) fn connected(mut board: Board) -> Option<Board> {
    let is_reached = board.flood(board.find(tile::GOAL), tile::WALL);
    for cell in board.all_cells().filter(|&cell| !is_reached[cell]) {
        if std::mem::replace(&mut board.cells[cell], tile::WALL) > tile::WALL {
            return None;
        }
    }
    Some(board)
}
