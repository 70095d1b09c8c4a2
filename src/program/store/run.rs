//! A run that is open for reading: its listing, joined to its results.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, bail};
use puzzlemill_core::game::{Game, Outcome, Rules};
use puzzlemill_core::model::{DIFFICULTY_VERSION, Reason, Solution};
use puzzlemill_core::push::Objective;
use rayon::iter::{ParallelBridge, ParallelIterator};
use strum::VariantArray;

use super::copies::Copies;
use super::folder::{JOURNAL, LISTING};
use super::frames::HEADER_BYTES;
use super::index::{Found, Index};
use super::journal::Offset;
use super::listing::{self, Chunks};
use super::{Chunk, Closing, JournalReader, Listed, Manifest, Saved};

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
    /// The results that several records make up together, for the levels whose offset is 0.
    joined: HashMap<usize, Saved>,
    pub copies: Copies,
    /// Kept if the journal may have results of these levels under other objectives.
    index: Option<Index>,
}

/// What looking up some levels in the journal has shown.
#[derive(Default)]
struct Lookup {
    untried: u64,
    /// The different boards that have a result.
    tried_boards: usize,
    has_push_levels: bool,
    joined: Vec<(usize, Saved)>,
}

impl Lookup {
    fn add(mut self, other: Self) -> Self {
        self.untried += other.untried;
        self.tried_boards += other.tried_boards;
        self.has_push_levels |= other.has_push_levels;
        self.joined.extend(other.joined);
        self
    }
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
        .with_copies()?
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
            joined: HashMap::new(),
            copies: Copies::default(),
            index: None,
        }
    }

    /// Finds the levels that have the same board. The listing must have been committed.
    pub(super) fn with_copies(mut self) -> Result<Self> {
        self.copies = Copies::find(&self)?;
        Ok(self)
    }

    /// Looks every level up in the journal.
    pub(super) fn with_results(mut self) -> Result<Self> {
        let index = Index::build(&self.folder.join(JOURNAL))?;
        self.journal_end = index.end;
        self.damaged_bytes = index.damaged_bytes;
        let mut chunks = self.chunks()?;
        let lookup = std::iter::from_fn(|| chunks.next().transpose())
            .par_bridge()
            .map(|chunk| self.look_up(&chunk?, &index))
            .try_reduce(Lookup::default, |a, b| Ok(a.add(b)))?;
        self.untried = lookup.untried;
        self.joined = lookup.joined.into_iter().collect();
        if lookup.has_push_levels && index.keys > lookup.tried_boards {
            self.consult_other_objectives(index);
        }
        Ok(self)
    }

    /// Lets open levels show what the journal has under other objectives.
    pub(super) fn consult_other_objectives(&mut self, index: Index) {
        self.index = Some(index);
    }

    fn look_up(&self, chunk: &Chunk, index: &Index) -> Result<Lookup> {
        let rules = self.rules();
        let mut reader = self.reader()?;
        let mut lookup = Lookup::default();
        for place in 0..chunk.len() {
            let level = chunk.level(place);
            if level.fault.is_some() {
                continue;
            }
            let ordinal = chunk.first + place;
            let is_first = self.copies.first_of(ordinal) == ordinal;
            let found = index.find_own(level.key(rules), ordinal, rules, &mut reader)?;
            lookup.has_push_levels |= level.game == Game::Push;
            lookup.tried_boards += usize::from(is_first && found.is_some());
            match found {
                Some(Found::Record(offset)) => {
                    self.set_result(ordinal, offset.get(), Origin::EarlierRun);
                }
                Some(Found::Joined(saved)) if is_first => {
                    self.set_result(ordinal, 0, Origin::EarlierRun);
                    lookup.joined.push((ordinal, *saved));
                }
                Some(Found::Joined(_)) => {}
                None => lookup.untried += 1,
            }
        }
        Ok(lookup)
    }

    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.manifest.settings.rules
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

    #[inline]
    fn offset_of(&self, ordinal: usize) -> Option<Offset> {
        Offset::new(self.results[ordinal].load(Ordering::Acquire) & !REUSED)
    }

    /// Returns the result of a level's board under the run's own rules.
    #[inline]
    pub fn result(&self, ordinal: usize, reader: &mut JournalReader) -> Result<Option<Saved>> {
        let first = self.copies.first_of(ordinal);
        let offset = self.offset_of(first);
        let mut saved = match (offset, self.joined.get(&first)) {
            (Some(offset), _) => reader.read(offset)?,
            (None, Some(joined)) => joined.clone(),
            (None, None) => return Ok(None),
        };
        if let Some(own) = self.offset_of(ordinal).filter(|&own| Some(own) != offset) {
            let own = reader.read(own)?;
            if own.clone().differs_only_in_time(&saved) {
                saved = own;
            }
        }
        Ok(Some(self.on_own_scale(saved)))
    }

    /// Returns true if a level's result stands in the journal as one record.
    pub fn is_recorded(&self, ordinal: usize) -> bool {
        self.offset_of(ordinal).is_some()
    }

    /// Scores of different versions do not compare, so a run shows only those of its own.
    #[inline]
    pub(super) fn on_own_scale(&self, mut saved: Saved) -> Saved {
        if saved.difficulty_version != self.manifest.difficulty_version {
            saved.outcome.rating = None;
            saved.outcome.stats.is_cut_short = true;
        }
        saved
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
        let known = self.known(level, ordinal, own, reader)?;
        Ok(known.unwrap_or_else(|| level.puzzle().untried(self.rules(), None)))
    }

    /// Returns the best solution that came with a valid level, or with any copy of its board.
    #[inline]
    pub fn stored_solution(&self, level: &Listed, ordinal: usize) -> Option<Solution> {
        let shared = self.copies.stored_solution(ordinal).cloned();
        shared.or_else(|| level.stored_solution(self.rules()))
    }

    /// Returns all that the folder knows of a valid level whose `own` result this is: with what
    /// other objectives found, and the best stored solution.
    #[inline]
    pub fn known(
        &self,
        level: &Listed,
        ordinal: usize,
        own: Option<Outcome>,
        reader: &mut JournalReader,
    ) -> Result<Option<Outcome>> {
        match self.stored_solution(level, ordinal) {
            None if self.index.is_none() => Ok(own),
            stored => self.with_other_evidence(level, own, stored, reader),
        }
    }

    /// Adds the results of other objectives and a `stored` solution to a level's `own` result. They
    /// change a decided result only if they contradict it.
    pub(super) fn with_other_evidence(
        &self,
        level: &Listed,
        own: Option<Outcome>,
        stored: Option<Solution>,
        reader: &mut JournalReader,
    ) -> Result<Option<Outcome>> {
        let rules = self.rules();
        let others = self.under_other_objectives(level, reader)?;
        let fingerprint = others.first().map(|(_, other)| other.fingerprint);
        let mut known = match (own.clone(), fingerprint) {
            (Some(own), _) => own,
            (None, Some(fingerprint)) => Outcome::undecided(Reason::NotTried, fingerprint),
            (None, None) if stored.is_some() => level.puzzle().untried(rules, None),
            (None, None) => return Ok(None),
        };
        for (theirs, other) in &others {
            let translated = other.clone().translated(theirs.objective, rules.objective);
            known = known.combined(translated, rules);
        }
        if let Some(solution) = stored {
            known.offer(solution, rules);
        }
        // Translating drops the claims that say nothing about this objective, but they too must hold.
        let refutes_another = |solution: &mut Solution| {
            let mut others = others.iter();
            others.any(|(theirs, other)| other.is_refuted_by(solution, theirs))
        };
        if let Some(solution) = known.solution.take_if(refutes_another) {
            known.contradict(solution);
        }
        let standing = own.filter(|own| own.is_decided() && known.is_decided());
        Ok(Some(standing.unwrap_or_else(|| self.rated(level, known))))
    }

    /// Returns a level's results under the objectives that this run does not have, each with its
    /// rules.
    fn under_other_objectives(
        &self,
        level: &Listed,
        reader: &mut JournalReader,
    ) -> Result<Vec<(Rules, Outcome)>> {
        let mut others = Vec::new();
        let Some(index) = self.index.as_ref().filter(|_| level.game == Game::Push) else {
            return Ok(others);
        };
        for &objective in Objective::VARIANTS {
            let rules = Rules {
                objective,
                ..*self.rules()
            };
            if objective != self.rules().objective
                && let Some(found) = index.find(level.key(&rules), &rules, reader)?
            {
                others.push((rules, self.on_own_scale(found.read(reader)?).outcome));
            }
        }
        Ok(others)
    }

    /// Rates the outcome's solution if it has no score. A run of another difficulty version gets no
    /// new scores, since they would not compare with those that it has stored.
    fn rated(&self, level: &Listed, mut outcome: Outcome) -> Outcome {
        let lacks_score = outcome.rating.is_none() && outcome.solution.is_some();
        if lacks_score && self.manifest.difficulty_version == DIFFICULTY_VERSION {
            level.puzzle().rate(self.rules(), &mut outcome);
        }
        outcome
    }

    /// Whether the level has a result, and that comes from an earlier run.
    #[inline]
    pub fn is_reused(&self, level: usize) -> bool {
        self.results[self.copies.first_of(level)].load(Ordering::Acquire) & REUSED != 0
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
