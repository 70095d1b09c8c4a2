//! The lock that lets one process write a run folder, and others see that it does.
//!
//! It is on a file of its own, since on Windows and SMB a lock blocks reading too.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::frames::cannot_write;
use crate::program::terminal::warn;

/// The name of the file that carries a run folder's lock. It stays after a run, since removing it
/// would let two processes lock two different files.
pub(super) const LOCK: &str = ".puzzlemill-lock";

/// The exclusive lock on a run folder. It is held until it is dropped or the process ends.
pub(super) struct FolderLock {
    _file: File,
}

impl FolderLock {
    /// Locks the folder. Fails if another run holds the lock, and only warns if the file system has
    /// no locks.
    pub fn take(folder: &Path) -> Result<Self> {
        let path = folder.join(LOCK);
        let opened = File::options().create(true).append(true).open(&path);
        let file = opened.with_context(|| cannot_write(&path))?;
        loop {
            if is_held(folder) == Some(true) {
                bail!(
                    "another puzzlemill is using {}; wait for it, or choose another --out",
                    folder.display()
                );
            }
            match file.try_lock() {
                Ok(()) => break,
                // A process that only checks the lock holds it for a moment.
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
                Err(TryLockError::Error(error)) => {
                    warn(format_args!(
                        "cannot lock {} ({error}); make sure that no other run uses it",
                        folder.display()
                    ));
                    break;
                }
            }
        }
        Ok(Self { _file: file })
    }
}

/// Returns whether a process holds the folder's lock, or `None` if the file system has no locks.
pub(super) fn is_held(folder: &Path) -> Option<bool> {
    match File::open(folder.join(LOCK)).map(|file| file.try_lock_shared()) {
        Ok(Err(TryLockError::WouldBlock)) => Some(true),
        Ok(Err(TryLockError::Error(_))) => None,
        Ok(Ok(())) | Err(_) => Some(false),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_check_of_the_lock_only_delays_a_run() {
        let folder = tempfile::tempdir().unwrap();
        let checker = File::create(folder.path().join(LOCK)).unwrap();
        checker.lock_shared().unwrap();
        assert_eq!(is_held(folder.path()), Some(false));
        let lock = std::thread::scope(|scope| {
            let taking = scope.spawn(|| FolderLock::take(folder.path()));
            std::thread::sleep(Duration::from_millis(20));
            checker.unlock().unwrap();
            taking.join().unwrap()
        });
        assert!(lock.is_ok() && is_held(folder.path()) == Some(true));
        assert!(FolderLock::take(folder.path()).is_err());
    }
}
