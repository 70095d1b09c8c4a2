//! The `show` command, which draws a level and plays a solution or an answer.

mod picture;

use std::io::{IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, anyhow, bail, ensure};
use clap::Args;
use puzzlemill_core::game::{Blocked, Game, Outcome, Puzzle, Rules, solve_guarded};
use puzzlemill_core::model::{Reason, Solution};
use puzzlemill_core::push::Objective;
use puzzlemill_core::score::{Answer, AnswerScore, Playthrough, Scorer, Submission};
use puzzlemill_core::search::{Aim, Allowance, Meter};
use puzzlemill_formats::{self as formats, Entry, Event, ReadOptions, Source, Trouble};

use self::picture::Picture;
use super::options::{LimitArgs, ReadArgs, RuleArgs, ThreadArgs, ensure_exists};
use super::{Exit, buffered_stdout};
use crate::program::store::{Run, is_run_folder};
use crate::program::terminal::viewer;
use crate::program::terminal::{counted, in_units, print_error, printable, warn};

/// Draw one level and step through a new solution, a run's, or the answer in --solution-field. In
/// a pipe, print every frame. Or draw levels as a picture
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlemill show pack.sok --level 12
  puzzlemill show runs/night --file levels/pack.sok --level 12
  puzzlemill show answers.jsonl --field board --solution-field answer --level 3
  puzzlemill show boards.txt --edge wall | less
  puzzlemill show pack.sok --format svg > pack.svg")]
pub(super) struct ShowCommand {
    /// A file of levels, or a run folder; - is standard input
    #[arg(value_name = "FILE|RUN")]
    path: PathBuf,
    /// In a run: the level's file, as the reports name it
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// Which level, counted from 1 (through all members of an archive) [default: 1; in svg, all]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    level: Option<u64>,
    /// What to draw with
    #[arg(long, default_value = "text")]
    format: ShowFormat,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

/// A value of `--format`.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum ShowFormat {
    /// The level and its solution, step by step
    Text,
    /// A picture of the level or the whole file, without solutions
    Svg,
}

impl ShowCommand {
    pub fn run(self) -> Result<Exit> {
        ensure_exists(&self.path)?;
        self.threads.start()?;
        let options = &self.read.resolve();
        let is_a_run = is_run_folder(&self.path) || self.file.is_some();
        ensure!(
            is_a_run || !self.path.is_dir(),
            "{} is a folder; name one file, or a run folder",
            self.path.display()
        );
        ensure!(
            self.format == ShowFormat::Text || options.solution_field.is_none(),
            "a picture has no place for a --solution-field"
        );
        match (self.format, is_a_run) {
            (ShowFormat::Text, false) => self.show_from_file(options),
            (ShowFormat::Text, true) => self.show_from_run(options),
            (ShowFormat::Svg, false) => self.picture_of_file(options)?.write(),
            (ShowFormat::Svg, true) => self.picture_of_run()?.write(),
        }
    }

    /// Returns the number of the one level to show.
    fn number(&self) -> u64 {
        self.level.unwrap_or(1)
    }

    fn picture_of_file(&self, options: &ReadOptions) -> Result<Picture> {
        let mut picture = Picture::default();
        let rules = self.rules.resolve();
        match self.level {
            Some(number) => {
                let file = formats::name_of(&self.path);
                picture.add_entry(&file, number, &self.find_level(options)?, rules)?;
            }
            None => picture.add_file(&self.path, options, rules)?,
        }
        Ok(picture)
    }

    fn picture_of_run(&self) -> Result<Picture> {
        let mut picture = Picture::default();
        let run = Run::open(&self.path)?;
        let file = self.file.as_deref().map(formats::name_of);
        match self.level {
            Some(number) => {
                let (chunk, place) = run.find(file.as_deref(), number)?;
                picture.add_listed(&chunk.level(place), &run)?;
            }
            None => run.for_each_in(file.as_deref(), |level| picture.add_listed(level, &run))?,
        }
        Ok(picture)
    }

