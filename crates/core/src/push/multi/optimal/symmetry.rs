//! The images of a position under the rotations and reflections that leave its level unchanged.
//!
//! All *images* of a position are equally many pushes from the start and from the end, so a search
//! for the fewest pushes needs only one of them. Small published levels often have eight.

use crate::grid::{Cell, CellSet, Words};
use crate::push::floor::Floor;
use crate::push::multi::position::{Push, Start};
use crate::push::multi::room::Room;
use crate::push::multi::symmetry::Symmetry;
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// A position after `symmetry` has rotated or reflected it.
#[derive(Clone)]
pub(super) struct Image<W> {
    pub symmetry: Symmetry,
    pub boxes: CellSet<W>,
    pub player: Cell,
}

/// The images of one position: its copies under each rotation or reflection that leaves the level
/// unchanged. The first is the position itself.
#[derive(Clone)]
pub(super) struct Images<W>(Vec<Image<W>>);

impl<W: Words> Images<W> {
    /// Returns the images of `start`, under those of the room's symmetries that leave it as it is.
    pub fn new(room: &Room<W>, start: &Start<W>, meter: &mut Meter) -> Result<Self, Stop> {
        let floor = &room.floor;
        // The work is counted even if the room has its symmetries already, so that the count does
        // not depend on which search asked first.
        for _ in Symmetry::of_rectangle(floor) {
            meter.spend(work::CELL * floor.size)?;
        }
        let reach = room.reach(&start.boxes, start.player);
        let keeps_the_start = |symmetry: &Symmetry| {
            symmetry.keeps(&start.boxes, floor) && symmetry.keeps(&reach, floor)
        };
        let others = room.symmetries().iter().copied().filter(keeps_the_start);
        let symmetries = std::iter::once(Symmetry::IDENTITY).chain(others);
        let image = |symmetry: Symmetry| Image {
            symmetry,
            boxes: start.boxes.clone(),
            player: symmetry.cell(start.player, floor),
        };
        Ok(Self(symmetries.map(image).collect()))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Image<W>> {
        self.0.iter()
    }

    /// Returns a hash of the boxes that is the same for all of these rotations and reflections of
    /// the position.
    #[inline]
    pub fn hash(&self) -> u64 {
        let hashes = self.iter().map(|image| image.boxes.hash(0));
        hashes.fold(0, u64::wrapping_add)
    }

    /// Replaces the images with those of the position with these `boxes` and this `player`.
    #[inline]
    pub fn set(&mut self, boxes: &CellSet<W>, player: Cell, floor: &Floor<W>, meter: &mut Meter) {
        self.0[0].boxes = boxes.clone();
        self.0[0].player = player;
        for image in &mut self.0[1..] {
            meter.count_work(work::IMAGE_PER_BOX * boxes.len());
            let turned = |cell| image.symmetry.cell(cell, floor);
            image.boxes = CellSet::of(floor.size, boxes.iter().map(turned));
            image.player = turned(player);
        }
    }

    /// Replaces the images with those of the position that `push` leads to from `before`.
    #[inline]
    pub fn set_after(&mut self, before: &Self, push: Push, room: &Room<W>, meter: &mut Meter) {
        (self.0[0].boxes, self.0[0].player) = room.after(&before.0[0].boxes, push);
        for (image, before) in self.0[1..].iter_mut().zip(&before.0[1..]) {
            meter.count_work(room.pass);
            let push = image.symmetry.push(push, &room.floor);
            (image.boxes, image.player) = room.after(&before.boxes, push);
        }
    }
}
