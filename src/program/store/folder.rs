//! A run folder that is being written, and the rules on which of its files may be replaced.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use strum::{IntoStaticStr, VariantArray};

use super::frames::{self, FrameReader, Header, cannot_write};
use super::index::Index;
use super::live::LIVE;
use super::lock::{LOCK, Lock};
use super::{Journal, ListingWriter, Manifest, Run};

pub(super) const JOURNAL: &str = "puzzlemill.journal";
pub(super) const LISTING: &str = "puzzlemill.listing";
/// Every Parquet file begins alike, so ours are known by this name in their footer.
pub(crate) const PARQUET_WRITER: &str = "puzzlemill version ";
const STAGING_PREFIX: &str = ".puzzlemill-unfinished-";

/// The reports, in the order they are put in place. `summary.json` is last, so it vouches for the
/// others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub(crate) enum Report {
    #[strum(serialize = "levels.csv")]
    LevelsCsv,
    #[strum(serialize = "levels.jsonl")]
    LevelsJsonl,
    #[strum(serialize = "levels.parquet")]
    LevelsParquet,
    #[strum(serialize = "summary.csv")]
    SummaryCsv,
    #[strum(serialize = "report.html")]
    Page,
    #[strum(serialize = "summary.json")]
    SummaryJson,
}

impl Report {
    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        Self::VARIANTS.iter().copied()
    }

    pub fn file_name(self) -> &'static str {
        self.into()
    }

    /// How the report begins in every release. It tells ours from a user's file of the same name.
    fn signature(self) -> &'static str {
        match self {
            Self::LevelsCsv => "file,level,line,title,game,status,reason,detail,objective,optimal,",
            Self::LevelsJsonl => "{\"file\":\"",
            Self::LevelsParquet => "PAR1",
            Self::SummaryCsv => {
                "scope,path,game,levels,solved,unsolvable,feasible,unknown,invalid,"
            }
            Self::Page => "<!doctype html>\n<!-- Written by puzzlemill. -->",
            Self::SummaryJson => "{\n  \"program\": \"puzzlemill\",",
        }
    }
}

pub(crate) fn is_run_folder(path: &Path) -> bool {
    path.join(JOURNAL).exists()
}

/// Whether a run has written this file, so that the walk should pass over it.
pub(crate) fn is_run_output(path: &Path) -> bool {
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
    _lock: Lock,
    /// What this process created, innermost first, in case the run comes to nothing.
    created: Vec<PathBuf>,
}

impl Folder {
    /// Makes the folder or takes it over. If it is refused, nothing in it has changed.
    pub fn claim(path: &Path, reports: &[Report]) -> Result<Self> {
        let journal_path = path.join(JOURNAL);
        let is_run = journal_path.exists();
        let listing_path = path.join(LISTING);
        if is_run {
            FrameReader::open(&journal_path)?;
        }
        // Beside a journal, a listing that cannot be recognised is a damaged one.
        if listing_path.exists() && Header::of(&listing_path)? == Header::Foreign && !is_run {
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
        let lock = Lock::take(path)?;
        let opened = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&journal_path);
        let mut journal = opened.with_context(|| cannot_write(&journal_path))?;
        if Header::of(&journal_path)? == Header::Torn {
            journal
                .rewind()
                .and_then(|()| journal.write_all(&frames::header()))
                .with_context(|| cannot_write(&journal_path))?;
        }
        for name in Report::all().map(Report::file_name).chain([LISTING, LIVE]) {
            // Left by a kill, if it is there at all.
            let _ = fs::remove_file(path.join(format!("{STAGING_PREFIX}{name}")));
        }
        let _ = fs::remove_file(path.join(LIVE));
        Ok(Self {
            path: path.to_owned(),
            journal,
            _lock: lock,
            created,
        })
    }

    /// Takes away what [`claim`](Self::claim) created, for a run that never got to its levels.
    pub fn abandon(self) {
        for path in &self.created {
            // Only a tidy folder is at stake, and the error that brought us here matters more.
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
        }
    }

    /// Whether the folder holds an earlier run that a stop must not cost.
    pub fn holds_a_run(&self) -> bool {
        self.path.join(LISTING).exists() || !self.has_no_results()
    }

