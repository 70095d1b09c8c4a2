//! Work on all threads, then a second try for each level that its neighbours left without memory.

use std::convert::Infallible;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::prelude::*;

const MAX_THREADS_PER_CORE: usize = 4;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// As many as are `wanted`, unless they would only wait for the cores.
pub fn useful_threads(wanted: Option<NonZeroUsize>) -> usize {
    wanted.map_or_else(cores, |wanted| {
        wanted.get().min(cores() * MAX_THREADS_PER_CORE)
    })
}

/// No lock of ours guards anything that a panic could leave half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where the threads put the levels that were starved.
pub struct Starved<Level>(Mutex<Vec<Level>>);

impl<Level> Starved<Level> {
    pub fn add(&self, level: Level) {
        lock(&self.0).push(level);
    }
}

/// Runs `together` once on every thread, with the thread's number. Then `alone` gets the starved
/// levels one by one, each with the whole pool.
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

/// What `work` makes of each level, in their order. If a result `was_starved`, its level is done
/// again alone. `on_done` is called once a level.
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
