//! Joining the shards of a corpus into one run.

use anyhow::Result;

use super::index::{FoundResult, JournalIndex};
use super::interleave::{LevelSource, ListingItem, interleave};
use super::{
    ChunkWriter, Closing, Folder, Journal, JournalBatch, JournalReader, ListedLevel, ListingWriter,
    Manifest, Origin, Run, SavedResult,
};

/// Merges the levels and results of `runs`, which are shards of one corpus, into `folder`, and
/// returns the merged run. `manifest` must be what [`common_manifest`](super::common_manifest)
/// returns for `runs`.
pub(crate) fn merge(runs: &[Run], mut manifest: Manifest, folder: &Folder) -> Result<Run> {
    let listing = merge_listings(runs, folder)?;
    manifest.levels = listing.levels;

    // The sources are read a second time before the new listing is committed, since the folder may
    // be one of them.
    let (journal, index) = folder.continue_journal()?;
    let merged = Run::without_results(&folder.path, manifest);
    merge_results(runs, &merged, &journal, &index)?;
    listing.commit(&merged.manifest)?;

    let mut merged = merged.with_copies()?;
    merged.consult_other_objectives(index);
    merged.expects_all_shards = true;
    merged.close(merge_closings(runs, &merged.manifest))?;
    Ok(merged)
}

/// Writes the levels of all `runs` into a new listing, which the caller has to commit.
fn merge_listings(runs: &[Run], folder: &Folder) -> Result<ListingWriter> {
    let mut listing = folder.new_listing()?;
    let mut chunks = ChunkWriter::new();
    interleave(runs, |item| {
        match item {
            ListingItem::File { name, notice } => chunks.file(name, notice),
            ListingItem::Trouble(name, trouble) => chunks.trouble(name, trouble),
            ListingItem::Warning(name, warning) => chunks.warning(name, warning),
            ListingItem::Level { level, .. } => chunks.level(&level),
        }
        listing.drain(&mut chunks)
    })?;
    listing.append(chunks)?;
    Ok(listing)
}

/// Gives each level of `merged` the combination of its results in `runs` and of the result that the
/// merged folder's `journal` already holds. `index` is the index of that journal. A record is
/// appended only if no existing record holds the combined result.
fn merge_results(
    runs: &[Run],
    merged: &Run,
    journal: &Journal,
    index: &JournalIndex,
) -> Result<()> {
    let readers = runs
        .iter()
        .map(|run| run.reader().map(JournalReader::closed));
    let mut readers = readers.collect::<Result<Vec<_>>>()?;
    let mut own_reader = merged.reader()?;
    let mut batch = JournalBatch::new();
    let mut ordinal = 0;
    interleave(runs, |item| {
        let ListingItem::Level { level, sources } = item else {
            return Ok(());
        };
        let mut results = Vec::new();
        for &LevelSource { run, ordinal } in sources {
            let reader = &mut readers[run];
            results.extend(result_to_merge(&runs[run], &level, ordinal, reader)?);
        }
        // An internal error stands only if it comes first, and the order of runs must not hide it.
        results.sort_by_key(|saved| !saved.outcome.is_internal_error());
        let rules = &merged.rules_of(&level);
        let key = level.key(rules);
        let held = index.find_own(&level, ordinal, rules, &mut own_reader)?;
        let held = held.filter(|_| level.fault.is_none());
        let held_result = held.as_ref().map(|held| held.read(&mut own_reader));
        let held_result = (held_result.transpose()?).map(|it| merged.without_foreign_score(it));
        let results = results.into_iter().chain(held_result.clone());
        let best = results.reduce(|best, next| best.combined(next, rules));
        match (best, held) {
            (best, Some(FoundResult::Record(offset))) if best == held_result => {
                (merged.results).set(ordinal, offset.get(), Origin::EarlierRun);
            }
            (Some(best), _) => batch.add(ordinal, key, &best, Origin::EarlierRun),
            (None, _) => {}
        }
        ordinal += 1;
        if batch.is_full() {
            journal.append(&mut batch, merged)?;
        }
        Ok(())
    })?;
    journal.append(&mut batch, merged)?;
    journal.sync()
}

/// Returns the closing (how the run ended) for the merge of `runs`. The merge counts as finished if
/// every shard that it holds comes from at least one finished run. The counts are summed, and the
/// wall time is that of the longest run.
fn merge_closings(runs: &[Run], merged: &Manifest) -> Closing {
    let is_done = |shard: &u32| {
        runs.iter()
            .any(|run| run.is_finished() && run.manifest.settings.shards.held.contains(shard))
    };
    let wall_times = runs.iter().map(|run| run.closing.wall_time);
    Closing {
        is_finished: merged.settings.shards.held.iter().all(is_done),
        gained: runs.iter().map(|run| run.closing.gained).sum(),
        gained_boards: (runs
            .iter()
            .flat_map(|run| &run.closing.gained_boards)
            .copied())
        .collect(),
        reused: runs.iter().map(|run| run.closing.reused).sum(),
        wall_time: wall_times.max().unwrap_or_default(),
    }
}

/// Returns the result that `run` contributes to a merge for one level, or `None` if it has none.
/// `ordinal` is the level's index in that run's listing.
///
/// What `run` has found for the level under other objectives is folded into the result, because a
/// merge does not copy the records of other objectives.
fn result_to_merge(
    run: &Run,
    level: &ListedLevel,
    ordinal: usize,
    reader: &mut JournalReader,
) -> Result<Option<SavedResult>> {
    let own = run.result(ordinal, reader)?;
    if level.fault.is_some() {
        return Ok(own);
    }
    let own_outcome = own.as_ref().map(|own| own.outcome.clone());
    let known = run.with_other_evidence(level, own_outcome, None, reader)?;
    Ok(known.map(|outcome| match own {
        Some(own) => SavedResult { outcome, ..own },
        None => SavedResult {
            difficulty_version: run.manifest.difficulty_version,
            ..SavedResult::new(outcome, None)
        },
    }))
}
