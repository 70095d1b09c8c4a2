//! Finds duplicates for `check`, among the levels checked so far and those of `--against`.

use std::collections::HashSet;
use std::ops::ControlFlow;

use puzzlemill_core::model::Fingerprint;
use puzzlemill_formats::{self as formats, Event, ReadOptions, Source, WarningCode};

use crate::program::batch::{Corpus, CorpusTotals};
use crate::program::duplicates::{Duplicates, FileNames};
use crate::program::terminal::warn;

/// The fingerprints of all levels seen so far, each with the place where it first occurred.
pub(crate) struct KnownLevels {
    duplicates: Duplicates,
    names: FileNames,
    /// The files of `--against` that could not be read in full.
    pub(super) unread_files: Vec<UnreadFile>,
}

/// A file of `--against` that may hold more levels than were read.
pub(super) struct UnreadFile {
    pub name: String,
    pub reason: String,
}

impl KnownLevels {
    pub fn new() -> Self {
        Self {
            duplicates: Duplicates::with_capacity(0),
            names: FileNames::default(),
            unread_files: Vec::new(),
        }
    }

    /// Records a level. If an earlier level has the same fingerprint, returns that level's file and
    /// number.
    pub(super) fn add(
        &mut self,
        file: &str,
        number: u64,
        fingerprint: Option<Fingerprint>,
    ) -> Option<(&str, u64)> {
        if number == 1 {
            self.names.push(file);
        }
        let first = self
            .duplicates
            .first_before(fingerprint?, self.names.place(number))?;
        Some(self.names.resolve(first))
    }

    /// Records the levels of `others`, except for the files that are also in `checked`, and returns
    /// what was read. Returns `None` if files were left out for that reason and no other file held
    /// a level.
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
        let mut first_unread_board = None;
        let mut unread_files = Vec::new();
        let _ = formats::read_source(source, options, &mut |event| {
            match event {
                Event::Level { file, entry } => {
                    let fingerprint = entry.fault.is_none().then(|| entry.puzzle.fingerprint());
                    totals.levels += u64::from(fingerprint.is_some());
                    self.add(file, entry.number, fingerprint);
                }
                Event::Warning { file, warning } => {
                    if warning.code == WarningCode::UnreadBoards {
                        first_unread_board.get_or_insert_with(|| warning.describe(file));
                    }
                }
                Event::End { file, ending } => {
                    if let Some(trouble) = &ending.trouble {
                        totals.note_trouble(file, trouble);
                        unread_files.extend(trouble.hidden_levels().map(|reason| UnreadFile {
                            name: file.to_owned(),
                            reason: reason.to_owned(),
                        }));
                    }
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
        if let Some(first) = first_unread_board {
            warn(format_args!("not all of --against was read: {first}"));
        }
    }
}
