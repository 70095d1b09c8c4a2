//! What a run comes to as a whole. `statistics` builds it, and the writers read it.

use puzzlemill_core::game::Game;
use puzzlemill_core::model::{Reason, Score, Status};
use puzzlemill_formats::Warning;
use serde::Serialize;
use strum::{EnumCount, VariantArray};

use super::Record;
use super::tally::{Leaders, Tally, seconds};
use crate::program::duplicates::FileNames;
use crate::program::store::{Closing, Manifest};

/// One tally a game.
pub(super) type Tallies = [Tally; Game::COUNT];

pub(super) fn played_games(tallies: &Tallies) -> impl Iterator<Item = (Game, &Tally)> {
    let games = Game::VARIANTS.iter().copied().zip(tallies);
    games.filter(|(_, tally)| tally.levels > 0)
}

/// A level that a summary names.
#[derive(Serialize)]
pub(crate) struct Named {
    pub file: String,
    pub level: u64,
    title: Option<String>,
    game: Game,
    status: &'static str,
    pub detail: Option<String>,
    optimal: Option<u32>,
    difficulty: Option<f64>,
    seconds: f64,
}

impl Named {
    pub(super) fn new(record: &Record) -> Self {
        Self {
            file: record.level.file.to_owned(),
            level: record.level.number,
            title: Some(record.level.title.to_owned()).filter(|title| !title.is_empty()),
            game: record.level.game,
            status: record.status().code(),
            detail: Some(record.detail().into_owned()).filter(|detail| !detail.is_empty()),
            optimal: record.outcome.and_then(|outcome| outcome.optimal()),
            difficulty: record.score().map(Score::as_f64),
            seconds: seconds(record.nanoseconds()),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct FileNote {
    pub file: String,
    pub reason: String,
}

#[derive(Serialize)]
pub(crate) struct FileWarning {
    pub file: String,
    #[serde(flatten)]
    pub warning: Warning,
}

/// The run as a whole.
pub(crate) struct Summary {
    pub manifest: Manifest,
    pub closing: Closing,
    pub skipped_files: Vec<FileNote>,
    pub unreadable_files: Vec<FileNote>,
    pub warnings: Vec<FileWarning>,
    /// The first few invalid levels.
    pub invalid: Vec<Named>,
    /// Whether the run was meant to hold every shard.
    pub expects_all_shards: bool,
    pub(super) files: u64,
    pub(super) games: Tallies,
    pub(super) total: Tally,
    pub(super) hardest: [Leaders<Named>; Game::COUNT],
    pub(super) slowest: Leaders<Named>,
    pub(super) names: FileNames,
}

impl Summary {
    pub fn count(&self, status: Status) -> u64 {
        self.total.statuses[status as usize]
    }

    /// The games that the run has levels of.
    pub(super) fn played_games(&self) -> impl Iterator<Item = (Game, &Tally)> {
        played_games(&self.games)
    }

    pub fn reason_count(&self, reason: Reason) -> u64 {
        self.total.reason_count(reason)
    }

    pub(super) fn lacks_shards(&self) -> bool {
        let shards = &self.manifest.settings.shards;
        self.expects_all_shards && shards.held.len() != shards.count as usize
    }

    pub fn is_complete(&self) -> bool {
        let unfinished = self.reason_count(Reason::NotTried) + self.reason_count(Reason::Stopped);
        self.closing.is_finished && !self.lacks_shards() && unfinished == 0
    }
}

/// The statistics of one file or folder.
pub(super) struct Group<'a> {
    /// `total`, `folder` or `file`.
    pub scope: &'static str,
    pub path: &'a str,
    pub tallies: &'a Tallies,
    pub names: &'a FileNames,
}
