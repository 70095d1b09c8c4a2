//! A board together with its game.

use super::{Game, Outcome, Rules};
use crate::grid::{Board, Direction};
use crate::model::{Fault, Fingerprint, Reason, ReplayError, Solution};
use crate::push::Border;
use crate::{curling, push};

/// A board and the game that is played on it. Every method except [`validate`](Self::validate)
/// requires a puzzle that has passed validation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Puzzle {
    pub game: Game,
    /// Whether the board's edge acts as a wall. It matters only when a push level is validated.
    pub border: Border,
    pub board: Board,
}

impl Puzzle {
    /// Checks that the board is a well-formed level of its game, and returns the first fault if
    /// not.
    pub fn validate(&self) -> Result<(), Box<Fault>> {
        match self.game {
            Game::Curling => curling::validate(&self.board),
            Game::Push => push::validate(&self.board, self.border),
        }
    }

    /// Returns the hash that identifies this puzzle. Rotating or mirroring the board does not
    /// change it, and neither does a push level's decoration (floor, and boxes on goals, that are
    /// walled off from the player).
    pub fn fingerprint(&self) -> Fingerprint {
        match self.game {
            Game::Curling => curling::fingerprint(&self.board),
            Game::Push => push::fingerprint(&self.board),
        }
    }

    /// Returns the fingerprint of a push level's walls and goals alone, or `None` for curling.
    pub fn room(&self) -> Option<Fingerprint> {
        match self.game {
            Game::Curling => None,
            Game::Push => Some(push::room_fingerprint(&self.board)),
        }
    }

    /// Returns a hash that is the same only for exact copies of this board. Unlike the fingerprint,
    /// it tells rotations apart, and it may change between releases.
    pub fn exact_hash(&self) -> u128 {
        self.board.hash_with(self.game as u64)
    }

    /// Returns a hash that is the same only for exact copies of this board under the same rules.
    pub fn hash_under(&self, rules: &Rules) -> u128 {
        self.exact_hash() ^ u128::from(rules.code(self.game))
    }

    /// Returns the number of boxes, not counting those that stand on a goal and are walled off from
    /// the player. Returns `None` for curling.
    pub fn boxes(&self) -> Option<u32> {
        match self.game {
            Game::Curling => None,
            Game::Push => Some(push::boxes_in_play(&self.board) as u32),
        }
    }

    /// Plays `moves` from the start, and returns them as a solution if they are legal and solve the
    /// level.
    pub fn replay(&self, rules: &Rules, moves: &[Direction]) -> Result<Solution, ReplayError> {
        match self.game {
            Game::Curling => curling::replay(&self.board, rules.curling, moves),
            Game::Push => push::replay(&self.board, moves),
        }
    }

    /// Plays the moves `lurd`, and returns the board after each upper-case letter (a push or a
    /// throw), and after any walk at the end. Each board comes with the letters played since the
    /// board before. The iterator ends at the first illegal move, but ignores the throw limit.
    pub fn frames<'a>(
        &self,
        rules: &Rules,
        lurd: &'a str,
    ) -> Box<dyn Iterator<Item = (&'a str, Board)> + 'a> {
        let legs = lurd.split_inclusive(|letter: char| letter.is_ascii_uppercase());
        let moves = |leg: &'a str| leg.bytes().filter_map(Direction::from_letter);
        match self.game {
            Game::Curling => Box::new(legs.scan(
                curling::CurlingPlay::new(&self.board, rules.curling),
                move |play, leg| {
                    moves(leg)
                        .all(|throw| play.throw(throw).is_ok())
                        .then(|| (leg, play.board.clone()))
                },
            )),
            Game::Push => Box::new(legs.scan(
                push::PushPlay::new(&self.board),
                move |play, leg| {
                    moves(leg)
                        .all(|step| play.step(step).is_ok())
                        .then(|| (leg, play.board.clone()))
                },
            )),
        }
    }

    /// Returns the outcome of a level that has not been searched. `stored` is the best solution
    /// that came with the level, if any.
    pub fn untried(&self, rules: &Rules, stored: Option<Solution>) -> Outcome {
        let mut outcome = Outcome::undecided(Reason::NotTried, self.fingerprint());
        if let Some(solution) = stored {
            outcome.offer(solution, rules);
        }
        outcome
    }
}
