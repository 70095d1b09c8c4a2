//! What a run was asked to do, and how it ended. Both stand in the listing as JSON.

use std::collections::BTreeSet;
use std::iter::Sum;
use std::time::Duration;

use puzzlemill_core::game::Blocked;
use puzzlemill_core::game::{Game, Rules};
use puzzlemill_core::search::Limits;
use serde::{Deserialize, Serialize};

/// One of several parts of a corpus, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    pub index: u32,
    pub count: u32,
}

/// Which parts of a corpus a run holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shards {
    /// The number of shards that the corpus is split into.
    pub count: u32,
    /// The numbers of the shards that the run holds, from 1 and in ascending order.
    pub held: Vec<u32>,
}

impl From<Shard> for Shards {
    fn from(shard: Shard) -> Self {
        Self {
            count: shard.count,
            held: vec![shard.index],
        }
    }
}

/// The options that `solve` was given, with their defaults filled in.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub paths: Vec<String>,
    pub globs: Vec<String>,
    pub game: Option<Game>,
    /// The `--legend`, if one was given. A listing that lacks an optional field reads as `None`.
    pub legend: Option<String>,
    pub encoding: Option<String>,
    pub solution_field: Option<String>,
    pub extract: Option<String>,
    pub actions: Option<String>,
    /// What a blocked step of an answer does. It is `None` without a solution field.
    pub blocked: Option<Blocked>,
    pub field: Option<String>,
    pub pick: Option<String>,
    pub goals_field: Option<String>,
    pub id_field: Option<String>,
    /// The objective, and the curling rules of the levels that have none of their own.
    pub rules: Rules,
    /// The limits of time and nodes for each level.
    pub limits: Limits,
    /// The bytes that all searches together may use.
    pub memory_limit: u64,
    /// The time for the whole run.
    pub budget: Option<Duration>,
    /// Whether `--no-rating` was given.
    #[serde(default)]
    pub skips_rating: bool,
    pub threads: usize,
    pub shards: Shards,
}

/// The part of a listing that says which program and options made the run, and on which corpus.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub program_version: String,
    pub solver_revision: u32,
    pub difficulty_version: u32,
    pub settings: Settings,
    /// A hash of every level of every shard, with its file and number. It is `None` if a signal
    /// interrupted the reading of the levels.
    pub corpus: Option<u64>,
    /// The number of levels in the listing.
    pub levels: u64,
}

/// The part of a listing that says how the run ended. It is appended when solving ends.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Closing {
    /// Whether solving ran to its end, rather than being stopped.
    pub is_finished: bool,
    /// The number of levels whose result comes from an earlier run.
    pub reused: u64,
    pub wall_time: Duration,
    /// What the run added to the results of earlier runs. It is all zeros if the listing lacks it.
    #[serde(default)]
    pub gained: Gained,
    /// The low halves of the journal keys of the boards behind `gained`.
    #[serde(default)]
    pub gained_boards: BTreeSet<u64>,
}

/// The numbers of levels that an earlier run had neither solved optimally nor proven unsolvable,
/// and that this run has improved, by kind of improvement. One level may count in several fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Gained {
    /// Levels that are now solved or proven unsolvable.
    pub decided: u64,
    /// Levels that have got their first solution.
    pub solutions: u64,
    /// Levels whose solution has become shorter in the objective's first quantity (pushes, moves or
    /// throws).
    pub shortened: u64,
    /// Levels whose lower bound has risen.
    pub bounds: u64,
}

impl Sum for Gained {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            decided: sum.decided + part.decided,
            solutions: sum.solutions + part.solutions,
            shortened: sum.shortened + part.shortened,
            bounds: sum.bounds + part.bounds,
        })
    }
}
