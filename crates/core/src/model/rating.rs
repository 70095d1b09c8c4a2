//! Difficulty. All of it is integer arithmetic, so that every machine gives the same score.

/// Raised whenever a level's score could change.
pub const DIFFICULTY_VERSION: u32 = 2;

/// The bands of the score, each 20 points wide.
pub const GRADES: [&str; 5] = ["trivial", "easy", "medium", "hard", "expert"];

/// A difficulty from 0 to 100, in tenths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub u16);

impl Score {
    /// Takes thousandths of a point. Up to 70 points count in full; the rest approach 100 without
    /// reaching it.
    pub fn from_points(points: u64) -> Self {
        const KNEE: u64 = 70_000;
        const HEADROOM: u64 = 100_000 - KNEE;
        let excess = points.saturating_sub(KNEE);
        Self(((points.min(KNEE) + excess * HEADROOM / (excess + HEADROOM)) / 100) as u16)
    }

    pub fn as_f64(self) -> f64 {
        f64::from(self.0) / 10.0
    }

    /// An index into [`GRADES`].
    pub fn band(self) -> usize {
        usize::from(self.0 / 200).min(GRADES.len() - 1)
    }

    pub fn grade(self) -> &'static str {
        GRADES[self.band()]
    }
}

/// What a score is made of. A game leaves out what does not apply to it. See docs/difficulty.md.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Measures {
    pub detour: Option<u32>,
    pub effort: Option<u32>,
    pub box_changes: Option<u32>,
    pub walking: Option<u32>,
    pub optimal_solutions: Option<u32>,
    pub losing_percent: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rating {
    pub score: Score,
    pub measures: Measures,
}

/// 100 × log2(1 + `count`), straight between powers of two.
pub(crate) fn log2_hundredths(count: u32) -> u64 {
    let value = u64::from(count) + 1;
    let whole = value.ilog2();
    u64::from(whole) * 100 + (((value - (1 << whole)) * 100) >> whole)
}
