//! The rotations and reflections of a room.

use super::position::Push;
use crate::grid::{Cell, CellSet, Direction, Words};
use crate::push::floor::Floor;

/// A rotation or reflection of the board, given by the directions that it maps right and down to.
#[derive(Clone, Copy)]
pub(super) struct Symmetry {
    right: Direction,
    down: Direction,
}

impl Symmetry {
    pub const IDENTITY: Self = Self {
        right: Direction::Right,
        down: Direction::Down,
    };

    /// Returns the symmetries of the floor's bounding rectangle, without the identity: seven for a
    /// square, and otherwise three.
    pub fn of_rectangle<W>(floor: &Floor<W>) -> impl Iterator<Item = Self> {
        let is_square = floor.width * floor.width == floor.size;
        let with_right = |right: Direction| {
            [right.clockwise(), right.clockwise().opposite()].map(|down| Self { right, down })
        };
        Direction::ALL
            .into_iter()
            .filter(move |right| is_square || matches!(right, Direction::Right | Direction::Left))
            .flat_map(with_right)
            .filter(|symmetry| {
                (symmetry.right, symmetry.down) != (Direction::Right, Direction::Down)
            })
    }

    /// Returns the direction that this symmetry maps `direction` to.
    #[inline]
    fn direction(self, direction: Direction) -> Direction {
        match direction {
            Direction::Up => self.down.opposite(),
            Direction::Right => self.right,
            Direction::Down => self.down,
            Direction::Left => self.right.opposite(),
        }
    }

    /// Returns the cell that this symmetry maps `cell` to.
    #[inline]
    pub fn cell<W>(self, cell: Cell, floor: &Floor<W>) -> Cell {
        let along = |direction, steps: usize| match direction {
            Direction::Up => floor.size - (steps + 1) * floor.width,
            Direction::Right => steps,
            Direction::Down => steps * floor.width,
            Direction::Left => floor.width - 1 - steps,
        };
        let (row, column) = (cell.index() / floor.width, cell.index() % floor.width);
        Cell::new(along(self.down, row) + along(self.right, column))
    }

    /// Returns the push that this symmetry maps `push` to.
    #[inline]
    pub fn push<W>(self, push: Push, floor: &Floor<W>) -> Push {
        Push::new(
            self.cell(push.from(), floor),
            self.direction(push.direction()),
        )
    }

    /// Returns true if this symmetry maps `set` onto itself.
    pub fn keeps<W: Words>(self, set: &CellSet<W>, floor: &Floor<W>) -> bool {
        set.iter().all(|cell| set.contains(self.cell(cell, floor)))
    }
}
