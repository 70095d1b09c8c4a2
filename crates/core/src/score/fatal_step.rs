//! Finds the step at which an answer made its level unsolvable. An unsolvable position stays
//! unsolvable whatever is played, so a binary search works.

use super::playthrough::IrreversibleMove;
use crate::model::Reason;

/// Whether a position can be solved. An error is the reason why the search could not tell.
pub(super) type Solvability = Result<bool, Reason>;

/// Returns the first step after which the level is unsolvable: 0 if it was so from the start, and
/// `None` if it is still solvable at the end. An error is the reason why a search could not tell.
///
/// `after` searches the position that one of the `irreversible_moves`, the answer's pushes or
/// throws, leads to.
pub(super) fn fatal_step(
    at_the_start: Solvability,
    irreversible_moves: &[IrreversibleMove],
    mut after: impl FnMut(IrreversibleMove) -> Solvability,
) -> Result<Option<u32>, Reason> {
    if at_the_start == Ok(false) {
        return Ok(Some(0));
    }
    let Some((&last, mut suspects)) = irreversible_moves.split_last() else {
        return at_the_start.map(|_| None);
    };
    if after(last)? {
        return Ok(None);
    }
    let mut fatal = last;
    let mut before_the_suspects = at_the_start;
    while !suspects.is_empty() {
        let middle = suspects.len() / 2;
        if after(suspects[middle])? {
            before_the_suspects = Ok(true);
            suspects = &suspects[middle + 1..];
        } else {
            fatal = suspects[middle];
            suspects = &suspects[..middle];
        }
    }
    before_the_suspects.map(|_| Some(fatal.step))
}
