//! The positions of a push level, as a survey of the naive player's choices meets them.

use super::choices::Chooser;
use crate::grid::{Cell, CellSet, Words};
use crate::naive_player::{Choice, NaiveGame, PositionIndex};
use crate::push::multi::position::{Push, Start};
use crate::push::multi::room::Room;
use crate::push::multi::table::{Id, PositionTable, TableEntry};
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// A push level as the naive player, the random player behind difficulty ratings, explores it. It
/// numbers the positions reached so far, and lists the pushes to consider in each.
pub(super) struct NaivePushes<'a, W> {
    chooser: Chooser<'a, W>,
    /// Each position's boxes, with the player's area as the value. Only the boxes are hashed, so
    /// that a position can be looked up without a flood fill.
    positions: PositionTable<W, CellSet<W>>,
}

impl<'a, W: Words> NaivePushes<'a, W> {
    /// Creates the list of known positions, with `start` as the only one.
    pub fn new(room: &'a Room<W>, start: &Start<W>, meter: &mut Meter) -> Result<Self, Stop> {
        let mut game = Self {
            chooser: Chooser::new(room),
            positions: PositionTable::default(),
        };
        game.insert(start.boxes.clone(), start.player, meter)?;
        Ok(game)
    }

    #[inline]
    fn insert(&mut self, boxes: CellSet<W>, player: Cell, meter: &mut Meter) -> Result<(), Stop> {
        let room = self.chooser.room;
        meter.count_work(room.flood + work::LOOKUP);
        let reach = room.reach(&boxes, player);
        if W::ON_HEAP {
            meter.charge(reach.heap_bytes())?;
        }
        let hash = boxes.hash(0);
        let entry = TableEntry {
            boxes,
            player,
            value: reach,
        };
        self.positions.insert_hashed(hash, entry, meter).map(drop)
    }

    /// Returns the boxes and the player's cell after `push` in position `from`.
    #[inline]
    fn after(&self, from: PositionIndex, push: Push) -> (CellSet<W>, Cell) {
        let boxes = &self.positions[Id::at(from)].boxes;
        self.chooser.room.after(boxes, push)
    }
}

impl<W: Words> NaiveGame for NaivePushes<'_, W> {
    type Move = Push;
    const CAN_UNDO_MOVES: bool = true;

    #[inline]
    fn list_choices(
        &mut self,
        position: PositionIndex,
        choices: &mut Vec<Choice<Push>>,
        meter: &mut Meter,
    ) {
        let entry = &self.positions[Id::at(position)];
        (self.chooser).list(&entry.boxes, &entry.value, choices, meter);
    }

    #[inline]
    fn find(&self, from: PositionIndex, push: Push, meter: &mut Meter) -> Option<PositionIndex> {
        meter.count_work(self.chooser.room.pass + work::LOOKUP / 4);
        let (boxes, player) = self.after(from, push);
        self.positions.find_hashed(boxes.hash(0), |id, entry| {
            (entry.boxes == boxes && entry.value.contains(player)).then_some(id.index())
        })
    }

    #[inline]
    fn add(&mut self, from: PositionIndex, push: Push, meter: &mut Meter) -> Result<(), Stop> {
        let (boxes, player) = self.after(from, push);
        self.insert(boxes, player, meter)
    }

    #[inline]
    fn continues_line(&self, previous: Push, next: Push) -> bool {
        next == self.chooser.room.straight_on(previous)
    }
}
