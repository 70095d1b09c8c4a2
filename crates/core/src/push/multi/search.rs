//! What the engine asks of a search.

use super::position::Push;
use super::pruning::{DeadlockCache, Finds};
use super::room::Room;
use super::satisficing::{Advice, Target};
use super::shared::Shared;
use super::tree::Tree;
use crate::push::floor::Mode;
use crate::search::{Meter, Stop, Work};

/// A search that can be put aside between any two steps. It borrows nothing.
pub(super) trait Search<W>: Send {
    /// Does a small piece of work. After an error the search is of no more use.
    fn step(&mut self, turn: &mut Turn<W>) -> Result<Progress<W>, Stop>;

    /// The same, for a search that does better with up to `most` work in one piece.
    fn long_step(&mut self, _most: Work, turn: &mut Turn<W>) -> Result<Progress<W>, Stop> {
        self.step(turn)
    }

    /// Takes steps until the meter shows `until`, or there is something to tell.
    fn advance(&mut self, until: Work, turn: &mut Turn<W>) -> Result<Progress<W>, Stop> {
        while turn.meter.work() < until {
            match self.long_step(until - turn.meter.work(), turn)? {
                Progress::Going => {}
                other => return Ok(other),
            }
        }
        Ok(Progress::Going)
    }

    /// No solution that beats the best one has less of the search's first quantity.
    fn lower_bound(&self) -> u32 {
        0
    }

    /// The positions that it has reached from this end.
    fn tree(&self, _mode: Mode) -> Option<&dyn Tree<W>> {
        None
    }

    /// The best position that it has for a search from the other end to aim at.
    fn target(&self) -> Option<&Target<W>> {
        None
    }

    /// Whether it has nothing to do until something that is shared changes.
    fn is_idle(&self, _shared: &Shared<W>) -> bool {
        false
    }
}

pub(super) enum Progress<W> {
    Going,
    /// It needs no more of this turn.
    Idle,
    Found(Vec<Push>),
    /// Optimal under the search's own objective.
    Optimal(Vec<Push>),
    /// Proof that no solution beats the best one, or if there is none that the level is unsolvable.
    Exhausted,
    /// Its work is done, and other searches can use this.
    Prepared(Box<Advice<W>>),
    /// It would do better to begin again.
    Stale,
    /// It has nothing left to try, which proves nothing.
    GaveUp,
}

/// What a search works with during its turn.
pub(super) struct Turn<'a, 'm, W> {
    pub shared: &'a Shared<W>,
    /// What it has learned since the round began. The others get to see that afterwards.
    pub finds: &'a mut Finds<W>,
    pub meter: &'a mut Meter<'m>,
}

impl<W> Turn<'_, '_, W> {
    /// Asks what this search has learned about `room` in this round, and then the room's own cache.
    #[inline]
    pub fn recall<T>(
        &self,
        room: &Room<W>,
        ask: impl Fn(&DeadlockCache<W>) -> Option<T>,
    ) -> Option<T> {
        ask(self.finds.of(room.mode)).or_else(|| ask(&room.deadlocks))
    }
}
