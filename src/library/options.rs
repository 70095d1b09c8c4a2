use std::time::Duration;

use crate::game::Rules;
use crate::search::Limits;
use crate::{Actions, Blocked, Blocks, Edge, Objective};

/// The rules and limits for one level. The defaults are the program's.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub(crate) rules: Rules,
    pub(super) limits: Limits,
    pub(super) memory_limit: Option<u64>,
    pub(super) actions: Option<Actions>,
    blocked: Option<Blocked>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            rules: Rules::default(),
            limits: Limits {
                time: Some(Limits::DEFAULT_TIME),
                nodes: None,
            },
            memory_limit: None,
            actions: None,
            blocked: None,
        }
    }
}

impl Options {
    /// Fewest pushes, the contest's curling rules, ten seconds, and half of the machine's memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// What to minimise in push.
    #[must_use]
    pub fn objective(mut self, objective: Objective) -> Self {
        self.rules.objective = objective;
        self
    }

    /// The most throws allowed in curling.
    #[must_use]
    pub fn max_throws(mut self, throws: Option<u32>) -> Self {
        self.rules.curling.max_throws = throws;
        self
    }

    /// What becomes of a block that stops the curling stone.
    #[must_use]
    pub fn blocks(mut self, blocks: Blocks) -> Self {
        self.rules.curling.blocks = blocks;
        self
    }

    /// What the edge does to the curling stone.
    #[must_use]
    pub fn edge(mut self, edge: Edge) -> Self {
        self.rules.curling.edge = edge;
        self
    }

    /// How long a search may take.
    #[must_use]
    pub fn time_limit(mut self, time: Option<Duration>) -> Self {
        self.limits.time = time;
        self
    }

    /// How many nodes a search may visit. With no time limit beside it, results repeat exactly.
    #[must_use]
    pub fn node_limit(mut self, nodes: Option<u64>) -> Self {
        self.limits.nodes = nodes;
        self
    }

    /// How many bytes a search may use.
    #[must_use]
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// What the digits of an answer mean when it is scored. Without this, they are run-lengths.
    #[must_use]
    pub fn actions(mut self, actions: Actions) -> Self {
        self.actions = Some(actions);
        self
    }

    /// What becomes of an answer's blocked actions when it is scored. Without this, they are
    /// skipped if the [`actions`](Self::actions) are a named environment's, and otherwise illegal.
    #[must_use]
    pub fn blocked(mut self, blocked: Blocked) -> Self {
        self.blocked = Some(blocked);
        self
    }

    pub(super) fn blocked_or_default(&self) -> Blocked {
        self.blocked.unwrap_or(Blocked::default_for(self.actions))
    }
}
