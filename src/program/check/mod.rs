//! A linter for level packs: levels in, findings out, in order. It writes no files.

mod copies;
mod diagnosis;
mod finding;
mod github;
mod inspect;
mod json;
mod junit;
mod known_levels;
mod named_files;
mod output;
mod text;

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use strum::EnumCount;

use self::copies::CostlyBoards;
use self::finding::Finding;
pub(crate) use self::finding::{Code, Policy, Severity};
use self::inspect::Inspection;
pub(crate) use self::inspect::Inspector;
pub(crate) use self::known_levels::KnownLevels;
use self::known_levels::UnreadFile;
pub(crate) use self::named_files::answers_for_all;
use puzzlemill_formats::{
    self as formats, Answers, Companion, Ending, Entry, Event, Trouble, Warning,
};

use self::output::Output;
use crate::program::batch::{Corpus, CorpusTotals};
use crate::program::terminal::progress::Progress;

/// Levels are read until there are this many, or this many cells, and then inspected side by side.
const ROUND_LEVELS: usize = 8192;
const ROUND_CELLS: usize = 32 << 20;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
    Junit,
    /// Annotations for GitHub Actions
    Github,
}

/// A finding with all that a format needs to show it.
struct Located<'a> {
    file: &'a str,
    /// Absent if the finding is about the whole file.
    entry: Option<&'a Entry>,
    severity: Severity,
    finding: &'a Finding,
    /// What to do about it.
    help: &'static str,
}

impl Located<'_> {
    fn line(&self) -> Option<u64> {
        let of_entry = |entry: &Entry| {
            let pointed = self
                .finding
                .pointer
                .map(|(spot, _)| entry.line_of_row(spot.row));
            pointed.unwrap_or(entry.line)
        };
        self.finding.line.or(self.entry.map(of_entry))
    }

    /// Without the place, for a format that gives that apart.
    fn message(&self) -> &str {
        let fault = self.entry.and_then(|entry| entry.fault.as_ref());
        fault.map_or(&self.finding.message, |fault| &fault.message)
    }

    /// As in `level 3: Leak`.
    fn level(&self) -> Option<String> {
        let Entry { number, title, .. } = self.entry?;
        let colon = if title.is_empty() { "" } else { ": " };
        Some(format!("level {number}{colon}{title}"))
    }
}

trait Printer {
    fn finding(&mut self, found: &Located, out: &mut dyn Write) -> io::Result<()>;

