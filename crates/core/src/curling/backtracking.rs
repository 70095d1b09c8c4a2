//! Iterative deepening on any board. It is slower than A*, but stores only the line of throws that
//! it is trying.

use super::rink::{Rink, ThrowEnd};
use crate::grid::{Direction, tile};
use crate::search::{Meter, Obstacle, Stop, Verdict, Work};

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
}

impl Backtracking {
    /// Creates a search whose first round allows `lower_bound` throws.
    pub fn new(lower_bound: u32) -> Self {
        Self {
            depth: lower_bound,
            line: Vec::new(),
            next: 0,
            was_cut: false,
        }
    }

    /// Searches until it finds an optimal solution, proves that there is none, or reaches a limit.
    /// After a limit, another call resumes the search.
    pub fn run(&mut self, rink: &mut Rink, meter: &mut Meter) -> Verdict {
        while rink.rules.max_throws.is_none_or(|most| self.depth <= most) {
            meter.publish_bound(self.depth);
            match self.finish_round(rink, meter) {
                Ok(Some(throws)) => return Verdict::Optimal(throws),
                Err(stop) => return Verdict::stopped(stop, self.depth),
                Ok(None) if !self.was_cut => return Verdict::Impossible(Obstacle::NoRoute),
                Ok(None) => *self = Self::new(self.depth + 1),
            }
        }
        Verdict::Impossible(Obstacle::OverMaxThrows)
    }

    /// Tries the remaining sequences of at most `self.depth` throws. Returns the first sequence
    /// that wins, or `None` if none does.
    fn finish_round(
        &mut self,
        rink: &mut Rink,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Direction>>, Stop> {
        loop {
            if let Some(&direction) = Direction::ALL.get(self.next) {
                meter.spend(Work::NODE / 4)?;
                self.next += 1;
                if self.try_throw(direction, rink) {
                    let throws = self.line.iter().map(|&(throw, _)| throw);
                    return Ok(Some(throws.chain([direction]).collect()));
                }
            } else if let Some((direction, landing)) = self.line.pop() {
                self.next = direction.index() + 1;
                if let Some(block) = landing.broken {
                    rink.board.cells[block] = tile::WALL;
                }
            } else {
                return Ok(None);
            }
        }
    }

    /// Tries a throw in `direction` after the throws in `self.line`, and returns true if it wins
    /// within `self.depth` throws. A throw that does not win is appended to `self.line` if it is
    /// legal and might still lead to such a win.
    #[inline]
    fn try_throw(&mut self, direction: Direction, rink: &mut Rink) -> bool {
        let from = self.line.last().map_or(rink.start, |(_, last)| last.stone);
        let Some(landing) = rink.throw(from, direction, |_| false) else {
            return false;
        };
        let left = rink.bound(landing.stone);
        if self.line.len() as u32 + 1 + left > self.depth {
            self.was_cut = true;
            return false;
        }
        if left > 0 {
            self.line.push((direction, landing));
            self.next = 0;
            if let Some(block) = landing.broken {
                rink.board.cells[block] = tile::FLOOR;
            }
        }
        left == 0
    }
}
