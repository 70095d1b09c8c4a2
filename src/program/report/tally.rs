//! Counts and distributions over any group of levels.

use hashbrown::HashMap;
use puzzlemill_core::model::{GRADES, Reason, Score, Status};
use strum::{EnumCount, VariantArray};

use super::Record;
use crate::program::duplicates::Place;

#[derive(Clone, Default)]
pub(super) struct Histogram(HashMap<u64, u64>);

impl Histogram {
    #[inline]
    fn add(&mut self, value: u64, count: u64) {
        *self.0.entry(value).or_default() += count;
    }

    /// Nothing if it is empty.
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

pub(super) struct Distribution {
    /// Values in ascending order, each with its count.
    pub counts: Vec<(u64, u64)>,
    total: u64,
}

impl Distribution {
    /// The value with `rank` values before it.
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

    /// By nearest rank, so 0 gives the least value and 100 the greatest.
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

    /// The least, the median, the mean and the greatest, each divided by `unit` and cut to four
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

/// The levels of one game in a file, a folder or the run.
#[derive(Clone, Default)]
pub(super) struct Tally {
    pub levels: u64,
    pub statuses: [u64; Status::COUNT],
    reasons: [u64; Reason::COUNT],
    pub duplicates: u64,
    /// Over solved levels, less those that start solved.
    pub optimal: Histogram,
    /// In tenths, over solved and feasible levels.
    pub difficulty: Histogram,
    /// In nanoseconds to about 3%, over the levels that were searched.
    times: Histogram,
    pub nanoseconds: u64,
    pub hardest: Option<(Score, Place)>,
    pub slowest: Option<(u64, Place)>,
}

/// The earlier of two equals wins.
fn keep_greater<T: Ord + Copy>(kept: &mut Option<(T, Place)>, offered: Option<(T, Place)>) {
    if offered.map(|(value, _)| value) > kept.map(|(value, _)| value) {
        *kept = offered;
    }
}

impl Tally {
    #[inline]
    pub fn add(&mut self, record: &Record, place: Place) {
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
        if let Some(score) = record.score() {
            self.difficulty.add(score.0.into(), 1);
            keep_greater(&mut self.hardest, Some((score, place)));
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

    /// `other` must cover later levels.
    pub fn absorb(&mut self, other: &Self) {
        self.levels += other.levels;
        self.duplicates += other.duplicates;
        self.nanoseconds += other.nanoseconds;
        let counts = self
            .statuses
            .iter_mut()
            .zip(other.statuses)
            .chain(self.reasons.iter_mut().zip(other.reasons));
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

    /// The reasons that occur.
    pub fn reasons(&self) -> impl Iterator<Item = (Reason, u64)> {
        Reason::VARIANTS
            .iter()
            .copied()
            .zip(self.reasons)
            .filter(|&(_, count)| count > 0)
    }

    pub fn grades(&self) -> [u64; GRADES.len()] {
        let mut grades = [0; GRADES.len()];
        self.difficulty
            .0
            .iter()
            .for_each(|(&tenths, &count)| grades[Score(tenths as u16).band()] += count);
        grades
    }

    /// The 50th, 90th and 99th percentiles and the maximum, in seconds.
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

/// The items with the greatest keys. Of equals, the earlier stay.
pub(super) struct Leaders<T> {
    capacity: usize,
    /// The greatest first.
    pub items: Vec<(u64, T)>,
}

impl<T> Leaders<T> {
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity,
            items: Vec::new(),
        }
    }

    /// `item` is called only if the key makes the list.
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