    fn end_of_file(&mut self, _file: &str, _levels: u64, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    fn end(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct Totals {
    pub corpus: CorpusTotals,
    pub files: u64,
    pub skipped_files: u64,
    /// By severity.
    pub findings: [u64; Severity::COUNT],
    /// Whether the reader of the findings left before their end.
    pub is_unread: bool,
}

/// What reading has given, in order. Levels wait in a list of their own.
enum Step {
    Level,
    Warning(Warning),
    End(Ending),
}

/// `answers` are for all levels in order.
///
/// Fails with a broken pipe only if nobody reads on and an error has been found.
pub(crate) fn check(
    corpus: &Corpus,
    mut answers: Option<Answers>,
    known: KnownLevels,
    inspector: &Inspector,
    format: Format,
    out: &mut dyn Write,
    progress: &Progress,
) -> io::Result<Totals> {
    let printer: Box<dyn Printer> = match format {
        Format::Text => Box::new(text::Text),
        Format::Json => Box::new(json::Json),
        Format::Github => Box::new(github::Github),
        Format::Junit => Box::new(junit::Junit::default()),
    };
    let mut checker = Checker {
        inspector,
        printer,
        out: Output::new(out),
        progress,
        known,
        costly_boards: CostlyBoards::default(),
        totals: Totals::default(),
        levels_in_file: 0,
    };
    checker.report_unread_known_files()?;
    progress.begin("checking", None);

    let mut steps = Vec::new();
    let mut entries = Vec::new();
    let mut cells = 0;
    let mut name: Rc<str> = Rc::from("");
    let mut listener = |event: Event| {
        match event {
            Event::Level { file, entry } => {
                if entry.number == 1 {
                    name = file.into();
                }
                cells += entry.puzzle.board.cells.len();
                entries.push(Entry {
                    expected: answers.as_mut().map_or(entry.expected, Answers::next),
                    ..entry.clone()
                });
                steps.push((Rc::clone(&name), Step::Level));
            }
            Event::Warning { file, warning } => steps.push((file.into(), Step::Warning(warning))),
            Event::End { file, ending } => steps.push((file.into(), Step::End(ending))),
        }
        if steps.len() < ROUND_LEVELS && cells < ROUND_CELLS {
            return ControlFlow::Continue(());
        }
        cells = 0;
        checker
            .round(&mut steps, &mut entries)
            .map_or_else(ControlFlow::Break, ControlFlow::Continue)
    };
    let mut failure = None;
    let mut until_failure = |event: Event| listener(event).map_break(|error| failure = Some(error));
    let _ = corpus
        .sources()
        .try_for_each(|source| formats::read_source(&source, &corpus.options, &mut until_failure));
    failure.map_or(Ok(()), Err)?;
    if let Some(answers) = answers {
        let file = answers.name.as_str().into();
        let ending = Ending {
            answer_problem: answers.problem(),
            ..Ending::default()
        };
        steps.push((file, Step::End(ending)));
    }
    checker.round(&mut steps, &mut entries)?;
    progress.finish();
    checker.printer.end(&mut checker.out)?;
    checker.out.flush()?;
    checker.totals.is_unread = checker.out.is_closed;
    Ok(checker.totals)
}

struct Checker<'a> {
    inspector: &'a Inspector,
    printer: Box<dyn Printer>,
    out: Output<'a>,
    progress: &'a Progress,
    known: KnownLevels,
    costly_boards: CostlyBoards,
    totals: Totals,
    levels_in_file: u64,
}

impl Checker<'_> {
    /// A level may repeat one in a file of `--against` that was not read, so each is a finding.
    fn report_unread_known_files(&mut self) -> io::Result<()> {
        const HELP: &str = "a level may repeat one in this file of --against; \
            make it readable, or give --against only the other files";
        for UnreadFile { name, reason } in std::mem::take(&mut self.known.unread_files) {
            self.report_with_help(&name, None, &Finding::new(Code::Unreadable, reason), HELP)?;
            self.printer.end_of_file(&name, 0, &mut self.out)?;
        }
        Ok(())
    }

    /// Both lists are emptied.
    fn round(
        &mut self,
        steps: &mut Vec<(Rc<str>, Step)>,
        entries: &mut Vec<Entry>,
    ) -> io::Result<()> {
        let inspections = self.inspect_all(entries);
        let mut levels = inspections.into_iter().zip(entries.drain(..));
        let progress = self.progress;
        progress.aside(|| {
            for (file, step) in steps.drain(..) {
                match step {
                    Step::End(ending) => self.end_of_file(&file, ending)?,
                    Step::Warning(Warning {
                        line,
                        code,
                        message,
                    }) => {
                        let finding = Finding::new(code.into(), message).on_line(line);
                        self.report(&file, None, &finding)?;
                    }
                    Step::Level => levels.next().map_or(Ok(()), |(inspection, entry)| {
                        self.level(&file, &entry, inspection)
                    })?,
                }
            }
            self.out.flush()
        })?;
        if self.out.is_closed && self.totals.findings[Severity::Error as usize] > 0 {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        Ok(())
    }

    fn inspect_all(&mut self, entries: &[Entry]) -> Vec<Inspection> {
        let progress = self.progress;
        let done = AtomicU64::new(self.totals.corpus.levels);
        let on_level = || progress.update(done.fetch_add(1, Ordering::Relaxed) + 1, Vec::new);
        self.costly_boards
            .inspect_all(self.inspector, entries, on_level)
    }

    fn level(&mut self, file: &str, entry: &Entry, mut inspection: Inspection) -> io::Result<()> {
        self.totals.files += u64::from(entry.number == 1);
        self.totals.corpus.levels += 1;
        self.levels_in_file += 1;
        if let Some((file, level)) = self.known.add(file, entry.number, inspection.fingerprint) {
            inspection.findings.push(Finding::new(
                Code::Duplicate,
                format!("the same puzzle as {file}:{level}"),
            ));
        }
        inspection
            .findings
            .iter()
            .try_for_each(|finding| self.report(file, Some(entry), finding))
    }

    fn end_of_file(
        &mut self,
        file: &str,
        Ending {
            trouble,
            deviations,
            answer_problem,
            ..
        }: Ending,
    ) -> io::Result<()> {
        let mut findings =
            Vec::from_iter(answer_problem.map(|problem| Finding::new(Code::WrongAnswer, problem)));
        if let Some(&(line, _)) = deviations.iter().min() {
            let all: Vec<_> = deviations
                .iter()
                .map(|(line, what)| format!("{what} (line {line})"))
                .collect();
            let message = format!(
                "a contest program could not read this file: {}",
                all.join("; ")
            );
            findings.push(Finding::new(Code::NotContestFormat, message).on_line(line));
        }
        trouble
            .iter()
            .for_each(|trouble| self.totals.corpus.note_trouble(file, trouble));
        match trouble {
            Some(Trouble::Unreadable(reason)) => {
                findings.push(Finding::new(Code::Unreadable, reason))
            }
            Some(Trouble::Skipped(reason)) if Companion::named(file).is_none() => {
                self.totals.skipped_files += 1;
                findings.push(Finding::new(Code::SkippedFile, reason));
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

    fn report(&mut self, file: &str, entry: Option<&Entry>, finding: &Finding) -> io::Result<()> {
        self.report_with_help(file, entry, finding, finding.code.help())
    }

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
        self.printer.finding(
            &Located {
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
