//! The naive player, written plainly over the reference solver's positions. It shares no code with
//! the rating.

use std::collections::{BTreeMap, VecDeque};

use crate::grid::{Board, Cell, Direction, tile};
use crate::push::floor::Mode;
use crate::push::multi::position::Push;
use crate::push::multi::reference::{ReferenceState, SampleLevel};

/// A push that the player considers, with the position and the bound after it.
pub type PlainChoice = (Push, ReferenceState, u32);

/// Every position that the naive player can reach in one level.
pub struct PlainPlayer {
    pub start: ReferenceState,
    /// The bound and the choices of each position.
    pub positions: BTreeMap<ReferenceState, (u32, Vec<PlainChoice>)>,
    /// How many pushes a dead square has ruled out.
    pub dead_squares: usize,
}

impl PlainPlayer {
    pub fn new(level: &SampleLevel) -> Self {
        let board = &level.board;
        let goals = board.positions(tile::GOAL);
        let distances = Vec::from_iter(goals.map(|goal| pushes_to(board, goal)));
        let bound = |state| matching(&Vec::from_iter(level.box_cells(state)), &distances, 0);
        let start = level.normalised(level.start);
        let mut positions = BTreeMap::new();
        let mut dead_squares = 0;
        let mut waiting = vec![start];
        while let Some(state) = waiting.pop() {
            if positions.contains_key(&state) {
                continue;
            }
            let here = bound(state).unwrap();
            let mut choices = Vec::new();
            for (push, after) in level.moves(Mode::Push, state) {
                match bound(after).filter(|_| here > 0) {
                    Some(_) if has_dead_square(level, after) => dead_squares += 1,
                    Some(bound) => choices.push((push, after, bound)),
                    None => {}
                }
            }
            waiting.extend(choices.iter().map(|&(_, after, _)| after));
            positions.insert(state, (here, choices));
        }
        Self {
            start,
            positions,
            dead_squares,
        }
    }

    /// Returns minus log2 of the chance that the player wins, by repeated substitution.
    pub fn surprisal(&self) -> f64 {
        let states = Vec::from_iter(self.positions.keys().copied());
        let index = |state| states.binary_search(&state).unwrap();
        let shares = Vec::from_iter(self.positions.values().map(|(here, choices)| {
            let weight = |bound: u32| (-0.5 * (f64::from(bound) - f64::from(*here))).exp();
            let total: f64 = choices.iter().map(|&(.., bound)| weight(bound)).sum();
            let share = |&(_, after, bound): &PlainChoice| (index(after), weight(bound) / total);
            Vec::from_iter(choices.iter().map(share))
        }));
        let wins = self.positions.values().map(|&(bound, _)| bound == 0);
        let mut chances = Vec::from_iter(wins.map(f64::from));
        loop {
            let before = chances[index(self.start)];
            for (state, shares) in shares.iter().enumerate().filter(|it| !it.1.is_empty()) {
                chances[state] = shares.iter().map(|&(to, share)| share * chances[to]).sum();
            }
            let chance = chances[index(self.start)];
            if chance - before < 1e-6 * chance {
                return -chance.log2();
            }
        }
    }
}

/// Returns how many sequences of the fewest pushes solve `state`, and the fewest lines among them.
/// `previous` is the push before, and `known` keeps the answers so far.
pub fn optimal_solutions(
    level: &SampleLevel,
    state: ReferenceState,
    previous: Option<Push>,
    known: &mut BTreeMap<(ReferenceState, Option<Push>), (u64, u32)>,
) -> (u64, u32) {
    let Some(left) = level.distance(Mode::Push, state).unwrap().checked_sub(1) else {
        return (1, 0);
    };
    if let Some(&answer) = known.get(&(state, previous)) {
        return answer;
    }
    let straight_on = previous.map(|push| {
        let landing = level.board.neighbour(push.from(), push.direction());
        Push::new(landing.unwrap(), push.direction())
    });
    let (mut count, mut lines) = (0, u32::MAX);
    for (push, after) in level.moves(Mode::Push, state) {
        if level.distance(Mode::Push, after) == Some(left) {
            let (more, onward) = optimal_solutions(level, after, Some(push), known);
            count += more;
            lines = lines.min(onward + u32::from(Some(push) != straight_on));
        }
    }
    known.insert((state, previous), (count, lines));
    (count, lines)
}

/// Returns the neighbour of `cell` in `direction`, or `None` if that is no floor.
fn floor_beside(board: &Board, cell: Cell, direction: Direction) -> Option<Cell> {
    let next = board.neighbour(cell, direction);
    next.filter(|&next| board.cells[next] != tile::WALL)
}

/// Returns the pushes that take a lone box from each cell to `goal`, if the player can always get
/// behind it.
fn pushes_to(board: &Board, goal: Cell) -> BTreeMap<Cell, u32> {
    let mut distances = BTreeMap::from([(goal, 0)]);
    let mut waiting = VecDeque::from([goal]);
    while let Some(cell) = waiting.pop_front() {
        for way in Direction::ALL {
            if let Some(from) = floor_beside(board, cell, way)
                && floor_beside(board, from, way).is_some()
                && !distances.contains_key(&from)
            {
                distances.insert(from, distances[&cell] + 1);
                waiting.push_back(from);
            }
        }
    }
    distances
}

/// Returns the least total distance that gives each box a goal outside the mask `taken`.
fn matching(boxes: &[Cell], distances: &[BTreeMap<Cell, u32>], taken: u32) -> Option<u32> {
    let Some((first, others)) = boxes.split_first() else {
        return Some(0);
    };
    let with_goal = |goal: usize| {
        Some(distances[goal].get(first)? + matching(others, distances, taken | 1 << goal)?)
    };
    let free = (0..distances.len()).filter(|goal| taken >> goal & 1 == 0);
    free.filter_map(with_goal).min()
}

/// Returns true if a box off its goal is in a square of two by two boxes and walls.
fn has_dead_square(level: &SampleLevel, state: ReferenceState) -> bool {
    let board = &level.board;
    let is_filled = |cell: Option<Cell>| {
        cell.is_none_or(|cell| {
            board.cells[cell] == tile::WALL || level.mask([cell]) & state.boxes != 0
        })
    };
    let is_off_goal = |&cell: &Cell| board.cells[cell] & tile::GOAL == 0;
    level.box_cells(state).filter(is_off_goal).any(|cell| {
        Direction::ALL.into_iter().any(|way| {
            let [ahead, beside] = [way, way.clockwise()].map(|way| board.neighbour(cell, way));
            let corner = ahead.and_then(|ahead| board.neighbour(ahead, way.clockwise()));
            [ahead, beside, corner].into_iter().all(is_filled)
        })
    })
}
