//! Chooses the reader for an unpacked file, and reports how the file ended.

use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;

use super::companion::{Companion, CompanionOpener};
use super::{InputFile, signature};
use crate::dataset::{DatasetDetection, ParquetReader};
use crate::encoding::{BYTE_ORDER_MARK, decode, decoded};
use crate::lines::{HEAD_BYTES, Lines};
use crate::sink::EntrySink;
use crate::stored::Spelling;
use crate::{
    Answers, Ending, Entry, Event, Listener, ReadOptions, StoredSolution, Trouble, name_of, slc,
    sok, text,
};

/// Reads a text file in whatever format it has, with the answer and solution files beside it, and
/// reports its end.
pub(super) fn read(
    input: &InputFile,
    lines: Lines,
    companions: &mut CompanionOpener,
    listener: &mut Listener,
) -> ControlFlow<()> {
    let options = input.options;
    let mut lines = input.lines(decoded(lines, options.encoding));
    let mut sink = EntrySink::new(input.name, options, listener);
    sink.answers = answers_beside(input, companions);
    let head = lines.head();
    let is_blank = head.len() < HEAD_BYTES && head.trim_ascii().is_empty();
    read_levels(&mut lines, &mut sink)?;
    if is_blank {
        sink.why_empty = Some("no levels (an empty file)".to_owned());
    }
    if sink.is_past_the_end {
        return ControlFlow::Break(());
    }
    let mut problem_beside = None;
    sink.release_first(|only| {
        if only.takes_lurd()
            && let Some((name, content)) = Companion::Solutions.open(companions)
        {
            let mut lines = lines_of(content, options);
            // In a folder or archive, the pointer is met and reported by itself.
            if input.is_named && signature::is_lfs_pointer(lines.head()) {
                problem_beside = Some(format!("{name} is {}", signature::LFS_POINTER));
            }
            add_solutions(only, &name, &mut lines);
        }
    })?;
    sink.problem = sink.problem.or(problem_beside);

    let is_blank = is_blank && lines.error.is_none();
    sink.problem = lines.error.map(|error| error.to_string()).or(sink.problem);
    let ending = Ending {
        is_blank,
        ..ending(input, sink)
    };
    listener(Event::End {
        file: input.name,
        ending,
    })
}

/// Reads the levels of a Parquet file with `reader`, and sends them and the file's `End` event to
/// `listener`. If `file` is an error, the file is reported as unreadable.
pub(super) fn read_parquet(
    input: &InputFile,
    reader: ParquetReader,
    file: io::Result<File>,
    companions: &mut CompanionOpener,
    listener: &mut Listener,
) -> ControlFlow<()> {
    let mut sink = EntrySink::new(input.name, input.options, listener);
    sink.answers = answers_beside(input, companions);
    match file {
        Ok(file) => reader(file, &mut sink)?,
        Err(error) => sink.problem = Some(error.to_string()),
    }
    sink.release_first(|_| {})?;
    let ending = ending(input, sink);
    listener(Event::End {
        file: input.name,
        ending,
    })
}

/// Returns the decoded lines of a companion file.
fn lines_of(content: Box<dyn Read>, options: &ReadOptions) -> Lines<'static> {
    decoded(Lines::new(content), options.encoding)
}

/// Reads the answer file that goes with the current file, if the options ask for it and it exists.
fn answers_beside(input: &InputFile, companions: &mut CompanionOpener) -> Option<Answers> {
    let options = input.options;
    if !options.with_answers {
        return None;
    }
    let (name, content) = Companion::Answers.open(companions)?;
    let path = Path::new(input.name).with_file_name(Path::new(&name).file_name()?);
    Some(Answers::read(name_of(&path), lines_of(content, options)))
}

/// Reads the solutions in `lines`, the content of the solution file `name`, and adds them to the
/// level's solutions and notes.
fn add_solutions(level: &mut Entry, name: &str, lines: &mut Lines) {
    for found in sok::read_solutions(lines) {
        // The file's name calls its moves solutions, unless their title calls them a saved game.
        let (title, spelling) = match found.spelling {
            Spelling::Snapshot => ("Snapshot", Spelling::Snapshot),
            _ => ("Solution", Spelling::Lurd),
        };
        level.notes += &format!("\n\n{title}\n{}", decode(&found.text).trim());
        level.solutions.push(StoredSolution {
            place: format!("{} of {name}", found.place),
            text: found.text,
            spelling,
        });
    }
}

/// Returns what to report at the end of a file: the origin of its levels and the problems that
/// `sink` has collected. `is_blank` is left false, for the caller to set.
fn ending(input: &InputFile, sink: EntrySink) -> Ending {
    Ending {
        is_blank: false,
        origin: (sink.levels > 0).then_some(sink.origin),
        trouble: match sink.problem {
            Some(problem) => Some(Trouble::Unreadable(problem)),
            None if sink.levels > 0 => None,
            None => Some(without_levels(input, sink.why_empty)),
        },
        deviations: sink.deviations,
        answer_problem: sink.answers.and_then(Answers::problem),
    }
}

/// Detects the format from the first lines, and runs its reader.
fn read_levels(lines: &mut Lines, sink: &mut EntrySink) -> ControlFlow<()> {
    let head = lines.head();
    if signature::is_binary(head) {
        sink.why_empty = Some("no levels (a binary file)".to_owned());
        return ControlFlow::Continue(());
    } else if slc::is_slc(head.strip_prefix(BYTE_ORDER_MARK).unwrap_or(head)) {
        return slc::read(lines, sink);
    }
    match lines.without_waiting(|lines| DatasetDetection::detect(lines, sink.options)) {
        DatasetDetection::Readable(layout) => layout.read(lines, sink),
        DatasetDetection::Refused(reason) => {
            sink.why_empty = Some(reason);
            ControlFlow::Continue(())
        }
        DatasetDetection::PlainText(reason) => {
            let field = sink.options.field.as_ref();
            let lacks_the_field = field.map(|field| format!("no levels, and no column {field:?}"));
            sink.why_empty = reason.or(lacks_the_field);
            text::read(lines, sink)
        }
    }
}

/// Returns the trouble to report for a file that gave no levels: `Unreadable` if it was expected to
/// have some, and `Skipped` otherwise. The message is `why`, or a general one if that is `None`.
fn without_levels(input: &InputFile, why: Option<String>) -> Trouble {
    match (
        input.without_levels(why.as_deref().unwrap_or("no levels")),
        why,
    ) {
        (Trouble::Unreadable(reason), None) => Trouble::Unreadable(format!(
            "{reason}; expected boards drawn row by row, as text, SLC, CSV, JSON or Parquet"
        )),
        (trouble, _) => trouble,
    }
}
