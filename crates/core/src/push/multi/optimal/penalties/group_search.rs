//! Finds the least waste that a group of boxes causes, with all other boxes taken away.
//!
//! Taking a box away never adds waste, so the search may do that whenever it likes, and still give
//! a lower bound. It takes a box away as soon as that box can go to a goal with no waste, which
//! leaves only the part of the level in which boxes are in each other's way.

use crate::grid::{Cell, CellSet, Words};
use crate::push::multi::bounds::Waste;
use crate::push::multi::position::{Position, Push};
use crate::push::multi::pruning::{group_is_lost, useful_pushes_of_group};
use crate::push::multi::queue::Queue;
use crate::push::multi::room::Room;
use crate::push::multi::search::Turn;
use crate::push::multi::table::{Id, PositionTable};
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// An item in the queue of a [`GroupSearch`].
#[derive(Clone, Copy)]
enum GroupStep {
    /// This push is to be made from the position with this id.
    Push(Id, Push),
    /// No box is left, so the search is complete.
    Finish,
}

/// A uniform-cost search for the fewest pushes that one group of boxes must waste on its way to the
/// goals. Waste is pushes beyond the matching bound, which lets no box be in another's way.
pub(super) struct GroupSearch<W> {
    positions: PositionTable<W, ()>,
    queue: Queue<GroupStep>,
    /// The stack of pushes that [`has_free_way`](Self::has_free_way) has yet to try.
    pending: Vec<Push>,
}

impl<W: Words> GroupSearch<W> {
    pub fn new(
        group: CellSet<W>,
        player: Cell,
        waste: &Waste<W>,
        turn: &mut Turn<W>,
    ) -> Result<Self, Stop> {
        let mut search = Self {
            positions: PositionTable::default(),
            queue: Queue::new(0),
            pending: Vec::new(),
        };
        search.expand(group, player, waste, turn)?;
        Ok(search)
    }

    /// Returns how many pushes beyond the matching bound the group is proven to need so far.
    pub fn lower_bound(&self) -> u32 {
        self.queue.score()
    }

    /// Plays the queued push with the least waste. Returns false if the search is complete.
    pub fn step(&mut self, waste: &Waste<W>, turn: &mut Turn<W>) -> Result<bool, Stop> {
        let Some(GroupStep::Push(parent, push)) = self.queue.pop(turn.meter)? else {
            return Ok(false);
        };
        let room = &turn.shared.forward;
        let (boxes, player) = room.after(&self.positions[parent].boxes, push);
        if !group_is_lost(room, &boxes, room.landing(push), player, turn) {
            self.expand(boxes, player, waste, turn)?;
        }
        Ok(true)
    }

    /// Removes the boxes that can reach a goal without wasting a push, and queues the pushes of the
    /// other boxes. A push is wasted if it does not lower the matching bound. Does nothing for a
    /// position that has been seen before.
    fn expand(
        &mut self,
        boxes: CellSet<W>,
        player: Cell,
        waste: &Waste<W>,
        turn: &mut Turn<W>,
    ) -> Result<(), Stop> {
        let room = &turn.shared.forward;
        let meter = &mut *turn.meter;
        let mut position = Position {
            reach: room.floor.singleton(player),
            boxes,
        };
        let id = loop {
            meter.spend(room.flood + work::LOOKUP)?;
            let free = &room.floor.cells - &position.boxes;
            position.reach = room.floor.spread(position.reach, &free);
            if self
                .positions
                .find(&position.boxes, position.player())
                .is_some()
            {
                return Ok(());
            }
            let id = self
                .positions
                .insert(position.boxes.clone(), position.player(), (), meter)?;
            let cleared = self.clearable(room, &position, waste, meter);
            if cleared.is_empty() {
                break id;
            }
            position.boxes -= cleared;
        };

        let so_far = self.queue.score();
        let boxes_left = position.boxes.len() as u32;
        if boxes_left == 0 {
            self.queue.push(so_far, 0, GroupStep::Finish, meter)?;
        }
        for push in useful_pushes_of_group(room, &position, meter)?.iter() {
            if let Some(wasted) = waste.of_push(push) {
                meter.count_work(work::QUEUE);
                let step = GroupStep::Push(id, push);
                self.queue.push(so_far + wasted, boxes_left, step, meter)?;
            }
        }
        Ok(())
    }

    /// Returns the boxes that can go to a goal, one after the other, with no waste: every push
    /// lowers the matching bound.
    fn clearable(
        &mut self,
        room: &Room<W>,
        position: &Position<W>,
        waste: &Waste<W>,
        meter: &mut Meter,
    ) -> CellSet<W> {
        meter.count_work(room.pass * 4);
        let mut boxes = position.boxes.clone();
        let pushes = room.pushes(&boxes, &position.reach);
        for cell in &position.boxes {
            self.pending.clear();
            let first = pushes.directions(cell).map(|way| Push::new(cell, way));
            self.pending
                .extend(first.filter(|&push| waste.of_push(push) == Some(0)));
            let can_stay = room.goals.contains(cell);
            let can_move = !self.pending.is_empty();
            if can_stay || can_move && self.has_free_way(room, &boxes.without(cell), waste, meter) {
                boxes.remove(cell);
            }
        }
        &position.boxes - boxes
    }

    /// Returns true if a box can be pushed to a goal without wasting a push, beginning with one of
    /// the pushes in `pending`, while the boxes on `others` stand still. It uses `pending` as its
    /// stack.
    fn has_free_way(
        &mut self,
        room: &Room<W>,
        others: &CellSet<W>,
        waste: &Waste<W>,
        meter: &mut Meter,
    ) -> bool {
        let floor = &room.floor;
        let free = &floor.cells - others;
        let mut seen = floor.empty_set();
        while let Some(push) = self.pending.pop() {
            meter.count_work(work::CELL * 2);
            let (player, cell) = (push.from(), room.landing(push));
            if seen.contains(cell) {
                continue;
            }
            seen.insert(cell);
            if room.goals.contains(cell) {
                return true;
            }
            let is_free = |side| {
                floor
                    .neighbour(cell, side)
                    .is_some_and(|cell| free.contains(cell))
            };
            let turns = [
                push.direction().clockwise(),
                push.direction().clockwise().opposite(),
            ];
            for way in turns.into_iter().chain([push.direction()]) {
                let next = Push::new(cell, way);
                if !is_free(way) || !is_free(way.opposite()) || waste.of_push(next) != Some(0) {
                    continue;
                }
                let stand = room.stand(next);
                if stand != player {
                    meter.count_work(room.flood / 2);
                    if floor
                        .flood_unless_it_gets_to(stand, player, &free.without(cell))
                        .is_some()
                    {
                        continue;
                    }
                }
                self.pending.push(next);
            }
        }
        false
    }
}
