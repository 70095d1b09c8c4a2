//! Prints findings as JUnit XML. Each file is a test suite, each finding is a test case, and one
//! passing case stands for the levels without findings.

use std::io::{self, BufWriter, Seek, Write};

use quick_xml::Writer;
use quick_xml::events::BytesText;
use tempfile::SpooledTempFile;

use super::{FindingCode, LocatedFinding, Printer, Severity, text};
use crate::program::terminal::{counted, printable};

/// A suite's test cases are moved to a temporary file once their XML has this many bytes.
const MAX_CASE_BYTES_IN_MEMORY: usize = 1 << 20;

/// Prints findings as one JUnit XML document.
#[derive(Default)]
pub(super) struct JunitPrinter {
    /// Whether the XML declaration and the opening root tag have been written.
    has_begun: bool,
    suite: TestSuite,
}

/// The test suite of the file that is being checked.
struct TestSuite {
    /// The XML of the test cases. It is buffered, because a suite's opening tag has their counts.
    cases: BufWriter<SpooledTempFile>,
    tests: u64,
    failures: u64,
    levels_with_findings: u64,
    /// The number of the last level that had a finding.
    last_level: u64,
    /// The codes of the last level's findings so far.
    level_codes: Vec<FindingCode>,
    /// The codes of the findings so far about the file as a whole.
    file_codes: Vec<FindingCode>,
}

impl TestSuite {
    /// Records a finding, and returns a name for its test case that is unique in the suite.
    fn next_case_name(&mut self, found: &LocatedFinding) -> String {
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

impl Default for TestSuite {
    fn default() -> Self {
        Self {
            cases: BufWriter::new(SpooledTempFile::new(MAX_CASE_BYTES_IN_MEMORY)),
            tests: 0,
            failures: 0,
            levels_with_findings: 0,
            last_level: 0,
            level_codes: Vec::new(),
            file_codes: Vec::new(),
        }
    }
}

impl JunitPrinter {
    /// Writes the start of the XML document, unless it has been written already.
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

impl Printer for JunitPrinter {
    fn print_finding(&mut self, found: &LocatedFinding, _: &mut dyn Write) -> io::Result<()> {
        let suite = &mut self.suite;
        let code = found.finding.code.name();
        let file = printable(found.file);
        let name = suite.next_case_name(found);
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
        let TestSuite {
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
