//! The fast path for the contest's rules: iterative deepening over bit masks.

use super::relaxed::{self, Masks, SIDE, contains, transposed};
use super::stages::CurlingTask;
use super::{Blocks, CurlingRules, Edge};
use crate::grid::{Board, Direction, tile};
use crate::search::{Meter, Obstacle, Stop, Verdict, Work};

/// The most throws that iterative deepening tries. Beyond this depth, searching positions
/// repeatedly costs more than storing them as A* does.
pub(super) const MAX_DEPTH: u32 = 24;
/// The depth, in throws, from which the better but costlier lower bound is used. Shallower searches
/// end before computing it has paid off.
const TIGHT_FROM_DEPTH: u32 = 7;

/// Returns true if iterative deepening over bit masks can handle the level: the board fits in the
/// masks, blocks break, and the stone can slide off the edge.
pub(super) fn applies(board: &Board, rules: CurlingRules) -> bool {
    board.width.max(board.height) <= SIDE
        && rules.blocks == Blocks::Break
        && rules.edge == Edge::Open
}

/// The sequence of throws being tried, stored backward: entry `k` is the throw made when `k` throws
/// were left. Entry 0 is unused.
type Line = [Direction; MAX_DEPTH as usize + 1];

/// The point from which iterative deepening starts, or resumes after a limit.
#[derive(Clone, Copy)]
pub(super) struct ResumePoint {
    /// How many throws the round allows.
    depth: u32,
    /// The throws that lead to the position where the search stopped.
    line: Line,
    /// How many throws were left in that position, or `u32::MAX` if the round has not begun.
    left: u32,
    /// Whether the round had already pruned a branch that might have won with more throws.
    was_cut: bool,
}

impl ResumePoint {
    /// Returns the start of the round that allows `depth` throws.
    pub fn at_depth(depth: u32) -> Self {
        Self {
            depth,
            line: [Direction::Up; _],
            left: u32::MAX,
            was_cut: false,
        }
    }
}

/// Runs iterative deepening from `resume_point`, and returns its verdict. If a limit stops the
/// search, `resume_point` is set to where it stopped.
///
/// Returns `None` if nothing is decided within [`MAX_DEPTH`] throws and the rules allow more.
pub(super) fn search(
    task: CurlingTask,
    resume_point: &mut ResumePoint,
    meter: &mut Meter,
) -> Option<Verdict> {
    let board = task.board;
    let place = |flag| {
        let spot = board.spot(board.find(flag).expect("the board is valid"));
        (spot.column as u32, spot.row as u32)
    };
    let start = place(tile::PIECE);
    let goal = place(tile::GOAL);
    let mut rows = relaxed::blocks_of(board);
    let blocks = rows;
    let loose_bound = relaxed::loose(&rows, board.height, goal);
    let Some(first_bound) = loose_bound.iter().position(|cells| contains(cells, start)) else {
        return Some(Verdict::Impossible(Obstacle::NoRoute));
    };

    // The goal ends a slide just as a block does.
    rows[goal.1 as usize] |= 1 << goal.0;
    let mut search = Deepening {
        columns: transposed(&rows),
        rows,
        goal,
        loose_bound: &loose_bound,
        guards: [0; SIDE],
        was_cut: true,
        line: resume_point.line,
        left_when_stopped: resume_point.left,
        has_won: false,
        meter,
    };
    let max_throws = task.rules.max_throws.unwrap_or(u32::MAX);
    let mut tight = Vec::new();
    for depth in resume_point.depth.max(first_bound as u32)..=max_throws {
        if depth > MAX_DEPTH {
            return None;
        }
        search.meter.publish_bound(depth);
        let is_resumed = depth == resume_point.depth;
        search.was_cut = is_resumed && resume_point.was_cut;
        if depth >= TIGHT_FROM_DEPTH && tight.is_empty() {
            (tight, search.guards) = relaxed::tight(&blocks, board.height, goal, &loose_bound);
        }
        let bound = if tight.is_empty() {
            &loose_bound
        } else {
            &tight
        };
        let ended = if is_resumed {
            search.descend::<true>(start, depth, bound)
        } else {
            search.descend::<false>(start, depth, bound)
        };
        match ended {
            // No earlier round had a solution, so this one is optimal.
            Ok(()) if search.has_won => {
                return Some(Verdict::Optimal(throws_of(&search.line, depth).collect()));
            }
            Err(stop) => {
                *resume_point = ResumePoint {
                    depth,
                    line: search.line,
                    left: search.left_when_stopped,
                    was_cut: search.was_cut,
                };
                return Some(Verdict::stopped(stop, depth));
            }
            Ok(()) if !search.was_cut => break,
            Ok(()) => {}
        }
    }
    let obstacle = if search.was_cut {
        Obstacle::OverMaxThrows
    } else {
        Obstacle::NoRoute
    };
    Some(Verdict::Impossible(obstacle))
}

