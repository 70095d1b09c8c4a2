//! Plays an answer's actions on a level, and records what they do.

use crate::game::{Action, Blocked, Game, MoveKind, Play, Puzzle, Rules};
use crate::grid::Direction;
use crate::model::Cost;

/// The record of playing an answer's actions until they win, run out or break a rule.
pub struct Playthrough {
    pub ending: PlayEnding,
    /// How many actions were played, including those that stood still or were blocked and skipped.
    pub steps: u32,
    /// The actions that moved the player or the stone, in order.
    pub moves: Vec<PlayedMove>,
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

/// An action of an answer that moved the player or the stone.
#[derive(Clone, Copy)]
pub struct PlayedMove {
    /// The number of the action that made this move, counted from 1.
    pub step: u32,
    pub direction: Direction,
    /// Whether the move is a push or a throw. Unlike a walk, that may be impossible to undo, so
    /// only such a move can make a level unsolvable.
    pub is_irreversible: bool,
}

/// Returns the letter of LURD for a move, which is in upper case for a push or a throw.
pub(super) fn letter(direction: Direction, is_irreversible: bool) -> char {
    let letter = char::from(direction.letter());
    if is_irreversible {
        letter.to_ascii_uppercase()
    } else {
        letter
    }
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
        };
        for (step, action) in (1..).zip(actions) {
            if play.is_won() {
                break;
            }
            match play.act(step as usize, *action, blocked) {
                Ok(Some((direction, made))) => played.moves.push(PlayedMove {
                    step,
                    direction,
                    is_irreversible: made != MoveKind::Walk,
                }),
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
            Game::Push => Some(self.irreversible_moves().count() as u32),
        }
    }

    /// Returns the answer's cost under the objective. A step that moved nothing costs as much as a
    /// move or a throw.
    pub fn cost(&self, game: Game, rules: &Rules) -> Cost {
        let pushes = self.irreversible_moves().count() as u32;
        match game {
            Game::Curling => Cost::new(self.steps, 0),
            Game::Push => rules.objective.cost(pushes, self.steps),
        }
    }

    /// Returns the moves in LURD, with pushes and throws in upper case.
    pub fn lurd(&self) -> String {
        let letter = |made: &PlayedMove| letter(made.direction, made.is_irreversible);
        self.moves.iter().map(letter).collect()
    }

    /// Returns the pushes or throws among the moves, in order.
    pub(super) fn irreversible_moves(&self) -> impl Iterator<Item = &PlayedMove> {
        self.moves.iter().filter(|made| made.is_irreversible)
    }

    /// Returns the number, counted from 1, of the first action that moved nothing, or `None` if
    /// every played action moved the player or the stone.
    pub(super) fn first_wasted_step(&self) -> Option<u32> {
        let unbroken = (1..)
            .zip(&self.moves)
            .take_while(|(step, it)| it.step == *step);
        Some(unbroken.count() as u32 + 1).filter(|&step| step <= self.steps)
    }

    /// Returns how many steps moved nothing, because they stood still or were blocked and skipped.
    pub(crate) fn wasted_steps(&self) -> u32 {
        self.steps - self.moves.len() as u32
    }
}
