/// One of the four ways to move. Clockwise, so that arrays can be indexed by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Direction {
    Up,
    Right,
    Down,
    Left,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// Reads only the two lowest bits.
    #[inline(always)]
    pub fn from_index(index: usize) -> Self {
        // Unlike a look into `ALL`, this compiles to no load.
        match index & 3 {
            0 => Self::Up,
            1 => Self::Right,
            2 => Self::Down,
            _ => Self::Left,
        }
    }

    /// The [`bit`](Self::bit)s of the directions that pass a test. Written out, so that the test is
    /// compiled for each.
    #[inline(always)]
    pub fn mask(passes: impl Fn(Self) -> bool) -> u8 {
        u8::from(passes(Self::Up))
            | u8::from(passes(Self::Right)) << 1
            | u8::from(passes(Self::Down)) << 2
            | u8::from(passes(Self::Left)) << 3
    }

    /// The directions whose [`bit`](Self::bit) is set in `mask`.
    #[inline(always)]
    pub fn among(mut mask: u8) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let next = (mask != 0).then(|| Self::from_index(mask.trailing_zeros() as usize));
            mask &= mask.wrapping_sub(1);
            next
        })
    }

    /// Reads a LURD letter of either case.
    pub fn from_letter(letter: u8) -> Option<Self> {
        let matching = Self::mask(|way| way.letter() == letter.to_ascii_lowercase());
        Self::among(matching).next()
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self as usize
    }

    #[inline(always)]
    pub fn bit(self) -> u8 {
        1 << self as u8
    }

    #[inline(always)]
    pub fn opposite(self) -> Self {
        Self::from_index(self.index() + 2)
    }

    #[inline(always)]
    pub fn clockwise(self) -> Self {
        Self::from_index(self.index() + 1)
    }

    /// The lower-case LURD letter.
    pub fn letter(self) -> u8 {
        b"urdl"[self.index()]
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The change of a row-major index on a grid this wide.
    #[inline(always)]
    pub fn offset(self, width: usize) -> isize {
        [-(width as isize), 1, width as isize, -1][self.index()]
    }
}
