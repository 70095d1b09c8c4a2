//! What all searches of a level have in common. They only read it; it changes between rounds.

use super::meeting::MeetingTable;
use super::position::Push;
use super::problem::Problem;
use super::pruning::Store;
use super::satisficing::Guidance;
use crate::grid::{Direction, Words};
use crate::model::Cost;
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
    /// On the objective's first quantity.
    lower_bound: u32,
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
            lower_bound: 0,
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

    /// Keeps a solution if it is the best so far.
    pub fn offer(&mut self, pushes: Vec<Push>, meter: &Meter) -> Result<(), Stop> {
        let moves = self.forward.with_walks(&pushes, &mut meter.uncounted())?;
        let offered = Incumbent { pushes, moves };
        let rank = offered.cost(self.objective.with_ties_broken());
        if self.best_rank().is_none_or(|best| rank < best) {
            self.best = Some(offered);
        }
        Ok(())
    }

    /// Takes a search's word that no solution better than the best has less of the first quantity.
    /// A bound on pushes bounds moves too.
    pub fn raise_bound(&mut self, bound: u32) {
        self.lower_bound = self.lower_bound.max(bound);
    }

    pub fn lower_bound(&self) -> u32 {
        self.tightened(self.lower_bound)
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
