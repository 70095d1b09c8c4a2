//! What a live run is doing, in a small file that `status` reads. It is no part of the format.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::folder::Staged;
use super::lock;

pub(super) const LIVE: &str = ".puzzlemill-live";
/// Where there are no locks, a run counts as live for so long after its last word.
const SILENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Activity {
    Reading,
    Solving,
    Reporting,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LevelInProgress {
    pub file: String,
    pub level: u64,
    pub title: Option<String>,
    /// In this pass.
    pub seconds: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Live {
    pub activity: Activity,
    pub pass: Option<u32>,
    pub in_progress: Vec<LevelInProgress>,
    budget_ends: Option<SystemTime>,
}

impl Live {
    /// Whether a process is at work in the folder.
    pub fn is_running(folder: &Path) -> bool {
        lock::is_held(folder).unwrap_or_else(|| {
            let written = fs::metadata(folder.join(LIVE)).and_then(|file| file.modified());
            written.is_ok_and(|time| time.elapsed().unwrap_or_default() < SILENCE)
        })
    }

    /// The latest word of a run. A killed one leaves its last behind.
    pub fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(LIVE)).ok()?).ok()
    }

    pub fn budget_left(&self) -> Option<Duration> {
        let left = self.budget_ends?.duration_since(SystemTime::now());
        Some(left.unwrap_or_default())
    }
}

/// Keeps the file up to date, and takes it away in the end.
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

    /// A failure is no reason to end the run.
    pub fn announce(
        &self,
        activity: Activity,
        pass: Option<u32>,
        in_progress: Vec<LevelInProgress>,
    ) {
        let live = Live {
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
