//! Tracks the `Rules:` lines of a text file, and gives each curling board those above it.

use std::collections::VecDeque;

use puzzlemill_core::curling::CurlingRules;
use puzzlemill_core::model::{Fault, Reason};

use crate::{BadRules, ChosenRules, Entry};

/// The warning for a line that begins with `Rules:` but names none.
const NOT_UNDERSTOOD: &str = "this line is taken as text, and changes no rule; to state \
    rules, write them as in Rules: blocks=fixed edge=wall max-throws=none";

/// The warning for rules that reach into a further list, as they do when files are joined.
const CARRIED_OVER: &str = "these rules also hold after the 0 0 below them; if that ends them, \
    state the next list's, such as Rules: blocks=break edge=open max-throws=10";

/// One line that begins with `Rules:`.
pub(crate) struct RulesLine {
    pub line: u64,
    /// The rules, or `None` if the line is prose.
    pub rules: Option<Result<ChosenRules, BadRules>>,
}

/// The `Rules:` lines of one file. A board may be emitted long after it was read, so they are
/// matched to boards by their line numbers.
#[derive(Default)]
pub(crate) struct StatedRules {
    /// The lines below the last curling board that was emitted.
    ahead: VecDeque<RulesLine>,
    /// The last line above that board that states rules, with its number.
    in_force: Option<(u64, Result<ChosenRules, BadRules>)>,
    /// Whether a list has ended since that board.
    pub has_passed_an_end_mark: bool,
}

impl StatedRules {
    pub fn add(&mut self, line: RulesLine) {
        self.ahead.push_back(line);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.ahead.is_empty() && self.in_force.is_none()
    }

    /// Returns the number of the line whose rules the last board got, if it got any.
    pub fn line_in_force(&self) -> Option<u64> {
        self.in_force.as_ref().map(|&(line, _)| line)
    }

    /// Gives a curling board the rules above it, or rejects it if they are malformed. Returns the
    /// line and the text of a warning, if those may not be the rules that were meant.
    pub fn apply(&mut self, entry: &mut Entry) -> Option<(u64, &'static str)> {
        let has_passed_an_end_mark = std::mem::take(&mut self.has_passed_an_end_mark);
        let mut warning = match &self.in_force {
            Some((line, Ok(rules))) if rules.completed() != CurlingRules::default() => {
                has_passed_an_end_mark.then_some((*line, CARRIED_OVER))
            }
            _ => None,
        };
        while let Some(above) = self.ahead.pop_front_if(|next| next.line < entry.line) {
            match above.rules {
                Some(rules) => (self.in_force, warning) = (Some((above.line, rules)), None),
                None => warning = Some((above.line, NOT_UNDERSTOOD)),
            }
        }
        match &self.in_force {
            Some((_, Ok(rules))) => entry.rules = rules.or(entry.rules),
            Some((line, Err(error))) => {
                let mut fault = Fault::new(Reason::Syntax, format!("in the rules, {error}"));
                fault.line = Some(*line);
                entry.reject(fault);
            }
            None => {}
        }
        warning
    }
}
