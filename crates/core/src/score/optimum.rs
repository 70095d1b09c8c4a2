//! What scoring keeps of a level's search. It is small, since every distinct board has one.

use super::fatal_step::Solvability;
use crate::game::{Outcome, Rules};
use crate::model::{Claim, Cost, Reason, Solution, Status};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Optimum {
    Proven(Cost),
    Unsolvable,
    Unknown {
        reason: Reason,
        lower_bound: u32,
        is_solvable: bool,
    },
}

impl Optimum {
    pub const NOT_TRIED: Self = Self::Unknown {
        reason: Reason::NotTried,
        lower_bound: 0,
        is_solvable: false,
    };

    /// What is left when an answer has refuted the search's claim: that the level can be solved.
    pub const CONTRADICTED: Self = Self::Unknown {
        reason: Reason::InternalError,
        lower_bound: 0,
        is_solvable: true,
    };

    pub fn of(outcome: &Outcome, rules: &Rules) -> Self {
        match (outcome.status, outcome.solution()) {
            (Status::Solved, Some(solution)) => Self::Proven(rules.cost(solution)),
            (Status::Unsolvable, _) => Self::Unsolvable,
            (_, solution) => Self::Unknown {
                reason: outcome.reason.unwrap_or(Reason::NotTried),
                lower_bound: outcome.lower_bound,
                is_solvable: solution.is_some(),
            },
        }
    }

    fn claim(self) -> Claim {
        match self {
            Self::Proven(cost) => Claim::AtLeast(cost),
            Self::Unsolvable => Claim::NoSolution,
            Self::Unknown { lower_bound, .. } => Claim::of_bound(lower_bound),
        }
    }

    pub fn is_internal_error(self) -> bool {
        matches!(
            self,
            Self::Unknown {
                reason: Reason::InternalError,
                ..
            }
        )
    }

    /// Returns what is known once an answer has given this solution. It may meet the bound that the
    /// search could not, or refute it.
    pub fn given(self, solution: &Solution, rules: &Rules) -> Self {
        match self {
            _ if self.claim().is_refuted_by(rules.cost(solution)) => Self::CONTRADICTED,
            Self::Unknown { lower_bound, .. } if rules.is_proven(lower_bound, solution) => {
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
            Self::Unknown {
                reason,
                is_solvable,
                ..
            } => is_solvable.then_some(true).ok_or(reason),
        }
    }
}
