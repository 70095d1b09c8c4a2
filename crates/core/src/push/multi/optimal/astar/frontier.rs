//! A* over pushes, under any objective.
//!
//! The queue holds pushes, not positions. A push that the bound dislikes is thus never played,
//! which saves its flood fill and its table entry. The bound need not be consistent: a position
//! that is reached more cheaply is reopened.

use super::dominance::Dominance;
use super::walk_distances::WalkDistances;
use crate::grid::{Cell, CellSet, Words};
use crate::model::Cost;
use crate::push::Objective;
use crate::push::floor::Mode;
use crate::push::multi::bounds::WalkBound;
use crate::push::multi::first_stage::Expanding;
use crate::push::multi::optimizer::Vicinity;
use crate::push::multi::position::{Position, Push, PushSet};
use crate::push::multi::problem::Problem;
use crate::push::multi::pruning::{Pruner, useful_pushes};
use crate::push::multi::queue::Queue;
use crate::push::multi::satisficing::PlanKind;
use crate::push::multi::search::{Progress, Search, Turn};
use crate::push::multi::shared::Shared;
use crate::push::multi::table::{Id, Table};
use crate::push::multi::tree::{HasParent, Tree};
use crate::push::tuning::work;
use crate::search::Stop;

/// The queue keeps a list for every tie-breaker up to the largest.
const MAX_TIE: u32 = 1023;

/// A way to a position: the one before it, the push, and the totals after the push.
#[derive(Clone, Copy)]
struct Route {
    parent: Id,
    push: Push,
    pushes: u32,
    moves: u32,
}

impl HasParent for Route {
    fn parent(&self) -> Id {
        self.parent
    }
}

/// What a position needs at least: pushes, and steps that push nothing.
#[derive(Clone, Copy)]
struct Needs {
    pushes: u32,
    steps: u32,
}

pub(in crate::push::multi) struct AStar<W> {
    objective: Objective,
    pruner: Pruner<W>,
    /// These three serve objectives that count walks.
    walks: Option<WalkDistances<W>>,
    dominance: Option<Dominance<W>>,
    walk_bound: Option<WalkBound>,
    /// With this, what it proves holds only there.
    vicinity: Option<Vicinity<W>>,
    positions: Table<W, Route>,
    queue: Queue<Route>,
    expansions: usize,
}

impl<W: Words> AStar<W> {
    /// For easy levels.
    pub fn lean(objective: Objective, turn: &mut Turn<W>) -> Result<Self, Stop> {
        Self::new(
            objective,
            Pruner::lean(&turn.shared.forward.distances),
            turn,
        )
    }

    /// With every test, and a liking for positions that follow the packing plan.
    pub fn thorough(objective: Objective, turn: &mut Turn<W>) -> Result<Self, Stop> {
        let problem = &turn.shared.forward;
        let mut search = Self::new(objective, Pruner::thorough(problem), turn)?;
        if search.walks.is_some() {
            search.walk_bound = Some(WalkBound::new(problem, turn.meter)?);
        }
        Ok(search)
    }

    /// Looks for a solution that outranks the best one, and never leaves `vicinity`.
    pub fn within(vicinity: Vicinity<W>, turn: &mut Turn<W>) -> Result<Self, Stop> {
        Ok(Self {
            vicinity: Some(vicinity),
            walk_bound: Some(WalkBound::new(&turn.shared.forward, turn.meter)?),
            ..Self::lean(turn.shared.objective.with_ties_broken(), turn)?
        })
    }

    fn new(objective: Objective, mut pruner: Pruner<W>, turn: &mut Turn<W>) -> Result<Self, Stop> {
        let problem = &turn.shared.forward;
        let first_bound = pruner.lower_bound(problem, &problem.starts, problem.player, turn)?;
        let mut queue = Queue::new(first_bound.unwrap_or(0));
        if first_bound.is_some() {
            let start = Route {
                parent: Id::NONE,
                push: Push::default(),
                pushes: 0,
                moves: 0,
            };
            queue.push(0, 0, start, turn.meter)?;
        }
        let counts_walks = objective != Objective::Pushes;
        Ok(Self {
            objective,
            pruner,
            walks: counts_walks.then(|| WalkDistances::new(&problem.floor)),
            dominance: (!objective.counts_pushes_first()).then(|| Dominance::new(objective)),
            walk_bound: None,
            vicinity: None,
            positions: Table::default(),
            queue,
            expansions: 0,
        })
    }

