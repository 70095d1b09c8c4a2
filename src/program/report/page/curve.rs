//! The difficulty along files whose levels the page does not hold, in a bounded number of points.

use puzzlemill_core::model::Status;
use serde_json::{Value, json};

use super::row::shortened_path;
use crate::program::report::Record;

const MAX_CURVES: usize = 200;
const MAX_POINTS: usize = 80;
/// For any curve, also one that the page draws from its rows.
pub(super) const FEWEST_RATED_LEVELS: u64 = 3;

#[derive(Default)]
pub(super) struct Curves {
    kept: Vec<Curve>,
    current: Curve,
}

impl Curves {
    #[inline]
    pub fn add(&mut self, record: &Record) {
        if self.kept.len() < MAX_CURVES {
            self.current.add(record);
        }
    }

    pub fn end_file(&mut self, is_wanted: bool) {
        let curve = std::mem::take(&mut self.current);
        let rated: u64 = curve.points.iter().map(|point| point.rated).sum();
        if is_wanted && rated >= FEWEST_RATED_LEVELS {
            self.kept.push(curve);
        }
    }

    pub fn to_json(&self) -> Value {
        self.kept.iter().map(Curve::to_json).collect()
    }
}

#[derive(Default)]
struct Curve {
    file: String,
    points: Vec<Point>,
    /// How often neighbouring points have been joined.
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

/// Consecutive levels.
#[derive(Clone, Copy)]
struct Point {
    first_level: u64,
    last_level: u64,
    levels: u64,
    rated: u64,
    tenths: u64,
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
            has_estimate: score.is_some() && record.status() != Status::Solved,
        }
    }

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
