//! What each of several searches may spend, and what calls them off.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Limits, MemoryPool, Meter};

/// Once it has said yes, it must go on saying so.
pub trait Cancellation: Sync {
    fn is_cancelled(&self) -> bool;
}

impl Cancellation for AtomicBool {
    fn is_cancelled(&self) -> bool {
        self.load(Ordering::Relaxed)
    }
}

#[derive(Clone, Copy)]
pub struct Allowance<'a> {
    pub limits: Limits,
    pub pool: &'a MemoryPool,
    pub cancellation: &'a dyn Cancellation,
    /// Whether the searches run in a rayon pool, whose idle threads may join them.
    pub has_threads: bool,
}

impl<'a> Allowance<'a> {
    pub fn meter(&self) -> Meter<'a> {
        let meter = Meter::new(self.limits, self.pool).cancelled_by(self.cancellation);
        if self.has_threads {
            meter.with_help()
        } else {
            meter
        }
    }
}
