//! Solving and scoring one level or many, with cancellation.

use std::fmt;
use std::num::NonZeroUsize;

use puzzlemill_core::game::{solve_guarded, was_starved};
use puzzlemill_core::model::Reason;
use puzzlemill_core::score::{AnswerScore, Scorer, Submission};
use puzzlemill_core::search::{Aim, Allowance, MemoryPool, Stop, map_on_all_threads};
use puzzlemill_formats::{Extractor, StoredSolution};

use super::workers::Workers;
use super::{InvalidLevel, Level, Options, Outcome, memory_pool};

/// Solves levels and scores answers, with support for many threads and for cancellation.
///
/// A solver starts its threads for each call and ends them before the call returns, so a process
/// may fork between calls.
///
/// ```
/// use puzzlemill::{Options, Reader, Solver};
///
/// let levels = Reader::new().read_text("#####\n#@$.#\n#####\n\n######\n#@$ .#\n######\n")?;
/// let outcomes = Solver::new(&Options::new()).solve_many(&levels);
/// let optima: Vec<_> = outcomes.iter().flatten().map(|outcome| outcome.optimal()).collect();
/// assert_eq!(optima, [Some(1), Some(2)]);
/// # Ok::<(), puzzlemill::ReadError>(())
/// ```
pub struct Solver<'a> {
    options: Options,
    threads: Option<NonZeroUsize>,
    extractor: Option<Extractor>,
    should_cancel: Box<dyn Fn() -> bool + Send + Sync + 'a>,
}

