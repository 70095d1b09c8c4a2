//! Prints the messages about a run that `solve`, `report`, `export` and `diff` share.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use puzzlemill_core::model::{Reason, Status};

use crate::program::export::tell_omissions;
use crate::program::report::{Written, closing_table};
use crate::program::store::{Folder, Run};
use crate::program::terminal::{brief_duration, counted, print_error, printable, warn};

/// The most warnings, and the most unreadable files, that are named on the terminal. The summary
/// lists them all.
const MAX_NAMED_FILES: usize = 10;

/// Prints a warning if part of the run's journal was damaged and had to be skipped.
pub(super) fn warn_of_damage(run: &Run) {
    if run.damaged_bytes > 0 {
        let amount = counted(run.damaged_bytes, "byte");
        warn(format_args!(
            "passed over {amount} of the journal in {}, torn or damaged; the other results stand",
            run.folder.display()
        ));
    }
}

/// Opens the run in `folder` for reading its records, and warns of all that they may lack.
pub(super) fn open_with_warnings(folder: &Path) -> Result<Run> {
    let run = Run::open(folder)?;
    warn_of_damage(&run);
    if !run.is_finished() {
        warn(format_args!(
            "the run in {} is unfinished",
            folder.display()
        ));
    }
    tell_omissions(&run, warn)?;
    Ok(run)
}

/// Prints a run's failed reports, warnings, invalid levels and unreadable files to standard error.
pub(super) fn print_faults(written: &Written) {
    let Written { summary, failures } = written;
    for failure in failures {
        print_error(format_args!("{failure:#}"));
    }
    // Errors come first, so that no number of warnings hides why the command fails.
    let mut notices = Vec::from_iter(&summary.warnings);
    notices.sort_by_key(|found| !found.warning.is_error());
    for found in notices.into_iter().take(MAX_NAMED_FILES) {
        let message = found.warning.describe(&found.file);
        if found.warning.is_error() {
            print_error(message);
        } else {
            warn(message);
        }
    }
    if let more @ 1.. = summary.warnings.len().saturating_sub(MAX_NAMED_FILES) {
        let more = counted(more as u64, "more warning");
        warn(format_args!("{more}; summary.json lists all"));
    }
    for level in &summary.invalid {
        print_error(format_args!(
            "{}: level {}, {}",
            level.file,
            level.level,
            level.detail.as_deref().unwrap_or_default()
        ));
    }
    for note in summary.unreadable_files.iter().take(MAX_NAMED_FILES) {
        print_error(format_args!("{}: {}", note.file, note.reason));
    }
    let more_levels = summary.count(Status::Invalid) - summary.invalid.len() as u64;
    let more_files = summary
        .unreadable_files
        .len()
        .saturating_sub(MAX_NAMED_FILES) as u64;
    for (count, noun) in [
        (more_levels, "more invalid level"),
        (more_files, "more unreadable file"),
    ]
    .into_iter()
    .filter(|&(count, _)| count > 0)
    {
        print_error(format_args!(
            "{}; the reports list all",
            counted(count, noun)
        ));
    }
}

/// Prints a run's table of results to standard output, with notes on undecided levels and the place
/// of the reports.
pub(super) fn print_closing_table(written: &Written, folder: &Folder) {
    let summary = &written.summary;
    let mut text = closing_table(summary) + "\n";
    let mut tell = |count: u64, noun: &str, what: &str| {
        text.extend((count > 0).then(|| format!("{}{what}\n", counted(count, noun))))
    };
    tell(
        summary.closing.reused,
        "result",
        " reused from an earlier run.",
    );
    tell(
        summary.skipped_files.len() as u64,
        "file",
        " without levels skipped.",
    );
    tell(
        summary.reason_count(Reason::OverMaxThrows),
        "level",
        ": no solution within the throw limit; a larger --max-throws, or none, may find one.",
    );
    for reason in [
        Reason::TimeLimit,
        Reason::NodeLimit,
        Reason::MemoryLimit,
        Reason::Stopped,
        Reason::NotTried,
        Reason::InternalError,
    ] {
        tell(
            summary.reason_count(reason),
            "level",
            &format!(": {}.", reason.explanation()),
        );
    }
    let state = if summary.is_complete() {
        "Done"
    } else {
        "Incomplete"
    };
    text += &format!(
        "{state} after {}. Reports: {}\n",
        brief_duration(summary.closing.wall_time),
        printable(&folder.path.display().to_string())
    );
    // The reports have been written, so a closed pipe here must not change the exit code.
    let _ = std::io::stdout().write_all(text.as_bytes());
}
