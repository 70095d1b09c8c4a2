//! The live state of a pass: what has been counted, and which levels are being searched.

use std::sync::atomic::{AtomicI64, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::HumanCount;
use puzzlemill_core::model::Status;
use strum::{EnumCount, VariantArray};

use super::claims::{Bookmark, Claims};
use crate::program::store::{LevelInProgress, Listed};
use crate::program::terminal::brief_duration;

const NAMED_LEVELS: usize = 3;

/// Levels by status.
pub(super) type Statuses = [u64; Status::COUNT];

/// A number that one thread changes and others read. That spares a locked instruction.
#[derive(Default)]
pub(super) struct Counter(AtomicI64);

impl Counter {
    #[inline]
    pub fn add(&self, amount: impl Into<i64>) {
        self.0.store(self.0.load(Relaxed) + amount.into(), Relaxed);
    }
}

/// One thread's figures. Aligned so that two threads never write to one cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Gauges {
    /// The place in its chunk of the level being searched, and since when: nanoseconds into the
    /// pass, or 0 for none.
    busy_with: AtomicUsize,
    busy_since: AtomicU64,
    pub done: Counter,
    /// What the pass has changed.
    pub statuses: [Counter; Status::COUNT],
    /// Levels that more time could help, and those of them without a solution.
    pub open: Counter,
    pub unsolved: Counter,
    /// Levels with a score of an older version.
    pub outdated: Counter,
}

impl Gauges {
    /// Moves so many `levels` that an earlier pass has counted to another status.
    pub fn recount(&self, before: Status, after: Status, levels: u32) {
        if before != after {
            self.statuses[after as usize].add(levels);
            self.statuses[before as usize].add(-i64::from(levels));
        }
    }
}

/// A level that a thread is searching.
pub(super) struct LevelAtWork {
    bookmark: Bookmark,
    /// The time since its search in this pass began.
    pub elapsed: Duration,
}

impl LevelAtWork {
    pub fn level(&self) -> Listed<'_> {
        self.bookmark.shared.chunk.level(self.bookmark.place)
    }

    pub fn ordinal(&self) -> usize {
        self.bookmark.shared.chunk.first + self.bookmark.place
    }

    fn describe(&self) -> LevelInProgress {
        let level = self.level();
        LevelInProgress {
            file: level.file.to_owned(),
            level: level.number,
            title: Some(level.title.to_owned()).filter(|title| !title.is_empty()),
            seconds: self.elapsed.as_millis() as f64 / 1000.0,
        }
    }
}

pub(super) struct Monitor {
    /// The counts when the pass began.
    carried: Statuses,
    started: Instant,
    pub threads: Vec<Gauges>,
}

impl Monitor {
    pub fn new(threads: usize, carried: Statuses) -> Self {
        Self {
            carried,
            started: Instant::now(),
            threads: (0..threads).map(|_| Gauges::default()).collect(),
        }
    }

    #[inline]
    pub fn begin_level(&self, thread: usize, place: usize, now: Instant) {
        let gauges = &self.threads[thread];
        gauges.busy_with.store(place, Relaxed);
        gauges
            .busy_since
            .store((now - self.started).as_nanos() as u64 | 1, Relaxed);
    }

    #[inline]
    pub fn end_level(&self, thread: usize) {
        self.threads[thread].busy_since.store(0, Relaxed);
    }

    pub fn total(&self, counter: impl Fn(&Gauges) -> &Counter) -> u64 {
        self.change(counter).unsigned_abs()
    }

    fn change(&self, counter: impl Fn(&Gauges) -> &Counter) -> i64 {
        let of_thread = |gauges| counter(gauges).0.load(Relaxed);
        self.threads.iter().map(of_thread).sum()
    }

    /// Over the whole run.
    pub fn statuses(&self) -> Statuses {
        std::array::from_fn(|status| {
            let change = self.change(|gauges| &gauges.statuses[status]);
            self.carried[status].saturating_add_signed(change)
        })
    }

    /// The counts, then the levels that have been running longest.
    pub fn notes(&self, claims: &Claims) -> Vec<String> {
        let count = |(&status, total): (&Status, u64)| {
            (status <= Status::Unsolvable || total > 0)
                .then(|| format!("{} {status}", HumanCount(total)))
        };
        let statuses = Status::VARIANTS.iter().zip(self.statuses());
        let counts: Vec<_> = statuses.filter_map(count).collect();
        let note = |level: LevelInProgress| {
            let time = brief_duration(Duration::from_secs(level.seconds as u64));
            let name = level.file.rsplit('/').next().unwrap_or_default();
            let title = level.title.unwrap_or_default();
            format!("  {time} on {name}:{} {title}", level.level)
        };
        let longest = self.in_progress(claims).into_iter().take(NAMED_LEVELS);
        let longest = longest.filter(|level| level.seconds >= 1.0).map(note);
        std::iter::once(counts.join(", ")).chain(longest).collect()
    }

    /// The longest first.
    pub fn in_progress(&self, claims: &Claims) -> Vec<LevelInProgress> {
        let threads = 0..self.threads.len();
        let mut levels: Vec<_> = threads
            .filter_map(|thread| Some(self.level_of(thread, claims)?.describe()))
            .collect();
        levels.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        levels
    }

    /// Returns `None` if the thread is between two searches.
    pub fn level_of(&self, thread: usize, claims: &Claims) -> Option<LevelAtWork> {
        let gauges = &self.threads[thread];
        let since = Some(gauges.busy_since.load(Relaxed)).filter(|&since| since > 0)?;
        let began = self.started + Duration::from_nanos(since);
        let shared = claims.in_hand(thread)?;
        let place = gauges.busy_with.load(Relaxed);
        (place < shared.chunk.len()).then(|| LevelAtWork {
            bookmark: Bookmark { shared, place },
            elapsed: began.elapsed(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_counts_on_from_the_last() {
        let first = Monitor::new(2, Statuses::default());
        first.threads[0].statuses[Status::Solved as usize].add(5);
        first.threads[0].statuses[Status::Unknown as usize].add(2);
        let second = Monitor::new(2, first.statuses());
        assert_eq!(second.statuses(), first.statuses());
        second.threads[1].recount(Status::Unknown, Status::Solved, 1);
        let counts =
            [Status::Solved, Status::Unknown].map(|status| second.statuses()[status as usize]);
        assert_eq!(counts, [6, 1]);
    }
}
