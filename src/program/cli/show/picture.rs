//! `show --format svg`, which draws one level or a sheet of a whole file.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use puzzlemill_core::curling::Edge;
use puzzlemill_core::game::{Puzzle, Rules};
use puzzlemill_formats::{
    self as formats, Companion, Entry, Event, ReadOptions, RuleOptions, Source, SvgSheet, Trouble,
};

use crate::program::cli::{Exit, buffered_stdout};
use crate::program::store::{ListedLevel, Run};
use crate::program::terminal::{print_error, printable, warn};

/// The most levels on a sheet, and the most cells that they may have together.
const MAX_LEVELS: u64 = 5_000;
const MAX_CELLS: usize = 4_000_000;

/// A level that is to be drawn.
struct PicturedLevel<'a> {
    file: &'a str,
    number: u64,
    title: &'a str,
    puzzle: &'a Puzzle,
    rules: Rules,
    /// Why the level is invalid, if it is.
    fault: Option<&'a str>,
}

/// The picture so far. It is written only once it is whole.
#[derive(Default)]
pub(super) struct Picture {
    sheet: SvgSheet,
    levels: u64,
    cells: usize,
    has_faults: bool,
}

impl Picture {
    /// Adds a level that was read from a file, under this `number`.
    pub fn add_entry(
        &mut self,
        file: &str,
        number: u64,
        entry: &Entry,
        rules: RuleOptions,
    ) -> Result<()> {
        let fault = entry.fault.as_ref().map(|fault| entry.describe(fault));
        self.add(PicturedLevel {
            file,
            number,
            title: &entry.title,
            puzzle: &entry.puzzle,
            rules: rules.over(entry.rules),
            fault: fault.as_deref(),
        })
    }

    pub fn add_listed(&mut self, level: &ListedLevel, run: &Run) -> Result<()> {
        self.add(PicturedLevel {
            file: level.file,
            number: level.number,
            title: level.title,
            puzzle: &level.puzzle(),
            rules: run.rules_of(level),
            fault: level.fault.map(|(_, detail)| detail),
        })
    }

    /// Adds every level of a file. They are numbered through all members of an archive.
    pub fn add_file(
        &mut self,
        path: &Path,
        options: &ReadOptions,
        rules: RuleOptions,
    ) -> Result<()> {
        let mut added = Ok(());
        let _ = formats::read_source(&Source::named(path), options, &mut |event| {
            match event {
                Event::Level { file, entry } => {
                    added = self.add_entry(file, self.levels + 1, entry, rules);
                }
                Event::Warning { file, warning } => warn(warning.describe(file)),
                Event::End { file, ending } => match ending.trouble {
                    Some(Trouble::Unreadable(reason)) => added = Err(anyhow!("{file}: {reason}")),
                    Some(Trouble::Skipped(_)) if Companion::named(file).is_some() => {}
                    Some(Trouble::Skipped(reason)) => {
                        warn(format_args!("skipped {file}: {reason}"))
                    }
                    None => {}
                },
            }
            match added {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        });
        added
    }

    fn add(&mut self, level: PicturedLevel) -> Result<()> {
        self.levels += 1;
        self.cells += level.puzzle.board.cells.len();
        ensure!(
            self.levels <= MAX_LEVELS && self.cells <= MAX_CELLS,
            "a sheet holds at most {MAX_LEVELS} levels, of {MAX_CELLS} cells in all; choose one \
             with --level, or some with export"
        );
        let mut caption = match level.title {
            "" => format!("Level {}", level.number),
            title => printable(title).into_owned(),
        };
        if let Some(fault) = level.fault {
            print_error(format_args!("{}: invalid level: {fault}", level.file));
            caption += " (invalid)";
            self.has_faults = true;
        }
        let edge_is_a_wall = level.rules.curling.edge == Edge::Wall;
        self.sheet.add(level.puzzle, edge_is_a_wall, &caption);
        Ok(())
    }

    /// Writes the picture to standard output.
    pub fn write(self) -> Result<Exit> {
        ensure!(self.levels > 0, "there is no level to draw");
        let mut out = buffered_stdout();
        out.write_all(self.sheet.finish().as_bytes())?;
        out.flush()?;
        Ok(if self.has_faults {
            Exit::Faults
        } else {
            Exit::Done
        })
    }
}
