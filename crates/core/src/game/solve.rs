//! Running a game's search on a level, and turning its verdict into a checked outcome.

use super::continuation::PausedSearch;
use super::{Continuation, Game, Outcome, Puzzle, Rules};
use crate::grid::Direction;
use crate::model::{Reason, Status};
use crate::search::{
    Aim, Interim, Meter, Obstacle, PriorKnowledge, SearchResult, Stop, Verdict, Work,
};
use crate::{curling, push};

/// The most work for the short search that double-checks a level which is already known to be
/// solved or unsolvable.
const RECHECK_WORK: Work = Work::nodes(50_000);

/// The result of one try at solving a level.
pub struct Attempt {
    /// What the try found, merged with all that was known before.
    pub outcome: Outcome,
    /// Why the search stopped before it had its verdict, or `None` if no limit stopped it.
    pub stop: Option<Stop>,
}

impl Puzzle {
    /// Searches as [`carry_on`](Self::carry_on) does, but from the start, and drops the search
    /// afterwards.
    #[cfg(test)]
    pub fn solve(
        &self,
        rules: &Rules,
        aim: Aim,
        known: Option<Outcome>,
        meter: &mut Meter,
    ) -> Attempt {
        self.carry_on(rules, aim, known, &mut Continuation::default(), meter)
    }

    /// Searches the level, and returns the replayed result, merged with what was `known`. A level
    /// that is known to be decided gets only a short search.
    ///
    /// A paused search in `continuation` resumes, and a search that a limit stops is stored there.
    ///
    /// # Panics
    ///
    /// Panics if the search's solution does not replay. That is a bug, and must not pass as a
    /// result.
    pub fn carry_on(
        &self,
        rules: &Rules,
        aim: Aim,
        mut known: Option<Outcome>,
        continuation: &mut Continuation,
        meter: &mut Meter,
    ) -> Attempt {
        if let Some(decided) = known.take_if(|known| known.is_decided()) {
            return Attempt {
                outcome: self.rechecked(rules, decided, meter),
                stop: None,
            };
        }
        let searched = self.search(rules, aim, known.as_ref(), continuation, meter);
        let Attempt { mut outcome, stop } = self.attempt_from(rules, searched, meter);
        if let Some(known) = known {
            outcome.builds_on(&known);
            outcome = outcome.combined(known, rules);
        }
        // More time would not fix a contradiction, so no limit is reported for it.
        let stop = stop.filter(|_| !outcome.is_internal_error());
        Attempt { outcome, stop }
    }

    /// Double-checks `known`, the outcome of a level that is already solved or unsolvable, by a
    /// short new search, and returns the two merged. The result is an `internal-error` if they
    /// contradict each other. If the new search decides the level too, its outcome is preferred, so
    /// that an easy level's record does not depend on what was known.
    fn rechecked(&self, rules: &Rules, known: Outcome, meter: &mut Meter) -> Outcome {
        meter.limit_work_to(meter.work() + meter.work_left().min(RECHECK_WORK));
        let continuation = &mut Continuation::default();
        let searched = self.search(rules, Aim::Optimum, None, continuation, meter);
        let found = self.attempt_from(rules, searched, meter).outcome;
        if found.is_decided() || found.is_internal_error() {
            found.combined(known, rules)
        } else {
            known.combined(found, rules)
        }
    }

    /// Runs the search of this level's game. It resumes the paused search in `continuation`, if
    /// there is one, and leaves there a search that a limit stops.
    #[inline]
    fn search(
        &self,
        rules: &Rules,
        aim: Aim,
        known: Option<&Outcome>,
        continuation: &mut Continuation,
        meter: &mut Meter,
    ) -> SearchResult {
        if continuation.is_paused() {
            meter.resume(std::mem::take(&mut continuation.suspended));
        }
        let known = PriorKnowledge {
            earlier_tries: continuation.earlier_tries,
            ..known.map_or_else(PriorKnowledge::default, Outcome::as_known)
        };
        let board = &self.board;
        let paused = continuation.paused.take();
        let searched;
        (searched, continuation.paused) = match self.game {
            Game::Curling => {
                let mut paused = paused.and_then(PausedSearch::into_curling);
                let searched = curling::solve(board, rules.curling, &known, &mut paused, meter);
                (searched, paused.map(PausedSearch::Curling))
            }
            Game::Push => {
                let mut paused = paused.and_then(PausedSearch::into_push);
                let searched = push::solve(board, rules.objective, aim, known, &mut paused, meter);
                (searched, paused.map(PausedSearch::Push))
            }
        };
        if continuation.is_paused() {
            continuation.suspended = meter.suspend();
        }
        searched
    }

