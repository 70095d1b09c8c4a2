//! Parses solutions in LURD notation.

use puzzlemill_core::grid::Direction;
use puzzlemill_core::model::ReplayError;

use super::encoding::decode;
use super::run_length::{RunLengthError, expand};

/// The most moves that any solution may expand to.
const MAX_MOVES: usize = 32 << 20;
/// The lowest limit on a solution's moves after its run-lengths are expanded. The limit grows with
/// the length of the text, but even the shortest text may expand to this many.
const MIN_MOVE_LIMIT: usize = 10_000;
/// A solution may expand to this many moves for each character of its run-length text, so that a
/// small file stays small in memory. The resulting limit is kept between [`MIN_MOVE_LIMIT`] and
/// [`MAX_MOVES`].
const MAX_MOVES_PER_CHARACTER: usize = 1000;

/// Parses LURD text into directions. Run-lengths are expanded, and white space, `*` and letter case
/// are ignored.
pub fn parse_moves(text: &[u8]) -> Result<Vec<Direction>, ReplayError> {
    // A `*` marks where a player had got to.
    let packed: Vec<u8> = text
        .iter()
        .copied()
        .filter(|&byte| !byte.is_ascii_whitespace() && byte != b'*')
        .collect();
    let limit = (packed.len() * MAX_MOVES_PER_CHARACTER).clamp(MIN_MOVE_LIMIT, MAX_MOVES);
    let letters = expand(&packed, limit).map_err(|error| match error {
        RunLengthError::TooLarge => ReplayError::unplayable(format!(
            "it nests too deep, or has more than {limit} moves, the most for a text of its length"
        )),
        RunLengthError::Malformed(_) => {
            ReplayError::unplayable("a count or bracket in it belongs to nothing")
        }
    })?;
    let direction = |(index, &letter): (usize, &u8)| {
        let complaint = || {
            let stray = decode(&letters[index..]).chars().next().unwrap_or_default();
            format!("step {} is {stray:?}, not one of l, u, r and d", index + 1)
        };
        Direction::from_letter(letter).ok_or_else(|| ReplayError::unplayable(complaint()))
    };
    letters.iter().enumerate().map(direction).collect()
}
