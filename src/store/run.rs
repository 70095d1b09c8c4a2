//! A run that is open for reading: its listing, joined to its results.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, bail};
use rayon::iter::{ParallelBridge, ParallelIterator};
use strum::VariantArray;

use super::folder::{JOURNAL, LISTING};
use super::frames::HEADER_BYTES;
use super::index::Index;
use super::journal::Offset;
use super::listing::{self, Chunks};
use super::{Chunk, Closing, JournalReader, Listed, Manifest, Saved};
use crate::game::{Game, Outcome, Rules};
use crate::model::Reason;
use crate::push;
use crate::push::Objective;

/// Where a level's result comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    ThisRun,
    /// It counts as reused, even if it has been rated again.
    EarlierRun,
}

/// Stands above the offset of a result from an earlier run.
const REUSED: u64 = 1 << 63;

pub(crate) struct Run {
    pub folder: PathBuf,
    pub manifest: Manifest,
    pub closing: Closing,
    /// Whether it is a merge, and so incomplete unless it holds every shard.
    pub expects_all_shards: bool,
    /// Bytes of the journal that had to be passed over.
    pub damaged_bytes: u64,
    /// Valid levels that had no result when the run was opened.
    untried: u64,
    /// The end of the journal's sound part when the run was opened.
    pub(super) journal_end: u64,
    /// For each level, the offset of its result, or 0. This is all that is kept in memory for a
    /// level.
    results: Vec<AtomicU64>,
    /// Kept if a push level was open, to find its results under other objectives.
    index: Option<Index>,
}

/// What the journal lacks for some levels.
#[derive(Default)]
struct Gaps {
    untried: u64,
    has_open_push: bool,
}

impl Run {
    /// Whether `folder` belongs to a run that ended before it had listed its levels.
    pub fn is_unlisted(folder: &Path) -> bool {
        folder.join(JOURNAL).exists() && !folder.join(LISTING).exists()
    }

    pub fn open(folder: &Path) -> Result<Self> {
        if !folder.exists() {
            bail!("{} does not exist", folder.display());
        } else if Self::is_unlisted(folder) {
            bail!(
                "the run in {} ended before it had listed its levels; run the same solve again",
                folder.display()
            );
        } else if !folder.join(JOURNAL).exists() {
            bail!(
                "{} is not a run folder; give the --out of a solve",
                folder.display()
            );
        }
        let (manifest, closing) = listing::read_ending(&folder.join(LISTING))?;
        Self {
            closing,
            ..Self::without_results(folder, manifest)
        }
        .with_results()
    }

    pub(super) fn without_results(folder: &Path, manifest: Manifest) -> Self {
        let results = (0..manifest.levels).map(|_| AtomicU64::new(0)).collect();
        Self {
            folder: folder.to_owned(),
            manifest,
            closing: Closing::default(),
            expects_all_shards: false,
            damaged_bytes: 0,
            untried: 0,
            journal_end: HEADER_BYTES,
            results,
            index: None,
        }
    }

    /// Looks every level up in the journal.
    pub(super) fn with_results(mut self) -> Result<Self> {
        let index = Index::build(&self.folder.join(JOURNAL))?;
        self.journal_end = index.end;
        self.damaged_bytes = index.damaged_bytes;
        let mut chunks = self.chunks()?;
        let gaps = std::iter::from_fn(|| chunks.next().transpose())
            .par_bridge()
            .map(|chunk| self.look_up(&chunk?, &index))
            .try_reduce(Gaps::default, |a, b| {
                Ok(Gaps {
                    untried: a.untried + b.untried,
                    has_open_push: a.has_open_push || b.has_open_push,
                })
            })?;
        self.untried = gaps.untried;
        if gaps.has_open_push {
            self.consult_other_objectives(index);
        }
        Ok(self)
    }

    /// Lets open levels show what the journal has under other objectives.
    pub(super) fn consult_other_objectives(&mut self, index: Index) {
        self.index = (!self.is_of_first_release()).then_some(index);
    }

