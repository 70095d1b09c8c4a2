//! Helpers that the tests of the readers share.

use puzzlemill_core::game::Puzzle;

use crate::{Entry, Event, ReadOptions, Trouble, Warning, read_stream};

/// Reads a text, and returns its levels and the troubles of its files.
pub fn read_with(text: impl AsRef<[u8]>, options: &ReadOptions) -> (Vec<Entry>, Vec<Trouble>) {
    let mut entries = Vec::new();
    let mut troubles = Vec::new();
    let _ = read_stream("text", text.as_ref(), options, &mut |event| {
        match event {
            Event::Level { entry, .. } => entries.push(entry.clone()),
            Event::Warning { .. } => {}
            Event::End { ending, .. } => troubles.extend(ending.trouble),
        }
        std::ops::ControlFlow::Continue(())
    });
    (entries, troubles)
}

/// Reads a text, and returns only its warnings.
pub fn warnings(text: impl AsRef<[u8]>, options: &ReadOptions) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let _ = read_stream("text", text.as_ref(), options, &mut |event| {
        if let Event::Warning { warning, .. } = event {
            warnings.push(warning);
        }
        std::ops::ControlFlow::Continue(())
    });
    warnings
}

/// Returns the levels of a text, read with the default options.
pub fn read(text: impl AsRef<[u8]>) -> Vec<Entry> {
    read_with(text, &ReadOptions::default()).0
}

/// Returns the first puzzle of a text. Panics if that level is invalid.
pub fn puzzle(text: &str) -> Puzzle {
    let entry = read(text).remove(0);
    assert_eq!(entry.fault, None);
    entry.puzzle
}
