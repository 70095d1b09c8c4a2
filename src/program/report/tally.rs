//! Counts and distributions over any group of levels.

use hashbrown::HashMap;
use puzzlemill_core::model::{Grade, Reason, Score, Status};
use strum::{EnumCount, VariantArray};

use super::Record;
use crate::program::duplicates::LevelPlace;

/// A map from each value to the number of times that it occurred.
#[derive(Clone, Default)]
pub(super) struct Histogram(HashMap<u64, u64>);

impl Histogram {
    #[inline]
    fn add(&mut self, value: u64, count: u64) {
        *self.0.entry(value).or_default() += count;
    }

    /// Returns the values in sorted form, or `None` if the histogram is empty.
    pub fn distribution(&self) -> Option<Distribution> {
        let mut counts: Vec<_> = self
            .0
            .iter()
            .map(|(&value, &count)| (value, count))
            .collect();
        counts.sort_unstable();
        let total = counts.iter().map(|&(_, count)| count).sum();
        (total > 0).then_some(Distribution { counts, total })
    }
}

/// A sorted histogram that is not empty, from which percentiles can be read.
pub(super) struct Distribution {
    /// Values in ascending order, each with its count.
    pub counts: Vec<(u64, u64)>,
    /// The sum of the counts.
    total: u64,
}

impl Distribution {
    /// Returns the value at index `rank` of the sorted list of all occurrences.
    fn at_rank(&self, rank: u64) -> u64 {
        let mut passed = 0;
        let is_reached = |&&(_, count): &&(u64, u64)| {
            passed += count;
            passed > rank
        };
        self.counts
            .iter()
            .find(is_reached)
            .map_or(0, |&(value, _)| value)
    }

    /// Returns a percentile by the nearest-rank method, so 0 gives the least value and 100 the
    /// greatest.
    pub fn percentile(&self, percent: u64) -> u64 {
        self.at_rank((self.total * percent).div_ceil(100).saturating_sub(1))
    }

    pub fn median(&self) -> f64 {
        (self.at_rank((self.total - 1) / 2) + self.at_rank(self.total / 2)) as f64 / 2.0
    }

    pub fn mean(&self) -> f64 {
        self.counts
            .iter()
            .map(|&(value, count)| value as f64 * count as f64)
            .sum::<f64>()
            / self.total as f64
    }

    /// Returns the minimum, median, mean and maximum, each divided by `unit` and rounded to four
    /// decimals.
    pub fn figures(&self, unit: f64) -> [f64; 4] {
        [
            self.percentile(0) as f64,
            self.median(),
            self.mean(),
            self.percentile(100) as f64,
        ]
        .map(|figure| (figure / unit * 1e4).round() / 1e4)
    }
}

/// Counts and distributions over the levels of a file, a folder or the run, usually for one game.
#[derive(Clone, Default)]
pub(super) struct LevelTally {
    pub levels: u64,
    /// The number of levels with each status, indexed by `Status as usize`.
    pub statuses: [u64; Status::COUNT],
    /// The number of levels with each reason, indexed by `Reason as usize`.
    reasons: [u64; Reason::COUNT],
    /// The number of levels that repeat an earlier level of the run.
    pub duplicates: u64,
    /// The optimal lengths of the solved levels, except for those that start solved.
    pub optimal: Histogram,
    /// The difficulty scores in tenths, of solved and feasible levels.
    pub difficulty: Histogram,
    /// The number of rated levels in each grade, indexed by `Grade as usize`.
    pub grades: [u64; Grade::COUNT],
    /// The number of rated levels whose score a longer run might change.
    pub estimated: u64,
    /// The search times in nanoseconds, rounded down by at most about 3%, of the levels that were
    /// searched.
    times: Histogram,
    /// The sum of all search times.
    pub nanoseconds: u64,
    /// The highest difficulty score, with its level.
    pub hardest: Option<(Score, LevelPlace)>,
    /// The longest search time in nanoseconds, with its level.
    pub slowest: Option<(u64, LevelPlace)>,
}

/// Replaces `kept` with `offered` if that has a greater value. On a tie, `kept` stays.
fn keep_greater<T: Ord + Copy>(
    kept: &mut Option<(T, LevelPlace)>,
    offered: Option<(T, LevelPlace)>,
) {
    if offered.map(|(value, _)| value) > kept.map(|(value, _)| value) {
        *kept = offered;
    }
}

