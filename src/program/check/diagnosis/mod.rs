//! Explains why a level is unsolvable, and what would make it solvable. The searches are limited by
//! nodes and not by time, so the explanation is the same on every machine.

use std::cmp::Reverse;

use puzzlemill_core::game::{Game, Outcome, Puzzle, Rules, solve_guarded};
use puzzlemill_core::grid::{Cell, Direction, Spot, tile};
use puzzlemill_core::model::{Reason, Status};
use puzzlemill_core::push;
use puzzlemill_core::search::{Aim, Limits, MemoryPool, Meter};

use crate::program::terminal::in_units;

/// The most removable walls that a diagnosis suggests.
const MAX_REPAIRS: usize = 3;
/// The node limit of the search for a small set of boxes that by themselves make a level
/// unsolvable.
const CULPRIT_NODES: u64 = 300_000;
/// The total node limit for finding walls whose removal makes a level solvable. It covers the
/// searches for all the walls that are tried.
const REPAIR_NODES: u64 = 1_000_000;
/// The node limit of each search that tests whether removing one particular wall makes a level
/// solvable.
const NODES_PER_REPAIR: u64 = 150_000;
/// The node limit of the search for a curling solution with unlimited throws.
const THROW_NODES: u64 = 1_000_000;
/// Each wall that is tried costs one node of [`REPAIR_NODES`] for every this many cells of the
/// board, on top of its search's nodes. This pays for setting up the search, which the search
/// itself does not count.
const CELLS_PER_NODE: usize = 40;

/// The boxes that make a Sokoban level unsolvable, and the walls whose removal would make it
/// solvable.
#[derive(Clone)]
pub(super) struct Diagnosis {
    /// The cells of boxes that cannot all reach goals, even with the other boxes removed.
    pub cells: Vec<Spot>,
    /// Whether the search hit its limit, so that a smaller set of boxes may be at fault.
    pub cells_are_cut_short: bool,
    /// The suggested repairs, each a wall to remove. Those that leave the longest solution come
    /// first.
    pub repairs: Vec<Repair>,
    /// Whether some wall got no verdict, so that there may be other repairs.
    pub repairs_are_cut_short: bool,
}

/// A wall whose removal makes an unsolvable level solvable.
#[derive(Clone)]
pub(super) struct Repair {
    pub wall: Spot,
    /// The length of the solution without the wall, in the objective's first quantity (pushes or
    /// moves).
    length: u32,
    /// Whether that solution is proven optimal.
    is_optimal: bool,
}

/// Explains why one puzzle is unsolvable.
pub(super) struct Diagnoser<'a> {
    pub puzzle: &'a Puzzle,
    pub rules: &'a Rules,
    pub pool: &'a MemoryPool,
}

impl Diagnoser<'_> {
    /// Returns sentences that explain the unsolvable puzzle, to be added to its finding's message.
    /// For Sokoban it also returns the diagnosis that they describe, and for curling `None`.
    /// `reason` is the solver's reason for calling the puzzle unsolvable.
    pub fn explain(&self, reason: Reason) -> (String, Option<Diagnosis>) {
        match self.puzzle.game {
            Game::Curling => (self.advice_on_throws(reason), None),
            Game::Push => {
                let diagnosis = self.diagnose();
                (self.describe(&diagnosis), Some(diagnosis))
            }
        }
    }

    /// Returns a meter with a limit of `nodes` and no time limit.
    fn meter(&self, nodes: u64) -> Meter<'_> {
        let limits = Limits {
            time: None,
            nodes: Some(nodes),
        };
        Meter::new(limits, self.pool)
    }

    /// Solves `puzzle` within a limit of `nodes`.
    fn solve(&self, puzzle: &Puzzle, rules: &Rules, aim: Aim, nodes: u64) -> Outcome {
        solve_guarded(puzzle, rules, aim, None, &mut self.meter(nodes)).outcome
    }

    /// Returns a sentence that says whether more throws would solve the curling puzzle.
    fn advice_on_throws(&self, reason: Reason) -> String {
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

    /// Searches for a small set of boxes that by themselves make the level unsolvable, and for
    /// single walls whose removal makes it solvable.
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

    /// Removes one wall at a time, nearest to the first of the `culprits` first, and tries to solve
    /// the level without it.
    ///
    /// Returns at most [`MAX_REPAIRS`] walls whose removal helps, those that leave the longest
    /// solution first. The flag is true if a limit left some wall untried or its search without a
    /// verdict.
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
            let mut nodes = (changed.board.cells.len() / CELLS_PER_NODE) as u64;
            if changed.validate().is_ok() {
                let outcome = self.solve(
                    &changed,
                    self.rules,
                    Aim::Optimum,
                    NODES_PER_REPAIR.min(nodes_left),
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
        repairs.truncate(MAX_REPAIRS);
        (repairs, is_cut_short)
    }

    /// Returns all walls that touch floor, ordered by their distance from `cell`.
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

    /// Returns the diagnosis as sentences for the finding's message.
    fn describe(&self, diagnosis: &Diagnosis) -> String {
        let board = &self.puzzle.board;
        let sealed = push::sealed_goal(board).map(|goal| {
            format!(
                "The goal at {} is walled off.",
                format_spot(board.spot(goal))
            )
        });
        let fault = match &diagnosis.cells[..] {
            &[only] => format!("The box at {} cannot reach a goal.", format_spot(only)),
            cells => {
                let places: Vec<_> = cells
                    .iter()
                    .take(8)
                    .map(|&spot| format_spot(spot))
                    .collect();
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
        let sentences = sentences.chain([self.describe_repairs(diagnosis)]);
        sentences.collect::<Vec<_>>().join(" ")
    }

    /// Returns a sentence that names the walls to remove, or says that none was found.
    fn describe_repairs(&self, diagnosis: &Diagnosis) -> String {
        let repair = |repair: &Repair| {
            let about = if repair.is_optimal { "" } else { "at most " };
            let length = in_units(repair.length, self.rules.unit_of(Game::Push));
            format!("{} ({about}{length})", format_spot(repair.wall))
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

/// Returns the row and column of `spot`, counted from 1.
pub(super) fn one_based(spot: Spot) -> [usize; 2] {
    [spot.row + 1, spot.column + 1]
}

/// Formats `spot` as `[row, column]`, counted from 1.
fn format_spot(spot: Spot) -> String {
    format!("{:?}", one_based(spot))
}

#[cfg(test)]
mod tests;
