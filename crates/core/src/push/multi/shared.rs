//! What all searches of a level have in common. They only read it; it changes between rounds.

use super::meeting::MeetingTable;
use super::position::Push;
use super::problem::Problem;
use super::pruning::Store;
use super::satisficing::Guidance;
use crate::grid::{Direction, Words};
use crate::model::{Claim, Cost};
use crate::push::Objective;
use crate::push::floor::Mode;
use crate::search::{Meter, Stop};

/// The best solution so far.
pub(super) struct Incumbent {
    pub pushes: Vec<Push>,
    /// The pushes with the walks between them.
    pub moves: Vec<Direction>,
}

impl Incumbent {
    #[inline]
    pub fn cost(&self, objective: Objective) -> Cost {
        objective.cost(self.pushes.len() as u32, self.moves.len() as u32)
    }
}

pub(super) struct Shared<W> {
    pub objective: Objective,
    pub forward: Problem<W>,
    /// Absent during the first stage.
    backward: Option<Problem<W>>,
    pub store: Store<W>,
    pub meeting_table: MeetingTable,
    pub guidance: Guidance<W>,
    best: Option<Incumbent>,
    /// The strongest claim that any search has made.
    claim: Claim,
}

impl<W: Words> Shared<W> {
    pub fn new(forward: Problem<W>, objective: Objective) -> Self {
        Self {
            objective,
            forward,
            backward: None,
            store: Store::default(),
            meeting_table: MeetingTable::default(),
            guidance: Guidance::default(),
            best: None,
            claim: Claim::of_bound(0),
        }
    }

    pub fn add_backward_problem(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        if self.backward.is_none() {
            self.backward = Some(self.forward.reversed(meter)?);
        }
        Ok(())
    }

    #[inline]
    pub fn problem(&self, mode: Mode) -> &Problem<W> {
        match mode {
            Mode::Push => &self.forward,
            Mode::Pull => self
                .backward
                .as_ref()
                .expect("it is added before any search pulls"),
        }
    }

    #[inline]
    pub fn best(&self) -> Option<&Incumbent> {
        self.best.as_ref()
    }

    /// The cost of the best solution, with ties broken by the other quantity.
    pub fn best_rank(&self) -> Option<Cost> {
        Some(self.best()?.cost(self.objective.with_ties_broken()))
    }

    /// Keeps a solution if it is the best so far, and returns its cost.
    pub fn offer(&mut self, pushes: Vec<Push>, meter: &Meter) -> Result<Cost, Stop> {
        let moves = self.forward.with_walks(&pushes, &mut meter.uncounted())?;
        let offered = Incumbent { pushes, moves };
        let cost = offered.cost(self.objective);
        let rank = offered.cost(self.objective.with_ties_broken());
        if self.best_rank().is_none_or(|best| rank < best) {
            self.best = Some(offered);
        }
        Ok(cost)
    }

    /// Returns the claim that no solution beats the best one, or that there is none at all. A search
    /// that prunes by the best solution can claim no more than this.
    pub fn claim_of_best(&self) -> Claim {
        let cost = self.best().map(|best| best.cost(self.objective));
        cost.map_or(Claim::NoSolution, Claim::AtLeast)
    }

    /// Records a search's claim. A bound on pushes bounds moves too.
    pub fn add_claim(&mut self, claim: Claim) {
        self.claim = self.claim.max(claim);
    }

    /// Returns true if the best solution refutes a search's claim, which is a bug in that search.
    pub fn is_contradicted(&self) -> bool {
        let cost = self.best().map(|best| best.cost(self.objective));
        cost.is_some_and(|cost| self.claim.is_refuted_by(cost))
    }

    /// Returns the lower bound on the objective's first quantity.
    pub fn lower_bound(&self) -> u32 {
        match self.claim {
            Claim::AtLeast(cost) => self.tightened(cost.first),
            Claim::NoSolution => 0,
        }
    }

    /// What a search's bound is worth, given the best solution.
    pub fn tightened(&self, bound: u32) -> u32 {
        self.best().map_or(bound, |best| {
            let cost = best.cost(self.objective);
            self.objective.tightened(bound.min(cost.first), cost)
        })
    }

    /// Whether the bound has met the best solution.
    pub fn is_proven(&self) -> bool {
        let cost = self.best().map(|best| best.cost(self.objective));
        cost.is_some_and(|cost| self.objective.is_proven(self.lower_bound(), cost))
    }
}
