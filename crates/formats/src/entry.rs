//! A level as read.

use puzzlemill_core::game::{Game, Outcome, Puzzle, Rules};
use puzzlemill_core::grid::MAX_SIDE;
use puzzlemill_core::model::{Fault, Reason, ReplayError, Solution};
use puzzlemill_core::push::Border;

use super::StoredSolution;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    #[default]
    Xsb,
    Digits,
    Maze,
    Legend,
}

/// What an answer file expects of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expected {
    /// Absent for `-1`.
    pub optimum: Option<u32>,
    pub line: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// The position in the file, from 1.
    pub number: u64,
    pub line: u64,
    pub title: String,
    pub author: String,
    /// The text that goes with it, as it was written: its title, its notes and its solutions.
    pub notes: String,
    /// What stands at the top of its file. Only the first level has it.
    pub notice: String,
    pub notation: Notation,
    /// Its board is empty if the text could not be made into one.
    pub puzzle: Puzzle,
    pub fault: Option<Box<Fault>>,
    pub solutions: Vec<StoredSolution>,
    pub expected: Option<Expected>,
    /// The line of a note that ties boxes to goals, which no search heeds.
    pub ignored_rule: Option<u64>,
    /// The line of each row. Rows past the end of the list follow the last one, a line each.
    pub row_lines: Vec<u64>,
}

impl Entry {
    pub const IGNORED_RULE: &str = "boxorder and goalorder tie boxes to goals, but the level is \
        solved as plain Sokoban, which may take fewer pushes";

    /// Empties the entry for a new level, keeping its buffers.
    #[inline]
    pub(super) fn begin(&mut self, notation: Notation, line: u64) {
        self.notation = notation;
        self.line = line;
        self.fault = None;
        self.ignored_rule = None;
        self.title.clear();
        self.author.clear();
        self.notes.clear();
        self.notice.clear();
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

    /// Looks for faults in a board that has been read without any.
    #[inline]
    pub(super) fn validate(&mut self) {
        if self.fault.is_none() {
            self.fault = self.puzzle.validate().err();
        }
    }

    /// Whether its solutions are written in LURD, so that a solution file can go with it.
    pub fn takes_lurd(&self) -> bool {
        match self.puzzle.game {
            Game::Push => self.notation != Notation::Maze,
            Game::Curling => false,
        }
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

    /// The best of the solutions that came with a valid level. Those that fail go to `on_failure`,
    /// unless they are saved games that only stop short.
    pub fn best_solution(
        &self,
        rules: &Rules,
        mut on_failure: impl FnMut(&StoredSolution, ReplayError),
    ) -> Option<Solution> {
        let replay = |stored: &StoredSolution| {
            match stored.replay(&self.puzzle, rules) {
                Ok(solution) => return Some(solution),
                Err(_) if stored.is_a_legal_saved_game(&self.puzzle, rules) => {}
                Err(error) => on_failure(stored, error),
            }
            None
        };
        self.solutions
            .iter()
            .filter(|stored| !stored.is_blank())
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
