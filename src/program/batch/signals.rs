//! Signals that stop a run: the first ends it with reports, a second as soon as the journal is safe.

use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use puzzlemill_core::search::lock;

#[derive(Default)]
pub(crate) struct Signals {
    received: AtomicI32,
    /// Ends every search. A signal sets it, and so does the end of the budget.
    pub cancelled: AtomicBool,
    /// Held while there are results that the journal does not have yet.
    unsaved: Mutex<()>,
}

impl Signals {
    #[cfg(unix)]
    pub fn watch() -> std::io::Result<Arc<Self>> {
        use std::time::{Duration, Instant};

        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGXCPU, SIGXFSZ};

        /// Signals this close together are one: `timeout` sends its own twice.
        const MOMENT: Duration = Duration::from_millis(150);

        let signals = Arc::new(Self::default());
        let state = Arc::clone(&signals);
        // With a handler for SIGXFSZ, a file size limit is a write error and not a sudden end.
        let watched = [SIGINT, SIGTERM, SIGUSR1, SIGXCPU, SIGXFSZ].into_iter();
        let hangup = (is_ignored(SIGHUP) == Some(false)).then_some(SIGHUP);
        let mut incoming = signal_hook::iterator::Signals::new(watched.chain(hangup))?;
        std::thread::Builder::new().spawn(move || {
            let mut first = None;
            for number in incoming.forever().filter(|&number| number != SIGXFSZ) {
                let first = first.get_or_insert_with(|| {
                    state.received.store(number, Ordering::Relaxed);
                    state.cancel();
                    Instant::now()
                });
                // The others repeat by themselves, and so show no impatience.
                if [SIGINT, SIGTERM].contains(&number) && first.elapsed() > MOMENT {
                    let _safe = state.hold_exit();
                    std::process::exit(128 + number);
                }
            }
        })?;
        Ok(signals)
    }

    /// Elsewhere Ctrl-C ends the process as a kill does, which loses no more than the last moment's
    /// results.
    #[cfg(not(unix))]
    pub fn watch() -> std::io::Result<Arc<Self>> {
        Ok(Arc::default())
    }

    pub fn exit_code(&self) -> Option<u8> {
        Some(self.received.load(Ordering::Relaxed))
            .filter(|&number| number != 0)
            .map(|number| 128 + number as u8)
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub(super) fn hold_exit(&self) -> MutexGuard<'_, ()> {
        lock(&self.unsaved)
    }
}

/// Whether the process was told to ignore a signal, as by `nohup`. Only Linux tells without unsafe
/// code.
#[cfg(unix)]
fn is_ignored(signal: i32) -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status
        .lines()
        .find_map(|line| line.strip_prefix("SigIgn:"))?;
    let mask = u128::from_str_radix(mask.trim(), 16).ok()?;
    Some(mask >> (signal - 1) & 1 != 0)
}
