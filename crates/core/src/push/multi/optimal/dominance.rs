//! Dominance between positions that differ only in the player's cell, for objectives that count
//! moves first.
//!
//! ```text
//! #a  b$ .#   If the player has been at `a` with these boxes after 10 moves, being at `b` after 13
//!             or more is no gain. Nor is any push that a walk from `a` gets to as soon: that push
//!             has been queued already.
//! ```

use crate::grid::{Cell, CellSet, Words};
use crate::push::Objective;
use crate::push::multi::room::Room;
use crate::push::multi::table::{Id, PositionTable};
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// For one arrangement of boxes, the cells that the player can reach within `moves` moves in all,
/// by walking on from an already expanded position with those boxes.
struct Covered<W> {
    cells: CellSet<W>,
    moves: u32,
}

/// Records where the player has stood in each arrangement of boxes, so that a search can skip a
/// position that is reached in as few moves by walking on from a recorded one.
pub(super) struct Dominance<W> {
    by_boxes: PositionTable<W, Covered<W>>,
    /// The entry that [`covered`](Self::covered) has just looked up.
    current: Option<Id>,
    /// The moves by which an earlier player must be ahead: 1 if pushes break ties, and otherwise 0.
    lead: u32,
}

impl<W: Words> Dominance<W> {
    pub fn new(objective: Objective) -> Self {
        Self {
            by_boxes: PositionTable::default(),
            current: None,
            lead: u32::from(objective.has_second_quantity()),
        }
    }

    /// Returns the cells that the player can reach within `moves` moves in all, by walking on from
    /// a recorded position with the same `boxes`. To arrive on one of them after `moves` moves is
    /// no gain. If the objective breaks ties by pushes, the walk must arrive at least one move
    /// sooner.
    #[inline]
    pub fn covered(
        &mut self,
        room: &Room<W>,
        boxes: &CellSet<W>,
        moves: u32,
        meter: &mut Meter,
    ) -> Result<CellSet<W>, Stop> {
        let floor = &room.floor;
        meter.count_work(work::LOOKUP);
        self.current = self.by_boxes.find(boxes, Cell::default());
        let Some(id) = self.current else {
            return Ok(floor.empty_set());
        };
        let covered = &mut self.by_boxes[id].value;
        if covered.moves + self.lead > moves {
            return Ok(floor.empty_set());
        }
        while covered.moves + self.lead < moves {
            meter.spend(room.pass)?;
            covered.cells |= floor.around(&covered.cells) - boxes;
            covered.moves += 1;
        }
        Ok(covered.cells.clone())
    }

    /// Records that the position with `player` is being expanded after `moves`. Its `boxes` must be
    /// those of the last call of [`covered`](Self::covered).
    #[inline]
    pub fn add(
        &mut self,
        room: &Room<W>,
        boxes: &CellSet<W>,
        player: Cell,
        moves: u32,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let Some(id) = self.current else {
            let covered = Covered {
                cells: room.floor.singleton(player),
                moves,
            };
            meter.charge(covered.cells.heap_bytes())?;
            return self
                .by_boxes
                .insert(boxes.clone(), Cell::default(), covered, meter)
                .map(drop);
        };
        let covered = &mut self.by_boxes[id].value;
        covered.cells.insert(player);
        covered.moves = covered.moves.max(moves);
        Ok(())
    }
}
