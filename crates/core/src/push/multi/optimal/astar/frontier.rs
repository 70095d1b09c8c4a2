//! The queue and the table that both forms of A* search with.
//!
//! The queue holds pushes, not positions. A push with a high bound is thus never played, which
//! saves its flood fill and its table entry. The bound need not be consistent: a position that is
//! reached more cheaply is reopened.

use crate::grid::{Cell, CellSet, Words};
use crate::model::Cost;
use crate::push::Objective;
use crate::push::multi::position::{Position, Push, PushSet};
use crate::push::multi::pruning::Pruner;
use crate::push::multi::queue::Queue;
use crate::push::multi::satisficing::PlanKind;
use crate::push::multi::search::{SearchProgress, Turn};
use crate::push::multi::shared::Shared;
use crate::push::multi::table::{Id, PositionTable};
use crate::push::multi::tree::HasParent;
use crate::push::tuning::a_star::MAX_TIE;
use crate::push::tuning::work;
use crate::search::Stop;

/// A push from a known position, with the pushes and moves from the start up to and including it.
#[derive(Clone, Copy)]
pub(super) struct QueuedPush {
    /// The position before the push, or `Id::NONE` for the start itself.
    parent: Id,
    push: Push,
    pushes: u32,
    pub moves: u32,
}

impl HasParent for QueuedPush {
    fn parent(&self) -> Id {
        self.parent
    }
}

/// Lower bounds on the pushes and the walking steps that a position still needs.
#[derive(Clone, Copy)]
struct RemainingCost {
    pushes: u32,
    /// The steps that push nothing.
    steps: u32,
}

/// The steps that the player walks, without pushing, before and after one push.
#[derive(Clone, Copy, Default)]
pub(super) struct WalkCost {
    /// The length of the walk to the push.
    pub before: u32,
    /// A lower bound on the walks after the push.
    pub after: u32,
}

/// The rule for which of the queued pushes with an equal estimate is taken first.
#[derive(Clone, Copy)]
enum TieBreak {
    /// The push with the lowest estimate of the objective's second quantity goes first.
    SecondQuantity,
    /// The push that is furthest along the packing plan (an order of filling the goals) goes first,
    /// and among those the one with the fewest pushes left.
    PackingPlan,
    /// The push with the lowest bound on the pushes left goes first.
    PushesLeft,
}

/// What A* does with a position that it has taken from its queue: skip it, accept it as solved or
/// expand it.
pub(super) enum Admission {
    /// The position is a deadlock, is known already or cannot beat the best solution, or it has
    /// gone back into the queue with a higher estimate.
    Dropped,
    /// The position is solved, and is in the table under this id.
    Solved(Id),
    /// The position is in the table under this id, and is to be expanded.
    Open(Id),
}

/// The open and closed lists of A*: the positions that it has expanded, and the queue of pushes
/// that lead on from them.
pub(super) struct Frontier<W> {
    objective: Objective,
    tie_break: TieBreak,
    pub pruner: Pruner<W>,
    /// The expanded positions, each with the last push of the cheapest known way to it.
    pub positions: PositionTable<W, QueuedPush>,
    pub queue: Queue<QueuedPush>,
    /// How many positions have had their bound worked out.
    pub expansions: usize,
}

impl<W: Words> Frontier<W> {
    /// Creates a frontier whose queue holds the start, or is empty if `pruner` finds the start a
    /// deadlock.
    pub fn new(
        objective: Objective,
        mut pruner: Pruner<W>,
        turn: &mut Turn<W>,
    ) -> Result<Self, Stop> {
        let (forward, start) = (&turn.shared.forward, &turn.shared.start);
        let first_bound = pruner.lower_bound(forward, &start.boxes, start.player, turn)?;
        let mut queue = Queue::new(first_bound.unwrap_or(0));
        if first_bound.is_some() {
            let to_start = QueuedPush {
                parent: Id::NONE,
                push: Push::default(),
                pushes: 0,
                moves: 0,
            };
            queue.push(0, 0, to_start, turn.meter)?;
        }
        let tie_break = if objective.has_second_quantity() {
            TieBreak::SecondQuantity
        } else if pruner.is_thorough() {
            TieBreak::PackingPlan
        } else {
            TieBreak::PushesLeft
        };
        Ok(Self {
            objective,
            tie_break,
            pruner,
            positions: PositionTable::default(),
            queue,
            expansions: 0,
        })
    }

    /// Returns the boxes and the player after `queued`.
    #[inline(always)]
    pub fn play(&self, queued: QueuedPush, shared: &Shared<W>) -> (CellSet<W>, Cell) {
        match queued.parent {
            Id::NONE => (shared.start.boxes.clone(), shared.start.player),
            parent => shared
                .forward
                .after(&self.positions[parent].boxes, queued.push),
        }
    }

