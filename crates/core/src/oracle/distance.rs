//! The oracle's answers: a position's distance from the goal, and its distance after each move.

use crate::grid::Direction;

/// How far a position is from being solved, in the objective's first quantity: pushes, moves or
/// throws. Every value but [`Unknown`](Self::Unknown) is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Distance {
    /// The best solution from here takes this many. It is 0 if the position is solved.
    Exactly(u32),
    /// The position is proven unsolvable, or the stone has left the board.
    Dead,
    /// A limit stopped the search.
    Unknown,
    /// There is no such move, so there is no position after it.
    Blocked,
    /// The board is not well formed.
    Invalid,
}

impl Distance {
    /// Returns the distance as one number, as the program and Python give it: the count itself, or
    /// -1 for dead, -2 for unknown, -3 for blocked and -4 for invalid.
    #[inline]
    pub fn code(self) -> i32 {
        match self {
            Self::Exactly(count) => i32::try_from(count).unwrap_or(i32::MAX),
            Self::Dead => -1,
            Self::Unknown => -2,
            Self::Blocked => -3,
            Self::Invalid => -4,
        }
    }

    /// Returns the number of pushes, moves or throws, or `None` unless it is known.
    #[inline]
    pub fn count(self) -> Option<u32> {
        match self {
            Self::Exactly(count) => Some(count),
            _ => None,
        }
    }
}

/// How far one position is from being solved, and how far it is after each of the four moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub(crate) distance: Distance,
    /// The distance after each of [`Self::MOVES`].
    pub(crate) after: [Distance; 4],
}

impl Label {
    /// The order of the moves in a label, which is the order of the actions in most reinforcement
    /// learning environments.
    pub(crate) const MOVES: [Direction; 4] = [
        Direction::Up,
        Direction::Down,
        Direction::Left,
        Direction::Right,
    ];

    /// The label of a board that is not well formed.
    #[doc(hidden)]
    pub const INVALID: Self = Self {
        distance: Distance::Invalid,
        after: [Distance::Invalid; 4],
    };

    /// Returns the distance of the position itself.
    #[inline]
    pub fn distance(&self) -> Distance {
        self.distance
    }

    /// Returns the distances after a move up, down, left and right. Each is what
    /// [`distance`](Self::distance) would be for the board after that move.
    #[inline]
    pub fn after(&self) -> [Distance; 4] {
        self.after
    }
}
