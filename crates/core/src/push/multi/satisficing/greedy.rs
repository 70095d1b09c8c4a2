//! Greedy best-first search over single moves, by the matching alone. Its nodes are cheap, which
//! suits small dense levels.
//!
//! It prefers novel moves (Lipovetzky and Geffner, 2017): those that put a box, or a pair of boxes,
//! where none has stood with as many goals filled. That carries it across plateaus.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;

use crate::grid::{Cell, CellSet, Words};
use crate::push::floor::Mode;
use crate::push::multi::position::{Position, Push};
use crate::push::multi::pruning::{Pruner, useful_pushes};
use crate::push::multi::room::Room;
use crate::push::multi::search::{Progress, Search, Turn};
use crate::push::multi::table::{Id, Table};
use crate::push::multi::tree::{Tree, pushes_to};
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Novelty {
    /// The other end has been there.
    Awaited,
    Box,
    Pair,
    None,
}

/// A move that has yet to be tried. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    novelty: Novelty,
    distance: u32,
    tie: u32,
    parent: Id,
    push: Push,
}

pub(in crate::push::multi) struct Greedy<W> {
    mode: Mode,
    variation: u32,
    pruner: Pruner<W>,
    positions: Table<W, Id>,
    queue: BinaryHeap<Reverse<Candidate>>,
    /// For a count of filled goals and a move, the cells on which boxes have stood after it.
    seen: HashMap<(usize, Push), CellSet<W>>,
    first_players: Vec<Cell>,
}

impl<W: Words> Greedy<W> {
    pub fn new(mode: Mode, variation: u32, turn: &Turn<W>) -> Self {
        let room = turn.shared.room(mode);
        Self {
            mode,
            variation,
            pruner: Pruner::thorough(room),
            positions: Table::default(),
            queue: BinaryHeap::new(),
            seen: HashMap::new(),
            first_players: turn.shared.first_players(mode),
        }
    }

    /// Judges the `boxes` that follow a move, and remembers them.
    fn novelty(
        &mut self,
        room: &Room<W>,
        push: Push,
        boxes: CellSet<W>,
        meter: &mut Meter,
    ) -> Result<Novelty, Stop> {
        let key = ((&boxes & &room.goals).len(), push);
        let Some(seen) = self.seen.get_mut(&key) else {
            meter.charge(3 * (size_of_val(&key) + size_of_val(&boxes)) + boxes.heap_bytes())?;
            self.seen.insert(key, boxes);
            return Ok(Novelty::Box);
        };
        let is_old = boxes.is_subset(seen);
        *seen |= boxes;
        Ok(if is_old { Novelty::None } else { Novelty::Pair })
    }

    /// Adds a position, unless it is old or lost, and queues its moves.
    fn visit(
        &mut self,
        room: &Room<W>,
        position: Position<W>,
        parent: Id,
        moved: Cell,
        turn: &mut Turn<W>,
    ) -> Result<Progress<W>, Stop> {
        turn.meter.spend(room.flood + work::LOOKUP * 2)?;
        let player = position.player();
        if self.positions.find(&position.boxes, player).is_some() {
            return Ok(Progress::Going);
        }
        if self.pruner.examine(room, &position, moved, turn)?.is_none() {
            return Ok(Progress::Going);
        }
        let id = self
            .positions
            .insert(position.boxes.clone(), player, parent, turn.meter)?;
        if room.is_solved(&position) {
            return pushes_to(&self.positions, id, room, turn.meter).map(Progress::Found);
        }
        for push in useful_pushes(room, &position, turn.meter)?.iter() {
            let Some(distance) = self.pruner.bound_after(push, turn.meter) else {
                continue;
            };
            turn.meter.note(room.pass + work::QUEUE * 3);
            let (boxes, _) = room.after(&position.boxes, push);
            let tie = match self.variation {
                0 => self.positions.len() as u32,
                variation => boxes.hash(variation as usize) as u32,
            };
            let novelty = if turn.shared.meeting_table.awaits(self.mode, &boxes) {
                Novelty::Awaited
            } else {
                self.novelty(room, push, boxes, turn.meter)?
            };
            turn.meter.reserve_in_heap(&mut self.queue, 1)?;
            self.queue.push(Reverse(Candidate {
                novelty,
                distance,
                tie,
                parent: id,
                push,
            }));
        }
        Ok(Progress::Going)
    }
}

impl<W: Words> Search<W> for Greedy<W> {
    fn step(&mut self, turn: &mut Turn<W>) -> Result<Progress<W>, Stop> {
        let room = turn.shared.room(self.mode);
        if let Some(player) = self.first_players.pop() {
            let start = room.position(turn.shared.first_boxes(self.mode).clone(), player);
            return self.visit(room, start, Id::NONE, player, turn);
        }
        let Some(Reverse(Candidate { parent, push, .. })) = self.queue.pop() else {
            return Ok(Progress::GaveUp);
        };
        turn.meter.note(work::QUEUE * 4);
        let (boxes, player) = room.after(&self.positions[parent].boxes, push);
        self.visit(
            room,
            room.position(boxes, player),
            parent,
            room.landing(push),
            turn,
        )
    }

    fn tree(&self, mode: Mode) -> Option<&dyn Tree<W>> {
        (mode == self.mode).then_some(&self.positions)
    }
}
