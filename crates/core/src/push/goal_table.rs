//! The exact distances of a room's positions, filled in by a breadth-first search backward from the
//! goal.
//!
//! The goal is the same for every position of a room, so one search serves them all. Pulling
//! reaches only solvable positions, so once the table is whole, a position that it lacks is dead.
//!
//! The table has a row for each set of boxes that the search has reached, and in it an entry for
//! each floor cell: the distance with the player there, or a mark that a box is. So a row is also
//! the search's map of that position.

use std::collections::VecDeque;

use hashbrown::HashTable;
use xxhash_rust::xxh3::xxh3_128;

use super::Objective;
use super::floor::{Floor, Mode};
use crate::grid::{Board, Cell, Direction, tile};
use crate::oracle::{Distance, Label};
use crate::rng::SeededRng;
use crate::search::{Meter, Stop, Work};

/// One value of the table, for one set of boxes and one cell. It is either a mark (`BOX`, `WALL` or
/// `UNREACHED`), or `SOLVED` plus the distance with the player on that cell. `BOX` and `WALL` are
/// less than `SOLVED`.
type RowEntry = u16;
/// The value that the table holds, in place of a distance, for a cell with a box on it.
const BOX: RowEntry = 0;
/// The value that the table holds, in place of a distance, in the column that all walls share.
const WALL: RowEntry = 1;
/// The value that the table holds for a solved position. A position at distance `d` from being
/// solved has the value `SOLVED + d`.
const SOLVED: RowEntry = 2;
/// The value that the table holds for a position whose distance has not been found.
const UNREACHED: RowEntry = RowEntry::MAX;

/// The table column that all walls share, together with the floor cells that walls cut off from
/// every goal. Each other cell has a column of its own.
const WALL_COLUMN: u32 = 0;
/// The work of expanding one position.
const WORK_PER_POSITION: Work = Work::ticks(14);
/// The ticks of work that filling the table is expected to take for each way to place the boxes and
/// the player. It allows for only about one in four of them being solvable, and so expanded.
const EXPECTED_WORK_PER_PLACEMENT: f64 = 4.0;
/// The work of one call of [`GoalTable::grow`].
const WORK_PER_STEP: Work = Work::nodes(8);
/// The bytes charged for a row's entry in the hash table, allowing for the table's growth.
const INDEX_BYTES_PER_ROW: usize = 10;

/// A hash of a set of boxes: the exclusive or of a 128-bit number for each box's cell.
type BoxesKey = u128;

/// The facts about one floor cell. The table has a column for each such cell, and a row for each
/// set of boxes.
#[derive(Clone, Copy, Default)]
struct Column {
    /// What a box on this cell adds to a [`BoxesKey`].
    key: BoxesKey,
    /// The column of the neighbour in each direction.
    next: [u32; 4],
    /// The cell itself, on the room's board.
    cell: Cell,
    /// Whether a lone box here can reach a goal.
    is_live: bool,
}

/// A position in the queue of the backward search, given by the table row of its boxes and the
/// table column of the player's cell.
#[derive(Clone, Copy)]
struct Reached {
    row: u32,
    /// The player's column.
    player: u32,
}

/// The exact number of pushes or moves that solves each position with one layout of walls and
/// goals. The table is filled in gradually, beginning with the positions nearest to being solved.
pub(crate) struct GoalTable {
    /// The column of each cell of the board.
    column_of: Vec<u32>,
    columns: Vec<Column>,
    /// What a step without a push costs: 1 if moves count, and 0 if only pushes do.
    walk_cost: RowEntry,
    expected_work: Work,
    /// The rows, one after another.
    entries: Vec<RowEntry>,
    /// The key of each row's boxes.
    keys: Vec<BoxesKey>,
    /// The indices of the rows, hashed by their keys.
    rows: HashTable<u32>,
    /// The positions to expand, nearest the goal first. The table is whole once there are none.
    queue: VecDeque<Reached>,
}

