//! One box on a board of any size. The fewest pushes take linear time; objectives that count moves
//! add an A* on top.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;

use super::Objective;
use super::distances::{Distances, NEVER};
use super::floor::{Floor, Mode};
use super::sides::{SideTable, SidedCell};
use super::walker::Walker;
use crate::grid::{Board, Cell, Direction, tile};
use crate::model::Cost;
use crate::search::{Meter, Obstacle, SearchStats, Stop, Verdict, Work};

/// A state's share of the map and the heap, with room for their growth.
const STATE_BYTES: usize = 160;

/// The board must be canonical, with the box off its goal.
pub(super) fn search(
    board: &Board,
    player: Cell,
    objective: Objective,
    stats: &mut SearchStats,
    meter: &mut Meter,
) -> Verdict {
    let mut lower_bound = 0;
    let mut best = None;
    stats.is_cut_short = true;
    let mut attempt = || {
        let mut level = OneBox::new(board, meter)?;
        let start = State {
            cell: board.find(tile::PIECE).expect("there is a box"),
            player,
        };
        let distance = level.to_goal(level.sides.facing(start.cell, player));
        stats.is_cut_short = false;
        let Some(distance) = distance else {
            return Ok(Verdict::Impossible(Obstacle::DeadBox));
        };
        stats.first_bound = distance;
        lower_bound = distance;

        let pushes = level.descend(start, meter)?;
        let moves = level.with_walks(start, &pushes, meter)?;
        if objective == Objective::Pushes {
            return Ok(Verdict::Optimal(moves));
        }
        let cost = objective.cost(distance, moves.len() as u32);
        best = Some(moves);
        let better = level.weigh_walks(start, objective, cost, &mut lower_bound, meter)?;
        let pushes = better.unwrap_or(pushes);
        level
            .with_walks(start, &pushes, meter)
            .map(Verdict::Optimal)
    };
    attempt().unwrap_or_else(|stop| Verdict::Open {
        stop,
        lower_bound,
        best,
    })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct State {
    cell: Cell,
    player: Cell,
}

/// The best way to a state.
struct Route {
    pushes: u32,
    moves: u32,
    came_by: Option<(State, Direction)>,
}

struct OneBox {
    floor: Floor<Box<[u64]>>,
    sides: SideTable,
    distances: Distances,
    walker: Walker,
}

impl OneBox {
    fn new(board: &Board, meter: &mut Meter) -> Result<Self, Stop> {
        // The floor's bit sets and the walker's tables.
        meter.charge(board.cells.len() * 6)?;
        let floor = Floor::of_board(board);
        let sides = SideTable::new(&floor, meter)?;
        let mut distances = Distances::new(&sides, 1, meter)?;
        let goal = board.find(tile::GOAL).expect("there is a goal");
        distances.measure(0, sides.all_at(goal), Mode::Push, &sides, meter)?;
        Ok(Self {
            walker: Walker::new(floor.size),
            floor,
            sides,
            distances,
        })
    }

    fn to_goal(&self, sided: SidedCell) -> Option<u32> {
        let distance = self.distances.row(sided)[0];
        (distance != NEVER).then_some(distance as u32)
    }

    /// The pushes that the player can make, each with the pushes then still needed.
    fn choices(&self, state: State) -> impl Iterator<Item = (Direction, u32)> {
        let (cell, group) = self
            .sides
            .place(self.sides.facing(state.cell, state.player));
        Direction::among(group).filter_map(move |side| {
            let next = self.floor.neighbour(cell, side.opposite())?;
            Some((side.opposite(), self.to_goal(self.sides.at(next, side))?))
        })
    }

    fn after(&self, state: State, direction: Direction) -> State {
        State {
            cell: self.floor.step(state.cell, direction),
            player: state.cell,
        }
    }

    /// Appends the walk to the box and the push.
    fn push(
        &mut self,
        state: State,
        direction: Direction,
        moves: &mut Vec<Direction>,
        meter: &mut Meter,
    ) -> Result<State, Stop> {
        let behind = self.floor.step(state.cell, direction.opposite());
        let is_box = |cell| cell == state.cell;
        self.walker
            .walk(&self.floor, state.player, behind, is_box, moves, meter)?;
        moves.push(direction);
        Ok(self.after(state, direction))
    }

    fn with_walks(
        &mut self,
        mut state: State,
        pushes: &[Direction],
        meter: &Meter,
    ) -> Result<Vec<Direction>, Stop> {
        let mut meter = meter.uncounted();
        let mut moves = Vec::new();
        for &direction in pushes {
            state = self.push(state, direction, &mut moves, &mut meter)?;
        }
        Ok(moves)
    }

    /// Follows the distances down, pushing straight on where that is as good.
    fn descend(&self, mut state: State, meter: &mut Meter) -> Result<Vec<Direction>, Stop> {
        let mut pushes: Vec<Direction> = Vec::new();
        loop {
            meter.spend(Work::NODE)?;
            let turns = |direction| pushes.last() != Some(&direction);
            let best = self
                .choices(state)
                .min_by_key(|&(direction, left)| (left, turns(direction)));
            let (direction, left) = best.expect("a finite distance leads on");
            pushes.push(direction);
            state = self.after(state, direction);
            if left == 0 {
                return Ok(pushes);
            }
        }
    }

    /// A* with real walking distances. The pushes still needed bound both the pushes and the moves.
    /// Gives nothing if no solution costs less than `to_beat`.
    fn weigh_walks(
        &mut self,
        start: State,
        objective: Objective,
        to_beat: Cost,
        lower_bound: &mut u32,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Direction>>, Stop> {
        let estimate =
            |route: &Route, left| objective.cost(route.pushes + left, route.moves + left);
        let first = Route {
            pushes: 0,
            moves: 0,
            came_by: None,
        };
        let mut open = BinaryHeap::from([Reverse((
            estimate(&first, *lower_bound),
            *lower_bound,
            start,
        ))]);
        let mut routes: HashMap<State, Route> = HashMap::from_iter([(start, first)]);
        let mut steps = Vec::new();
        loop {
            let Reverse((score, left, state)) =
                open.pop().expect("a finite distance leads to the goal");
            let route = &routes[&state];
            if score != estimate(route, left) {
                continue;
            }
            if score >= to_beat {
                return Ok(None);
            }
            *lower_bound = score.first;
            if left == 0 {
                let path =
                    std::iter::successors(route.came_by, |(parent, _)| routes[parent].came_by);
                let mut directions: Vec<_> = path.map(|(_, direction)| direction).collect();
                directions.reverse();
                return Ok(Some(directions));
            }
            meter.spend(Work::NODE)?;
            let Route { pushes, moves, .. } = *route;
            for (direction, left) in self.choices(state).collect::<Vec<_>>() {
                steps.clear();
                let next = self.push(state, direction, &mut steps, meter)?;
                let route = Route {
                    pushes: pushes + 1,
                    moves: moves + steps.len() as u32,
                    came_by: Some((state, direction)),
                };
                let score = estimate(&route, left);
                if routes
                    .get(&next)
                    .is_none_or(|old| score < estimate(old, left))
                {
                    meter.charge(STATE_BYTES)?;
                    routes.insert(next, route);
                    open.push(Reverse((score, left, next)));
                }
            }
        }
    }
}
