//! Signals that stop a run. The first ends it with reports, and a second ends it as soon as the
//! journal is safe.

use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use puzzlemill_core::search::lock;

/// The shared state that tells a run whether a signal, or anything else, has told it to stop.
#[derive(Default)]
pub(crate) struct Signals {
    /// The number of the first signal that arrived, or 0.
    received: AtomicI32,
    /// When set, this flag ends every search. A signal sets it, and so does the end of the budget.
    pub cancelled: AtomicBool,
    /// A lock that is held while there are results that the journal does not have yet.
    unsaved: Mutex<()>,
}

impl Signals {
    /// Starts a thread that handles the signals which stop a run, and returns the state that it
    /// updates.
    #[cfg(unix)]
    pub fn watch() -> std::io::Result<Arc<Self>> {
        use std::time::{Duration, Instant};

        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGXCPU, SIGXFSZ};

        /// Signals this close together count as one, because `timeout` sends its own twice.
        const SAME_SIGNAL_WINDOW: Duration = Duration::from_millis(150);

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
                // Other signals are sent again automatically, so a repeat is no request to hurry.
                if [SIGINT, SIGTERM].contains(&number) && first.elapsed() > SAME_SIGNAL_WINDOW {
                    let _safe = state.hold_exit();
                    std::process::exit(128 + number);
                }
            }
        })?;
        Ok(signals)
    }

    /// Returns a `Signals` that no signal ever changes, because signals are handled only on Unix.
    /// Elsewhere, Ctrl-C ends the process at once, which loses only the results that are not yet in
    /// the journal.
    #[cfg(not(unix))]
    pub fn watch() -> std::io::Result<Arc<Self>> {
        Ok(Arc::default())
    }

    /// Returns 128 plus the number of the first signal, or `None` if no signal has arrived.
    pub fn exit_code(&self) -> Option<u8> {
        Some(self.received.load(Ordering::Relaxed))
            .filter(|&number| number != 0)
            .map(|number| 128 + number as u8)
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Tells all searches to end.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Keeps a second signal from ending the process until the returned guard is dropped.
    pub(super) fn hold_exit(&self) -> MutexGuard<'_, ()> {
        lock(&self.unsaved)
    }
}

/// Returns whether the process was started with this signal ignored, as by `nohup`, or `None` if
/// that is unknown. Only Linux tells without unsafe code.
#[cfg(unix)]
fn is_ignored(signal: i32) -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status
        .lines()
        .find_map(|line| line.strip_prefix("SigIgn:"))?;
    let mask = u128::from_str_radix(mask.trim(), 16).ok()?;
    Some(mask >> (signal - 1) & 1 != 0)
}
