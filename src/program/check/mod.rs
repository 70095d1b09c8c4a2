//! The linter behind `puzzlemill check`. It reads levels and prints their findings in input order.
//! It writes no files.

mod answer_files;
mod contest;
mod copies;
mod diagnosis;
mod finding;
mod github;
mod idle;
mod inspect;
mod json;
mod junit;
mod known_levels;
mod named_files;
mod output;
mod printer;
mod text;

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use puzzlemill_formats::{
    self as formats, Answers, Companion, Ending, Entry, Event, FieldWatch, Trouble, Warning,
};
use strum::EnumCount;

use self::answer_files::{AnswerFiles, CheckedLevel};
use self::copies::CostlyBoards;
use self::finding::Finding;
pub(crate) use self::finding::{FindingCode, Severity, SeverityPolicy};
use self::inspect::Inspection;
pub(crate) use self::inspect::Inspector;
pub(crate) use self::known_levels::KnownLevels;
use self::known_levels::UnreadFile;
pub(crate) use self::named_files::shared_answer_file;
use self::output::ClosableOutput;
pub(crate) use self::printer::FindingFormat;
use self::printer::{LocatedFinding, Printer};
use crate::program::batch::{Corpus, CorpusTotals};
use crate::program::terminal::progress::Progress;

/// Levels are buffered until there are this many, and are then inspected in parallel. One such
/// batch is a round.
const LEVELS_PER_ROUND: usize = 8192;
/// A round, one batch of levels that are inspected in parallel, also ends when its boards have this
/// many cells in total.
const CELLS_PER_ROUND: usize = 32 << 20;

/// The counts that a whole `check` ends with.
#[derive(Default)]
pub(crate) struct CheckTotals {
    pub corpus: CorpusTotals,
    /// The number of files that held at least one level.
    pub files: u64,
    /// The number of files that held no level, not counting answer and solution files.
    pub skipped_files: u64,
    /// The number of reported findings, indexed by [`Severity`].
    pub findings: [u64; Severity::COUNT],
    /// Whether the output pipe was closed before all findings had been written.
    pub is_output_closed: bool,
}

/// An event from the reader that waits until its batch of levels has been inspected, so that
/// findings are printed in input order.
enum PendingEvent {
    /// A level was read. The levels themselves are buffered in a separate list.
    Level,
    Warning(Warning),
    /// A file has ended.
    End(Ending),
}

/// Checks every level of `corpus`, and writes the findings to `out`. If `answers` is given, it
/// holds the expected answers of all levels in order.
///
/// If `out` is a pipe that gets closed, checking goes on so that the exit code is right. It stops
/// early, with a broken pipe error, only once a finding of error severity has been seen.
pub(crate) fn check(
    corpus: &Corpus,
    answers: Option<Answers>,
    known: KnownLevels,
    inspector: &Inspector,
    format: FindingFormat,
    out: &mut dyn Write,
    progress: &Progress,
) -> io::Result<CheckTotals> {
    let mut checker = Checker {
        inspector,
        printer: format.printer(),
        out: ClosableOutput::new(out),
        progress,
        known,
        costly_boards: CostlyBoards::default(),
        totals: CheckTotals::default(),
        levels_in_file: 0,
    };
    checker.report_unread_known_files()?;
    progress.begin("checking", None);

    let mut pending = Vec::new();
    let mut answers = AnswerFiles::new(answers, &corpus.options);
    let mut entries = Vec::new();
    let mut cells = 0;
    let mut name: Rc<str> = Rc::from("");
    let mut fields = FieldWatch::default();
    let mut listener = |event: Event| {
        match event {
            Event::Level { file, entry } => {
                if entry.number == 1 {
                    name = file.into();
                }
                cells += entry.puzzle.board.cells.len();
                entries.push(answers.answered(file, entry));
                pending.push((Rc::clone(&name), PendingEvent::Level));
            }
            Event::Warning { file, warning } => {
                pending.push((file.into(), PendingEvent::Warning(warning)))
            }
            Event::End { file, mut ending } => {
                ending.answer_problem = answers.end_file().or(ending.answer_problem);
                fields.note(file, &ending);
                pending.push((file.into(), PendingEvent::End(ending)));
            }
        }
        if pending.len() < LEVELS_PER_ROUND && cells < CELLS_PER_ROUND {
            return ControlFlow::Continue(());
        }
        cells = 0;
        checker
            .finish_round(&mut pending, &mut entries)
            .map_or_else(ControlFlow::Break, ControlFlow::Continue)
    };
    let mut failure = None;
    let mut until_failure = |event: Event| listener(event).map_break(|error| failure = Some(error));
    let _ = corpus
        .sources()
        .try_for_each(|source| formats::read_source(&source, &corpus.options, &mut until_failure));
    failure.map_or(Ok(()), Err)?;
    for (file, warning) in fields.warnings(&corpus.options) {
        let file = Rc::from(file);
        pending.push((Rc::clone(&file), PendingEvent::Warning(warning)));
        pending.push((file, PendingEvent::End(Ending::default())));
    }
    if let Some(answers) = answers.into_shared() {
        let file = answers.name.as_str().into();
        let ending = Ending {
            answer_problem: answers.problem(),
            ..Ending::default()
        };
        pending.push((file, PendingEvent::End(ending)));
    }
    checker.finish_round(&mut pending, &mut entries)?;
    progress.finish();
    checker.printer.end(&mut checker.out)?;
    checker.out.flush()?;
    checker.totals.is_output_closed = checker.out.is_closed;
    Ok(checker.totals)
}