    fn has_no_results(&self) -> bool {
        let metadata = self.journal.metadata();
        metadata.is_ok_and(|metadata| metadata.len() == frames::HEADER_BYTES)
    }

    pub fn new_listing(&self) -> Result<ListingWriter> {
        ListingWriter::new(Staged::new(&self.path, LISTING)?)
    }

    /// Opens the run whose listing has just been committed, with its earlier results unless it is
    /// to be `fresh`.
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

    /// Opens the journal for appending, without joining it to any listing.
    pub(super) fn continue_journal(&self) -> Result<(Journal, Index)> {
        let path = self.path.join(JOURNAL);
        let index = Index::build(&path)?;
        Ok((Journal::open(path, &self.journal, index.end)?, index))
    }

    pub fn stage(&self, report: Report) -> Result<Staged> {
        Staged::new(&self.path, report.file_name())
    }

    /// Replaces our old reports, wanted again or not, with the staged ones. One that cannot be
    /// replaced costs no other: it may be open in a spreadsheet, or somebody's own file by now.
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

/// Whose file stands under a report's name.
#[derive(PartialEq, Eq)]
enum Owner {
    Nobody,
    Us,
    SomebodyElse,
}

fn owner(path: &Path, report: Report) -> io::Result<Owner> {
    match path.symlink_metadata() {
        Err(_) => return Ok(Owner::Nobody),
        Ok(metadata) if !metadata.is_file() => return Ok(Owner::SomebodyElse),
        Ok(_) => {}
    }
    let signature = report.signature().as_bytes();
    let mut start = Vec::new();
    let mut file = File::open(path)?;
    (&file)
        .take(signature.len() as u64)
        .read_to_end(&mut start)?;
    // A shard can be without levels, and a power cut can empty a new file.
    let is_ours = signature.starts_with(&start)
        && (report != Report::LevelsParquet || start.is_empty() || has_our_footer(&mut file)?);
    Ok(if is_ours {
        Owner::Us
    } else {
        Owner::SomebodyElse
    })
}

fn has_our_footer(parquet: &mut File) -> io::Result<bool> {
    /// Only a few bytes a column follow the writer's name.
    const END_BYTES: u64 = 512;
    let length = parquet.metadata()?.len();
    parquet.seek(io::SeekFrom::Start(length.saturating_sub(END_BYTES)))?;
    let mut end = Vec::new();
    parquet.read_to_end(&mut end)?;
    Ok(memchr::memmem::find(&end, PARQUET_WRITER.as_bytes()).is_some())
}

/// A run's report that cannot be read now may well be closed by the morning.
fn ensure_replaceable(folder: &Path, report: Report, is_run: bool) -> Result<()> {
    let path = folder.join(report.file_name());
    match owner(&path, report) {
        Ok(Owner::Nobody) => Ok(()),
        Ok(Owner::Us) | Err(_) if is_run => Ok(()),
        _ => Err(not_ours(&path)),
    }
}

fn not_ours(path: &Path) -> anyhow::Error {
    anyhow!(
        "{} was not written by this run and would be overwritten; move it, or choose another --out",
        path.display()
    )
}

/// A file that is written under a hidden name, and gets its real one only when it is whole.
pub(crate) struct Staged {
    file: File,
    hidden: PathBuf,
    path: PathBuf,
}

impl Staged {
    pub(super) fn new(folder: &Path, name: &str) -> Result<Self> {
        let hidden = folder.join(format!("{STAGING_PREFIX}{name}"));
        let path = folder.join(name);
        Ok(Self {
            file: File::create(&hidden).with_context(|| cannot_write(&path))?,
            hidden,
            path,
        })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file
            .write_all(bytes)
            .with_context(|| cannot_write(&self.path))
    }

    pub fn copy_from(&mut self, source: &mut File) -> Result<()> {
        source
            .rewind()
            .and_then(|()| io::copy(source, &mut self.file))
            .map(drop)
            .with_context(|| cannot_write(&self.path))
    }

    pub(super) fn commit(self) -> Result<()> {
        fs::rename(&self.hidden, &self.path).with_context(|| cannot_write(&self.path))
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        // After a commit there is nothing to remove.
        let _ = fs::remove_file(&self.hidden);
    }
}
