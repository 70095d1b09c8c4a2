//! Corral deadlocks, found by a small search of the barrier with all other boxes taken away.
//!
//! ```text
//! #####                                       #####
//! #   #   Every push closes the corral        #.  #   The barrier can stay on its goal, but
//! #$$$#   further, until a box is dead.       ###*#   then the goal behind it stays empty.
//!   @                                            @
//! ```
//!
//! ```text
//! #####
//! # @ #   Pulling, the player is shut in behind these boxes. None can be pulled, so the player
//! #$$$#   can never get back to where the level begins.
//! ```
//!
//! Taking a box away never makes a level harder, whether boxes are pushed or pulled. So let the
//! barrier stand alone, and let each box vanish once it is moved clear. If it can neither be opened
//! nor be put on goals, the whole position is lost. It is lost too if an empty goal is never under
//! one of these boxes or within the player's reach: no other box can get where the player cannot.

use std::sync::Arc;

use super::group_is_lost;
use super::pattern::Pattern;
use crate::grid::{Cell, Words};
use crate::push::multi::position::Position;
use crate::push::multi::room::Room;
use crate::push::multi::search::Turn;
use crate::push::multi::table::PositionTable;
use crate::push::tuning::{corral, work};
use crate::search::Stop;

/// The result of searching the barrier of a corral (the boxes that close off an area from the
/// player), with all other boxes taken away.
#[derive(Clone)]
pub(super) enum CorralFinding<W> {
    /// The barrier is a deadlock, as this pattern describes.
    Deadlock(Arc<Pattern<W>>),
    /// The barrier can be opened or put on goals, so it proves no deadlock.
    Harmless,
    /// The search ran out of its budget, which was this many positions.
    Undecided(usize),
}

/// Proves corral deadlocks by small depth-first searches of their barriers, the boxes that close
/// them off, and holds the buffers for those.
pub(super) struct CorralSearch<W> {
    visited: PositionTable<W, ()>,
    /// The stack of positions that have yet to be expanded.
    pending: Vec<Position<W>>,
    /// How often each barrier whose search ran out of budget has been met again since, indexed by
    /// its hash.
    returns: Box<[u16; 1 << corral::RETURN_COUNTER_BITS]>,
}

impl<W: Words> CorralSearch<W> {
    pub fn new() -> Self {
        Self {
            visited: PositionTable::default(),
            pending: Vec::new(),
            returns: Box::new([0; _]),
        }
    }