    /// Converts a search's result into an attempt, replaying any solution. Panics if the solution
    /// does not replay.
    #[inline]
    fn attempt_from(&self, rules: &Rules, searched: SearchResult, meter: &Meter) -> Attempt {
        let replayed = |moves: Vec<Direction>| {
            let replayed = self.replay(rules, &moves);
            replayed
                .unwrap_or_else(|error| panic!("the search's solution does not replay: {error}"))
        };
        let mut outcome = Outcome::undecided(Reason::NotTried, searched.fingerprint);
        let mut stopped = None;
        match searched.verdict {
            Verdict::Optimal(moves) => {
                outcome.status = Status::Solved;
                outcome.reason = moves.is_empty().then_some(Reason::StartsSolved);
                let solution = outcome.solution.insert(replayed(moves));
                outcome.lower_bound = rules.cost(solution).first;
            }
            Verdict::Impossible(obstacle) => {
                outcome.status = Status::Unsolvable;
                outcome.reason = Some(obstacle.into());
            }
            Verdict::Contradicted(moves) => outcome.contradict(replayed(moves)),
            Verdict::Open {
                stop,
                lower_bound,
                best,
            } => {
                stopped = Some(stop);
                outcome.reason = Some(stop.into());
                outcome.lower_bound = lower_bound;
                if let Some(moves) = best {
                    outcome.offer(replayed(moves), rules);
                }
            }
        }
        outcome.nodes = meter.nodes(stopped);
        outcome.elapsed = meter.elapsed();
        Attempt {
            outcome,
            stop: stopped,
        }
    }

    /// Merges an `earlier` outcome into an attempt that was made without knowing it.
    pub fn with_earlier(&self, rules: &Rules, attempt: Attempt, earlier: Outcome) -> Attempt {
        let outcome = attempt.outcome.combined(earlier, rules);
        let stop = attempt.stop.filter(|_| !outcome.is_internal_error());
        Attempt { outcome, stop }
    }

    /// Returns the outcome so far of a search that is still running. It holds the lower bound that
    /// the search has published in `interim` and any new solution there, merged with what is
    /// `known`. The solution is taken out of `interim`, so a later call does not see it again.
    pub fn interim_outcome(
        &self,
        rules: &Rules,
        interim: &Interim,
        known: Option<Outcome>,
    ) -> Outcome {
        let mut outcome = self.untried(rules, None);
        outcome.lower_bound = interim.lower_bound();
        if let Some(mut moves) = interim.take_solution() {
            match self.game {
                Game::Curling => curling::turn_back(&self.board, &mut moves),
                Game::Push => push::turn_back(&self.board, &mut moves),
            }
            match self.replay(rules, &moves) {
                Ok(solution) => outcome.offer(solution, rules),
                Err(_) => outcome.reason = Some(Reason::InternalError),
            }
        }
        if let Some(known) = known {
            outcome.builds_on(&known);
            outcome = outcome.combined(known, rules);
        }
        outcome
    }

    /// Returns the fewest pushes or throws, which is all that a contest program prints, or `None`
    /// if there is no solution. An error is the reason why the search gave no answer.
    pub fn contest_answer(&self, rules: &Rules, meter: &mut Meter) -> Result<Option<u32>, Reason> {
        match self.game {
            Game::Push => push::fewest_pushes(&self.board, meter),
            Game::Curling => curling::fewest_throws(&self.board, rules.curling, meter),
        }
    }
}

impl From<Obstacle> for Reason {
    fn from(obstacle: Obstacle) -> Self {
        match obstacle {
            Obstacle::OverMaxThrows => Self::OverMaxThrows,
            Obstacle::NoRoute => Self::NoRoute,
            Obstacle::DeadBox => Self::DeadBox,
            Obstacle::SealedBox => Self::SealedBox,
        }
    }
}

impl From<Stop> for Reason {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Nodes => Self::NodeLimit,
            Stop::Memory => Self::MemoryLimit,
            // `Satisfied` and `Cancelled` also give a level less time than its proof would take.
            Stop::Time | Stop::Satisfied | Stop::Cancelled => Self::TimeLimit,
        }
    }
}
