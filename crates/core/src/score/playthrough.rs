//! Plays an answer's actions on a level, and records what they do.

use crate::game::{Action, Blocked, Game, MoveKind, Play, Puzzle, Rules};
use crate::grid::Direction;
use crate::model::Cost;

/// The record of playing an answer's actions until they win, run out or break a rule.
pub struct Playthrough {
    pub ending: PlayEnding,
    /// How many actions were played, including those that stood still or were blocked and skipped.
    pub steps: u32,
    /// The directions of the actions that moved the player or the stone.
    pub moves: Vec<Direction>,
    /// The pushes or throws among those moves, in order.
    pub irreversible_moves: Vec<IrreversibleMove>,
}

/// How the playing of an answer ended.
pub enum PlayEnding {
    /// The level was solved.
    Won,
    /// The actions ran out before the level was solved.
    Unfinished,
    /// An action was illegal. The text says which one, and why.
    Illegal(String),
}

/// A push or a throw in an answer. Unlike a walk, it may be impossible to undo, so only such a move
/// can make a level unsolvable.
#[derive(Clone, Copy)]
pub struct IrreversibleMove {
    /// The number of the action that made this move, counted from 1.
    pub step: u32,
    /// How many moves have been made up to and including this one.
    pub moves: u32,
}

impl Playthrough {
    /// Plays `actions` on a valid level. Actions after a win or an illegal action are ignored.
    /// `blocked` says whether an action that cannot be made is illegal or skipped.
    pub fn new(puzzle: &Puzzle, rules: &Rules, actions: &[Action], blocked: Blocked) -> Self {
        let mut play = Play::new(puzzle, rules);
        let mut played = Self {
            ending: PlayEnding::Unfinished,
            steps: 0,
            moves: Vec::with_capacity(actions.len()),
            irreversible_moves: Vec::new(),
        };
        for (step, action) in (1..).zip(actions) {
            if play.is_won() {
                break;
            }
            match play.act(step as usize, *action, blocked) {
                Ok(Some((direction, made))) => played.add(step, direction, made),
                Ok(None) => {}
                Err(illegal) => {
                    played.ending = PlayEnding::Illegal(illegal.to_string());
                    break;
                }
            }
            played.steps = step;
        }
        if play.is_won() {
            played.ending = PlayEnding::Won;
        }
        played
    }

    /// Returns how many moves pushed a box, or `None` if `game` has no boxes.
    pub(super) fn pushes(&self, game: Game) -> Option<u32> {
        match game {
            Game::Curling => None,
            Game::Push => Some(self.irreversible_moves.len() as u32),
        }
    }

    /// Returns the answer's cost under the objective. A step that moved nothing costs as much as a
    /// move or a throw.
    pub fn cost(&self, game: Game, rules: &Rules) -> Cost {
        let pushes = self.irreversible_moves.len() as u32;
        match game {
            Game::Curling => Cost::new(self.steps, 0),
            Game::Push => rules.objective.cost(pushes, self.steps),
        }
    }

    /// Returns the moves in LURD, with pushes and throws in upper case.
    pub fn lurd(&self) -> String {
        let mut letters: Vec<_> = self.moves.iter().map(|way| way.letter()).collect();
        for irreversible in &self.irreversible_moves {
            letters[irreversible.moves as usize - 1].make_ascii_uppercase();
        }
        letters.into_iter().map(char::from).collect()
    }

    /// Returns how many steps moved nothing, because they stood still or were blocked and skipped.
    pub(crate) fn wasted_steps(&self) -> u32 {
        self.steps - self.moves.len() as u32
    }

    /// Records the move that action number `step` made.
    fn add(&mut self, step: u32, direction: Direction, made: MoveKind) {
        self.moves.push(direction);
        if made != MoveKind::Walk {
            let moves = self.moves.len() as u32;
            self.irreversible_moves
                .push(IrreversibleMove { step, moves });
        }
    }
}
