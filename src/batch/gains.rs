//! What a run adds to the levels that an earlier run had left open.

use std::collections::HashMap;
use std::sync::Mutex;

use crate::game::{Outcome, Rules};
use crate::search::lock;
use crate::store::Gained;

/// How far a level has got.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    is_decided: bool,
    /// In the objective's first quantity.
    length: Option<u32>,
    lower_bound: Option<u32>,
}

impl Standing {
    pub fn of(outcome: &Outcome, rules: &Rules) -> Self {
        Self {
            is_decided: outcome.is_decided(),
            length: outcome.solution().map(|best| rules.cost(best).first),
            lower_bound: outcome.lower_bound(),
        }
    }
}

/// For each such level that has been tried again, where it stood at first and where it stands now.
#[derive(Default)]
pub(super) struct Gains(Mutex<HashMap<usize, (Standing, Standing)>>);

impl Gains {
    /// `inherited` is given if the level's last result was an earlier run's.
    pub fn note(&self, level: usize, inherited: Option<Standing>, now: Standing) {
        let mut levels = lock(&self.0);
        if let Some((_, latest)) = levels.get_mut(&level) {
            *latest = now;
        } else if let Some(first) = inherited.filter(|first| !first.is_decided) {
            levels.insert(level, (first, now));
        }
    }

    pub fn total(&self) -> Gained {
        let gained = |(first, now): &(Standing, Standing)| Gained {
            decided: now.is_decided.into(),
            solutions: (first.length.is_none() && now.length.is_some()).into(),
            shortened: (now.length.is_some() && now.length < first.length).into(),
            bounds: (now.lower_bound > first.lower_bound).into(),
        };
        lock(&self.0).values().map(gained).sum()
    }
}
