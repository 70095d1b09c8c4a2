//! Runs the searches of one call, on the caller's thread or on threads that end with the call. No
//! thread outlives a call, so a process may fork between calls.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use puzzlemill_core::search::{Allowance, Cancellation, Limits, MemoryPool, useful_threads};
use rayon::{ThreadBuilder, ThreadPoolBuilder};

/// How often the caller's `should_cancel` is called while other threads work.
const CANCEL_POLL_INTERVAL: Duration = Duration::from_millis(10);

/// What the searches of one call may use, and how they learn that the caller has cancelled it.
pub(super) struct Workers<'a> {
    /// The limits of each search.
    pub limits: Limits,
    pub pool: &'a MemoryPool,
    /// The caller's function, which is called only on the caller's thread.
    pub should_cancel: &'a (dyn Fn() -> bool + Sync),
}

impl Workers<'_> {
    /// Runs `job` on the caller's thread.
    pub fn on_this_thread<T>(&self, job: impl FnOnce(Allowance) -> T) -> T {
        let cancellation = CancelCallback {
            should_cancel: self.should_cancel,
            has_cancelled: AtomicBool::new(false),
        };
        job(Allowance {
            limits: self.limits,
            pool: self.pool,
            cancellation: &cancellation,
            has_threads: false,
        })
    }

    /// Runs `job` in a new pool of this many `threads`, or of one per core, while the caller's
    /// thread polls `should_cancel`.
    pub fn on_threads<T: Send>(
        &self,
        threads: Option<NonZeroUsize>,
        job: impl FnOnce(Allowance) -> T + Send,
    ) -> T {
        let cancelled = AtomicBool::new((self.should_cancel)());
        let allowance = Allowance {
            limits: self.limits,
            pool: self.pool,
            cancellation: &cancelled,
            has_threads: true,
        };
        let (sender, receiver) = mpsc::channel();
        let supervise = || {
            loop {
                match receiver.recv_timeout(CANCEL_POLL_INTERVAL) {
                    Err(RecvTimeoutError::Timeout) if cancelled.is_cancelled() => {}
                    Err(RecvTimeoutError::Timeout) => {
                        cancelled.store((self.should_cancel)(), Ordering::Relaxed);
                    }
                    ended => return ended.ok(),
                }
            }
        };
        let builder = ThreadPoolBuilder::new().num_threads(useful_threads(threads));
        let done = builder.build_scoped(ThreadBuilder::run, |threads| {
            threads.in_place_scope(|scope| {
                scope.spawn(move |_| drop(sender.send(job(allowance))));
                supervise()
            })
        });
        let done = done.expect("the system starts no more threads");
        done.expect("a job that fails ends its scope with the panic")
    }
}

/// A [`Cancellation`] that calls the user's function, and stays cancelled once that has returned
/// true.
struct CancelCallback<'a> {
    should_cancel: &'a (dyn Fn() -> bool + Sync),
    has_cancelled: AtomicBool,
}

impl Cancellation for CancelCallback<'_> {
    fn is_cancelled(&self) -> bool {
        let is_cancelled = self.has_cancelled.is_cancelled() || (self.should_cancel)();
        self.has_cancelled.store(is_cancelled, Ordering::Relaxed);
        is_cancelled
    }
}
