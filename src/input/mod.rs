//! From paths to levels: the walk, archives, text decoding, and one reader a format. Nothing here
//! searches.

mod answers;
#[path = "text/collection.rs"]
mod collection;
#[path = "file/mod.rs"]
mod container;
mod dataset;
mod digits;
mod entry;
mod headed;
mod lines;
mod lurd;
mod maze;
mod pipe;
mod run_length;
mod slc;
#[cfg(test)]
mod tests;
mod walk;
mod xsb;

use std::ops::ControlFlow;

pub(crate) use container::{read_source, read_stream};
pub(crate) use entry::{Entry, Notation};
pub(crate) use lurd::{StoredSolution, parse_moves};
pub(crate) use pipe::read_as_it_arrives;
pub(crate) use walk::{Globs, Source, name_of, walk};

use crate::game::Game;

#[derive(Clone, Debug, Default)]
pub(crate) struct ReadOptions {
    /// The game of digit grids, instead of detecting it.
    pub game: Option<Game>,
    pub field: Option<String>,
    pub id_field: Option<String>,
    /// Look for answer files beside contest files.
    pub with_answers: bool,
    /// Read as a contest program does: line breaks need not make sense, and `0 0` is the end.
    pub as_judge: bool,
    /// For a judge: report boards after the `0 0` as skipped.
    pub looks_past_the_end: bool,
}

/// What a reader reports, in order. A file's levels come before its end.
pub(crate) enum Event<'a> {
    Level { file: &'a str, entry: &'a Entry },
    End { file: &'a str, ending: Ending },
}

/// Receives events, and may break off the reading.
pub(crate) type Listener<'a> = dyn FnMut(Event<'_>) -> ControlFlow<()> + 'a;

#[derive(Debug, Default)]
pub(crate) struct Ending {
    pub trouble: Option<Trouble>,
    /// Whether the file held nothing but white space.
    pub is_blank: bool,
    /// What a contest program could not have read, each kind with the line where it first occurs.
    pub deviations: Vec<(u64, &'static str)>,
    /// Why the answer file does not fit the boards.
    pub answer_problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Trouble {
    /// The file holds no levels, and nobody said that it would.
    Skipped(String),
    Unreadable(String),
}
