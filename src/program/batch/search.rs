//! Runs one level's searches for its time in a pass, and replaces them if they run out of memory.

use std::time::{Duration, Instant};

use puzzlemill_core::game::{
    Attempt, Continuation, Outcome, Puzzle, Rules, carry_on_guarded, was_starved,
};
use puzzlemill_core::search::{Aim, Interim, Limits, Meter, Stop};

use super::cutoff::cutoff;
use super::pass::RunContext;
use super::paused::PausedLevel;
use super::selection::{Job, SearchSpan};
use crate::program::store::SavedResult;

/// A level's result after its search in one pass, and the reason why that search stopped.
pub(super) struct TryResult {
    pub saved: SavedResult,
    pub end: TryEnd,
}

/// Why a level's searches have stopped running: they have finished, were cancelled, or have met a
/// limit of time, nodes or memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TryEnd {
    /// The level has its verdict, or an internal error.
    Finished,
    /// The searches have used their time, or have the first solution that was asked of them.
    TurnOver,
    /// A signal or the end of the budget has cancelled the searches.
    Cancelled,
    OutOfNodes,
    /// The searches have met the memory limit, and other levels were not to blame.
    OutOfMemory,
    /// Other levels held memory that the searches needed.
    Starved,
}

impl TryEnd {
    #[inline]
    fn of(attempt: &Attempt, meter: &Meter) -> Self {
        match attempt.stop {
            None => Self::Finished,
            Some(Stop::Time | Stop::Satisfied) => Self::TurnOver,
            Some(Stop::Cancelled) => Self::Cancelled,
            Some(Stop::Nodes) => Self::OutOfNodes,
            Some(Stop::Memory) if was_starved(attempt, meter) => Self::Starved,
            Some(Stop::Memory) => Self::OutOfMemory,
        }
    }
}

/// What happens to a level's searches once they have stopped running: they are paused, continued,
/// replaced by new ones, or dropped.
enum AfterTry {
    /// The level's turn ends, and its searches stay as they are.
    Pause,
    /// The searches continue at once, by a method that needs no memory.
    ContinueWithoutMemory,
    /// New searches, which break ties differently, take their place at once.
    BeginAnew,
    /// The searches are dropped and do not count as a try, since the level gets another turn alone.
    RetryAlone,
    /// The level's turn ends, and its searches are dropped.
    Drop,
}

impl AfterTry {
    #[inline]
    fn choose(end: TryEnd, span: SearchSpan, searches: &Continuation) -> Self {
        match (end, span) {
            (TryEnd::TurnOver | TryEnd::Cancelled, _) => Self::Pause,
            (TryEnd::Starved, _) => Self::RetryAlone,
            (TryEnd::OutOfMemory, SearchSpan::ManyPasses) if searches.needs_no_memory() => {
                Self::ContinueWithoutMemory
            }
            (TryEnd::OutOfMemory, SearchSpan::ManyPasses) if searches.counts_as_a_try() => {
                Self::BeginAnew
            }
            (TryEnd::Finished | TryEnd::OutOfNodes | TryEnd::OutOfMemory, _) => Self::Drop,
        }
    }
}

/// What is needed to search one level in one pass.
pub(super) struct LevelSearch<'a> {
    pub context: &'a RunContext<'a>,
    pub puzzle: &'a Puzzle,
    pub rules: Rules,
    /// The run's `--node-limit`, which covers all searches of the level.
    pub node_limit: Option<u64>,
    /// Where the searches publish their bounds and solutions, to be saved while they run.
    pub interim: &'a Interim,
    /// A result that the searches must not start from. It is added to what they find.
    pub set_aside: Option<Outcome>,
}

impl LevelSearch<'_> {
    /// Searches the level within the limits of `job`, continuing the `paused` searches and starting
    /// from the bound and solution in `known`. The returned outcome counts only the nodes and the
    /// time of this pass.
    ///
    /// Under a budget, searches that run out of memory may continue by a method that needs none, or
    /// be replaced by new searches that break ties differently.
    #[inline]
    pub fn run(
        &self,
        job: Job,
        mut known: Option<Outcome>,
        paused: &mut PausedLevel,
        started: Instant,
    ) -> TryResult {
        let mut nodes = 0;
        let mut elapsed = Duration::ZERO;
        loop {
            let limits = job.limits.remaining_after(elapsed, nodes);
            let tries = paused.continuation.tries();
            let mut tried = self.carry_on(job.aim, limits, known, paused, started + elapsed);
            let outcome = &mut tried.saved.outcome;
            nodes += outcome.nodes;
            elapsed += outcome.elapsed;
            (outcome.nodes, outcome.elapsed) = (nodes, elapsed);
            match AfterTry::choose(tried.end, job.span, &paused.continuation) {
                AfterTry::ContinueWithoutMemory => {}
                AfterTry::BeginAnew => *paused = PausedLevel::after(paused.continuation.tries()),
                AfterTry::Pause => return tried,
                AfterTry::Drop => {
                    *paused = PausedLevel::default();
                    return tried;
                }
                AfterTry::RetryAlone => {
                    *paused = PausedLevel::default();
                    // The second try must not depend on how far other levels let the first get.
                    if let Some(cutoff) = &mut tried.saved.cutoff {
                        cutoff.tries = tries;
                    }
                    return tried;
                }
            }
            known = Some(tried.saved.outcome);
        }
    }

    /// Runs the `paused` searches until they finish or meet one of the `limits`, and returns the
    /// level's result. The limits apply to this call alone: nodes and time that the searches spent
    /// before it do not count.
    #[inline]
    fn carry_on(
        &self,
        aim: Aim,
        limits: Limits,
        known: Option<Outcome>,
        paused: &mut PausedLevel,
        started: Instant,
    ) -> TryResult {
        let context = self.context;
        let nodes = limits.nodes.map(|more| more.saturating_add(paused.nodes));
        let mut meter = Meter::started_at(started, Limits { nodes, ..limits }, context.pool)
            .cancelled_by(&context.signals.cancelled)
            .publishing_to(self.interim)
            .allowing_threads();
        let continuation = &mut paused.continuation;
        let rules = &self.rules;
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

        // Continued searches count their nodes from their very beginning.
        let outcome = &mut attempt.outcome;
        outcome.nodes = outcome.nodes.saturating_sub(paused.nodes);
        paused.nodes += outcome.nodes;
        paused.elapsed += outcome.elapsed;
        TryResult {
            end: TryEnd::of(&attempt, &meter),
            saved: SavedResult::new(attempt.outcome, cutoff),
        }
    }
}