    /// Decides whether the position after the push `queued` is to be skipped, is solved or is to be
    /// expanded. Unless it is skipped, it is stored in `positions`.
    ///
    /// Its key there is `boxes` and `filed_under`, which is either the player's cell or a cell that
    /// stands for the player's whole area. `steps_left` returns a lower bound on the steps that the
    /// player must still walk without pushing.
    #[inline(always)]
    pub fn admit(
        &mut self,
        queued: QueuedPush,
        (boxes, player): (&CellSet<W>, Cell),
        filed_under: Cell,
        steps_left: impl FnOnce() -> u32,
        turn: &mut Turn<W>,
    ) -> Result<Admission, Stop> {
        let room = &turn.shared.forward;
        turn.meter.spend(room.pass + work::LOOKUP * 2)?;
        let known = self.positions.find(boxes, filed_under);
        let cost = |queued: &QueuedPush| self.objective.cost(queued.pushes, queued.moves);
        if known.is_some_and(|id| cost(&self.positions[id].value) <= cost(&queued)) {
            return Ok(Admission::Dropped);
        }
        let Some(pushes) = self.pruner.lower_bound(room, boxes, player, turn)? else {
            return Ok(Admission::Dropped);
        };
        self.expansions += 1;
        let remaining = RemainingCost {
            pushes,
            steps: steps_left(),
        };
        let estimate = self.estimate(&queued, remaining);
        if estimate.first > self.queue.score() || !self.could_improve(estimate, turn.shared) {
            self.enqueue(queued, remaining, || boxes.clone(), turn)?;
            return Ok(Admission::Dropped);
        }
        let id = match known {
            Some(id) => id,
            None => self
                .positions
                .insert(boxes.clone(), filed_under, queued, turn.meter)?,
        };
        self.positions[id].value = queued;
        Ok(if pushes == 0 {
            Admission::Solved(id)
        } else {
            Admission::Open(id)
        })
    }

    /// Returns true if `position`, which `queued` has led to, is found to be a deadlock. False
    /// proves nothing.
    #[inline(always)]
    pub fn is_deadlock(
        &mut self,
        queued: QueuedPush,
        position: &Position<W>,
        turn: &mut Turn<W>,
    ) -> Result<bool, Stop> {
        let room = &turn.shared.forward;
        let moved = room.landing(queued.push);
        Ok(queued.parent != Id::NONE && self.pruner.is_deadlock(room, position, moved, turn)?)
    }

    /// Queues each of `pushes` that might lead to a better solution. They are made from `parent`,
    /// the position with these `boxes` that [`admit`](Self::admit) has just accepted. `walk_cost`
    /// takes the cell on which the player stands for a push, and returns the steps walked before
    /// and after that push.
    #[inline(always)]
    pub fn enqueue_all(
        &mut self,
        parent: Id,
        boxes: &CellSet<W>,
        pushes: &PushSet<W>,
        walk_cost: impl Fn(Cell) -> WalkCost,
        turn: &mut Turn<W>,
    ) -> Result<(), Stop> {
        let room = &turn.shared.forward;
        let before = self.positions[parent].value;
        for cell in &pushes.boxes() {
            for direction in pushes.directions(cell) {
                let push = Push::new(cell, direction);
                let Some(pushes_left) = self.pruner.bound_after(push, turn.meter) else {
                    continue;
                };
                let walks = walk_cost(room.floor.step(cell, direction.opposite()));
                let queued = QueuedPush {
                    parent,
                    push,
                    pushes: before.pushes + 1,
                    moves: before.moves + walks.before + 1,
                };
                let remaining = RemainingCost {
                    pushes: pushes_left,
                    steps: walks.after,
                };
                self.enqueue(queued, remaining, || room.after(boxes, push).0, turn)?;
            }
        }
        Ok(())
    }

    /// Returns the pushes from the start to the `solved` position, as the search's result.
    pub fn solution(&self, solved: Id) -> SearchProgress<W> {
        let link = |queued: &QueuedPush| (queued.parent, queued.push);
        SearchProgress::Optimal(self.positions.path(solved, link))
    }

    /// Returns a lower bound on the cost of a solution that makes the push `queued`: the cost up to
    /// and including that push, plus `remaining`.
    #[inline(always)]
    fn estimate(&self, queued: &QueuedPush, remaining: RemainingCost) -> Cost {
        let moves = queued.moves + remaining.pushes + remaining.steps;
        self.objective.cost(queued.pushes + remaining.pushes, moves)
    }

    /// Returns true if a solution of this cost would beat the best one.
    #[inline(always)]
    fn could_improve(&self, estimate: Cost, shared: &Shared<W>) -> bool {
        shared
            .best()
            .is_none_or(|best| estimate < best.cost(self.objective))
    }

    /// Queues the push `queued`, unless its cost so far plus `remaining` cannot beat the best
    /// solution. `boxes` returns the boxes after that push, and is called only if needed to break
    /// ties.
    #[inline(always)]
    fn enqueue(
        &mut self,
        queued: QueuedPush,
        remaining: RemainingCost,
        boxes: impl FnOnce() -> CellSet<W>,
        turn: &mut Turn<W>,
    ) -> Result<(), Stop> {
        let estimate = self.estimate(&queued, remaining);
        if !self.could_improve(estimate, turn.shared) {
            return Ok(());
        }
        let tie = match self.tie_break {
            TieBreak::SecondQuantity => estimate.second,
            TieBreak::PackingPlan => {
                turn.meter.count_work(turn.shared.forward.pass * 3);
                let unpacked = turn
                    .shared
                    .guidance
                    .steps_left(PlanKind::Entrance, &boxes());
                unpacked.min(MAX_TIE) * (MAX_TIE + 1) + remaining.pushes.min(MAX_TIE)
            }
            TieBreak::PushesLeft => remaining.pushes.min(MAX_TIE * MAX_TIE),
        };
        turn.meter.count_work(work::QUEUE);
        self.queue.push(estimate.first, tie, queued, turn.meter)
    }
}
