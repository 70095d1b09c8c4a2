//! A* with real walking distances. The pushes still needed bound both the pushes and the moves.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;

use super::{OneBox, State};
use crate::grid::Direction;
use crate::model::Cost;
use crate::push::Objective;
use crate::search::{Meter, Stop, Verdict, Work};

/// A state's share of the map and the heap, with room for their growth.
const STATE_BYTES: usize = 160;

/// The best way to a state.
#[derive(Clone, Copy, Default)]
struct Route {
    pushes: u32,
    moves: u32,
    came_by: Option<(State, Direction)>,
}

impl Route {
    /// The least that a solution costs with so many pushes `left`.
    fn estimate(self, left: u32, objective: Objective) -> Cost {
        objective.cost(self.pushes + left, self.moves + left)
    }
}

pub(in crate::push) struct WalkSearch {
    level: OneBox,
    start: State,
    objective: Objective,
    pub(super) fewest_pushes: u32,
    /// The solution to beat, which has the fewest pushes.
    first_solution: Vec<Direction>,
    lower_bound: u32,
    /// Each state with its estimate and the pushes left.
    open: BinaryHeap<Reverse<(Cost, u32, State)>>,
    routes: HashMap<State, Route>,
}

impl WalkSearch {
    pub(super) fn new(
        level: OneBox,
        start: State,
        objective: Objective,
        fewest_pushes: u32,
        first_solution: Vec<Direction>,
    ) -> Self {
        let estimate = Route::default().estimate(fewest_pushes, objective);
        Self {
            level,
            start,
            objective,
            fewest_pushes,
            first_solution,
            lower_bound: fewest_pushes,
            open: BinaryHeap::from([Reverse((estimate, fewest_pushes, start))]),
            routes: HashMap::from_iter([(start, Route::default())]),
        }
    }

    /// After any limit but that of memory, it can be called again.
    pub(super) fn run(&mut self, meter: &mut Meter) -> Verdict {
        match self.optimum(meter) {
            Ok(moves) => Verdict::Optimal(moves),
            Err(stop) => Verdict::Open {
                stop,
                lower_bound: self.lower_bound,
                best: Some(self.first_solution.clone()),
            },
        }
    }

    fn optimum(&mut self, meter: &mut Meter) -> Result<Vec<Direction>, Stop> {
        let first_moves = self.first_solution.len() as u32;
        let to_beat = self.objective.cost(self.fewest_pushes, first_moves);
        let mut steps = Vec::new();
        loop {
            let next = self.open.pop();
            let Reverse((score, left, state)) = next.expect("a finite distance leads to the goal");
            let route = self.routes[&state];
            if score != route.estimate(left, self.objective) {
                continue;
            } else if score >= to_beat {
                return Ok(std::mem::take(&mut self.first_solution));
            }
            self.lower_bound = score.first;
            meter.publish_bound(self.lower_bound);
            let solution = if left == 0 {
                let pushes = self.pushes_of(route);
                self.level.with_walks(self.start, &pushes, meter).map(Some)
            } else {
                self.expand(state, route, &mut steps, meter).map(|()| None)
            };
            // A state that a limit has interrupted gets its turn again.
            let put_back = |_: &Stop| self.open.push(Reverse((score, left, state)));
            if let Some(moves) = solution.inspect_err(put_back)? {
                return Ok(moves);
            }
        }
    }

    fn expand(
        &mut self,
        state: State,
        route: Route,
        steps: &mut Vec<Direction>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        meter.spend(Work::NODE)?;
        for (direction, left) in self.level.choices(state).collect::<Vec<_>>() {
            steps.clear();
            let next = self.level.push(state, direction, steps, meter)?;
            let onward = Route {
                pushes: route.pushes + 1,
                moves: route.moves + steps.len() as u32,
                came_by: Some((state, direction)),
            };
            let score = onward.estimate(left, self.objective);
            let is_worse = |old: &Route| score < old.estimate(left, self.objective);
            if self.routes.get(&next).is_none_or(is_worse) {
                meter.charge(STATE_BYTES)?;
                self.routes.insert(next, onward);
                self.open.push(Reverse((score, left, next)));
            }
        }
        Ok(())
    }

    fn pushes_of(&self, route: Route) -> Vec<Direction> {
        let earlier = |(parent, _): &(State, Direction)| self.routes[parent].came_by;
        let path = std::iter::successors(route.came_by, earlier);
        let mut directions: Vec<_> = path.map(|(_, direction)| direction).collect();
        directions.reverse();
        directions
    }
}
