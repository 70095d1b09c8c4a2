//! A* for the fewest pushes, with every pruning rule.
//!
//! Walks are free, so all the cells of the player's area are one position.

use super::frontier::{Admission, Frontier, WalkCost};
use crate::grid::Words;
use crate::push::Objective;
use crate::push::floor::Mode;
use crate::push::multi::pruning::{Pruner, useful_pushes};
use crate::push::multi::search::{Search, SearchProgress, Turn};
use crate::push::multi::tree::Tree;
use crate::search::Stop;

/// The A* search that proves the fewest pushes of a hard level. Among positions with the same
/// estimate, it prefers those furthest along the packing plan (an order of filling the goals).
pub(in crate::push::multi) struct PushAStar<W>(Frontier<W>);

impl<W: Words> PushAStar<W> {
    pub fn new(turn: &mut Turn<W>) -> Result<Self, Stop> {
        let pruner = Pruner::thorough(&turn.shared.forward);
        Frontier::new(Objective::Pushes, pruner, turn).map(Self)
    }
}

impl<W: Words> Search<W> for PushAStar<W> {
    #[inline]
    fn step(&mut self, turn: &mut Turn<W>) -> Result<SearchProgress<W>, Stop> {
        let frontier = &mut self.0;
        let room = &turn.shared.forward;
        let Some(queued) = frontier.queue.pop(turn.meter)? else {
            return Ok(SearchProgress::Exhausted);
        };
        let (boxes, player) = frontier.play(queued, turn.shared);
        turn.meter.count_work(room.flood);
        let position = room.position(boxes, player);
        let boxes = &position.boxes;
        let id = match frontier.admit(queued, (boxes, player), position.player(), || 0, turn)? {
            Admission::Dropped => return Ok(SearchProgress::Going),
            Admission::Solved(id) => return Ok(frontier.solution(id)),
            Admission::Open(id) => id,
        };
        if !frontier.is_deadlock(queued, &position, turn)? {
            let pushes = useful_pushes(room, &position, turn.meter)?;
            frontier.enqueue_all(id, boxes, &pushes, |_| WalkCost::default(), turn)?;
        }
        Ok(SearchProgress::Going)
    }

    fn tree(&self, mode: Mode) -> Option<&dyn Tree<W>> {
        (mode == Mode::Push).then_some(&self.0.positions)
    }

    fn lower_bound(&self) -> u32 {
        self.0.queue.score()
    }
}
