//! A run that is open for reading: its listing, joined to its results.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use puzzlemill_core::game::Rules;

use super::copies::Copies;
use super::folder::{JOURNAL, LISTING};
use super::frames::HEADER_BYTES;
use super::index::JournalIndex;
use super::listing::{self, Chunks};
use super::lookup::look_up_levels;
use super::results::ResultTable;
use super::{Closing, JournalReader, ListedLevel, Manifest, SavedResult};

/// The levels, options and results of a run folder, open for reading.
///
/// A level is named by its ordinal, which is its index in the whole listing.
pub(crate) struct Run {
    pub folder: PathBuf,
    pub manifest: Manifest,
    pub closing: Closing,
    /// Whether this run is a merge, and so is incomplete unless it holds every shard.
    pub expects_all_shards: bool,
    /// The number of bytes of the journal that were skipped as damaged.
    pub damaged_bytes: u64,
    /// The number of valid levels that had no result when the run was opened.
    untried: u64,
    /// The byte offset at which the journal's last undamaged frame ended when the run was opened.
    pub(super) journal_end: u64,
    pub(super) results: ResultTable,
    pub copies: Copies,
    /// The journal's index. It is kept only if the journal may have results of these levels under
    /// other objectives.
    pub(super) index: Option<JournalIndex>,
}

impl Run {
    /// Returns true if `folder` has a journal but no listing, because its run has not finished
    /// reading its levels or ended before it had.
    pub fn is_unlisted(folder: &Path) -> bool {
        folder.join(JOURNAL).exists() && !folder.join(LISTING).exists()
    }

    /// Reads the run in `folder`, without locking or changing it.
    pub fn open(folder: &Path) -> Result<Self> {
        if !folder.exists() {
            bail!("{} does not exist", folder.display());
        } else if Self::is_unlisted(folder) {
            bail!(
                "the run in {} has not listed its levels yet; if it has ended, run the same solve again",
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

    /// Returns a run in which no level has a result yet. It reads no file.
    pub(super) fn without_results(folder: &Path, manifest: Manifest) -> Self {
        let results = ResultTable::new(manifest.levels);
        Self {
            folder: folder.to_owned(),
            manifest,
            closing: Closing::default(),
            expects_all_shards: false,
            damaged_bytes: 0,
            untried: 0,
            journal_end: HEADER_BYTES,
            results,
            copies: Copies::default(),
            index: None,
        }
    }

    /// Finds which levels have the same board as another, and returns the run with that stored in
    /// `copies`. The listing is read from disk, so it must have been committed.
    pub(super) fn with_copies(mut self) -> Result<Self> {
        self.copies = Copies::find(&self)?;
        Ok(self)
    }

    /// Reads the journal, and returns the run with each level linked to the result that the journal
    /// holds for it, if any.
    pub(super) fn with_results(mut self) -> Result<Self> {
        let index = JournalIndex::build(&self.folder.join(JOURNAL))?;
        self.journal_end = index.end;
        self.damaged_bytes = index.damaged_bytes;
        let lookup = look_up_levels(&self, &index)?;
        self.untried = lookup.untried;
        self.results.set_joined(lookup.joined);
        if lookup.has_several_objectives && index.keys > lookup.tried_boards {
            self.consult_other_objectives(index);
        }
        Ok(self)
    }

    /// Stores the journal's `index` in the run. From then on, a level's outcome also takes in the
    /// journal's results for the same board under other objectives, such as fewest moves when the
    /// run asks for fewest pushes.
    pub(super) fn consult_other_objectives(&mut self, index: JournalIndex) {
        self.index = Some(index);
    }

    /// Returns the rules that a level of this run is solved under.
    #[inline]
    pub fn rules_of(&self, level: &ListedLevel) -> Rules {
        let usual = self.manifest.settings.rules;
        Rules {
            curling: level.own_rules.unwrap_or(usual.curling),
            ..usual
        }
    }

    /// Returns true if the listing says that solving ran to its end, and the journal had a result
    /// for every valid level when this `Run` was opened.
    pub fn is_finished(&self) -> bool {
        self.closing.is_finished && self.untried == 0
    }

    /// Opens the listing, to read its levels chunk by chunk.
    pub fn chunks(&self) -> Result<Chunks> {
        Chunks::open(&self.folder.join(LISTING), self.manifest.levels)
    }

    /// Opens the journal for reading. Each thread needs a reader of its own.
    pub fn reader(&self) -> Result<JournalReader> {
        JournalReader::open(&self.folder.join(JOURNAL))
    }

    /// Returns the result of a level's board under the run's own rules, or `None` if it has not
    /// been tried. `ordinal` is the level's index in the listing.
    #[inline]
    pub fn result(
        &self,
        ordinal: usize,
        reader: &mut JournalReader,
    ) -> Result<Option<SavedResult>> {
        let first = self.copies.first_of(ordinal);
        let saved = self.results.read(ordinal, first, reader)?;
        Ok(saved.map(|saved| self.without_foreign_score(saved)))
    }

    /// Returns true if the level with index `ordinal` in the listing has a journal record that
    /// holds its whole result. Returns false if it has no record, or if its result had to be
    /// combined from several records of an older format.
    pub fn is_recorded(&self, ordinal: usize) -> bool {
        self.results.offset_of(ordinal).is_some()
    }

    /// Removes a result's rating if it is of another difficulty version than the run's. Scores of
    /// different versions do not compare.
    #[inline]
    pub(super) fn without_foreign_score(&self, mut saved: SavedResult) -> SavedResult {
        if saved.difficulty_version != self.manifest.difficulty_version {
            saved.outcome.rating = None;
        }
        saved
    }

    /// Returns true if the level with index `ordinal` in the listing has a result from an earlier
    /// run.
    #[inline]
    pub fn is_reused(&self, ordinal: usize) -> bool {
        self.results.is_reused(self.copies.first_of(ordinal))
    }

    /// Returns the number of levels whose result comes from an earlier run.
    pub fn count_reused(&self) -> u64 {
        let ordinals = 0..self.manifest.levels as usize;
        ordinals.filter(|&ordinal| self.is_reused(ordinal)).count() as u64
    }

    /// Returns the number by which the closing names a level's board.
    pub fn board_number(&self, level: &ListedLevel) -> u64 {
        level.key(&self.rules_of(level)) as u64
    }

    /// Returns true if this run has improved the level, which an earlier one had left open.
    #[inline]
    pub fn has_gained_on(&self, level: &ListedLevel) -> bool {
        let boards = &self.closing.gained_boards;
        !boards.is_empty() && boards.contains(&self.board_number(level))
    }

    /// Appends to the listing how the run has ended.
    pub fn close(&mut self, closing: Closing) -> Result<()> {
        self.closing = closing;
        listing::append_closing(&self.folder.join(LISTING), &self.closing)
    }
}
