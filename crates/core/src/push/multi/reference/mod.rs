//! A reference solver for tests. It lists every position of small levels, with the true distance to
//! either end.
//!
//! The solver shares no code with the searches. Its boxes are a bit mask over the floor, so a level
//! has at most 64 floor cells, but any number of walls.

mod coverage;
mod harness;
mod padding;
mod samples;
mod sizes;
mod tests;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};
use std::sync::OnceLock;

use hashbrown::HashMap;
use strum::EnumCount;

pub(super) use self::coverage::Coverage;
pub(super) use self::harness::{cost_of, in_a_turn, with_shared};
pub(super) use self::padding::Padding;
pub(super) use self::samples::{SAMPLES, drawn_at_every_size};
pub(super) use self::sizes::{SetSize, at_size_of};
use super::position::{Position, Push};
use crate::grid::{Board, Cell, CellSet, Direction, Spot, Words, tile};
use crate::model::Cost;
use crate::push::Objective;
use crate::push::floor::Mode;
use crate::push::textbook::neighbours;

/// A position in the reference solver: the boxes as a bit mask over the level's floor cells, and
/// the player's cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ReferenceState {
    pub boxes: u64,
    pub player: Cell,
}

/// A small level with all of its positions listed, and the true distances that searches are tested
/// against.
pub(super) struct SampleLevel {
    /// The level, with the boxes and the player at the start.
    pub board: Board,
    pub start: ReferenceState,
    /// The place on `board` of the level's top left corner, which padding has moved.
    corner: Spot,
    /// The floor cells in reading order. Bit `i` of a mask stands for the cell at index `i`.
    floor: Vec<Cell>,
    /// For each cell, its bit in a mask, or 0 for a wall.
    bits: Vec<u64>,
    /// For each cell, its neighbour in each direction, or `None` at a wall.
    next: Vec<[Option<Cell>; 4]>,
    /// The fewest pushes that solve each solvable position.
    to_end: BTreeMap<ReferenceState, u32>,
    /// The fewest pushes from the start to each reachable position.
    from_start: BTreeMap<ReferenceState, u32>,
    /// For each objective, the optimal cost from every solvable position. It is computed on first
    /// use.
    optima: [OnceLock<HashMap<ReferenceState, Cost>>; Objective::COUNT],
}

impl SampleLevel {
    /// Returns the sample for `level` within `padding`, with all of its positions listed.
    fn new(level: &Board, padding: Padding) -> Self {
        let mut sample = Self::unexplored(padding.apply(level));
        let explore = |mode, first| sample.explore(mode, first, usize::MAX).unwrap();
        let to_end = explore(Mode::Pull, sample.solved_states());
        sample.from_start = explore(Mode::Push, vec![sample.start]);
        sample.to_end = to_end;
        sample.corner = padding.corner;
        sample
    }

    /// Returns a sample whose positions have not been listed yet. The board must have a player.
    fn unexplored(board: Board) -> Self {
        let is_floor = |&cell: &Cell| board.cells[cell] != tile::WALL;
        let floor: Vec<Cell> = board.all_cells().filter(is_floor).collect();
        assert!(floor.len() <= 64, "the floor must fit in a mask");
        let mut bits = vec![0; board.cells.len()];
        for (index, &cell) in floor.iter().enumerate() {
            bits[cell] = 1 << index;
        }
        Self {
            start: ReferenceState {
                boxes: board.positions(tile::PIECE).map(|cell| bits[cell]).sum(),
                player: board.find(tile::PLAYER).unwrap(),
            },
            corner: Spot { row: 0, column: 0 },
            floor,
            bits,
            next: neighbours(&board),
            board,
            to_end: BTreeMap::new(),
            from_start: BTreeMap::new(),
            optima: Default::default(),
        }
    }

    /// Returns the cell that was in this row and column before the level was padded.
    pub fn cell(&self, row: usize, column: usize) -> Cell {
        self.board.cell(Spot {
            row: self.corner.row + row,
            column: self.corner.column + column,
        })
    }

