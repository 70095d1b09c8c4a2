//! The `score` command, which judges the answers in a data set.

mod line;
mod tally;

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use anyhow::Result;
use clap::Args;
use puzzlemill_core::score::{Answer, Scorer, Submission};
use puzzlemill_core::search::Allowance;
use puzzlemill_formats::{
    self as formats, Companion, Entry, Event, ReadOptions, RuleOptions, Trouble,
};

use self::line::{KeptFields, ScoreLine};
use self::tally::AnswerTally;
use super::options::{CorpusArgs, LimitArgs, RuleArgs, ThreadArgs};
use super::{Exit, buffered_stdout};
use crate::program::batch::CorpusTotals;
use crate::program::terminal::progress::Progress;
use crate::program::terminal::{print_error, say, warn};

/// Records are buffered until there are this many, and are then scored in parallel. One such batch
/// is a round.
const RECORDS_PER_ROUND: usize = 8192;
/// A round, one batch of records that are scored in parallel, ends early when its boards and
/// answers have this many bytes in total.
const BYTES_PER_ROUND: usize = 32 << 20;

/// Judge the answers in a data set: one JSON object an answer
#[derive(Args)]
#[command(mut_arg("field", |field| field.required(true)))]
#[command(mut_arg("solution_field", |field| field.required(true)))]
#[command(after_help = "\
Examples:
  puzzlemill score answers.jsonl --field board --solution-field answer > scores.jsonl
  puzzlemill score episodes.parquet --field grid --legend gym-sokoban \\
      --solution-field actions --actions gym-sokoban
  puzzlemill score chats.jsonl --field messages.0.content --legend ragen --pick last \\
      --solution-field replies --samples --extract '<answer>(.*?)</answer>' --keep model")]
