use serde::{Deserialize, Serialize};

use super::Game;
use crate::curling;
use crate::model::{Cost, Solution};
use crate::push::Objective;

/// The options that decide a level's answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rules {
    pub objective: Objective,
    #[serde(flatten)]
    pub curling: curling::Rules,
}

impl Rules {
    pub fn objective_of(&self, game: Game) -> &'static str {
        match game {
            Game::Curling => "throws",
            Game::Push => self.objective.code(),
        }
    }

    /// What the objective first counts.
    pub fn unit_of(&self, game: Game) -> &'static str {
        self.objective_of(game)
            .split('-')
            .next()
            .unwrap_or_default()
    }

    pub fn cost(&self, solution: &Solution) -> Cost {
        match solution.pushes() {
            Some(pushes) => self.objective.cost(pushes, solution.moves()),
            None => Cost::new(solution.moves(), 0),
        }
    }

    /// Orders solutions from best to worst: by cost, and then by the other quantity.
    pub fn rank(&self, solution: &Solution) -> Cost {
        let objective = self.objective.with_ties_broken();
        Self { objective, ..*self }.cost(solution)
    }
}
