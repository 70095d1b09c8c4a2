//! The meter that every search reports its work and memory to, and that enforces its limits.

use std::time::{Duration, Instant};

use super::{Account, Cancellation, Interim, Limits, MemoryPool, Stop, Work};
use crate::grid::Direction;

/// The work between two checks of the clock and the other limits.
const CHECK_INTERVAL: Work = Work::nodes(512);
/// How much work a search may do past the end of its turn before a limit can interrupt it. A turn
/// is a slice of work, started by [`Meter::begin_turn`], in which the limits are not checked.
const MAX_TURN_OVERRUN: Work = Work::nodes(8192);

/// The free bytes that the pool must have for a search's jobs to run in parallel. With fewer, they
/// run one after another, since timing would otherwise decide which job is refused memory.
const MIN_SPARE_BYTES_FOR_THREADS: usize = 8 << 20;

/// The work count and the memory account of a paused search, kept until it resumes.
#[derive(Default)]
pub(crate) struct SuspendedMeter {
    work: Work,
    account: Account,
}

impl SuspendedMeter {
    /// Returns the bytes that the paused search uses but has not borrowed from the pool.
    pub fn unborrowed_bytes(&self) -> usize {
        self.account.unborrowed_bytes()
    }
}

/// Counts the work, time and memory of one level's search, and tells the search when a limit is
/// reached.
pub struct Meter<'a> {
    /// The work counted so far.
    work: Work,
    /// The node limit, as an amount of work.
    work_limit: Work,
    /// The work count past which the limits are next checked.
    next_check: Work,
    started: Instant,
    time_limit: Option<Duration>,
    cancellation: Option<&'a dyn Cancellation>,
    /// Where the search publishes its bounds and solutions while it runs, if anywhere.
    interim: Option<&'a Interim>,
    /// Whether idle threads of the caller's rayon pool may do parts of the search.
    allows_threads: bool,
    pool: &'a MemoryPool,
    /// The account that memory is charged to at present.
    account: Account,
    /// Whether some account of this level was refused memory while other levels held some.
    starved: bool,
    /// Whether the search carried on with less memory than it asked for.
    had_memory_shortage: bool,
}

impl<'a> Meter<'a> {
    /// Creates a meter whose clock starts at this call, and which borrows memory from `pool`.
    #[inline]
    pub fn new(limits: Limits, pool: &'a MemoryPool) -> Self {
        Self::started_at(Instant::now(), limits, pool)
    }

    /// Creates a meter whose clock started at `started`. This saves reading the clock, which takes
    /// longer than solving the smallest levels.
    #[inline]
    pub fn started_at(started: Instant, limits: Limits, pool: &'a MemoryPool) -> Self {
        let work_limit = limits.nodes.map_or(Work::UNLIMITED, Work::nodes);
        Self {
            work: Work::ZERO,
            work_limit,
            next_check: CHECK_INTERVAL.min(work_limit),
            started,
            time_limit: limits.time,
            cancellation: None,
            interim: None,
            allows_threads: false,
            pool,
            account: Account::default(),
            starved: false,
            had_memory_shortage: false,
        }
    }

    /// Makes the meter stop its search with [`Stop::Cancelled`] once `cancellation` is set.
    pub fn cancelled_by(mut self, cancellation: &'a dyn Cancellation) -> Self {
        self.cancellation = Some(cancellation);
        self
    }

    /// Makes the meter publish the search's bounds and solutions to `interim` while it runs.
    pub fn publishing_to(mut self, interim: &'a Interim) -> Self {
        self.interim = Some(interim);
        self
    }

    /// Publishes a proven lower bound on the objective's first quantity (pushes, moves or throws),
    /// if the meter has an [`Interim`].
    #[inline]
    pub(crate) fn publish_bound(&self, lower_bound: u32) {
        if let Some(interim) = self.interim {
            interim.set_bound(lower_bound, self.work.as_nodes());
        }
    }

    /// Publishes a solution, if the meter has an [`Interim`]. The `moves` are for the board in the
    /// rotation or reflection that is being searched. A search calls this when it has found a
    /// solution and keeps running.
    #[inline]
    pub(crate) fn publish_solution(&self, moves: impl IntoIterator<Item = Direction>) {
        if let Some(interim) = self.interim {
            interim.set_solution(moves.into_iter());
        }
    }

    /// Allows idle threads of the caller's rayon pool to do parts of the search.
    pub fn allowing_threads(mut self) -> Self {
        self.allows_threads = true;
        self
    }

