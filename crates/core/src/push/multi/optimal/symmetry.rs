//! The rotations and reflections that leave a level as it is.
//!
//! They turn a position into *images* that are as many pushes from the start and from the end, so a
//! search for the fewest pushes needs only one of them. Small published levels often have eight.

use crate::grid::{Cell, CellSet, Direction, Words};
use crate::push::floor::Floor;
use crate::push::multi::position::Push;
use crate::push::multi::problem::Problem;
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// A rotation or reflection of the board, by what becomes of two directions.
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

    /// All but the identity that keep the floor's rectangle.
    fn of_rectangle<W>(floor: &Floor<W>) -> impl Iterator<Item = Self> {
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

    #[inline]
    fn direction(self, direction: Direction) -> Direction {
        match direction {
            Direction::Up => self.down.opposite(),
            Direction::Right => self.right,
            Direction::Down => self.down,
            Direction::Left => self.right.opposite(),
        }
    }

    #[inline]
    fn cell<W>(self, cell: Cell, floor: &Floor<W>) -> Cell {
        let along = |direction, steps: usize| match direction {
            Direction::Up => floor.size - (steps + 1) * floor.width,
            Direction::Right => steps,
            Direction::Down => steps * floor.width,
            Direction::Left => floor.width - 1 - steps,
        };
        let (row, column) = (cell.index() / floor.width, cell.index() % floor.width);
        Cell::new(along(self.down, row) + along(self.right, column))
    }

    #[inline]
    pub fn push<W>(self, push: Push, floor: &Floor<W>) -> Push {
        Push::new(
            self.cell(push.from(), floor),
            self.direction(push.direction()),
        )
    }
}

#[derive(Clone)]
pub(super) struct Image<W> {
    pub symmetry: Symmetry,
    pub boxes: CellSet<W>,
    pub player: Cell,
}

/// A position under each symmetry of its level, the identity first.
#[derive(Clone)]
pub(super) struct Images<W>(Vec<Image<W>>);

impl<W: Words> Images<W> {
    /// Those of the start.
    pub fn new(forward: &Problem<W>, meter: &mut Meter) -> Result<Self, Stop> {
        let floor = &forward.floor;
        let reach = forward.reach(&forward.starts, forward.player);
        let mut symmetries = vec![Symmetry::IDENTITY];
        for symmetry in Symmetry::of_rectangle(floor) {
            meter.spend(work::CELL * floor.size)?;
            let is_kept = |set: &CellSet<W>| {
                set.iter()
                    .all(|cell| set.contains(symmetry.cell(cell, floor)))
            };
            let level = [&forward.starts, &forward.goals, &floor.cells, &reach];
            if level.into_iter().all(is_kept) {
                symmetries.push(symmetry);
            }
        }
        let image = |symmetry: Symmetry| Image {
            symmetry,
            boxes: forward.starts.clone(),
            player: symmetry.cell(forward.player, floor),
        };
        Ok(Self(symmetries.into_iter().map(image).collect()))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Image<W>> {
        self.0.iter()
    }

    /// The same for all images of a position.
    #[inline]
    pub fn hash(&self) -> u64 {
        let hashes = self.iter().map(|image| image.boxes.hash(0));
        hashes.fold(0, u64::wrapping_add)
    }

    /// Turns to another position.
    #[inline]
    pub fn set(&mut self, boxes: &CellSet<W>, player: Cell, floor: &Floor<W>, meter: &mut Meter) {
        self.0[0].boxes = boxes.clone();
        self.0[0].player = player;
        for image in &mut self.0[1..] {
            meter.note(work::IMAGE_OF_A_BOX * boxes.len());
            let turned = |cell| image.symmetry.cell(cell, floor);
            image.boxes = CellSet::of(floor.size, boxes.iter().map(turned));
            image.player = turned(player);
        }
    }

    /// Turns to the position that a move leads to from `before`.
    #[inline]
    pub fn set_after(
        &mut self,
        before: &Self,
        push: Push,
        problem: &Problem<W>,
        meter: &mut Meter,
    ) {
        (self.0[0].boxes, self.0[0].player) = problem.after(&before.0[0].boxes, push);
        for (image, before) in self.0[1..].iter_mut().zip(&before.0[1..]) {
            meter.note(problem.pass);
            let push = image.symmetry.push(push, &problem.floor);
            (image.boxes, image.player) = problem.after(&before.boxes, push);
        }
    }
}
