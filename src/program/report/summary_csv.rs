//! Writes `summary.csv`, which has a row for each game in the run, in each folder, in each file and
//! of each author.

use std::fmt::{Display, Write};
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use puzzlemill_core::game::Game;

use super::levels_csv::escape_formula;
use super::summary::{Summary, SummaryGroup, games_with_levels};
use super::tally::{LevelTally, seconds};
use crate::program::store::Staged;

const HEADER: &str = "\
    scope,path,game,levels,solved,unsolvable,feasible,unknown,invalid,duplicates,reasons,\
    optimal_min,optimal_median,optimal_mean,optimal_max,optimal_histogram,\
    difficulty_min,difficulty_median,difficulty_mean,difficulty_max,\
    trivial,easy,medium,hard,expert,\
    solve_seconds,seconds_p50,seconds_p90,seconds_p99,seconds_max,hardest,slowest,\
    rated,estimated\n";

/// The writer of `summary.csv`. The totals come first but are known last, so the other rows wait in
/// a temporary file.
pub(super) struct SummaryCsv {
    /// The rows of files, folders and authors so far.
    deferred_rows: csv::Writer<File>,
    /// The folder of the temporary file, for error messages.
    folder: PathBuf,
}

impl SummaryCsv {
    pub fn new(folder: &Path) -> Result<Self> {
        let file = tempfile::tempfile_in(folder).with_context(|| cannot_write(folder))?;
        Ok(Self {
            deferred_rows: csv::Writer::from_writer(file),
            folder: folder.to_owned(),
        })
    }

    /// Adds the rows of one file, folder or author.
    pub fn add(&mut self, group: SummaryGroup) -> Result<()> {
        write_rows(&mut self.deferred_rows, group).with_context(|| cannot_write(&self.folder))
    }

    /// Writes the header, the totals and then all other rows to `file`, and returns it.
    pub fn finish(self, summary: &Summary, mut file: Staged) -> Result<Staged> {
        let mut totals = csv::Writer::from_writer(HEADER.as_bytes().to_vec());
        let whole = SummaryGroup {
            scope: "total",
            path: "",
            tallies: &summary.games,
            names: &summary.names,
        };
        write_rows(&mut totals, whole)?;
        file.write(&totals.into_inner()?)?;
        let deferred_rows = self
            .deferred_rows
            .into_inner()
            .map_err(csv::IntoInnerError::into_error);
        file.copy_from(&mut deferred_rows.with_context(|| cannot_write(&self.folder))?)?;
        Ok(file)
    }
}

/// Returns the error message for a failed write in `folder`.
fn cannot_write(folder: &Path) -> String {
    format!("cannot write the summary in {}", folder.display())
}

/// Writes one row for each game that the group has levels of.
fn write_rows(
    writer: &mut csv::Writer<impl std::io::Write>,
    group: SummaryGroup,
) -> csv::Result<()> {
    let SummaryGroup {
        scope,
        path,
        tallies,
        names,
    } = group;
    let row = |(game, tally): (Game, &LevelTally)| {
        let optimal = tally.optimal.distribution();
        let difficulty = tally.difficulty.distribution();
        let spread =
            |figures: Option<[f64; 4]>| figures.map_or([None; 4], |figures| figures.map(Some));
        let places = [
            tally.hardest.map(|(_, place)| place),
            tally.slowest.map(|(_, place)| place),
        ];
        let name =
            |(file, level): (&str, u64)| escape_formula(&format!("{file}:{level}")).into_owned();
        writer.serialize((
            (
                scope,
                escape_formula(path),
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
                tally.grades,
                seconds(tally.nanoseconds),
                spread(tally.timing()),
            ),
            places.map(|place| place.map(|place| name(names.resolve(place)))),
            (tally.rated(), tally.estimated),
        ))
    };
    games_with_levels(tallies).try_for_each(row)
}

/// Formats names and their counts as in `3=10 4=2`.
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
