//! The first phase of a run: read every level once, into the listing.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use puzzlemill_core::game::Game;
use puzzlemill_formats::{
    self as formats, Entry, Event, FieldWatch, Globs, ReadOptions, RuleOptions, Source, Trouble,
    Warning, WarningCode,
};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Signals;
use crate::program::store::{ChunkWriter, ListedLevel, ListingWriter, Shard, is_run_output};
use crate::program::terminal::progress::Progress;

/// The most small files that are read in parallel in one round, before their levels are written to
/// the listing.
const ROUND_FILES: usize = 4096;
/// Small files are read in parallel, in rounds. No further file joins a round once the round's
/// files have this many bytes in total.
const ROUND_BYTES: u64 = 8 << 20;
/// The largest file that is read in parallel with others. Larger files, and compressed ones, which
/// can unpack to any size, stream into the listing one at a time.
const SMALL_FILE_BYTES: u64 = 1 << 20;

/// Which files to read, and how.
pub(crate) struct Corpus {
    pub paths: Vec<PathBuf>,
    pub globs: Globs,
    pub options: ReadOptions,
}

impl Corpus {
    /// Returns the files to read, in order, without those that a run has written.
    pub fn sources(&self) -> impl Iterator<Item = Source> {
        formats::walk(&self.paths, &self.globs, is_run_output)
    }
}

/// Totals over all files of a corpus, including the levels that fall to other shards.
#[derive(Default)]
pub(crate) struct CorpusTotals {
    pub levels: u64,
    /// A hash of the corpus. It is a sum over the levels, so that it does not depend on which
    /// thread read which file.
    pub hash: u64,
    /// The first few files that were skipped or could not be read, by name.
    pub troubles: Vec<(String, Trouble)>,
    /// The number of all files that were skipped or could not be read.
    pub troubled_files: u64,
    pub fields: FieldWatch,
}

impl CorpusTotals {
    /// The most skipped or unreadable files whose names are kept.
    const NAMED_TROUBLES: usize = 10;

    /// Counts a file that was skipped or could not be read, and keeps its name if it is among the
    /// first few.
    pub fn note_trouble(&mut self, file: &str, trouble: &Trouble) {
        self.troubled_files += 1;
        if self.troubles.len() < Self::NAMED_TROUBLES {
            self.troubles.push((file.to_owned(), trouble.clone()));
        }
    }

    fn add(&mut self, other: Self) {
        self.levels += other.levels;
        self.hash = self.hash.wrapping_add(other.hash);
        self.troubled_files += other.troubled_files;
        self.fields.add(other.fields);
        self.troubles.extend(other.troubles);
        self.troubles.truncate(Self::NAMED_TROUBLES);
    }
}

/// Reads the whole corpus, and writes the levels of `shard`, this run's part of it, into `listing`.
/// Stops early if a signal arrives.
pub(crate) fn list(
    corpus: &Corpus,
    rules: RuleOptions,
    shard: Shard,
    listing: &mut ListingWriter,
    signals: &Signals,
    progress: &Progress,
) -> Result<CorpusTotals> {
    progress.begin("reading", None);
    let reader = ShardReader {
        options: &corpus.options,
        rules,
        shard,
        signals,
    };
    let mut totals = CorpusTotals::default();
    let is_small = |source: &Source| {
        source.size.is_some_and(|size| size <= SMALL_FILE_BYTES)
            && ![".gz", ".zip", ".parquet"]
                .iter()
                .any(|end| source.name.ends_with(end))
    };
    let mut sources = corpus.sources().peekable();
    while !signals.is_cancelled() && sources.peek().is_some() {
        let mut round = Vec::new();
        let mut bytes = 0;
        while let Some(source) = sources
            .next_if(|source| is_small(source) && round.len() < ROUND_FILES && bytes < ROUND_BYTES)
        {
            bytes += source.size.unwrap_or(0);
            round.push(source);
        }
        let parts = if round.is_empty() {
            let stream = |chunks: &mut ChunkWriter, levels: u64| {
                progress.update(totals.levels + levels, Vec::new);
                listing.drain(chunks)
            };
            vec![reader.read(&Vec::from_iter(sources.next()), stream)?]
        } else {
            let share = round.len().div_ceil(4 * rayon::current_num_threads());
            round
                .par_chunks(share)
                .map(|sources| reader.read(sources, |_, _| Ok(())))
                .collect::<Result<_>>()?
        };
        for (chunks, part) in parts {
            listing.append(chunks)?;
            totals.add(part);
        }
        progress.update(totals.levels, Vec::new);
    }
    if !signals.is_cancelled() {
        let mut chunks = ChunkWriter::new();
        for (file, warning) in totals.fields.warnings(&corpus.options) {
            chunks.warning(&file, &warning);
        }
        listing.append(chunks)?;
    }
    Ok(totals)
}

