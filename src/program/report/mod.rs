//! From a run to its reports, in one streaming pass. One file an output format.

mod level_files;
mod levels_csv;
mod levels_jsonl;
mod levels_parquet;
mod page;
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
pub(crate) use self::levels_jsonl::write_with_board;
use self::page::Page;
pub(crate) use self::record::Record;
pub(crate) use self::records::Records;
use self::statistics::Statistics;
use self::summary::Group;
pub(crate) use self::summary::Summary;
use self::summary_csv::SummaryCsv;
pub(crate) use self::table::closing_table;
pub(crate) use crate::library::record::{FIELDS, FieldValue as Value, FieldVisitor as Visitor};
use crate::program::store::{Folder, Report, Run};
use crate::program::terminal::progress::Progress;

pub(crate) struct Written {
    pub summary: Summary,
    /// Why some reports could not be put in place. The others are.
    pub failures: Vec<anyhow::Error>,
}

/// Writes the `wanted` reports of `run` into `folder`. `wall_time` is asked for last.
pub(crate) fn write(
    run: &Run,
    folder: &Folder,
    wanted: &[Report],
    wall_time: impl FnOnce() -> std::time::Duration,
    progress: &Progress,
) -> Result<Written> {
    progress.begin("reporting", Some(run.manifest.levels));
    let mut level_files = LevelFiles::new(folder, wanted)?;
    let rows = wanted
        .contains(&Report::SummaryCsv)
        .then(|| SummaryCsv::new(&folder.path));
    let mut rows = rows.transpose()?;
    let mut page = wanted.contains(&Report::Page).then(Page::default);
    let mut statistics = Statistics::new(run, rows.is_some());
    let mut on_group = |group: Group| rows.as_mut().map_or(Ok(()), |rows| rows.add(group));

    let mut records = Records::new(run)?;
    let mut done = 0;
    // Running inside the pool saves waking it for every round.
    rayon::scope(|_| {
        while records.advance()? {
            let chunks = records.loaded_chunks();
            let count = || {
                for loaded in &chunks {
                    statistics.add(loaded, &mut on_group)?;
                    if let Some(page) = &mut page {
                        page.add_chunk(loaded);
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
    let summary = statistics.finish(records.into_file_names(), wall_time(), &mut on_group)?;

    let mut staged = level_files.finish()?;
    if let Some(rows) = rows {
        let file = rows.finish(&summary, folder.stage(Report::SummaryCsv)?)?;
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
