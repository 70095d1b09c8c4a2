//! Runs searches with the GIL released, so that other Python threads go on and Ctrl-C still works.

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use puzzlemill::Solver;
use pyo3::prelude::*;

use crate::options::{PyOptions, count};

/// The time between checks for signals. A check takes the GIL, which can mean waiting for other
/// threads, so it is done seldom.
const SIGNAL_CHECK_INTERVAL_MILLIS: u64 = 50;

/// Runs `job` with a solver and with the GIL released. If a Python signal handler raises an
/// exception, the solver is cancelled and that exception is returned.
pub(crate) fn interruptible<T: Send>(
    py: Python,
    options: &PyOptions,
    threads: Option<i128>,
    job: impl FnOnce(&Solver) -> T + Send,
) -> PyResult<T> {
    let threads = count("threads", threads, 1)?.and_then(NonZeroUsize::new);
    let started = Instant::now();
    let last_check = AtomicU64::new(0);
    let raised = OnceLock::new();
    let is_interrupted = || {
        let due = started.elapsed().as_millis() as u64 / SIGNAL_CHECK_INTERVAL_MILLIS;
        if last_check.swap(due, Ordering::Relaxed) < due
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
