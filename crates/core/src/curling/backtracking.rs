//! Iterative deepening on any board. It is slower than A*, but stores only the line of throws that
//! it is trying.

use super::rink::{Rink, ThrowEnd};
use super::stages::SolutionsWanted;
use crate::grid::{Direction, tile};
use crate::search::{Meter, Obstacle, SearchStats, Stop, Verdict, Work};

/// The state of an iterative deepening search, which can stop and resume at any throw.
pub(super) struct Backtracking {
    /// How many throws this round of the deepening allows. No solution has fewer.
    depth: u32,
    /// The throws being tried, in order. The blocks that they break have been removed from the
    /// board.
    line: Vec<(Direction, ThrowEnd)>,
    /// The index of the next direction to try from the end of `line`.
    next: usize,
    /// Whether this round pruned a branch that might have won with more throws.
    was_cut: bool,
    first_solution: Option<Vec<Direction>>,
    /// How many solutions this round has found.
    solutions: u32,
}

impl Backtracking {
    /// Creates a search whose first round allows `lower_bound` throws.
    pub fn new(lower_bound: u32) -> Self {
        Self {
            depth: lower_bound,
            line: Vec::new(),
            next: 0,
            was_cut: false,
            first_solution: None,
            solutions: 0,
        }
    }

    /// Searches until there is a proof or a limit is reached. After an open verdict, another call
    /// resumes the search.
    pub fn run(
        &mut self,
        rink: &mut Rink,
        wanted: SolutionsWanted,
        stats: &mut SearchStats,
        meter: &mut Meter,
    ) -> Verdict {
        while rink.rules.max_throws.is_none_or(|most| self.depth <= most) {
            meter.publish_bound(self.depth);
            let ended = self.finish_round(rink, wanted, *stats, meter);
            if let Some(throws) = self.first_solution.take() {
                let is_counted = wanted == SolutionsWanted::All && ended.is_ok();
                stats.optimal_solutions = is_counted.then_some(self.solutions);
                return Verdict::Optimal(throws);
            } else if let Err(stop) = ended {
                return Verdict::stopped(stop, self.depth);
            } else if !self.was_cut {
                return Verdict::Impossible(Obstacle::NoRoute);
            }
            *self = Self::new(self.depth + 1);
        }
        Verdict::Impossible(Obstacle::OverMaxThrows)
    }

    /// Tries the remaining lines of throws at the present depth. It stops at the first solution
    /// unless all are to be counted.
    fn finish_round(
        &mut self,
        rink: &mut Rink,
        wanted: SolutionsWanted,
        stats: SearchStats,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        while wanted == SolutionsWanted::All || self.solutions == 0 {
            if let Some(&direction) = Direction::ALL.get(self.next) {
                meter.spend(Work::NODE / 4)?;
                self.next += 1;
                let had_a_solution = self.first_solution.is_some();
                self.try_throw(direction, rink);
                if !had_a_solution && let Some(throws) = &self.first_solution {
                    meter.publish_solution(throws.iter().copied(), stats);
                }
            } else if let Some((direction, landing)) = self.line.pop() {
                self.next = direction.index() + 1;
                if let Some(block) = landing.broken {
                    rink.board.cells[block] = tile::WALL;
                }
            } else {
                break;
            }
        }
        Ok(())
    }

    /// Tries a throw from the end of `line`. It records a win, prunes the throw if it cannot win
    /// within the depth, or else appends it to `line`.
    #[inline]
    fn try_throw(&mut self, direction: Direction, rink: &mut Rink) {
        let from = self.line.last().map_or(rink.start, |(_, last)| last.stone);
        let Some(landing) = rink.throw(from, direction, |_| false) else {
            return;
        };
        let left = rink.bound(landing.stone);
        if self.line.len() as u32 + 1 + left > self.depth {
            self.was_cut = true;
        } else if left == 0 {
            self.solutions = self.solutions.saturating_add(1);
            let throws = self.line.iter().map(|&(throw, _)| throw);
            self.first_solution
                .get_or_insert_with(|| throws.chain([direction]).collect());
        } else {
            self.line.push((direction, landing));
            self.next = 0;
            if let Some(block) = landing.broken {
                rink.board.cells[block] = tile::FLOOR;
            }
        }
    }
}
