//! A curling board prepared for the searches that handle any size and any rules.

use super::relaxed::{self, SIDE};
use super::{Blocks, CurlingRules, Edge};
use crate::grid::{Board, Cell, Direction, tile};
use crate::search::{Meter, Stop, Work};

/// The lower bound of a cell from which the goal cannot be reached.
pub(super) const UNREACHABLE: u32 = u32::MAX;
/// The tile of the ring of cells that is added around the board.
const OUTSIDE: u8 = 16;
/// The work of scanning the row and the column through one cell while computing the bounds.
const WORK_PER_SWEPT_CELL: Work = Work::ticks(40);

/// A curling board and its rules, with a lower bound on the throws from each cell to the goal.
pub(super) struct Rink {
    /// The board, inside a ring of [`OUTSIDE`] cells.
    pub board: Board,
    pub rules: CurlingRules,
    /// The stone's starting cell in `board`.
    pub start: Cell,
    /// For each cell, a lower bound on the throws to the goal, or [`UNREACHABLE`].
    bounds: Vec<u32>,
}

/// The result of a legal throw.
#[derive(Clone, Copy)]
pub(super) struct ThrowEnd {
    /// The cell where the stone stops.
    pub stone: Cell,
    /// The block that the throw breaks, if any.
    pub broken: Option<Cell>,
}

impl Rink {
    /// Prepares a valid board for searching. Returns `None` if the lower bound already shows that
    /// there is no solution.
    pub fn new(
        board: &Board,
        rules: CurlingRules,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        // The charge covers this copy of the board and the caller's canonical copy.
        meter.charge(2 * board.cells.len())?;
        let mut ringed = board.walled();
        let last_row = ringed.height - 1;
        for (row, cells) in ringed.cells.chunks_mut(ringed.width).enumerate() {
            if row == 0 || row == last_row {
                cells.fill(OUTSIDE);
            }
            cells[0] = OUTSIDE;
            cells[board.width + 1] = OUTSIDE;
        }
        let mut rink = Self {
            start: ringed.find(tile::PIECE).expect("the board is valid"),
            board: ringed,
            rules,
            bounds: Vec::new(),
        };
        rink.bounds = if board.width.max(board.height) <= SIDE && rules.edge == Edge::Open {
            rink.relaxed_throws_by_masks(board, meter)?
        } else {
            rink.relaxed_throws(meter)?
        };
        Ok(Some(rink).filter(|rink| rink.bound(rink.start) != UNREACHABLE))
    }

    /// Returns a lower bound on the throws from `cell` to the goal. It is 0 only for the goal
    /// itself. [`UNREACHABLE`] means that the goal is proven to be out of reach.
    #[inline]
    pub fn bound(&self, cell: Cell) -> u32 {
        self.bounds[cell]
    }

    /// Returns true if `cell` is a block, or is off the board while the edge acts as a wall.
    fn stops_stone(&self, cell: Cell) -> bool {
        self.board.cells[cell] == tile::WALL
            || (self.board.cells[cell] == OUTSIDE && self.rules.edge == Edge::Wall)
    }

    /// Returns, for each cell, the fewest throws to the goal if the stone could pass through blocks
    /// and stop before any of them, or [`UNREACHABLE`] if even that cannot win. The `relaxed`
    /// module says why that is a lower bound.
    pub(super) fn relaxed_throws(&self, meter: &mut Meter) -> Result<Vec<u32>, Stop> {
        let goal = self.board.find(tile::GOAL).expect("the board is valid");
        let mut throws = meter.filled_vec(UNREACHABLE, self.board.cells.len())?;
        // This holds the directions in which each cell has been swept, so that no line is swept
        // twice in one direction.
        let mut swept = meter.filled_vec(0u8, throws.len())?;
        let mut queue = Vec::new();
        meter.push(&mut queue, goal)?;
        throws[goal] = 0;
        let mut next = 0;
        while let Some(rest) = queue.get(next).copied() {
            meter.spend(WORK_PER_SWEPT_CELL)?;
            next += 1;
            for direction in Direction::ALL {
                let step = direction.offset(self.board.width);
                if rest != goal && !self.stops_stone(rest.offset(step)) {
                    continue;
                }
                let mut from = rest.offset(-step);
                while self.board.cells[from] != OUTSIDE && swept[from] & direction.bit() == 0 {
                    swept[from] |= direction.bit();
                    if throws[from] == UNREACHABLE {
                        throws[from] = throws[rest] + 1;
                        meter.push(&mut queue, from)?;
                    }
                    from = from.offset(-step);
                }
            }
        }
        meter.release(swept);
        meter.release(queue);
        Ok(throws)
    }

    /// Returns the same as [`relaxed_throws`](Self::relaxed_throws), in a tenth of the time, by
    /// using bit masks. `board` is the rink's board without the ring of cells added around it. Its
    /// sides must be at most [`SIDE`], and the rules must let the stone slide off the edge.
    fn relaxed_throws_by_masks(&self, board: &Board, meter: &mut Meter) -> Result<Vec<u32>, Stop> {
        let goal = board.spot(board.find(tile::GOAL).expect("the board is valid"));
        let goal_place = (goal.column as u32, goal.row as u32);
        let layers = relaxed::loose(&relaxed::blocks_of(board), board.height, goal_place);
        let mut throws = meter.filled_vec(UNREACHABLE, self.board.cells.len())?;
        for (row, ringed) in throws
            .chunks_mut(self.board.width)
            .skip(1)
            .enumerate()
            .take(board.height)
        {
            let cells = &mut ringed[1..=board.width];
            for (count, pair) in (1..).zip(layers.windows(2)) {
                let mut new = (pair[1][row] & !pair[0][row]) & u32::MAX >> (SIDE - board.width);
                while new != 0 {
                    cells[new.trailing_zeros() as usize] = count;
                    new &= new - 1;
                }
            }
        }
        throws[(goal.row + 1) * self.board.width + goal.column + 1] = 0;
        Ok(throws)
    }

    /// Returns the result of throwing the stone from `from`, ignoring the blocks for which
    /// `is_broken` is true. Returns `None` if the throw is not allowed, loses the stone, or leaves
    /// it where it cannot reach the goal.
    #[inline(always)]
    pub fn throw(
        &self,
        from: Cell,
        direction: Direction,
        is_broken: impl Fn(Cell) -> bool,
    ) -> Option<ThrowEnd> {
        let step = direction.offset(self.board.width);
        let mut stone = from;
        let mut broken = None;
        while self.board.cells[stone] != tile::GOAL {
            let ahead = stone.offset(step);
            match self.board.cells[ahead] {
                OUTSIDE if self.rules.edge == Edge::Open => return None,
                OUTSIDE => break,
                tile::WALL if !is_broken(ahead) => {
                    broken = Some(ahead).filter(|_| self.rules.blocks == Blocks::Break);
                    break;
                }
                _ => stone = ahead,
            }
        }
        (stone != from && self.bound(stone) != UNREACHABLE).then_some(ThrowEnd { stone, broken })
    }
}
