//! A reference solver for tests. It lists every position of small levels, with the true distance to
//! either end.
//!
//! Nothing here shares code with the searches. Boxes are a bit mask, so a board has at most 64
//! cells.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};
use std::sync::{LazyLock, OnceLock};

use hashbrown::HashMap;
use strum::EnumCount;

use super::position::{Position, Push};
use super::pruning::Finds;
use super::room::{FloorPlan, Room};
use super::search::Turn;
use super::shared::Shared;
use crate::grid::{Board, Cell, CellSet, Direction, Words, tile};
use crate::model::Cost;
use crate::push::floor::Mode;
use crate::push::textbook::neighbours;
use crate::push::{Objective, replay};
use crate::rng::SeededRng;
use crate::search::{Limits, Meter};
use crate::testing::{drawn_board, rng, with_meter};

/// The most positions that a random sample may have in either direction. Larger levels are skipped.
const MAX_POSITIONS: usize = 6000;

/// The random solvable levels that tests run on. They are small and have corridors, and in half of
/// them the goals lie together.
pub(super) static SAMPLES: LazyLock<Vec<SampleLevel>> = LazyLock::new(|| {
    let levels = (0..).filter_map(|stream| SampleLevel::random(&mut rng(stream)));
    levels.take(160).collect()
});

/// A position in the reference solver: the boxes as a bit mask of cells, and the player's cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ReferenceState {
    pub boxes: u64,
    pub player: Cell,
}

impl ReferenceState {
    fn has_box(self, cell: Cell) -> bool {
        self.boxes & bit(cell) != 0
    }

    pub fn box_cells(self) -> impl Iterator<Item = Cell> {
        (0..64)
            .map(Cell::new)
            .filter(move |&cell| self.has_box(cell))
    }
}

/// Returns the bit of `cell` in a mask of boxes.
fn bit(cell: Cell) -> u64 {
    1 << cell.index()
}

/// A small level with all of its positions listed, and the true distances that searches are tested
/// against.
pub(super) struct SampleLevel {
    /// The level, with the boxes and the player at the start.
    pub board: Board,
    pub start: ReferenceState,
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
    /// Returns a random solvable level, or `None` if the one drawn is too small, too large or too
    /// easy.
    fn random(rng: &mut SeededRng) -> Option<Self> {
        let mut board = Board::filled(rng.among(&(4..=6)), rng.among(&(5..=8)), tile::FLOOR);
        let density = rng.among(&(10..=35));
        for tile in &mut board.cells {
            *tile = if rng.below(100) < density {
                tile::WALL
            } else {
                tile::FLOOR
            };
        }
        let seed = Cell::new(rng.below(board.cells.len()));
        board.cells[seed] = tile::FLOOR;
        let mut sample = Self::unexplored(
            board,
            ReferenceState {
                boxes: 0,
                player: seed,
            },
        );
        let mut floor = sample.area(sample.start);
        let count = rng.among(&(2..=6));
        if floor.len() < 2 * count + 6 {
            return None;
        }
        sample.board.cells.fill(tile::WALL);
        floor
            .iter()
            .for_each(|&cell| sample.board.cells[cell] = tile::FLOOR);
        let spread = if rng.below(2) == 0 {
            count + 1
        } else {
            floor.len()
        };
        for &goal in rng.draw(&mut floor[..spread], count) {
            sample.board.cells[goal] = tile::GOAL;
        }

        sample.to_end = sample.explore(Mode::Pull, sample.solved_states(), MAX_POSITIONS)?;
        let mut solvable: Vec<_> = sample
            .to_end
            .iter()
            .map(|(&state, &far)| (far, state))
            .collect();
        solvable.sort_unstable();
        let (far, start) = solvable[solvable.len() - 1 - rng.below(solvable.len() / 8 + 1)];
        sample.board = sample.board_at(start);
        sample.start = start;
        sample.from_start = sample.explore(Mode::Push, vec![start], MAX_POSITIONS)?;
        (far > 2 * count as u32).then_some(sample)
    }

    /// Returns a sample whose positions have not been listed yet.
    fn unexplored(board: Board, start: ReferenceState) -> Self {
        Self {
            next: neighbours(&board),
            board,
            start,
            to_end: BTreeMap::new(),
            from_start: BTreeMap::new(),
            optima: Default::default(),
        }
    }

    /// Returns the sample for a level that is drawn as rows of text, without its outer walls.
    pub fn drawn(rows: &[&str]) -> Self {
        let board = drawn_board(rows);
        let start = ReferenceState {
            boxes: board.positions(tile::PIECE).map(bit).sum(),
            player: board.find(tile::PLAYER).unwrap(),
        };
        let mut sample = Self::unexplored(board, start);
        let explore = |mode, first| sample.explore(mode, first, usize::MAX).unwrap();
        let to_end = explore(Mode::Pull, sample.solved_states());
        sample.from_start = explore(Mode::Push, vec![start]);
        sample.to_end = to_end;
        sample
    }

