//! What one try at a level leaves to the next.

use crate::search::SuspendedMeter;
use crate::{curling, push};

/// The default is that of a level's first try.
#[derive(Default)]
pub struct Continuation {
    pub(super) earlier_tries: u32,
    /// After a try that a limit has ended, the search of the level's game.
    pub(super) curling: Option<Box<curling::PausedCurling>>,
    pub(super) push: Option<push::Paused>,
    pub(super) suspended: SuspendedMeter,
}

impl Continuation {
    /// Begins anew, with searches that differ from those of so many tries.
    pub fn after(earlier_tries: u32) -> Self {
        Self {
            earlier_tries,
            ..Self::default()
        }
    }

    #[inline]
    pub fn can_go_on(&self) -> bool {
        self.curling.is_some() || self.push.is_some()
    }

    /// Whether it goes on by a method that the memory limit cannot stop.
    pub fn needs_no_memory(&self) -> bool {
        let curling = self.curling.as_deref();
        curling.is_some_and(curling::PausedCurling::needs_no_memory)
    }

    /// Whether beginning anew would lead to other searches than these.
    pub fn counts_as_a_try(&self) -> bool {
        self.push.as_ref().is_some_and(push::Paused::is_varied)
    }

    /// This one included, if it counts.
    pub fn tries(&self) -> u32 {
        self.earlier_tries
            .saturating_add(self.counts_as_a_try().into())
    }

    /// The memory that it holds without the pool's knowledge.
    pub fn unborrowed(&self) -> usize {
        self.suspended.unborrowed() + self.push.as_ref().map_or(0, push::Paused::unborrowed)
    }
}
