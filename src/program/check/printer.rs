//! The interface between `check` and its output formats.

use std::io::{self, Write};

use puzzlemill_formats::Entry;

use super::finding::{Finding, Severity};
use super::github::GithubPrinter;
use super::json::JsonPrinter;
use super::junit::JunitPrinter;
use super::text::TextPrinter;

/// The output format of `check`.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum FindingFormat {
    Text,
    Json,
    Junit,
    /// Annotations for GitHub Actions
    Github,
}

impl FindingFormat {
    /// Returns a new printer for this format.
    pub(super) fn printer(self) -> Box<dyn Printer> {
        match self {
            Self::Text => Box::new(TextPrinter),
            Self::Json => Box::new(JsonPrinter),
            Self::Github => Box::new(GithubPrinter),
            Self::Junit => Box::new(JunitPrinter::default()),
        }
    }
}

/// A finding together with its file, its level and its severity, ready to be printed.
pub(super) struct LocatedFinding<'a> {
    pub file: &'a str,
    /// The level that the finding is about, or `None` if it is about the whole file.
    pub entry: Option<&'a Entry>,
    pub severity: Severity,
    pub finding: &'a Finding,
    /// Advice on how to fix the finding.
    pub help: &'static str,
}

impl LocatedFinding<'_> {
    /// Returns the line of the file that the finding refers to: its own line if it has one, or else
    /// the line of the cell that it points at, or else its level's first line. Returns `None` if
    /// the finding has neither a line nor a level.
    pub fn line(&self) -> Option<u64> {
        let of_entry = |entry: &Entry| {
            let pointed = self
                .finding
                .pointer
                .map(|(spot, _)| entry.line_of_row(spot.row));
            pointed.unwrap_or(entry.line)
        };
        self.finding.line.or(self.entry.map(of_entry))
    }

    /// Returns the finding's message without its line and column, for formats that print the
    /// location separately.
    pub fn message(&self) -> &str {
        let fault = self.entry.and_then(|entry| entry.fault.as_ref());
        fault.map_or(&self.finding.message, |fault| &fault.message)
    }

    /// Returns the level's number and title, as in `level 3: Leak`, or `None` if the finding is
    /// about the whole file.
    pub fn level_label(&self) -> Option<String> {
        let Entry { number, title, .. } = self.entry?;
        let colon = if title.is_empty() { "" } else { ": " };
        Some(format!("level {number}{colon}{title}"))
    }
}

/// Writes findings in one output format.
pub(super) trait Printer {
    /// Writes one finding to `out`, or buffers it until the end of its file.
    fn print_finding(&mut self, found: &LocatedFinding, out: &mut dyn Write) -> io::Result<()>;

    /// Is called after the last finding of each file, with the number of levels in that file.
    fn end_of_file(&mut self, _file: &str, _levels: u64, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    /// Is called once, after the last file.
    fn end(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}
