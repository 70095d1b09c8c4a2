use encoding_rs::Encoding;
use puzzlemill_core::game::Blocked;
use puzzlemill_core::game::Game;

use super::{Actions, Legend};

#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The game of digit grids, instead of detecting it.
    pub game: Option<Game>,
    pub legend: Option<Legend>,
    pub encoding: Option<&'static Encoding>,
    pub field: Option<String>,
    pub id_field: Option<String>,
    pub solution_field: Option<String>,
    /// What digits mean in that field.
    pub actions: Option<Actions>,
    /// What becomes of a blocked action in that field.
    pub blocked: Blocked,
    /// Look for answer files beside contest files.
    pub with_answers: bool,
    pub manner: Manner,
}

impl ReadOptions {
    /// Returns true if the boards are read with the legend `ice`, which brings its own rules.
    pub fn reads_ice_maps(&self) -> bool {
        self.legend.as_ref().is_some_and(Legend::is_ice)
    }
}

/// A judge reads as a contest program does: line breaks need not make sense, and `0 0` is the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Manner {
    #[default]
    Corpus,
    /// It reads on after the end, only to warn of what it leaves out.
    JudgeOfFile,
    /// It hands on a sound board without waiting for what follows.
    JudgeOfPipe,
}

impl Manner {
    pub(crate) fn is_judge(self) -> bool {
        self != Self::Corpus
    }
}
