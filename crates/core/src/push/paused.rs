//! A search that a limit has stopped, kept so that it can continue.

use super::multi::Engine;
use super::one_box::WalkSearch;

/// The state of a push level's search after a limit has stopped it. Passing it to
/// [`solve`](super::solve) continues the search.
pub(crate) struct PausedPush(pub(super) PausedPushSearch);

/// The search that a [`PausedPush`] holds, which depends on the level's number of boxes.
pub(super) enum PausedPushSearch {
    OneBox(Box<WalkSearch>),
    SeveralBoxes(Box<dyn Engine>),
}

impl PausedPush {
    /// Returns true if the search has reached its last stage, the portfolio, whose searches break
    /// ties differently in each try at the level.
    pub fn is_varied(&self) -> bool {
        matches!(&self.0, PausedPushSearch::SeveralBoxes(engine) if engine.has_portfolio())
    }

    /// Returns the bytes that the search's own accounts use without having borrowed them from the
    /// memory pool.
    pub fn unborrowed_bytes(&self) -> usize {
        match &self.0 {
            PausedPushSearch::OneBox(_) => 0,
            PausedPushSearch::SeveralBoxes(engine) => engine.unborrowed_bytes(),
        }
    }
}
