//! What a live run is doing, in a small file that `status` reads. It is no part of the format.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{Staged, lock};

/// The name of the hidden file in which a running `solve` says what it is doing.
pub(super) const LIVE: &str = ".puzzlemill-live";
/// On a file system without locks, a run counts as running for this long after it last wrote its
/// live file.
const MAX_SILENCE: Duration = Duration::from_secs(60);

/// The phase that a running `solve` is in.
#[derive(Clone, Copy, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Activity {
    Reading,
    Solving,
    Reporting,
}

/// A level that is being searched, as `status` shows it.
#[derive(Serialize, Deserialize)]
pub(crate) struct LevelInProgress {
    pub file: String,
    /// The level's number in its file, from 1.
    pub level: u64,
    pub title: Option<String>,
    /// How long the level has been searched in this pass.
    pub seconds: f64,
}

/// What a running `solve` is doing, as written to its live file.
#[derive(Serialize, Deserialize)]
pub(crate) struct LiveState {
    pub activity: Activity,
    /// The number of the current pass over the levels, from 1, or `None` outside the passes.
    pub pass: Option<u32>,
    pub in_progress: Vec<LevelInProgress>,
    budget_ends: Option<SystemTime>,
}

impl LiveState {
    /// Returns true if a process is writing the run folder.
    pub fn is_running(folder: &Path) -> bool {
        lock::is_held(folder).unwrap_or_else(|| {
            let written = fs::metadata(folder.join(LIVE)).and_then(|file| file.modified());
            written.is_ok_and(|time| time.elapsed().unwrap_or_default() < MAX_SILENCE)
        })
    }

    /// Reads the folder's live file, or returns `None` if there is no readable one. A killed run
    /// leaves its file behind.
    pub fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(LIVE)).ok()?).ok()
    }

    /// Returns the time until the run's `--budget` ends, or `None` if it has no budget.
    pub fn budget_left(&self) -> Option<Duration> {
        let left = self.budget_ends?.duration_since(SystemTime::now());
        Some(left.unwrap_or_default())
    }
}

/// Writes the live file that tells `status` what a run is doing, and removes it when dropped.
pub(crate) struct Announcer {
    folder: PathBuf,
    budget_ends: Option<SystemTime>,
}

impl Announcer {
    pub fn new(folder: &Path, budget_ends: Option<Instant>) -> Self {
        let budget_left = budget_ends.map(|end| end.saturating_duration_since(Instant::now()));
        Self {
            folder: folder.to_owned(),
            budget_ends: budget_left.and_then(|left| SystemTime::now().checked_add(left)),
        }
    }

    /// Replaces the live file. A failure is ignored, since it is no reason to end the run.
    pub fn announce(
        &self,
        activity: Activity,
        pass: Option<u32>,
        in_progress: Vec<LevelInProgress>,
    ) {
        let live = LiveState {
            activity,
            pass,
            in_progress,
            budget_ends: self.budget_ends,
        };
        let _ = Staged::new(&self.folder, LIVE).and_then(|mut file| {
            file.write(&serde_json::to_vec(&live)?)?;
            file.commit()
        });
    }
}

impl Drop for Announcer {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.folder.join(LIVE));
    }
}
