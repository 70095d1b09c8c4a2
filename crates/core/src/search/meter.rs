use std::collections::BinaryHeap;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::{Account, Cancellation, Interim, MemoryPool, SearchStats, Work};
use crate::grid::Direction;

/// What one level may spend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub time: Option<Duration>,
    pub nodes: Option<u64>,
}

impl Limits {
    pub const DEFAULT_TIME: Duration = Duration::from_secs(10);

    /// What is left when so much has been spent.
    #[inline]
    pub fn less(self, time: Duration, nodes: u64) -> Self {
        Self {
            time: self.time.map(|most| most.saturating_sub(time)),
            nodes: self.nodes.map(|most| most.saturating_sub(nodes)),
        }
    }
}

/// Why a search ended without a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Time,
    Nodes,
    Memory,
    /// It has what it was asked for, which was less than a proof.
    Satisfied,
    /// The whole run is ending.
    Cancelled,
}

/// Writing to memory that the system has yet to hand over.
const WORK_PER_FRESH_KIB: Work = Work::ticks(400);
/// The clock is read this often.
const CHECK_INTERVAL: Work = Work::nodes(512);
/// How far one step may run past the end of its turn before a limit breaks it off.
const MAX_TURN_OVERRUN: Work = Work::nodes(8192);

/// With fewer bytes to spare, jobs run in order, or chance would decide which is refused.
const MIN_SPARE_BYTES_FOR_THREADS: usize = 8 << 20;

/// What a meter had counted when its search was put aside.
#[derive(Default)]
pub struct SuspendedMeter {
    work: Work,
    account: Account,
}

impl SuspendedMeter {
    /// The memory that it holds without the pool's knowledge.
    pub fn unborrowed(&self) -> usize {
        self.account.unborrowed()
    }
}

/// Counts one level's work, time and memory, and says when to stop.
pub struct Meter<'a> {
    work: Work,
    work_limit: Work,
    /// The work at which the limits are next looked at.
    next_check: Work,
    started: Instant,
    time_limit: Option<Duration>,
    cancellation: Option<&'a dyn Cancellation>,
    interim: Option<&'a Interim>,
    allows_threads: bool,
    pool: &'a MemoryPool,
    account: Account,
    starved: bool,
    had_memory_shortage: bool,
}

impl<'a> Meter<'a> {
    #[inline]
    pub fn new(limits: Limits, pool: &'a MemoryPool) -> Self {
        Self::since(Instant::now(), limits, pool)
    }

