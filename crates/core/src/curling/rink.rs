//! A board of any size under any rules, with a lower bound on the throws from each cell.

use super::{Blocks, CurlingRules, Edge};
use crate::grid::{Board, Cell, Direction, tile};
use crate::search::{Meter, Stop, Work};

/// The bound of a cell from which the goal cannot be reached.
pub(super) const UNREACHABLE: u32 = u32::MAX;
/// Marks the ring around the board.
const OUTSIDE: u8 = 16;
/// Sweeping the lines through one cell.
const WORK_PER_SWEPT_CELL: Work = Work::ticks(40);

pub(super) struct Rink {
    pub board: Board,
    pub rules: CurlingRules,
    pub start: Cell,
    bounds: Vec<u32>,
}

/// How a throw ends.
#[derive(Clone, Copy)]
pub(super) struct ThrowEnd {
    pub stone: Cell,
    pub broken: Option<Cell>,
}

impl Rink {
    /// Nothing if the bound shows that there is no solution.
    pub fn new(
        board: &Board,
        rules: CurlingRules,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        // For the caller's canonical copy too.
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
        rink.bounds = rink.relaxed_throws(meter)?;
        Ok(Some(rink).filter(|rink| rink.bound(rink.start) != UNREACHABLE))
    }

    /// It is 0 on the goal alone.
    #[inline]
    pub fn bound(&self, cell: Cell) -> u32 {
        self.bounds[cell]
    }

    fn stops_stone(&self, cell: Cell) -> bool {
        self.board.cells[cell] == tile::WALL
            || (self.board.cells[cell] == OUTSIDE && self.rules.edge == Edge::Wall)
    }

    /// Each cell's throws to the goal if the stone could pass blocks and stop before any of them
    /// (see `relaxed`).
    fn relaxed_throws(&self, meter: &mut Meter) -> Result<Vec<u32>, Stop> {
        let goal = self.board.find(tile::GOAL).expect("the board is valid");
        let mut throws = meter.filled(UNREACHABLE, self.board.cells.len())?;
        // The ways in which each cell has been swept, so that no line is swept twice in one
        // direction.
        let mut swept = meter.filled(0u8, throws.len())?;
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

    /// Nothing if the throw is refused, or the game is then lost.
    #[inline]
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
