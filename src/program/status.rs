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
use crate::program::store::{Live, Run};
use crate::program::terminal::{brief_duration, printable};

/// A live run may replace its listing or empty its journal between two reads.
const READINGS: usize = 3;

pub(crate) struct Snapshot {
    is_running: bool,
    /// Absent if the process has not said what it does.
    live: Option<Live>,
    counts: Counts,
}

#[derive(Default)]
struct Counts {
    is_finished: bool,
    statuses: [u64; Status::COUNT],
}

impl Snapshot {
    pub fn take(folder: &Path) -> Result<Self> {
        let mut counts = Counts::of(folder);
        for _ in 1..READINGS {
            counts = counts.or_else(|_| Counts::of(folder));
        }
        let is_running = Live::is_running(folder);
        Ok(Self {
            is_running,
            live: Live::read(folder).filter(|_| is_running),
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
        let budget_left = live.and_then(Live::budget_left);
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

impl Counts {
    /// As the reports would have them.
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
