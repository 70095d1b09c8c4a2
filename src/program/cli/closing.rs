//! What a person is told of a run that has been written or opened.

use std::io::Write;

use puzzlemill_core::model::{Reason, Status};

use crate::program::report::{Written, closing_table};
use crate::program::store::{Folder, Run};
use crate::program::terminal::{brief_duration, complain, counted, printable, warn};

/// How many unreadable files are named on the terminal. The summary has them all.
const NAMED_FILES: usize = 10;

pub(super) fn warn_of_damage(run: &Run) {
    if run.damaged_bytes > 0 {
        let amount = counted(run.damaged_bytes, "byte");
        warn(format_args!(
            "passed over {amount} of the journal in {}, torn or damaged; the other results stand",
            run.folder.display()
        ));
    }
}

/// Faults on standard error and, unless `is_quiet`, the table on standard output.
pub(super) fn print_closing(written: &Written, folder: &Folder, is_quiet: bool) {
    let Written { summary, failures } = written;
    for failure in failures {
        complain(format_args!("{failure:#}"));
    }
    // Errors come first, so that no number of warnings hides why the command fails.
    let mut notices = Vec::from_iter(&summary.warnings);
    notices.sort_by_key(|found| !found.warning.is_error());
    for found in notices.into_iter().take(NAMED_FILES) {
        let message = found.warning.describe(&found.file);
        if found.warning.is_error() {
            complain(message);
        } else {
            warn(message);
        }
    }
    if let more @ 1.. = summary.warnings.len().saturating_sub(NAMED_FILES) {
        let more = counted(more as u64, "more warning");
        warn(format_args!("{more}; summary.json lists all"));
    }
    for level in &summary.invalid {
        complain(format_args!(
            "{}: level {}, {}",
            level.file,
            level.level,
            level.detail.as_deref().unwrap_or_default()
        ));
    }
    for note in summary.unreadable_files.iter().take(NAMED_FILES) {
        complain(format_args!("{}: {}", note.file, note.reason));
    }
    let more_levels = summary.count(Status::Invalid) - summary.invalid.len() as u64;
    let more_files = summary.unreadable_files.len().saturating_sub(NAMED_FILES) as u64;
    for (count, noun) in [
        (more_levels, "more invalid level"),
        (more_files, "more unreadable file"),
    ]
    .into_iter()
    .filter(|&(count, _)| count > 0)
    {
        complain(format_args!(
            "{}; the reports list all",
            counted(count, noun)
        ));
    }
    if is_quiet {
        return;
    }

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
    // The reports stand, so the exit code should speak of them even if nobody reads the table.
    let _ = std::io::stdout().write_all(text.as_bytes());
}
