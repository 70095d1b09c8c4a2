//! Writes the reports that have one record per level. Chunks are formatted in parallel.

use anyhow::Result;
use rayon::prelude::*;

use super::block_writer::BlockWriter;
use super::levels_parquet::LevelsParquet;
use super::records::ChunkRecords;
use super::{levels_csv, levels_jsonl};
use crate::program::store::{Folder, Report, Staged};

/// One chunk's records, formatted as CSV and as JSON Lines.
#[derive(Default)]
struct ChunkText {
    csv: Vec<u8>,
    jsonl: Vec<u8>,
}

/// The writers of `levels.csv`, `levels.jsonl` and `levels.parquet`. Each is `None` if its report
/// is not wanted.
pub(super) struct LevelFiles {
    csv: Option<BlockWriter>,
    jsonl: Option<BlockWriter>,
    parquet: Option<LevelsParquet>,
    /// One buffer for each chunk of a batch, reused between batches.
    texts: Vec<ChunkText>,
}

impl LevelFiles {
    pub fn new(folder: &Folder, wanted: &[Report]) -> Result<Self> {
        let stage = |report| wanted.contains(&report).then(|| folder.stage(report));
        let mut csv = stage(Report::LevelsCsv).transpose()?.map(BlockWriter::new);
        let jsonl = stage(Report::LevelsJsonl)
            .transpose()?
            .map(BlockWriter::new);
        let parquet = stage(Report::LevelsParquet).transpose()?;
        if let Some(csv) = &mut csv {
            csv.write(levels_csv::header().as_bytes())?;
        }
        Ok(Self {
            csv,
            jsonl,
            parquet: parquet.map(LevelsParquet::new).transpose()?,
            texts: Vec::new(),
        })
    }

    /// Appends the records of these chunks to each wanted report.
    pub fn add(&mut self, chunks: &[ChunkRecords]) -> Result<()> {
        if let Some(parquet) = &mut self.parquet {
            let mut records = chunks.iter().flat_map(|loaded| &loaded.records);
            records.try_for_each(|record| parquet.add(record))?;
        }
        let wants_csv = self.csv.is_some();
        let wants_jsonl = self.jsonl.is_some();
        let format = |(texts, loaded): (&mut ChunkText, &ChunkRecords)| {
            texts.csv.clear();
            texts.jsonl.clear();
            for record in &loaded.records {
                if wants_csv {
                    levels_csv::write(record, &mut texts.csv);
                }
                if wants_jsonl {
                    levels_jsonl::write(record, &mut texts.jsonl);
                }
            }
        };
        self.texts.resize_with(chunks.len(), ChunkText::default);
        self.texts.par_iter_mut().zip(chunks).for_each(format);

        let append = |file: &mut Option<BlockWriter>, text_of: fn(&ChunkText) -> &[u8]| {
            let Some(file) = file else { return Ok(()) };
            self.texts
                .iter()
                .try_for_each(|texts| file.write(text_of(texts)))
        };
        let (wrote_csv, wrote_jsonl) = rayon::join(
            || append(&mut self.csv, |texts| &texts.csv),
            || append(&mut self.jsonl, |texts| &texts.jsonl),
        );
        wrote_csv.and(wrote_jsonl)
    }

    /// Completes the reports, and returns their temporary files, ready to be moved into place.
    pub fn finish(self) -> Result<Vec<(Report, Staged)>> {
        let csv = self.csv.map(BlockWriter::finish).transpose()?;
        let jsonl = self.jsonl.map(BlockWriter::finish).transpose()?;
        let parquet = self.parquet.map(LevelsParquet::finish).transpose()?;
        let files = [
            (Report::LevelsCsv, csv),
            (Report::LevelsJsonl, jsonl),
            (Report::LevelsParquet, parquet),
        ];
        let staged = files.into_iter();
        Ok(staged
            .filter_map(|(report, file)| Some((report, file?)))
            .collect())
    }
}
