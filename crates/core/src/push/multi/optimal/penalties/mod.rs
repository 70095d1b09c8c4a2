//! Penalties: groups of boxes that waste pushes among themselves (after Junghanns and Schaeffer,
//! 2001).
//!
//! ```text
//! #      ###
//! #@$$   ..#   The matching takes each box straight to a goal, in 10 pushes. But neither can go
//! #      ###   that way while the other is there, so one must leave the row and come back.
//! #      ###
//! ```
//!
//! Each group is searched with all other boxes taken away. The penalties of disjoint groups add to
//! the matching bound of the start.

mod group_search;
mod groups;
#[cfg(test)]
mod tests;

use self::group_search::GroupSearch;
use self::groups::{BoxGroup, Groups};
use crate::grid::Words;
use crate::push::multi::bounds::Waste;
use crate::push::multi::search::{Search, SearchProgress, Turn};
use crate::push::tuning::penalties;
use crate::search::Stop;

/// An attempt to prove that one group of boxes needs at least `group.penalty` more pushes than the
/// matching bound counts for them.
struct PenaltyTrial<W> {
    group: BoxGroup<W>,
    search: GroupSearch<W>,
    steps_left: usize,
    /// The meter's bytes in use before the trial began. All above that are refunded when it ends.
    bytes_before: usize,
}

/// Why the attempt to prove that a group of boxes needs extra pushes has ended: it has succeeded,
/// has been refuted or has run out of steps.
#[derive(Clone, Copy)]
enum TrialEnding {
    /// The group wastes at least the penalty that was hoped for.
    Proven,
    /// The search is complete, and the group wastes less than was hoped for.
    Exhausted,
    OutOfSteps,
}

/// Raises the lower bound on a level's pushes, by proving that disjoint groups of its boxes need
/// extra pushes to get out of each other's way. It finds no solutions.
pub(in crate::push::multi) struct PenaltySearch<W> {
    /// The waste of each push, or `None` if the start has no matching or the level has too many
    /// boxes for one.
    waste: Option<Waste<W>>,
    groups: Groups<W>,
    trial: Option<PenaltyTrial<W>>,
    /// The steps that all trials have taken together.
    steps: usize,
    /// How many groups have been proposed since a penalty was last proven.
    failures: usize,
}

impl<W: Words> PenaltySearch<W> {
    /// Creates the search. `variation` is the seed for its random choice of the groups of boxes to
    /// examine.
    pub fn new(variation: u32, turn: &mut Turn<W>) -> Result<Self, Stop> {
        let room = &turn.shared.forward;
        Ok(Self {
            waste: Waste::new(
                &room.distances,
                &turn.shared.start.boxes,
                turn.shared.start.player,
                turn.meter,
            )?,
            groups: Groups::new(variation),
            trial: None,
            steps: 0,
            failures: 0,
        })
    }

    /// Refunds the memory of a `trial` that has ended, and records in `groups` whether its boxes
    /// were proven to need the hoped-for extra pushes, were shown not to, or remain undecided.
    fn conclude(
        &mut self,
        trial: PenaltyTrial<W>,
        ending: TrialEnding,
        turn: &mut Turn<W>,
    ) -> Result<(), Stop> {
        let meter = &mut *turn.meter;
        meter.refund(meter.bytes_used() - trial.bytes_before);
        let group = BoxGroup {
            penalty: trial.search.lower_bound(),
            boxes: trial.group.boxes,
        };
        match ending {
            TrialEnding::Proven => {
                self.failures = 0;
                self.groups.adopt(group, meter)
            }
            TrialEnding::Exhausted => {
                self.groups
                    .note_exhausted(&turn.shared.forward, group, meter)
            }
            TrialEnding::OutOfSteps => {
                self.groups.note_undecided(&group);
                Ok(())
            }
        }
    }
}

impl<W: Words> Search<W> for PenaltySearch<W> {
    fn step(&mut self, turn: &mut Turn<W>) -> Result<SearchProgress<W>, Stop> {
        let room = &turn.shared.forward;
        let has_hope = self.failures < penalties::FAILURES_PER_BOX * room.goals.len();
        let Some(waste) = self.waste.as_ref().filter(|_| has_hope) else {
            return Ok(SearchProgress::GaveUp);
        };
        if let Some(trial) = &mut self.trial {
            let is_exhausted = !trial.search.step(waste, turn)?;
            trial.steps_left -= 1;
            self.steps += 1;
            let ending = if trial.search.lower_bound() >= trial.group.penalty {
                TrialEnding::Proven
            } else if is_exhausted {
                TrialEnding::Exhausted
            } else if trial.steps_left == 0 {
                TrialEnding::OutOfSteps
            } else {
                return Ok(SearchProgress::Going);
            };
            if let Some(trial) = self.trial.take() {
                self.conclude(trial, ending, turn)?;
            }
            return Ok(SearchProgress::Going);
        }
        self.failures += 1;
        if let Some(group) = self
            .groups
            .propose(room, &turn.shared.start.boxes, turn.meter)
        {
            self.trial = Some(PenaltyTrial {
                bytes_before: turn.meter.bytes_used(),
                search: GroupSearch::new(
                    group.boxes.clone(),
                    turn.shared.start.player,
                    waste,
                    turn,
                )?,
                steps_left: penalties::FIRST_STEPS + self.steps / penalties::TRIAL_LENGTH_DIVISOR,
                group,
            });
        }
        Ok(SearchProgress::Going)
    }

    fn lower_bound(&self) -> u32 {
        let with_penalties = |waste: &Waste<W>| waste.matching_bound + self.groups.total_penalty();
        self.waste.as_ref().map_or(0, with_penalties)
    }
}
