//! A* for the objectives that count walks.
//!
//! The player's exact cell is part of a position here, and PI-corrals must not cut any push.

use super::frontier::{Admission, Frontier, QueuedPush, WalkCost};
use crate::grid::{Cell, CellSet, Words};
use crate::push::Objective;
use crate::push::multi::bounds::WalkBound;
use crate::push::multi::first_stage::CountsExpansions;
use crate::push::multi::optimal::dominance::Dominance;
use crate::push::multi::optimal::walk_distances::WalkDistances;
use crate::push::multi::optimizer::Vicinity;
use crate::push::multi::pruning::Pruner;
use crate::push::multi::search::{Search, SearchProgress, Turn};
use crate::push::multi::table::Id;
use crate::search::Stop;

/// The A* that proves an optimum under any objective but the fewest pushes.
pub(in crate::push::multi) struct WalkAStar<W> {
    frontier: Frontier<W>,
    walks: WalkDistances<W>,
    /// The record of where earlier players could have walked. It is `None` if pushes count first,
    /// since dominance does not hold then.
    dominance: Option<Dominance<W>>,
    /// The lower bound on the walks. It is `None` in the lean search of easy levels, which do not
    /// repay it.
    walk_bound: Option<WalkBound>,
    /// The arrangements of boxes that the search is restricted to, if any. Its proof then holds
    /// only among those.
    vicinity: Option<Vicinity<W>>,
}

impl<W: Words> WalkAStar<W> {
    /// Creates the search for easy levels, with only the cheap pruning rules.
    pub fn lean(objective: Objective, turn: &mut Turn<W>) -> Result<Self, Stop> {
        let pruner = Pruner::lean(&turn.shared.forward.distances);
        Self::new(objective, pruner, turn)
    }

    /// Creates the search for hard levels, with every pruning rule and a bound on the walks.
    pub fn thorough(objective: Objective, turn: &mut Turn<W>) -> Result<Self, Stop> {
        let room = &turn.shared.forward;
        let mut search = Self::new(objective, Pruner::thorough(room), turn)?;
        search.walk_bound = Some(WalkBound::new(room, turn.meter)?);
        Ok(search)
    }

    /// Creates a search for a solution that beats the best one, and keeps to `vicinity`, the
    /// arrangements of boxes close to that solution's.
    pub fn within(vicinity: Vicinity<W>, turn: &mut Turn<W>) -> Result<Self, Stop> {
        Ok(Self {
            vicinity: Some(vicinity),
            walk_bound: Some(WalkBound::new(&turn.shared.forward, turn.meter)?),
            ..Self::lean(turn.shared.objective.with_ties_broken(), turn)?
        })
    }

    fn new(objective: Objective, pruner: Pruner<W>, turn: &mut Turn<W>) -> Result<Self, Stop> {
        Ok(Self {
            frontier: Frontier::new(objective, pruner, turn)?,
            walks: WalkDistances::new(&turn.shared.forward.floor),
            dominance: (!objective.counts_pushes_first()).then(|| Dominance::new(objective)),
            walk_bound: None,
            vicinity: None,
        })
    }

    /// Returns the cells that the player can reach within `moves` moves in all, by walking on from
    /// an already expanded position with the same `boxes`. The set is empty if the objective
    /// minimises pushes first.
    #[inline(always)]
    fn dominated_cells(
        &mut self,
        boxes: &CellSet<W>,
        moves: u32,
        turn: &mut Turn<W>,
    ) -> Result<CellSet<W>, Stop> {
        let room = &turn.shared.forward;
        match &mut self.dominance {
            Some(dominance) => dominance.covered(room, boxes, moves, turn.meter),
            None => Ok(room.floor.empty_set()),
        }
    }

    /// Returns true if `queued` has led to a deadlock. A lean search does not look, which saves it
    /// a flood fill.
    #[inline(always)]
    fn is_deadlock(
        &mut self,
        queued: QueuedPush,
        (boxes, player): (&CellSet<W>, Cell),
        turn: &mut Turn<W>,
    ) -> Result<bool, Stop> {
        if !self.frontier.pruner.is_thorough() {
            return Ok(false);
        }
        let room = &turn.shared.forward;
        turn.meter.count_work(room.flood);
        let position = room.position(boxes.clone(), player);
        self.frontier.is_deadlock(queued, &position, turn)
    }

    /// Queues the pushes that the player can walk to in the position `id`. `dominated` holds the
    /// cells that the player can reach in as few moves from an already expanded position with the
    /// same boxes. A push is left out if a walk from those cells gets to it as soon.
    #[inline(always)]
    fn expand(
        &mut self,
        id: Id,
        (boxes, player): (&CellSet<W>, Cell),
        dominated: CellSet<W>,
        turn: &mut Turn<W>,
    ) -> Result<(), Stop> {
        let room = &turn.shared.forward;
        if let Some(dominance) = &mut self.dominance {
            let moves = self.frontier.positions[id].value.moves;
            dominance.add(room, boxes, player, moves, turn.meter)?;
        }
        let reached = self
            .walks
            .measure(room, boxes, player, dominated, turn.meter)?;
        let mut pushes = room.pushes(boxes, &reached);
        if let Some(vicinity) = &self.vicinity {
            pushes = vicinity.restrict(room, boxes, &pushes, turn.meter)?;
        }
        let bound = self
            .walk_bound
            .as_ref()
            .map(|bound| (bound, bound.remaining(boxes)));
        let walk_cost = |stand| WalkCost {
            before: self.walks.to(stand),
            after: bound.map_or(0, |(bound, remaining)| bound.steps(remaining, stand)),
        };
        self.frontier
            .enqueue_all(id, boxes, &pushes, walk_cost, turn)
    }
}

impl<W: Words> Search<W> for WalkAStar<W> {
    #[inline]
    fn step(&mut self, turn: &mut Turn<W>) -> Result<SearchProgress<W>, Stop> {
        let Some(queued) = self.frontier.queue.pop(turn.meter)? else {
            return Ok(SearchProgress::Exhausted);
        };
        let (boxes, player) = self.frontier.play(queued, turn.shared);
        let dominated = self.dominated_cells(&boxes, queued.moves, turn)?;
        if dominated.contains(player) {
            return Ok(SearchProgress::Going);
        }
        let position = (&boxes, player);
        let bound = self.walk_bound.as_ref();
        let steps_left = || bound.map_or(0, |bound| bound.steps(bound.remaining(&boxes), player));
        let id = match self
            .frontier
            .admit(queued, position, player, steps_left, turn)?
        {
            Admission::Dropped => return Ok(SearchProgress::Going),
            Admission::Solved(id) => return Ok(self.frontier.solution(id)),
            Admission::Open(id) => id,
        };
        if !self.is_deadlock(queued, position, turn)? {
            self.expand(id, position, dominated, turn)?;
        }
        Ok(SearchProgress::Going)
    }

    fn lower_bound(&self) -> u32 {
        self.frontier.queue.score()
    }
}

impl<W: Words> CountsExpansions<W> for WalkAStar<W> {
    fn expansions(&self) -> usize {
        self.frontier.expansions
    }
}
