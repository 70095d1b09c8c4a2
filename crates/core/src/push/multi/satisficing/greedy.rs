//! Greedy best-first search over single moves, guided by the matching bound alone. Its nodes are
//! cheap, which suits small dense levels.
//!
//! The search prefers novel moves (Lipovetzky and Geffner, 2017): those that put a box, or a pair
//! of boxes, where none has stood with the same number of goals filled. That carries it across
//! plateaus.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;

use crate::grid::{Cell, CellSet, Words};
use crate::push::floor::Mode;
use crate::push::multi::position::{Position, Push};
use crate::push::multi::pruning::{Pruner, useful_pushes};
use crate::push::multi::room::Room;
use crate::push::multi::search::{Search, SearchProgress, Turn};
use crate::push::multi::table::{Id, PositionTable};
use crate::push::multi::tree::{Tree, pushes_to};
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// How new a move and the boxes after it are, compared with the earlier moves that left the same
/// number of goals filled. The variants are listed from the most to the least preferred.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Novelty {
    /// A search in the opposite direction seems to have reached these boxes.
    Meeting,
    /// This move has not been seen before.
    Box,
    /// This move has been seen, but never with one of the other boxes where it stands now.
    Pair,
    /// This move has been seen with each of the other boxes where it stands now.
    None,
}

/// A single push or pull that waits in the greedy search's queue. The candidate that sorts lowest
/// is tried first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct GreedyCandidate {
    novelty: Novelty,
    /// A lower bound on the pushes or pulls that remain after the move.
    distance: u32,
    /// Breaks ties, by the age of the parent or by a hash of the boxes.
    tie: u32,
    /// The position in which the move is made.
    parent: Id,
    push: Push,
}

/// A greedy best-first search for any solution, by single pushes or pulls. It tries novel moves
/// first, and then those with the lowest bound.
pub(in crate::push::multi) struct Greedy<W> {
    mode: Mode,
    /// Selects how ties are broken: oldest first if 0, and otherwise by a hash with this seed.
    variation: u32,
    pruner: Pruner<W>,
    /// The positions reached so far, each with the id of its parent.
    positions: PositionTable<W, Id>,
    queue: BinaryHeap<Reverse<GreedyCandidate>>,
    /// For each number of filled goals and each move, the cells on which boxes have stood after
    /// that move.
    seen: HashMap<(usize, Push), CellSet<W>>,
    /// A player's cell for each starting position that has yet to be visited.
    first_players: Vec<Cell>,
}

impl<W: Words> Greedy<W> {
    pub fn new(mode: Mode, variation: u32, turn: &Turn<W>) -> Self {
        let room = turn.shared.room(mode);
        Self {
            mode,
            variation,
            pruner: Pruner::thorough(room),
            positions: PositionTable::default(),
            queue: BinaryHeap::new(),
            seen: HashMap::new(),
            first_players: turn.shared.first_players(mode),
        }
    }

    /// Returns how new the move `push` and the resulting `boxes` are, among the moves so far that
    /// left as many goals filled. It also records them as seen.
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

    /// Adds a position to the tree and queues its moves, unless it is already known or a deadlock.
    /// `moved` is the cell on which the last move left its box.
    fn visit(
        &mut self,
        room: &Room<W>,
        position: Position<W>,
        parent: Id,
        moved: Cell,
        turn: &mut Turn<W>,
    ) -> Result<SearchProgress<W>, Stop> {
        turn.meter.spend(room.flood + work::LOOKUP * 2)?;
        let player = position.player();
        if self.positions.find(&position.boxes, player).is_some() {
            return Ok(SearchProgress::Going);
        }
        if self.pruner.examine(room, &position, moved, turn)?.is_none() {
            return Ok(SearchProgress::Going);
        }
        let id = self
            .positions
            .insert(position.boxes.clone(), player, parent, turn.meter)?;
        if room.is_solved(&position) {
            return pushes_to(&self.positions, id, room, turn.meter).map(SearchProgress::Found);
        }
        for push in useful_pushes(room, &position, turn.meter)?.iter() {
            let Some(distance) = self.pruner.bound_after(push, turn.meter) else {
                continue;
            };
            turn.meter.count_work(room.pass + work::QUEUE * 3);
            let (boxes, _) = room.after(&position.boxes, push);
            let tie = match self.variation {
                0 => self.positions.len() as u32,
                variation => boxes.hash(variation as usize) as u32,
            };
            let novelty = if turn
                .shared
                .meeting_table
                .other_end_has_reached(self.mode, &boxes)
            {
                Novelty::Meeting
            } else {
                self.novelty(room, push, boxes, turn.meter)?
            };
            turn.meter.reserve_in_heap(&mut self.queue, 1)?;
            self.queue.push(Reverse(GreedyCandidate {
                novelty,
                distance,
                tie,
                parent: id,
                push,
            }));
        }
        Ok(SearchProgress::Going)
    }
}

impl<W: Words> Search<W> for Greedy<W> {
    fn step(&mut self, turn: &mut Turn<W>) -> Result<SearchProgress<W>, Stop> {
        let room = turn.shared.room(self.mode);
        if let Some(player) = self.first_players.pop() {
            let start = room.position(turn.shared.first_boxes(self.mode).clone(), player);
            return self.visit(room, start, Id::NONE, player, turn);
        }
        let Some(Reverse(GreedyCandidate { parent, push, .. })) = self.queue.pop() else {
            return Ok(SearchProgress::GaveUp);
        };
        turn.meter.count_work(work::QUEUE * 4);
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