/// The state of one `check`: it inspects rounds of levels, and counts and prints their findings.
struct Checker<'a> {
    inspector: &'a Inspector,
    printer: Box<dyn Printer>,
    out: ClosableOutput<'a>,
    progress: &'a Progress,
    known: KnownLevels,
    costly_boards: CostlyBoards,
    totals: CheckTotals,
    /// The number of levels reported so far in the current file.
    levels_in_file: u64,
}

impl Checker<'_> {
    /// Reports each file of `--against` that could not be read in full, because a checked level may
    /// be an undetected duplicate of a level in the unread part.
    fn report_unread_known_files(&mut self) -> io::Result<()> {
        const HELP: &str = "a level may repeat one in this file of --against; \
            make it readable, or give --against only the other files";
        for UnreadFile { name, finding } in std::mem::take(&mut self.known.unread_files) {
            self.report_with_help(&name, None, &finding, HELP)?;
            self.printer.end_of_file(&name, 0, &mut self.out)?;
        }
        Ok(())
    }

    /// Inspects the buffered levels, and reports the findings of all pending events in order. Both
    /// lists are emptied.
    fn finish_round(
        &mut self,
        pending: &mut Vec<(Rc<str>, PendingEvent)>,
        entries: &mut Vec<CheckedLevel>,
    ) -> io::Result<()> {
        let inspections = self.inspect_all(entries);
        let mut levels = inspections.into_iter().zip(entries.drain(..));
        let progress = self.progress;
        progress.aside(|| {
            for (file, event) in pending.drain(..) {
                match event {
                    PendingEvent::End(ending) => self.report_end_of_file(&file, ending)?,
                    PendingEvent::Warning(Warning {
                        line,
                        code,
                        message,
                    }) => {
                        let finding = Finding::new(code.into(), message).on_line(line);
                        self.report(&file, None, &finding)?;
                    }
                    PendingEvent::Level => {
                        levels.next().map_or(Ok(()), |(inspection, level)| {
                            self.report_level(&file, &level.entry, inspection)
                        })?
                    }
                }
            }
            self.out.flush()
        })?;
        if self.out.is_closed && self.totals.findings[Severity::Error as usize] > 0 {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        Ok(())
    }

    /// Inspects `entries` in parallel while updating the progress bar, and returns one inspection
    /// for each.
    fn inspect_all(&mut self, entries: &[CheckedLevel]) -> Vec<Inspection> {
        let progress = self.progress;
        let done = AtomicU64::new(self.totals.corpus.levels);
        let on_level = || progress.update(done.fetch_add(1, Ordering::Relaxed) + 1, Vec::new);
        self.costly_boards
            .inspect_all(self.inspector, entries, on_level)
    }

    /// Counts a level, and reports its findings and whether it is a duplicate.
    fn report_level(
        &mut self,
        file: &str,
        entry: &Entry,
        mut inspection: Inspection,
    ) -> io::Result<()> {
        self.totals.files += u64::from(entry.number == 1);
        self.totals.corpus.levels += 1;
        self.levels_in_file += 1;
        let repeat = self.known.add_checked(file, entry, inspection.fingerprint);
        inspection.findings.extend(repeat);
        inspection
            .findings
            .iter()
            .try_for_each(|finding| self.report(file, Some(entry), finding))
    }

    /// Reports the findings about a file as a whole, and tells the printer that the file has ended.
    fn report_end_of_file(
        &mut self,
        file: &str,
        Ending {
            trouble,
            deviations,
            answer_problem,
            ..
        }: Ending,
    ) -> io::Result<()> {
        if let Some(problem) = answer_problem {
            let finding = Finding {
                line: problem.line,
                ..Finding::new(FindingCode::WrongAnswer, problem.message)
            };
            self.report(&problem.file, None, &finding)?;
        }
        let mut findings = Vec::new();
        if let Some(&(line, _)) = deviations.iter().min() {
            let all: Vec<_> = deviations
                .iter()
                .map(|(line, what)| format!("{what} (line {line})"))
                .collect();
            let message = format!(
                "a contest program could not read this file: {}",
                all.join("; ")
            );
            findings.push(Finding::new(FindingCode::NotContestFormat, message).on_line(line));
        }
        trouble
            .iter()
            .for_each(|trouble| self.totals.corpus.note_trouble(file, trouble));
        match trouble {
            Some(Trouble::Unreadable(reason)) => {
                findings.push(Finding::new(FindingCode::Unreadable, reason))
            }
            Some(Trouble::Skipped(reason)) if Companion::named(file).is_none() => {
                self.totals.skipped_files += 1;
                findings.push(Finding::new(FindingCode::SkippedFile, reason));
            }
            _ => {}
        }
        findings
            .iter()
            .try_for_each(|finding| self.report(file, None, finding))?;
        self.printer.end_of_file(
            file,
            std::mem::take(&mut self.levels_in_file),
            &mut self.out,
        )
    }

    /// Reports a finding with the usual help text of its code.
    fn report(&mut self, file: &str, entry: Option<&Entry>, finding: &Finding) -> io::Result<()> {
        self.report_with_help(file, entry, finding, finding.code.help())
    }

    /// Counts and prints a finding, unless `--allow` silences its code.
    fn report_with_help(
        &mut self,
        file: &str,
        entry: Option<&Entry>,
        finding: &Finding,
        help: &'static str,
    ) -> io::Result<()> {
        let Some(severity) = self.inspector.policy.severity(finding.code) else {
            return Ok(());
        };
        self.totals.findings[severity as usize] += 1;
        self.printer.print_finding(
            &LocatedFinding {
                file,
                entry,
                severity,
                finding,
                help,
            },
            &mut self.out,
        )
    }
}
