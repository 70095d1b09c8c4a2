//! The rules and limits that a caller can choose.

use std::time::Duration;

use puzzlemill_core::game::Rules;
use puzzlemill_core::search::Limits;
use puzzlemill_formats::RuleOptions;

use crate::{Actions, Blocked, Blocks, Edge, Level, Objective};

/// The rules and limits for solving or scoring one level. The defaults are the program's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The rules that the caller has set. The others come from the level's file or legend.
    pub(super) rules: RuleOptions,
    /// The time limit, where `None` means the default and `Some(None)` means no limit.
    time_limit: Option<Option<Duration>>,
    node_limit: Option<u64>,
    /// The memory limit in bytes, or `None` for the default.
    pub(super) memory_limit: Option<u64>,
    pub(super) actions: Option<Actions>,
    blocked: Option<Blocked>,
    pub(super) skips_rating: bool,
    pub(super) traces: bool,
}

impl Options {
    /// Returns the defaults: fewest pushes, ten seconds, and half of the memory that the process
    /// may use.
    ///
    /// Curling has the rules of its programming contest: at most ten throws, blocks that break, and
    /// an open edge. A level that was read with the [`Legend`](crate::Legend) `ice` instead has any
    /// number of throws, fixed blocks, and a wall at the edge. The rules that a level's file states
    /// win over both.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets what a solution of a push level should minimise.
    #[must_use]
    pub fn objective(mut self, objective: Objective) -> Self {
        self.rules.objective = objective;
        self
    }

    /// Sets the most throws allowed in curling. `None` allows any number.
    #[must_use]
    pub fn max_throws(mut self, throws: Option<u32>) -> Self {
        self.rules.curling.max_throws = Some(throws);
        self
    }

    /// Sets what becomes of a block that stops the curling stone.
    #[must_use]
    pub fn blocks(mut self, blocks: Blocks) -> Self {
        self.rules.curling.blocks = Some(blocks);
        self
    }

    /// Sets what happens when the curling stone reaches the edge of the board.
    #[must_use]
    pub fn edge(mut self, edge: Edge) -> Self {
        self.rules.curling.edge = Some(edge);
        self
    }

    /// Sets how long a search may take, where `None` means no limit. The default is ten seconds,
    /// unless there is a node limit.
    #[must_use]
    pub fn time_limit(mut self, time: Option<Duration>) -> Self {
        self.time_limit = Some(time);
        self
    }

    /// Sets how many nodes a search may visit. A node limit lifts the default time limit, so that
    /// results repeat exactly.
    #[must_use]
    pub fn node_limit(mut self, nodes: Option<u64>) -> Self {
        self.node_limit = nodes;
        self
    }

    /// Sets how many bytes a search may use.
    #[must_use]
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// Sets whether solving also rates the level's difficulty, as it does by default. Rating takes
    /// longer than solving a small level, and does not count toward the time and node limits.
    #[must_use]
    pub fn rating(mut self, rates: bool) -> Self {
        self.skips_rating = !rates;
        self
    }

    /// Sets which action each digit of an answer stands for when the answer is scored. By default
    /// digits are run-lengths, as in `3r` for `rrr`.
    #[must_use]
    pub fn actions(mut self, actions: Actions) -> Self {
        self.actions = Some(actions);
        self
    }

    /// Sets how scoring treats an action that cannot be made, such as a step into a wall. By
    /// default it is skipped if [`actions`](Self::actions) names a training environment, and
    /// otherwise makes the answer illegal.
    #[must_use]
    pub fn blocked(mut self, blocked: Blocked) -> Self {
        self.blocked = Some(blocked);
        self
    }

    /// Sets whether a score has the [distance after every step](crate::AnswerScore::distances). By
    /// default it has not.
    #[must_use]
    pub fn trace(mut self, traces: bool) -> Self {
        self.traces = traces;
        self
    }

    /// Returns the chosen rules, completed by the defaults that apply to `level`.
    pub(super) fn rules_for(&self, level: &Level) -> Rules {
        self.rules.over(level.entry.rules)
    }

    /// Returns the time and node limits of one search, with the defaults applied.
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
