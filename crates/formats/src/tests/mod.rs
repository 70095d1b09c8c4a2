mod collections;
mod containers;
mod datasets;
mod digits;
mod interactive;
mod legends;
mod properties;
mod unread;

use puzzlemill_core::game::Puzzle;

use super::{Entry, ReadOptions};
use crate::testing::{read, read_with};

pub(crate) const ROOM: &str = "#####\n#@$.#\n#####\n";

/// Each level as its game, or as its reason if it is invalid.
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

fn kinds(text: impl AsRef<[u8]>) -> Vec<&'static str> {
    kinds_of(&read(text))
}

fn titles(text: impl AsRef<[u8]>) -> Vec<String> {
    read(text).into_iter().map(|entry| entry.title).collect()
}

fn detail(entry: &Entry) -> String {
    entry.describe(entry.fault.as_ref().expect("the level is invalid"))
}

fn with_legend(legend: &str) -> ReadOptions {
    ReadOptions {
        legend: Some(legend.parse().unwrap()),
        ..ReadOptions::default()
    }
}

/// The levels of a text in which nothing is at fault.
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

#[track_caller]
fn puzzles(text: impl AsRef<[u8]>) -> Vec<Puzzle> {
    puzzles_with(text, &ReadOptions::default())
}
