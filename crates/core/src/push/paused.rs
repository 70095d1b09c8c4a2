//! A search that a limit has ended, and that can go on.

use super::multi::Engine;
use super::one_box::WalkSearch;

pub(crate) struct Paused(pub(super) PausedSearch);

pub(super) enum PausedSearch {
    OneBox(Box<WalkSearch>),
    SeveralBoxes(Box<dyn Engine>),
}

impl Paused {
    /// Whether it has got to the searches that differ from try to try.
    pub fn is_varied(&self) -> bool {
        matches!(&self.0, PausedSearch::SeveralBoxes(engine) if engine.has_portfolio())
    }

    /// What it holds in accounts of its own without the pool's knowledge.
    pub fn unborrowed(&self) -> usize {
        match &self.0 {
            PausedSearch::OneBox(_) => 0,
            PausedSearch::SeveralBoxes(engine) => engine.unborrowed(),
        }
    }
}
