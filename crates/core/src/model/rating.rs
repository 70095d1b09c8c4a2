//! A level's difficulty: its surprisal, the score that follows from that, and its grade.
//! docs/difficulty.md has the reasons and the evidence.

use strum::{EnumCount, IntoStaticStr, VariantArray};

use super::log2;

/// The version of the difficulty formulas. Raise it whenever a level's score could change.
pub const DIFFICULTY_VERSION: u32 = 3;

/// Minus log2 of the chance that a naive player wins a level, stored in hundredths of a bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Surprisal(pub u32);

impl Surprisal {
    /// Rounds `bits` to hundredths. A negative rounding error becomes 0.
    pub(crate) fn from_bits(bits: f64) -> Self {
        Self((bits * 100.0 + 0.5) as u32)
    }

    /// Returns the surprisal in bits.
    pub fn as_f64(self) -> f64 {
        f64::from(self.0) / 100.0
    }
}

/// The length of the solution from which a difficulty score is computed, both in pushes or throws
/// and in straight lines.
#[derive(Clone, Copy)]
pub(crate) struct SolutionLength {
    /// Its pushes or throws.
    pub moves: u32,
    /// Its straight runs of one box, or its throws.
    pub lines: u32,
}

/// A level's difficulty from 0 to 100, stored in tenths of a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub u16);

impl Score {
    /// Returns the score of a level with this `surprisal` and this `length` of its solution.
    fn new(surprisal: Surprisal, length: SolutionLength) -> Self {
        /// The points for each doubling of 1 + the surprisal. Each doubling of the solution's lines
        /// (straight runs of one box, or throws) gets half as many.
        const POINTS_PER_DOUBLING: f64 = 7.0;
        /// The score up to which points count in full. Points beyond it are compressed, so that the
        /// score approaches 100 without reaching it.
        const KNEE: f64 = 80.0;
        const HEADROOM: f64 = 100.0 - KNEE;

        // People see a win that is one move away, however many other moves there are.
        if length.moves <= 1 {
            return Self(0);
        }
        let doublings = log2(1.0 + surprisal.as_f64()) + log2(length.lines.into()) / 2.0;
        let points = POINTS_PER_DOUBLING * doublings;
        let excess = (points - KNEE).max(0.0);
        let points = points.min(KNEE) + excess * HEADROOM / (excess + HEADROOM);
        Self((points * 10.0 + 0.5) as u16)
    }

    /// Returns the score in points, from 0 to 100.
    pub fn as_f64(self) -> f64 {
        f64::from(self.0) / 10.0
    }
}

/// A named band of scores. The variants are in order, easiest first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumCount, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Grade {
    Trivial,
    Easy,
    Medium,
    Hard,
    Expert,
}

impl Grade {
    /// The width in score points of each grade's band. The last grade has no upper end.
    const POINTS: u16 = 15;

    /// Returns the grade of `score` on a scale where each grade is a band `points` wide, starting
    /// from 0. The last grade also takes all higher scores.
    pub fn in_bands_of(points: u16, score: Score) -> Self {
        Self::VARIANTS[usize::from(score.0 / 10 / points).min(Self::COUNT - 1)]
    }

    /// Returns the grade's name as the reports spell it, such as "easy".
    pub fn code(self) -> &'static str {
        self.into()
    }
}

/// The measurements that are reported with a difficulty score. One that does not apply to the
/// level's game, or could not be taken, is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Measures {
    /// How many pushes or throws the solution has beyond the lower bound at the start.
    pub detour: Option<u32>,
    /// How many positions the first stage of the push search looks at.
    pub effort: Option<u32>,
    /// How often the solution switches from pushing one box to pushing another.
    pub box_changes: Option<u32>,
    /// How many steps after the first push move no box.
    pub walking: Option<u32>,
    /// How many different sequences of the fewest pushes or throws solve the level.
    pub optimal_solutions: Option<u64>,
    /// The percentage of the throws allowed along a curling solution that would leave the board.
    pub losing_percent: Option<u32>,
    /// How many straight runs of one box the score counts.
    pub box_lines: Option<u32>,
}

/// Whether a rating is final, or an estimate that another run could change. Run folders store the
/// variants by number, so their order must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Finality {
    /// Every run gives the level this score.
    Final,
    /// The score is an estimate, which a proof or more memory would replace.
    Provisional,
    /// The score is an estimate along a proven solution, for a level that is too hard for any
    /// other. Another objective could give another score, but rating this result again would not.
    LastingEstimate,
}

/// A level's difficulty score, with the measurements that are reported beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rating {
    pub score: Score,
    /// The grade is kept beside the score, since its bounds differ between difficulty versions.
    pub grade: Grade,
    /// The surprisal, or `None` in a rating of a difficulty version that had none.
    pub surprisal: Option<Surprisal>,
    pub finality: Finality,
    pub measures: Measures,
}

impl Rating {
    /// Returns the rating of a level with this `surprisal` and this `length` of its solution. The
    /// rating is marked as final, not as an estimate. `measures` are stored but do not affect the
    /// score.
    pub(crate) fn new(surprisal: Surprisal, length: SolutionLength, measures: Measures) -> Self {
        let score = Score::new(surprisal, length);
        Self {
            score,
            grade: Grade::in_bands_of(Grade::POINTS, score),
            surprisal: Some(surprisal),
            finality: Finality::Final,
            measures,
        }
    }

    /// Returns true if another run might give another score.
    #[inline]
    pub fn is_estimated(&self) -> bool {
        self.finality != Finality::Final
    }

    /// Returns this rating, marked as one that a longer run might change.
    pub(crate) fn as_estimate(self) -> Self {
        Self {
            finality: Finality::Provisional,
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_score_follows_its_formula_and_stays_below_100() {
        let rated = |bits: f64, lines| {
            let length = SolutionLength { moves: 2, lines };
            let rating = Rating::new(Surprisal::from_bits(bits), length, Measures::default());
            (rating.score.as_f64(), rating.grade)
        };
        assert_eq!(rated(0.0, 1), (0.0, Grade::Trivial));
        assert_eq!(rated(1.0, 4), (14.0, Grade::Trivial));
        assert_eq!(rated(7.0, 16), (35.0, Grade::Medium));
        assert_eq!(rated(1023.0, 1024), (91.1, Grade::Expert));
        assert!(rated(1e12, u32::MAX).0 < 100.0);
    }
}
