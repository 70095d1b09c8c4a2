//! A run folder that is being written: claiming it, starting a run, and replacing its reports.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::frames::{self, FrameReader, HeaderState, cannot_write};
use super::index::JournalIndex;
use super::live::LIVE;
use super::lock::{FolderLock, LOCK};
use super::report_files::{Owner, ensure_replaceable, not_ours, owner};
use super::{Journal, ListingWriter, Manifest, Report, Run, Staged};

/// The file name of the journal, which holds a run folder's results.
pub(super) const JOURNAL: &str = "puzzlemill.journal";
/// The file name of the listing, which holds the levels of the latest command.
pub(super) const LISTING: &str = "puzzlemill.listing";

/// Returns true if the folder at `path` has a journal.
pub(crate) fn is_run_folder(path: &Path) -> bool {
    path.join(JOURNAL).exists()
}

/// Returns true if a run has written the file at `path`, so that a search for level files should
/// skip it.
pub fn is_run_output(path: &Path) -> bool {
    let is_named = |name: &str| path.file_name().is_some_and(|own| own == name);
    let is_in_a_run = || path.with_file_name(JOURNAL).exists();
    match Report::all().find(|report| is_named(report.file_name())) {
        Some(report) => is_in_a_run() && !matches!(owner(path, report), Ok(Owner::SomebodyElse)),
        None => (is_named(JOURNAL) || is_named(LISTING)) && is_in_a_run(),
    }
}

/// A run folder that this process alone may write.
pub(crate) struct Folder {
    pub path: PathBuf,
    journal: File,
    _lock: FolderLock,
    /// The files and folders that claiming has created, innermost first, for
    /// [`abandon`](Self::abandon) to remove.
    created: Vec<PathBuf>,
}

impl Folder {
    /// Creates the run folder or takes it over, and locks it. Fails without changing anything if
    /// another run uses it, or if one of the `reports` would replace a user's file.
    pub fn claim(path: &Path, reports: &[Report]) -> Result<Self> {
        let journal_path = path.join(JOURNAL);
        let is_run = journal_path.exists();
        let listing_path = path.join(LISTING);
        if is_run {
            FrameReader::open(&journal_path)?;
        }
        // Beside a journal, a listing that cannot be recognised is a damaged one.
        if listing_path.exists()
            && HeaderState::of(&listing_path)? == HeaderState::Foreign
            && !is_run
        {
            FrameReader::open(&listing_path)?;
        }
        reports
            .iter()
            .try_for_each(|&report| ensure_replaceable(path, report, is_run))?;

        let lock_path = path.join(LOCK);
        let created = std::iter::once(journal_path.as_path())
            .chain(lock_path.ancestors())
            .filter(|made| !made.as_os_str().is_empty() && !made.exists())
            .map(Path::to_owned)
            .collect();
        fs::create_dir_all(path).with_context(|| cannot_write(path))?;
        let lock = FolderLock::take(path)?;
        let opened = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&journal_path);
        let mut journal = opened.with_context(|| cannot_write(&journal_path))?;
        if HeaderState::of(&journal_path)? == HeaderState::Torn {
            journal
                .rewind()
                .and_then(|()| journal.write_all(&frames::header()))
                .with_context(|| cannot_write(&journal_path))?;
        }
        for name in Report::all().map(Report::file_name).chain([LISTING, LIVE]) {
            // A killed run may have left the file behind.
            let _ = fs::remove_file(Staged::hidden_path(path, name));
        }
        let _ = fs::remove_file(path.join(LIVE));
        Ok(Self {
            path: path.to_owned(),
            journal,
            _lock: lock,
            created,
        })
    }

    /// Removes what [`claim`](Self::claim) created, for a run that failed before it had listed its
    /// levels.
    pub fn abandon(mut self) {
        let created = std::mem::take(&mut self.created);
        // Only a tidy folder is at stake, and the error that brought us here matters more.
        for path in &created {
            let _ = fs::remove_file(path);
        }
        // Windows may keep a removed file in its folder until the file is closed.
        drop(self);
        for path in &created {
            let _ = fs::remove_dir(path);
        }
    }

    /// Returns true if the folder has the listing or any result of an earlier run.
    pub fn holds_a_run(&self) -> bool {
        self.path.join(LISTING).exists() || !self.has_no_results()
    }

    fn has_no_results(&self) -> bool {
        let metadata = self.journal.metadata();
        metadata.is_ok_and(|metadata| metadata.len() == frames::HEADER_BYTES)
    }

    /// Begins a listing, the file that holds this command's levels. It replaces the folder's
    /// current listing when it is committed.
    pub fn new_listing(&self) -> Result<ListingWriter> {
        ListingWriter::new(Staged::new(&self.path, LISTING)?)
    }

    /// Opens the run whose listing has just been committed, and returns it with the journal to
    /// append its results to. If `fresh` is true, the journal's earlier results are erased.
    /// Otherwise the run starts with them.
    pub fn start(&self, manifest: Manifest, fresh: bool) -> Result<(Run, Journal)> {
        let run = Run::without_results(&self.path, manifest).with_copies()?;
        let run = if fresh || self.has_no_results() {
            run
        } else {
            run.with_results()?
        };
        let journal = Journal::open(self.path.join(JOURNAL), &self.journal, run.journal_end)?;
        Ok((run, journal))
    }

    /// Opens the journal for appending, and indexes the records that it already has.
    pub(super) fn continue_journal(&self) -> Result<(Journal, JournalIndex)> {
        let path = self.path.join(JOURNAL);
        let index = JournalIndex::build(&path)?;
        Ok((Journal::open(path, &self.journal, index.end)?, index))
    }

    /// Begins a report under a hidden name. [`publish`](Self::publish) gives it its real one.
    pub fn stage(&self, report: Report) -> Result<Staged> {
        Staged::new(&self.path, report.file_name())
    }

    /// Removes all reports that earlier runs wrote, and gives the `staged` ones their final names.
    /// Returns an error for each report that could not be removed or replaced.
    ///
    /// One such failure does not stop the other reports. It can happen when an old report is open
    /// in a spreadsheet, or when a user's own file has taken its name.
    pub fn publish(&self, mut staged: Vec<(Report, Staged)>) -> Vec<anyhow::Error> {
        let mut failures = Vec::new();
        for report in Report::all().rev() {
            let is_wanted = staged.iter().any(|&(wanted, _)| wanted == report);
            if let Err(error) = self.clear(report, is_wanted) {
                staged.retain(|&(wanted, _)| wanted != report);
                failures.push(error);
            }
        }
        let commits = staged.into_iter().map(|(_, file)| file.commit());
        failures.extend(commits.filter_map(Result::err));
        failures
    }

    /// Removes the file of this `report` if this program wrote it. `is_wanted` says whether a new
    /// report is about to take its name. Only then is it an error if the file is a user's or cannot
    /// be read.
    fn clear(&self, report: Report, is_wanted: bool) -> Result<()> {
        let path = self.path.join(report.file_name());
        let removed = match owner(&path, report) {
            Ok(Owner::Us) => fs::remove_file(&path),
            Ok(Owner::SomebodyElse) if is_wanted => return Err(not_ours(&path)),
            Err(error) if is_wanted => Err(error),
            _ => Ok(()),
        };
        removed.with_context(|| {
            let path = path.display();
            format!("cannot replace {path}; close it if it is open, and run the command again")
        })
    }
}
