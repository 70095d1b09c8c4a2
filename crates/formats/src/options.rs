//! The options that control reading.

use encoding_rs::Encoding;
use puzzlemill_core::game::Blocked;
use puzzlemill_core::game::Game;

use super::{Actions, ChosenRules, Extractor, Legend, Pick};

/// The user's choices about how files are read.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The game of digit grids, or `None` to detect it.
    pub game: Option<Game>,
    /// The alphabet of the boards, or `None` for the standard notations.
    pub legend: Option<Legend>,
    /// The text encoding, or `None` to detect it.
    pub encoding: Option<&'static Encoding>,
    /// The column or JSON path that holds the board in a data set.
    pub field: Option<String>,
    /// Which board to take from a field that holds several.
    pub pick: Option<Pick>,
    /// The column or JSON path of a second layer of the board, which holds its goals.
    pub goals_field: Option<String>,
    /// The columns or JSON paths whose values are copied into [`Entry::kept`](crate::Entry::kept).
    pub kept_fields: Vec<String>,
    /// The column or JSON path that holds a level's title.
    pub id_field: Option<String>,
    /// The column or JSON path that holds an answer to the level.
    pub solution_field: Option<String>,
    /// Whether the solution field holds an array of answers.
    pub has_samples: bool,
    /// The pattern that takes the answer out of the solution field's text.
    pub extractor: Option<Extractor>,
    /// The meaning of digits in the solution field.
    pub actions: Option<Actions>,
    /// The effect of a blocked action in the solution field.
    pub blocked: Blocked,
    /// Whether to look for answer files beside contest files.
    pub with_answers: bool,
    pub mode: ReadMode,
}

impl ReadOptions {
    /// Returns only the options that say how a board is spelled, for reading within a field.
    pub(crate) fn of_notation(&self) -> Self {
        Self {
            game: self.game,
            legend: self.legend.clone(),
            ..Self::default()
        }
    }

    /// Returns the curling rules that the legend brings, if there is one.
    pub fn rules_of_legend(&self) -> ChosenRules {
        self.legend.as_ref().map(Legend::rules).unwrap_or_default()
    }
}

/// Whether input is read as a collection of levels, or for the `judge` command. That command reads
/// as a contest program does: line breaks need not match rows, and `0 0` ends the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ReadMode {
    /// Every level in the file is read, even after a `0 0`.
    #[default]
    Corpus,
    /// A judge reads a file. It reads on after the `0 0` only to warn of what it leaves out.
    JudgeOfFile,
    /// A judge reads a pipe. It reports each valid board without waiting for what follows.
    JudgeOfPipe,
}

impl ReadMode {
    pub(crate) fn is_judge(self) -> bool {
        self != Self::Corpus
    }
}