impl GoalTable {
    /// Creates the table for the walls and goals of `board`, with only the solved positions filled
    /// in. Its distances count pushes or moves, whichever `objective` minimises first. Returns
    /// `None` if filling the whole table is expected to take more than `max_work`.
    pub fn new(
        board: &Board,
        objective: Objective,
        max_work: Work,
        meter: &mut Meter,
    ) -> Result<Option<Box<Self>>, Stop> {
        let floor = Floor::<Box<[u64]>>::of_board(board);
        let goals = floor.cells_with(board, tile::GOAL);
        let cells = floor.spread(goals.clone(), &floor.cells);
        let live = floor.live_cells(Mode::Push, &goals);
        let placements = combinations(live.len(), goals.len()) * cells.len() as f64;
        let expected_work = Work::ticks((placements * EXPECTED_WORK_PER_PLACEMENT) as u64);
        if expected_work > max_work {
            return Ok(None);
        }

        let mut column_of = meter.filled_vec(WALL_COLUMN, floor.size)?;
        for (column, cell) in (1..).zip(&cells) {
            column_of[cell] = column;
        }
        let mut columns = meter.filled_vec(Column::default(), cells.len() + 1)?;
        for (column, cell) in columns[1..].iter_mut().zip(&cells) {
            let next = |way| floor.neighbour(cell, way).map(|next| column_of[next]);
            *column = Column {
                key: xxh3_128(&(cell.index() as u32).to_le_bytes()),
                next: Direction::ALL.map(|way| next(way).unwrap_or(WALL_COLUMN)),
                cell,
                is_live: live.contains(cell),
            };
        }
        meter.charge(size_of::<Self>())?;
        let mut table = Box::new(Self {
            column_of,
            columns,
            walk_cost: (!objective.counts_pushes_first()).into(),
            expected_work,
            entries: Vec::new(),
            keys: Vec::new(),
            rows: HashTable::new(),
            queue: VecDeque::new(),
        });
        table.add_solved_positions(goals.iter(), meter)?;
        Ok(Some(table))
    }

    /// Adds the table's first row, for the boxes standing on `goals`. The position with the player
    /// on each other cell gets the distance 0, and is queued.
    fn add_solved_positions(
        &mut self,
        goals: impl Iterator<Item = Cell>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        self.entries = meter.filled_vec(SOLVED, self.columns.len())?;
        self.entries[WALL_COLUMN as usize] = WALL;
        let mut key = 0;
        for goal in goals {
            let column = self.column_of[goal] as usize;
            self.entries[column] = BOX;
            key ^= self.columns[column].key;
        }
        self.index_row(key, meter)?;
        let free = (0..).zip(&self.entries).filter(|&(_, &it)| it == SOLVED);
        let solved = free.map(|(player, _)| Reached { row: 0, player });
        meter.reserve_in_queue(&mut self.queue, self.columns.len())?;
        self.queue.extend(solved);
        Ok(())
    }

    /// Returns a guess at the work of filling in the whole table.
    pub fn expected_work(&self) -> Work {
        self.expected_work
    }

    /// Fills in the distances of some more positions. After an error, the table's answers are still
    /// right, but `grow` must not be called again unless the error was a cancellation.
    pub fn grow(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let positions = WORK_PER_STEP.times_holding(WORK_PER_POSITION);
        meter.spend(WORK_PER_STEP)?;
        for _ in 0..positions {
            let Some(&reached) = self.queue.front() else {
                break;
            };
            meter.reserve_in_queue(&mut self.queue, 2 * Direction::ALL.len())?;
            self.queue.pop_front();
            // The queue must not look finished if an expansion fails halfway.
            self.expand(reached, meter)
                .inspect_err(|_| self.queue.push_front(reached))?;
        }
        if self.queue.is_empty() {
            meter.release(Vec::from(std::mem::take(&mut self.queue)));
            meter.shrink(&mut self.entries);
            meter.shrink(&mut self.keys);
        }
        Ok(())
    }

