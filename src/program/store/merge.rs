//! Joining the shards of a corpus into one run.

use anyhow::{Result, bail};
use puzzlemill_formats::{Trouble, Warning};

use super::index::Found;
use super::listing::Chunks;
use super::{
    Batch, Chunk, ChunkWriter, Closing, Folder, JournalReader, Listed, Manifest, Origin, Run, Saved,
};

/// Writes the union of `runs` into `folder`. `manifest` is their common one.
pub(crate) fn merge(runs: &[Run], mut manifest: Manifest, folder: &Folder) -> Result<Run> {
    let mut listing = folder.new_listing()?;
    let mut chunks = ChunkWriter::new();
    interleave(runs, |step| {
        match step {
            Step::File { name, notice } => chunks.file(name, notice),
            Step::Trouble(name, trouble) => chunks.trouble(name, trouble),
            Step::Warning(name, warning) => chunks.warning(name, warning),
            Step::Level { level, .. } => chunks.level(&level),
        }
        listing.drain(&mut chunks)
    })?;
    listing.append(chunks)?;
    manifest.levels = listing.levels;

    // The sources are read a second time before the new listing is committed, since the folder may
    // be one of them.
    let (journal, index) = folder.continue_journal()?;
    let merged = Run::without_results(&folder.path, manifest);
    let readers = runs
        .iter()
        .map(|run| run.reader().map(JournalReader::closed));
    let mut readers = readers.collect::<Result<Vec<_>>>()?;
    let mut own_reader = merged.reader()?;
    let mut batch = Batch::new();
    let mut count = 0;
    interleave(runs, |step| {
        let Step::Level { level, sources } = step else {
            return Ok(());
        };
        let mut results = Vec::new();
        for &(run, place) in sources {
            results.extend(result_to_merge(
                &runs[run],
                &level,
                place,
                &mut readers[run],
            )?);
        }
        let key = level.key(merged.rules());
        let held = index
            .find_own(key, count, merged.rules(), &mut own_reader)?
            .filter(|_| level.fault.is_none());
        let held_result = held.as_ref().map(|held| held.read(&mut own_reader));
        let held_result = held_result.transpose()?.map(|it| merged.on_own_scale(it));
        let results = results.into_iter().chain(held_result.clone());
        match (
            results.reduce(|best, next| best.combined(next, merged.rules())),
            held,
        ) {
            (best, Some(Found::Record(offset))) if best == held_result => {
                merged.set_result(count, offset.get(), Origin::EarlierRun)
            }
            (Some(best), _) => batch.add(count, key, &best, Origin::EarlierRun),
            (None, _) => {}
        }
        count += 1;
        if batch.is_full() {
            journal.append(&mut batch, &merged)
        } else {
            Ok(())
        }
    })?;
    journal.append(&mut batch, &merged)?;
    journal.sync()?;
    listing.commit(&merged.manifest)?;

    let mut merged = merged.with_copies()?;
    merged.consult_other_objectives(index);
    merged.expects_all_shards = true;
    let is_done = |shard: &u32| {
        runs.iter()
            .any(|run| run.is_finished() && run.manifest.settings.shards.held.contains(shard))
    };
    merged.close(Closing {
        is_finished: merged.manifest.settings.shards.held.iter().all(is_done),
        gained: runs.iter().map(|run| run.closing.gained).sum(),
        reused: runs.iter().map(|run| run.closing.reused).sum(),
        wall_time: runs
            .iter()
            .map(|run| run.closing.wall_time)
            .max()
            .unwrap_or_default(),
    })?;
    Ok(merged)
}

/// A level's record, with what the run knows of it under other objectives, which a merge does not
/// copy.
fn result_to_merge(
    run: &Run,
    level: &Listed,
    place: usize,
    reader: &mut JournalReader,
) -> Result<Option<Saved>> {
    let own = run.result(place, reader)?;
    if level.fault.is_some() {
        return Ok(own);
    }
    let own_outcome = own.as_ref().map(|own| own.outcome.clone());
    let known = run.with_other_evidence(level, own_outcome, None, reader)?;
    Ok(known.map(|outcome| match own {
        Some(own) => Saved { outcome, ..own },
        None => Saved {
            difficulty_version: run.manifest.difficulty_version,
            ..Saved::new(outcome, None)
        },
    }))
}

