//! Gathers statistics for each file, folder and author, and the run. Those of a file or folder go
//! to `summary.csv` as soon as they are complete.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use hashbrown::HashSet;
use puzzlemill_formats::Trouble;

use super::Record;
use super::records::ChunkRecords;
use super::summary::{FileNote, FileWarning, NamedLevel, Summary, SummaryGroup, Tallies};
use super::summary_csv::SummaryCsv;
use super::tally::{LevelTally, TopList};
use crate::program::duplicates::{FileNames, LevelPlace};
use crate::program::store::Run;

/// The length of the summary's lists of hardest, slowest and invalid levels.
const MAX_NAMED_LEVELS: usize = 10;

/// Builds a run's [`Summary`] from its records, which must be added in order.
pub(super) struct Statistics {
    summary: Summary,
    /// The name of the file whose levels are being added.
    file: String,
    /// The tallies of that file so far.
    in_file: Tallies,
    /// The tallies of the folders that may still get more files, by path.
    open_folders: BTreeMap<String, Tallies>,
    /// The paths given as arguments, and the folders above them. A later argument may come back to
    /// one, so they stay open to the end.
    shared_folders: HashSet<String>,
    /// The tallies of each author that a level names. Only `summary.csv` needs them.
    authors: BTreeMap<String, Tallies>,
}

/// Returns the folders and archives that hold `path`, outermost first.
fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/')
        .map(|(end, _)| path[..end].trim_end_matches('!'))
        .filter(|folder| !folder.is_empty())
}

impl Statistics {
    pub fn new(run: &Run) -> Self {
        let summary = Summary {
            manifest: run.manifest.clone(),
            closing: run.closing.clone(),
            skipped_files: Vec::new(),
            unreadable_files: Vec::new(),
            warnings: Vec::new(),
            invalid: Vec::new(),
            expects_all_shards: run.expects_all_shards,
            files: 0,
            games: Tallies::default(),
            total: LevelTally::default(),
            hardest: std::array::from_fn(|_| TopList::new(MAX_NAMED_LEVELS)),
            slowest: TopList::new(MAX_NAMED_LEVELS),
            names: FileNames::default(),
        };
        let shared_folders = run
            .manifest
            .settings
            .paths
            .iter()
            .flat_map(|path| folders_of(path).chain([&path[..]]))
            .map(str::to_owned)
            .collect();
        Self {
            summary,
            file: String::new(),
            in_file: Tallies::default(),
            open_folders: BTreeMap::new(),
            shared_folders,
            authors: BTreeMap::new(),
        }
    }

    /// Counts a chunk's levels and notes its warnings. Each file and folder that ends in the chunk
    /// gets its rows in `csv`.
    pub fn add(&mut self, loaded: &ChunkRecords, mut csv: Option<&mut SummaryCsv>) -> Result<()> {
        for (file, trouble) in &loaded.chunk.troubles {
            let (list, reason) = match trouble {
                Trouble::Skipped(reason) => (&mut self.summary.skipped_files, reason),
                Trouble::Unreadable(reason) => (&mut self.summary.unreadable_files, reason),
            };
            list.push(FileNote {
                file: file.clone(),
                reason: reason.clone(),
            });
        }
        for (file, warning) in loaded.chunk.warnings.iter().cloned() {
            self.summary.warnings.push(FileWarning { file, warning });
        }
        for file in &loaded.chunk.files {
            if file.is_new {
                self.close_file(Some(&file.name), loaded.names, csv.as_deref_mut())?;
            }
            for index in file.levels.clone() {
                let record = &loaded.records[index];
                self.in_file[record.level.game as usize].add(record, loaded.place(index));
                self.offer_to_lists(record);
                if csv.is_some() && !record.level.author.is_empty() {
                    self.add_to_author(record, loaded.place(index));
                }
            }
        }
        Ok(())
    }

