//! Why a level is unsolvable, and what would help. The work is counted, so the answer is the same on
//! every machine.

use std::cmp::Reverse;

use puzzlemill_core::game::{Game, Outcome, Puzzle, Rules, solve_guarded};
use puzzlemill_core::grid::{Cell, Direction, Spot, tile};
use puzzlemill_core::model::{Reason, Status};
use puzzlemill_core::push;
use puzzlemill_core::search::{Aim, Limits, MemoryPool, Meter};

use crate::program::terminal::in_units;

const MOST_REPAIRS: usize = 3;
/// The nodes for the boxes at fault, for all repairs, for one of them, and for more throws.
const CULPRIT_NODES: u64 = 300_000;
const REPAIR_NODES: u64 = 1_000_000;
const NODES_A_REPAIR: u64 = 150_000;
const THROW_NODES: u64 = 1_000_000;
/// Setting a board up is not counted by its search.
const CELLS_A_NODE: usize = 40;

/// Of a push level.
#[derive(Clone)]
pub(super) struct Diagnosis {
    /// These boxes cannot all reach goals, even with the others gone.
    pub cells: Vec<Spot>,
    pub cells_are_cut_short: bool,
    /// The best come first.
    pub repairs: Vec<Repair>,
    pub repairs_are_cut_short: bool,
}

/// A wall without which the level has a solution.
#[derive(Clone)]
pub(super) struct Repair {
    pub wall: Spot,
    /// In the objective's first quantity.
    length: u32,
    is_optimal: bool,
}

pub(super) struct Examiner<'a> {
    pub puzzle: &'a Puzzle,
    pub rules: &'a Rules,
    pub pool: &'a MemoryPool,
}

