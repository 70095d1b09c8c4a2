//! Finds the cheapest way to give up to four boxes a goal each, by trying all pairings at once.

use std::array::from_fn;

use crate::push::distances::UNREACHABLE;

/// The most boxes that [`FewBoxes`] can match to goals.
pub(in crate::push::multi) const FEW: usize = 4;

/// The largest sum of distances that [`FewBoxes`] computes exactly, since it adds them as `f32`.
pub(in crate::push::multi) const MAX_EXACT: usize = 1 << f32::MANTISSA_DIGITS;

/// One box's distance to each of up to four goals.
pub(in crate::push::multi) type GoalDistances = [i32; FEW];

/// A cost for each of four goals. The costs are floats, because every 64-bit processor takes the
/// minimum of four floats in one instruction, which is not so for integers.
#[derive(Clone, Copy, Default)]
struct Lanes([f32; FEW]);

impl Lanes {
    #[inline(always)]
    fn of(row: GoalDistances) -> Self {
        Self(row.map(|cost| cost as f32))
    }

    /// Returns the costs with each goal `g` and its partner `g ^ flip` exchanged.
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

    /// Returns, for each goal `g`, the lesser of its cost and that of its partner `g ^ flip`.
    #[inline(always)]
    fn min_of_pair(self, flip: usize) -> Self {
        self.min(self.swapped(flip))
    }
}

/// Solves the assignment problem for up to four boxes. It keeps partial sums, so that the total
/// after one box has moved takes only a few operations to compute.
#[derive(Default)]
pub(in crate::push::multi) struct FewBoxes {
    /// For each box and each goal, the least cost of the other boxes if that box takes that goal.
    rest: [Lanes; FEW],
}

impl FewBoxes {
    /// Returns the least total distance that gives each box a goal of its own. The result is at
    /// least `UNREACHABLE` if there is no such assignment.
    #[inline(always)]
    pub fn solve(&mut self, mut boxes: impl Iterator<Item = GoalDistances>) -> i32 {
        // A missing box takes a missing goal at no cost.
        let missing = |index| from_fn(|goal| if goal == index { 0 } else { UNREACHABLE });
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

    /// Returns the least total distance for the boxes last given to [`solve`](Self::solve), with
    /// the distances of box `index` replaced by `row`. The result is at least `UNREACHABLE` if the
    /// boxes then cannot each have a goal of their own.
    #[inline(always)]
    pub fn with_row(&self, index: usize, row: GoalDistances) -> i32 {
        let totals = Lanes::of(row).plus(self.rest[index % FEW]);
        totals.min_of_pair(1).min_of_pair(2).0[0] as i32
    }
}

/// Takes three boxes' costs for each of the four goals. Returns, for each goal, the least total
/// cost of assigning those boxes to the other three goals.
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
