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
    /// Returns true if the search has reached its last stage, in which several searches run side by
    /// side. Only that stage breaks ties differently each time that the level is tried, so only
    /// then would a fresh start search differently.
    pub fn is_varied(&self) -> bool {
        matches!(&self.0, PausedPushSearch::SeveralBoxes(engine) if engine.has_portfolio())
    }

    /// Returns the bytes that the paused search uses but that the memory pool does not count, since
    /// each of its memory accounts may use a small amount without borrowing. It is 0 for a level
    /// with one box, whose search has no account of its own.
    pub fn unborrowed_bytes(&self) -> usize {
        match &self.0 {
            PausedPushSearch::OneBox(_) => 0,
            PausedPushSearch::SeveralBoxes(engine) => engine.unborrowed_bytes(),
        }
    }
}
