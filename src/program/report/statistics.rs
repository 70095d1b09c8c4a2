//! Statistics for each file, each folder and the run. A file's and a folder's are handed on as soon
//! as they are whole.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use hashbrown::HashSet;
use puzzlemill_formats::Trouble;

use super::Record;
use super::records::ChunkRecords;
use super::summary::{FileNote, FileWarning, Group, Named, Summary, Tallies};
use super::tally::{Leaders, Tally};
use crate::program::duplicates::FileNames;
use crate::program::store::Run;

/// Takes a file's or folder's statistics once they are whole.
pub(super) type OnGroup<'a> = &'a mut dyn FnMut(Group) -> Result<()>;

const NAMED_LEVELS: usize = 10;

pub(super) struct Statistics {
    summary: Summary,
    file: String,
    in_file: Tallies,
    open_folders: BTreeMap<String, Tallies>,
    /// The folders above the arguments. A later argument may come back to one, so they stay open to
    /// the end.
    shared_folders: HashSet<String>,
    /// Whether anybody wants the groups. Folders cost time where files are many.
    has_groups: bool,
}

/// The folders and archives that hold `path`, outermost first.
fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/')
        .map(|(end, _)| path[..end].trim_end_matches('!'))
        .filter(|folder| !folder.is_empty())
}

impl Statistics {
    pub fn new(run: &Run, has_groups: bool) -> Self {
        let summary = Summary {
            manifest: run.manifest.clone(),
            closing: run.closing,
            skipped_files: Vec::new(),
            unreadable_files: Vec::new(),
            warnings: Vec::new(),
            invalid: Vec::new(),
            expects_all_shards: run.expects_all_shards,
            files: 0,
            games: Tallies::default(),
            total: Tally::default(),
            hardest: std::array::from_fn(|_| Leaders::new(NAMED_LEVELS)),
            slowest: Leaders::new(NAMED_LEVELS),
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
            has_groups,
        }
    }

    pub fn add(&mut self, loaded: &ChunkRecords, on_group: OnGroup) -> Result<()> {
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
                self.close_file(Some(&file.name), loaded.names, on_group)?;
            }
            for index in file.levels.clone() {
                let record = loaded.record(index);
                self.in_file[record.level.game as usize].add(&record, loaded.place(index));
                self.note_leaders(&record);
            }
        }
        Ok(())
    }

    #[inline]
    fn note_leaders(&mut self, record: &Record) {
        let Summary {
            hardest,
            slowest,
            invalid,
            ..
        } = &mut self.summary;
        if let Some(score) = record.score() {
            hardest[record.level.game as usize].offer(score.0.into(), || Named::new(record));
        }
        if record.outcome.is_some() {
            slowest.offer(record.nanoseconds(), || Named::new(record));
        } else if invalid.len() < NAMED_LEVELS {
            invalid.push(Named::new(record));
        }
    }

    /// Ends the current file, and the folders that the `next` one is not in.
    fn close_file(
        &mut self,
        next: Option<&str>,
        names: &FileNames,
        on_group: OnGroup,
    ) -> Result<()> {
        let file = std::mem::replace(&mut self.file, next.unwrap_or_default().to_owned());
        let in_file = std::mem::take(&mut self.in_file);
        self.summary.files += u64::from(in_file.iter().any(|tally| tally.levels > 0));
        absorb(&mut self.summary.games, &in_file);
        if !self.has_groups {
            return Ok(());
        }
        on_group(Group {
            scope: "file",
            path: &file,
            tallies: &in_file,
            names,
        })?;

        for folder in folders_of(&file) {
            match self.open_folders.get_mut(folder) {
                Some(tallies) => absorb(tallies, &in_file),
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
            on_group(Group {
                scope: "folder",
                path,
                tallies,
                names,
            })?;
        }
        Ok(())
    }

    pub fn finish(
        mut self,
        names: FileNames,
        wall_time: Duration,
        on_group: OnGroup,
    ) -> Result<Summary> {
        self.close_file(None, &names, on_group)?;
        let mut summary = Summary {
            names,
            ..self.summary
        };
        summary.closing.wall_time = wall_time;
        summary
            .games
            .iter()
            .for_each(|tally| summary.total.absorb(tally));
        Ok(summary)
    }
}

fn absorb(ours: &mut Tallies, theirs: &Tallies) {
    for (ours, theirs) in ours.iter_mut().zip(theirs) {
        if theirs.levels > 0 {
            ours.absorb(theirs);
        }
    }
}
