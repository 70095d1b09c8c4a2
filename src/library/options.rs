use std::time::Duration;

use puzzlemill_core::game::Rules;
use puzzlemill_core::search::Limits;
use puzzlemill_formats::ChosenRules;

use crate::{Actions, Blocked, Blocks, Edge, Level, Objective};

/// The rules and limits for one level. The defaults are the program's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    objective: Objective,
    curling: ChosenRules,
    /// `Some(None)` lifts the limit.
    time_limit: Option<Option<Duration>>,
    node_limit: Option<u64>,
    pub(super) memory_limit: Option<u64>,
    pub(super) actions: Option<Actions>,
    blocked: Option<Blocked>,
}

impl Options {
    /// Fewest pushes, the contest's curling rules, ten seconds, and half of the memory that the
    /// process may use. A level that was read with the [`Legend`](crate::Legend) `ice` has the rules
    /// of ice maps instead.
    pub fn new() -> Self {
        Self::default()
    }

    /// What to minimise in push.
    #[must_use]
    pub fn objective(mut self, objective: Objective) -> Self {
        self.objective = objective;
        self
    }

    /// The most throws allowed in curling.
    #[must_use]
    pub fn max_throws(mut self, throws: Option<u32>) -> Self {
        self.curling.max_throws = Some(throws);
        self
    }

    /// What becomes of a block that stops the curling stone.
    #[must_use]
    pub fn blocks(mut self, blocks: Blocks) -> Self {
        self.curling.blocks = Some(blocks);
        self
    }

    /// What the edge does to the curling stone.
    #[must_use]
    pub fn edge(mut self, edge: Edge) -> Self {
        self.curling.edge = Some(edge);
        self
    }

    /// How long a search may take. Without this it is ten seconds, unless there is a node limit.
    #[must_use]
    pub fn time_limit(mut self, time: Option<Duration>) -> Self {
        self.time_limit = Some(time);
        self
    }

    /// How many nodes a search may visit. It lifts the default time limit, so that results repeat
    /// exactly.
    #[must_use]
    pub fn node_limit(mut self, nodes: Option<u64>) -> Self {
        self.node_limit = nodes;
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

    pub(super) fn rules_for(&self, level: &Level) -> Rules {
        Rules {
            objective: self.objective,
            curling: self.curling.completed(level.is_ice_map),
        }
    }

    pub(super) fn limits(&self) -> Limits {
        let default_time = self.node_limit.is_none().then_some(Limits::DEFAULT_TIME);
        Limits {
            time: self.time_limit.unwrap_or(default_time),
            nodes: self.node_limit,
        }
    }

    pub(super) fn blocked_or_default(&self) -> Blocked {
        self.blocked
            .unwrap_or(puzzlemill_formats::default_blocked(self.actions))
    }
}
