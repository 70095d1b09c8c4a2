//! What a run was asked to do, and how it ended. Both stand in the listing as JSON.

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
    pub count: u32,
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

/// The options of `solve`, resolved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub paths: Vec<String>,
    pub globs: Vec<String>,
    pub game: Option<Game>,
    /// These four are absent in format 1.
    pub legend: Option<String>,
    pub encoding: Option<String>,
    pub solution_field: Option<String>,
    pub actions: Option<String>,
    /// Absent without a solution field, and in the runs of release 0.2.0 and before.
    pub blocked: Option<Blocked>,
    pub field: Option<String>,
    pub id_field: Option<String>,
    pub rules: Rules,
    pub limits: Limits,
    pub memory_limit: u64,
    pub budget: Option<Duration>,
    pub threads: usize,
    pub shards: Shards,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub program_version: String,
    pub solver_revision: u32,
    pub difficulty_version: u32,
    pub settings: Settings,
    /// A hash of every level of every shard, with its file and number. Absent if the listing was
    /// interrupted.
    pub corpus: Option<u64>,
    pub levels: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Closing {
    /// Whether solving ran to its end, rather than being stopped.
    pub is_finished: bool,
    pub reused: u64,
    pub wall_time: Duration,
    /// Absent in format 1.
    #[serde(default)]
    pub gained: Gained,
}

/// Counts of levels that an earlier run had left open and this one has improved. One level may be
/// in several.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Gained {
    pub decided: u64,
    /// They have their first solution.
    pub solutions: u64,
    /// In the objective's first quantity.
    pub shortened: u64,
    /// Their lower bound has risen.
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