/// The manifest of the union of `runs`, if they belong together.
pub(crate) fn common_manifest(runs: &[Run]) -> Result<Manifest> {
    let Some((first, others)) = runs.split_first() else {
        bail!("none of the runs has listed its levels yet")
    };
    let mut manifest = first.manifest.clone();
    for other in others {
        let ours = &first.manifest;
        let theirs = &other.manifest;
        let differences = [
            (
                ours.corpus != theirs.corpus,
                "their corpora differ, in levels or in paths",
            ),
            (
                ours.settings.shards.count != theirs.settings.shards.count,
                "they are split into different numbers of shards",
            ),
            (
                ours.settings.rules != theirs.settings.rules,
                "they were solved under different rules or objectives",
            ),
        ];
        if let Some((_, why)) = differences.into_iter().find(|&(differs, _)| differs) {
            bail!(
                "{} and {} do not belong together: {why}",
                first.folder.display(),
                other.folder.display()
            );
        }
        manifest.solver_revision = manifest.solver_revision.max(theirs.solver_revision);
        manifest.difficulty_version = manifest.difficulty_version.max(theirs.difficulty_version);
        manifest
            .settings
            .shards
            .held
            .extend(&theirs.settings.shards.held);
    }
    manifest.settings.shards.held.sort_unstable();
    manifest.settings.shards.held.dedup();
    Ok(manifest)
}

enum Step<'a> {
    File {
        name: &'a str,
        notice: &'a str,
    },
    Trouble(&'a str, &'a Trouble),
    Warning(&'a str, &'a Warning),
    /// A level, with every run that holds it and its place there.
    Level {
        level: Listed<'a>,
        sources: &'a [(usize, usize)],
    },
}

/// A place in one run's listing.
struct Cursor {
    chunks: Chunks,
    chunk: Option<Chunk>,
    next: usize,
    /// How many files begin before this chunk.
    files_before: usize,
}

impl Cursor {
    /// The file's number in the corpus and the level's in the file. Every shard lists every file,
    /// so all agree on these.
    fn place(&self) -> Option<(usize, u64)> {
        let chunk = self.chunk.as_ref()?;
        let file = chunk
            .files
            .partition_point(|file| file.levels.end <= self.next);
        let continued = usize::from(!chunk.files[0].is_new);
        Some((
            self.files_before + file - continued,
            chunk.level(self.next).number,
        ))
    }

    /// Moves on to a chunk with levels left, showing `on_chunk` each new one.
    fn settle(&mut self, mut on_chunk: impl FnMut(&Chunk) -> Result<()>) -> Result<()> {
        while self
            .chunk
            .as_ref()
            .is_none_or(|chunk| self.next == chunk.len())
        {
            self.files_before += self
                .chunk
                .iter()
                .flat_map(|chunk| &chunk.files)
                .filter(|file| file.is_new)
                .count();
            self.chunk = self.chunks.next()?;
            self.next = 0;
            let Some(chunk) = &self.chunk else { break };
            on_chunk(chunk)?;
        }
        Ok(())
    }
}

/// Goes through the levels of all runs in the order of the corpus.
fn interleave(runs: &[Run], mut on_step: impl FnMut(Step) -> Result<()>) -> Result<()> {
    use std::cmp::Reverse;

    let mut cursors = Vec::new();
    for run in runs {
        cursors.push(Cursor {
            chunks: run.chunks()?.closed(),
            chunk: None,
            next: 0,
            files_before: 0,
        });
    }
    // The first run speaks for all on the files, and it may be ahead of the others.
    let mut names = std::collections::VecDeque::new();
    let mut named = 0;
    let mut heads = std::collections::BinaryHeap::new();
    let mut sources: Vec<(usize, usize)> = (0..runs.len()).map(|run| (run, 0)).collect();
    loop {
        for (run, _) in sources.drain(..) {
            cursors[run].settle(|chunk| {
                if run == 0 {
                    names.extend(
                        chunk
                            .files
                            .iter()
                            .filter(|file| file.is_new)
                            .map(|file| (file.name.clone(), file.notice.clone())),
                    );
                    chunk
                        .troubles
                        .iter()
                        .try_for_each(|(name, trouble)| on_step(Step::Trouble(name, trouble)))?;
                    for (name, warning) in &chunk.warnings {
                        on_step(Step::Warning(name, warning))?;
                    }
                }
                Ok(())
            })?;
            heads.extend(cursors[run].place().map(|place| Reverse((place, run))));
        }
        let next = heads.peek().map(|&Reverse((place, _))| place);
        while let Some((name, notice)) =
            names.pop_front_if(|_| next.is_none_or(|(file, _)| named <= file))
        {
            on_step(Step::File {
                name: &name,
                notice: &notice,
            })?;
            named += 1;
        }
        while let Some(Reverse((_, run))) = heads
            .peek()
            .copied()
            .filter(|&Reverse((place, _))| Some(place) == next)
        {
            heads.pop();
            sources.push((
                run,
                cursors[run].chunk.as_ref().map_or(0, |chunk| chunk.first) + cursors[run].next,
            ));
            cursors[run].next += 1;
        }
        let Some(Cursor {
            chunk: Some(chunk),
            next,
            ..
        }) = sources.first().map(|&(run, _)| &cursors[run])
        else {
            return Ok(());
        };
        on_step(Step::Level {
            level: chunk.level(next - 1),
            sources: &sources,
        })?;
    }
}
