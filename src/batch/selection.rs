//! Which levels a pass takes, and what it does with each.

use crate::game::{Game, Rules};
use crate::model::Reason;
use crate::search::{Aim, Limits};
use crate::store::{Listed, Saved};

/// Rating a level again gets this many nodes beyond twice what solving it took, whatever the run's
/// limits.
const RATING_NODES: u64 = 1_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Every level that has no result, or could get further.
    First,
    /// The levels with a score of an older version.
    Rating,
    /// The levels that are still without a solution.
    AnySolution,
    Proofs,
}

#[derive(Clone, Copy)]
pub(super) struct Pass {
    pub purpose: Purpose,
    pub limits: Limits,
}

/// What to do with one level.
#[derive(Clone, Copy)]
pub(super) struct Job {
    pub aim: Aim,
    pub limits: Limits,
}

impl Pass {
    /// `memory` is the size of the pool.
    #[inline]
    pub fn job_for(
        &self,
        level: &Listed,
        earlier: Option<&Saved>,
        rules: &Rules,
        memory: usize,
    ) -> Option<Job> {
        let search = |aim| {
            Some(Job {
                aim,
                limits: self.limits,
            })
        };
        let Some(earlier) = earlier else {
            return search(Aim::Optimum).filter(|_| self.purpose == Purpose::First);
        };
        let could_get_further = earlier.could_get_further(self.limits, memory);
        match self.purpose {
            Purpose::First if could_get_further => search(Aim::Optimum),
            Purpose::First if has_a_new_start(level, earlier, rules) => search(Aim::Optimum),
            Purpose::Rating if earlier.needs_rating() => {
                let nodes = earlier
                    .outcome
                    .nodes
                    .saturating_mul(2)
                    .saturating_add(RATING_NODES);
                Some(Job {
                    aim: Aim::Measures,
                    limits: Limits {
                        time: None,
                        nodes: Some(nodes),
                    },
                })
            }
            Purpose::AnySolution | Purpose::Proofs if is_starved(earlier) => search(Aim::Optimum),
            Purpose::AnySolution if could_get_further && is_unsolved(level, earlier) => {
                let has_had = earlier.cutoff?.satisficing_time;
                // Curling's first solution is its best, and its difficulty needs the whole search.
                let aim = if level.game == Game::Push {
                    Aim::AnySolution
                } else {
                    Aim::Optimum
                };
                search(aim).filter(|_| self.limits.time.is_none_or(|time| time > has_had))
            }
            Purpose::Proofs if could_get_further && is_open(earlier) => search(Aim::Optimum),
            _ => None,
        }
    }
}

/// Whether more time could help.
#[inline]
pub(super) fn is_open(saved: &Saved) -> bool {
    saved
        .cutoff
        .is_some_and(|cutoff| cutoff.reason == Reason::TimeLimit)
}

/// Whether more time could bring the first solution.
#[inline]
pub(super) fn is_unsolved(level: &Listed, saved: &Saved) -> bool {
    is_open(saved) && saved.outcome.solution.is_none() && level.stored.is_none()
}

/// Whether the level has come with a better solution since its last try.
#[inline]
fn has_a_new_start(level: &Listed, saved: &Saved, rules: &Rules) -> bool {
    !saved.outcome.is_decided()
        && level
            .stored_solution(rules)
            .is_some_and(|stored| saved.outcome.would_gain_by(&stored, rules))
}

/// Whether its neighbours left it without memory.
fn is_starved(saved: &Saved) -> bool {
    saved
        .cutoff
        .is_some_and(|cutoff| cutoff.reason == Reason::MemoryLimit && cutoff.allowance == 0)
}
