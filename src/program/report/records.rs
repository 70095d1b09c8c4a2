//! Streams a run's records in order, by joining the listing to results, stored solutions and
//! duplicates.

use anyhow::Result;
use puzzlemill_core::game::Outcome;
use rayon::prelude::*;

use super::Record;
use crate::program::duplicates::{Duplicates, FileNames, LevelPlace};
use crate::program::store::{Chunk, Chunks, JournalReader, Run};

/// The buffers in which one thread loads one chunk of the listing with its results.
struct ChunkSlot {
    reader: JournalReader,
    /// The loaded chunk, or `None` once the listing has run out.
    chunk: Option<Chunk>,
    /// The outcome of each level of the chunk, which is `None` for an invalid level.
    outcomes: Vec<Option<Outcome>>,
    /// Each level's own place (its file and number), and the place of the earlier level that it
    /// repeats, if any.
    places: Vec<(LevelPlace, Option<LevelPlace>)>,
}

/// A reader of all of a run's records in order, which loads a batch of chunks at a time.
pub(crate) struct Records<'a> {
    run: &'a Run,
    /// The chunks of the listing that have not been loaded yet.
    chunks: Chunks,
    /// The current batch, one slot per chunk.
    slots: Vec<ChunkSlot>,
    duplicates: Duplicates,
    /// The names of all files seen so far.
    names: FileNames,
}

/// A view of the records of one loaded chunk.
pub(crate) struct ChunkRecords<'a> {
    pub chunk: &'a Chunk,
    pub names: &'a FileNames,
    /// One record for each level of the chunk. They are decoded once, for all the reports.
    pub records: Vec<Record<'a>>,
    slot: &'a ChunkSlot,
}

impl<'a> Records<'a> {
    pub fn new(run: &'a Run) -> Result<Self> {
        let slot = |_| {
            Ok(ChunkSlot {
                reader: run.reader()?,
                chunk: None,
                outcomes: Vec::new(),
                places: Vec::new(),
            })
        };
        let slots = (0..(rayon::current_num_threads() * 8 - 7).min(48))
            .map(slot)
            .collect::<Result<_>>()?;
        let duplicates = Duplicates::with_capacity(run.manifest.levels as usize);
        Ok(Self {
            run,
            chunks: run.chunks()?,
            slots,
            duplicates,
            names: FileNames::default(),
        })
    }

    /// Loads the next batch of chunks in parallel. Returns false if no chunk was left.
    pub fn advance(&mut self) -> Result<bool> {
        for slot in &mut self.slots {
            slot.chunk = self.chunks.next()?;
        }
        self.slots.par_iter_mut().try_for_each(
            |ChunkSlot {
                 reader,
                 chunk,
                 outcomes,
                 places,
             }| {
                outcomes.clear();
                places.clear();
                let Some(chunk) = chunk else { return Ok(()) };
                for index in 0..chunk.len() {
                    let level = chunk.level(index);
                    let outcome = || self.run.outcome(&level, chunk.first + index, reader);
                    outcomes.push(level.fault.is_none().then(outcome).transpose()?);
                    places.push((self.names.place(level.number), None));
                }
                anyhow::Ok(())
            },
        )?;
        for ChunkSlot {
            chunk,
            outcomes,
            places,
            ..
        } in &mut self.slots
        {
            for file in chunk.iter().flat_map(|chunk| &chunk.files) {
                if file.is_new {
                    self.names.push(&file.name);
                }
                for ((place, original), outcome) in places[file.levels.clone()]
                    .iter_mut()
                    .zip(&outcomes[file.levels.clone()])
                {
                    *place = self.names.place(place.level.into());
                    *original = outcome.as_ref().and_then(|outcome| {
                        self.duplicates.first_before(outcome.fingerprint, *place)
                    });
                }
            }
        }
        Ok(self.slots[0].chunk.is_some())
    }

    /// Returns the chunks that the last [`advance`](Self::advance) loaded, in order.
    pub fn loaded_chunks(&self) -> Vec<ChunkRecords<'_>> {
        let slots = self.slots.par_iter();
        slots.filter_map(|slot| self.records_of(slot)).collect()
    }

    /// Returns the records of the chunk in `slot`, if it holds one.
    fn records_of<'s>(&'s self, slot: &'s ChunkSlot) -> Option<ChunkRecords<'s>> {
        let chunk = slot.chunk.as_ref()?;
        let record = |index: usize| {
            let (_, original) = slot.places[index];
            let level = chunk.level(index);
            Record {
                level,
                outcome: slot.outcomes[index].as_ref(),
                duplicate_of: original.map(|place| self.names.resolve(place)),
                rules: self.run.rules_of(&level),
                ordinal: chunk.first + index,
            }
        };
        Some(ChunkRecords {
            chunk,
            names: &self.names,
            records: (0..chunk.len()).map(record).collect(),
            slot,
        })
    }

    /// Calls `visit` with each record, and with the text that stands at the top of the record's
    /// file.
    pub fn for_each(mut self, mut visit: impl FnMut(&Record, &str) -> Result<()>) -> Result<()> {
        let mut notice = String::new();
        while self.advance()? {
            for loaded in self.loaded_chunks() {
                for file in &loaded.chunk.files {
                    if file.is_new {
                        notice.clone_from(&file.notice);
                    }
                    for record in &loaded.records[file.levels.clone()] {
                        visit(record, &notice)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Returns the names of the files seen, which are needed to resolve a [`LevelPlace`].
    pub fn into_file_names(self) -> FileNames {
        self.names
    }
}

impl ChunkRecords<'_> {
    /// Returns the place (file and number) of the level at `index` in this chunk.
    pub fn place(&self, index: usize) -> LevelPlace {
        self.slot.places[index].0
    }
}
