//! The record of a level in a run folder.

use crate::library::record::{LevelFacts, LevelRecord};
use crate::program::store::ListedLevel;

/// A level from a run's listing together with its result, which is one row of a report.
pub(crate) type Record<'a> = LevelRecord<'a, ListedLevel<'a>>;

impl<'a> From<ListedLevel<'a>> for LevelFacts<'a> {
    #[inline(always)]
    fn from(level: ListedLevel<'a>) -> Self {
        Self {
            file: level.file,
            number: level.number,
            line: level.line,
            title: level.title,
            author: level.author,
            game: level.game,
            width: level.width,
            height: level.height,
            boxes: level.boxes,
            fault: level.fault,
            notes: level.notes,
        }
    }
}