    /// The least that a solution along this route can cost.
    #[inline(always)]
    fn estimate(&self, route: &Route, needs: Needs) -> Cost {
        let moves = route.moves + needs.pushes + needs.steps;
        self.objective.cost(route.pushes + needs.pushes, moves)
    }

    /// Queues a route, unless it cannot beat the best solution. `boxes` are those after its push.
    #[inline(always)]
    fn enqueue(
        &mut self,
        route: Route,
        needs: Needs,
        boxes: impl FnOnce() -> CellSet<W>,
        turn: &mut Turn<W>,
    ) -> Result<(), Stop> {
        let estimate = self.estimate(&route, needs);
        if !self.could_improve(estimate, turn.shared) {
            return Ok(());
        }
        let tie = if self.objective.has_second_quantity() {
            estimate.second
        } else if self.pruner.is_thorough() {
            turn.meter.note(turn.shared.forward.pass * 3);
            let unpacked = turn
                .shared
                .guidance
                .steps_left(PlanKind::Entrance, &boxes());
            unpacked.min(MAX_TIE) * (MAX_TIE + 1) + needs.pushes.min(MAX_TIE)
        } else {
            needs.pushes.min(MAX_TIE * MAX_TIE)
        };
        turn.meter.note(work::QUEUE);
        self.queue.push(estimate.first, tie, route, turn.meter)
    }

    #[inline(always)]
    fn could_improve(&self, estimate: Cost, shared: &Shared<W>) -> bool {
        shared
            .best()
            .is_none_or(|best| estimate < best.cost(self.objective))
    }

    /// Plays a route's push and queues the pushes that follow. Gives the position if it is solved.
    #[inline]
    fn expand(&mut self, route: Route, turn: &mut Turn<W>) -> Result<Option<Id>, Stop> {
        let problem = &turn.shared.forward;
        let (boxes, player) = match route.parent {
            Id::NONE => (problem.starts.clone(), problem.player),
            parent => problem.after(&self.positions[parent].boxes, route.push),
        };
        let covered = match &mut self.dominance {
            Some(dominance) => dominance.covered(problem, &boxes, route.moves, turn.meter)?,
            None => problem.floor.nothing(),
        };
        if covered.contains(player) {
            return Ok(None);
        }
        // Where walks are free, all the cells of the player's area are one. Where they count, they
        // are not.
        let mut reach = None;
        let mut place = player;
        if self.walks.is_none() {
            turn.meter.note(problem.flood);
            place = reach
                .insert(problem.reach(&boxes, player))
                .first()
                .unwrap_or(player);
        }
        turn.meter.spend(problem.pass + work::LOOKUP * 2)?;
        let known = self.positions.find(&boxes, place);
        let cost = |route: &Route| self.objective.cost(route.pushes, route.moves);
        if known.is_some_and(|id| cost(&self.positions[id].value) <= cost(&route)) {
            return Ok(None);
        }

        let Some(pushes) = self.pruner.lower_bound(problem, &boxes, player, turn)? else {
            return Ok(None);
        };
        self.expansions += 1;
        let steps = self
            .walk_bound
            .as_ref()
            .map_or(0, |bound| bound.steps(bound.remaining(&boxes), player));
        let needs = Needs { pushes, steps };
        let estimate = self.estimate(&route, needs);
        if estimate.first > self.queue.score() || !self.could_improve(estimate, turn.shared) {
            return self.enqueue(route, needs, || boxes, turn).map(|()| None);
        }
        let id = match known {
            Some(id) => id,
            None => self
                .positions
                .insert(boxes.clone(), place, route, turn.meter)?,
        };
        self.positions[id].value = route;
        if pushes == 0 {
            return Ok(Some(id));
        }

        let from = Route {
            parent: id,
            ..route
        };
        if reach.is_none() && self.pruner.is_thorough() {
            turn.meter.note(problem.flood);
            reach = Some(problem.reach(&boxes, player));
        }
        if let Some(reach) = reach {
            let position = Position {
                boxes: boxes.clone(),
                reach,
            };
            let moved = problem.landing(route.push);
            if route.parent != Id::NONE
                && self.pruner.is_deadlock(problem, &position, moved, turn)?
            {
                return Ok(None);
            }
            if self.walks.is_none() {
                let pushes = useful_pushes(problem, &position, turn.meter)?;
                return self.enqueue_all(from, &boxes, &pushes, turn).map(|()| None);
            }
        }
        let pushes = self.walk_to_pushes(problem, &boxes, player, covered, route.moves, turn)?;
        self.enqueue_all(from, &boxes, &pushes, turn).map(|()| None)
    }

