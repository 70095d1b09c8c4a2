//! Running many levels: listing them, solving them on all cores, and fitting that into a budget.

mod claims;
mod cutoff;
mod gains;
mod list;
mod monitor;
mod pass;
mod schedule;
mod search;
mod selection;
mod shelf;
mod signals;
mod worker;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use list::{Corpus, CorpusTotals, list};
pub(crate) use schedule::solve;
pub(crate) use signals::Signals;

/// No lock here guards anything that a panic could leave half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
