//! What the oracle is asked, and the keys by which it knows rooms and positions again.

use xxhash_rust::xxh3::xxh3_128;

use super::Subject;
use crate::game::{Game, Puzzle, Rules};
use crate::grid::{hash_of_tiles, tile};
use crate::push;
use crate::search::Aim;

/// A request to the oracle for a position's distance from being solved. Under [`Aim::AnySolution`]
/// it only asks whether the position can be solved.
pub(crate) struct Question {
    pub puzzle: Puzzle,
    pub rules: Rules,
    pub aim: Aim,
}

/// The questions that the oracle must answer before a caller can compute its result. The list is
/// never empty.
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

/// Returns `rules` without the objective's tie-break, so that `pushes-moves` becomes `pushes` and
/// `moves-pushes` becomes `moves`.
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

/// A hash that identifies a room, which is the part of a board that no move changes. For push it
/// covers the walls, the goals, the board's size and whether pushes or moves are counted. For
/// curling it covers only the goal and the board's size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct RoomKey(u128);

impl RoomKey {
    #[inline]
    pub fn of(Subject { puzzle, rules }: Subject) -> Self {
        const CHUNK: usize = 240;
        /// A large odd number by which the hash is multiplied before each chunk of tiles is added,
        /// so that the hash depends on the order of the chunks.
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

/// A hash of a position and its rules. If only pushes count toward the distance, positions have the
/// same hash when they differ only by a walk of the player.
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

    /// Returns true if the rules limit a solution's length, as curling's throw limit does. A move
    /// from an unsolvable position may then lead to a solvable one, because each position is judged
    /// with the full limit.
    pub(super) fn has_a_limit_of_moves(&self) -> bool {
        match self.puzzle.game {
            Game::Push => false,
            Game::Curling => self.rules.curling.max_throws.is_some(),
        }
    }
}
