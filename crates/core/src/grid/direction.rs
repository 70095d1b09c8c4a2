//! The four directions of movement, and sets of them as bit masks.

/// One of the four directions of movement. They are numbered clockwise from `Up`, so that a
/// direction can index an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Direction {
    Up,
    Right,
    Down,
    Left,
}

impl Direction {
    /// The four directions, in the order of their [`index`](Self::index).
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// Returns the direction whose [`index`](Self::index) is `index` modulo 4.
    #[inline(always)]
    pub(crate) fn from_index(index: usize) -> Self {
        // Unlike indexing `ALL`, this compiles to no memory load.
        match index & 3 {
            0 => Self::Up,
            1 => Self::Right,
            2 => Self::Down,
            _ => Self::Left,
        }
    }

    /// Returns `value_of` each direction, in the order of [`ALL`](Self::ALL). The calls are written
    /// out, because the compiler does not inline those of `ALL.map`.
    #[inline(always)]
    pub(crate) fn each<T>(mut value_of: impl FnMut(Self) -> T) -> [T; 4] {
        [
            value_of(Self::Up),
            value_of(Self::Right),
            value_of(Self::Down),
            value_of(Self::Left),
        ]
    }

    /// Returns the union of the [`bit`](Self::bit)s of the directions for which `passes` is true.
    /// The calls are written out, so that `passes` is compiled separately for each direction.
    #[inline(always)]
    pub fn mask(passes: impl Fn(Self) -> bool) -> u8 {
        u8::from(passes(Self::Up))
            | u8::from(passes(Self::Right)) << 1
            | u8::from(passes(Self::Down)) << 2
            | u8::from(passes(Self::Left)) << 3
    }

    /// Returns the directions whose [`bit`](Self::bit) is set in `mask`.
    #[inline(always)]
    pub fn among(mut mask: u8) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let next = (mask != 0).then(|| Self::from_index(mask.trailing_zeros() as usize));
            mask &= mask.wrapping_sub(1);
            next
        })
    }

    /// Returns the direction for a letter of LURD in either case, or `None` for any other byte.
    pub fn from_letter(letter: u8) -> Option<Self> {
        let matching = Self::mask(|way| way.letter() == letter.to_ascii_lowercase());
        Self::among(matching).next()
    }

    /// Returns 0 for up, 1 for right, 2 for down and 3 for left.
    #[inline(always)]
    pub fn index(self) -> usize {
        self as usize
    }

    /// Returns this direction's bit in a mask of directions, which is `1 << index`.
    #[inline(always)]
    pub(crate) fn bit(self) -> u8 {
        1 << self as u8
    }

    #[inline(always)]
    pub(crate) fn opposite(self) -> Self {
        Self::from_index(self.index() + 2)
    }

    /// Returns the direction a quarter turn clockwise from this one.
    #[inline(always)]
    pub fn clockwise(self) -> Self {
        Self::from_index(self.index() + 1)
    }

    /// Returns this direction's LURD letter, in lower case.
    pub fn letter(self) -> u8 {
        b"urdl"[self.index()]
    }

    /// Returns this direction's English name, such as "up".
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Returns how much a step in this direction changes a cell's index on a board this wide.
    #[inline(always)]
    pub fn offset(self, width: usize) -> isize {
        [-(width as isize), 1, width as isize, -1][self.index()]
    }
}
