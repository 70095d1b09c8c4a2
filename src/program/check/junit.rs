//! Findings as JUnit XML: a suite a file, a case a finding, and one passing case for the levels
//! without any.

use std::io::{self, BufWriter, Seek, Write};

use quick_xml::Writer;
use quick_xml::events::BytesText;
use tempfile::SpooledTempFile;

use super::{Code, Located, Printer, Severity, text};
use crate::program::terminal::{counted, printable};

/// A file's cases beyond this wait on disk.
const CASES_IN_MEMORY: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Junit {
    has_begun: bool,
    suite: Suite,
}

/// The current file.
struct Suite {
    /// They wait, since a suite begins with their counts.
    cases: BufWriter<SpooledTempFile>,
    tests: u64,
    failures: u64,
    levels_with_findings: u64,
    last_level: u64,
    /// The codes that the last level has had, and that the file as a whole has.
    level_codes: Vec<Code>,
    file_codes: Vec<Code>,
}

impl Suite {
    /// Counts a finding, and gives it a name that no other has.
    fn name_for(&mut self, found: &Located) -> String {
        let code = found.finding.code;
        let (level, earlier) = match found.entry {
            Some(entry) => {
                if std::mem::replace(&mut self.last_level, entry.number) != entry.number {
                    self.levels_with_findings += 1;
                    self.level_codes.clear();
                }
                (format!("level {}: ", entry.number), &mut self.level_codes)
            }
            None => (String::new(), &mut self.file_codes),
        };
        earlier.push(code);
        match earlier.iter().filter(|&&other| other == code).count() {
            1 => format!("{level}{}", code.name()),
            count => format!("{level}{} ({count})", code.name()),
        }
    }
}

impl Default for Suite {
    fn default() -> Self {
        Self {
            cases: BufWriter::new(SpooledTempFile::new(CASES_IN_MEMORY)),
            tests: 0,
            failures: 0,
            levels_with_findings: 0,
            last_level: 0,
            level_codes: Vec::new(),
            file_codes: Vec::new(),
        }
    }
}

impl Junit {
    fn begin(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if std::mem::replace(&mut self.has_begun, true) {
            return Ok(());
        }
        writeln!(
            out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"puzzlemill check\">"
        )
    }
}

impl Printer for Junit {
    fn finding(&mut self, found: &Located, _: &mut dyn Write) -> io::Result<()> {
        let suite = &mut self.suite;
        let code = found.finding.code.name();
        let file = printable(found.file);
        let name = suite.name_for(found);
        suite.tests += 1;
        suite.failures += u64::from(found.severity == Severity::Error);
        let details = console::strip_ansi_codes(&text::render(found)).into_owned();
        let mut xml = Writer::new(&mut suite.cases);
        xml.create_element("testcase")
            .with_attributes([("name", &name[..]), ("classname", &file), ("file", &file)])
            .write_inner_content(|xml| {
                let message = printable(&found.finding.message);
                let element = match found.severity {
                    Severity::Error => xml
                        .create_element("failure")
                        .with_attributes([("type", code), ("message", &message)]),
                    _ => xml.create_element("system-out"),
                };
                element
                    .write_text_content(BytesText::new(&details))
                    .map(drop)
            })?;
        writeln!(suite.cases)
    }

    fn end_of_file(&mut self, file: &str, levels: u64, out: &mut dyn Write) -> io::Result<()> {
        self.begin(out)?;
        let Suite {
            mut cases,
            mut tests,
            failures,
            levels_with_findings,
            ..
        } = std::mem::take(&mut self.suite);
        let file = printable(file);
        if levels > levels_with_findings {
            let name = format!(
                "{} without findings",
                counted(levels - levels_with_findings, "level")
            );
            Writer::new(&mut cases)
                .create_element("testcase")
                .with_attributes([("name", &name[..]), ("classname", &file)])
                .write_empty()?;
            tests += 1;
        }
        if tests > 0 {
            let counts = [tests, failures].map(|count| count.to_string());
            let attributes = [
                ("name", &file[..]),
                ("tests", &counts[0]),
                ("failures", &counts[1]),
                ("errors", "0"),
            ];
            cases.rewind()?;
            Writer::new(&mut *out)
                .create_element("testsuite")
                .with_attributes(attributes)
                .write_inner_content(|xml| io::copy(cases.get_mut(), xml.get_mut()).map(drop))?;
            writeln!(out)?;
        }
        Ok(())
    }

    fn end(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.begin(out)?;
        writeln!(out, "</testsuites>")
    }
}
