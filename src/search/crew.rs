//! Work on all threads, then a second try for each level that its neighbours left without memory.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// Where the threads put the levels that were starved.
pub(crate) struct Starved<Level>(Mutex<Vec<Level>>);

impl<Level> Starved<Level> {
    pub fn add(&self, level: Level) {
        let mut levels = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        levels.push(level);
    }
}

/// Runs `together` once on every thread, with the thread's number. Then `alone` gets the starved
/// levels one by one, each with the whole pool.
pub(crate) fn on_all_threads<Level: Send, Error: Send>(
    together: impl Fn(usize, &Starved<Level>) -> Result<(), Error> + Sync,
    alone: impl FnMut(Level) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let starved = Starved(Mutex::new(Vec::new()));
    let threads = (0..rayon::current_num_threads())
        .into_par_iter()
        .with_max_len(1);
    threads.try_for_each(|thread| together(thread, &starved))?;
    let starved = starved
        .0
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    rayon::scope(|_| starved.into_iter().try_for_each(alone))
}