    /// Returns true if the search may run jobs in parallel: threads are allowed, and the pool has
    /// enough memory to spare.
    pub(crate) fn may_use_threads(&self) -> bool {
        self.allows_threads && self.pool.can_spare(MIN_SPARE_BYTES_FOR_THREADS)
    }

    /// Runs both jobs, in parallel if threads may be used, and returns both results. The work and
    /// memory of both are counted on this meter.
    ///
    /// `second` starts with an empty account, so it must not refund more memory than it charges.
    pub(crate) fn join<A: Send, B: Send>(
        &mut self,
        first: impl FnOnce(&mut Self) -> Result<A, Stop> + Send,
        second: impl FnOnce(&mut Self) -> Result<B, Stop> + Send,
    ) -> Result<(A, B), Stop> {
        let started = self.work;
        let fork = self.fork();
        let second = move || {
            // A meter is written to constantly, so the fork moves to its own thread's stack.
            let mut fork = fork;
            (second(&mut fork), fork)
        };
        let (first, (second, fork)) = if self.may_use_threads() {
            rayon::join(|| first(self), second)
        } else {
            (first(self), second())
        };
        self.work += fork.work - started;
        self.account.absorb(fork.account);
        let results = (first?, second?);
        // Both accounts could use untracked bytes, but the merged one has that allowance only once.
        // Charging nothing borrows the excess.
        self.charge(0).map(|()| results)
    }

    /// Returns a copy of this meter with an empty memory account, for one of several searches that
    /// run side by side. The copy has the same limits, and its work count starts at this meter's.
    pub(crate) fn fork(&self) -> Self {
        Self {
            account: Account::default(),
            ..*self
        }
    }

    /// Returns a separate meter with no node limit, for writing out the moves of a solution that
    /// has already been found. Its work does not count toward this meter. It puts off its first
    /// check of the time limit and of cancellation for so long that only a huge board can be
    /// interrupted.
    pub(crate) fn fork_uncounted(&self) -> Self {
        Self {
            work: Work::ZERO,
            work_limit: Work::UNLIMITED,
            next_check: MAX_TURN_OVERRUN * 4,
            ..self.fork()
        }
    }

    /// Runs `search` on a meter of its own that allows it `effort`, or the work that is left if
    /// that is less. The work that it does is then counted on this meter.
    pub(crate) fn with_effort<T>(
        &mut self,
        effort: Work,
        search: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mut own = self.fork();
        own.work = Work::ZERO;
        own.limit_work_to(effort.min(self.work_left()));
        let result = search(&mut own);
        self.work += own.work;
        result
    }

    /// Returns the time since the meter's clock started.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Returns the work counted so far.
    #[inline(always)]
    pub(crate) fn work(&self) -> Work {
        self.work
    }

    /// Moves the memory account out of this meter and returns it with the work count, so that a
    /// paused search can keep both until [`resume`](Self::resume).
    pub(crate) fn suspend(&mut self) -> SuspendedMeter {
        self.starved = self.was_starved();
        SuspendedMeter {
            work: self.work,
            account: std::mem::take(&mut self.account),
        }
    }

    /// Replaces this meter's work count and memory account with those of a paused search.
    pub(crate) fn resume(&mut self, suspended: SuspendedMeter) {
        SuspendedMeter {
            work: self.work,
            account: self.account,
        } = suspended;
    }

    /// Replaces the node limit: the search must stop once the work count has passed `limit`.
    pub(crate) fn limit_work_to(&mut self, limit: Work) {
        self.work_limit = limit;
        self.next_check = (self.work + CHECK_INTERVAL).min(limit);
    }

    /// Returns the work that remains before the node limit.
    pub(crate) fn work_left(&self) -> Work {
        self.work_limit - self.work
    }

    /// Returns the node count to report for a search that ended with `stop`, which is `None` if it
    /// ran to completion. The count is the node limit itself if that limit stopped the search, and
    /// otherwise the nodes counted.
    pub fn nodes(&self, stop: Option<Stop>) -> u64 {
        match stop {
            Some(Stop::Nodes) => self.work_limit.as_nodes(),
            _ => self.work.as_nodes(),
        }
    }

    /// Counts `work`, and checks the limits if enough work has passed since the last check. The
    /// error is the limit that has been reached.
    #[inline(always)]
    pub(crate) fn spend(&mut self, work: Work) -> Result<(), Stop> {
        self.work += work;
        if self.work > self.next_check {
            self.check_and_reschedule()
        } else {
            Ok(())
        }
    }