    /// Measures the walks, and gives the pushes that no earlier player got to as soon.
    #[inline]
    fn walk_to_pushes(
        &mut self,
        problem: &Problem<W>,
        boxes: &CellSet<W>,
        player: Cell,
        covered: CellSet<W>,
        moves: u32,
        turn: &mut Turn<W>,
    ) -> Result<PushSet<W>, Stop> {
        if let Some(dominance) = &mut self.dominance {
            dominance.add(problem, boxes, player, moves, turn.meter)?;
        }
        let walks = self.walks.as_mut().expect("walks count");
        let reached = walks.measure(problem, boxes, player, covered, turn.meter)?;
        let pushes = problem.pushes(boxes, &reached);
        match &self.vicinity {
            Some(vicinity) => vicinity.restrict(problem, boxes, &pushes, turn.meter),
            None => Ok(pushes),
        }
    }

    #[inline(always)]
    fn enqueue_all(
        &mut self,
        from: Route,
        boxes: &CellSet<W>,
        pushes: &PushSet<W>,
        turn: &mut Turn<W>,
    ) -> Result<(), Stop> {
        let problem = &turn.shared.forward;
        let remaining = self.walk_bound.as_ref().map(|bound| bound.remaining(boxes));
        for cell in &pushes.boxes() {
            for direction in pushes.directions(cell) {
                let push = Push::new(cell, direction);
                let Some(left) = self.pruner.bound_after(push, turn.meter) else {
                    continue;
                };
                let stand = problem.floor.step(cell, direction.opposite());
                let walk = self.walks.as_ref().map_or(0, |walks| walks.to(stand));
                let bound = self.walk_bound.as_ref().zip(remaining);
                let steps = bound.map_or(0, |(bound, remaining)| bound.steps(remaining, stand));
                let route = Route {
                    push,
                    pushes: from.pushes + 1,
                    moves: from.moves + walk + 1,
                    ..from
                };
                let needs = Needs {
                    pushes: left,
                    steps,
                };
                self.enqueue(route, needs, || problem.after(boxes, push).0, turn)?;
            }
        }
        Ok(())
    }
}

impl<W: Words> Search<W> for AStar<W> {
    #[inline]
    fn step(&mut self, turn: &mut Turn<W>) -> Result<Progress<W>, Stop> {
        let Some(route) = self.queue.pop(turn.meter)? else {
            return Ok(Progress::Exhausted);
        };
        Ok(match self.expand(route, turn)? {
            Some(solved) => {
                let link = |route: &Route| (route.parent, route.push);
                Progress::Optimal(self.positions.path(solved, link))
            }
            None => Progress::Going,
        })
    }

    fn tree(&self, mode: Mode) -> Option<&dyn Tree<W>> {
        (mode == Mode::Push).then_some(&self.positions)
    }

    fn lower_bound(&self) -> u32 {
        self.queue.score()
    }
}

impl<W: Words> Expanding<W> for AStar<W> {
    fn expansions(&self) -> usize {
        self.expansions
    }
}
