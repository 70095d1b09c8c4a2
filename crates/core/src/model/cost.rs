//! The cost by which solutions are compared.

/// What a solution costs under an objective. Less is better, and `second` only breaks ties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    /// The quantity that the objective minimises first: pushes, moves or throws.
    pub first: u32,
    /// The quantity that breaks ties, or 0 if the objective has no second quantity.
    pub second: u32,
}

impl Cost {
    #[inline(always)]
    pub const fn new(first: u32, second: u32) -> Self {
        Self { first, second }
    }
}
