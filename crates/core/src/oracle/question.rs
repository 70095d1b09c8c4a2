//! What the oracle is asked, and the keys by which it knows rooms and positions again.

use xxhash_rust::xxh3::xxh3_128;

use super::Subject;
use crate::game::{Game, Puzzle, Rules};
use crate::grid::{hash_of_tiles, tile};
use crate::push;
use crate::search::Aim;

/// A position whose distance is wanted, or under [`Aim::AnySolution`] only whether it has one.
pub(crate) struct Question {
    pub puzzle: Puzzle,
    pub rules: Rules,
    pub aim: Aim,
}

/// The questions that an inquiry needs answered before it can go on. There is at least one.
pub(crate) type Questions = Vec<Question>;

impl Question {
    pub fn new(subject: Subject, aim: Aim) -> Self {
        Self {
            puzzle: subject.puzzle.clone(),
            rules: first_quantity_only(subject.rules),
            aim,
        }
    }

    pub fn subject(&self) -> Subject<'_> {
        Subject {
            puzzle: &self.puzzle,
            rules: &self.rules,
        }
    }
}

/// Returns `rules` with an objective that counts only the first quantity of their own.
fn first_quantity_only(rules: &Rules) -> Rules {
    Rules {
        objective: rules.objective.first_quantity_only(),
        ..*rules
    }
}

/// Returns a number for the rules that matter to the distances of `puzzle`.
fn rules_code(puzzle: &Puzzle, rules: &Rules) -> u64 {
    first_quantity_only(rules).code(puzzle.game)
}

/// A hash of what no move changes on a board, and of the rules.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct RoomKey(u128);

impl RoomKey {
    #[inline]
    pub fn of(Subject { puzzle, rules }: Subject) -> Self {
        const CHUNK: usize = 240;
        /// A large odd number, which makes the order of the chunks count.
        const MIXER: u128 = 0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645;
        let (fixed, rules) = match puzzle.game {
            Game::Push => (tile::WALL | tile::GOAL, *rules),
            // Throws break blocks and use up the limit, so only the goal stays.
            Game::Curling => (tile::GOAL, Rules::default()),
        };
        // The tiles are masked a chunk at a time, so that no call allocates.
        let mut masked = [0; CHUNK];
        let mut hash = 0u128;
        for tiles in puzzle.board.cells.chunks(CHUNK) {
            for (masked, tile) in masked.iter_mut().zip(tiles) {
                *masked = tile & fixed;
            }
            hash = hash
                .wrapping_mul(MIXER)
                .wrapping_add(xxh3_128(&masked[..tiles.len()]));
        }
        Self(hash_of_tiles(
            hash,
            puzzle.board.width,
            rules_code(puzzle, &rules),
        ))
    }
}

/// A hash of a position and its rules. Where walks are free, it is the same for every cell of the
/// player's area.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PositionKey(u128);

impl PositionKey {
    pub fn of(subject: Subject) -> Self {
        let Subject { puzzle, rules } = subject;
        let code = rules_code(puzzle, rules);
        if subject.has_free_walks() {
            Self(push::with_player_on_first_cell(&puzzle.board).hash_with(code))
        } else {
            Self(puzzle.board.hash_with(code))
        }
    }
}

impl Subject<'_> {
    /// Returns true if only pushes count toward a distance, and not the steps between them.
    #[inline]
    pub(crate) fn has_free_walks(&self) -> bool {
        match self.puzzle.game {
            Game::Push => self.rules.objective.counts_pushes_first(),
            Game::Curling => false,
        }
    }

    /// Returns true if the rules limit a solution's length. A position may then be unsolvable
    /// although the one after a move, with the whole limit before it, is not.
    pub(super) fn has_a_limit_of_moves(&self) -> bool {
        match self.puzzle.game {
            Game::Push => false,
            Game::Curling => self.rules.curling.max_throws.is_some(),
        }
    }
}
