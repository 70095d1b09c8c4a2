//! Running many levels in parallel.
//!
//! A level is *starved* if its search ran out of memory while other levels held part of the pool.
//! Each starved level gets a second try afterwards, alone.

use std::convert::Infallible;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::prelude::*;

/// The cap on threads for each CPU core. More threads would only wait for the cores.
const MAX_THREADS_PER_CORE: usize = 4;

/// Returns the number of CPU cores that this process can use, or 1 if that is unknown.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// Returns how many threads to start: `wanted`, capped at a few per core, or one per core if
/// `wanted` is `None`.
pub fn useful_threads(wanted: Option<NonZeroUsize>) -> usize {
    wanted.map_or_else(cores, |wanted| {
        wanted.get().min(cores() * MAX_THREADS_PER_CORE)
    })
}

/// Locks `mutex`, even if it is poisoned. That is sound because no mutex in this project guards
/// data that a panic could leave half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A list, shared by the threads, of the levels whose search ran out of memory while other levels
/// held part of the memory pool. These levels are later tried again one at a time.
pub struct Starved<Level>(Mutex<Vec<Level>>);

impl<Level> Starved<Level> {
    /// Queues `level` for a second try, after all threads have finished.
    pub fn add(&self, level: Level) {
        lock(&self.0).push(level);
    }
}

/// Runs `together` once for every rayon thread, in parallel, passing the thread's number. Then
/// calls `alone` on each level that was added to the [`Starved`] list, one at a time, so that each
/// has the whole memory pool.
pub fn on_all_threads<Level: Send, Error: Send>(
    together: impl Fn(usize, &Starved<Level>) -> Result<(), Error> + Sync,
    alone: impl FnMut(Level) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let starved = Starved(Mutex::new(Vec::new()));
    let threads = (0..rayon::current_num_threads())
        .into_par_iter()
        .with_max_len(1);
    threads.try_for_each(|thread| together(thread, &starved))?;
    let starved = std::mem::take(&mut *lock(&starved.0));
    rayon::scope(|_| starved.into_iter().try_for_each(alone))
}

/// Applies `work` to each level in parallel, and returns the results in the order of `levels`.
///
/// A level whose result passes `was_starved` is worked on again at the end, alone. `on_done` is
/// called once for each level.
pub fn map_on_all_threads<Level: Sync, Output: Send + Sync>(
    levels: &[Level],
    work: impl Fn(&Level) -> Output + Sync,
    was_starved: impl Fn(&Output) -> bool + Sync,
    on_done: impl Fn() + Sync,
) -> Vec<Output> {
    let next = AtomicUsize::new(0);
    let results: Vec<OnceLock<Output>> = levels.iter().map(|_| OnceLock::new()).collect();
    let finish = |index: usize, result| {
        results[index].get_or_init(|| result);
        on_done();
        Ok::<(), Infallible>(())
    };
    let Ok(()) = on_all_threads(
        |_, starved| loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            match levels.get(index).map(&work) {
                Some(result) if was_starved(&result) => starved.add(index),
                Some(result) => finish(index, result)?,
                None => return Ok(()),
            }
        },
        |index| finish(index, work(&levels[index])),
    );
    let results = results.into_iter();
    results.filter_map(OnceLock::into_inner).collect()
}