    /// Counts `work` without checking the limits. A later [`spend`](Self::spend) or
    /// [`check`](Self::check) does that.
    #[inline(always)]
    pub(crate) fn count_work(&mut self, work: Work) {
        self.work += work;
    }

    /// Checks the limits, and sets the work count at which they are next checked.
    #[cold]
    fn check_and_reschedule(&mut self) -> Result<(), Stop> {
        self.check()?;
        self.next_check = (self.work + CHECK_INTERVAL).min(self.work_limit);
        Ok(())
    }

    /// Returns an error if the node limit is exceeded, the run is cancelled or the time is up.
    pub fn check(&self) -> Result<(), Stop> {
        if self.work > self.work_limit {
            Err(Stop::Nodes)
        } else if self.cancellation.is_some_and(Cancellation::is_cancelled) {
            Err(Stop::Cancelled)
        } else if self.time_limit.is_some_and(|limit| self.elapsed() >= limit) {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    /// Starts a turn: `length` of work during which [`spend`](Self::spend) does not check the
    /// limits. Returns the work count at which the turn ends.
    ///
    /// A search that is interrupted in the middle of a step cannot resume, so its caller checks the
    /// limits between turns. Only a step that runs far past the end of its turn, as on a huge
    /// board, is interrupted.
    pub(crate) fn begin_turn(&mut self, length: Work) -> Work {
        self.next_check = self.work + length + MAX_TURN_OVERRUN;
        self.work + length
    }

    /// Returns the pool that this meter borrows memory from.
    pub fn pool(&self) -> &'a MemoryPool {
        self.pool
    }

    /// Runs `job` with its memory charged to `account` instead of the meter's own account.
    pub(crate) fn with_account<T>(
        &mut self,
        account: &mut Account,
        job: impl FnOnce(&mut Self) -> T,
    ) -> T {
        std::mem::swap(&mut self.account, account);
        let result = job(self);
        std::mem::swap(&mut self.account, account);
        result
    }

    /// Runs `job`, and then refunds all the memory that it has charged. The job must have freed
    /// that memory by the time it returns.
    pub(crate) fn with_scratch_memory<T>(&mut self, job: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.bytes_used();
        let result = job(self);
        self.refund(self.bytes_used() - before);
        result
    }

    /// Returns the bytes that are charged to the meter's memory account. During
    /// [`with_account`](Self::with_account), that is the account that was passed in.
    pub(crate) fn bytes_used(&self) -> usize {
        self.account.used()
    }

    /// Returns true if this level was refused memory while other levels held some, so that it might
    /// succeed if it ran alone.
    pub fn was_starved(&self) -> bool {
        self.starved || self.account.lent_at_refusal() > self.account.borrowed()
    }

    /// Records that this level was refused memory when the pool had `lent` bytes out in total,
    /// `held` of them to this level. If other levels held the rest, the level counts as
    /// [starved](Self::was_starved).
    pub(crate) fn record_refusal(&mut self, lent: usize, held: usize) {
        self.starved |= lent > held;
    }

    /// Records that one of the level's searches or tables was dropped for lack of memory, and that
    /// the rest carried on. `lent` is the total bytes that the pool had lent at the time, and
    /// `held` is this level's share of them, as in [`record_refusal`](Self::record_refusal).
    pub(crate) fn record_eviction(&mut self, lent: usize, held: usize) {
        self.record_refusal(lent, held);
        self.note_memory_shortage();
    }

    /// Records that the search is carrying on with less memory than it asked for.
    pub(crate) fn note_memory_shortage(&mut self) {
        self.had_memory_shortage = true;
    }

    /// Returns true if the search carried on with less memory than it asked for, so that a larger
    /// memory limit might give a better result.
    pub fn had_memory_shortage(&self) -> bool {
        self.had_memory_shortage
    }

    /// Counts `bytes` that the caller is about to allocate. Fails with [`Stop::Memory`] if the pool
    /// cannot lend them.
    #[inline]
    pub(crate) fn charge(&mut self, bytes: usize) -> Result<(), Stop> {
        self.account.charge(bytes, self.pool)
    }

    /// Stops counting `bytes` that were charged earlier and have been freed.
    pub(crate) fn refund(&mut self, bytes: usize) {
        self.account.refund(bytes);
    }
}
