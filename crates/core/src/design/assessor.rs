//! Solves and rates the levels of a chain, ranks them, and counts that work.

use std::cmp::Reverse;

use super::order::{Miss, Order};
use crate::game::{Outcome, Puzzle, solve_guarded};
use crate::grid::Board;
use crate::push::{StartLimits, farthest_start};
use crate::rng::SeededRng;
use crate::search::{Aim, Limits, MemoryPool, Meter};

/// The limits of the search for a level's optimum. A level that needs more is dropped.
const SEARCH_LIMITS: Limits = Limits {
    time: None,
    nodes: Some(200_000),
};
/// The most nodes that the table of all of a room's positions may be expected to take.
const TABLE_NODES: u64 = 8_000;

/// The work of one node, in units of about a microsecond.
const WORK_PER_NODE: u64 = 2;

/// The pushes or throws that count as much as one push, throw or point by which a level is below
/// the order. Counting turns, changes of box or the detour too gave no better levels.
const LENGTH_PER_SHORTFALL: i64 = 4;
/// A changed level is dropped unseen if it is shorter than this percentage of the level before.
const MIN_LENGTH_PERCENT: u64 = 90;

/// A solved level of a chain.
#[derive(Clone)]
pub(super) struct Draft {
    pub puzzle: Puzzle,
    pub outcome: Outcome,
    pub miss: Miss,
}

impl Draft {
    /// Returns a key that is greater for a better draft.
    pub fn rank(&self) -> impl Ord + use<> {
        let tenths = 10 * i64::from(self.outcome.lower_bound);
        let value = tenths - LENGTH_PER_SHORTFALL * i64::from(self.miss.below);
        (Reverse(self.miss.above), self.miss.is_a_hit(), value)
    }

    /// Returns true if a level of this `length` is worth the work of comparing it with this one.
    pub fn may_lose_to(&self, length: u32) -> bool {
        let least = u64::from(self.outcome.lower_bound) * MIN_LENGTH_PERCENT / 100;
        self.miss.above > 0 || u64::from(length) >= least
    }
}

/// Judges levels against an order.
pub(super) struct Assessor<'a> {
    pub order: &'a Order,
    pub pool: &'a MemoryPool,
    /// The work so far, in units of about a microsecond.
    pub work: u64,
}

impl Assessor<'_> {
    /// Returns the draft of a valid level, or `None` unless it is proven to take some moves. If it
    /// seems too short to beat a `rival`, it is dropped before the costly rating.
    pub fn assess(&mut self, puzzle: Puzzle, rival: Option<&Draft>) -> Option<Draft> {
        let rules = &self.order.rules;
        let meter = &mut Meter::new(SEARCH_LIMITS, self.pool);
        let mut outcome = solve_guarded(&puzzle, rules, Aim::Optimum, None, meter).outcome;
        self.count_nodes(outcome.nodes);
        let length = outcome.optimal().filter(|&length| length > 0)?;
        if rival.is_some_and(|rival| !rival.may_lose_to(length)) {
            return None;
        }
        if self.order.difficulty.is_some() {
            let meter = &mut Meter::new(Limits::default(), self.pool);
            puzzle.rate_with(rules, &mut outcome, meter);
            // Rating repeats the search on a meter of its own.
            self.count_nodes(outcome.nodes);
            self.work += WORK_PER_NODE * meter.nodes(None);
        }
        Some(Draft {
            miss: self.order.miss(&outcome)?,
            puzzle,
            outcome,
        })
    }

    /// Returns the best start in a `room` of push with its pushes, or `None` if the room has too
    /// many positions to list.
    pub fn best_start(&mut self, room: &Board, rng: &mut SeededRng) -> Option<(Board, u32)> {
        let limits = StartLimits {
            max_pushes: self.order.max_length(),
            allows_player_on_goal: self.order.shape.is_walled(),
            max_nodes: TABLE_NODES,
        };
        let meter = &mut Meter::new(Limits::default(), self.pool);
        let start = farthest_start(room, limits, rng, meter);
        self.work += WORK_PER_NODE * meter.nodes(None);
        start
    }

    /// Counts the nodes of a search. Those of curling and of one box are far quicker.
    pub fn count_nodes(&mut self, nodes: u64) {
        self.work += match self.order.shape.is_walled() {
            true => WORK_PER_NODE * nodes,
            false => nodes / 20,
        };
    }
}
