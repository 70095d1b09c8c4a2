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

    /// A lower bound on the first quantity, raised by what a solution shows.
    pub fn tightened(&self, lower_bound: u32, solution: &Solution) -> u32 {
        let objective = self.objective_for(solution);
        objective.tightened(lower_bound, self.cost(solution))
    }

    /// Whether a bound on the first quantity proves a solution optimal.
    pub fn is_proven(&self, lower_bound: u32, solution: &Solution) -> bool {
        let objective = self.objective_for(solution);
        objective.is_proven(self.tightened(lower_bound, solution), self.cost(solution))
    }

    /// Throws count as moves do.
    fn objective_for(&self, solution: &Solution) -> Objective {
        let pushes = solution.pushes();
        pushes.map_or(Objective::Moves, |_| self.objective)
    }

    /// The first quantity in which two costs differ, and what each has of it.
    pub fn first_difference(&self, game: Game, one: Cost, other: Cost) -> (&'static str, u32, u32) {
        match self.objective_of(game).split_once('-') {
            Some((_, second)) if one.first == other.first => (second, one.second, other.second),
            _ => (self.unit_of(game), one.first, other.first),
        }
    }

    /// Orders solutions from best to worst: by cost, and then by the other quantity.
    pub fn rank(&self, solution: &Solution) -> Cost {
        let objective = self.objective.with_ties_broken();
        Self { objective, ..*self }.cost(solution)
    }
}
