//! The result of solving a level, and how results from several sources are combined.

use std::time::Duration;

use super::{Revisions, Rules};
use crate::model::{Claim, Finality, Fingerprint, Rating, Reason, Solution, Status};
use crate::push::Objective;
use crate::search::PriorKnowledge;

/// The result of solving a level: its status, its best solution and lower bound, and its
/// difficulty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// Whether the level is solved, unsolvable or undecided.
    pub status: Status,
    /// Why the level is unsolvable or undecided, or that it starts solved.
    pub reason: Option<Reason>,
    /// A proven lower bound on the objective's first quantity. It is the optimum if the level is
    /// solved.
    pub lower_bound: u32,
    /// The best solution known.
    pub solution: Option<Solution>,
    /// How many nodes the search used.
    pub nodes: u64,
    /// How long the search took.
    pub elapsed: Duration,
    /// The hash that identifies the level.
    pub fingerprint: Fingerprint,
    /// The level's difficulty, or `None` if it has not been rated.
    pub rating: Option<Rating>,
    /// The solver revisions that the verdict and the bound depend on.
    pub revisions: Revisions,
}

impl Outcome {
    /// Returns what is known about the level. It is never [`Status::Invalid`].
    pub fn status(&self) -> Status {
        self.status
    }

    /// Returns why the level is unsolvable or undecided. For a solved level it returns `None`, or
    /// the reason `starts-solved` if no move is needed.
    pub fn reason(&self) -> Option<Reason> {
        self.reason
    }

    /// Returns the proven minimum of the objective's first quantity, or `None` unless the level is
    /// solved.
    pub fn optimal(&self) -> Option<u32> {
        (self.status == Status::Solved).then_some(self.lower_bound)
    }

    /// Returns a proven lower bound on the objective's first quantity, or `None` if the level is
    /// unsolvable.
    pub fn lower_bound(&self) -> Option<u32> {
        (self.status != Status::Unsolvable).then_some(self.lower_bound)
    }

    /// Returns the best solution known, which has been checked by a replay.
    pub fn solution(&self) -> Option<&Solution> {
        self.solution.as_ref()
    }

    /// Returns the difficulty from 0 to 100, or `None` if the level has no rating.
    pub fn difficulty(&self) -> Option<f64> {
        self.rating.map(|rating| rating.score.as_f64())
    }

    /// Returns true if the level should be rated. That requires a solution with at least one move,
    /// and either no rating yet, or only a provisional one although the solution is proven optimal.
    #[inline]
    pub fn needs_rating(&self) -> bool {
        let can_improve = |rating: Rating| {
            rating.finality == Finality::Provisional && self.status == Status::Solved
        };
        self.solution().is_some_and(|solution| solution.moves() > 0)
            && self.rating.is_none_or(can_improve)
    }

    /// Returns an outcome with the status `unknown`, no solution and no bound.
    pub fn undecided(reason: Reason, fingerprint: Fingerprint) -> Self {
        Self {
            status: Status::Unknown,
            reason: Some(reason),
            lower_bound: 0,
            solution: None,
            nodes: 0,
            elapsed: Duration::ZERO,
            fingerprint,
            rating: None,
            revisions: Revisions::CURRENT,
        }
    }

    /// Returns true if the level is proven solved or unsolvable.
    pub fn is_decided(&self) -> bool {
        matches!(self.status, Status::Solved | Status::Unsolvable)
    }

    /// Returns this outcome's bound and solution, for a new search to start from.
    pub(super) fn as_known(&self) -> PriorKnowledge {
        let solution = self.solution.as_ref();
        PriorKnowledge {
            lower_bound: self.lower_bound,
            solution: solution.map(|solution| solution.directions().collect()),
            ..PriorKnowledge::default()
        }
    }

    /// Records that this outcome's search started from the bound of `known`, and so depends on the
    /// solver revisions behind that bound too.
    pub(super) fn builds_on(&mut self, known: &Self) {
        if known.lower_bound > 0 {
            self.revisions = self.revisions.joined(known.revisions);
        }
    }

    /// Returns true if a search of this level has panicked, or has been contradicted.
    pub fn is_internal_error(&self) -> bool {
        self.reason == Some(Reason::InternalError)
    }

    /// Returns what this outcome claims about all solutions of its level: that there are none, or
    /// that none costs less than some amount.
    pub fn claim(&self, rules: &Rules) -> Claim {
        match (self.status, &self.solution) {
            (Status::Unsolvable, _) => Claim::NoSolution,
            (Status::Solved, Some(solution)) => Claim::AtLeast(rules.cost(solution)),
            _ => Claim::of_bound(self.lower_bound),
        }
    }

    /// Returns true if the replayed `solution` shows this outcome's verdict or bound to be wrong.
    pub fn is_refuted_by(&self, solution: &Solution, rules: &Rules) -> bool {
        self.claim(rules).is_refuted_by(rules.cost(solution))
    }

    /// Turns this outcome into an `internal-error`, because `solution` has refuted a claim about
    /// the level. Every contradiction is handled here.
    ///
    /// The solution is kept, since it has been replayed. The verdict and the bound are dropped,
    /// since a search is known to be wrong about this level.
    #[cold]
    pub fn contradict(&mut self, solution: Solution) {
        self.status = Status::Feasible;
        self.reason = Some(Reason::InternalError);
        self.lower_bound = 0;
        self.solution = Some(solution);
        self.rating = None;
    }

