//! The report files of a run folder, and how to tell them from a user's files of the same names.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use anyhow::{Result, anyhow};
use strum::{IntoStaticStr, VariantArray};

/// How the writer's name begins in the footer of our Parquet files. All Parquet files begin with
/// the same bytes, so this is what tells ours from a user's.
pub(crate) const PARQUET_WRITER: &str = "puzzlemill version ";

/// A kind of report file, in the order in which they are put in place. `summary.json` is last, so
/// if it exists the others do.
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

    /// Returns the text that this report begins with in every release. It tells our file from a
    /// user's file of the same name.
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

/// Who has written the file that has a report's name.
#[derive(PartialEq, Eq)]
pub(super) enum Owner {
    /// There is no such file.
    Nobody,
    Us,
    SomebodyElse,
}

/// Returns who has written the file at `path`, judged by whether it looks like this `report`.
pub(super) fn owner(path: &Path, report: Report) -> io::Result<Owner> {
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

/// Returns true if the footer of this Parquet file names puzzlemill as its writer.
fn has_our_footer(parquet: &mut File) -> io::Result<bool> {
    /// Only a few bytes a column follow the writer's name.
    const END_BYTES: u64 = 512;
    let length = parquet.metadata()?.len();
    parquet.seek(io::SeekFrom::Start(length.saturating_sub(END_BYTES)))?;
    let mut end = Vec::new();
    parquet.read_to_end(&mut end)?;
    Ok(memchr::memmem::find(&end, PARQUET_WRITER.as_bytes()).is_some())
}

/// Fails if writing `report` into `folder` would replace a user's file. `is_run` says whether the
/// folder already has a journal.
///
/// A run's report that cannot be read passes, since the program that has it open may be closed by
/// the time the run ends.
pub(super) fn ensure_replaceable(folder: &Path, report: Report, is_run: bool) -> Result<()> {
    let path = folder.join(report.file_name());
    match owner(&path, report) {
        Ok(Owner::Nobody) => Ok(()),
        Ok(Owner::Us) | Err(_) if is_run => Ok(()),
        _ => Err(not_ours(&path)),
    }
}

/// Returns the error for a user's file that a report would overwrite.
pub(super) fn not_ours(path: &Path) -> anyhow::Error {
    anyhow!(
        "{} was not written by this run and would be overwritten; move it, or choose another --out",
        path.display()
    )
}
