//! Detects freeze deadlocks, in which a box off its goal can never move again.
//!
//! ```text
//! #####   Each box waits for the other. The test takes away every box that could move once the
//!  $$     boxes taken away before it are gone. What stays is frozen, which is fine on goals.
//! ```

use crate::grid::{CellSet, Words};
use crate::push::multi::room::Room;
use crate::search::Meter;

/// Returns the boxes that can never move again. Returns `None` if one of them is off the goals,
/// which is a deadlock.
#[inline]
pub(in crate::push::multi) fn frozen_on_goals<W: Words>(
    room: &Room<W>,
    boxes: &CellSet<W>,
    meter: &mut Meter,
) -> Option<CellSet<W>> {
    let floor = &room.floor;
    let mut frozen = boxes.clone();
    loop {
        meter.count_work(room.pass * 3);
        let free = &floor.cells - &frozen;
        let land = &room.live - &frozen;
        let movable = floor.union(
            #[inline(always)]
            |direction| floor.movable(room.mode, direction, &free, &land),
        );
        let still = &frozen - movable;
        if still.is_empty() || still == frozen {
            return still.is_subset(&room.goals).then_some(still);
        }
        frozen = still;
    }
}
