//! A level as read, and the last steps that every reader shares: validating, numbering and handing
//! it on.

use std::ops::ControlFlow;

use super::answers::Answers;
use super::{Ending, Event, Listener, ReadOptions, StoredSolution, Trouble};
use crate::game::{Game, Outcome, Puzzle, Rules};
use crate::grid::MAX_SIDE;
use crate::model::{Fault, Reason, ReplayError, Solution};
use crate::push::Border;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Notation {
    #[default]
    Xsb,
    Digits,
    Maze,
}

/// What an answer file expects of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Expected {
    /// Absent for `-1`.
    pub optimum: Option<u32>,
    pub line: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Entry {
    /// The position in the file, from 1.
    pub number: u64,
    pub line: u64,
    pub title: String,
    pub author: String,
    pub notation: Notation,
    /// Its board is empty if the text could not be made into one.
    pub puzzle: Puzzle,
    pub fault: Option<Box<Fault>>,
    pub solutions: Vec<StoredSolution>,
    pub expected: Option<Expected>,
    /// The line of each row. Rows past the end of the list follow the last one, a line each.
    pub row_lines: Vec<u64>,
}

impl Entry {
    /// Empties the entry for a new level, keeping its buffers.
    #[inline]
    pub(super) fn begin(&mut self, notation: Notation, line: u64) {
        self.notation = notation;
        self.line = line;
        self.fault = None;
        self.title.clear();
        self.author.clear();
        self.solutions.clear();
        self.row_lines.clear();
        self.puzzle.game = Game::Push;
        self.puzzle.border = if notation == Notation::Xsb {
            Border::Drawn
        } else {
            Border::Implied
        };
        self.puzzle.board.reset(0, 0);
    }

    /// Gives up on the board, unless an earlier fault already has.
    pub(super) fn reject(&mut self, fault: Box<Fault>) {
        self.fault.get_or_insert(fault);
        self.puzzle.board.reset(0, 0);
    }

    pub fn line_of_row(&self, row: usize) -> u64 {
        match (self.row_lines.get(row), self.row_lines.last()) {
            (Some(&line), _) => line,
            (None, Some(last)) => last + (row + 1 - self.row_lines.len()) as u64,
            (None, None) => self.line,
        }
    }

    pub fn line_of_fault(&self, fault: &Fault) -> u64 {
        fault
            .line
            .or(fault.spot.map(|spot| self.line_of_row(spot.row)))
            .unwrap_or(self.line)
    }

    /// The best of the solutions that came with a valid level. Those that fail go to `on_failure`.
    pub fn best_solution(
        &self,
        rules: &Rules,
        mut on_failure: impl FnMut(&StoredSolution, ReplayError),
    ) -> Option<Solution> {
        let replay = |stored: &StoredSolution| {
            stored
                .replay(&self.puzzle, rules)
                .map_err(|error| on_failure(stored, error))
                .ok()
        };
        self.solutions
            .iter()
            .filter_map(replay)
            .min_by_key(|solution| rules.rank(solution))
    }

    /// What the solutions that came with a valid level show.
    pub fn known(&self, rules: &Rules) -> Option<Outcome> {
        let best = self.best_solution(rules, |_, _| {})?;
        Some(self.puzzle.untried(rules, Some(best)))
    }

    /// The fault as a sentence with its place.
    pub fn describe(&self, fault: &Fault) -> String {
        let cell = fault
            .spot
            .map(|spot| format!(" (row {}, column {})", spot.row + 1, spot.column + 1));
        format!(
            "line {}{}: {}",
            self.line_of_fault(fault),
            cell.unwrap_or_default(),
            fault.message
        )
    }
}

pub(super) fn too_large() -> Box<Fault> {
    Fault::new(
        Reason::TooLarge,
        format!("expected at most {MAX_SIDE} by {MAX_SIDE} cells"),
    )
}

/// Where the readers of one file put their levels.
pub(super) struct EntrySink<'a, 'l> {
    pub options: &'a ReadOptions,
    pub levels: u64,
    pub answers: Option<Answers>,
    pub deviations: Vec<(u64, &'static str)>,
    pub has_closed_a_list: bool,
    /// Whether a judge's input has had its `0 0`.
    pub is_past_the_end: bool,
    /// Why the file cannot be read in full.
    pub problem: Option<String>,
    file: &'a str,
    listener: &'a mut Listener<'l>,
    /// The first level waits here until it is known whether it is the only one, and so may have a
    /// solution file.
    first: Option<Entry>,
}

impl<'a, 'l> EntrySink<'a, 'l> {
    pub fn new(file: &'a str, options: &'a ReadOptions, listener: &'a mut Listener<'l>) -> Self {
        Self {
            options,
            levels: 0,
            answers: None,
            deviations: Vec::new(),
            has_closed_a_list: false,
            is_past_the_end: false,
            problem: None,
            file,
            listener,
            first: None,
        }
    }

    #[inline]
    pub fn emit(&mut self, entry: &mut Entry) -> ControlFlow<()> {
        if self.is_past_the_end {
            return self.pass_over(entry);
        }
        if entry.fault.is_none() {
            entry.fault = entry.puzzle.validate().err();
        }
        self.levels += 1;
        entry.number = self.levels;
        entry.expected = self
            .answers
            .as_mut()
            .filter(|_| entry.notation == Notation::Digits)
            .and_then(Answers::next);
        if self.levels == 1 && !self.options.as_judge {
            self.first = Some(entry.clone());
            return ControlFlow::Continue(());
        }
        if self.levels == 2 {
            self.release_first(|_| {})?;
        }
        (self.listener)(Event::Level {
            file: self.file,
            entry,
        })
    }

    /// For a judge, `0 0` is the end. It reads on only to warn of what it leaves out.
    pub fn pass_end_mark(&mut self) -> ControlFlow<()> {
        self.is_past_the_end = self.options.as_judge;
        if self.is_past_the_end && !self.options.looks_past_the_end {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    #[cold]
    fn pass_over(&mut self, entry: &Entry) -> ControlFlow<()> {
        let line = entry.line;
        let reason = format!("line {line}: boards after the closing 0 0 are not judged");
        (self.listener)(Event::End {
            file: self.file,
            ending: Ending {
                trouble: Some(Trouble::Skipped(reason)),
                ..Ending::default()
            },
        })?;
        ControlFlow::Break(())
    }

    pub fn release_first(&mut self, amend: impl FnOnce(&mut Entry)) -> ControlFlow<()> {
        let Some(mut entry) = self.first.take() else {
            return ControlFlow::Continue(());
        };
        amend(&mut entry);
        (self.listener)(Event::Level {
            file: self.file,
            entry: &entry,
        })
    }

    pub fn note_deviation(&mut self, line: u64, what: &'static str) {
        if self.deviations.iter().all(|&(_, known)| known != what) {
            self.deviations.push((line, what));
        }
    }
}