    /// Adds a replayed solution to what is known. If it is better than the outcome's own, it
    /// replaces that one and clears the rating. If the lower bound proves it optimal, the level
    /// becomes solved. If it refutes the outcome's verdict or bound, the outcome becomes an
    /// `internal-error`.
    pub fn offer(&mut self, solution: Solution, rules: &Rules) {
        self.keep_if_better(solution, None, rules);
        self.settle(rules);
    }

    /// Merges two outcomes for the same level and objective into one that holds the best of both.
    ///
    /// If they contradict each other, the result is an `internal-error`, and an `internal-error` in
    /// `self` stays one. Otherwise a decided outcome is returned whole, `self` being preferred. If
    /// both are undecided, the reason, the nodes and the time come from `self`.
    pub fn combined(mut self, mut other: Self, rules: &Rules) -> Self {
        let refutes_other = |solution: &Solution| other.is_refuted_by(solution, rules);
        if let Some(solution) = self.solution.take_if(|solution| refutes_other(solution)) {
            self.contradict(solution);
        }
        if let Some(solution) = other.solution.take_if(|it| self.is_refuted_by(it, rules)) {
            self.contradict(solution);
        }
        let takes_claims = !self.is_decided() && !self.is_internal_error();
        if takes_claims && other.is_decided() {
            return other;
        }
        if takes_claims && other.lower_bound > self.lower_bound {
            self.lower_bound = other.lower_bound;
            self.revisions = other.revisions;
        }
        if let Some(solution) = other.solution {
            self.keep_if_better(solution, other.rating, rules);
        }
        self.settle(rules);
        self
    }

    /// Returns true if [`offer`](Self::offer) would keep this solution, because it beats the
    /// present one or refutes the outcome.
    pub fn would_gain_by(&self, solution: &Solution, rules: &Rules) -> bool {
        if self.is_decided() {
            return self.is_refuted_by(solution, rules);
        }
        let is_worse = |kept: &Solution| rules.rank(kept) > rules.rank(solution);
        self.solution.as_ref().is_none_or(is_worse)
    }

    /// Stores `solution` if it beats the present one, with `rating` as an estimate. If it equals
    /// the present one, `rating` only fills in a missing rating. If it refutes the outcome's
    /// verdict or bound, the outcome becomes an `internal-error`. Unlike [`offer`](Self::offer),
    /// this never marks the level solved.
    pub fn keep_if_better(&mut self, solution: Solution, rating: Option<Rating>, rules: &Rules) {
        if self.is_refuted_by(&solution, rules) {
            self.contradict(solution);
        } else if self.would_gain_by(&solution, rules) {
            self.status = Status::Feasible;
            self.solution = Some(solution);
            self.rating = rating.map(Rating::as_estimate);
        } else if self.rating.is_none() && self.solution.as_ref() == Some(&solution) {
            self.rating = rating;
        }
    }

    /// Marks an undecided level solved if its lower bound proves its solution optimal. A bound on
    /// pushes is first raised by one if its parity differs from that of the solution's pushes,
    /// since all solutions of a level share that parity.
    fn settle(&mut self, rules: &Rules) {
        let is_open = !self.is_decided() && !self.is_internal_error();
        let Some(solution) = self.solution.as_ref().filter(|_| is_open) else {
            return;
        };
        self.lower_bound = rules.tightened(self.lower_bound, solution);
        if rules.is_proven(self.lower_bound, solution) {
            self.status = Status::Solved;
            self.reason = (solution.moves() == 0).then_some(Reason::StartsSolved);
            self.lower_bound = rules.cost(solution).first;
        }
    }

    /// Converts a push level's outcome under the objective `from` into what it proves under the
    /// objective `to`. The solution is kept but no longer counts as optimal, and the lower bound is
    /// kept if it still holds. The outcome of a level that is unsolvable or starts solved is
    /// returned unchanged.
    pub fn translated(self, from: Objective, to: Objective) -> Self {
        if self.status == Status::Unsolvable || self.reason == Some(Reason::StartsSolved) {
            return self;
        }
        // A bound on pushes bounds moves too, but not the other way round.
        let bound_holds = from.counts_pushes_first() || !to.counts_pushes_first();
        Self {
            status: self
                .solution
                .as_ref()
                .map_or(Status::Unknown, |_| Status::Feasible),
            lower_bound: if bound_holds { self.lower_bound } else { 0 },
            solution: self.solution,
            rating: self.rating.map(Rating::as_estimate),
            revisions: self.revisions,
            ..Self::undecided(Reason::NotTried, self.fingerprint)
        }
    }

    /// Returns this outcome without its verdict and its bound, for when its search cannot be
    /// trusted. The solution is kept, since it has been replayed, and its rating is kept as an
    /// estimate.
    pub fn withdrawn(self) -> Self {
        Self {
            status: self
                .solution
                .as_ref()
                .map_or(Status::Unknown, |_| Status::Feasible),
            solution: self.solution,
            rating: self.rating.map(Rating::as_estimate),
            ..Self::undecided(Reason::NotTried, self.fingerprint)
        }
    }
}
