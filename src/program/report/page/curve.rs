//! Difficulty curves with a bounded number of points, for files whose levels are not all on the
//! page.

use serde_json::{Value, json};

use super::row::shortened_path;
use crate::program::report::Record;

/// The most files for which the page embeds a curve.
const MAX_CURVES: usize = 200;
/// The most points in one curve. When it is full, neighbouring points are joined in pairs.
const MAX_POINTS: usize = 80;
/// The fewest levels with a difficulty score that a file needs to get a difficulty curve. The
/// page's script applies the same minimum to the curves that it computes itself.
pub(super) const MIN_RATED_LEVELS: u64 = 3;

/// Builds the difficulty curves of a run's files, one file after another.
#[derive(Default)]
pub(super) struct Curves {
    /// The curves of earlier files that the page will embed.
    kept: Vec<Curve>,
    /// The curve of the file whose levels are being added.
    current: Curve,
}

impl Curves {
    /// Adds a level to the current file's curve. Does nothing once [`MAX_CURVES`] curves are kept.
    #[inline]
    pub fn add(&mut self, record: &Record) {
        if self.kept.len() < MAX_CURVES {
            self.current.add(record);
        }
    }

    /// Ends the current file, and drops its curve.
    pub fn discard_current(&mut self) {
        self.current = Curve::default();
    }

    /// Ends the current file, and keeps its curve if it has enough rated levels.
    pub fn keep_current(&mut self) {
        let curve = std::mem::take(&mut self.current);
        let rated: u64 = curve.points.iter().map(|point| point.rated).sum();
        if rated >= MIN_RATED_LEVELS {
            self.kept.push(curve);
        }
    }

    pub fn to_json(&self) -> Value {
        self.kept.iter().map(Curve::to_json).collect()
    }
}

/// The difficulty of one file's levels, in their order.
#[derive(Default)]
struct Curve {
    file: String,
    points: Vec<Point>,
    /// How often neighbouring points have been joined. A full point covers `1 << halvings` levels.
    halvings: u32,
}

impl Curve {
    #[inline]
    fn add(&mut self, record: &Record) {
        let point = Point::of(record);
        match self.points.last_mut() {
            Some(last) if last.levels < 1 << self.halvings => return *last = last.joined(point),
            Some(_) => {}
            None => self.file = shortened_path(record.level.file).into_owned(),
        }
        if self.points.len() == MAX_POINTS {
            let (pairs, _) = self.points.as_chunks();
            self.points = Vec::from_iter(pairs.iter().map(|[one, next]| one.joined(*next)));
            self.halvings += 1;
        }
        self.points.push(point);
    }

    fn to_json(&self) -> Value {
        let point = |point: &Point| {
            let mean_tenths = point.tenths.checked_div(point.rated);
            let has_estimate = u8::from(point.has_estimate);
            json!([
                point.first_level,
                point.last_level,
                mean_tenths,
                has_estimate
            ])
        };
        json!({"file": self.file, "points": Vec::from_iter(self.points.iter().map(point))})
    }
}

/// A point of a difficulty curve, which sums up one or more consecutive levels.
#[derive(Clone, Copy)]
struct Point {
    /// The number in its file of the first level that the point covers.
    first_level: u64,
    /// The number in its file of the last level that the point covers.
    last_level: u64,
    /// How many levels the point covers.
    levels: u64,
    /// How many of the point's levels have a difficulty score.
    rated: u64,
    /// The sum of the levels' difficulty scores, in tenths.
    tenths: u64,
    /// Whether any of the scores is an estimate, which a longer run might change.
    has_estimate: bool,
}

impl Point {
    #[inline]
    fn of(record: &Record) -> Self {
        let score = record.score();
        Self {
            first_level: record.level.number,
            last_level: record.level.number,
            levels: 1,
            rated: score.is_some().into(),
            tenths: score.map_or(0, |score| score.0.into()),
            has_estimate: record.rating().is_some_and(|rating| rating.is_estimated()),
        }
    }

    /// Returns one point that covers this point's levels and those of the `next` one.
    fn joined(self, next: Self) -> Self {
        Self {
            first_level: self.first_level,
            last_level: next.last_level,
            levels: self.levels + next.levels,
            rated: self.rated + next.rated,
            tenths: self.tenths + next.tenths,
            has_estimate: self.has_estimate | next.has_estimate,
        }
    }
}
