//! A* for one box under the objectives that count moves. It uses real walking distances, and the
//! pushes still needed are its lower bound on both pushes and moves.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;

use super::{BoxAndPlayer, OneBoxLevel};
use crate::grid::Direction;
use crate::model::Cost;
use crate::push::Objective;
use crate::search::{Meter, Stop, Verdict, Work};

/// The bytes charged for each state's entries in the map and the heap, allowing for their growth.
const BYTES_PER_STATE: usize = 160;

/// The cheapest known way from the start to a state.
#[derive(Clone, Copy, Default)]
struct BestPath {
    pushes: u32,
    moves: u32,
    /// The previous state and the push made from it, or `None` for the start.
    came_by: Option<(BoxAndPlayer, Direction)>,
}

impl BestPath {
    /// Returns a lower bound on the cost of a solution that begins with this path and needs `left`
    /// more pushes.
    fn estimate(self, left: u32, objective: Objective) -> Cost {
        objective.cost(self.pushes + left, self.moves + left)
    }
}

/// The state of an A* search for one box under an objective that counts moves. It can stop and
/// resume.
pub(in crate::push) struct WalkSearch {
    level: OneBoxLevel,
    start: BoxAndPlayer,
    objective: Objective,
    fewest_pushes: u32,
    /// The solution to beat, which has the fewest pushes.
    first_solution: Vec<Direction>,
    /// A proven lower bound on the objective's first quantity (pushes or moves).
    lower_bound: u32,
    /// The states to expand, each after its estimated total cost and the pushes that it still
    /// needs.
    open: BinaryHeap<Reverse<(Cost, u32, BoxAndPlayer)>>,
    best_paths: HashMap<BoxAndPlayer, BestPath>,
}

impl WalkSearch {
    /// Creates a search for a solution that is better under `objective` than `first_solution`. That
    /// solution must have the fewest possible pushes, and `fewest_pushes` is their number.
    pub(super) fn new(
        level: OneBoxLevel,
        start: BoxAndPlayer,
        objective: Objective,
        fewest_pushes: u32,
        first_solution: Vec<Direction>,
    ) -> Self {
        let estimate = BestPath::default().estimate(fewest_pushes, objective);
        Self {
            level,
            start,
            objective,
            fewest_pushes,
            first_solution,
            lower_bound: fewest_pushes,
            open: BinaryHeap::from([Reverse((estimate, fewest_pushes, start))]),
            best_paths: HashMap::from_iter([(start, BestPath::default())]),
        }
    }

    /// Searches until the optimum is proven or a limit is reached. Another call resumes the search,
    /// unless it was the memory limit that stopped it.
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

    /// Runs the main loop of A*, and returns the moves of an optimal solution.
    fn optimum(&mut self, meter: &mut Meter) -> Result<Vec<Direction>, Stop> {
        let first_moves = self.first_solution.len() as u32;
        let to_beat = self.objective.cost(self.fewest_pushes, first_moves);
        let mut steps = Vec::new();
        loop {
            let next = self.open.pop();
            let Reverse((score, left, state)) = next.expect("a finite distance leads to the goal");
            let path = self.best_paths[&state];
            if score != path.estimate(left, self.objective) {
                continue;
            } else if score >= to_beat {
                return Ok(std::mem::take(&mut self.first_solution));
            }
            self.lower_bound = score.first;
            meter.publish_bound(self.lower_bound);
            let solution = if left == 0 {
                let pushes = self.pushes_of(path);
                self.level.with_walks(self.start, &pushes, meter).map(Some)
            } else {
                self.expand(state, path, &mut steps, meter).map(|()| None)
            };
            // A state whose expansion a limit interrupts is queued again.
            let put_back = |_: &Stop| self.open.push(Reverse((score, left, state)));
            if let Some(moves) = solution.inspect_err(put_back)? {
                return Ok(moves);
            }
        }
    }

    /// Queues each state one push from `state` to which `path` gives a cheaper way than any known.
    /// `steps` is a scratch buffer.
    fn expand(
        &mut self,
        state: BoxAndPlayer,
        path: BestPath,
        steps: &mut Vec<Direction>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        meter.spend(Work::NODE)?;
        for (direction, left) in self.level.choices(state).collect::<Vec<_>>() {
            steps.clear();
            let next = self.level.push(state, direction, steps, meter)?;
            let onward = BestPath {
                pushes: path.pushes + 1,
                moves: path.moves + steps.len() as u32,
                came_by: Some((state, direction)),
            };
            let score = onward.estimate(left, self.objective);
            let is_worse = |old: &BestPath| score < old.estimate(left, self.objective);
            if self.best_paths.get(&next).is_none_or(is_worse) {
                meter.charge(BYTES_PER_STATE)?;
                self.best_paths.insert(next, onward);
                self.open.push(Reverse((score, left, next)));
            }
        }
        Ok(())
    }

    /// Returns the directions of the pushes along `path`, from the start.
    fn pushes_of(&self, path: BestPath) -> Vec<Direction> {
        let earlier = |(parent, _): &(BoxAndPlayer, Direction)| self.best_paths[parent].came_by;
        let pushes = std::iter::successors(path.came_by, earlier);
        let mut directions: Vec<_> = pushes.map(|(_, direction)| direction).collect();
        directions.reverse();
        directions
    }
}