    /// Returns the bit mask of `cells`, which must be distinct floor cells.
    pub fn mask(&self, cells: impl IntoIterator<Item = Cell>) -> u64 {
        cells.into_iter().map(|cell| self.bits[cell]).sum()
    }

    fn has_box(&self, state: ReferenceState, cell: Cell) -> bool {
        state.boxes & self.bits[cell] != 0
    }

    /// Returns the cells of the boxes of `state`, in reading order.
    pub fn box_cells(&self, state: ReferenceState) -> impl Iterator<Item = Cell> {
        let floor = self.floor.iter().copied();
        floor.filter(move |&cell| self.has_box(state, cell))
    }

    /// Returns the cells that the player can walk to, nearest first.
    pub fn area(&self, state: ReferenceState) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(self.floor.len());
        cells.push(state.player);
        let mut closed = state.boxes | self.bits[state.player];
        let mut next = 0;
        while let Some(&cell) = cells.get(next) {
            for beside in self.next[cell].into_iter().flatten() {
                if closed & self.bits[beside] == 0 {
                    closed |= self.bits[beside];
                    cells.push(beside);
                }
            }
            next += 1;
        }
        cells
    }

    /// Returns `state` with the player on the lowest cell of the player's area.
    pub fn normalised(&self, state: ReferenceState) -> ReferenceState {
        ReferenceState {
            player: self.area(state).into_iter().min().unwrap(),
            ..state
        }
    }

    /// Returns the solved position once for every free cell that the player can stand on.
    fn solved_states(&self) -> Vec<ReferenceState> {
        let boxes = self.mask(self.board.positions(tile::GOAL));
        let is_free = |&cell: &Cell| self.board.cells[cell] & (tile::WALL | tile::GOAL) == 0;
        self.board
            .all_cells()
            .filter(is_free)
            .map(|player| ReferenceState { boxes, player })
            .collect()
    }

    /// Returns the push or pull that the player makes by stepping in direction `way`, and the state
    /// after it. Returns `None` if that step can move no box.
    fn step(
        &self,
        mode: Mode,
        state: ReferenceState,
        way: Direction,
    ) -> Option<(Push, ReferenceState)> {
        let free = |cell: Cell, way: Direction| {
            self.next[cell][way.index()].filter(|&next| !self.has_box(state, next))
        };
        let toward_box = mode.side(way).opposite();
        let from = self.next[state.player][toward_box.index()]
            .filter(|&cell| self.has_box(state, cell))?;
        let (to, player) = match mode {
            Mode::Push => (free(from, way)?, from),
            Mode::Pull => (state.player, free(state.player, way)?),
        };
        Some((
            Push::new(from, way),
            ReferenceState {
                boxes: state.boxes ^ self.bits[from] ^ self.bits[to],
                player,
            },
        ))
    }

    /// Returns every legal push or pull, with the normalised position after it.
    pub fn moves(&self, mode: Mode, state: ReferenceState) -> Vec<(Push, ReferenceState)> {
        let from_cell = |player| {
            Direction::ALL.map(|way| self.step(mode, ReferenceState { player, ..state }, way))
        };
        let moves = self.area(state).into_iter().flat_map(from_cell).flatten();
        moves
            .map(|(push, after)| (push, self.normalised(after)))
            .collect()
    }

    /// Returns every position that `mode` reaches from `first`, with its distance in pushes or
    /// pulls. Returns `None` if there are more than `most`.
    fn explore(
        &self,
        mode: Mode,
        first: Vec<ReferenceState>,
        most: usize,
    ) -> Option<BTreeMap<ReferenceState, u32>> {
        let mut distances: BTreeMap<_, _> = first
            .into_iter()
            .map(|state| (self.normalised(state), 0))
            .collect();
        let mut queue: VecDeque<_> = distances
            .iter()
            .map(|(&state, &far)| (state, far))
            .collect();
        while let Some((state, far)) = queue.pop_front() {
            for (_, after) in self.moves(mode, state) {
                distances.entry(after).or_insert_with(|| {
                    queue.push_back((after, far + 1));
                    far + 1
                });
            }
            if distances.len() > most {
                return None;
            }
        }
        Some(distances)
    }

    /// Returns every position that pushing from the start or pulling from the end reaches.
    pub fn states(&self) -> impl Iterator<Item = ReferenceState> {
        let only_reached = self
            .from_start
            .keys()
            .filter(|state| !self.to_end.contains_key(state));
        self.to_end.keys().chain(only_reached).copied()
    }

    /// Returns up to about `count` positions that are not yet solved, evenly spread over all of
    /// them.
    pub fn some_states(&self, count: usize) -> impl Iterator<Item = ReferenceState> {
        let stride = (self.to_end.len() + self.from_start.len()) / count + 1;
        self.states()
            .filter(|state| self.to_end.get(state) != Some(&0))
            .step_by(stride)
    }

    /// Returns the fewest pushes from `state` to the end, or the fewest pulls to the start. Returns
    /// `None` if there is no way.
    pub fn distance(&self, mode: Mode, state: ReferenceState) -> Option<u32> {
        let distances = if mode == Mode::Push {
            &self.to_end
        } else {
            &self.from_start
        };
        distances.get(&state).copied()
    }

    /// Returns the optimal cost of solving `state` under `objective`, or `None` if it is
    /// unsolvable.
    pub fn optimum(&self, objective: Objective, state: ReferenceState) -> Option<Cost> {
        let costs = || self.costs(|pushes, moves| objective.cost(pushes, moves));
        self.optima[objective as usize]
            .get_or_init(costs)
            .get(&state)
            .copied()
    }

    /// Returns the least cost of solving each solvable position, for every cell of the player.
    /// `cost` turns a number of pushes and a number of moves into a cost.
    pub fn costs(&self, cost: impl Fn(u32, u32) -> Cost) -> HashMap<ReferenceState, Cost> {
        let mut costs = HashMap::new();
        let solved = self.solved_states().into_iter();
        let mut open: BinaryHeap<_> = solved
            .map(|state| Reverse((cost(0, 0), 0, 0, state)))
            .collect();
        while let Some(Reverse((least, pushes, moves, state))) = open.pop() {
            if costs.try_insert(state, least).is_err() {
                continue;
            }
            for way in Direction::ALL {
                let walk =
                    self.next[state.player][way.index()].filter(|&cell| !self.has_box(state, cell));
                let walk = walk.map(|player| (pushes, ReferenceState { player, ..state }));
                let pull = self
                    .step(Mode::Pull, state, way)
                    .map(|(_, before)| (pushes + 1, before));
                for (pushes, before) in walk.into_iter().chain(pull) {
                    if !costs.contains_key(&before) {
                        open.push(Reverse((
                            cost(pushes, moves + 1),
                            pushes,
                            moves + 1,
                            before,
                        )));
                    }
                }
            }
        }
        costs
    }

    /// Returns the level that begins with this position.
    pub fn board_at(&self, state: ReferenceState) -> Board {
        let mut board = self.board.clone();
        board
            .cells
            .iter_mut()
            .for_each(|tile| *tile &= tile::WALL | tile::GOAL);
        self.box_cells(state)
            .for_each(|cell| board.cells[cell] |= tile::PIECE);
        board.cells[state.player] |= tile::PLAYER;
        board
    }

    /// Converts `state` to the searches' own type of position.
    pub fn position<W: Words>(&self, state: ReferenceState) -> Position<W> {
        let size = self.board.cells.len();
        Position {
            boxes: CellSet::of(size, self.box_cells(state)),
            reach: CellSet::of(size, self.area(state)),
        }
    }
}