    /// Draws a level from a file. Then plays its answer if `--solution-field` is given, or else
    /// solves it and plays the solution.
    fn show_from_file(&self, options: &ReadOptions) -> Result<Exit> {
        let entry = self.find_level(options)?;
        let puzzle = &entry.puzzle;
        let heading = heading(&self.path.to_string_lossy(), self.number(), &entry.title);
        draw(&heading, puzzle)?;
        if let Some(fault) = &entry.fault {
            return Ok(report_invalid(fault.reason, &entry.describe(fault)));
        }
        if entry.ignored_rule.is_some() {
            warn(Entry::IGNORED_RULE);
        }
        let rules = &self.rules.resolve().over(entry.rules);
        if options.solution_field.is_some() {
            return self.show_answer(&heading, &entry, rules, options.blocked);
        }
        let (limits, pool) = self.limits.resolve();
        let meter = &mut Meter::new(limits, &pool).allowing_threads();
        let known = entry.known(rules);
        let attempt = rayon::scope(|_| solve_guarded(puzzle, rules, Aim::Optimum, known, meter));
        let mut outcome = attempt.outcome;
        puzzle.rate(rules, &mut outcome, &pool, &AtomicBool::new(false));
        play_outcome(&heading, puzzle, rules, &outcome)
    }

    /// Plays the level's answer as far as it is legal, and prints its score.
    fn show_answer(
        &self,
        heading: &str,
        entry: &Entry,
        rules: &Rules,
        blocked: Blocked,
    ) -> Result<Exit> {
        let puzzle = &entry.puzzle;
        let answer = entry.solutions.first();
        let actions = match answer.map(|answer| answer.actions()) {
            Some(Ok(actions)) => actions,
            Some(Err(why)) => return Ok(report_unplayable(&why)),
            None => return Ok(report_unplayable("this level has none")),
        };
        let (limits, pool) = self.limits.resolve();
        let allowance = Allowance {
            limits,
            pool: &pool,
            cancellation: &AtomicBool::new(false),
            has_threads: true,
        };
        let submission = Submission {
            puzzle: Ok(puzzle),
            rules: *rules,
            answer: answer.map(|it| it as &dyn Answer),
        };
        let score = rayon::scope(|_| Scorer::new(blocked, allowance).score(submission));
        let lurd = Playthrough::new(puzzle, rules, &actions, blocked).lurd();
        play(heading, puzzle, rules, &lurd, &verdict_on_answer(&score))
    }

    /// Draws a level from a run folder, and plays the run's solution.
    fn show_from_run(&self, options: &ReadOptions) -> Result<Exit> {
        if options.solution_field.is_some() {
            bail!("a run keeps no answers; to play a --solution-field, name the data set itself");
        }
        let run = Run::open(&self.path)?;
        let file = self.file.as_deref().map(formats::name_of);
        let (chunk, place) = run.find(file.as_deref(), self.number())?;
        let level = chunk.level(place);
        let puzzle = level.puzzle();
        let rules = run.rules_of(&level);
        let asked = self.rules.resolve();
        let has_the_objective = [Objective::default(), rules.objective].contains(&asked.objective);
        if !has_the_objective || asked.over(rules.curling.into()).curling != rules.curling {
            warn("a run's solution is shown under the run's own rules and objective");
        }
        let heading = heading(level.file, level.number, level.title);
        draw(&heading, &puzzle)?;
        if let Some((reason, detail)) = level.fault {
            return Ok(report_invalid(reason, detail));
        }
        if formats::name_ordering_rules(level.notes).is_some() {
            warn(Entry::IGNORED_RULE);
        }
        let outcome = run.outcome(&level, chunk.first + place, &mut run.reader()?)?;
        play_outcome(&heading, &puzzle, &rules, &outcome)
    }

