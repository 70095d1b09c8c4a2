//! A file's levels one by one. Readers hand levels on as they come, so one runs on a thread here.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};

use puzzlemill_formats::{self as formats, Companion, Event, ReadOptions, Source, Trouble};

use super::{Level, ReadError};

/// How far the reading may run ahead.
const WAITING_LEVELS: usize = 64;

/// What reading has come upon.
pub(super) enum Found {
    Level(Box<Level>),
    Warning(ReadWarning),
    Error(ReadError),
}

impl Found {
    /// `file` is the name of the last level's file, which its levels share.
    pub fn of(event: Event, file: &mut Arc<str>, options: &ReadOptions) -> Option<Self> {
        match event {
            Event::Level { file: name, entry } => {
                if entry.number == 1 {
                    *file = name.into();
                }
                let level = Level::new(Arc::clone(file), entry.clone(), options);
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

/// Something that was passed over, though it may have been meant to count. Its text gives the file,
/// the line and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadWarning(String);

impl fmt::Display for ReadWarning {
    fn fmt(&self, into: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(into)
    }
}

/// The iterator of [`Reader::levels`](super::Reader::levels).
#[derive(Debug)]
pub struct Levels {
    found: Receiver<Found>,
    reader: Option<std::thread::JoinHandle<()>>,
    warnings: Vec<ReadWarning>,
}

impl Levels {
    pub(super) fn new(source: Source, options: ReadOptions) -> Self {
        let (sender, found) = sync_channel(WAITING_LEVELS);
        let reader = std::thread::spawn(move || {
            let mut file = Arc::from("");
            let _ = formats::read_source(&source, &options, &mut |event| {
                let found = Found::of(event, &mut file, &options);
                match found.map(|found| sender.send(found)) {
                    Some(Err(_)) => ControlFlow::Break(()),
                    _ => ControlFlow::Continue(()),
                }
            });
        });
        Self {
            found,
            reader: Some(reader),
            warnings: Vec::new(),
        }
    }

    /// The warnings that have come up since the last call, such as of boards in another alphabet.
    pub fn take_warnings(&mut self) -> Vec<ReadWarning> {
        std::mem::take(&mut self.warnings)
    }
}

impl Iterator for Levels {
    type Item = Result<Level, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        for found in &self.found {
            match found {
                Found::Level(level) => return Some(Ok(*level)),
                Found::Error(error) => return Some(Err(error)),
                Found::Warning(warning) => self.warnings.push(warning),
            }
        }
        // A reader that failed must not look like the end of its file.
        let ended = self.reader.take()?.join();
        ended.map_or_else(|panic| std::panic::resume_unwind(panic), |()| None)
    }
}
