//! How far a run has got, read from its folder without disturbing it.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use indicatif::HumanCount;
use puzzlemill_core::model::Status;
use serde_json::{Map, Value, json};
use strum::{EnumCount, VariantArray};

use crate::program::report::Records;
use crate::program::store::{LiveState, Run};
use crate::program::terminal::{brief_duration, printable};

/// How often reading a folder is tried. A live run may replace its listing or empty its journal
/// between two reads.
const READ_ATTEMPTS: usize = 3;

/// The state of a run folder at one moment, as `status` prints it.
pub(crate) struct Snapshot {
    is_running: bool,
    /// What the running process is doing, or `None` if none runs or it has not said so.
    live: Option<LiveState>,
    counts: RunCounts,
}

/// What a run folder's listing and journal say about its progress.
#[derive(Default)]
struct RunCounts {
    /// Whether the latest `solve` came to its end.
    is_finished: bool,
    /// The number of levels with each status.
    statuses: [u64; Status::COUNT],
}

impl Snapshot {
    /// Reads the current state of the run in `folder`, without changing it.
    pub fn take(folder: &Path) -> Result<Self> {
        let mut counts = RunCounts::of(folder);
        for _ in 1..READ_ATTEMPTS {
            counts = counts.or_else(|_| RunCounts::of(folder));
        }
        let is_running = LiveState::is_running(folder);
        Ok(Self {
            is_running,
            live: LiveState::read(folder).filter(|_| is_running),
            counts: counts?,
        })
    }

    fn is_finished(&self) -> bool {
        self.counts.is_finished && !self.is_running
    }

    fn levels(&self) -> u64 {
        self.counts.statuses.iter().sum()
    }

    fn statuses(&self) -> impl Iterator<Item = (Status, u64)> {
        Status::VARIANTS.iter().copied().zip(self.counts.statuses)
    }

    pub fn to_json(&self) -> Value {
        let live = self.live.as_ref();
        let member = |(status, count): (Status, u64)| (status.to_string(), count.into());
        let budget_left = live.and_then(LiveState::budget_left);
        json!({
            "running": self.is_running,
            "finished": self.is_finished(),
            "levels": self.levels(),
            "status": self.statuses().map(member).collect::<Map<_, _>>(),
            "activity": live.map(|live| live.activity),
            "pass": live.and_then(|live| live.pass),
            "budget_left_seconds": budget_left.map(|left| left.as_secs_f64()),
            "in_progress": live.map_or(&[][..], |live| &live.in_progress),
        })
    }

    /// Returns the first line of the text output, which says whether the run is running, finished
    /// or stopped.
    fn headline(&self) -> String {
        let Some(live) = &self.live else {
            let state = match (self.is_running, self.is_finished()) {
                (true, _) => "running",
                (false, true) => "finished",
                (false, false) => "stopped before its end; the same solve carries on",
            };
            return state.to_owned();
        };
        let mut parts = vec![format!("running: {}", <&str>::from(live.activity))];
        parts.extend(live.pass.map(|pass| format!("pass {pass}")));
        let budget_left = live.budget_left().map(brief_duration);
        parts.extend(budget_left.map(|left| format!("{left} of the budget left")));
        parts.join(", ")
    }
}

impl RunCounts {
    /// Counts the levels of the run in `folder` by the status that the reports would give them.
    fn of(folder: &Path) -> Result<Self> {
        let mut counts = Self::default();
        if Run::is_unlisted(folder) {
            return Ok(counts);
        }
        let run = Run::open(folder)?;
        counts.is_finished = run.closing.is_finished;
        Records::new(&run)?.for_each(|record, _| {
            counts.statuses[record.status() as usize] += 1;
            Ok(())
        })?;
        Ok(counts)
    }
}

impl fmt::Display for Snapshot {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}", self.headline())?;
        let width = HumanCount(self.levels()).to_string().len();
        let statuses = self
            .statuses()
            .map(|(status, count)| (status.code(), count));
        for (name, count) in std::iter::once(("levels", self.levels())).chain(statuses) {
            writeln!(out, "{name:<11}  {:>width$}", HumanCount(count).to_string())?;
        }
        for level in self.live.iter().flat_map(|live| &live.in_progress) {
            let time = Duration::try_from_secs_f64(level.seconds).unwrap_or_default();
            let time = brief_duration(time);
            let title = level.title.as_deref().unwrap_or_default();
            let line = format!("{time} on {}:{} {title}", level.file, level.level);
            writeln!(out, "{}", printable(line.trim_end()))?;
        }
        Ok(())
    }
}
