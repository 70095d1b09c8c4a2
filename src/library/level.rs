//! One level, and what can be done with it.

use std::sync::Arc;

use puzzlemill_core::game::{Game, Puzzle};
use puzzlemill_core::model::{Fingerprint, Reason, ReplayError, Solution};
use puzzlemill_core::score::AnswerScore;
use puzzlemill_formats::draw;
use puzzlemill_formats::{Entry, parse_moves};

use super::{Options, Outcome, Solver};

/// A level as it was read from its file, which may or may not be well formed.
#[derive(Clone, Debug)]
pub struct Level {
    pub(super) file: Arc<str>,
    /// The board and all else that the reader found for the level.
    pub(super) entry: Entry,
    /// Why the level is not well formed, or `None` if it is.
    pub(super) invalid: Option<InvalidLevel>,
}

impl Level {
    pub(super) fn new(file: Arc<str>, entry: Entry) -> Self {
        let fault = entry.fault.as_ref();
        let invalid = fault.map(|fault| InvalidLevel::new(fault.reason, entry.describe(fault)));
        Self {
            file,
            entry,
            invalid,
        }
    }

    /// Returns the name of the level's file as the reports have it, which includes the member if
    /// the file is an archive. Returns `text` if the level comes from no file.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Returns the level's position in its file, from 1.
    pub fn number(&self) -> u64 {
        self.entry.number
    }

    /// Returns the line on which the board begins, from 1.
    pub fn line(&self) -> u64 {
        self.entry.line
    }

    /// Returns the level's title, if it has one.
    pub fn title(&self) -> Option<&str> {
        Some(&self.entry.title[..]).filter(|title| !title.is_empty())
    }

    /// Returns the game that the level is for.
    pub fn game(&self) -> crate::Game {
        crate::Game::from_core(self.entry.puzzle.game)
    }

    /// Returns the board in XSB, or for curling as a digit grid with its header. A
    /// [`Reader`](super::Reader) without a legend reads that back, though not with the curling
    /// rules that its file or legend gave it. Returns `None` if the level's text could not be made
    /// into a board.
    pub fn board(&self) -> Option<String> {
        let puzzle = &self.entry.puzzle;
        match puzzle.game {
            Game::Curling => draw::exact(puzzle),
            Game::Push => (!puzzle.board.cells.is_empty()).then(|| draw::xsb(puzzle)),
        }
    }

    /// Returns a hash of the puzzle that its rotations and mirror images share. Returns `None` if
    /// the level is not well formed.
    ///
    /// ```
    /// let reader = puzzlemill::Reader::new();
    /// let [one, other] = ["5#|#@$.#|5#", "5#|#.$@#|5#"].map(|text| reader.read_board(text));
    /// assert_eq!(one.fingerprint().unwrap(), other.fingerprint().unwrap());
    /// ```
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        self.puzzle().ok().map(Puzzle::fingerprint)
    }

    /// Checks that the level is well formed.
    ///
    /// ```
    /// use puzzlemill::{Reader, Reason};
    ///
    /// let levels = Reader::new().read_text("## ##\n#@$.#\n#####\n")?;
    /// assert_eq!(levels[0].validate().unwrap_err().reason(), Reason::OpenWall);
    /// # Ok::<(), puzzlemill::ReadError>(())
    /// ```
    ///
    /// # Errors
    /// If the level is not well formed.
    pub fn validate(&self) -> Result<(), InvalidLevel> {
        self.invalid.clone().map_or(Ok(()), Err)
    }

    /// Returns the level's puzzle if it is well formed, and otherwise the fault.
    pub(super) fn puzzle(&self) -> Result<&Puzzle, InvalidLevel> {
        self.validate().map(|()| &self.entry.puzzle)
    }

    /// Searches for an optimal solution. If a limit ends the search, the result is the best
    /// solution known, which may be one that was stored with the level in its file. That solution
    /// counts as optimal if its length equals the proven lower bound.
    ///
    /// # Errors
    /// If the level is not well formed. Having no solution is an [`Outcome`], not an error.
    pub fn solve(&self, options: &Options) -> Result<Outcome, InvalidLevel> {
        Solver::new(options).solve(self)
    }

    /// Plays an answer, and compares it with the optimum. The answer may be LURD, the words `up`,
    /// `down`, `left` and `right`, or the digits of [`Options::actions`].
    ///
    /// ```
    /// use puzzlemill::{AnswerResult, Options, Reader};
    ///
    /// let level = Reader::new().read_board("7#|#     #|# @$ .#|#     #|7#");
    /// let score = level.score("right, up, right, down", &Options::new());
    /// assert_eq!((score.result(), score.fatal_step()), (AnswerResult::Incomplete, Some(4)));
    /// ```
    pub fn score(&self, answer: &str, options: &Options) -> AnswerScore {
        Solver::new(options).score(self, answer)
    }

    /// Plays moves in LURD notation, and returns them as a checked solution. The letters may be in
    /// upper or lower case, and may have run-lengths.
    ///
    /// ```
    /// use puzzlemill::{Options, Reader};
    ///
    /// let levels = Reader::new().read_text("######\n#@$ .#\n######\n")?;
    /// assert_eq!(levels[0].replay("ru", &Options::new()).unwrap_err().step(), Some(2));
    /// # Ok::<(), puzzlemill::ReadError>(())
    /// ```
    ///
    /// # Errors
    /// If a move is illegal, the moves leave the level unsolved, or the level is not well formed.
    pub fn replay(&self, moves: &str, options: &Options) -> Result<Solution, ReplayError> {
        let puzzle = self
            .puzzle()
            .map_err(|invalid| ReplayError::unplayable(invalid.detail))?;
        puzzle.replay(&options.rules_for(self), &parse_moves(moves.as_bytes())?)
    }

    /// Returns the fewest throws under the contest's rules, or the fewest pushes of a level with
    /// one box, or `None` if there is no solution. It uses the plain textbook solvers, which the
    /// benchmarks compare against.
    #[doc(hidden)]
    pub fn solve_by_textbook(&self) -> Option<u32> {
        let board = &self.entry.puzzle.board;
        match self.entry.puzzle.game {
            Game::Curling => {
                puzzlemill_core::curling::textbook::fewest_throws(board, Default::default())
                    .map(|(throws, _)| throws)
            }
            Game::Push => puzzlemill_core::push::textbook::relax_one_box(board),
        }
    }
}

/// The error for a level that is not well formed. Its text gives the line and what was expected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{detail}")]
pub struct InvalidLevel {
    reason: Reason,
    /// The message, with the line and what was expected.
    pub(super) detail: String,
}

impl InvalidLevel {
    pub(super) fn new(reason: Reason, detail: String) -> Self {
        Self { reason, detail }
    }

    /// Returns the kind of fault.
    pub fn reason(&self) -> Reason {
        self.reason
    }
}