/// Reads level files, and encodes the levels of one shard into chunks of the listing.
struct ShardReader<'a> {
    options: &'a ReadOptions,
    rules: RuleOptions,
    shard: Shard,
    signals: &'a Signals,
}

impl ShardReader<'_> {
    /// Reads `sources`, and encodes the shard's levels into chunks. Whenever enough encoded bytes
    /// are waiting, it calls `drain` with the chunks and the number of levels read so far, so that
    /// the caller can write them out. Returns the chunks that are left, and the totals of
    /// `sources`.
    fn read(
        &self,
        sources: &[Source],
        mut drain: impl FnMut(&mut ChunkWriter, u64) -> Result<()>,
    ) -> Result<(ChunkWriter, CorpusTotals)> {
        let mut chunks = ChunkWriter::new();
        let mut totals = CorpusTotals::default();
        let mut encoded = Vec::new();
        let usual_rules = self.rules.over(self.options.rules_of_legend()).curling;
        let mut file_hash = 0;
        let mut result = Ok(());
        let mut listener = |event: Event| {
            match event {
                Event::Level { file, entry } => {
                    if entry.number == 1 {
                        chunks.file(file, entry.notice.trim());
                        file_hash = xxh3_64_with_seed(file.as_bytes(), 0);
                    }
                    if let Some(line) = entry.ignored_rule {
                        let warning = Warning {
                            line,
                            code: WarningCode::IgnoredRule,
                            message: Entry::IGNORED_RULE.to_owned(),
                        };
                        chunks.warning(file, &warning);
                    }
                    let rules = self.rules.over(entry.rules);
                    let own_rules = Some(rules.curling)
                        .filter(|&own| entry.puzzle.game == Game::Curling && own != usual_rules);
                    let stored = (entry.fault.is_none())
                        .then(|| entry.best_solution(&rules, |_, _| {}))
                        .flatten();
                    encoded.clear();
                    ListedLevel::encode(entry, stored.as_ref(), own_rules, &mut encoded);
                    let level =
                        ListedLevel::decode(file, &encoded).expect("it has just been encoded");
                    let board_hash = level.board_hash();
                    let rules_hash = own_rules.map_or(0, |_| !rules.code(Game::Curling));
                    totals.levels += 1;
                    totals.hash = totals.hash.wrapping_add(xxh3_64_with_seed(
                        &(board_hash ^ rules_hash).to_le_bytes(),
                        file_hash ^ entry.number,
                    ));
                    if self.shard.count == 1
                        || board_hash % u64::from(self.shard.count) + 1
                            == u64::from(self.shard.index)
                    {
                        chunks.level(&level);
                    }
                }
                Event::Warning { file, warning } => chunks.warning(file, &warning),
                Event::End { file, ending } => {
                    totals.fields.note(file, &ending);
                    if let Some(trouble) = &ending.trouble {
                        chunks.trouble(file, trouble);
                        totals.note_trouble(file, trouble);
                    }
                }
            }
            if chunks.waiting_bytes() >= 128 << 10 {
                result = drain(&mut chunks, totals.levels);
            }
            if result.is_err() || self.signals.is_cancelled() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let _ = sources
            .iter()
            .try_for_each(|source| formats::read_source(source, self.options, &mut listener));
        result.map(|()| (chunks, totals))
    }
}
