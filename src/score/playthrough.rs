//! What an answer's actions do.

use super::Blocked;
use crate::game::{Move, Play, Puzzle, Rules};
use crate::grid::Direction;
use crate::input::Action;

pub(super) struct Playthrough {
    pub ending: Ending,
    pub steps: u32,
    /// Those actions that did something.
    pub moves: Vec<Direction>,
    pub commitments: Vec<Commitment>,
}

pub(super) enum Ending {
    Won,
    Unfinished,
    /// With a sentence on the step.
    Illegal(String),
}

/// A push or a throw. Only these can make a level unsolvable.
#[derive(Clone, Copy)]
pub(super) struct Commitment {
    pub step: u32,
    /// How many moves have been made with it.
    pub moves: u32,
}

impl Playthrough {
    pub fn new(puzzle: &Puzzle, rules: &Rules, actions: &[Action], blocked: Blocked) -> Self {
        let mut play = Play::new(puzzle, rules);
        let mut played = Self {
            ending: Ending::Unfinished,
            steps: 0,
            moves: Vec::with_capacity(actions.len()),
            commitments: Vec::new(),
        };
        for (step, action) in (1..).zip(actions) {
            if play.is_won() {
                break;
            }
            if let Action::Go(direction) = *action {
                match play.go(direction) {
                    Ok(made) => played.add(step, direction, made),
                    Err(refusal) if refusal.is_blocked && blocked == Blocked::Skip => {}
                    Err(refusal) => {
                        let why = format!("step {step} ({}) {}", direction.name(), refusal.what);
                        played.ending = Ending::Illegal(why);
                        break;
                    }
                }
            }
            played.steps = step;
        }
        if play.is_won() {
            played.ending = Ending::Won;
        }
        played
    }

    fn add(&mut self, step: u32, direction: Direction, made: Move) {
        self.moves.push(direction);
        if made != Move::Walk {
            let moves = self.moves.len() as u32;
            self.commitments.push(Commitment { step, moves });
        }
    }
}
