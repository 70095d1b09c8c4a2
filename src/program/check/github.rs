//! Findings as the workflow commands that GitHub Actions shows as annotations.

use std::io::{self, Write};

use super::{Located, Printer, Severity};
use crate::program::terminal::printable;

pub(super) struct Github;

impl Printer for Github {
    fn finding(&mut self, found: &Located, out: &mut dyn Write) -> io::Result<()> {
        let command = match found.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        let code = found.finding.code;
        let path = found.file.strip_prefix("./").unwrap_or(found.file);
        let file = property(path);
        let line = found.line().map(|line| format!("line={line},"));
        let level = found.level().map(|level| format!(" ({level})"));
        let title = property(&format!("{}{}", code.name(), level.unwrap_or_default()));
        // GitHub shows only ten annotations of a kind. Of the others, the log has just the message.
        let place = match found.line() {
            Some(line) => format!("{path}:{line}"),
            None => path.to_owned(),
        };
        let message = data(&format!(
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

fn data(text: &str) -> String {
    let escaped = text
        .replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A");
    printable(&escaped).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
