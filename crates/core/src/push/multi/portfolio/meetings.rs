//! Between rounds, enters the members' new positions in the meeting table.

use super::member::PortfolioMember;
use crate::grid::Words;
use crate::push::floor::Mode;
use crate::push::multi::meeting::MeetingEntry;
use crate::push::multi::position::Push;
use crate::push::multi::shared::Shared;
use crate::push::multi::table::Id;
use crate::push::multi::tree::{Node, pushes_to};
use crate::search::{Account, Meter, Stop};

/// Enters in the meeting table the new positions that the search `members[index]` has reached in
/// the direction `mode`. Stops at the first position that a search in the opposite direction has
/// reached too, and returns the pushes of the solution through it. Returns `None` if there is no
/// such position.
pub(super) fn enter_positions<W: Words>(
    members: &mut [PortfolioMember<W>],
    index: usize,
    mode: Mode,
    shared: &mut Shared<W>,
    meter: &mut Meter,
) -> Result<Option<Vec<Push>>, Stop> {
    let mut next = members[index].first_unentered[mode as usize];
    let met = enter_from(&mut next, &members[index], members, mode, shared, meter);
    members[index].first_unentered[mode as usize] = next;
    met
}

/// Enters in the meeting table the positions of the search `member` from the id `next` on, and
/// advances `next` past each. Stops at the first position that one of `members` has reached in the
/// direction opposite to `mode`, and returns the pushes of the solution through it. Returns `None`
/// if there is no such position.
fn enter_from<W: Words>(
    next: &mut Id,
    member: &PortfolioMember<W>,
    members: &[PortfolioMember<W>],
    mode: Mode,
    shared: &mut Shared<W>,
    meter: &mut Meter,
) -> Result<Option<Vec<Push>>, Stop> {
    let Some(tree) = member.tree(mode) else {
        return Ok(None);
    };
    while let Some(node) = tree.node(*next) {
        let id = *next;
        let visit = MeetingEntry::new(node.boxes, node.player, member.member_id, id);
        if let Some(twin) = shared.meeting_table.add(mode, visit, meter)?
            && let Some(other) = members
                .iter()
                .find(|other| other.member_id == twin.member_id)
            && let Some(other_tree) = other.tree(mode.reversed())
            && other_tree
                .node(twin.id)
                .is_some_and(|twin| is_same(&node, &twin))
        {
            let mut halves =
                meter
                    .fork_uncounted()
                    .with_account(&mut Account::default(), |meter| {
                        Ok([
                            pushes_to(tree, id, shared.room(mode), meter)?,
                            pushes_to(other_tree, twin.id, shared.room(mode.reversed()), meter)?,
                        ])
                    })?;
            if mode == Mode::Pull {
                halves.reverse();
            }
            return Ok(Some(halves.concat()));
        }
        *next = id.next();
    }
    Ok(None)
}

/// Returns true if two nodes have the same boxes and the same player's cell.
fn is_same<W: Words>(one: &Node<W>, other: &Node<W>) -> bool {
    one.player == other.player && one.boxes == other.boxes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::push::multi::meeting::MemberId;
    use crate::push::multi::portfolio::SearchRole;
    use crate::push::multi::reference::{Coverage, SAMPLES, at_size_of, with_shared};
    use crate::push::multi::search::SearchProgress;
    use crate::push::{Objective, replay};
    use crate::search::Work;

    /// Lets a search from each end take turns. Returns the pushes of their solution if they meet
    /// before either has finished.
    fn meet_halfway<W: Words>(shared: &mut Shared<W>, meter: &mut Meter) -> Option<Vec<Push>> {
        let modes = [Mode::Push, Mode::Pull];
        let mut members = modes
            .map(|mode| PortfolioMember::new(SearchRole::Greedy(mode), MemberId(mode as u8), 0));
        for (turn, mode) in modes.into_iter().cycle().enumerate() {
            let member = &mut members[mode as usize];
            // The table now points into a tree that is gone.
            if turn == 7 {
                member.evict();
            }
            member.take_turn(shared, Work::nodes(2), meter.fork());
            if member
                .report
                .take()
                .is_some_and(|report| !matches!(report.progress, Ok(SearchProgress::Going)))
            {
                break;
            }
            if let Some(pushes) =
                enter_positions(&mut members, mode as usize, mode, shared, meter).unwrap()
            {
                return Some(pushes);
            }
        }
        None
    }

    #[test]
    fn the_halves_of_a_meeting_make_a_solution() {
        let mut coverage = Coverage::default();
        for sample in SAMPLES.iter() {
            at_size_of!(sample.board, |W| {
                with_shared::<W, _>(&sample.board, Objective::Pushes, |shared, meter| {
                    let met = meet_halfway(shared, meter);
                    coverage.note("a meeting", met.is_some());
                    if let Some(pushes) = met {
                        coverage.note_size(&sample.board);
                        let moves = shared.with_walks(&pushes, meter).unwrap();
                        assert!(replay(&sample.board, &moves).is_ok(), "{:?}", sample.board);
                    }
                })
            });
        }
        coverage.assert_complete();
    }
}
