//! The rules, step by step. No search uses this code, so a replay is an independent check.

use serde::{Deserialize, Serialize};
use strum::{EnumCount, IntoStaticStr, VariantArray};

use crate::grid::{Board, Cell, Direction, tile};
use crate::model::{Cost, Fault, Reason, ReplayError, Solution};

/// The most boxes that a valid level may have.
pub const MAX_BOXES: usize = 50_000;

/// What makes a push solution the best. Moves are all steps, pushes included.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumCount,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Objective {
    /// The fewest pushes, however long the walks.
    #[default]
    Pushes,
    /// The fewest moves.
    Moves,
    /// The fewest pushes, then the fewest moves.
    PushesMoves,
    /// The fewest moves, then the fewest pushes.
    MovesPushes,
}

impl Objective {
    /// Returns the objective's name as the command line and the reports spell it.
    pub fn code(self) -> &'static str {
        self.into()
    }

    /// Returns the cost, under this objective, of a solution with these counts.
    #[inline(always)]
    pub fn cost(self, pushes: u32, moves: u32) -> Cost {
        match self {
            Self::Pushes => Cost::new(pushes, 0),
            Self::Moves => Cost::new(moves, 0),
            Self::PushesMoves => Cost::new(pushes, moves),
            Self::MovesPushes => Cost::new(moves, pushes),
        }
    }

    /// Returns the objective that has the same first quantity as this one, and breaks ties by the
    /// other quantity.
    pub(crate) fn with_ties_broken(self) -> Self {
        if self.counts_pushes_first() {
            Self::PushesMoves
        } else {
            Self::MovesPushes
        }
    }

    /// Returns true if pushes, and not moves, are the quantity to minimise first.
    pub(crate) fn counts_pushes_first(self) -> bool {
        matches!(self, Self::Pushes | Self::PushesMoves)
    }

    /// Returns true if the objective breaks ties by a second quantity.
    pub(crate) fn has_second_quantity(self) -> bool {
        matches!(self, Self::PushesMoves | Self::MovesPushes)
    }

    /// Returns `lower_bound`, raised by one if it counts pushes and its parity differs from that of
    /// the pushes in a known solution's `cost`.
    ///
    /// On a chequered board, a push changes the colour of one box's cell, so the pushes of all
    /// solutions have the same parity. Their moves do not, since the player may end anywhere.
    pub(crate) fn tightened(self, lower_bound: u32, cost: Cost) -> u32 {
        let is_off_parity = self.counts_pushes_first() && (lower_bound ^ cost.first) & 1 != 0;
        lower_bound + u32::from(is_off_parity)
    }

    /// Returns true if `lower_bound`, a bound on the first quantity, proves a solution of this
    /// `cost` optimal. It never does for an objective with a second quantity.
    pub(crate) fn is_proven(self, lower_bound: u32, cost: Cost) -> bool {
        !self.has_second_quantity() && lower_bound >= cost.first
    }
}

/// What keeps the player on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Border {
    /// The edge is a wall, as in digit grids and letter mazes.
    #[default]
    Implied,
    /// The board must draw its own walls, as in XSB.
    Drawn,
}

/// Checks that a push board has one player, from 1 to [`MAX_BOXES`] boxes, as many goals as boxes,
/// and closed walls if its border must be drawn.
pub fn validate(board: &Board, border: Border) -> Result<(), Box<Fault>> {
    let players = board.count(tile::PLAYER);
    let boxes = board.count(tile::PIECE);
    let goals = board.count(tile::GOAL);
    if boxes > MAX_BOXES {
        return Err(Fault::new(
            Reason::TooLarge,
            format!("expected at most {MAX_BOXES} boxes, found {boxes}"),
        ));
    }
    if players != 1 {
        let message = format!("expected one player, found {players}");
        return Err(match board.positions(tile::PLAYER).nth(1) {
            Some(second) => Fault::new(Reason::ManyPlayers, message).at(board.spot(second)),
            None => Fault::new(Reason::NoPlayer, message),
        });
    }
    // A gap in the wall is reported first, since a lost row or wall often takes a box or a goal
    // with it.
    if border == Border::Drawn && super::canonical::reaches_edge(board) {
        let message = "expected walls all around the player, found a gap";
        return Err(Fault::new(Reason::OpenWall, message).at(board.spot(gap(board))));
    }
    if boxes == 0 {
        return Err(Fault::new(
            Reason::NoBoxes,
            "expected at least one box, found none",
        ));
    }
    if boxes != goals {
        let message =
            format!("expected as many goals as boxes, found boxes: {boxes}, goals: {goals}");
        return Err(Fault::new(Reason::CountMismatch, message));
    }
    Ok(())
}

/// Returns the cell to report as the gap in the outer wall: where the player's shortest way off the
/// board first passes the outermost wall of a row or column.
fn gap(board: &Board) -> Cell {
    let start = board.find(tile::PLAYER).unwrap_or_default();
    let mut came_from = vec![None; board.cells.len()];
    came_from[start] = Some(start);
    let mut queue = std::collections::VecDeque::from([start]);
    let is_open = |cell: Cell| board.cells[cell] != tile::WALL;
    let mut cell = start;
    'search: while let Some(next) = queue.pop_front() {
        cell = next;
        for direction in Direction::ALL {
            let Some(beside) = board.neighbour(cell, direction) else {
                break 'search;
            };
            if is_open(beside) && came_from[beside].is_none() {
                came_from[beside] = Some(cell);
                queue.push_back(beside);
            }
        }
    }
    let sees_edge = |cell: Cell, direction| {
        std::iter::successors(Some(cell), |&cell| board.neighbour(cell, direction)).all(is_open)
    };
    let is_outside = |cell: Cell| {
        Direction::ALL
            .into_iter()
            .filter(|&way| sees_edge(cell, way))
            .count()
            > 1
    };
    while cell != start && is_outside(cell) {
        cell = came_from[cell].unwrap_or(start);
    }
    cell
}

/// A game of push that is being played one step at a time.
pub struct Play {
    /// The present position.
    pub board: Board,
    pub player: Cell,
}

impl Play {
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
    let mut play = Play::new(board);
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
