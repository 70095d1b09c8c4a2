//! What the oracle knows of one room: a table from the goal, and the results of its searches.

use hashbrown::HashMap;

use super::question::PositionKey;
use super::{Distance, Label, Question, Subject};
use crate::game::Outcome;
use crate::model::{Reason, Status};
use crate::push::GoalTable;
use crate::search::{Account, Aim, Work};

/// What is known of how far one position is from being solved: the exact distance, that it is
/// unsolvable, only that it is solvable, or why its search ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fact {
    /// The position is this many pushes, moves or throws from the goal.
    Exactly(u32),
    /// The position is proven unsolvable.
    Dead,
    /// A search for any solution has found one. The distance has not been asked for.
    Solvable,
    /// A search ended for this reason, with or without a solution.
    Hidden { reason: Reason, is_solvable: bool },
}

impl Fact {
    /// Returns what a search with this `aim` has shown by its `outcome`.
    pub(super) fn of(outcome: &Outcome, aim: Aim) -> Self {
        let is_solvable = outcome.solution.is_some();
        match outcome.status {
            Status::Solved => Self::Exactly(outcome.lower_bound),
            Status::Unsolvable => Self::Dead,
            _ if is_solvable && aim == Aim::AnySolution => Self::Solvable,
            _ => Self::Hidden {
                reason: outcome.reason.unwrap_or(Reason::NotTried),
                is_solvable,
            },
        }
    }

    pub fn distance(self) -> Distance {
        match self {
            Self::Exactly(count) => Distance::Exactly(count),
            Self::Dead => Distance::Dead,
            Self::Solvable | Self::Hidden { .. } => Distance::Unknown,
        }
    }

    /// Returns whether the position can be solved. An error is the reason why that is unknown.
    pub fn solvability(self) -> Result<bool, Reason> {
        match self {
            Self::Exactly(_) | Self::Solvable => Ok(true),
            Self::Dead => Ok(false),
            Self::Hidden {
                reason,
                is_solvable,
            } => is_solvable.then_some(true).ok_or(reason),
        }
    }
}

/// All that the oracle knows of the positions in one room, which is the part of a board that no
/// move changes. It holds the results of searches, and possibly a table of distances.
#[derive(Default)]
pub(crate) struct RoomKnowledge {
    /// The table from the goal, once the room has one.
    pub(super) table: Option<Box<GoalTable>>,
    /// Whether the table can grow no further, or the room can have none.
    pub(super) is_table_final: bool,
    /// The memory of the table.
    pub(super) table_account: Account,
    /// The work that has gone into the table.
    pub(super) table_work: Work,
    /// The work that has gone into searches, and their number.
    pub(super) search_work: Work,
    pub(super) searches: usize,
    /// What searches have shown. A position that a limit hides is here too, since another search
    /// would meet the same limit.
    pub(super) facts: HashMap<PositionKey, Fact>,
    /// The positions among `facts` whose search lacked memory that others held.
    pub(super) starved: Vec<PositionKey>,
    /// Whether the present batch has been cancelled, so that nothing more will be learned for it.
    pub(super) is_cancelled: bool,
}

impl RoomKnowledge {
    /// Returns what is known of the position `subject`, if a search with this `aim` would add
    /// nothing to it. Otherwise the error is the question that the oracle must answer first.
    pub fn recall(&self, subject: Subject, aim: Aim) -> Result<Fact, Question> {
        self.known(subject, aim)
            .ok_or_else(|| Question::new(subject, aim))
    }

    /// Returns what is known of the position `subject`, or `None` if a search with this `aim` is
    /// still needed. Once the batch is cancelled, no search counts as needed, and a position that
    /// is not known is reported as not tried.
    pub(super) fn known(&self, subject: Subject, aim: Aim) -> Option<Fact> {
        let table = self.table.as_ref();
        if let Some(distance) = table.and_then(|table| table.distance(&subject.puzzle.board)) {
            return Some(distance.count().map_or(Fact::Dead, Fact::Exactly));
        }
        let searched = (!self.facts.is_empty()).then(|| self.facts.get(&PositionKey::of(subject)));
        match searched.flatten() {
            Some(Fact::Solvable) if aim == Aim::Optimum => {}
            Some(&fact) => return Some(fact),
            None => {}
        }
        self.is_cancelled.then_some(Fact::Hidden {
            reason: Reason::NotTried,
            is_solvable: false,
        })
    }

    /// Returns the distances of the position `subject` and of the positions after its four moves.
    /// Returns `None` unless the room has a table of distances that gives all five.
    #[inline]
    pub(super) fn label_from_table(&self, subject: Subject) -> Option<Label> {
        self.table.as_ref()?.label(&subject.puzzle.board)
    }

    /// Ends a batch of questions: clears the cancellation, and forgets the result of each search
    /// that ran out of memory while other searches held some. Returns true if there was such a
    /// search, so that its question is worth asking again.
    pub(super) fn end_batch(&mut self) -> bool {
        self.is_cancelled = false;
        let starved = std::mem::take(&mut self.starved);
        for key in &starved {
            self.facts.remove(key);
        }
        !starved.is_empty()
    }

    /// Returns the bytes that this knowledge takes, not counting the room's table of distances.
    pub(super) fn bytes_beside_table(&self) -> usize {
        2 * size_of::<Self>() + self.facts.allocation_size()
    }
}
