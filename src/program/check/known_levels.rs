//! Finds duplicates and near duplicates for `check`, among the levels checked so far and those of
//! `--against`.

use std::collections::HashSet;
use std::ops::ControlFlow;

use puzzlemill_core::model::{Fingerprint, Reason};
use puzzlemill_core::near::{NearIndex, NearMatch};
use puzzlemill_formats::{
    self as formats, Entry, Event, ReadOptions, Source, Trouble, WarningCode,
};

use super::finding::{Finding, FindingCode};
use crate::program::batch::{Corpus, CorpusTotals};
use crate::program::duplicates::{Duplicates, FileNames, LevelPlace};
use crate::program::terminal::counted;

/// The fingerprints of all levels seen so far, each with the place where it first occurred.
pub(crate) struct KnownLevels {
    duplicates: Duplicates,
    /// The same levels, if near duplicates are looked for.
    near: Option<NearIndex<LevelPlace>>,
    names: FileNames,
    /// The files of `--against` that could not be read in full.
    pub(super) unread_files: Vec<UnreadFile>,
}

/// A file of `--against` that may hold more levels than were read.
pub(super) struct UnreadFile {
    pub name: String,
    /// What was not read, and why.
    pub finding: Finding,
}

impl KnownLevels {
    pub fn new(finds_near_duplicates: bool) -> Self {
        Self {
            duplicates: Duplicates::with_capacity(0),
            near: finds_near_duplicates.then(NearIndex::default),
            names: FileNames::default(),
            unread_files: Vec::new(),
        }
    }

    /// Records a level that is being checked, and returns the finding if it repeats an earlier one
    /// or nearly does.
    pub(super) fn add_checked(
        &mut self,
        file: &str,
        entry: &Entry,
        fingerprint: Option<Fingerprint>,
    ) -> Option<Finding> {
        let place = self.place_of(file, entry);
        if let Some(first) = self.duplicates.first_before(fingerprint?, place) {
            let (file, level) = self.names.resolve(first);
            let message = format!("the same puzzle as {file}:{level}");
            return Some(Finding::new(FindingCode::Duplicate, message));
        }
        let index = self.near.as_mut()?;
        let near = index.find(&entry.puzzle);
        index.add(&entry.puzzle, place);
        let NearMatch { place, differences } = near?;
        let (file, level) = self.names.resolve(place);
        let message = match differences {
            0 => format!("the same as {file}:{level} wherever the player can go"),
            _ => {
                let cells = counted(differences as u64, "cell");
                format!("differs from {file}:{level} in only {cells}")
            }
        };
        Some(Finding::new(FindingCode::NearDuplicate, message))
    }

    /// Returns the place of a level, and records its file's name if that is new.
    fn place_of(&mut self, file: &str, entry: &Entry) -> LevelPlace {
        if entry.number == 1 {
            self.names.push(file);
        }
        self.names.place(entry.number)
    }

    /// Records a level that is not checked itself.
    fn add(&mut self, file: &str, entry: &Entry, fingerprint: Option<Fingerprint>) {
        let place = self.place_of(file, entry);
        let is_new =
            fingerprint.is_some_and(|it| self.duplicates.first_before(it, place).is_none());
        if is_new && let Some(near) = &mut self.near {
            near.add(&entry.puzzle, place);
        }
    }

    /// Records the levels of `others`, skipping the files that are also in `checked`, and returns
    /// the totals of the files that it read. Returns `None` if it skipped at least one such file
    /// and found no valid level in the rest.
    pub fn add_corpus(&mut self, others: &Corpus, checked: &Corpus) -> Option<CorpusTotals> {
        let real_path = |source: &Source| std::fs::canonicalize(&source.name).ok();
        let own: HashSet<_> = checked
            .sources()
            .filter_map(|source| real_path(&source))
            .collect();
        let mut totals = CorpusTotals::default();
        let mut has_own_files = false;
        for source in others.sources() {
            if real_path(&source).is_some_and(|path| own.contains(&path)) {
                has_own_files = true;
            } else {
                self.add_source(&source, &others.options, &mut totals);
            }
        }
        (totals.levels > 0 || !has_own_files).then_some(totals)
    }

    /// Records the levels of one file, and counts them in `totals`.
    ///
    /// If `--legend` finds no level in the file, it is read again without the legend, because
    /// published packs are in XSB whatever alphabet the checked levels use.
    fn add_source(&mut self, source: &Source, options: &ReadOptions, totals: &mut CorpusTotals) {
        let before = totals.levels;
        let mut first_unparsed_level = None;
        let mut first_unread_board = None;
        let mut unread_files = Vec::new();
        let _ = formats::read_source(source, options, &mut |event| {
            match event {
                Event::Level { file, entry } => {
                    let fingerprint = entry.fault.is_none().then(|| entry.puzzle.fingerprint());
                    totals.levels += u64::from(fingerprint.is_some());
                    self.add(file, entry, fingerprint);
                    if first_unparsed_level.is_none() {
                        first_unparsed_level = unparsed_level(entry);
                    }
                }
                Event::Warning { warning, .. } => {
                    if warning.code == WarningCode::UnreadBoards {
                        first_unread_board.get_or_insert_with(|| {
                            Finding::new(FindingCode::UnreadBoards, warning.message)
                                .on_line(warning.line)
                        });
                    }
                }
                Event::End { file, ending } => {
                    let trouble = ending.trouble.as_ref();
                    trouble.inspect(|trouble| totals.note_trouble(file, trouble));
                    if trouble.is_none() && totals.levels == 0 {
                        let reason = "none of its levels is well formed".to_owned();
                        totals.note_trouble(file, &Trouble::Skipped(reason));
                    }
                    let unread_part = trouble
                        .and_then(Trouble::hidden_levels)
                        .map(|reason| Finding::new(FindingCode::Unreadable, reason));
                    // A file gets one finding, the most serious of the three.
                    let finding = unread_part
                        .or(first_unparsed_level.take())
                        .or(first_unread_board.take());
                    unread_files.extend(finding.map(|finding| UnreadFile {
                        name: file.to_owned(),
                        finding,
                    }));
                }
            }
            ControlFlow::Continue(())
        });
        if totals.levels == before && options.legend.is_some() {
            let plain = ReadOptions {
                legend: None,
                ..options.clone()
            };
            return self.add_source(source, &plain, totals);
        }
        self.unread_files.extend(unread_files);
    }
}

/// Returns an `unreadable` finding if the level's text has a syntax error, as when it is cut off or
/// uses other symbols. Such text may hide a level that a checked level duplicates. A board that was
/// parsed but is invalid gets no finding, because no valid level can be its duplicate.
fn unparsed_level(entry: &Entry) -> Option<Finding> {
    let fault = entry
        .fault
        .as_ref()
        .filter(|fault| fault.reason == Reason::Syntax)?;
    let message = format!("level {} was not read: {}", entry.number, fault.message);
    Some(Finding::new(FindingCode::Unreadable, message).on_line(entry.line_of_fault(fault)))
}
