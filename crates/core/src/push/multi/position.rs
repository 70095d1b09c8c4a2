//! Positions, and the single moves between them.

use crate::grid::{Cell, CellSet, Direction, Words};

/// The position from which a level is to be solved. Unlike a [`Position`] it has the player's exact
/// cell, since the first walk counts among the moves.
#[derive(Clone, Debug)]
pub(super) struct Start<W> {
    pub boxes: CellSet<W>,
    pub player: Cell,
}

/// A state of play: the cells of the boxes, and the area that the player can walk in.
#[derive(Clone, Debug)]
pub(super) struct Position<W> {
    pub boxes: CellSet<W>,
    /// The cells that the player can walk to without moving a box.
    pub reach: CellSet<W>,
}

impl<W: Words> Position<W> {
    /// Returns the first cell of the player's area, which stands for the whole area in tables.
    #[inline(always)]
    pub fn player(&self) -> Cell {
        self.reach.first().expect("the player stands somewhere")
    }
}

/// One push, or in a backward search one pull. It packs the box's cell before the move and the
/// direction in which the box goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Push(u32);

impl Push {
    #[inline(always)]
    pub fn new(from: Cell, direction: Direction) -> Self {
        Self((from.index() << 2 | direction.index()) as u32)
    }

    /// Returns the box's cell before the move.
    #[inline(always)]
    pub fn from(self) -> Cell {
        Cell::new(self.0 as usize >> 2)
    }

    #[inline(always)]
    pub fn direction(self) -> Direction {
        Direction::from_index(self.0 as usize)
    }
}

/// A set of pushes from one position. For each direction, it holds the boxes that can go that way.
#[derive(Clone, Debug)]
pub(super) struct PushSet<W>([CellSet<W>; 4]);

impl<W: Words> PushSet<W> {
    /// Creates the set from a function that gives the boxes which can go in each direction.
    #[inline(always)]
    pub fn new(boxes_for: impl Fn(Direction) -> CellSet<W>) -> Self {
        Self([
            boxes_for(Direction::Up),
            boxes_for(Direction::Right),
            boxes_for(Direction::Down),
            boxes_for(Direction::Left),
        ])
    }

    /// Returns the boxes that can go in `direction`.
    #[inline(always)]
    pub fn toward(&self, direction: Direction) -> &CellSet<W> {
        &self.0[direction.index()]
    }

    /// Returns the boxes that can go in at least one direction.
    #[inline(always)]
    pub fn boxes(&self) -> CellSet<W> {
        &self.0[0] | &self.0[1] | &self.0[2] | &self.0[3]
    }

    /// Returns the directions in which the box on `cell` can go.
    #[inline(always)]
    pub fn directions(&self, cell: Cell) -> impl Iterator<Item = Direction> + use<W> {
        Direction::among(Direction::mask(|way| self.toward(way).contains(cell)))
    }

    /// Returns the directions in which at least one box can go.
    #[inline(always)]
    pub fn all_directions(&self) -> impl Iterator<Item = Direction> + use<W> {
        Direction::among(Direction::mask(|way| !self.toward(way).is_empty()))
    }

    /// Returns the subset of the pushes that move one of `boxes`.
    #[inline]
    pub fn of_boxes(&self, boxes: &CellSet<W>) -> Self {
        Self::new(|direction| self.toward(direction) & boxes)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.iter().map(CellSet::len).sum()
    }

    /// Writes the pushes of `boxes` to the front of `list`, and returns how many there are. `list`
    /// needs four slots for each box. No branch here depends on the pushes, so none is
    /// mispredicted.
    #[inline(always)]
    pub fn list_by_box(&self, boxes: &CellSet<W>, list: &mut [Push]) -> usize {
        let mut count = 0;
        for cell in boxes {
            for direction in Direction::ALL {
                list[count] = Push::new(cell, direction);
                count += usize::from(self.toward(direction).contains(cell));
            }
        }
        count
    }

    /// Returns the pushes in order of direction, and then of cell.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Push> {
        let toward = |way| {
            self.toward(way)
                .iter()
                .map(move |cell| Push::new(cell, way))
        };
        Direction::ALL.into_iter().flat_map(toward)
    }
}