impl Examiner<'_> {
    /// What to add to the finding's message, and for push the facts behind it.
    pub fn examine(&self, reason: Reason) -> (String, Option<Diagnosis>) {
        match self.puzzle.game {
            Game::Curling => (self.more_throws(reason), None),
            Game::Push => {
                let diagnosis = self.diagnose();
                (self.in_words(&diagnosis), Some(diagnosis))
            }
        }
    }

    fn meter(&self, nodes: u64) -> Meter<'_> {
        let limits = Limits {
            time: None,
            nodes: Some(nodes),
        };
        Meter::new(limits, self.pool)
    }

    fn solve(&self, puzzle: &Puzzle, rules: &Rules, aim: Aim, nodes: u64) -> Outcome {
        solve_guarded(puzzle, rules, aim, None, &mut self.meter(nodes)).outcome
    }

    fn more_throws(&self, reason: Reason) -> String {
        let mut rules = *self.rules;
        rules.curling.max_throws = None;
        let unlimited = (reason == Reason::OverMaxThrows)
            .then(|| self.solve(self.puzzle, &rules, Aim::AnySolution, THROW_NODES));
        match unlimited.filter(|outcome| outcome.status != Status::Unsolvable) {
            None => "More throws would not solve it.".to_owned(),
            Some(outcome) => match outcome.optimal() {
                Some(throws) => {
                    format!("More throws would solve it: --max-throws {throws} is enough.")
                }
                None => "The search for a solution with more throws was cut short; --max-throws \
                    none goes on with it."
                    .to_owned(),
            },
        }
    }

    fn diagnose(&self) -> Diagnosis {
        let board = &self.puzzle.board;
        let culprits = push::culprits(board, &mut self.meter(CULPRIT_NODES));
        let (repairs, repairs_are_cut_short) = self.repairs(&culprits);
        Diagnosis {
            cells: culprits
                .boxes
                .iter()
                .map(|&cell| board.spot(cell))
                .collect(),
            cells_are_cut_short: culprits.is_cut_short,
            repairs,
            repairs_are_cut_short,
        }
    }

    /// Says too whether some wall has had no verdict.
    fn repairs(&self, culprits: &push::Culprits) -> (Vec<Repair>, bool) {
        let mut repairs = Vec::new();
        let mut is_cut_short = false;
        let mut nodes_left = REPAIR_NODES;
        let mut changed = self.puzzle.clone();
        for wall in self.walls_near(culprits.boxes[0]) {
            if nodes_left == 0 {
                is_cut_short = true;
                break;
            }
            changed.board.cells[wall] = tile::FLOOR;
            let mut nodes = (changed.board.cells.len() / CELLS_A_NODE) as u64;
            if changed.validate().is_ok() {
                let outcome = self.solve(
                    &changed,
                    self.rules,
                    Aim::Optimum,
                    NODES_A_REPAIR.min(nodes_left),
                );
                nodes += outcome.nodes;
                is_cut_short |= outcome.status == Status::Unknown;
                repairs.extend(outcome.solution().map(|solution| Repair {
                    wall: changed.board.spot(wall),
                    length: self.rules.cost(solution).first,
                    is_optimal: outcome.is_decided(),
                }));
            }
            changed.board.cells[wall] = tile::WALL;
            nodes_left = nodes_left.saturating_sub(nodes);
        }
        repairs.sort_by_key(|repair| Reverse(repair.length));
        repairs.truncate(MOST_REPAIRS);
        (repairs, is_cut_short)
    }

    /// Those that touch floor, the nearest first.
    fn walls_near(&self, cell: Cell) -> Vec<Cell> {
        let board = &self.puzzle.board;
        let touches_floor = |&wall: &Cell| {
            let mut beside = Direction::ALL
                .into_iter()
                .filter_map(|way| board.neighbour(wall, way));
            beside.any(|next| board.cells[next] != tile::WALL)
        };
        let mut walls: Vec<_> = board.positions(tile::WALL).filter(touches_floor).collect();
        let centre = board.spot(cell);
        walls.sort_by_cached_key(|&wall| {
            let Spot { row, column } = board.spot(wall);
            row.abs_diff(centre.row) + column.abs_diff(centre.column)
        });
        walls
    }

    fn in_words(&self, diagnosis: &Diagnosis) -> String {
        let board = &self.puzzle.board;
        let sealed = push::sealed_goal(board)
            .map(|goal| format!("The goal at {} is walled off.", place(board.spot(goal))));
        let fault = match &diagnosis.cells[..] {
            &[only] => format!("The box at {} cannot reach a goal.", place(only)),
            cells => {
                let places: Vec<_> = cells.iter().take(8).map(|&spot| place(spot)).collect();
                let more = if cells.len() > places.len() {
                    " and so on"
                } else {
                    ""
                };
                format!(
                    "The {} boxes at {}{more} cannot all reach goals, even by themselves.",
                    cells.len(),
                    places.join(", ")
                )
            }
        };
        let fewer = diagnosis
            .cells_are_cut_short
            .then(|| "The search for fewer was cut short.".to_owned());
        let sentences = sealed.into_iter().chain([fault]).chain(fewer);
        let sentences = sentences.chain([self.repairs_in_words(diagnosis)]);
        sentences.collect::<Vec<_>>().join(" ")
    }

    fn repairs_in_words(&self, diagnosis: &Diagnosis) -> String {
        let repair = |repair: &Repair| {
            let about = if repair.is_optimal { "" } else { "at most " };
            let length = in_units(repair.length, self.rules.unit_of(Game::Push));
            format!("{} ({about}{length})", place(repair.wall))
        };
        let walls: Vec<_> = diagnosis.repairs.iter().map(repair).collect();
        let walls = walls.join(" or ");
        match (walls.is_empty(), diagnosis.repairs_are_cut_short) {
            (true, false) => "Removing one wall does not help.".to_owned(),
            (true, true) => "The search for a wall to remove was cut short.".to_owned(),
            (false, false) => format!("It is solvable without the wall at {walls}."),
            (false, true) => {
                format!(
                    "It is solvable without the wall at {walls}; the search for others was cut short."
                )
            }
        }
    }
}

/// Row and column, from 1.
pub(super) fn from_one(spot: Spot) -> [usize; 2] {
    [spot.row + 1, spot.column + 1]
}

fn place(spot: Spot) -> String {
    format!("{:?}", from_one(spot))
}

#[cfg(test)]
mod tests;
