//! Difficulty scores. They use only integer arithmetic, so that every machine gives the same score.

/// The version of the difficulty formulas. Raise it whenever a level's score could change.
pub const DIFFICULTY_VERSION: u32 = 2;

/// The names of the difficulty grades, easiest first. Each covers 20 points of the score.
pub const GRADES: [&str; 5] = ["trivial", "easy", "medium", "hard", "expert"];

/// A level's difficulty from 0 to 100, stored in tenths of a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub u16);

impl Score {
    /// Returns the score for raw `points`, given in thousandths of a point. Up to 70 points count
    /// in full, and larger values approach 100 without reaching it.
    pub(crate) fn from_points(points: u64) -> Self {
        const KNEE: u64 = 70_000;
        const HEADROOM: u64 = 100_000 - KNEE;
        let excess = points.saturating_sub(KNEE);
        Self(((points.min(KNEE) + excess * HEADROOM / (excess + HEADROOM)) / 100) as u16)
    }

    /// Returns the score in points, from 0 to 100.
    pub fn as_f64(self) -> f64 {
        f64::from(self.0) / 10.0
    }

    /// Returns the index of this score's grade in [`GRADES`].
    pub fn band(self) -> usize {
        usize::from(self.0 / 200).min(GRADES.len() - 1)
    }

    /// Returns the name of this score's grade, such as "easy".
    pub fn grade(self) -> &'static str {
        GRADES[self.band()]
    }
}

/// The measurements that are reported with a difficulty score. One that does not apply to the
/// level's game is `None`. See docs/difficulty.md.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Measures {
    /// How many pushes or throws the solution has beyond the lower bound at the start.
    pub detour: Option<u32>,
    /// How many positions the first stage of the push search looked at.
    pub effort: Option<u32>,
    /// How often the solution switches from pushing one box to pushing another.
    pub box_changes: Option<u32>,
    /// How many steps after the first push move no box.
    pub walking: Option<u32>,
    /// How many different shortest solutions a curling level has.
    pub optimal_solutions: Option<u32>,
    /// The percentage of the throws allowed along a curling solution that would leave the board.
    pub losing_percent: Option<u32>,
}

/// A level's difficulty score, with the measurements that are reported beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rating {
    pub score: Score,
    pub measures: Measures,
}

/// Returns 100 × log2(1 + `count`), interpolated linearly between powers of two.
pub(crate) fn log2_hundredths(count: u32) -> u64 {
    let value = u64::from(count) + 1;
    let whole = value.ilog2();
    u64::from(whole) * 100 + (((value - (1 << whole)) * 100) >> whole)
}