    fn look_up(&self, chunk: &Chunk, index: &Index) -> Result<Gaps> {
        let mut reader = self.reader()?;
        let mut gaps = Gaps::default();
        for place in 0..chunk.len() {
            let level = chunk.level(place);
            if level.fault.is_some() {
                continue;
            }
            let found =
                index.find_own(level.key(self.rules()), chunk.first + place, &mut reader)?;
            match found {
                Some(found) => {
                    self.set_result(chunk.first + place, found.offset.get(), Origin::EarlierRun)
                }
                None => gaps.untried += 1,
            }
            gaps.has_open_push |=
                level.game == Game::Push && found.is_none_or(|found| !found.is_decided);
        }
        Ok(gaps)
    }

    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.manifest.settings.rules
    }

    /// Such a run shows what it showed then: nothing from other objectives, and no proof by a
    /// stored solution. The next `solve` adds both.
    fn is_of_first_release(&self) -> bool {
        self.manifest.solver_revision == 1
    }

    /// Whether an opened run came to its end with a result for every level.
    pub fn is_finished(&self) -> bool {
        self.closing.is_finished && self.untried == 0
    }

    pub fn chunks(&self) -> Result<Chunks> {
        Chunks::open(&self.folder.join(LISTING))
    }

    pub fn reader(&self) -> Result<JournalReader> {
        JournalReader::open(&self.folder.join(JOURNAL))
    }

    pub(super) fn set_result(&self, level: usize, offset: u64, origin: Origin) {
        let mark = if origin == Origin::EarlierRun {
            REUSED
        } else {
            0
        };
        self.results[level].store(offset | mark, Ordering::Release);
    }

    /// The level's record under the run's own rules. `level` counts through the listing.
    #[inline]
    pub fn result(&self, level: usize, reader: &mut JournalReader) -> Result<Option<Saved>> {
        let offset = Offset::new(self.results[level].load(Ordering::Acquire) & !REUSED);
        offset.map(|offset| self.read(offset, reader)).transpose()
    }

    /// Scores of different versions do not compare, so a run shows only those of its own.
    #[inline]
    pub(super) fn read(&self, offset: Offset, reader: &mut JournalReader) -> Result<Saved> {
        let mut saved = reader.read(offset)?;
        if saved.difficulty_version != self.manifest.difficulty_version {
            saved.outcome.rating = None;
            saved.outcome.stats.is_cut_short = true;
        }
        Ok(saved)
    }

    /// A valid level's result as the reports show it. `ordinal` counts through the listing.
    #[inline]
    pub fn outcome(
        &self,
        level: &Listed,
        ordinal: usize,
        reader: &mut JournalReader,
    ) -> Result<Outcome> {
        let own = self.result(ordinal, reader)?.map(|saved| saved.outcome);
        let known = self.known(level, own, reader)?;
        Ok(known.unwrap_or_else(|| level.puzzle().untried(self.rules(), None)))
    }

    /// All that the folder knows of a valid level whose `own` result this is: with what other
    /// objectives found, and the solution that came with it.
    #[inline]
    pub fn known(
        &self,
        level: &Listed,
        own: Option<Outcome>,
        reader: &mut JournalReader,
    ) -> Result<Option<Outcome>> {
        let has_no_more = self.index.is_none() && level.stored.is_none();
        if has_no_more || own.as_ref().is_some_and(Outcome::is_decided) {
            return Ok(own);
        }
        let mut known = self.with_other_objectives(level, own, reader)?;
        if let Some(solution) = level.stored_solution(self.rules()) {
            let known = known.get_or_insert_with(|| level.puzzle().untried(self.rules(), None));
            if self.is_of_first_release() {
                known.keep_if_better(solution, None, self.rules());
            } else {
                known.offer(solution, self.rules());
            }
        }
        Ok(known.map(|known| self.rated(level, known)))
    }

    pub(super) fn with_other_objectives(
        &self,
        level: &Listed,
        mut known: Option<Outcome>,
        reader: &mut JournalReader,
    ) -> Result<Option<Outcome>> {
        let rules = self.rules();
        let Some(index) = self.index.as_ref().filter(|_| level.game == Game::Push) else {
            return Ok(known);
        };
        for &objective in Objective::VARIANTS
            .iter()
            .filter(|&&other| other != rules.objective)
        {
            let Some(found) = index.find(
                level.key(&Rules {
                    objective,
                    ..*rules
                }),
                reader,
            )?
            else {
                continue;
            };
            let other = self
                .read(found.offset, reader)?
                .outcome
                .translated(objective, rules.objective);
            let own =
                known.unwrap_or_else(|| Outcome::undecided(Reason::NotTried, other.fingerprint));
            known = Some(own.combined(other, rules));
        }
        Ok(known)
    }

    /// Rates a solution that has come from elsewhere, on the run's own scale.
    pub(super) fn rated(&self, level: &Listed, mut outcome: Outcome) -> Outcome {
        if outcome.rating.is_none() && outcome.solution.is_some() {
            level.puzzle().rate(self.rules(), &mut outcome);
            let is_scored_otherwise =
                self.manifest.difficulty_version == 1 && level.game == Game::Push;
            if let Some(rating) = outcome.rating.as_mut().filter(|_| is_scored_otherwise) {
                rating.score = push::score_of_version_1(&rating.measures);
            }
        }
        outcome
    }

    /// Whether the level has a result, and that comes from an earlier run.
    #[inline]
    pub fn is_reused(&self, level: usize) -> bool {
        self.results[level].load(Ordering::Acquire) & REUSED != 0
    }

    /// How many levels still have the result that they had when the run was opened.
    pub fn count_reused(&self) -> u64 {
        let levels = 0..self.results.len();
        levels.filter(|&level| self.is_reused(level)).count() as u64
    }

    pub fn close(&mut self, closing: Closing) -> Result<()> {
        self.closing = closing;
        listing::append_closing(&self.folder.join(LISTING), &closing)
    }
}
