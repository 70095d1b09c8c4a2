//! The vicinity of a solution: the arrangements of boxes that differ in only a few boxes, the
//! *strays*, from an arrangement that the solution passes through.
//!
//! The vicinity is never listed. Each position is compared with the solution when it is expanded.

use crate::grid::{CellSet, Words};
use crate::push::multi::position::{Push, PushSet, Start};
use crate::push::multi::room::Room;
use crate::push::tuning::vicinity::Width;
use crate::search::{Meter, Stop};

/// The arrangements of boxes that differ in only a few boxes from one that a given solution passes
/// through.
pub(in crate::push::multi) struct Vicinity<W> {
    /// The boxes at the start, and after each push of the solution.
    anchors: Vec<CellSet<W>>,
    /// How many boxes may differ from one of the `anchors`, and how far they may go.
    width: Width,
}

impl<W: Words> Vicinity<W> {
    /// Returns the arrangements of boxes close to those of the solution that makes `pushes` from
    /// `start`. `width` limits how many boxes may stand elsewhere, and how far away.
    pub fn new(
        room: &Room<W>,
        start: &Start<W>,
        pushes: &[Push],
        width: Width,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        meter.charge(start.boxes.heap_bytes() * (pushes.len() + 1))?;
        let mut anchors = vec![start.boxes.clone()];
        for (index, &push) in pushes.iter().enumerate() {
            meter.spend(room.pass)?;
            let (boxes, _) = room.after(&anchors[index], push);
            meter.push(&mut anchors, boxes)?;
        }
        Ok(Self { anchors, width })
    }

    /// Returns those of `pushes` that keep the arrangement `boxes` within the vicinity.
    pub fn restrict(
        &self,
        room: &Room<W>,
        boxes: &CellSet<W>,
        pushes: &PushSet<W>,
        meter: &mut Meter,
    ) -> Result<PushSet<W>, Stop> {
        let floor = &room.floor;
        let mut strays = floor.empty_set();
        let mut vacated = floor.empty_set();
        let mut allows_another_stray = false;
        let mut index = 0;
        while let Some(anchor) = self.anchors.get(index) {
            meter.spend(room.pass / 2)?;
            let astray = boxes - anchor;
            let count = astray.len();
            if count <= self.width.strays {
                strays |= astray;
                vacated |= anchor - boxes;
                allows_another_stray |= count < self.width.strays;
            }
            // From one anchor to the next, the count changes by at most one, so the anchors
            // in between can be skipped.
            index += count.saturating_sub(self.width.strays).max(1);
        }

        let mut near = vacated.clone();
        for _ in 0..self.width.radius {
            meter.count_work(room.pass);
            near |= floor.around(&near) & &floor.cells;
        }
        let settled = if allows_another_stray {
            boxes - &strays
        } else {
            floor.empty_set()
        };
        meter.count_work(room.pass * 3);
        Ok(PushSet::new(|way| {
            let roaming = floor.beside(&near, way) & &strays;
            (roaming | floor.beside(&vacated, way) | &settled) & pushes.toward(way)
        }))
    }
}
