//! The part of a level's outcome that scoring needs. It is small, since one is kept for every
//! distinct board.

use crate::game::{Outcome, Rules};
use crate::model::{Claim, Cost, Reason, Solution, Status};
use crate::oracle::Fact;

/// What is known about the cost of a level's best solution.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Optimum {
    /// The best solution is proven to have this cost.
    Proven(Cost),
    /// The level is proven to have no solution.
    Unsolvable,
    /// The search ended without a proof.
    Unknown {
        /// Why the search ended.
        reason: Reason,
        /// A proven lower bound on the objective's first quantity (pushes, moves or throws).
        lower_bound: u32,
        /// Whether a solution is known. If not, the level may or may not have one.
        is_solvable: bool,
    },
}

impl Optimum {
    /// The value for a level that has not been searched.
    pub const NOT_TRIED: Self = Self::Unknown {
        reason: Reason::NotTried,
        lower_bound: 0,
        is_solvable: false,
    };

    /// The value for a level that an answer has solved at a cost that the search had ruled out. The
    /// search's result cannot be trusted then, so all that is known is that the level can be
    /// solved.
    pub const CONTRADICTED: Self = Self::Unknown {
        reason: Reason::InternalError,
        lower_bound: 0,
        is_solvable: true,
    };

    /// Returns what `outcome` proves about its level's optimum.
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

    /// Returns the lower bound that this value puts on the cost of every solution, or the claim
    /// that there is no solution.
    fn claim(self) -> Claim {
        match self {
            Self::Proven(cost) => Claim::AtLeast(cost),
            Self::Unsolvable => Claim::NoSolution,
            Self::Unknown { lower_bound, .. } => Claim::of_bound(lower_bound),
        }
    }

    /// Returns true if the level's search panicked, or if an answer has shown its result to be
    /// false.
    pub fn is_internal_error(self) -> bool {
        matches!(
            self,
            Self::Unknown {
                reason: Reason::InternalError,
                ..
            }
        )
    }

    /// Returns this value updated with `solution`, which an answer has supplied. The result is
    /// `Proven` if the search's lower bound proves the solution optimal, and
    /// [`CONTRADICTED`](Self::CONTRADICTED) if the search had ruled out such a solution. Otherwise
    /// the value is unchanged.
    pub fn given(self, solution: &Solution, rules: &Rules) -> Self {
        match self {
            _ if self.claim().is_refuted_by(rules.cost(solution)) => Self::CONTRADICTED,
            Self::Unknown { lower_bound, .. } if rules.is_proven(lower_bound, solution) => {
                Self::Proven(rules.cost(solution))
            }
            known => known,
        }
    }

    /// Returns the optimal cost, or `None` unless it is proven.
    pub fn cost(self) -> Option<Cost> {
        match self {
            Self::Proven(cost) => Some(cost),
            _ => None,
        }
    }

    /// Converts this value into a [`Fact`] about the starting position: how many pushes, moves or
    /// throws it needs, that it is unsolvable, or why neither is known.
    pub fn as_fact(self) -> Fact {
        match self {
            Self::Proven(cost) => Fact::Exactly(cost.first),
            Self::Unsolvable => Fact::Dead,
            Self::Unknown {
                reason,
                is_solvable,
                ..
            } => Fact::Hidden {
                reason,
                is_solvable,
            },
        }
    }
}
