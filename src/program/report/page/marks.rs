//! Finds the cells at fault in a level that is invalid or unsolvable, for the page to mark.

use std::collections::HashMap;

use puzzlemill_core::game::{Game, Puzzle};
use puzzlemill_core::grid::{Board, Cell, tile};
use puzzlemill_core::model::{Fault, Reason, Status};
use puzzlemill_core::push;
use puzzlemill_core::search::{Limits, MemoryPool, Meter};

/// The nodes that each unsolvable level may spend on the search for the boxes that make it
/// unsolvable, before it draws on the run's shared [`SPARE_NODES`].
const NODES_PER_LEVEL: u64 = 50;
/// The node budget that all levels of a run share when the search for the boxes that make a level
/// unsolvable needs more than [`NODES_PER_LEVEL`].
const SPARE_NODES: u64 = 300_000;
/// The most nodes that one level may take from the run's shared budget, [`SPARE_NODES`].
const MAX_SPARE_NODES_PER_LEVEL: u64 = 30_000;
/// The memory limit, in bytes, of the search for the boxes that make a level unsolvable.
const MEMORY_BYTES: u64 = 64 << 20;

/// The cells to mark on a board as the cause of its being invalid or unsolvable.
#[derive(Clone, Default)]
pub(super) struct Marks {
    pub cells: Vec<Cell>,
    /// Whether a limit ended the search, so that fewer of the boxes might be unsolvable too.
    pub is_cut_short: bool,
}

impl Marks {
    /// Returns marks that needed no search, and so were not cut short.
    fn exactly(cells: Vec<Cell>) -> Self {
        Self {
            cells,
            is_cut_short: false,
        }
    }
}

/// Finds the cells that make a level invalid or unsolvable, as [`Marks`]. Its searches draw on one
/// node budget for the whole run.
pub(super) struct FaultMarker {
    pool: MemoryPool,
    /// How many of the [`SPARE_NODES`] are left.
    spare_nodes: u64,
    /// The results of earlier searches by the board's exact hash, so that copies of a board get the
    /// same marks.
    searched: HashMap<u128, Marks>,
}

impl Default for FaultMarker {
    fn default() -> Self {
        Self {
            pool: MemoryPool::new(MEMORY_BYTES),
            spare_nodes: SPARE_NODES,
            searched: HashMap::new(),
        }
    }
}

impl FaultMarker {
    /// Returns the cells to mark on a level with this status and reason. Most levels have none.
    pub fn marks(&mut self, puzzle: &Puzzle, status: Status, reason: Option<Reason>) -> Marks {
        match (status, puzzle.game) {
            (Status::Invalid, _) => match puzzle.validate() {
                Ok(()) => Marks::default(),
                Err(fault) => Marks::exactly(blamed(&puzzle.board, &fault)),
            },
            (_, Game::Push) => self.marks_of_push_level(puzzle, status, reason),
            (_, Game::Curling) => Marks::default(),
        }
    }

    /// Returns the cells to mark on a valid Sokoban level: an empty goal that walls keep the player
    /// from, if that is the level's `reason`, or else the boxes that make it unsolvable. A level
    /// that is not unsolvable gets no marks.
    fn marks_of_push_level(
        &mut self,
        puzzle: &Puzzle,
        status: Status,
        reason: Option<Reason>,
    ) -> Marks {
        let board = &puzzle.board;
        if reason == Some(Reason::SealedBox)
            && let Some(goal) = push::sealed_goal(board)
        {
            return Marks::exactly(vec![goal]);
        }
        if status != Status::Unsolvable {
            return Marks::default();
        }
        if board.count(tile::PIECE) <= 1 {
            return Marks::exactly(board.positions(tile::PIECE).collect());
        }
        let earlier = self.searched.remove(&puzzle.exact_hash());
        let marks = earlier.unwrap_or_else(|| self.culprits(board));
        self.searched.insert(puzzle.exact_hash(), marks.clone());
        marks
    }

    /// Searches an unsolvable board for a small set of boxes that is unsolvable by itself.
    fn culprits(&mut self, board: &Board) -> Marks {
        let limits = Limits {
            time: None,
            nodes: Some(NODES_PER_LEVEL + self.spare_nodes.min(MAX_SPARE_NODES_PER_LEVEL)),
        };
        let mut meter = Meter::new(limits, &self.pool);
        let culprits = push::culprits(board, &mut meter);
        let spare_nodes_used = meter.nodes(None).saturating_sub(NODES_PER_LEVEL);
        self.spare_nodes = self.spare_nodes.saturating_sub(spare_nodes_used);
        Marks {
            cells: culprits.boxes,
            is_cut_short: culprits.is_cut_short,
        }
    }
}

/// Returns the cells to mark as the cause of a board's `fault`. If the board has too many players,
/// starts, boxes or goals, all of that kind are returned, because any of them may be the wrong one.
/// Otherwise the result is the one cell that the fault names, if it names any.
fn blamed(board: &Board, fault: &Fault) -> Vec<Cell> {
    let surplus = match fault.reason {
        Reason::ManyPlayers => tile::PLAYER,
        Reason::ManyStarts => tile::PIECE,
        Reason::CountMismatch if board.count(tile::PIECE) > board.count(tile::GOAL) => tile::PIECE,
        Reason::CountMismatch | Reason::ManyGoals => tile::GOAL,
        _ => return Vec::from_iter(fault.spot.map(|spot| board.cell(spot))),
    };
    board.positions(surplus).collect()
}
