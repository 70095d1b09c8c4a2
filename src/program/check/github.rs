//! Prints findings as the workflow commands that GitHub Actions shows as annotations.

use std::io::{self, Write};

use super::{LocatedFinding, Printer, Severity};
use crate::program::terminal::printable;

/// Prints each finding as one GitHub Actions workflow command.
pub(super) struct GithubPrinter;

impl Printer for GithubPrinter {
    fn print_finding(&mut self, found: &LocatedFinding, out: &mut dyn Write) -> io::Result<()> {
        let command = match found.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        let code = found.finding.code;
        let path = found.file.strip_prefix("./").unwrap_or(found.file);
        let file = escape_property(path);
        let line = found.line().map(|line| format!("line={line},"));
        let level = found.level_label().map(|level| format!(" ({level})"));
        let title = escape_property(&format!("{}{}", code.name(), level.unwrap_or_default()));
        // GitHub shows only ten annotations of a kind. Of the others, the log has just the message.
        let place = match found.line() {
            Some(line) => format!("{path}:{line}"),
            None => path.to_owned(),
        };
        let message = escape_data(&format!(
            "{place}: {}\nhelp: {}",
            found.message(),
            found.help
        ));
        let line = line.unwrap_or_default();
        writeln!(
            out,
            "::{command} file={file},{line}title={title}::{message}"
        )
    }
}

/// Escapes text for the message of a workflow command.
fn escape_data(text: &str) -> String {
    let escaped = text
        .replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A");
    printable(&escaped).into_owned()
}

/// Escapes text for the value of a workflow command's property, such as `file`.
fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}
