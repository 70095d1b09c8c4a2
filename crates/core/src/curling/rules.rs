//! The rules of curling, played cell by cell. No search uses this code, so a replay is an
//! independent check.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use crate::grid::{Board, Cell, Direction, tile};
use crate::model::{Fault, Reason, ReplayError, Solution};

/// The phrase in the error message for a throw that exceeds the throw limit.
pub(crate) const OVER_THE_LIMIT: &str = "is over the throw limit";

/// What happens to a block that stops the curling stone.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Blocks {
    /// The block disappears.
    #[default]
    Break,
    /// The block stays.
    Fixed,
}

/// What the edge of the board does to the curling stone.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Edge {
    /// The stone slides off and is lost.
    #[default]
    Open,
    /// The stone stops, as at a block that never breaks.
    Wall,
}

/// The options that select a variant of curling. The default is the contest's rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CurlingRules {
    /// The most throws that a solution may have, or `None` for no limit.
    pub max_throws: Option<u32>,
    pub blocks: Blocks,
    pub edge: Edge,
}

impl Default for CurlingRules {
    fn default() -> Self {
        Self {
            max_throws: Some(10),
            blocks: Blocks::Break,
            edge: Edge::Open,
        }
    }
}

/// Checks that a curling board has exactly one start and one goal, and no player.
pub fn validate(board: &Board) -> Result<(), Box<Fault>> {
    if let Some(cell) = board.find(tile::PLAYER) {
        let message = "found 4, the player of push; a curling board holds the digits 0 to 3";
        return Err(Fault::new(Reason::Syntax, message).at(board.spot(cell)));
    }
    for (flag, name, none, many) in [
        (
            tile::PIECE,
            "start (2)",
            Reason::NoStart,
            Reason::ManyStarts,
        ),
        (tile::GOAL, "goal (3)", Reason::NoGoal, Reason::ManyGoals),
    ] {
        let count = board.count(flag);
        if count != 1 {
            let message = format!("expected one {name}, found {count}");
            return Err(match board.positions(flag).nth(1) {
                Some(second) => Fault::new(many, message).at(board.spot(second)),
                None => Fault::new(none, message),
            });
        }
    }
    Ok(())
}

/// Where a throw would end.
pub enum Landing {
    /// The stone touches a block or a wall on that side, so the throw is not allowed.
    Refused,
    /// The stone slides off the board.
    Lost,
    /// The stone stops on the board.
    Rests {
        /// The cell where the stone stops.
        cell: Cell,
        /// The block that stops the stone, or `None` if the goal or the edge does.
        block: Option<Cell>,
    },
}

/// A game of curling that is being played one throw at a time. It does not enforce the throw limit.
pub struct CurlingPlay {
    /// The present position, without the blocks that have been broken.
    pub board: Board,
    stone: Cell,
    rules: CurlingRules,
}

impl CurlingPlay {
    pub fn new(board: &Board, rules: CurlingRules) -> Self {
        Self {
            board: board.clone(),
            stone: board.find(tile::PIECE).unwrap_or_default(),
            rules,
        }
    }

    /// Returns true if the stone is on the goal.
    pub fn is_won(&self) -> bool {
        self.board.cells[self.stone] & tile::GOAL != 0
    }

    /// Returns where a throw in `direction` would end, without making it.
    pub fn landing(&self, direction: Direction) -> Landing {
        let mut cell = self.stone;
        while self.board.cells[cell] & tile::GOAL == 0 {
            match self.board.neighbour(cell, direction) {
                None if self.rules.edge == Edge::Open => return Landing::Lost,
                Some(next) if self.board.cells[next] != tile::WALL => cell = next,
                _ if cell == self.stone => return Landing::Refused,
                block => return Landing::Rests { cell, block },
            }
        }
        Landing::Rests { cell, block: None }
    }

    /// Throws the stone in `direction`. An illegal throw changes nothing, and its error is a phrase
    /// that says what is wrong.
    pub fn throw(&mut self, direction: Direction) -> Result<(), &'static str> {
        match self.landing(direction) {
            _ if self.is_won() => Err("comes after the stone has reached the goal"),
            Landing::Refused => Err("throws the stone at something that it touches"),
            Landing::Lost => Err("throws the stone off the board"),
            Landing::Rests { cell, block } => {
                if let (Some(block), Blocks::Break) = (block, self.rules.blocks) {
                    self.board.cells[block] = tile::FLOOR;
                }
                self.board.cells[self.stone] &= !tile::PIECE;
                self.board.cells[cell] |= tile::PIECE;
                self.stone = cell;
                Ok(())
            }
        }
    }
}

/// Plays `throws` on a valid board, and returns them as a solution if they are legal and end on the
/// goal.
pub fn replay(
    board: &Board,
    rules: CurlingRules,
    throws: &[Direction],
) -> Result<Solution, ReplayError> {
    let mut play = CurlingPlay::new(board, rules);
    for (step, &direction) in (1..).zip(throws) {
        let over_limit = rules.max_throws.is_some_and(|limit| step > limit as usize);
        let thrown = if over_limit {
            Err(OVER_THE_LIMIT)
        } else {
            play.throw(direction)
        };
        thrown
            .map_err(|what| ReplayError::illegal(step, direction, what, board.spot(play.stone)))?;
    }
    if !play.is_won() {
        return Err(ReplayError::unfinished(
            throws.len(),
            "the stone off the goal",
            board.spot(play.stone),
        ));
    }
    Ok(Solution {
        letters: throws
            .iter()
            .map(|throw| throw.letter().to_ascii_uppercase())
            .collect(),
        pushes: None,
    })
}
