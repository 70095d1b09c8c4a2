use std::time::Duration;

use super::{Revisions, Rules};
use crate::model::{Claim, Fingerprint, Rating, Reason, Solution, Status};
use crate::push::Objective;
use crate::search::{Known, SearchStats};

/// What solving a level came to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub status: Status,
    pub reason: Option<Reason>,
    pub lower_bound: u32,
    pub solution: Option<Solution>,
    pub nodes: u64,
    pub elapsed: Duration,
    pub fingerprint: Fingerprint,
    pub stats: SearchStats,
    pub rating: Option<Rating>,
    pub revisions: Revisions,
}

impl Outcome {
    /// What is known about the level. Never [`Status::Invalid`].
    pub fn status(&self) -> Status {
        self.status
    }

    /// Why the level is unsolvable or undecided, or that it starts solved.
    pub fn reason(&self) -> Option<Reason> {
        self.reason
    }

    /// The proven minimum of the objective's first quantity.
    pub fn optimal(&self) -> Option<u32> {
        (self.status == Status::Solved).then_some(self.lower_bound)
    }

    /// No solution is shorter than this. Absent when there is no solution at all.
    pub fn lower_bound(&self) -> Option<u32> {
        (self.status != Status::Unsolvable).then_some(self.lower_bound)
    }

    /// The best solution known. It has been replayed.
    pub fn solution(&self) -> Option<&Solution> {
        self.solution.as_ref()
    }

    /// From 0 to 100. An estimate unless the level is solved.
    pub fn difficulty(&self) -> Option<f64> {
        self.rating.map(|rating| rating.score.as_f64())
    }

    pub fn undecided(reason: Reason, fingerprint: Fingerprint) -> Self {
        Self {
            status: Status::Unknown,
            reason: Some(reason),
            lower_bound: 0,
            solution: None,
            nodes: 0,
            elapsed: Duration::ZERO,
            fingerprint,
            stats: SearchStats::UNMEASURED,
            rating: None,
            revisions: Revisions::CURRENT,
        }
    }

    pub fn is_decided(&self) -> bool {
        matches!(self.status, Status::Solved | Status::Unsolvable)
    }

    /// What a search can start from.
    pub(super) fn as_known(&self) -> Known {
        let solution = self.solution.as_ref();
        Known {
            lower_bound: self.lower_bound,
            solution: solution.map(|solution| solution.directions().collect()),
            ..Known::default()
        }
    }

    /// Notes that this outcome's search started from the bound of `known`, and so is only as sound
    /// as the solvers behind that.
    pub(super) fn builds_on(&mut self, known: &Self) {
        if known.lower_bound > 0 {
            self.revisions = self.revisions.joined(known.revisions);
        }
    }

    /// Returns true if a search of this level has panicked, or has been contradicted.
    pub fn is_internal_error(&self) -> bool {
        self.reason == Some(Reason::InternalError)
    }

    /// Returns what this outcome says about all solutions of its level.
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
    /// the level. Every contradiction ends here.
    ///
    /// The solution stands, since it has been replayed. No verdict or bound does, since a search
    /// is known to be wrong about this level.
    #[cold]
    pub fn contradict(&mut self, solution: Solution) {
        self.status = Status::Feasible;
        self.reason = Some(Reason::InternalError);
        self.lower_bound = 0;
        self.solution = Some(solution);
        self.rating = None;
    }

    /// Adds a replayed solution to what is known. If it is better than the outcome's own, it takes
    /// that one's place, without a rating.
    pub fn offer(&mut self, solution: Solution, rules: &Rules) {
        self.keep_if_better(solution, None, rules);
        self.settle(rules);
    }

    /// Returns all that two results for one level and one objective show together.
    ///
    /// If they contradict each other, that is an `internal-error`, and an `internal-error` in
    /// `self` stays one. Otherwise a decided result stands whole, `self` first. Of two undecided
    /// ones, `self` gives the reason, the nodes and the time.
    pub fn combined(mut self, mut other: Self, rules: &Rules) -> Self {
        let stats = self.stats.or(other.stats);
        let refutes_other = |solution: &Solution| other.is_refuted_by(solution, rules);
        if let Some(solution) = self.solution.take_if(|solution| refutes_other(solution)) {
            self.contradict(solution);
        }
        if let Some(solution) = other.solution.take_if(|it| self.is_refuted_by(it, rules)) {
            self.contradict(solution);
        }
        let takes_claims = !self.is_decided() && !self.is_internal_error();
        if takes_claims && other.is_decided() {
            return Self { stats, ..other };
        }
        if takes_claims && other.lower_bound > self.lower_bound {
            self.lower_bound = other.lower_bound;
            self.revisions = other.revisions;
        }
        if let Some(solution) = other.solution {
            self.keep_if_better(solution, other.rating, rules);
        }
        self.settle(rules);
        Self { stats, ..self }
    }

    /// Returns true if [`offer`](Self::offer) would take this solution.
    pub fn would_gain_by(&self, solution: &Solution, rules: &Rules) -> bool {
        if self.is_decided() {
            return self.is_refuted_by(solution, rules);
        }
        let is_worse = |kept: &Solution| rules.rank(kept) > rules.rank(solution);
        self.solution.as_ref().is_none_or(is_worse)
    }

    /// The first half of [`offer`](Self::offer), for a solution with this rating.
    pub fn keep_if_better(&mut self, solution: Solution, rating: Option<Rating>, rules: &Rules) {
        if self.is_refuted_by(&solution, rules) {
            self.contradict(solution);
        } else if self.would_gain_by(&solution, rules) {
            self.status = Status::Feasible;
            self.solution = Some(solution);
            self.rating = rating;
        }
    }

    /// Calls a feasible level solved if its solution meets its bound.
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

    /// What a push level's result under the objective `from` shows under `to`.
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
            stats: self.stats,
            revisions: self.revisions,
            ..Self::undecided(Reason::NotTried, self.fingerprint)
        }
    }

    /// What is left if the search cannot be trusted: the solution, since it has been replayed.
    pub fn withdrawn(self) -> Self {
        Self {
            status: self
                .solution
                .as_ref()
                .map_or(Status::Unknown, |_| Status::Feasible),
            solution: self.solution,
            rating: self.rating,
            ..Self::undecided(Reason::NotTried, self.fingerprint)
        }
    }
}
