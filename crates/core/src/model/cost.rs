/// What a solution costs under an objective. Less is better, and `second` only breaks ties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    pub first: u32,
    /// 0 if the objective has no second quantity.
    pub second: u32,
}

impl Cost {
    #[inline(always)]
    pub const fn new(first: u32, second: u32) -> Self {
        Self { first, second }
    }
}
