//! Playing a level of any game one move at a time.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::{Game, Puzzle, Rules};
use crate::grid::{Cell, Direction, Spot, tile};
use crate::model::ReplayError;
use crate::{curling, push};

/// A level of any game that is being played one move at a time.
pub struct Play<'a> {
    /// The level as it was before the first move.
    start: &'a Puzzle,
    /// The rules, with the throw limit lowered by the throws made so far.
    rules: Rules,
    state: PlayState,
}

/// The present position, in the form that its game uses.
enum PlayState {
    Curling(curling::CurlingPlay),
    Push {
        play: push::PushPlay,
        boxes_off_goal: usize,
    },
}

/// One step of a submitted attempt at a level: a move in some direction, or staying in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Does nothing, but uses up a step.
    Stay,
    /// Walks, pushes or throws in this direction, whichever the position calls for.
    Go(Direction),
    /// Acts like `Go`, but is blocked by a box instead of pushing it. Curling has no boxes, so
    /// there it throws.
    Walk(Direction),
}

impl Action {
    /// Returns the action's direction, or `None` for `Stay`.
    pub fn direction(self) -> Option<Direction> {
        match self {
            Self::Stay => None,
            Self::Go(direction) | Self::Walk(direction) => Some(direction),
        }
    }
}

/// What a legal move did.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MoveKind {
    /// The player stepped without pushing. A walk can be undone, so it never changes whether the
    /// level can be solved.
    Walk,
    /// The player pushed a box.
    Push,
    /// The curling stone was thrown.
    Throw,
}

/// Why a move cannot be made. A refused move leaves the position unchanged.
pub struct Refusal {
    /// What the move does wrong, as a phrase such as "walks into a wall".
    pub what: &'static str,
    /// Whether a wall, box or block is in the way, so that trying the move would do nothing.
    pub is_blocked: bool,
}

impl<'a> Play<'a> {
    /// Starts playing the valid level `start`.
    pub fn new(start: &'a Puzzle, rules: &Rules) -> Self {
        let board = &start.board;
        let state = match start.game {
            Game::Curling => PlayState::Curling(curling::CurlingPlay::new(board, rules.curling)),
            Game::Push => PlayState::Push {
                play: push::PushPlay::new(board),
                boxes_off_goal: memchr::memchr_iter(tile::PIECE, &board.cells).count(),
            },
        };
        Self {
            start,
            rules: *rules,
            state,
        }
    }

    /// Returns true if the stone is on the goal, or every box is on a goal.
    pub fn is_won(&self) -> bool {
        match &self.state {
            PlayState::Curling(play) => play.is_won(),
            PlayState::Push { boxes_off_goal, .. } => *boxes_off_goal == 0,
        }
    }

    /// Walks, pushes or throws in `direction`, and returns which of those it did.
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

    /// Moves like [`go`](Self::go), but refuses to push a box.
    pub fn walk(&mut self, direction: Direction) -> Result<MoveKind, Refusal> {
        if self.faces_a_box(direction) {
            return Err(Refusal {
                what: "only walks, and a box is in its way",
                is_blocked: true,
            });
        }
        self.go(direction)
    }

    /// Returns true if a box is next to the player in `direction`.
    fn faces_a_box(&self, direction: Direction) -> bool {
        match &self.state {
            PlayState::Curling(_) => false,
            PlayState::Push { play, .. } => {
                let next = play.board.neighbour(play.player, direction);
                next.is_some_and(|next| play.board.cells[next] & tile::PIECE != 0)
            }
        }
    }

    /// Plays `action`, and returns the direction and kind of the move that it made. Returns `None`
    /// for `Stay`, and for a blocked action if `blocked` says to skip those. Any other illegal
    /// action is an error, whose message gives `step` as the action's number.
    pub fn act(
        &mut self,
        step: usize,
        action: Action,
        blocked: Blocked,
    ) -> Result<Option<(Direction, MoveKind)>, ReplayError> {
        let (direction, made) = match action {
            Action::Stay => return Ok(None),
            Action::Go(direction) => (direction, self.go(direction)),
            Action::Walk(direction) => (direction, self.walk(direction)),
        };
        match made {
            Ok(made) => Ok(Some((direction, made))),
            Err(refusal) if refusal.is_blocked && blocked == Blocked::Skip => Ok(None),
            Err(Refusal { what, .. }) => {
                Err(ReplayError::illegal(step, direction, what, self.spot()))
            }
        }
    }

    /// Returns the error for a sequence of moves that ends in the present, unsolved position after
    /// `steps` steps.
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

    /// Returns the present position as a level of its own, with rules whose throw limit is the
    /// number of throws left.
    pub(crate) fn remainder(&self) -> (Puzzle, Rules) {
        let board = match &self.state {
            PlayState::Curling(play) => play.board.clone(),
            PlayState::Push { play, .. } => play.board.clone(),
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
    /// The action is illegal, and ends the play.
    #[default]
    Fail,
    /// The action does nothing but use up a step, as in most training environments.
    Skip,
}
