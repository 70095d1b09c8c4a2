//! The limits on one level's search, and the reasons for which a search stops early.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The most time and the most nodes that the search of one level may use. `None` is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub time: Option<Duration>,
    pub nodes: Option<u64>,
}

impl Limits {
    /// The time limit for each level when the user sets no limit.
    pub const DEFAULT_TIME: Duration = Duration::from_secs(10);

    /// Returns the limits that remain after `time` and `nodes` have been used, stopping at zero.
    #[inline]
    pub fn remaining_after(self, time: Duration, nodes: u64) -> Self {
        Self {
            time: self.time.map(|most| most.saturating_sub(time)),
            nodes: self.nodes.map(|most| most.saturating_sub(nodes)),
        }
    }
}

/// Why a search ended without a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The time limit was reached.
    Time,
    /// The node limit was reached.
    Nodes,
    /// The memory pool or the allocator refused a request.
    Memory,
    /// The caller asked for less than a proof, and the search has found that.
    Satisfied,
    /// The search was cancelled because the whole run is ending.
    Cancelled,
}