    /// Returns the cells that the player can walk to, nearest first.
    pub fn area(&self, state: ReferenceState) -> Vec<Cell> {
        let mut cells = vec![state.player];
        let mut closed = state.boxes | bit(state.player);
        let mut next = 0;
        while let Some(&cell) = cells.get(next) {
            for beside in self.next[cell].into_iter().flatten() {
                if closed & bit(beside) == 0 {
                    closed |= bit(beside);
                    cells.push(beside);
                }
            }
            next += 1;
        }
        cells
    }

    /// Returns `state` with the player on the lowest cell of the player's area.
    fn normalised(&self, state: ReferenceState) -> ReferenceState {
        ReferenceState {
            player: self.area(state).into_iter().min().unwrap(),
            ..state
        }
    }

    /// Returns the solved position once for every free cell that the player can stand on.
    fn solved_states(&self) -> Vec<ReferenceState> {
        let boxes = self.board.positions(tile::GOAL).map(bit).sum();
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
            self.next[cell][way.index()].filter(|&next| !state.has_box(next))
        };
        let toward_box = mode.side(way).opposite();
        let from =
            self.next[state.player][toward_box.index()].filter(|&cell| state.has_box(cell))?;
        let (to, player) = match mode {
            Mode::Push => (free(from, way)?, from),
            Mode::Pull => (state.player, free(state.player, way)?),
        };
        Some((
            Push::new(from, way),
            ReferenceState {
                boxes: state.boxes ^ bit(from) ^ bit(to),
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
                    self.next[state.player][way.index()].filter(|&cell| !state.has_box(cell));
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
        state
            .box_cells()
            .for_each(|cell| board.cells[cell] |= tile::PIECE);
        board.cells[state.player] |= tile::PLAYER;
        board
    }

    /// Converts `state` to the searches' own type of position.
    pub fn position<W: Words>(&self, state: ReferenceState) -> Position<W> {
        let size = self.board.cells.len();
        Position {
            boxes: CellSet::of(size, state.box_cells()),
            reach: CellSet::of(size, self.area(state)),
        }
    }
}

/// Runs `test` with the shared state that a portfolio on this board begins with. Returns `None`,
/// without running it, if a box stands on a dead cell.
pub(super) fn with_shared<W: Words, T>(
    board: &Board,
    objective: Objective,
    test: impl FnOnce(&mut Shared<W>, &mut Meter) -> T,
) -> Option<T> {
    with_meter(Limits::default(), |meter| {
        let plan = FloorPlan::of(board);
        let start = plan.start(board, board.find(tile::PLAYER).unwrap())?;
        let forward = Room::new(plan, meter).unwrap();
        let shared = &mut Shared::new(forward, start, objective);
        shared.add_backward_room(meter).unwrap();
        Some(test(shared, meter))
    })
}

/// Runs `test` with a new [`Turn`] on this board, as a member of a portfolio would get. Returns
/// `None`, without running it, if a box stands on a dead cell.
pub(super) fn in_a_turn<W: Words, T>(
    board: &Board,
    objective: Objective,
    test: impl FnOnce(&mut Turn<W>) -> T,
) -> Option<T> {
    with_shared(board, objective, |shared, meter| {
        test(&mut Turn {
            shared,
            finds: &mut Finds::default(),
            meter,
        })
    })
}

/// Returns the cost of `moves` under `objective`. Panics unless they solve the board.
pub(super) fn cost_of(board: &Board, objective: Objective, moves: &[Direction]) -> Cost {
    let solution = replay(board, moves).unwrap();
    objective.cost(solution.pushes().unwrap(), solution.moves())
}

/// Counts how often each case that a test is meant to cover has occurred, so that the test can fail
/// if one never did.
#[derive(Default)]
pub(super) struct Coverage(BTreeMap<&'static str, usize>);

impl Coverage {
    /// Registers `rule` as a case that must occur, and counts one occurrence if `has_fired`.
    pub fn note(&mut self, rule: &'static str, has_fired: bool) {
        *self.0.entry(rule).or_default() += usize::from(has_fired);
    }

    /// Panics unless there is a registered case, and each has occurred at least once.
    pub fn assert_complete(&self) {
        // The counts are shown with `--nocapture`.
        println!("{:?}", self.0);
        assert!(
            !self.0.is_empty() && self.0.values().all(|&count| count > 0),
            "{:?}",
            self.0
        );
    }
}
