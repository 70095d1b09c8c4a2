//! `summary.csv`: a row for each game in the run, in each folder and in each file.

use std::fmt::{Display, Write};
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use puzzlemill_core::game::Game;

use super::levels_csv::defused;
use super::summary::{Group, Summary, played_games};
use super::tally::{Tally, seconds};
use crate::program::store::Staged;

const HEADER: &str = "\
    scope,path,game,levels,solved,unsolvable,feasible,unknown,invalid,duplicates,reasons,\
    optimal_min,optimal_median,optimal_mean,optimal_max,optimal_histogram,\
    difficulty_min,difficulty_median,difficulty_mean,difficulty_max,\
    trivial,easy,medium,hard,expert,\
    solve_seconds,seconds_p50,seconds_p90,seconds_p99,seconds_max,hardest,slowest\n";

/// The totals come first but are known last, so the other rows wait in a nameless file.
pub(super) struct SummaryCsv {
    waiting: csv::Writer<File>,
    folder: PathBuf,
}

impl SummaryCsv {
    pub fn new(folder: &Path) -> Result<Self> {
        let file = tempfile::tempfile_in(folder).with_context(|| cannot_write(folder))?;
        Ok(Self {
            waiting: csv::Writer::from_writer(file),
            folder: folder.to_owned(),
        })
    }

    pub fn add(&mut self, group: Group) -> Result<()> {
        write_rows(&mut self.waiting, group).with_context(|| cannot_write(&self.folder))
    }

    pub fn finish(self, summary: &Summary, mut file: Staged) -> Result<Staged> {
        let mut totals = csv::Writer::from_writer(HEADER.as_bytes().to_vec());
        let whole = Group {
            scope: "total",
            path: "",
            tallies: &summary.games,
            names: &summary.names,
        };
        write_rows(&mut totals, whole)?;
        file.write(&totals.into_inner()?)?;
        let waiting = self
            .waiting
            .into_inner()
            .map_err(csv::IntoInnerError::into_error);
        file.copy_from(&mut waiting.with_context(|| cannot_write(&self.folder))?)?;
        Ok(file)
    }
}

fn cannot_write(folder: &Path) -> String {
    format!("cannot write the summary in {}", folder.display())
}

fn write_rows(writer: &mut csv::Writer<impl std::io::Write>, group: Group) -> csv::Result<()> {
    let Group {
        scope,
        path,
        tallies,
        names,
    } = group;
    let row = |(game, tally): (Game, &Tally)| {
        let optimal = tally.optimal.distribution();
        let difficulty = tally.difficulty.distribution();
        let spread =
            |figures: Option<[f64; 4]>| figures.map_or([None; 4], |figures| figures.map(Some));
        let places = [
            tally.hardest.map(|(_, place)| place),
            tally.slowest.map(|(_, place)| place),
        ];
        let name = |(file, level): (&str, u64)| defused(&format!("{file}:{level}")).into_owned();
        writer.serialize((
            (
                scope,
                defused(path),
                game,
                tally.levels,
                tally.statuses,
                tally.duplicates,
                pairs(tally.reasons()),
            ),
            spread(optimal.as_ref().map(|optimal| optimal.figures(1.0))),
            pairs(
                optimal
                    .iter()
                    .flat_map(|optimal| optimal.counts.iter().copied()),
            ),
            spread(difficulty.map(|difficulty| difficulty.figures(10.0))),
            (
                tally.grades(),
                seconds(tally.nanoseconds),
                spread(tally.timing()),
            ),
            places.map(|place| place.map(|place| name(names.resolve(place)))),
        ))
    };
    played_games(tallies).try_for_each(row)
}

/// Such as `3=10 4=2`.
fn pairs(counts: impl Iterator<Item = (impl Display, u64)>) -> String {
    let mut text = String::new();
    for (name, count) in counts {
        let _ = write!(
            text,
            "{}{name}={count}",
            if text.is_empty() { "" } else { " " }
        );
    }
    text
}
