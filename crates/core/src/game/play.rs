//! A game of either kind in progress.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::{Game, Puzzle, Rules};
use crate::grid::{Cell, Direction, Spot, tile};
use crate::model::ReplayError;
use crate::{curling, push};

pub struct Play<'a> {
    start: &'a Puzzle,
    /// With the throws that are left.
    rules: Rules,
    state: PlayState,
}

enum PlayState {
    Curling(curling::CurlingPlay),
    Push {
        play: push::Play,
        boxes_off_goal: usize,
    },
}

/// One step of an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Stay,
    /// Walks, pushes or throws, as the board has it.
    Go(Direction),
    /// Like `Go`, but a box blocks it. Curling has no boxes, so there it throws.
    Walk(Direction),
}

impl Action {
    pub fn direction(self) -> Option<Direction> {
        match self {
            Self::Stay => None,
            Self::Go(direction) | Self::Walk(direction) => Some(direction),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MoveKind {
    /// It can be taken back, so it never changes whether the level can be solved.
    Walk,
    Push,
    Throw,
}

/// Why a move cannot be made. It leaves the game as it was.
pub struct Refusal {
    pub what: &'static str,
    /// Whether something stands in the way, so that trying it would do nothing.
    pub is_blocked: bool,
}

impl<'a> Play<'a> {
    pub fn new(start: &'a Puzzle, rules: &Rules) -> Self {
        let board = &start.board;
        let state = match start.game {
            Game::Curling => PlayState::Curling(curling::CurlingPlay::new(board, rules.curling)),
            Game::Push => PlayState::Push {
                play: push::Play::new(board),
                boxes_off_goal: memchr::memchr_iter(tile::PIECE, &board.cells).count(),
            },
        };
        Self {
            start,
            rules: *rules,
            state,
        }
    }

    pub fn is_won(&self) -> bool {
        match &self.state {
            PlayState::Curling(play) => play.is_won(),
            PlayState::Push { boxes_off_goal, .. } => *boxes_off_goal == 0,
        }
    }

    pub fn go(&mut self, direction: Direction) -> Result<MoveKind, Refusal> {
        match &mut self.state {
            PlayState::Curling(play) => {
                let is_blocked = matches!(play.landing(direction), curling::Landing::Refused);
                let refusal = |what| Refusal { what, is_blocked };
                let throws_left = &mut self.rules.curling.max_throws;
                if *throws_left == Some(0) {
                    return Err(refusal(curling::OVER_THE_LIMIT));
                }
                play.throw(direction).map_err(refusal)?;
                *throws_left = throws_left.map(|throws| throws - 1);
                Ok(MoveKind::Throw)
            }
            PlayState::Push {
                play,
                boxes_off_goal,
            } => {
                let is_blocked = true;
                let stepped = play.step(direction);
                if !stepped.map_err(|what| Refusal { what, is_blocked })? {
                    return Ok(MoveKind::Walk);
                }
                let is_goal = |cell| usize::from(play.board.cells[cell] & tile::GOAL != 0);
                let beyond = play.player.offset(direction.offset(play.board.width));
                *boxes_off_goal = *boxes_off_goal + is_goal(play.player) - is_goal(beyond);
                Ok(MoveKind::Push)
            }
        }
    }

    /// Like [`go`](Self::go), but refuses to push.
    pub fn walk(&mut self, direction: Direction) -> Result<MoveKind, Refusal> {
        if let PlayState::Push { play, .. } = &self.state
            && let Some(next) = play.board.neighbour(play.player, direction)
            && play.board.cells[next] & tile::PIECE != 0
        {
            return Err(Refusal {
                what: "only walks, and a box is in its way",
                is_blocked: true,
            });
        }
        self.go(direction)
    }

    /// Takes an action, and returns the move that it made, if any. With `skips_blocked`, a blocked
    /// action makes none and is no error.
    pub fn act(
        &mut self,
        step: usize,
        action: Action,
        skips_blocked: bool,
    ) -> Result<Option<(Direction, MoveKind)>, ReplayError> {
        let (direction, made) = match action {
            Action::Stay => return Ok(None),
            Action::Go(direction) => (direction, self.go(direction)),
            Action::Walk(direction) => (direction, self.walk(direction)),
        };
        match made {
            Ok(made) => Ok(Some((direction, made))),
            Err(refusal) if refusal.is_blocked && skips_blocked => Ok(None),
            Err(Refusal { what, .. }) => {
                Err(ReplayError::illegal(step, direction, what, self.spot()))
            }
        }
    }

    /// Returns the error for an answer that ends here, after so many steps, without having won.
    pub fn unfinished(&self, steps: usize) -> ReplayError {
        match &self.state {
            PlayState::Curling(_) => {
                ReplayError::unfinished(steps, "the stone off the goal", self.spot())
            }
            PlayState::Push { play, .. } => {
                let stray = memchr::memchr(tile::PIECE, &play.board.cells).unwrap_or_default();
                let spot = play.board.spot(Cell::new(stray));
                ReplayError::unfinished(steps, "a box off its goal", spot)
            }
        }
    }

    /// Returns where the player or the stone is.
    fn spot(&self) -> Spot {
        match &self.state {
            PlayState::Curling(play) => {
                let stone = play.board.find(tile::PIECE).unwrap_or_default();
                play.board.spot(stone)
            }
            PlayState::Push { play, .. } => play.board.spot(play.player),
        }
    }

    /// What is left to do, as a level of its own.
    pub fn into_remainder(self) -> (Puzzle, Rules) {
        let board = match self.state {
            PlayState::Curling(play) => play.board,
            PlayState::Push { play, .. } => play.board,
        };
        let remainder = Puzzle {
            board,
            ..*self.start
        };
        (remainder, self.rules)
    }
}

/// What becomes of an action that a wall, a box or a block prevents.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Blocked {
    /// It is illegal, and ends the play.
    #[default]
    Fail,
    /// It does nothing but use up a step, as in most training environments.
    Skip,
}
