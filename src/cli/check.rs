use std::io::ErrorKind;

use anyhow::Result;
use clap::Args;

use super::options::{CorpusArgs, LimitArgs, RuleArgs, ThreadArgs};
use super::values::one_of;
use super::{Exit, output};
use crate::check::{self, Code, Format, Inspector, Policy, Severity};
use crate::progress::Progress;
use crate::terminal::{counted, say};

/// Validate level packs: broken, unsolvable and repeated levels, bad solutions, wrong answers
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlemill check levels/
  puzzlemill check pack.sok --deny warnings --allow starts-solved
  puzzlemill check levels/ --node-limit 5000000 --format junit > findings.xml")]
pub(super) struct Check {
    /// How to print findings
    #[arg(long, default_value = "text")]
    format: Format,
    /// Make a finding's code, or all warnings, an error
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = code_or_warnings())]
    #[arg(hide_possible_values = true)]
    deny: Vec<Subject>,
    /// Silence a code, or all warnings, and skip the work behind it
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = code_or_warnings())]
    allow: Vec<Subject>,
    /// No progress and no tally
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    corpus: CorpusArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

/// A code, or nothing for all warnings.
#[derive(Clone, Copy)]
struct Subject(Option<Code>);

fn code_or_warnings() -> impl clap::builder::TypedValueParser<Value = Subject> {
    one_of(
        Code::all()
            .map(|code| (code.name(), Subject(Some(code))))
            .chain([("warnings", Subject(None))]),
    )
}

impl Check {
    pub fn run(self) -> Result<Exit> {
        let split = |subjects: &[Subject]| {
            (
                subjects.iter().filter_map(|subject| subject.0).collect(),
                subjects.iter().any(|subject| subject.0.is_none()),
            )
        };
        let (allowed, allows_warnings) = split(&self.allow);
        let (denied, denies_warnings) = split(&self.deny);
        let policy = Policy {
            allowed,
            denied,
            allows_warnings,
            denies_warnings,
        };
        let mut corpus = self.corpus.resolve()?;
        corpus.options.with_answers = true;
        let (limits, pool) = self.limits.resolve(true);
        self.threads.start()?;

        let mut out = output();
        let inspector = Inspector {
            rules: self.rules.resolve(),
            limits,
            pool,
            policy,
        };
        let progress = Progress::new(self.quiet);
        let totals = match check::check(&corpus, &inspector, self.format, &mut out, &progress) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => return Ok(Exit::Faults),
            checked => checked?,
        };
        if totals.corpus.levels == 0 {
            return Err(self.corpus.nothing_found(&totals.corpus));
        }
        let [errors, warnings, notes] = [Severity::Error, Severity::Warning, Severity::Note]
            .map(|severity| counted(totals.findings[severity as usize], severity.name()));
        if !self.quiet && !totals.is_unread {
            say(format_args!(
                "checked {} in {}: {errors}, {warnings}, {notes}",
                counted(totals.corpus.levels, "level"),
                counted(totals.files, "file")
            ));
        }
        Ok(if totals.findings[Severity::Error as usize] > 0 {
            Exit::Faults
        } else {
            Exit::Done
        })
    }
}
