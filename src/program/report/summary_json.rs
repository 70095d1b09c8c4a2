//! `summary.json`, which the page embeds too.

use puzzlemill_core::model::{GRADES, Status};
use serde_json::{Map, Value, json};
use strum::VariantArray;

use super::summary::{Named, Summary};
use super::tally::{Distribution, Leaders, Tally, seconds};
use crate::program::store::FORMAT_VERSION;

/// Lists of files and of arguments are cut to `longest_list` entries.
pub(super) fn build(summary: &Summary, longest_list: usize) -> Value {
    let Summary {
        manifest,
        closing,
        total,
        ..
    } = summary;
    let settings = &manifest.settings;
    let games = summary.played_games().map(|(game, tally)| {
        let objective = settings.rules.objective_of(game);
        (
            game.code(),
            of_game(tally, objective, &summary.hardest[game as usize]),
        )
    });
    json!({
        "program": "puzzlemill",
        "version": manifest.program_version,
        "format_version": FORMAT_VERSION,
        "difficulty_version": manifest.difficulty_version,
        "solver_revision": manifest.solver_revision,
        "complete": summary.is_complete(),
        "levels": total.levels,
        "reused": closing.reused,
        "gained": closing.gained,
        "files": summary.files,
        "duplicates": total.duplicates,
        "status": statuses(total),
        "reasons": object(total.reasons()),
        "games": object(games),
        "wall_seconds": closing.wall_time.as_secs_f64(),
        "solve_seconds": seconds(total.nanoseconds),
        "timing": timing(total),
        "slowest": named(&summary.slowest),
        "options": {
            "paths": first(&settings.paths, longest_list),
            "globs": first(&settings.globs, longest_list),
            "game": settings.game,
            "legend": settings.legend,
            "encoding": settings.encoding,
            "field": settings.field,
            "id_field": settings.id_field,
            "solution_field": settings.solution_field,
            "actions": settings.actions,
            "blocked": settings.blocked,
            "objective": settings.rules.objective,
            "max_throws": settings.rules.curling.max_throws,
            "blocks": settings.rules.curling.blocks,
            "edge": settings.rules.curling.edge,
            "time_limit_seconds": settings.limits.time.map(|time| time.as_secs_f64()),
            "node_limit": settings.limits.nodes,
            "memory_limit_bytes": settings.memory_limit,
            "budget_seconds": settings.budget.map(|time| time.as_secs_f64()),
            "threads": settings.threads,
            "shards": settings.shards,
        },
        "skipped_files": first(&summary.skipped_files, longest_list),
        "unreadable_files": first(&summary.unreadable_files, longest_list),
        "warnings": first(&summary.warnings, longest_list),
    })
}

fn first<T>(items: &[T], count: usize) -> &[T] {
    &items[..items.len().min(count)]
}

fn object(members: impl Iterator<Item = (impl ToString, impl Into<Value>)>) -> Map<String, Value> {
    members
        .map(|(name, value)| (name.to_string(), value.into()))
        .collect()
}

fn statuses(tally: &Tally) -> Map<String, Value> {
    object(Status::VARIANTS.iter().zip(tally.statuses))
}

fn timing(tally: &Tally) -> Option<Map<String, Value>> {
    tally
        .timing()
        .map(|times| object(["p50", "p90", "p99", "max"].into_iter().zip(times)))
}

fn named(leaders: &Leaders<Named>) -> Vec<&Named> {
    leaders.items.iter().map(|(_, level)| level).collect()
}

fn of_game(tally: &Tally, objective: &str, hardest: &Leaders<Named>) -> Value {
    let mut difficulty = spread(tally.difficulty.distribution(), 10, 5);
    difficulty.insert(
        "grades".to_owned(),
        object(GRADES.into_iter().zip(tally.grades())).into(),
    );
    json!({
        "levels": tally.levels,
        "objective": objective,
        "duplicates": tally.duplicates,
        "status": statuses(tally),
        "reasons": object(tally.reasons()),
        "optimal": spread(tally.optimal.distribution(), 1, 1),
        "difficulty": difficulty,
        "solve_seconds": seconds(tally.nanoseconds),
        "timing": timing(tally),
        "hardest": named(hardest),
    })
}

/// Figures and a histogram with bins of `bin` each, for values that count in parts of `1 / unit`.
fn spread(distribution: Option<Distribution>, unit: u64, bin: u64) -> Map<String, Value> {
    let as_number = |figure: f64| {
        if figure.fract() == 0.0 {
            json!(figure as u64)
        } else {
            json!(figure)
        }
    };
    let figures = distribution
        .as_ref()
        .map_or([const { Value::Null }; 4], |found| {
            found.figures(unit as f64).map(as_number)
        });
    let bin_of = |value: u64| value / unit / bin * bin;
    let bins = distribution
        .iter()
        .flat_map(|found| found.counts.chunk_by(|a, b| bin_of(a.0) == bin_of(b.0)));
    let histogram = object(bins.map(|counts| {
        (
            bin_of(counts[0].0),
            counts.iter().map(|&(_, count)| count).sum::<u64>(),
        )
    }));
    object(
        ["min", "median", "mean", "max"]
            .into_iter()
            .zip(figures)
            .chain([("histogram", histogram.into())]),
    )
}
