//! Tests of the readers through the crate's interface, and the helpers that they share.

mod collections;
mod containers;
mod datasets;
mod digits;
mod encodings;
mod forum;
mod interactive;
mod legends;
mod properties;
mod rules;
mod unread;

use puzzlemill_core::game::Puzzle;

use super::{Entry, ReadOptions};
use crate::testing::{read, read_with};

/// A minimal valid Sokoban level in XSB.
pub(crate) const ROOM: &str = "#####\n#@$.#\n#####\n";

/// Returns the code of each level's game, or of its fault if it is invalid.
pub(crate) fn kinds_of(entries: &[Entry]) -> Vec<&'static str> {
    entries
        .iter()
        .map(|entry| {
            entry
                .fault
                .as_ref()
                .map_or(entry.puzzle.game.code(), |fault| fault.reason.code())
        })
        .collect()
}

/// Reads a text, and returns the code of each level's game or fault.
fn kinds(text: impl AsRef<[u8]>) -> Vec<&'static str> {
    kinds_of(&read(text))
}

fn titles(text: impl AsRef<[u8]>) -> Vec<String> {
    read(text).into_iter().map(|entry| entry.title).collect()
}

/// Returns the description of an invalid level's fault.
fn detail(entry: &Entry) -> String {
    entry.describe(entry.fault.as_ref().expect("the level is invalid"))
}

fn with_legend(legend: &str) -> ReadOptions {
    ReadOptions {
        legend: Some(legend.parse().unwrap()),
        ..ReadOptions::default()
    }
}

/// Returns the puzzles of a text, and asserts that it has no fault or trouble.
#[track_caller]
fn puzzles_with(text: impl AsRef<[u8]>, options: &ReadOptions) -> Vec<Puzzle> {
    let (entries, troubles) = read_with(&text, options);
    let faults: Vec<_> = entries
        .iter()
        .filter_map(|entry| entry.fault.as_ref())
        .collect();
    let text = String::from_utf8_lossy(text.as_ref());
    assert!(
        faults.is_empty() && troubles.is_empty(),
        "{faults:?} {troubles:?}\n{text}"
    );
    entries.into_iter().map(|entry| entry.puzzle).collect()
}

/// Returns the puzzles of a faultless text, read with the default options.
#[track_caller]
fn puzzles(text: impl AsRef<[u8]>) -> Vec<Puzzle> {
    puzzles_with(text, &ReadOptions::default())
}
