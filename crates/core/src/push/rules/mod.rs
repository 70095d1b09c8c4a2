//! The rules of push, played step by step. No search uses this module's play, so a replay is an
//! independent check.

mod objective;
mod validation;

pub use self::objective::Objective;
pub use self::validation::{Border, MAX_BOXES, validate};
use crate::grid::{Board, Cell, Direction, tile};
use crate::model::{ReplayError, Solution};

/// A game of push that is being played one step at a time.
pub struct PushPlay {
    /// The present position.
    pub board: Board,
    pub player: Cell,
}

impl PushPlay {
    pub fn new(board: &Board) -> Self {
        Self {
            board: board.clone(),
            player: board.find(tile::PLAYER).unwrap_or_default(),
        }
    }

    /// Moves the player one cell, and returns true if that pushed a box. An illegal step changes
    /// nothing, and its error is a phrase that says what is wrong.
    #[inline]
    pub fn step(&mut self, direction: Direction) -> Result<bool, &'static str> {
        let board = &mut self.board;
        let open = |cell: Cell| {
            board
                .neighbour(cell, direction)
                .filter(|&next| board.cells[next] != tile::WALL)
        };
        let next = open(self.player).ok_or("walks into a wall")?;
        let pushes = board.cells[next] & tile::PIECE != 0;
        if pushes {
            let beyond = open(next).ok_or("pushes a box into a wall")?;
            if board.cells[beyond] & tile::PIECE != 0 {
                return Err("pushes a box into another box");
            }
            board.cells[next] ^= tile::PIECE;
            board.cells[beyond] ^= tile::PIECE;
        }
        board.cells[self.player] ^= tile::PLAYER;
        board.cells[next] ^= tile::PLAYER;
        self.player = next;
        Ok(pushes)
    }
}

/// Plays `moves` on a valid board, and returns them as a solution if they are legal and leave every
/// box on a goal. The play itself determines which of them are pushes.
pub fn replay(board: &Board, moves: &[Direction]) -> Result<Solution, ReplayError> {
    let mut play = PushPlay::new(board);
    let mut letters = Vec::with_capacity(moves.len());
    let mut pushes = 0;
    for (step, &direction) in (1..).zip(moves) {
        let pushed = play
            .step(direction)
            .map_err(|what| ReplayError::illegal(step, direction, what, board.spot(play.player)))?;
        letters.push(if pushed {
            direction.letter().to_ascii_uppercase()
        } else {
            direction.letter()
        });
        pushes += u32::from(pushed);
    }
    match memchr::memchr(tile::PIECE, &play.board.cells) {
        Some(stray) => Err(ReplayError::unfinished(
            moves.len(),
            "a box off its goal",
            board.spot(Cell::new(stray)),
        )),
        None => Ok(Solution {
            letters,
            pushes: Some(pushes),
        }),
    }
}
