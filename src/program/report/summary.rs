//! The totals of a whole run. `statistics` builds them, and the writers of the reports read them.

use puzzlemill_core::game::Game;
use puzzlemill_core::model::{Reason, Score, Status};
use puzzlemill_formats::Warning;
use serde::Serialize;
use strum::{EnumCount, VariantArray};

use super::Record;
use super::tally::{LevelTally, TopList, seconds};
use crate::program::duplicates::FileNames;
use crate::program::store::{Closing, Manifest};

/// One tally per game, indexed by `Game as usize`.
pub(super) type Tallies = [LevelTally; Game::COUNT];

/// Returns each game that has at least one level, with its tally.
pub(super) fn games_with_levels(tallies: &Tallies) -> impl Iterator<Item = (Game, &LevelTally)> {
    let games = Game::VARIANTS.iter().copied().zip(tallies);
    games.filter(|(_, tally)| tally.levels > 0)
}

/// The main facts of a level that the summary lists as one of the hardest, slowest or invalid.
#[derive(Serialize)]
pub(crate) struct NamedLevel {
    pub file: String,
    pub level: u64,
    title: Option<String>,
    game: Game,
    status: &'static str,
    pub detail: Option<String>,
    optimal: Option<u32>,
    difficulty: Option<f64>,
    difficulty_estimated: Option<bool>,
    seconds: f64,
}

impl NamedLevel {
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
            difficulty_estimated: record.rating().map(|rating| rating.is_estimated()),
            seconds: seconds(record.nanoseconds()),
        }
    }
}

/// A file that was skipped or could not be read in full, with the reason.
#[derive(Serialize)]
pub(crate) struct FileNote {
    pub file: String,
    pub reason: String,
}

/// A warning from reading, with the file that it is about.
#[derive(Serialize)]
pub(crate) struct FileWarning {
    pub file: String,
    #[serde(flatten)]
    pub warning: Warning,
}

/// The settings, totals and notable levels of a whole run.
pub(crate) struct Summary {
    pub manifest: Manifest,
    /// How the run ended, and how long it took.
    pub closing: Closing,
    pub skipped_files: Vec<FileNote>,
    pub unreadable_files: Vec<FileNote>,
    pub warnings: Vec<FileWarning>,
    /// The first few invalid levels.
    pub invalid: Vec<NamedLevel>,
    /// Whether the run was meant to hold every shard.
    pub expects_all_shards: bool,
    /// The number of files that hold at least one level.
    pub(super) files: u64,
    /// The run's tally for each game.
    pub(super) games: Tallies,
    /// The tally over all games.
    pub(super) total: LevelTally,
    /// The levels with the highest difficulty, for each game.
    pub(super) hardest: [TopList<NamedLevel>; Game::COUNT],
    /// The levels with the longest search times.
    pub(super) slowest: TopList<NamedLevel>,
    /// The file names that the places in the tallies refer to.
    pub(super) names: FileNames,
}

impl Summary {
    /// Returns the number of levels with this status.
    pub fn count(&self, status: Status) -> u64 {
        self.total.statuses[status as usize]
    }

    /// Returns each game that the run has levels of, with its tally.
    pub(super) fn games_with_levels(&self) -> impl Iterator<Item = (Game, &LevelTally)> {
        games_with_levels(&self.games)
    }

    /// Returns the number of levels with this reason.
    pub fn reason_count(&self, reason: Reason) -> u64 {
        self.total.reason_count(reason)
    }

    /// Returns the number of levels that have a solution with at least one move, but no difficulty.
    pub fn unrated(&self) -> u64 {
        let with_solution = self.count(Status::Solved) + self.count(Status::Feasible);
        with_solution.saturating_sub(self.reason_count(Reason::StartsSolved) + self.total.rated())
    }

    /// Returns true if the run was meant to hold every shard (part) of its corpus, but some are
    /// missing.
    pub(super) fn lacks_shards(&self) -> bool {
        let shards = &self.manifest.settings.shards;
        self.expects_all_shards && shards.held.len() != shards.count as usize
    }

    /// Returns true if solving ran to its end, no expected shard (part of the corpus) is missing,
    /// and no level is untried or had its search interrupted. Levels that met a time, node or
    /// memory limit do not make a run incomplete.
    pub fn is_complete(&self) -> bool {
        let unfinished = self.reason_count(Reason::NotTried) + self.reason_count(Reason::Stopped);
        self.closing.is_finished && !self.lacks_shards() && unfinished == 0
    }
}

/// The statistics of one file, folder or author, or of the whole run, as `summary.csv` lists them.
pub(super) struct SummaryGroup<'a> {
    /// The kind of group: `total`, `folder`, `file` or `author`.
    pub scope: &'static str,
    /// The path of the file or folder, or the author's name.
    pub path: &'a str,
    pub tallies: &'a Tallies,
    /// The file names that the places in the tallies refer to.
    pub names: &'a FileNames,
}
