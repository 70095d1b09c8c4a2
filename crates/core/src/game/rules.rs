//! The options of all games that affect a level's answer, and how they rank solutions.

use serde::{Deserialize, Serialize};

use super::Game;
use crate::curling::{self, Blocks, Edge};
use crate::model::{Cost, Solution};
use crate::push::Objective;

/// The options that decide a level's answer: the objective for push, and the rules of curling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    pub objective: Objective,
    #[serde(flatten)]
    pub curling: curling::CurlingRules,
}

impl Rules {
    /// Returns the name of the objective that applies to `game`, such as "throws" or
    /// "pushes-moves".
    pub fn objective_of(&self, game: Game) -> &'static str {
        match game {
            Game::Curling => "throws",
            Game::Push => self.objective.code(),
        }
    }

    /// Returns the name of the quantity that `game` minimises first: "throws", "pushes" or "moves".
    pub fn unit_of(&self, game: Game) -> &'static str {
        self.objective_of(game)
            .split('-')
            .next()
            .unwrap_or_default()
    }

    /// Returns the cost of `solution` under the objective of its game.
    pub fn cost(&self, solution: &Solution) -> Cost {
        match solution.pushes() {
            Some(pushes) => self.objective.cost(pushes, solution.moves()),
            None => Cost::new(solution.moves(), 0),
        }
    }

    /// Returns `lower_bound`, raised by one if it is a bound on pushes and its parity differs from
    /// that of the pushes in `solution`. That is sound because the push counts of a level's
    /// solutions are all even or all odd.
    pub(crate) fn tightened(&self, lower_bound: u32, solution: &Solution) -> u32 {
        let objective = self.objective_for(solution);
        objective.tightened(lower_bound, self.cost(solution))
    }

    /// Returns true if `lower_bound`, a bound on the quantity that the objective minimises first,
    /// proves `solution` optimal. It never does if the objective breaks ties by a second quantity.
    pub(crate) fn is_proven(&self, lower_bound: u32, solution: &Solution) -> bool {
        let objective = self.objective_for(solution);
        objective.is_proven(self.tightened(lower_bound, solution), self.cost(solution))
    }

    /// Returns the objective that `solution` is judged by. A curling solution is judged as by
    /// moves, with each throw as one move.
    fn objective_for(&self, solution: &Solution) -> Objective {
        let pushes = solution.pushes();
        pushes.map_or(Objective::Moves, |_| self.objective)
    }

    /// Returns the name of the first quantity in which two costs differ, followed by its values in
    /// `one` and in `other`. If the costs are equal, it returns the objective's last quantity.
    pub fn first_difference(&self, game: Game, one: Cost, other: Cost) -> (&'static str, u32, u32) {
        match self.objective_of(game).split_once('-') {
            Some((_, second)) if one.first == other.first => (second, one.second, other.second),
            _ => (self.unit_of(game), one.first, other.first),
        }
    }

    /// Returns a key that sorts solutions from best to worst. For push it compares the quantity
    /// that the objective minimises first (pushes or moves), and breaks ties by the other of the
    /// two, even if the objective itself does not. For curling it compares the throws.
    pub fn rank(&self, solution: &Solution) -> Cost {
        let objective = self.objective.with_ties_broken();
        Self { objective, ..*self }.cost(solution)
    }

    /// Returns a number that encodes the options that matter to `game`. Different options give
    /// different numbers.
    ///
    /// Run folders store keys made with these numbers, so the numbers must never change. The body
    /// names every rule and value, so that a new one does not compile until it has been given a bit
    /// of its own.
    pub fn code(&self, game: Game) -> u64 {
        let Self { objective, curling } = *self;
        match game {
            Game::Curling => {
                let curling::CurlingRules {
                    max_throws,
                    blocks,
                    edge,
                } = curling;
                let max_throws = max_throws.map_or(0, |limit| u64::from(limit) + 1);
                let blocks = match blocks {
                    Blocks::Break => 0,
                    Blocks::Fixed => 0b100,
                };
                let edge = match edge {
                    Edge::Open => 0,
                    Edge::Wall => 0b10,
                };
                max_throws << 8 | blocks | edge
            }
            Game::Push => match objective {
                Objective::Pushes => 0b001,
                Objective::Moves => 0b011,
                Objective::PushesMoves => 0b101,
                Objective::MovesPushes => 0b111,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use strum::VariantArray;

    use super::*;

    #[test]
    fn different_rules_have_different_codes() {
        let mut codes = HashSet::new();
        for &objective in Objective::VARIANTS {
            let rules = Rules {
                objective,
                ..Rules::default()
            };
            assert!(codes.insert(rules.code(Game::Push)), "{rules:?}");
        }
        for max_throws in (0..300).chain([u32::MAX]).map(Some).chain([None]) {
            for &blocks in Blocks::VARIANTS {
                for &edge in Edge::VARIANTS {
                    let curling = curling::CurlingRules {
                        max_throws,
                        blocks,
                        edge,
                    };
                    let rules = Rules {
                        curling,
                        ..Rules::default()
                    };
                    assert!(codes.insert(rules.code(Game::Curling)), "{rules:?}");
                }
            }
        }
    }
}
