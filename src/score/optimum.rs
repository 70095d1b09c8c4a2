//! What scoring keeps of a level's search. It is small, since every distinct board has one.

use super::fatal_step::Solvability;
use crate::game::{Outcome, Rules};
use crate::model::{Cost, Reason, Solution, Status};

#[derive(Clone, Copy)]
pub(super) enum Optimum {
    Proven(Cost),
    Unsolvable,
    Hidden {
        by: Reason,
        lower_bound: u32,
        is_solvable: bool,
    },
}

impl Optimum {
    pub const NOT_TRIED: Self = Self::Hidden {
        by: Reason::NotTried,
        lower_bound: 0,
        is_solvable: false,
    };

    pub fn of(outcome: &Outcome, rules: &Rules) -> Self {
        match (outcome.status, outcome.solution()) {
            (Status::Solved, Some(solution)) => Self::Proven(rules.cost(solution)),
            (Status::Unsolvable, _) => Self::Unsolvable,
            (_, solution) => Self::Hidden {
                by: outcome.reason.unwrap_or(Reason::NotTried),
                lower_bound: outcome.lower_bound,
                is_solvable: solution.is_some(),
            },
        }
    }

    /// An answer may meet the bound that the search could not.
    pub fn given(self, solution: &Solution, rules: &Rules) -> Self {
        match self {
            Self::Hidden { lower_bound, .. } if rules.is_proven(lower_bound, solution) => {
                Self::Proven(rules.cost(solution))
            }
            known => known,
        }
    }

    pub fn cost(self) -> Option<Cost> {
        match self {
            Self::Proven(cost) => Some(cost),
            _ => None,
        }
    }

    pub fn solvability(self) -> Solvability {
        match self {
            Self::Proven(_) => Ok(true),
            Self::Unsolvable => Ok(false),
            Self::Hidden {
                by, is_solvable, ..
            } => is_solvable.then_some(true).ok_or(by),
        }
    }
}
