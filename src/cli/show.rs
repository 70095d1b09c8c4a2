use std::io::{IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::Args;

use super::options::{LimitArgs, ReadArgs, RuleArgs, ThreadArgs, ensure_exists};
use super::{Exit, output};
use crate::game::{Game, Outcome, Puzzle, Rules, solve_guarded};
use crate::input::{self, Entry, Event, Source, Trouble};
use crate::model::{Reason, Status};
use crate::search::{Aim, Meter};
use crate::store::{Run, is_run_folder};
use crate::terminal::{complain, counted, in_units, printable, warn};
use crate::viewer;

/// Draw one level and step through its solution, a new one or a run's. In a pipe, print every frame
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlemill show pack.sok --level 12
  puzzlemill show runs/night --file levels/pack.sok --level 12
  puzzlemill show boards.txt --edge wall | less")]
pub(super) struct Show {
    /// A file of levels, or a run folder; - is standard input
    #[arg(value_name = "FILE|RUN")]
    path: PathBuf,
    /// In a run: the level's file, as the reports name it
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// Which level, counted from 1 (through all members of an archive)
    #[arg(long, value_name = "N", default_value = "1")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    level: u64,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Show {
    pub fn run(self) -> Result<Exit> {
        ensure_exists(&self.path)?;
        self.threads.start()?;
        if is_run_folder(&self.path) || self.file.is_some() {
            self.show_from_run()
        } else {
            self.solve_and_show()
        }
    }

    fn solve_and_show(&self) -> Result<Exit> {
        let entry = self.find_level()?;
        let puzzle = &entry.puzzle;
        let heading = heading(&self.path.to_string_lossy(), self.level, &entry.title);
        draw(&heading, puzzle)?;
        if let Some(fault) = &entry.fault {
            return Ok(invalid(fault.reason, &entry.describe(fault)));
        }
        let rules = &self.rules.resolve();
        let (limits, pool) = self.limits.resolve(true);
        let meter = &mut Meter::new(limits, &pool).with_help();
        let known = entry.known(rules);
        let attempt = rayon::scope(|_| solve_guarded(puzzle, rules, Aim::Optimum, known, meter));
        play(&heading, puzzle, rules, &attempt.outcome)
    }

    fn show_from_run(&self) -> Result<Exit> {
        let run = Run::open(&self.path)?;
        if ![Rules::default(), *run.rules()].contains(&self.rules.resolve()) {
            warn("a run's solution is shown under the run's own rules and objective");
        }
        let file = self.file.as_deref().map(input::name_of);
        let (chunk, place) = run.find(file.as_deref(), self.level)?;
        let level = chunk.level(place);
        let puzzle = level.puzzle();
        let heading = heading(level.file, level.number, level.title);
        draw(&heading, &puzzle)?;
        if let Some((reason, detail)) = level.fault {
            return Ok(invalid(reason, detail));
        }
        let outcome = run.outcome(&level, chunk.first + place, &mut run.reader()?)?;
        play(&heading, &puzzle, run.rules(), &outcome)
    }

    fn find_level(&self) -> Result<Entry> {
        if self.path.is_dir() {
            bail!(
                "{} is a folder; name one file, or a run folder",
                self.path.display()
            );
        }
        let mut found = None;
        let mut count = 0;
        let mut trouble = None;
        let _ = input::read_source(
            &Source::named(&self.path),
            &self.read.resolve(),
            &mut |event| {
                match event {
                    Event::Level { entry, .. } => {
                        count += 1;
                        found = (count == self.level).then(|| entry.clone());
                    }
                    Event::Warning { file, warning } => warn(warning.describe(file)),
                    Event::End { ending, .. } => trouble = ending.trouble,
                }
                if found.is_some() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        );
        found.ok_or_else(|| match trouble {
            Some(Trouble::Unreadable(reason)) => anyhow!("{}: {reason}", self.path.display()),
            _ => anyhow!(
                "{} has no level {}: it holds {}",
                self.path.display(),
                self.level,
                counted(count, "level")
            ),
        })
    }
}

fn heading(file: &str, number: u64, title: &str) -> String {
    printable(format!("{file}:{number}  {title}").trim_end()).into_owned()
}

fn draw(heading: &str, puzzle: &Puzzle) -> Result<()> {
    let mut out = output();
    let board = viewer::paint(puzzle.game, &puzzle.board);
    writeln!(out, "{heading}\n{board}")?;
    Ok(out.flush()?)
}

fn invalid(reason: Reason, detail: &str) -> Exit {
    complain(format_args!("the level is invalid ({reason}): {detail}"));
    Exit::Faults
}

fn play(heading: &str, puzzle: &Puzzle, rules: &Rules, outcome: &Outcome) -> Result<Exit> {
    let mut out = output();
    let verdict = verdict(outcome, puzzle.game, rules);
    match outcome.solution().filter(|solution| solution.moves() > 0) {
        Some(solution) if std::io::stdout().is_terminal() && std::io::stdin().is_terminal() => {
            viewer::step_through(
                puzzle,
                rules,
                solution.as_str(),
                &format!("{heading}\n{verdict}"),
            )?;
            writeln!(out, "{verdict}\n{solution}")?;
        }
        Some(solution) => {
            for (step, (letters, board)) in (1..).zip(puzzle.frames(rules, solution.as_str())) {
                let board = viewer::paint(puzzle.game, &board);
                writeln!(out, "{step}. {letters}\n{board}")?;
            }
            writeln!(out, "{verdict}\n{solution}")?;
        }
        None => writeln!(out, "{verdict}")?,
    }
    out.flush()?;
    Ok(Exit::Done)
}

fn verdict(outcome: &Outcome, game: Game, rules: &Rules) -> String {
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
    if let Some(score) = outcome.rating.map(|rating| rating.score) {
        let about = if outcome.status == Status::Solved {
            ""
        } else {
            "about "
        };
        parts.push(format!(
            "difficulty {about}{:.1} ({})",
            score.as_f64(),
            score.grade()
        ));
    }
    parts.extend(outcome.reason.map(|reason| reason.explanation().to_owned()));
    format!("{}; {}", outcome.status, parts.join("; "))
}
