//! The table of counts that is printed in the terminal at the end of a run.

use std::time::Duration;

use console::style;
use indicatif::HumanCount;
use puzzlemill_core::game::Game;
use puzzlemill_core::model::Status;
use strum::VariantArray;

use super::Summary;
use super::tally::LevelTally;
use crate::program::store::Gained;
use crate::program::terminal::brief_duration;

/// Returns the table of counts to print at the end of a run. It has one column per game, which fits
/// a narrow terminal better than one per figure.
pub(crate) fn closing_table(summary: &Summary) -> String {
    let games = summary.games_with_levels();
    let mut columns: Vec<(Option<Game>, &LevelTally)> =
        games.map(|(game, tally)| (Some(game), tally)).collect();
    if columns.len() != 1 {
        columns.push((None, &summary.total));
    }
    let mut rows: Vec<(&str, Vec<String>)> = Vec::new();
    let mut row = |name, cell: &dyn Fn(Option<Game>, &LevelTally) -> Option<String>| {
        rows.push((
            name,
            columns
                .iter()
                .map(|&(game, tally)| cell(game, tally).unwrap_or_default())
                .collect(),
        ));
    };
    row("", &|game, _| {
        Some(game.map_or("total", Game::code).to_owned())
    });
    row("levels", &|_, tally| {
        Some(HumanCount(tally.levels).to_string())
    });
    for &status in Status::VARIANTS
        .iter()
        .filter(|&&status| status <= Status::Unsolvable || summary.count(status) > 0)
    {
        row(status.code(), &|_, tally| {
            Some(HumanCount(tally.statuses[status as usize]).to_string())
        });
    }
    if summary.total.duplicates > 0 {
        row("duplicates", &|_, tally| {
            Some(HumanCount(tally.duplicates).to_string())
        });
    }
    let optimal = |game: Option<Game>, tally: &LevelTally| game.zip(tally.optimal.distribution());
    row("optimal", &|game, tally| {
        let (game, lengths) = optimal(game, tally)?;
        Some(format!(
            "{}-{} {}",
            lengths.percentile(0),
            lengths.percentile(100),
            summary.manifest.settings.rules.unit_of(game)
        ))
    });
    row("  median", &|game, tally| {
        Some(optimal(game, tally)?.1.median().to_string())
    });
    row("search time", &|_, tally| {
        Some(brief_duration(Duration::from_nanos(tally.nanoseconds)))
    });

    let width = |column: usize| {
        rows.iter()
            .map(|(_, cells)| cells[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let line = |(name, cells): &(&str, Vec<String>)| {
        let cells: String = cells
            .iter()
            .enumerate()
            .map(|(column, cell)| format!("  {cell:>0$}", width(column)))
            .collect();
        let text = format!("{name:<11}{cells}").trim_end().to_owned();
        format!(
            "{}\n",
            if name.is_empty() {
                style(text).bold()
            } else {
                style(text)
            }
        )
    };
    rows.iter().map(line).collect::<String>() + &gains(summary.closing.gained)
}

/// Returns the lines that say how the run improved on an earlier one, or an empty string if it did
/// not.
fn gains(gained: Gained) -> String {
    let kinds = [
        ("decided", gained.decided),
        ("first solutions", gained.solutions),
        ("shortened", gained.shortened),
        ("bounds raised", gained.bounds),
    ];
    if kinds.iter().all(|&(_, count)| count == 0) {
        return String::new();
    }
    let line = |(name, count)| format!("  {name:<15}  {:>5}\n", HumanCount(count).to_string());
    format!("gained on open levels\n{}", kinds.map(line).concat())
}