    /// Reads the file up to the level that `--level` names, and returns that level. Fails if there
    /// is no such level, or if no record has the solution field.
    fn find_level(&self, options: &ReadOptions) -> Result<Entry> {
        let mut found: Option<Entry> = None;
        let mut count = 0;
        let mut trouble = None;
        let mut missing_field = None;
        // Only the end of a file shows that none of its records has the solution field.
        let mut seeks_an_answer = false;
        let _ = formats::read_source(&Source::named(&self.path), options, &mut |event| {
            match event {
                Event::Level { entry, .. } => {
                    count += 1;
                    if count == self.number() {
                        found = Some(entry.clone());
                        seeks_an_answer = options.solution_field.is_some();
                    }
                    seeks_an_answer &= entry.solutions.is_empty();
                }
                Event::Warning { file, warning } if warning.is_error() => {
                    missing_field = Some(warning.describe(file));
                }
                Event::Warning { file, warning } => warn(warning.describe(file)),
                Event::End { ending, .. } => {
                    trouble = ending.trouble;
                    seeks_an_answer = false;
                    // An earlier member of an archive says nothing of the level's own.
                    if found.is_none() {
                        missing_field = None;
                    }
                }
            }
            if found.is_some() && !seeks_an_answer {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        if let Some(message) = missing_field {
            bail!(message);
        }
        found.ok_or_else(|| match trouble {
            Some(Trouble::Unreadable(reason)) => anyhow!("{}: {reason}", self.path.display()),
            _ => anyhow!(
                "{} has no level {}: it holds {}",
                self.path.display(),
                self.number(),
                counted(count, "level")
            ),
        })
    }
}

/// Returns the line above the board: `file:number`, and the title.
fn heading(file: &str, number: u64, title: &str) -> String {
    printable(format!("{file}:{number}  {title}").trim_end()).into_owned()
}

/// Prints the heading and the puzzle's starting position.
fn draw(heading: &str, puzzle: &Puzzle) -> Result<()> {
    let mut out = buffered_stdout();
    let board = viewer::paint(puzzle.game, &puzzle.board);
    writeln!(out, "{heading}\n{board}")?;
    Ok(out.flush()?)
}

/// Prints why the level is invalid, and returns the exit status for that.
fn report_invalid(reason: Reason, detail: &str) -> Exit {
    print_error(format_args!("the level is invalid ({reason}): {detail}"));
    Exit::Faults
}

/// Prints why the answer cannot be played, and returns the exit status for that.
fn report_unplayable(why: &str) -> Exit {
    print_error(format_args!("cannot play the answer: {why}"));
    Exit::Faults
}

/// Plays the outcome's solution, if it has one, and prints the verdict.
fn play_outcome(heading: &str, puzzle: &Puzzle, rules: &Rules, outcome: &Outcome) -> Result<Exit> {
    let lurd = outcome.solution().map_or("", Solution::as_str);
    let verdict = verdict_on_outcome(outcome, puzzle.game, rules);
    play(heading, puzzle, rules, lurd, &verdict)
}

/// Plays the moves in `lurd`, and then prints `verdict`. On a terminal the user steps through the
/// frames; otherwise all frames are printed.
fn play(heading: &str, puzzle: &Puzzle, rules: &Rules, lurd: &str, verdict: &str) -> Result<Exit> {
    let mut out = buffered_stdout();
    if lurd.is_empty() {
        writeln!(out, "{verdict}")?;
    } else if std::io::stdout().is_terminal() && std::io::stdin().is_terminal() {
        viewer::step_through(puzzle, rules, lurd, &format!("{heading}\n{verdict}"))?;
        writeln!(out, "{verdict}\n{lurd}")?;
    } else {
        for (step, (letters, board)) in (1..).zip(puzzle.frames(rules, lurd)) {
            let board = viewer::paint(puzzle.game, &board);
            writeln!(out, "{step}. {letters}\n{board}")?;
        }
        writeln!(out, "{verdict}\n{lurd}")?;
    }
    out.flush()?;
    Ok(Exit::Done)
}

/// Returns one line with an answer's result, any detail on it, and the step after which the level
/// became unsolvable, if there is one.
fn verdict_on_answer(score: &AnswerScore) -> String {
    let mut parts = vec![format!("the answer is {}", score.result())];
    parts.extend(score.detail().map(str::to_owned));
    parts.extend(score.fatal_step().map(|step| match step {
        0 => "the level has no solution".to_owned(),
        _ => format!("step {step} loses the level"),
    }));
    parts.join("; ")
}

/// Returns one line with a search's status, solution length, lower bound and difficulty.
fn verdict_on_outcome(outcome: &Outcome, game: Game, rules: &Rules) -> String {
    let mut parts = Vec::new();
    if let Some(solution) = outcome.solution() {
        parts.push(match solution.pushes() {
            Some(pushes) => format!("pushes: {pushes}, moves: {}", solution.moves()),
            None => format!("throws: {}", solution.moves()),
        });
    }
    if !outcome.is_decided() {
        let bound = in_units(outcome.lower_bound, rules.unit_of(game));
        parts.push(format!("it takes at least {bound}"));
    }
    if let Some(rating) = outcome.rating {
        let about = if rating.is_estimated() { "about " } else { "" };
        parts.push(format!(
            "difficulty {about}{:.1} ({})",
            rating.score.as_f64(),
            rating.grade.code()
        ));
    }
    parts.extend(outcome.reason.map(|reason| reason.explanation().to_owned()));
    format!("{}; {}", outcome.status, parts.join("; "))
}
