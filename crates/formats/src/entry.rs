//! A level as it was read from a file.

use puzzlemill_core::game::{Game, Outcome, Puzzle, Rules};
use puzzlemill_core::grid::MAX_SIDE;
use puzzlemill_core::model::{Fault, Reason, ReplayError, Solution};
use puzzlemill_core::push::Border;

use super::{ChosenRules, StoredSolution};

/// The way in which a board was written in its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    /// The standard Sokoban characters, such as `#`, `@` and `$`.
    #[default]
    Xsb,
    /// A contest grid with one digit for each cell.
    Digits,
    /// A contest maze in the letters `# . S B T`.
    Maze,
    /// An alphabet that the user has named with `--legend`.
    Legend,
}

/// The result that an answer file expects for one board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expected {
    /// The optimal count, or `None` where the file has `-1` for an unsolvable board.
    pub optimum: Option<u32>,
    /// The answer's line in the answer file.
    pub line: u64,
}

/// A level as it was read from a file: its puzzle or its fault, its text, and its location.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// The level's position in its file, counted from 1.
    pub number: u64,
    /// The line on which the board begins, counted from 1.
    pub line: u64,
    pub title: String,
    pub author: String,
    /// The text that goes with the level as it was written, including its solutions.
    pub notes: String,
    /// The text at the top of the file, such as a copyright notice. Only the file's first level has
    /// it.
    pub notice: String,
    pub notation: Notation,
    /// The puzzle, whose board is empty if the text could not be parsed into one.
    pub puzzle: Puzzle,
    /// The curling rules that the level's file states, or else its legend brings.
    pub rules: ChosenRules,
    /// The reason why the level is invalid, or `None` if it is valid.
    pub fault: Option<Box<Fault>>,
    /// The solutions that came with the level. They have not been checked.
    pub solutions: Vec<StoredSolution>,
    /// The JSON text of each of the options' kept fields, or `None` where the record lacks it.
    pub kept: Vec<Option<String>>,
    /// The result that an answer file expects for this level, if there is one.
    pub expected: Option<Expected>,
    /// The line of a `boxorder` or `goalorder` note. Such a note ties boxes to goals, and the
    /// searches ignore it.
    pub ignored_rule: Option<u64>,
    /// The line of each row of the board. Rows past the end of this list are on the lines that
    /// follow the last one.
    pub row_lines: Vec<u64>,
}

impl Entry {
    /// The warning for a level that has a `boxorder` or `goalorder` note.
    pub const IGNORED_RULE: &str = "boxorder and goalorder tie boxes to goals, but the level is \
        solved as plain Sokoban, which may take fewer pushes";

    /// Empties the entry for a new level, keeping its buffers.
    #[inline]
    pub(super) fn begin(&mut self, notation: Notation, line: u64) {
        self.notation = notation;
        self.line = line;
        self.rules = ChosenRules::default();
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

    /// Marks the level as invalid and empties its board. An earlier fault is kept in place of this
    /// one.
    pub(super) fn reject(&mut self, fault: Box<Fault>) {
        self.fault.get_or_insert(fault);
        self.puzzle.board.reset(0, 0);
    }

    /// Checks the puzzle, and stores the fault in `self.fault` if it is invalid. Does nothing if
    /// the entry has a fault already.
    #[inline]
    pub(super) fn validate(&mut self) {
        if self.fault.is_none() {
            self.fault = self.puzzle.validate().err();
        }
    }

    /// Returns true if solutions to this level are written in LURD notation, so that a `.sol` file
    /// can supply them. That holds for Sokoban levels other than letter mazes.
    pub fn takes_lurd(&self) -> bool {
        match self.puzzle.game {
            Game::Push => self.notation != Notation::Maze,
            Game::Curling => false,
        }
    }

    /// Returns the line of the file that holds this row of the board. Rows count from 0.
    pub fn line_of_row(&self, row: usize) -> u64 {
        match (self.row_lines.get(row), self.row_lines.last()) {
            (Some(&line), _) => line,
            (None, Some(last)) => last + (row + 1 - self.row_lines.len()) as u64,
            (None, None) => self.line,
        }
    }

    /// Returns the line of the file to report for a fault. That is the line that the fault names,
    /// or else the line of the cell that it points at, or else the level's first line.
    pub fn line_of_fault(&self, fault: &Fault) -> u64 {
        fault
            .line
            .or(fault.spot.map(|spot| self.line_of_row(spot.row)))
            .unwrap_or(self.line)
    }

    /// Replays the solutions that came with a valid level, and returns the best one under `rules`,
    /// or `None` if none solves the level. Calls `on_failure` for each solution that fails, except
    /// for saved games, which are allowed to leave the level unsolved.
    pub fn best_solution(
        &self,
        rules: &Rules,
        mut on_failure: impl FnMut(&StoredSolution, ReplayError),
    ) -> Option<Solution> {
        let replay = |stored: &StoredSolution| {
            match stored.replay(&self.puzzle, rules) {
                Ok(solution) => return Some(solution),
                Err(_) if stored.may_leave_unsolved(&self.puzzle, rules) => {}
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

    /// Returns the level's outcome without a search, which holds the best of the solutions that
    /// came with it. Returns `None` if none of them solves it. The level must be valid.
    pub fn known(&self, rules: &Rules) -> Option<Outcome> {
        let best = self.best_solution(rules, |_, _| {})?;
        Some(self.puzzle.untried(rules, Some(best)))
    }

    /// Returns the fault's message, preceded by its line and, if it has them, its row and column.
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

/// Returns the fault for a board with a side longer than [`MAX_SIDE`].
pub(super) fn too_large() -> Box<Fault> {
    Fault::new(
        Reason::TooLarge,
        format!("expected at most {MAX_SIDE} by {MAX_SIDE} cells"),
    )
}
