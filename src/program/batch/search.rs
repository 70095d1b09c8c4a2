//! One level's time in a pass, across as many sets of searches as it takes.

use std::time::{Duration, Instant};

use puzzlemill_core::game::{Continuation, Outcome, Puzzle, carry_on_guarded, was_starved};
use puzzlemill_core::search::{Aim, Interim, Limits, Meter, Stop};

use super::cutoff::cutoff;
use super::pass::Context;
use super::selection::Job;
use super::shelf::Paused;
use crate::program::store::SavedResult;

/// A level's search as it stood when its time in this pass ended.
pub(super) struct Tried {
    pub saved: SavedResult,
    pub stop: Option<Stop>,
    pub is_starved: bool,
}

pub(super) struct Search<'a> {
    pub context: &'a Context<'a>,
    pub puzzle: &'a Puzzle,
    pub node_limit: Option<u64>,
    pub interim: &'a Interim,
    /// A result that the searches must not start from. It is added to what they find.
    pub set_aside: Option<Outcome>,
}

impl Search<'_> {
    /// Gives the level its time in this pass. The outcome's nodes and time are what that adds.
    ///
    /// Under a budget, searches that run out of memory are followed by others.
    #[inline]
    pub fn run(
        &self,
        job: Job,
        mut known: Option<Outcome>,
        paused: &mut Paused,
        started: Instant,
    ) -> Tried {
        let mut nodes = 0;
        let mut elapsed = Duration::ZERO;
        loop {
            let limits = job.limits.less(elapsed, nodes);
            let tries = paused.continuation.tries();
            let mut tried = self.carry_on(job.aim, limits, known, paused, started + elapsed);
            let outcome = &mut tried.saved.outcome;
            nodes += outcome.nodes;
            elapsed += outcome.elapsed;
            (outcome.nodes, outcome.elapsed) = (nodes, elapsed);
            if matches!(
                tried.stop,
                Some(Stop::Time | Stop::Satisfied | Stop::Cancelled)
            ) {
                return tried;
            }

            let is_out_of_memory = tried.stop == Some(Stop::Memory) && !tried.is_starved;
            if job.goes_on && is_out_of_memory && paused.continuation.needs_no_memory() {
                known = Some(tried.saved.outcome);
                continue;
            }

            let spent = std::mem::take(paused).continuation;
            let could_differ = is_out_of_memory && spent.counts_as_a_try();
            if tried.is_starved {
                // Its second try must not depend on how far its neighbours let the first one get.
                if let Some(cutoff) = &mut tried.saved.cutoff {
                    cutoff.tries = tries;
                }
                return tried;
            } else if !(job.goes_on && could_differ) {
                return tried;
            }
            paused.continuation = Continuation::after(spent.tries());
            known = Some(tried.saved.outcome);
        }
    }

    /// Lets one set of searches work until it meets a limit. That comes on top of what it has had.
    #[inline]
    fn carry_on(
        &self,
        aim: Aim,
        limits: Limits,
        known: Option<Outcome>,
        paused: &mut Paused,
        started: Instant,
    ) -> Tried {
        let context = self.context;
        let nodes = limits.nodes.map(|more| more.saturating_add(paused.nodes));
        let mut meter = Meter::since(started, Limits { nodes, ..limits }, context.pool)
            .cancelled_by(&context.signals.cancelled)
            .publishing_to(self.interim)
            .with_help();
        let continuation = &mut paused.continuation;
        let rules = context.run.rules();
        let mut attempt =
            carry_on_guarded(self.puzzle, rules, aim, known, continuation, &mut meter);
        if let Some(earlier) = &self.set_aside {
            attempt = self.puzzle.with_earlier(rules, attempt, earlier.clone());
        }
        // The node limit is the level's, whichever of its searches met it.
        let nodes = self.node_limit;
        let cutoff = cutoff(
            &attempt,
            Limits { nodes, ..limits },
            continuation.tries(),
            &meter,
        );
        let cutoff = cutoff.map(|cutoff| cutoff.plus_earlier_time(paused.elapsed));

        // Searches that go on count their nodes from their beginning.
        let outcome = &mut attempt.outcome;
        outcome.nodes = outcome.nodes.saturating_sub(paused.nodes);
        paused.nodes += outcome.nodes;
        paused.elapsed += outcome.elapsed;
        Tried {
            is_starved: was_starved(&attempt, &meter),
            stop: attempt.stop,
            saved: SavedResult::new(attempt.outcome, cutoff),
        }
    }
}
