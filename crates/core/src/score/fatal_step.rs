//! Where an answer lost its level. What cannot be solved stays so, which allows a bisection.

use super::playthrough::IrreversibleMove;
use crate::model::Reason;

/// Whether a position can be solved. An error is the limit that hides it.
pub(super) type Solvability = Result<bool, Reason>;

/// `after` searches the position that a commitment leads to.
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
