//! The exact distances of a room's positions, filled in by a breadth-first search backward from the
//! goal.
//!
//! The goal is the same for every position of a room, so one search serves them all. Pulling reaches
//! only solvable positions, so once the table is whole, a position that it lacks is dead.
//!
//! The table has a row for each set of boxes that the search has reached, and in it an entry for each
//! floor cell: the distance with the player there, or a mark that a box is. So a row is also the
//! search's map of that position.

use std::collections::VecDeque;

use hashbrown::HashTable;
use xxhash_rust::xxh3::xxh3_128;

use super::Objective;
use super::floor::{Floor, Mode};
use crate::grid::{Board, Cell, Direction, tile};
use crate::oracle::{Distance, Label};
use crate::search::{Meter, Stop, Work};

/// An entry of a row. The marks of boxes and walls are below all distances.
type RowEntry = u16;
/// The entry of a cell with a box.
const BOX: RowEntry = 0;
/// The entry of the column that stands for every wall.
const WALL: RowEntry = 1;
/// The entry for a distance of 0. Other distances count on from it.
const SOLVED: RowEntry = 2;
/// The entry of a position that the search has not reached.
const UNREACHED: RowEntry = RowEntry::MAX;

/// The column that stands for every wall, and for floor that has no way to a goal.
const WALL_COLUMN: u32 = 0;
/// The work of expanding one position.
const WORK_PER_POSITION: Work = Work::ticks(14);
/// The work that is expected for each way to place the boxes and the player. About one in four is
/// solvable.
const EXPECTED_WORK_PER_PLACEMENT: f64 = 4.0;
/// The work of one call of [`GoalTable::grow`].
const WORK_PER_STEP: Work = Work::nodes(8);
/// The bytes charged for a row's entry in the hash table, allowing for the table's growth.
const INDEX_BYTES_PER_ROW: usize = 10;

/// A hash of a set of boxes: the exclusive or of a 128-bit number for each box's cell.
type BoxesKey = u128;

/// A floor cell, which has a column in every row.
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

/// A position that the search has reached, and has yet to expand.
#[derive(Clone, Copy)]
struct Reached {
    row: u32,
    /// The player's column.
    player: u32,
}

/// The distances of one room's positions from the goal, as far as they have been filled in.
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
    /// Returns the table of the room of `board` with only its solved positions, for the first
    /// quantity of `objective`. Returns `None` if the whole table is expected to take more than
    /// `max_work`.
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

    /// Adds the first row, whose boxes are on `goals`.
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

    /// Fills in some more positions. An error leaves every answer of the table right, but after any
    /// other than a cancellation, it must not be grown again.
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

    /// Queues the positions from which one step leads to `reached`.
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

    /// Enters and queues a position, unless it has been reached before. A step of this `cost` leads
    /// from it to a position with the entry `onward`.
    ///
    /// The first entry is final even where walks are free. All distances in a row then have the same
    /// parity, so no walk can undercut an entry that is only one ahead of the search.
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

    /// Returns the row whose boxes are those of `row` with one pulled from column `from` to column
    /// `to`. The row is added if it is new.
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

    /// Enters the next row under `key`, and returns its index.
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

    /// Returns the distance of a valid board of this room, or `None` if the table does not tell yet.
    #[inline]
    pub fn distance(&self, board: &Board) -> Option<Distance> {
        let player = self.player_column(board)?;
        self.distance_of(self.key_of(board), player)
    }

    /// Returns the label of a valid board of this room, or `None` if the table does not tell all of
    /// it yet.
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

    /// Returns the column of the board's player, or `None` if walls keep the player from all goals.
    #[inline]
    fn player_column(&self, board: &Board) -> Option<u32> {
        Some(self.column_of[board.find(tile::PLAYER)?]).filter(|&column| column != WALL_COLUMN)
    }

    /// Returns the key of the board's boxes, or `None` if one of them can reach no goal.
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

    /// Returns the distance with the boxes of `key`, which is `None` if one is on a dead cell, and
    /// the player in this column. Returns `None` if the table does not tell yet.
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