    /// Returns true if a corral near `moved`, the box that was moved last, is a deadlock. The other
    /// corrals have been tested in earlier positions.
    pub fn is_deadlock(
        &mut self,
        room: &Room<W>,
        position: &Position<W>,
        moved: Cell,
        turn: &mut Turn<W>,
    ) -> Result<bool, Stop> {
        let floor = &room.floor;
        let corrals = room.corrals(position);
        if corrals.is_empty() {
            return Ok(false);
        }
        turn.meter.count_work(room.pass * 3);
        let touching = floor.around(&floor.singleton(moved));
        let mut seeds = (floor.around(&(&touching & &position.boxes)) | touching) & &corrals;
        while let Some(seed) = seeds.first() {
            turn.meter.spend(room.pass * 6)?;
            let corral = floor.flood(seed, &corrals);
            seeds -= &corral;
            let inner = floor.around(&corral) & &position.boxes;
            let boxes = (floor.around(&inner) & &position.boxes) | inner;
            if boxes.is_subset(&room.goals) && !corral.intersects(&room.goals) {
                continue;
            }
            turn.meter.count_work(room.flood + work::LOOKUP);
            let reach = floor.spread(position.reach.clone(), &(&floor.cells - &boxes));
            if let CorralFinding::Deadlock(pattern) =
                self.judge(room, Position { boxes, reach }, turn)?
                && pattern.matches(&position.boxes, &position.boxes, position.player())
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns whether `barrier`, the boxes that close off a corral, is a deadlock, harmless or
    /// undecided. A cached result is used if there is one. Otherwise, or if the cached result is
    /// undecided and the barrier has been met often enough since, the barrier is searched and the
    /// result is cached.
    fn judge(
        &mut self,
        room: &Room<W>,
        barrier: Position<W>,
        turn: &mut Turn<W>,
    ) -> Result<CorralFinding<W>, Stop> {
        let budget = match turn.recall(room, |cache| cache.finding(&barrier)) {
            None => corral::FIRST_BUDGET,
            Some(CorralFinding::Undecided(tried)) if self.is_due(&barrier, tried) => {
                tried * corral::BUDGET_GROWTH
            }
            Some(known) => return Ok(known),
        };
        let mut finding = self.search(room, &barrier, budget, turn)?;
        if let CorralFinding::Deadlock(pattern) = &mut finding {
            self.shrink(room, pattern, barrier.player(), turn)?;
        }
        turn.finds.of_mut(room.mode).add_finding(
            barrier.boxes.clone(),
            barrier.player(),
            finding.clone(),
            turn.meter,
        )?;
        Ok(finding)
    }

    /// Counts one more recurrence of a barrier (the boxes that close off a corral) that a search of
    /// `tried` positions left undecided. Returns true, and resets the count, if it has recurred
    /// often enough for a longer search. Always returns false once `tried` has reached the largest
    /// budget.
    fn is_due(&mut self, barrier: &Position<W>, tried: usize) -> bool {
        let counter = barrier.boxes.hash(0) >> (u64::BITS - corral::RETURN_COUNTER_BITS);
        let returns = &mut self.returns[counter as usize];
        *returns = returns.saturating_add(1);
        let is_due = tried < corral::LAST_BUDGET
            && usize::from(*returns) * corral::POSITIONS_PER_RETURN >= tried;
        if is_due {
            *returns = 0;
        }
        is_due
    }

    /// Makes the deadlock `pattern` smaller. It leaves out each box in turn, and keeps the box out
    /// if a short search proves that the rest are still a deadlock.
    fn shrink(
        &mut self,
        room: &Room<W>,
        pattern: &mut Arc<Pattern<W>>,
        player: Cell,
        turn: &mut Turn<W>,
    ) -> Result<(), Stop> {
        let budget = self.visited.len() * corral::SHRINKING_BUDGET_FACTOR + corral::FIRST_BUDGET;
        for cell in &pattern.boxes.clone() {
            turn.meter.spend(room.flood)?;
            let fewer = room.position(pattern.boxes.without(cell), player);
            if !room.corrals(&fewer).is_empty()
                && let CorralFinding::Deadlock(smaller) = self.search(room, &fewer, budget, turn)?
                && smaller.needs_no_more_empty_goals_than(pattern)
            {
                *pattern = smaller;
            }
        }
        Ok(())
    }

    /// Searches the moves of `barrier`, the boxes that close off a corral, depth first and with no
    /// other boxes on the board. Returns whether it is a deadlock or harmless, or `Undecided` if
    /// that takes more than `budget` positions.
    fn search(
        &mut self,
        room: &Room<W>,
        barrier: &Position<W>,
        budget: usize,
        turn: &mut Turn<W>,
    ) -> Result<CorralFinding<W>, Stop> {
        let zone = &room.floor.cells - &barrier.reach;
        let mut sealed_goals = (&zone & &room.goals) - &barrier.boxes;

        let mut can_finish = is_finished(room, barrier);
        self.visited.clear(turn.meter);
        self.pending.clear();
        self.pending.push(barrier.clone());
        while let Some(position) = self.pending.pop() {
            let first_child = self.pending.len();
            for push in room.pushes(&position.boxes, &position.reach).iter() {
                let (boxes, player) = room.after(&position.boxes, push);
                let landing = room.landing(push);
                if group_is_lost(room, &boxes, landing, player, turn) {
                    continue;
                }
                turn.meter.spend(room.flood + room.pass * 4)?;
                let child = room.position(boxes & &zone, player);
                sealed_goals = sealed_goals - &child.boxes - &child.reach;
                can_finish |= is_finished(room, &child);
                if room.corrals(&child).is_empty() || can_finish && sealed_goals.is_empty() {
                    return Ok(CorralFinding::Harmless);
                } else if self.visited.len() >= budget {
                    return Ok(CorralFinding::Undecided(budget));
                }
                if self.visited.find(&child.boxes, child.player()).is_none() {
                    self.visited
                        .insert(child.boxes.clone(), child.player(), (), turn.meter)?;
                    // A move that clears a box away is the likeliest to open the corral.
                    if zone.contains(landing) {
                        self.pending.insert(first_child, child);
                    } else {
                        self.pending.push(child);
                    }
                }
            }
        }
        if can_finish && sealed_goals.is_empty() {
            return Ok(CorralFinding::Harmless);
        }
        Ok(CorralFinding::Deadlock(Arc::new(Pattern {
            boxes: barrier.boxes.clone(),
            reach: barrier.reach.clone(),
            sealed_goals: can_finish.then_some(sealed_goals),
        })))
    }
}

/// Returns true if all boxes of `position` are on goals and the player may end in its area, so that
/// they need not move again.
#[inline]
fn is_finished<W: Words>(room: &Room<W>, position: &Position<W>) -> bool {
    position.boxes.is_subset(&room.goals) && room.can_end_in(&position.reach)
}
