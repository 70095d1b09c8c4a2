//! An iterator over the levels of a file or folder. The readers pass levels to a callback, so the
//! iterator runs one on a thread of its own.

use std::fmt;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};

use puzzlemill_formats::{self as formats, Companion, Event, Globs, ReadOptions, Trouble};

use super::{Level, ReadError};

/// The most items that the reading thread may queue before the caller takes them.
const READ_AHEAD_LEVELS: usize = 64;

/// One thing that reading a file yields.
pub(super) enum ReadItem {
    Level(Box<Level>),
    Warning(ReadWarning),
    Error(ReadError),
}

impl ReadItem {
    /// Converts a reader's event, or returns `None` if the caller need not know of it. `file` holds
    /// the name of the current file, so that its levels share one allocation.
    pub fn from_event(event: Event, file: &mut Arc<str>) -> Option<Self> {
        match event {
            Event::Level { file: name, entry } => {
                if entry.number == 1 {
                    *file = name.into();
                }
                let level = Level::new(Arc::clone(file), entry.clone());
                Some(Self::Level(Box::new(level)))
            }
            Event::Warning { file, warning } => {
                Some(Self::Warning(ReadWarning(warning.describe(file))))
            }
            Event::End { file, ending } => match ending.trouble? {
                Trouble::Skipped(_) if Companion::named(file).is_some() => None,
                Trouble::Skipped(reason) => {
                    Some(Self::Warning(ReadWarning(format!("{file}: {reason}"))))
                }
                Trouble::Unreadable(reason) => {
                    Some(Self::Error(ReadError::new(format!("{file}: {reason}"))))
                }
            },
        }
    }
}

/// A warning that reading passed over something which may have been meant to count. Its text gives
/// the file, the line and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadWarning(String);

impl fmt::Display for ReadWarning {
    fn fmt(&self, into: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(into)
    }
}

/// An iterator over the levels of one file, archive or folder, from
/// [`Reader::levels`](super::Reader::levels).
#[derive(Debug)]
pub struct Levels {
    /// The items that the reading thread has sent.
    found: Receiver<ReadItem>,
    /// The reading thread, until it has been joined.
    reader: Option<std::thread::JoinHandle<()>>,
    /// The warnings that the caller has not taken yet.
    warnings: Vec<ReadWarning>,
}

impl Levels {
    /// Starts a thread that reads the file at `path`, or all files below it for which
    /// `is_skipped` is false. The thread ends early if the iterator is dropped.
    pub(super) fn new(path: PathBuf, options: ReadOptions, is_skipped: fn(&Path) -> bool) -> Self {
        let (sender, found) = sync_channel(READ_AHEAD_LEVELS);
        let reader = std::thread::spawn(move || {
            let mut file = Arc::from("");
            let mut has_found_any = false;
            let mut listener = |event: Event| {
                let found = ReadItem::from_event(event, &mut file);
                has_found_any |= matches!(found, Some(ReadItem::Level(_) | ReadItem::Error(_)));
                match found.map(|found| sender.send(found)) {
                    Some(Err(_)) => ControlFlow::Break(()),
                    _ => ControlFlow::Continue(()),
                }
            };
            let _ = formats::walk(std::slice::from_ref(&path), &Globs::default(), is_skipped)
                .try_for_each(|source| formats::read_source(&source, &options, &mut listener));
            if !has_found_any && path.is_dir() {
                let message = format!("{}: no file in it has a level", formats::name_of(&path));
                let _ = sender.send(ReadItem::Error(ReadError::new(message)));
            }
        });
        Self {
            found,
            reader: Some(reader),
            warnings: Vec::new(),
        }
    }

    /// Returns the warnings that have come up since the last call, such as one about boards in
    /// another alphabet.
    pub fn take_warnings(&mut self) -> Vec<ReadWarning> {
        std::mem::take(&mut self.warnings)
    }
}

impl Iterator for Levels {
    type Item = Result<Level, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        for found in &self.found {
            match found {
                ReadItem::Level(level) => return Some(Ok(*level)),
                ReadItem::Error(error) => return Some(Err(error)),
                ReadItem::Warning(warning) => self.warnings.push(warning),
            }
        }
        // A panic of the reading thread must not look like the end of the file.
        let ended = self.reader.take()?.join();
        ended.map_or_else(|panic| std::panic::resume_unwind(panic), |()| None)
    }
}
