//! What one search of a level with several boxes leaves to the next.

use super::multi::Engine;

/// The default is that of a level's first search.
#[derive(Default)]
pub(crate) struct Continuation {
    pub(super) earlier_tries: u32,
    /// Present after a search that a limit has ended.
    pub(super) engine: Option<Box<dyn Engine>>,
}

impl Continuation {
    /// Begins anew, with searches that differ from those of so many tries.
    pub fn after(earlier_tries: u32) -> Self {
        Self {
            earlier_tries,
            engine: None,
        }
    }

    pub fn can_go_on(&self) -> bool {
        self.engine.is_some()
    }

    /// Whether beginning anew would lead to other searches than these.
    pub fn counts_as_a_try(&self) -> bool {
        self.engine
            .as_ref()
            .is_some_and(|engine| engine.has_portfolio())
    }

    /// This one included, if it counts.
    pub fn tries(&self) -> u32 {
        self.earlier_tries
            .saturating_add(self.counts_as_a_try().into())
    }

    /// The memory that it holds without the pool's knowledge.
    pub fn unborrowed(&self) -> usize {
        self.engine.as_ref().map_or(0, |engine| engine.unborrowed())
    }
}
