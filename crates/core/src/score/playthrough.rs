//! What an answer's actions do.

use crate::game::{Action, Blocked, Game, MoveKind, Play, Puzzle, Rules};
use crate::grid::Direction;
use crate::model::Cost;

pub struct Playthrough {
    pub ending: PlayEnding,
    pub steps: u32,
    /// Those actions that did something.
    pub moves: Vec<Direction>,
    pub irreversible_moves: Vec<IrreversibleMove>,
}

pub enum PlayEnding {
    Won,
    Unfinished,
    /// With a sentence on the step.
    Illegal(String),
}

/// A push or a throw. Only these can make a level unsolvable.
#[derive(Clone, Copy)]
pub struct IrreversibleMove {
    pub step: u32,
    /// How many moves have been made with it.
    pub moves: u32,
}

impl Playthrough {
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
            match play.act(step as usize, *action, blocked == Blocked::Skip) {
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

    /// Returns what the answer has spent. An idle or skipped step costs as much as a move or a
    /// throw.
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

    /// Returns how many steps were idle or skipped.
    pub fn wasted_steps(&self) -> u32 {
        self.steps - self.moves.len() as u32
    }

    fn add(&mut self, step: u32, direction: Direction, made: MoveKind) {
        self.moves.push(direction);
        if made != MoveKind::Walk {
            let moves = self.moves.len() as u32;
            self.irreversible_moves
                .push(IrreversibleMove { step, moves });
        }
    }
}