/// Returns the throws of a `line` that is `depth` long, in playing order.
fn throws_of(line: &Line, depth: u32) -> impl Iterator<Item = Direction> {
    line[1..=depth as usize].iter().rev().copied()
}

/// The working state of one depth-first search over bit masks.
struct Deepening<'a, 'm> {
    /// The cells that stop a slide, by row: the unbroken blocks and the goal.
    rows: Masks,
    /// The same cells as `rows`, by column.
    columns: Masks,
    /// The goal's column and row.
    goal: (u32, u32),
    /// The lower bound that holds whichever blocks have been broken. Entry `k` holds the cells from
    /// which `k` throws might win.
    loose_bound: &'a [Masks],
    /// The nearest block on each side of the goal. Once one of them is broken, only `loose_bound`
    /// holds.
    guards: Masks,
    /// Whether this round pruned a branch that might have won with more throws. If it did not, no
    /// deeper round can succeed.
    was_cut: bool,
    line: Line,
    /// How many throws were left in the position where a limit stopped the search.
    left_when_stopped: u32,
    /// Whether `line` reaches the goal.
    has_won: bool,
    meter: &'a mut Meter<'m>,
}

impl Deepening<'_, '_> {
    /// Looks for a way to win from column `x` and row `y` within `left` throws. If there is one, it
    /// sets `self.has_won` and leaves the throws in `self.line`.
    ///
    /// It prunes by `bound`, whose entry `k` holds the cells from which `k` throws might win. If
    /// `RESUMES` is true, it goes straight down `self.line` to where the search was paused, and
    /// skips the sequences of throws that were tried before.
    fn descend<const RESUMES: bool>(
        &mut self,
        (x, y): (u32, u32),
        left: u32,
        bound: &[Masks],
    ) -> Result<(), Stop> {
        let resumed = (RESUMES && left > self.left_when_stopped).then(|| self.line[left as usize]);
        if resumed.is_none() {
            self.meter
                .spend(Work::NODE)
                .inspect_err(|_| self.left_when_stopped = left)?;
        }
        let row = u64::from(self.rows[y as usize % SIDE]);
        let column = u64::from(self.columns[x as usize % SIDE]);
        // If a row or column has no further block, these scans return a coordinate off the board.
        let before =
            |line: u64, at: u32| ((line & ((1 << at) - 1)) << 1 | 1).ilog2().wrapping_sub(1);
        let after = |line: u64, at: u32| (line >> at << at).trailing_zeros();
        let up = before(column, y);
        let right = after(row, x);
        let down = after(column, y);
        let back = before(row, x);
        let hits = [(x, up), (right, y), (x, down), (back, y)];
        let rests = [
            (x, up.wrapping_add(1)),
            (right - 1, y),
            (x, down - 1),
            (back.wrapping_add(1), y),
        ];

        if (x == self.goal.0 || y == self.goal.1)
            && let Some(winning) = hits.iter().position(|&hit| hit == self.goal)
        {
            self.line[left as usize] = Direction::from_index(winning);
            self.has_won = true;
            return Ok(());
        }

        let near = &bound[bound.len().min(left as usize) - 1];
        let hopeful = &self.loose_bound[self.loose_bound.len() - 1];
        let mut legal = 0;
        let mut promising = 0;
        for index in 0..4 {
            let is_legal =
                ((hits[index].0 | hits[index].1) < SIDE as u32) & (rests[index] != (x, y));
            legal |= u8::from(is_legal) << index;
            promising |= u8::from(is_legal & contains(near, rests[index])) << index;
        }
        if !self.was_cut {
            self.was_cut = Direction::among(legal & !promising)
                .any(|throw| contains(hopeful, rests[throw.index()]));
        }

        let done = resumed.map_or(0, |throw| throw.bit() - 1);
        for throw in Direction::among(promising & !done) {
            self.toggle(hits[throw.index()]);
            let bound = if contains(&self.guards, hits[throw.index()]) {
                self.loose_bound
            } else {
                bound
            };
            self.line[left as usize] = throw;
            if resumed == Some(throw) {
                self.descend::<true>(rests[throw.index()], left - 1, bound)?;
            } else {
                self.descend::<false>(rests[throw.index()], left - 1, bound)?;
            }
            self.toggle(hits[throw.index()]);
            if self.has_won {
                break;
            }
        }
        Ok(())
    }

    /// Removes the block in column `x` and row `y`, or puts it back.
    #[inline(always)]
    fn toggle(&mut self, (x, y): (u32, u32)) {
        self.rows[y as usize % SIDE] ^= 1 << x;
        self.columns[x as usize % SIDE] ^= 1 << y;
    }
}
