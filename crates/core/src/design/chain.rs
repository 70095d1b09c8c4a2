//! One chain: the climb from a random level to one that meets the order.

use super::assessor::{Assessor, Draft};
use super::edits::{Editor, connected};
use super::order::Order;
use super::tidy::tidied;
use crate::game::{Game, Puzzle};
use crate::grid::{Board, tile};
use crate::rng::SeededRng;
use crate::search::MemoryPool;

/// The work after which a chain ends, in units of about a microsecond.
const MAX_WORK: u64 = 4_000_000;
/// The steps without a gain, for each cell of the board, after which the board grows. If it cannot,
/// the chain ends.
const PATIENCE_PER_CELL: usize = 4;
/// The work of a step apart from its searches is one unit for this many cells, and a fixed part.
const CELLS_PER_WORK: usize = 20;
const WORK_PER_STEP: u64 = 4;

/// The result of one chain.
pub struct Design {
    /// The level, or `None` if the chain did not meet the order.
    pub puzzle: Option<Puzzle>,
    /// The work that the chain took, in units of about a microsecond.
    pub work: u64,
}

/// Improves `start`, a random level of the order's shape, until it meets the order.
pub fn design(order: &Order, start: Puzzle, rng: &mut SeededRng, pool: &MemoryPool) -> Design {
    let mut chain = Chain {
        assessor: Assessor {
            order,
            pool,
            work: 0,
        },
        editor: Editor {
            shape: &order.shape,
            rng,
        },
    };
    Design {
        puzzle: chain.run(start),
        work: chain.assessor.work,
    }
}

struct Chain<'a> {
    assessor: Assessor<'a>,
    editor: Editor<'a>,
}

impl Chain<'_> {
    fn run(&mut self, start: Puzzle) -> Option<Puzzle> {
        let mut draft = self.assessor.assess(start, None)?;
        let mut steps = 0;
        let mut steps_without_gain = 0;
        while !draft.miss.is_a_hit() {
            if self.assessor.work >= MAX_WORK {
                return None;
            } else if steps_without_gain >= PATIENCE_PER_CELL * draft.puzzle.board.cells.len() {
                draft = self.grown(&draft)?;
                steps_without_gain = 0;
            }
            steps += 1;
            steps_without_gain = if self.step(&mut draft) {
                0
            } else {
                steps_without_gain + 1
            };
        }
        // A level that was hard to reach is worth as many steps again, and an easy order stays
        // quick.
        for _ in 0..steps {
            if self.assessor.work < MAX_WORK {
                self.step(&mut draft);
            }
        }
        if steps > 0 && self.assessor.order.shape.is_walled() {
            return Some(tidied(draft, &mut self.assessor, self.editor.rng));
        }
        Some(draft.puzzle)
    }

    /// Tries one change, and keeps it unless it is worse. Returns true if it is better.
    fn step(&mut self, draft: &mut Draft) -> bool {
        let cells = draft.puzzle.board.cells.len();
        self.assessor.work += WORK_PER_STEP + (cells / CELLS_PER_WORK) as u64;
        let varied = self.varied(draft).filter(|it| it.rank() >= draft.rank());
        varied.is_some_and(|varied| {
            let before = std::mem::replace(draft, varied);
            draft.rank() > before.rank()
        })
    }

    /// Returns a draft that differs a little from `draft`. In push only the room is changed, and
    /// gets its best start, unless it is too large for that or the level is to become easier.
    fn varied(&mut self, draft: &Draft) -> Option<Draft> {
        let board = &draft.puzzle.board;
        let is_too_hard = draft.miss.above > 0 && self.assessor.order.difficulty.is_some();
        if draft.puzzle.game == Game::Push && !is_too_hard {
            let room = self.edited(&room_of(board))?;
            if let Some((start, pushes)) = self.assessor.best_start(&room, self.editor.rng) {
                return self.assess(draft.may_lose_to(pushes).then_some(start)?, draft);
            }
        }
        let board = self.edited(board)?;
        self.assess(board, draft)
    }

    /// Returns `board` with a change that the order allows, or `None` if this try made none.
    fn edited(&mut self, board: &Board) -> Option<Board> {
        let edited = self.editor.varied(board.clone())?;
        (edited != *board && self.assessor.order.allows(board, &edited)).then_some(edited)
    }

    fn assess(&mut self, board: Board, rival: &Draft) -> Option<Draft> {
        let puzzle = Puzzle {
            board,
            ..rival.puzzle
        };
        self.assessor.assess(puzzle, Some(rival))
    }

    /// Returns `draft` on a larger board or with another box, if it needs that and the order
    /// allows.
    fn grown(&mut self, draft: &Draft) -> Option<Draft> {
        if draft.miss.above > 0 {
            return None;
        }
        let mut board = self.editor.grown(&draft.puzzle.board)?;
        if draft.puzzle.game == Game::Push
            && let Some(room) = connected(room_of(&board))
            && let Some((start, _)) = self.assessor.best_start(&room, self.editor.rng)
        {
            board = start;
        }
        let puzzle = Puzzle {
            board,
            ..draft.puzzle
        };
        self.assessor.assess(puzzle, None)
    }
}

/// Returns the walls and goals of a push board.
fn room_of(board: &Board) -> Board {
    let bare = board.cells.iter().map(|it| it & (tile::WALL | tile::GOAL));
    Board {
        cells: bare.collect(),
        ..*board
    }
}