    /// Stores the distances of the new positions from which one move, a walking step or a push,
    /// leads to `reached`, and queues them.
    #[inline]
    fn expand(&mut self, reached: Reached, meter: &mut Meter) -> Result<(), Stop> {
        let Reached { row, player } = reached;
        let start = row as usize * self.columns.len();
        let entry = self.entries[start + player as usize];
        // A row's entries have no room for a greater distance.
        if entry + 1 == UNREACHED {
            return Err(Stop::Memory);
        }
        let next = self.columns[player as usize].next;
        for direction in Direction::ALL {
            let back = next[direction.index()];
            if self.entries[start + back as usize] < SOLVED {
                continue;
            }
            self.reach(Reached { row, player: back }, entry, self.walk_cost);
            let ahead = next[direction.opposite().index()];
            if self.entries[start + ahead as usize] == BOX {
                let row = self.row_after_pull(row, ahead, player, meter)?;
                self.reach(Reached { row, player: back }, entry, 1);
            }
        }
        Ok(())
    }

    /// Stores the distance of the position `reached` and queues it, unless it has a distance
    /// already. A move of this `cost`, 0 or 1, leads from it to a position whose table entry is
    /// `onward`.
    ///
    /// The first distance stored is final even if walking costs 0. All distances for one set of
    /// boxes then have the same parity, so no walk can improve on a distance that is only one more
    /// than that being expanded.
    #[inline(always)]
    fn reach(&mut self, reached: Reached, onward: RowEntry, cost: RowEntry) {
        let index = reached.row as usize * self.columns.len() + reached.player as usize;
        if self.entries[index] == UNREACHED {
            self.entries[index] = onward + cost;
            if cost == 0 {
                self.queue.push_front(reached);
            } else {
                self.queue.push_back(reached);
            }
        }
    }

    /// Returns the index of the table row for the boxes of `row` after one of them has been pulled.
    /// `from` and `to` are the table columns of that box's old and new cell. The row is added if it
    /// is new.
    #[inline]
    fn row_after_pull(
        &mut self,
        row: u32,
        from: u32,
        to: u32,
        meter: &mut Meter,
    ) -> Result<u32, Stop> {
        let [from, to] = [from as usize, to as usize];
        let key = self.keys[row as usize] ^ self.columns[from].key ^ self.columns[to].key;
        if let Some(known) = self.find_row(key) {
            return Ok(known);
        }
        let width = self.columns.len();
        meter.count_work(Work::ticks(1) * width);
        meter.reserve(&mut self.entries, width)?;
        let added = self.index_row(key, meter)?;
        let start = row as usize * width;
        self.entries.extend_from_within(start..start + width);
        let entries = &mut self.entries[added as usize * width..];
        for entry in &mut *entries {
            *entry = if *entry < SOLVED { *entry } else { UNREACHED };
        }
        entries[from] = UNREACHED;
        entries[to] = BOX;
        Ok(added)
    }

    /// Gives the next unused row index to the set of boxes with the hash `key`, and returns that
    /// index. The row's entries are left to the caller.
    fn index_row(&mut self, key: BoxesKey, meter: &mut Meter) -> Result<u32, Stop> {
        meter.charge(INDEX_BYTES_PER_ROW)?;
        meter.push(&mut self.keys, key)?;
        let row = self.keys.len() as u32 - 1;
        let rehash = |&row: &u32| self.keys[row as usize] as u64;
        self.rows.insert_unique(key as u64, row, rehash);
        Ok(row)
    }

    #[inline]
    fn find_row(&self, key: BoxesKey) -> Option<u32> {
        let has_key = |&row: &u32| self.keys[row as usize] == key;
        self.rows.find(key as u64, has_key).copied()
    }

    /// Returns true if the table has every solvable position.
    pub fn is_whole(&self) -> bool {
        self.queue.is_empty()
    }

    /// Returns the boxes, the player and the distance of a random position among the farthest that
    /// are at most `max_distance` from being solved, and whose player `may_stand` where it does.
    pub fn farthest(
        &self,
        max_distance: u32,
        may_stand: impl Fn(Cell) -> bool,
        rng: &mut SeededRng,
    ) -> Option<(Vec<Cell>, Cell, u32)> {
        let limit = max_distance.saturating_add(SOLVED.into());
        let limit = limit.min((UNREACHED - 1).into()) as RowEntry;
        let is_allowed = Vec::from_iter(self.columns.iter().map(|it| may_stand(it.cell)));
        let mut best = SOLVED;
        let mut ties = Vec::new();
        for row in self.entries.chunks(self.columns.len()) {
            for (player, &entry) in row.iter().enumerate() {
                if (best..=limit).contains(&entry) && is_allowed[player] {
                    if entry > std::mem::replace(&mut best, entry) {
                        ties.clear();
                    }
                    ties.push((row, player));
                }
            }
        }
        let &(row, player) = ties.get(rng.below(ties.len()))?;
        let boxes = row.iter().zip(&self.columns).filter(|&(&it, _)| it == BOX);
        let boxes = boxes.map(|(_, column)| column.cell).collect();
        Some((boxes, self.columns[player].cell, (best - SOLVED).into()))
    }