    /// Counts time from `started`, which saves reading the clock where levels take less time than
    /// that does.
    #[inline]
    pub fn since(started: Instant, limits: Limits, pool: &'a MemoryPool) -> Self {
        let work_limit = limits.nodes.map_or(Work::ENDLESS, Work::nodes);
        Self {
            work: Work::NONE,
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

    pub fn cancelled_by(mut self, cancellation: &'a dyn Cancellation) -> Self {
        self.cancellation = Some(cancellation);
        self
    }

    /// Makes the search's gains visible in `interim` while it runs.
    pub fn publishing_to(mut self, interim: &'a Interim) -> Self {
        self.interim = Some(interim);
        self
    }

    /// Publishes a proven bound on the objective's first quantity.
    #[inline]
    pub fn publish_bound(&self, lower_bound: u32) {
        if let Some(interim) = self.interim {
            interim.set_bound(lower_bound, self.work.as_nodes());
        }
    }

    /// Publishes a solution of the canonical board, if the search goes on after finding it.
    #[inline]
    pub fn publish_solution(&self, moves: impl IntoIterator<Item = Direction>, stats: SearchStats) {
        if let Some(interim) = self.interim {
            interim.set_solution(moves.into_iter(), stats);
        }
    }

    /// Lets idle threads of the caller's rayon pool take turns of the search.
    pub fn with_help(mut self) -> Self {
        self.allows_threads = true;
        self
    }

    pub fn may_use_threads(&self) -> bool {
        self.allows_threads && self.pool.can_spare(MIN_SPARE_BYTES_FOR_THREADS)
    }

    /// Does both jobs, side by side if a thread is idle. The second must not free more memory than
    /// it is charged for.
    pub fn join<A: Send, B: Send>(
        &mut self,
        first: impl FnOnce(&mut Self) -> Result<A, Stop> + Send,
        second: impl FnOnce(&mut Self) -> Result<B, Stop> + Send,
    ) -> Result<(A, B), Stop> {
        let started = self.work;
        let fork = self.fork();
        let second = move || {
            // A meter is written to all the time, so it moves to the stack of its own thread.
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
        // Each has had the pool's free allowance, which holds only once.
        self.charge(0).map(|()| results)
    }

    /// A meter for one of several searches that work side by side. It has the same limits, and
    /// counts on from here.
    pub fn fork(&self) -> Self {
        Self {
            account: Account::default(),
            ..*self
        }
    }

    /// A meter for writing down a solution, which is no search: it counts no nodes, and heeds the
    /// clock only on huge boards.
    pub fn uncounted(&self) -> Self {
        Self {
            work: Work::NONE,
            work_limit: Work::ENDLESS,
            next_check: MAX_TURN_OVERRUN * 4,
            ..self.fork()
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    #[inline(always)]
    pub fn work(&self) -> Work {
        self.work
    }

    /// Gives the memory away, with the count, to a search that is put aside.
    pub fn suspend(&mut self) -> SuspendedMeter {
        self.starved = self.was_starved();
        SuspendedMeter {
            work: self.work,
            account: std::mem::take(&mut self.account),
        }
    }

    /// Takes up where another meter was suspended.
    pub fn resume(&mut self, suspended: SuspendedMeter) {
        SuspendedMeter {
            work: self.work,
            account: self.account,
        } = suspended;
    }

    /// What the node limit still allows.
    pub fn work_left(&self) -> Work {
        self.work_limit - self.work
    }

    /// The nodes to report for a search that was stopped, or that ended by itself.
    pub fn nodes(&self, stop: Option<Stop>) -> u64 {
        match stop {
            Some(Stop::Nodes) => self.work_limit.as_nodes(),
            _ => self.work.as_nodes(),
        }
    }

    /// Counts work, and now and then looks at the limits.
    #[inline(always)]
    pub fn spend(&mut self, work: Work) -> Result<(), Stop> {
        self.work += work;
        if self.work > self.next_check {
            self.check_and_reschedule()
        } else {
            Ok(())
        }
    }

    /// Counts work that has been done, and leaves the limits to the next call that can fail.
    #[inline(always)]
    pub fn note(&mut self, work: Work) {
        self.work += work;
    }

    #[cold]
    fn check_and_reschedule(&mut self) -> Result<(), Stop> {
        self.check()?;
        self.next_check = (self.work + CHECK_INTERVAL).min(self.work_limit);
        Ok(())
    }

    /// Looks at the limits now.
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

    /// Lets a search that can be paused work for `length` undisturbed, and gives the work at which
    /// that ends.
    ///
    /// A step that fails leaves its search in pieces, so limits are checked between turns. Only a
    /// step that runs far over, as on a huge board, is broken off.
    pub fn begin_turn(&mut self, length: Work) -> Work {
        self.next_check = self.work + length + MAX_TURN_OVERRUN;
        self.work + length
    }

    pub fn pool(&self) -> &'a MemoryPool {
        self.pool
    }

    /// Runs `job` with its memory charged to `account`.
    pub fn charging<T>(&mut self, account: &mut Account, job: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.account, account);
        let result = job(self);
        std::mem::swap(&mut self.account, account);
        result
    }

    /// Runs a `job` that frees all the memory that it is charged for.
    pub fn temporarily<T>(&mut self, job: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.bytes_used();
        let result = job(self);
        self.refund(self.bytes_used() - before);
        result
    }

    pub fn bytes_used(&self) -> usize {
        self.account.used()
    }

    /// Whether other levels held memory that this one lacked.
    pub fn was_starved(&self) -> bool {
        self.starved || self.account.lent_at_refusal() > self.account.borrowed()
    }

    /// Notes that the level went short while the pool had `lent` so much, and the level `held` so
    /// much of that.
    pub fn note_refusal(&mut self, lent: usize, held: usize) {
        self.starved |= lent > held;
    }

    /// The same, where a search gave way and the others went on.
    pub fn note_eviction(&mut self, lent: usize, held: usize) {
        self.note_refusal(lent, held);
        self.note_memory_shortage();
    }

    pub fn note_memory_shortage(&mut self) {
        self.had_memory_shortage = true;
    }

    /// Whether the level's search went on with less memory than it wanted.
    pub fn made_do(&self) -> bool {
        self.had_memory_shortage
    }

    /// Accounts for memory before it is allocated.
    #[inline]
    pub fn charge(&mut self, bytes: usize) -> Result<(), Stop> {
        self.account.charge(bytes, self.pool)
    }

    pub fn refund(&mut self, bytes: usize) {
        self.account.refund(bytes);
    }

    /// Makes room for `extra` more items, within the limit.
    #[inline(always)]
    pub fn reserve<T>(&mut self, items: &mut Vec<T>, extra: usize) -> Result<(), Stop> {
        if items.capacity() - items.len() >= extra {
            Ok(())
        } else {
            self.grow(items, extra)
        }
    }

    #[cold]
    fn grow<T>(&mut self, items: &mut Vec<T>, extra: usize) -> Result<(), Stop> {
        let step = if size_of_val(&items[..]) < 1 << 20 {
            items.len().max(256)
        } else {
            items.len() / 4
        };
        let extra = extra.max(step);
        // Searches link their items by 32-bit indices.
        if items.len() + extra >= i32::MAX as usize {
            return Err(Stop::Memory);
        }
        self.charge((items.len() + extra - items.capacity()) * size_of::<T>())?;
        items.try_reserve_exact(extra).map_err(|_| Stop::Memory)
    }

    #[inline(always)]
    pub fn push<T>(&mut self, items: &mut Vec<T>, item: T) -> Result<(), Stop> {
        self.reserve(items, 1)?;
        items.push(item);
        Ok(())
    }

    /// Grows in small steps, since a search may have thousands of heaps.
    #[inline]
    pub fn reserve_in_heap<T>(
        &mut self,
        heap: &mut BinaryHeap<T>,
        extra: usize,
    ) -> Result<(), Stop> {
        if heap.capacity() - heap.len() >= extra {
            return Ok(());
        }
        let extra = extra + heap.len() / 4;
        self.charge((heap.len() + extra - heap.capacity()) * size_of::<T>())?;
        heap.try_reserve_exact(extra).map_err(|_| Stop::Memory)
    }

    /// `vec![item; length]`, within the limit.
    pub fn filled<T: Clone>(&mut self, item: T, length: usize) -> Result<Vec<T>, Stop> {
        self.charge(length.saturating_mul(size_of::<T>()))?;
        self.note(WORK_PER_FRESH_KIB * (length * size_of::<T>() / 1024));
        let mut items = Vec::new();
        items.try_reserve_exact(length).map_err(|_| Stop::Memory)?;
        items.resize(length, item);
        Ok(items)
    }

    /// Frees a vector that came from this meter.
    pub fn release<T>(&mut self, items: Vec<T>) {
        self.refund(items.capacity() * size_of::<T>());
    }
}
