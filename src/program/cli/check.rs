//! The `check` command, which validates levels.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use puzzlemill_formats::{Answers, Globs, ReadOptions, name_of};

use super::options::{CorpusArgs, LimitArgs, RuleArgs, ThreadArgs, ensure_exists, no_levels_error};
use super::values::one_of;
use super::{Exit, buffered_stdout};
use crate::program::batch::Corpus;
use crate::program::check::{
    self, FindingCode, FindingFormat, Inspector, KnownLevels, Severity, SeverityPolicy,
};
use crate::program::terminal::progress::Progress;
use crate::program::terminal::{counted, say, warn};

/// Validate level packs: broken, unsolvable and repeated levels, bad solutions, wrong answers
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlemill check levels/
  puzzlemill check pack.sok --against published/ --near
  puzzlemill check tests.in --answers student.txt
  puzzlemill check pack.sok --deny warnings --allow starts-solved
  puzzlemill check levels/ --node-limit 5000000 --format junit > findings.xml")]
pub(super) struct CheckCommand {
    /// How to print findings
    #[arg(long, default_value = "text")]
    format: FindingFormat,
    /// Make a finding's code, or all warnings, an error
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = code_or_warnings())]
    #[arg(hide_possible_values = true)]
    deny: Vec<CodeOrWarnings>,
    /// Silence a code, or all warnings, and skip the work behind it
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = code_or_warnings())]
    allow: Vec<CodeOrWarnings>,
    /// The expected counts or routes, one a level in order [default: NAME.out or NAME.ans beside a
    /// file]
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Also report levels that repeat one in this file or folder, which is not checked itself
    #[arg(long, value_name = "PATH")]
    against: Vec<PathBuf>,
    /// Note the floor, and the boxes on goals, that could be walls without changing the fewest
    /// pushes
    #[arg(long)]
    idle: bool,
    /// Note levels that differ in at most two cells from an earlier one, or one of --against
    #[arg(long)]
    near: bool,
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

/// A value of `--allow` or `--deny`: one finding code, or `None` for all warnings.
#[derive(Clone, Copy)]
struct CodeOrWarnings(Option<FindingCode>);

/// Returns the parser for the values of `--allow` and `--deny`.
fn code_or_warnings() -> impl clap::builder::TypedValueParser<Value = CodeOrWarnings> {
    one_of(
        FindingCode::all()
            .map(|code| (code.name(), CodeOrWarnings(Some(code))))
            .chain([("warnings", CodeOrWarnings(None))]),
    )
}

impl CheckCommand {
    pub fn run(self) -> Result<Exit> {
        let mut corpus = self.corpus.resolve()?;
        let open = |path: PathBuf| {
            Answers::open(&path, &corpus.options)
                .with_context(|| format!("cannot read {}", path.display()))
        };
        let answers = check::shared_answer_file(&corpus, self.answers.as_deref())?;
        let answers = answers.map(open).transpose()?;
        corpus.options.with_answers = answers.is_none();
        if let Some(answers) = &answers {
            // The answer file has been read. A pipe would block if it were opened again for levels.
            corpus
                .paths
                .retain(|path| path.is_file() || name_of(path) != answers.name);
        }
        let (limits, pool) = self.limits.resolve();
        self.threads.start()?;

        let mut out = buffered_stdout();
        let inspector = Inspector {
            rules: self.rules.resolve(),
            limits,
            pool,
            policy: self.policy(),
        };
        let known = self.known_levels(&corpus, &inspector.policy)?;
        let progress = Progress::new(self.quiet);
        let totals = match check::check(
            &corpus,
            answers,
            known,
            &inspector,
            self.format,
            &mut out,
            &progress,
        ) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => return Ok(Exit::Faults),
            checked => checked?,
        };
        if totals.corpus.levels == 0 {
            return Err(self.corpus.no_levels_error(&totals.corpus));
        }
        let [errors, warnings, notes] = [Severity::Error, Severity::Warning, Severity::Note]
            .map(|severity| counted(totals.findings[severity as usize], severity.name()));
        if !self.quiet && !totals.is_output_closed {
            let skipped = match totals.skipped_files {
                0 => String::new(),
                count => format!(", and skipped {}", counted(count, "file")),
            };
            say(format_args!(
                "checked {} in {}{skipped}: {errors}, {warnings}, {notes}",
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

    /// Returns the severities that `--allow` and `--deny` ask for.
    fn policy(&self) -> SeverityPolicy {
        let codes = |values: &[CodeOrWarnings]| values.iter().filter_map(|value| value.0).collect();
        let has_warnings = |values: &[CodeOrWarnings]| values.iter().any(|value| value.0.is_none());
        let on_request = [
            (FindingCode::IdleCells, self.idle),
            (FindingCode::NearDuplicate, self.near),
        ];
        let unasked = on_request.into_iter().filter(|&(_, is_asked)| !is_asked);
        SeverityPolicy {
            unasked: unasked.map(|(code, _)| code).collect(),
            allowed: codes(&self.allow),
            denied: codes(&self.deny),
            allows_warnings: has_warnings(&self.allow),
            denies_warnings: has_warnings(&self.deny),
        }
    }

    /// Reads and fingerprints the levels of `--against`, unless no level is compared. Fails if
    /// one of its paths holds no level.
    fn known_levels(&self, checked: &Corpus, policy: &SeverityPolicy) -> Result<KnownLevels> {
        let mut known = KnownLevels::new(policy.wants(FindingCode::NearDuplicate));
        for path in self.against.iter().filter(|_| policy.wants_comparisons()) {
            ensure_exists(path)?;
            let others = Corpus {
                paths: vec![path.clone()],
                globs: Globs::default(),
                options: ReadOptions {
                    with_answers: false,
                    id_field: None,
                    solution_field: None,
                    ..checked.options.clone()
                },
            };
            match known.add_corpus(&others, checked) {
                Some(totals) if totals.levels == 0 => {
                    return Err(no_levels_error(&others.paths, &[], &totals));
                }
                Some(_) => {}
                None => warn(format_args!(
                    "--against {} holds no levels but those being checked",
                    path.display()
                )),
            }
        }
        Ok(known)
    }
}
