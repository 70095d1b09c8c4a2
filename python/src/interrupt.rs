//! Searches that leave the interpreter to other threads, and still stop on Ctrl-C.

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use puzzlemill::Solver;
use pyo3::prelude::*;

use crate::options::{Options, count};

/// Taking the interpreter back can mean waiting for other threads, so it is done seldom.
const MILLISECONDS_BETWEEN_LOOKS: u64 = 50;

/// Fails with whatever a signal's handler raises.
pub(crate) fn interruptible<T: Send>(
    py: Python,
    options: &Options,
    threads: Option<i128>,
    job: impl FnOnce(&Solver) -> T + Send,
) -> PyResult<T> {
    let threads = count("threads", threads, 1)?.and_then(NonZeroUsize::new);
    let started = Instant::now();
    let looks = AtomicU64::new(0);
    let raised = OnceLock::new();
    let is_interrupted = || {
        let due = started.elapsed().as_millis() as u64 / MILLISECONDS_BETWEEN_LOOKS;
        if looks.swap(due, Ordering::Relaxed) < due
            && let Some(Err(error)) = Python::try_attach(|py| py.check_signals())
        {
            raised.get_or_init(|| error);
        }
        raised.get().is_some()
    };
    let done = py.detach(|| {
        let solver = Solver::new(&options.search).cancel_when(is_interrupted);
        job(&threads.into_iter().fold(solver, Solver::threads))
    });
    raised.into_inner().map_or(Ok(done), Err)
}
