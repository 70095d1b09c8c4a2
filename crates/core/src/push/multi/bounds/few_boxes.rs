//! The cheapest way to give up to four boxes a goal each, by trying all pairings at once.

use std::array::from_fn;

use crate::push::distances::NEVER;

pub(in crate::push::multi) const FEW: usize = 4;

/// Sums up to this are exact.
pub(in crate::push::multi) const MAX_EXACT: usize = 1 << f32::MANTISSA_DIGITS;

/// What one box needs to get to each goal.
pub(in crate::push::multi) type Row = [i32; FEW];

/// A cost for each goal. Floats, because every 64-bit processor takes the minimum of four in one
/// instruction, which is not so for integers.
#[derive(Clone, Copy, Default)]
struct Lanes([f32; FEW]);

impl Lanes {
    #[inline(always)]
    fn of(row: Row) -> Self {
        Self(row.map(|cost| cost as f32))
    }

    /// Goal `g` changes places with goal `g ^ flip`.
    #[inline(always)]
    fn swapped(self, flip: usize) -> Self {
        Self(from_fn(|goal| self.0[goal ^ flip]))
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(from_fn(|goal| self.0[goal] + other.0[goal]))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        let lesser = |one: f32, other: f32| if one < other { one } else { other };
        Self(from_fn(|goal| lesser(self.0[goal], other.0[goal])))
    }

    /// The same for a goal and its partner: the lesser of their two.
    #[inline(always)]
    fn min_of_pair(self, flip: usize) -> Self {
        self.min(self.swapped(flip))
    }
}

#[derive(Default)]
pub(in crate::push::multi) struct FewBoxes {
    /// The cost of the other boxes when this box takes that goal.
    rest: [Lanes; FEW],
}

impl FewBoxes {
    #[inline(always)]
    pub fn solve(&mut self, mut boxes: impl Iterator<Item = Row>) -> i32 {
        // A missing box takes a missing goal for nothing.
        let missing = |index| from_fn(|goal| if goal == index { 0 } else { NEVER });
        let mut next = |index| boxes.next().unwrap_or_else(|| missing(index));
        let rows = [next(0), next(1), next(2), next(3)];
        let [a, b, c, d] = rows.map(Lanes::of);
        self.rest = [
            of_three(b, c, d),
            of_three(a, c, d),
            of_three(d, a, b),
            of_three(c, a, b),
        ];
        self.with_row(0, rows[0])
    }

    /// The cheapest total with one row replaced.
    #[inline(always)]
    pub fn with_row(&self, index: usize, row: Row) -> i32 {
        let totals = Lanes::of(row).plus(self.rest[index % FEW]);
        totals.min_of_pair(1).min_of_pair(2).0[0] as i32
    }
}

/// For each goal, the cheapest way for three boxes to take the three others.
#[inline(always)]
fn of_three(single: Lanes, one: Lanes, other: Lanes) -> Lanes {
    // `single` takes the goal's partner under `flip`, which leaves a pair under the same flip.
    let with_partner = |flip: usize, to_other_pair: usize| {
        let pair = one.plus(other.swapped(flip)).min_of_pair(flip);
        single.swapped(flip).plus(pair.swapped(to_other_pair))
    };
    with_partner(1, 2)
        .min(with_partner(2, 1))
        .min(with_partner(3, 1))
}
