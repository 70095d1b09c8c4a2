//! The cells at fault in a level that is invalid or unsolvable.

use std::collections::HashMap;

use puzzlemill_core::game::{Game, Puzzle};
use puzzlemill_core::grid::{Board, Cell, tile};
use puzzlemill_core::model::{Fault, Reason, Status};
use puzzlemill_core::push;
use puzzlemill_core::search::{Limits, MemoryPool, Meter};

/// The search for the boxes at fault has a few nodes for every level, and a store for the harder.
const NODES_A_LEVEL: u64 = 50;
const SPARE_NODES: u64 = 300_000;
const MOST_SPARE_NODES_A_LEVEL: u64 = 30_000;
const MEMORY_BYTES: u64 = 64 << 20;

#[derive(Clone, Default)]
pub(super) struct Marks {
    pub cells: Vec<Cell>,
    /// Whether fewer boxes might do.
    pub is_cut_short: bool,
}

pub(super) struct Marker {
    pool: MemoryPool,
    spare_nodes: u64,
    /// The boxes at fault so far, by the board's exact hash, so that its copies show the same.
    searched: HashMap<u128, Marks>,
}

impl Default for Marker {
    fn default() -> Self {
        Self {
            pool: MemoryPool::new(MEMORY_BYTES),
            spare_nodes: SPARE_NODES,
            searched: HashMap::new(),
        }
    }
}

impl Marker {
    pub fn marks(&mut self, puzzle: &Puzzle, status: Status, reason: Option<Reason>) -> Marks {
        let board = &puzzle.board;
        let cells = match (status, puzzle.game) {
            (Status::Invalid, _) => match puzzle.validate() {
                Ok(()) => Vec::new(),
                Err(fault) => blamed(board, &fault),
            },
            _ if reason == Some(Reason::SealedBox)
                && let Some(goal) = push::sealed_goal(board) =>
            {
                vec![goal]
            }
            (Status::Unsolvable, Game::Push) if board.count(tile::PIECE) > 1 => {
                let earlier = self.searched.remove(&puzzle.exact_hash());
                let marks = earlier.unwrap_or_else(|| self.culprits(board));
                self.searched.insert(puzzle.exact_hash(), marks.clone());
                return marks;
            }
            (Status::Unsolvable, Game::Push) => board.positions(tile::PIECE).collect(),
            _ => Vec::new(),
        };
        Marks {
            cells,
            is_cut_short: false,
        }
    }

    fn culprits(&mut self, board: &Board) -> Marks {
        let limits = Limits {
            time: None,
            nodes: Some(NODES_A_LEVEL + self.spare_nodes.min(MOST_SPARE_NODES_A_LEVEL)),
        };
        let mut meter = Meter::new(limits, &self.pool);
        let culprits = push::culprits(board, &mut meter);
        let beyond_its_own = meter.nodes(None).saturating_sub(NODES_A_LEVEL);
        self.spare_nodes = self.spare_nodes.saturating_sub(beyond_its_own);
        Marks {
            cells: culprits.boxes,
            is_cut_short: culprits.is_cut_short,
        }
    }
}

/// Where there are too many of something, any of them may be the wrong one.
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
