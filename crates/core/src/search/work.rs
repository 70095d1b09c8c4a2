//! The unit in which searching is counted.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Sub};

/// An amount of searching. It is counted and not timed, so that it is the same on every machine.
///
/// The unit is the tick, which is about a nanosecond on a 2 GHz core. Users see whole nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Work(u64);

impl Work {
    /// No work at all.
    pub const ZERO: Self = Self(0);
    /// The work of one node, the unit in which users set limits and read reports.
    pub const NODE: Self = Self(2048);
    /// An amount that no search reaches, which stands for "no limit". It is small enough that
    /// adding to it does not overflow.
    pub const UNLIMITED: Self = Self(u64::MAX / 4);

    /// Returns the work of this many ticks. A tick takes about a nanosecond.
    #[inline(always)]
    pub const fn ticks(ticks: u64) -> Self {
        Self(ticks)
    }

    /// Returns the work of this many nodes, capped at [`UNLIMITED`](Self::UNLIMITED).
    #[inline(always)]
    pub const fn nodes(nodes: u64) -> Self {
        if nodes < Self::UNLIMITED.as_nodes() {
            Self(nodes * Self::NODE.0)
        } else {
            Self::UNLIMITED
        }
    }

    /// Returns this amount in whole nodes of 2,048 ticks, rounded down.
    #[inline(always)]
    pub const fn as_nodes(self) -> u64 {
        self.0 / Self::NODE.0
    }

    /// Returns how many whole times `part`, which must not be zero, fits in this amount.
    pub fn times_holding(self, part: Self) -> usize {
        usize::try_from(self.0 / part.0).unwrap_or(usize::MAX)
    }
}

impl Add for Work {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Work {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sum for Work {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::ZERO, Add::add)
    }
}

/// Subtraction saturates at zero.
impl Sub for Work {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<usize> for Work {
    type Output = Self;

    #[inline(always)]
    fn mul(self, times: usize) -> Self {
        Self(self.0 * times as u64)
    }
}

impl Div<usize> for Work {
    type Output = Self;

    #[inline(always)]
    fn div(self, parts: usize) -> Self {
        Self(self.0 / parts as u64)
    }
}
