//! The limits, memory and cancellation signal that a batch of searches shares.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Limits, MemoryPool, Meter};

/// A signal that tells running searches to stop early.
pub trait Cancellation: Sync {
    /// Returns true if the searches should stop. Once it has returned true, it must always do so.
    fn is_cancelled(&self) -> bool;
}

impl Cancellation for AtomicBool {
    fn is_cancelled(&self) -> bool {
        self.load(Ordering::Relaxed)
    }
}

/// The settings from which each search of a batch gets its own [`Meter`].
#[derive(Clone, Copy)]
pub struct Allowance<'a> {
    /// The time and node limits, which apply to each search separately.
    pub limits: Limits,
    /// The memory that all the searches share.
    pub pool: &'a MemoryPool,
    pub cancellation: &'a dyn Cancellation,
    /// Whether the searches run in a rayon pool, so that its idle threads may help them.
    pub has_threads: bool,
}

impl<'a> Allowance<'a> {
    /// Returns a new meter for one search. Its clock starts at this call.
    pub fn meter(&self) -> Meter<'a> {
        let meter = Meter::new(self.limits, self.pool).cancelled_by(self.cancellation);
        if self.has_threads {
            meter.allowing_threads()
        } else {
            meter
        }
    }
}
