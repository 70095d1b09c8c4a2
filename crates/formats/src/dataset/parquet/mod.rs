//! Reads Parquet data sets. Rows are converted to lines of JSON, so that paths and boards mean the
//! same in both formats, and a level's line is its row.

mod checked;
mod counts;
mod encoded;
mod headers;
mod json_text;
mod table;
#[cfg(test)]
mod tests;
mod thrift;

use std::fs::File;
use std::ops::ControlFlow;

use self::table::ParquetTable;
use super::json::paths::FieldPath;
use super::json::{self, JsonSurvey};
use super::{list_names, missing_field_message, rules_field};
use crate::ReadOptions;
use crate::lines::Lines;
use crate::sink::EntrySink;

/// Reads each row of a Parquet file as one level.
pub(super) fn read(file: File, sink: &mut EntrySink) -> ControlFlow<()> {
    let table = match ParquetTable::open(file) {
        Ok(table) => table,
        Err(error) => {
            sink.problem = Some(error.to_string());
            return ControlFlow::Continue(());
        }
    };
    let options = sink.options;
    let has_the_board = |column: &String| {
        let path = options.field.as_ref();
        path.is_some_and(|path| may_lead_through(path, column))
    };
    let columns = table.column_names();
    if columns.iter().any(has_the_board) {
        let rules_path = rules_field(options);
        let is_wanted = |column: &str| {
            let mut paths = named_paths(options).chain([&rules_path]);
            paths.any(|path| may_lead_through(path, column))
        };
        let mut lines = Lines::new(table.json_lines(is_wanted));
        // The lines hold only the wanted columns, so the names of all are passed along.
        let layout = json::JsonLayout {
            is_json_lines: true,
            survey: JsonSurvey::default(),
            known_fields: columns.clone(),
        };
        json::read(layout, &mut lines, sink)?;
        sink.problem = lines.error.map(|error| error.to_string());
    }
    if sink.levels == 0 {
        let mut all_columns = Lines::new(table.json_lines(|_| true));
        let hint = all_columns
            .get(0)
            .map(|row| JsonSurvey::of(row).hint(options));
        let hint = hint.unwrap_or_else(|| list_names(&columns));
        sink.why_empty = Some(match table.is_empty() {
            true => "no levels (a Parquet file without rows)".to_owned(),
            false => missing_field_message("Parquet", options.field.as_deref(), &hint),
        });
    }
    ControlFlow::Continue(())
}

/// Returns every path that `options` name.
fn named_paths(options: &ReadOptions) -> impl Iterator<Item = &String> {
    let single = [
        &options.field,
        &options.goals_field,
        &options.id_field,
        &options.solution_field,
    ];
    single.into_iter().flatten().chain(&options.kept_fields)
}

/// Returns true if the field path `path`, as `--field` takes it, begins with the top-level `key` or
/// with the wildcard `*`.
fn may_lead_through(path: &str, key: &str) -> bool {
    let leads_through = |key| FieldPath::new(path).after(key).is_some();
    leads_through(key) || leads_through("*")
}
