//! Parquet. Its rows are read as lines of JSON, so that paths and boards mean the same in both, and
//! a level's line is its row.

mod checked;
mod counts;
mod encoded;
mod headers;
mod json_text;
mod table;
mod thrift;

use std::fs::File;
use std::ops::ControlFlow;

use self::table::Table;
use super::{json, listed, without_the_field};
use crate::lines::Lines;
use crate::sink::EntrySink;

pub fn read(file: File, sink: &mut EntrySink) -> ControlFlow<()> {
    let table = match Table::open(file) {
        Ok(table) => table,
        Err(error) => {
            sink.problem = Some(error.to_string());
            return ControlFlow::Continue(());
        }
    };
    let options = sink.options;
    let leads_into = |path: &Option<String>, column: &str| {
        path.as_ref()
            .is_some_and(|path| json::may_lead_through(path, column))
    };
    let columns = table.column_names();
    if columns.iter().any(|name| leads_into(&options.field, name)) {
        let paths = [&options.field, &options.id_field, &options.solution_field];
        let is_wanted = |column: &str| paths.iter().any(|path| leads_into(path, column));
        let mut lines = Lines::new(table.json_lines(is_wanted));
        json::read(json::Layout::of_rows(&columns), &mut lines, sink)?;
        sink.problem = lines.error.map(|error| error.to_string());
    }
    if sink.levels == 0 {
        let mut all_columns = Lines::new(table.json_lines(|_| true));
        let hint = all_columns.get(0).map(|row| json::hint(row, options));
        let hint = hint.unwrap_or_else(|| listed(&columns));
        sink.why_empty = Some(match table.is_empty() {
            true => "no levels (a Parquet file without rows)".to_owned(),
            false => without_the_field("Parquet", options.field.as_deref(), &hint),
        });
    }
    ControlFlow::Continue(())
}