pub(super) struct ScoreCommand {
    /// The solution field is an array of answers to one board; each gets its own object
    #[arg(long)]
    samples: bool,
    /// Copy this column or path of the record into the object `kept`; may be repeated
    #[arg(long, value_name = "NAME")]
    keep: Vec<String>,
    /// Add `distances`: the distance from the goal before the first step and after each
    #[arg(long)]
    trace: bool,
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

impl ScoreCommand {
    pub fn run(self) -> Result<Exit> {
        let mut corpus = self.corpus.resolve()?;
        corpus.options.has_samples = self.samples;
        for path in self.keep {
            if !corpus.options.kept_fields.contains(&path) {
                corpus.options.kept_fields.push(path);
            }
        }
        let (limits, pool) = self.limits.resolve();
        self.threads.start()?;
        let allowance = Allowance {
            limits,
            pool: &pool,
            cancellation: &AtomicBool::new(false),
            has_threads: true,
        };
        let progress = Progress::new(self.quiet);
        progress.begin("scoring", None);
        let mut rounds = RoundScorer {
            scorer: Scorer::new(corpus.options.blocked, allowance).tracing(self.trace),
            rules: self.rules.resolve(),
            options: &corpus.options,
            progress: &progress,
            waiting: Vec::new(),
            waiting_bytes: 0,
            file: Rc::from(""),
            totals: CorpusTotals::default(),
            tally: AnswerTally::default(),
            was_kept: vec![false; corpus.options.kept_fields.len()],
            has_faults: false,
        };
        let mut handled = Ok(());
        let mut listener = |event: Event| {
            handled = rounds.handle(event);
            match handled {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        };
        let _ = corpus
            .sources()
            .try_for_each(|source| formats::read_source(&source, &corpus.options, &mut listener));
        handled.and_then(|()| rounds.score_waiting())?;
        for (file, warning) in rounds.totals.fields.warnings(&corpus.options) {
            rounds.handle(Event::Warning {
                file: &file,
                warning,
            })?;
        }
        progress.finish();

        if rounds.totals.levels == 0 {
            return Err(self.corpus.no_levels_error(&rounds.totals));
        }
        let kept_fields = corpus.options.kept_fields.iter().zip(&rounds.was_kept);
        for (path, _) in kept_fields.filter(|&(_, was_kept)| !was_kept) {
            warn(format_args!("no record has the --keep field {path:?}"));
        }
        if !self.quiet {
            rounds.tally.lines(&corpus.options).iter().for_each(say);
        }
        if rounds.scorer.has_internal_errors() {
            print_error(
                "the solver failed on a level, as its `detail` says; this is a bug in puzzlemill",
            );
            return Ok(Exit::Faults);
        }
        Ok(if rounds.has_faults {
            Exit::Faults
        } else {
            Exit::Done
        })
    }
}

/// Buffers the records that are read, scores them in rounds, and prints their scores in order.
struct RoundScorer<'a> {
    scorer: Scorer<'a>,
    rules: RuleOptions,
    options: &'a ReadOptions,
    progress: &'a Progress,
    /// The records of the current round, each with the name of its file.
    waiting: Vec<(Rc<str>, Entry)>,
    /// The size of the waiting records' boards and answers.
    waiting_bytes: usize,
    /// The name of the file that is being read.
    file: Rc<str>,
    totals: CorpusTotals,
    tally: AnswerTally,
    /// For each `--keep`, whether some record has had its field.
    was_kept: Vec<bool>,
    /// Whether a file was unreadable or lacked the solution field.
    has_faults: bool,
}

impl RoundScorer<'_> {
    /// Handles one event from the reader: it buffers a record, or prints a warning or why a file
    /// was not read. If the buffer is then full, it scores and prints the buffered records.
    fn handle(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Level { file, entry } => {
                if entry.number == 1 {
                    self.file = file.into();
                }
                let answers = entry.solutions.iter();
                let answers = answers.map(|answer| size_of_val(answer) + answer.text.len());
                let kept = entry.kept.iter().flatten().map(String::len);
                self.waiting_bytes +=
                    entry.puzzle.board.cells.len() + answers.chain(kept).sum::<usize>();
                for (was_kept, value) in self.was_kept.iter_mut().zip(&entry.kept) {
                    *was_kept |= value.is_some();
                }
                self.waiting.push((Rc::clone(&self.file), entry.clone()));
            }
            Event::Warning { file, warning } if warning.is_error() => {
                self.has_faults = true;
                self.progress.aside(|| print_error(warning.describe(file)))
            }
            Event::Warning { file, warning } => {
                self.progress.aside(|| warn(warning.describe(file)))
            }
            Event::End { file, ending } => {
                self.totals.fields.note(file, &ending);
                if let Some(trouble) = ending.trouble {
                    self.progress.aside(|| self.report_trouble(file, &trouble));
                }
            }
        }
        if self.waiting.len() >= RECORDS_PER_ROUND || self.waiting_bytes >= BYTES_PER_ROUND {
            self.score_waiting()?;
        }
        Ok(())
    }

    /// Counts a file that was unreadable or skipped, and tells the user.
    fn report_trouble(&mut self, file: &str, trouble: &Trouble) {
        self.totals.note_trouble(file, trouble);
        match trouble {
            Trouble::Unreadable(reason) => {
                self.has_faults = true;
                print_error(format_args!("{file}: {reason}"));
            }
            Trouble::Skipped(_) if Companion::named(file).is_some() => {}
            Trouble::Skipped(reason) => warn(format_args!("skipped {file}: {reason}")),
        }
    }

    /// Scores the waiting records in parallel, and prints one line of JSON for each answer.
    fn score_waiting(&mut self) -> io::Result<()> {
        let (options, rules) = (self.options, self.rules);
        let submissions = self.waiting.iter().flat_map(|(_, entry)| {
            (0..answer_count(entry, options)).map(move |index| Submission {
                puzzle: match &entry.fault {
                    Some(fault) => Err(entry.describe(fault)),
                    None => Ok(&entry.puzzle),
                },
                rules: rules.over(entry.rules),
                answer: entry.solutions.get(index).map(|it| it as &dyn Answer),
            })
        });
        let progress = self.progress;
        let done = AtomicU64::new(self.tally.answers());
        let on_scored = || progress.update(done.fetch_add(1, Ordering::Relaxed) + 1, Vec::new);
        let scores = self
            .scorer
            .score_all(&Vec::from_iter(submissions), on_scored);

        self.waiting_bytes = 0;
        progress.aside(|| {
            let mut out = buffered_stdout();
            let mut unprinted = &scores[..];
            for (file, entry) in self.waiting.drain(..) {
                let of_the_record;
                (of_the_record, unprinted) = unprinted.split_at(answer_count(&entry, options));
                self.totals.levels += 1;
                self.tally.add(of_the_record);
                let kept = KeptFields {
                    paths: &options.kept_fields,
                    values: &entry.kept,
                };
                for (sample, score) in (1..).zip(of_the_record) {
                    let mut line = ScoreLine::new(&file, &entry, score);
                    line.sample = options.has_samples.then_some(sample);
                    line.kept = (!kept.paths.is_empty()).then_some(kept);
                    serde_json::to_writer(&mut out, &line)?;
                    out.write_all(b"\n")?;
                }
            }
            out.flush()
        })
    }
}

/// Returns how many lines a record gets. One that has no answer gets a line that says so.
fn answer_count(entry: &Entry, options: &ReadOptions) -> usize {
    if options.has_samples {
        entry.solutions.len().max(1)
    } else {
        1
    }
}
