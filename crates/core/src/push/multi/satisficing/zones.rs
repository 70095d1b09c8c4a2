//! Where boxes can wait at each stage of a packing plan.
//!
//! ```text
//! #########
//! # $ .. $    Once the left goal is filled, the box on the left is cut off from the right one.
//! ####  ###   So its cells are out of plan until then, and it has to be moved first.
//! ```

use super::packing_plan::Stage;
use crate::grid::{CellSet, Words};
use crate::push::multi::macro_moves::MacroMoves;
use crate::push::multi::position::Position;
use crate::push::multi::room::Room;
use crate::search::{Meter, Stop};

/// Works out the zones from the last stage to the first.
pub(super) struct Zoning<W> {
    stages: Vec<Stage<W>>,
    done: usize,
    /// The boxes at the end of the plan, all on their goals.
    packed: CellSet<W>,
    /// Of the stages done: the cells that they fill, and the boxes that none of them moves.
    targets: CellSet<W>,
    fixed: CellSet<W>,
    /// The cells from which a box can serve the stage done last, or a later one.
    feeders: CellSet<W>,
}

impl<W: Words> Zoning<W> {
    /// The room is the one that unpacks.
    pub fn new(stages: Vec<Stage<W>>, packed: &CellSet<W>, room: &Room<W>) -> Self {
        Self {
            stages,
            done: 0,
            targets: room.floor.nothing(),
            fixed: packed.clone(),
            packed: packed.clone(),
            feeders: room.floor.nothing(),
        }
    }

    /// Gives one more stage its zone, and says whether there was one left. A zone looks ahead to
    /// the next stage that cuts a start off.
    pub fn step(
        &mut self,
        room: &Room<W>,
        macro_moves: &mut MacroMoves<W>,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let Some(stage) = self.stages.get(self.done) else {
            return Ok(false);
        };
        self.targets |= &stage.next;
        self.fixed &= &stage.base;
        let feeders = self.find_feeders(room, macro_moves, meter)?;
        let later = std::mem::replace(&mut self.feeders, feeders);
        self.stages[self.done].zone = match self.done.checked_sub(1) {
            None => self.feeders.clone(),
            Some(_) if (&self.feeders - &later).intersects(&room.goals) => later,
            Some(next) => self.stages[next].zone.clone(),
        };
        self.done += 1;
        Ok(true)
    }

    /// Gives the stages back, with the end as one more: the last may only move a parked box.
    pub fn finish(&mut self, room: &Room<W>) -> Vec<Stage<W>> {
        let mut stages = std::mem::take(&mut self.stages);
        let end = Stage {
            base: self.packed.clone(),
            next: room.floor.nothing(),
            zone: stages[0].zone.clone(),
        };
        stages.insert(0, end);
        stages
    }

    fn find_feeders(
        &self,
        room: &Room<W>,
        macro_moves: &mut MacroMoves<W>,
        meter: &mut Meter,
    ) -> Result<CellSet<W>, Stop> {
        let mut feeders = room.floor.nothing();
        for target in &(&self.targets - &self.fixed) {
            if feeders.contains(target) {
                continue;
            }
            let boxes = self.fixed.with(target);
            let anywhere = Position {
                reach: &room.floor.cells - &boxes,
                boxes,
            };
            macro_moves.explore(room, &anywhere, target, meter)?;
            feeders |= macro_moves.cells(room).with(target);
        }
        // A box on a goal is never out of plan.
        Ok(feeders | &self.packed)
    }
}