impl fmt::Debug for Solver<'_> {
    fn fmt(&self, into: &mut fmt::Formatter) -> fmt::Result {
        into.debug_struct("Solver")
            .field("options", &self.options)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

impl<'a> Solver<'a> {
    /// Returns a solver with these options. The time and node limits apply to each search, and the
    /// memory limit to all searches of one call together.
    pub fn new(options: &Options) -> Self {
        Self {
            options: *options,
            threads: None,
            extractor: None,
            should_cancel: Box::new(|| false),
        }
    }

    /// Sets how many threads work on many levels, up to four per core. The default is one per core.
    #[must_use]
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self {
            threads: Some(threads),
            ..self
        }
    }

    /// Makes each call end soon after `should_cancel` has returned true. That function is called
    /// often, and only on the thread that made the call.
    ///
    /// A level that is still undecided then keeps its best solution and its bound, and has
    /// [`Reason::NotTried`].
    ///
    /// ```
    /// use puzzlemill::{Options, Reader, Reason, Solver};
    /// use std::sync::atomic::{AtomicBool, Ordering};
    ///
    /// let stop = AtomicBool::new(false);
    /// let solver = Solver::new(&Options::new()).cancel_when(|| stop.load(Ordering::Relaxed));
    /// stop.store(true, Ordering::Relaxed);
    ///
    /// let outcome = solver.solve(&Reader::new().read_board("5#|#@$.#|5#"))?;
    /// assert_eq!(outcome.reason(), Some(Reason::NotTried));
    /// # Ok::<(), puzzlemill::InvalidLevel>(())
    /// ```
    #[must_use]
    pub fn cancel_when(self, should_cancel: impl Fn() -> bool + Send + Sync + 'a) -> Self {
        Self {
            should_cancel: Box::new(should_cancel),
            ..self
        }
    }

    /// Solves one level as [`Level::solve`] does, on the caller's thread.
    ///
    /// # Errors
    /// If the level is not well formed.
    pub fn solve(&self, level: &Level) -> Result<Outcome, InvalidLevel> {
        self.on_this_thread(|allowance| self.attempt(level, allowance).0)
    }

    /// Solves the levels in parallel, and returns what [`solve`](Self::solve) would for each, in
    /// their order. Threads that run out of levels help with the searches that are left.
    ///
    /// # Panics
    /// If the system starts no more threads.
    pub fn solve_many(&self, levels: &[Level]) -> Vec<Result<Outcome, InvalidLevel>> {
        self.on_all_threads(|allowance| {
            let attempt = |level: &Level| self.attempt(level, allowance);
            let attempts = map_on_all_threads(levels, attempt, |&(_, starved)| starved, || {});
            attempts.into_iter().map(|(outcome, _)| outcome).collect()
        })
    }

    /// Makes scoring take each answer out of a whole reply. A reply in which `extractor` finds none
    /// is unreadable.
    #[must_use]
    pub fn extract(mut self, extractor: Extractor) -> Self {
        self.extractor = Some(extractor);
        self
    }

    /// Scores one answer as [`Level::score`] does, on the caller's thread.
    pub fn score(&self, level: &Level, answer: &str) -> AnswerScore {
        let answer = self.stored(answer);
        let submission = self.submission(level, &answer);
        self.on_this_thread(|allowance| self.scorer(allowance).score(submission))
    }

    /// Scores the answers in parallel, and returns what [`score`](Self::score) would for each, in
    /// their order. Levels with the same walls and goals share their searches, so within a limit
    /// this may find an optimum or a distance that `score` leaves unknown.
    ///
    /// # Panics
    /// If the system starts no more threads.
    pub fn score_many<'l>(
        &self,
        answers: impl IntoIterator<Item = (&'l Level, impl AsRef<str>)>,
    ) -> Vec<AnswerScore> {
        let answers = answers.into_iter();
        let answers =
            Vec::from_iter(answers.map(|(level, text)| (level, self.stored(text.as_ref()))));
        let submissions = answers.iter();
        let submissions =
            Vec::from_iter(submissions.map(|(level, answer)| self.submission(level, answer)));
        self.on_all_threads(|allowance| self.scorer(allowance).score_all(&submissions, || {}))
    }

    /// Returns the answer in `text`, with the meaning that the options give its digits.
    fn stored(&self, text: &str) -> StoredSolution {
        StoredSolution::answer(text, self.options.actions, self.extractor.as_ref())
    }

    /// Pairs a level with its rules and an answer, in the form that the scorer takes.
    fn submission<'s>(&self, level: &'s Level, answer: &'s StoredSolution) -> Submission<'s> {
        Submission {
            puzzle: level.puzzle().map_err(|invalid| invalid.to_string()),
            rules: self.options.rules_for(level),
            answer: Some(answer),
        }
    }

    fn scorer<'s>(&self, allowance: Allowance<'s>) -> Scorer<'s> {
        Scorer::new(self.options.blocked_or_default(), allowance).tracing(self.options.traces)
    }

    /// Searches one level once, and rates it unless rating is turned off. The bool is true if the
    /// search ran out of memory that other searches were holding, so that a second attempt may do
    /// better.
    fn attempt(
        &self,
        level: &Level,
        allowance: Allowance,
    ) -> (Result<Outcome, InvalidLevel>, bool) {
        let rules = &self.options.rules_for(level);
        let puzzle = match level.puzzle() {
            Ok(puzzle) => puzzle,
            Err(invalid) => return (Err(invalid), false),
        };
        let known = level.entry.known(rules);
        if allowance.cancellation.is_cancelled() {
            let untried = known.unwrap_or_else(|| puzzle.untried(rules, None));
            return (Ok(Outcome(untried)), false);
        }
        let mut meter = allowance.meter();
        let attempt = solve_guarded(puzzle, rules, Aim::Optimum, known, &mut meter);
        let was_starved = was_starved(&attempt, &meter);
        let mut outcome = attempt.outcome;
        if attempt.stop == Some(Stop::Cancelled) && !outcome.is_decided() {
            outcome.reason = Some(Reason::NotTried);
        }
        if !self.options.skips_rating {
            puzzle.rate(rules, &mut outcome, allowance.pool, allowance.cancellation);
        }
        (Ok(Outcome(outcome)), was_starved)
    }

    /// Runs `job` on the caller's thread, with this solver's limits and cancellation.
    fn on_this_thread<T>(&self, job: impl FnOnce(Allowance) -> T) -> T {
        let pool = &memory_pool(self.options.memory_limit);
        self.workers(pool).on_this_thread(job)
    }

    /// Runs `job` in a new thread pool, with this solver's limits and cancellation.
    fn on_all_threads<T: Send>(&self, job: impl FnOnce(Allowance) -> T + Send) -> T {
        let pool = &memory_pool(self.options.memory_limit);
        self.workers(pool).on_threads(self.threads, job)
    }

    fn workers<'w>(&'w self, pool: &'w MemoryPool) -> Workers<'w> {
        Workers {
            limits: self.options.limits(),
            pool,
            should_cancel: &self.should_cancel,
        }
    }
}