    /// Counts the level, which is at `place`, for its author.
    fn add_to_author(&mut self, record: &Record, place: LevelPlace) {
        let tallies = match self.authors.get_mut(record.level.author) {
            Some(tallies) => tallies,
            None => self
                .authors
                .entry(record.level.author.to_owned())
                .or_default(),
        };
        tallies[record.level.game as usize].add(record, place);
    }

    /// Adds the level to each of the summary's lists that it belongs in: the hardest levels of its
    /// game, the slowest levels, and the first invalid levels.
    #[inline]
    fn offer_to_lists(&mut self, record: &Record) {
        let Summary {
            hardest,
            slowest,
            invalid,
            ..
        } = &mut self.summary;
        if let Some(score) = record.score() {
            hardest[record.level.game as usize].offer(score.0.into(), || NamedLevel::new(record));
        }
        if record.outcome.is_some() {
            slowest.offer(record.nanoseconds(), || NamedLevel::new(record));
        } else if invalid.len() < MAX_NAMED_LEVELS {
            invalid.push(NamedLevel::new(record));
        }
    }

    /// Ends the current file, and the folders that the `next` file is not in, and writes their rows
    /// to `csv`. If `next` is `None`, all folders end.
    fn close_file(
        &mut self,
        next: Option<&str>,
        names: &FileNames,
        csv: Option<&mut SummaryCsv>,
    ) -> Result<()> {
        let file = std::mem::replace(&mut self.file, next.unwrap_or_default().to_owned());
        let in_file = std::mem::take(&mut self.in_file);
        self.summary.files += u64::from(in_file.iter().any(|tally| tally.levels > 0));
        merge(&mut self.summary.games, &in_file);
        // Tallying folders costs time where files are many, and only `summary.csv` needs it.
        let Some(csv) = csv else { return Ok(()) };
        csv.add(SummaryGroup {
            scope: "file",
            path: &file,
            tallies: &in_file,
            names,
        })?;

        for folder in folders_of(&file) {
            match self.open_folders.get_mut(folder) {
                Some(tallies) => merge(tallies, &in_file),
                None => drop(self.open_folders.insert(folder.to_owned(), in_file.clone())),
            }
        }
        let is_left = |folder: &&str| {
            !self.shared_folders.contains(*folder)
                && !folders_of(&self.file).any(|kept| kept == *folder)
        };
        let mut closed: Vec<_> = folders_of(&file)
            .filter(is_left)
            .filter_map(|folder| self.open_folders.remove_entry(folder))
            .collect();
        if next.is_none() {
            closed.splice(..0, std::mem::take(&mut self.open_folders));
        }
        for (path, tallies) in closed.iter().rev() {
            csv.add(SummaryGroup {
                scope: "folder",
                path,
                tallies,
                names,
            })?;
        }
        Ok(())
    }

    /// Ends the last file and all open folders, writes the authors' rows to `csv`, and returns the
    /// summary of the run.
    pub fn finish(
        mut self,
        names: FileNames,
        wall_time: Duration,
        mut csv: Option<&mut SummaryCsv>,
    ) -> Result<Summary> {
        self.close_file(None, &names, csv.as_deref_mut())?;
        if let Some(csv) = csv {
            for (author, tallies) in &self.authors {
                csv.add(SummaryGroup {
                    scope: "author",
                    path: author,
                    tallies,
                    names: &names,
                })?;
            }
        }
        let mut summary = Summary {
            names,
            ..self.summary
        };
        summary.closing.wall_time = wall_time;
        summary
            .games
            .iter()
            .for_each(|tally| summary.total.merge(tally));
        Ok(summary)
    }
}

/// Adds each game's tally in `theirs` to the same game's in `ours`.
fn merge(ours: &mut Tallies, theirs: &Tallies) {
    for (ours, theirs) in ours.iter_mut().zip(theirs) {
        if theirs.levels > 0 {
            ours.merge(theirs);
        }
    }
}