impl LevelTally {
    /// Counts one level, whose file and number are `place`.
    #[inline]
    pub fn add(&mut self, record: &Record, place: LevelPlace) {
        self.levels += 1;
        self.statuses[record.status() as usize] += 1;
        self.duplicates += u64::from(record.duplicate_of.is_some());
        if let Some(reason) = record.reason() {
            self.reasons[reason as usize] += 1;
        }
        if let Some(optimal) = record
            .outcome
            .and_then(|outcome| outcome.optimal())
            .filter(|&optimal| optimal > 0)
        {
            self.optimal.add(optimal.into(), 1);
        }
        if let Some(rating) = record.rating() {
            self.difficulty.add(rating.score.0.into(), 1);
            self.grades[rating.grade as usize] += 1;
            self.estimated += u64::from(rating.is_estimated());
            keep_greater(&mut self.hardest, Some((rating.score, place)));
        }
        let nanoseconds = record.nanoseconds();
        if nanoseconds > 0 {
            let dropped_bits = nanoseconds.ilog2().saturating_sub(5);
            self.times
                .add(nanoseconds >> dropped_bits << dropped_bits, 1);
            self.nanoseconds += nanoseconds;
            keep_greater(&mut self.slowest, Some((nanoseconds, place)));
        }
    }

    /// Adds the counts of `other`. It must cover later levels, so that the earliest level wins a
    /// tie for hardest or slowest.
    pub fn merge(&mut self, other: &Self) {
        self.levels += other.levels;
        self.duplicates += other.duplicates;
        self.estimated += other.estimated;
        self.nanoseconds += other.nanoseconds;
        let counts = self
            .statuses
            .iter_mut()
            .zip(other.statuses)
            .chain(self.reasons.iter_mut().zip(other.reasons))
            .chain(self.grades.iter_mut().zip(other.grades));
        counts.for_each(|(ours, theirs)| *ours += theirs);
        for (ours, theirs) in [
            (&mut self.optimal, &other.optimal),
            (&mut self.difficulty, &other.difficulty),
            (&mut self.times, &other.times),
        ] {
            theirs
                .0
                .iter()
                .for_each(|(&value, &count)| ours.add(value, count));
        }
        keep_greater(&mut self.hardest, other.hardest);
        keep_greater(&mut self.slowest, other.slowest);
    }

    pub fn reason_count(&self, reason: Reason) -> u64 {
        self.reasons[reason as usize]
    }

    /// Returns each reason that occurs, with its number of levels.
    pub fn reasons(&self) -> impl Iterator<Item = (Reason, u64)> {
        Reason::VARIANTS
            .iter()
            .copied()
            .zip(self.reasons)
            .filter(|&(_, count)| count > 0)
    }

    /// Returns the number of levels that have a difficulty score.
    pub fn rated(&self) -> u64 {
        self.grades.iter().sum()
    }

    /// Returns the 50th, 90th and 99th percentiles and the maximum of the search times, in seconds.
    /// Returns `None` if no level was searched.
    pub fn timing(&self) -> Option<[f64; 4]> {
        let times = self.times.distribution()?;
        Some(
            [
                times.percentile(50),
                times.percentile(90),
                times.percentile(99),
                self.slowest?.0,
            ]
            .map(seconds),
        )
    }
}

pub(super) fn seconds(nanoseconds: u64) -> f64 {
    nanoseconds as f64 / 1e9
}

/// A list of bounded length that keeps the items with the greatest keys. On a tie, the earlier item
/// ranks higher.
pub(super) struct TopList<T> {
    capacity: usize,
    /// The items with their keys, the greatest key first.
    pub items: Vec<(u64, T)>,
}

impl<T> TopList<T> {
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity,
            items: Vec::new(),
        }
    }

    /// Inserts an item if its key is great enough for the list. `item` is called only then.
    #[inline]
    pub fn offer(&mut self, key: u64, item: impl FnOnce() -> T) {
        if self
            .items
            .get(self.capacity - 1)
            .is_none_or(|&(least, _)| key > least)
        {
            self.items.truncate(self.capacity - 1);
            self.items.insert(
                self.items.partition_point(|&(other, _)| other >= key),
                (key, item()),
            );
        }
    }
}