    /// Returns how far `board` is from being solved. It must be valid, and have the table's walls
    /// and goals. Returns `None` if the table has yet to reach that position, or if walls keep the
    /// player from all goals.
    #[inline]
    pub fn distance(&self, board: &Board) -> Option<Distance> {
        let player = self.player_column(board)?;
        self.distance_of(self.key_of(board), player)
    }

    /// Returns how far `board` is from being solved, both now and after each of the four moves. It
    /// must be valid, and have the table's walls and goals. Returns `None` if the table has yet to
    /// reach one of those positions, or if walls keep the player from all goals.
    #[inline]
    pub fn label(&self, board: &Board) -> Option<Label> {
        let player = self.player_column(board)?;
        let key = self.key_of(board);
        let has_box = |column: &Column| board.cells[column.cell] & tile::PIECE != 0;
        let after = |direction: Direction| {
            let step = self.columns[player as usize].next[direction.index()];
            let entered = &self.columns[step as usize];
            if step == WALL_COLUMN {
                return Some(Distance::Blocked);
            } else if !has_box(entered) {
                return self.distance_of(key, step);
            }
            let beyond = entered.next[direction.index()];
            let landing = &self.columns[beyond as usize];
            if beyond == WALL_COLUMN || has_box(landing) {
                return Some(Distance::Blocked);
            }
            let key = key.filter(|_| landing.is_live);
            self.distance_of(key.map(|key| key ^ entered.key ^ landing.key), step)
        };
        let [up, down, left, right] = Label::MOVES;
        Some(Label {
            distance: self.distance_of(key, player)?,
            after: [after(up)?, after(down)?, after(left)?, after(right)?],
        })
    }

    /// Returns the table column of the cell that the player stands on, or `None` if walls keep the
    /// player from all goals.
    #[inline]
    fn player_column(&self, board: &Board) -> Option<u32> {
        Some(self.column_of[board.find(tile::PLAYER)?]).filter(|&column| column != WALL_COLUMN)
    }

    /// Returns the hash of the board's set of boxes, or `None` if one of them can reach no goal.
    #[inline]
    fn key_of(&self, board: &Board) -> Option<BoxesKey> {
        let mut key = 0;
        for start in (0..board.cells.len()).step_by(64) {
            let mut boxes = board.bits(start, (board.cells.len() - start).min(64), tile::PIECE);
            while boxes != 0 {
                let column = self.column_of[start + boxes.trailing_zeros() as usize];
                let column = Some(&self.columns[column as usize]).filter(|it| it.is_live)?;
                key ^= column.key;
                boxes &= boxes - 1;
            }
        }
        Some(key)
    }

    /// Returns how far a position is from being solved, or `None` if the table has yet to reach it.
    /// `key` is the hash of its boxes, or `None` if one of them can reach no goal. `player` is the
    /// table column of the player's cell.
    #[inline]
    fn distance_of(&self, key: Option<BoxesKey>, player: u32) -> Option<Distance> {
        let Some(key) = key else {
            return Some(Distance::Dead);
        };
        let entry = self.find_row(key).map_or(UNREACHED, |row| {
            self.entries[row as usize * self.columns.len() + player as usize]
        });
        if entry != UNREACHED {
            Some(Distance::Exactly((entry - SOLVED).into()))
        } else {
            self.queue.is_empty().then_some(Distance::Dead)
        }
    }
}

/// Returns the number of ways to choose `chosen` of `all`, or infinity if a float cannot hold it.
fn combinations(all: usize, chosen: usize) -> f64 {
    let factor = |index: usize| (all - index) as f64 / (index + 1) as f64;
    (0..chosen.min(all - chosen)).map(factor).product()
}
