//! The report files of a run folder, and how to tell them from a user's files of the same names.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use anyhow::{Result, anyhow};
use strum::{IntoStaticStr, VariantArray};

/// How the writer's name begins in the footer of our Parquet files. All Parquet files begin with
/// the same bytes, so this is what tells ours from a user's.
pub(crate) const PARQUET_WRITER: &str = "puzzlemill version ";

/// A kind of report file. The variants are in the order in which the files get their final names.
/// `summary.json` is last, so that it appears only after the run's other reports.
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

/// Returns whether the file at `path` is missing, was written by this program, or is somebody
/// else's. A regular file counts as this program's if it is empty or begins as this `report` does.
/// A Parquet file must also name puzzlemill in its footer.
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
    /// How many bytes at the end of the file are searched for the writer's name. That is enough,
    /// because only a few bytes per column follow the name.
    const END_BYTES: u64 = 512;
    let length = parquet.metadata()?.len();
    parquet.seek(io::SeekFrom::Start(length.saturating_sub(END_BYTES)))?;
    let mut end = Vec::new();
    parquet.read_to_end(&mut end)?;
    Ok(memchr::memmem::find(&end, PARQUET_WRITER.as_bytes()).is_some())
}

/// Fails if writing `report` into `folder` would replace a user's file. `is_run` says whether the
/// folder already has a journal. If it has none, any file with the report's name counts as a
/// user's.
///
/// In a folder with a journal, a file that cannot be read is accepted. Another program may have it
/// open, and may close it before the run ends.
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
