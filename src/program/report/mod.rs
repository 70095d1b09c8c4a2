//! Writes a run's reports in one streaming pass. Each output format has its own file.

mod block_writer;
mod level_files;
mod levels_csv;
mod levels_jsonl;
mod levels_parquet;
mod page;
mod parquet_table;
mod record;
mod records;
mod scalar;
mod statistics;
mod summary;
mod summary_csv;
mod summary_json;
mod table;
mod tally;

use anyhow::Result;

use self::level_files::LevelFiles;
pub(crate) use self::levels_jsonl::{EXPORT_FIELDS, write as write_json, write_with_board};
use self::page::Page;
pub(crate) use self::parquet_table::ParquetTable;
pub(crate) use self::record::Record;
pub(crate) use self::records::Records;
use self::statistics::Statistics;
pub(crate) use self::summary::Summary;
use self::summary_csv::SummaryCsv;
pub(crate) use self::table::closing_table;
pub(crate) use crate::library::record::{FIELDS, FieldValue, FieldVisitor};
use crate::program::store::{Folder, Report, Run};
use crate::program::terminal::progress::Progress;

/// The result of writing a run's reports.
pub(crate) struct Written {
    pub summary: Summary,
    /// An error for each report that could not be moved into place. The other reports were.
    pub failures: Vec<anyhow::Error>,
}

/// Writes the `wanted` reports of `run` into `folder`. `wall_time` is called after all levels have
/// been written, so that the run's time includes reporting.
pub(crate) fn write(
    run: &Run,
    folder: &Folder,
    wanted: &[Report],
    wall_time: impl FnOnce() -> std::time::Duration,
    progress: &Progress,
) -> Result<Written> {
    progress.begin("reporting", Some(run.manifest.levels));
    let mut level_files = LevelFiles::new(folder, wanted)?;
    let summary_csv = wanted
        .contains(&Report::SummaryCsv)
        .then(|| SummaryCsv::new(&folder.path));
    let mut summary_csv = summary_csv.transpose()?;
    let mut page = wanted.contains(&Report::Page).then(Page::default);
    let mut statistics = Statistics::new(run);

    let mut records = Records::new(run)?;
    let mut done = 0;
    // Running inside the pool saves waking it for every round.
    rayon::scope(|_| {
        while records.advance()? {
            let chunks = records.loaded_chunks();
            let count = || {
                for loaded in &chunks {
                    statistics.add(loaded, summary_csv.as_mut())?;
                    if let Some(page) = &mut page {
                        page.add_chunk(loaded, run);
                    }
                    done += loaded.chunk.len() as u64;
                }
                anyhow::Ok(())
            };
            let (written, counted) = rayon::join(|| level_files.add(&chunks), count);
            written.and(counted)?;
            progress.update(done, Vec::new);
        }
        anyhow::Ok(())
    })?;
    let summary =
        statistics.finish(records.into_file_names(), wall_time(), summary_csv.as_mut())?;

    let mut staged = level_files.finish()?;
    if let Some(summary_csv) = summary_csv {
        let file = summary_csv.finish(&summary, folder.stage(Report::SummaryCsv)?)?;
        staged.push((Report::SummaryCsv, file));
    }
    if let Some(page) = page {
        let mut file = folder.stage(Report::Page)?;
        page.write(&summary, &mut file)?;
        staged.push((Report::Page, file));
    }
    if wanted.contains(&Report::SummaryJson) {
        let mut file = folder.stage(Report::SummaryJson)?;
        let json = summary_json::build(&summary, usize::MAX);
        file.write(format!("{json:#}\n").as_bytes())?;
        staged.push((Report::SummaryJson, file));
    }
    let failures = folder.publish(staged);
    Ok(Written { summary, failures })
}
