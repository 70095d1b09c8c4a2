//! Streams a run's records in order: the listing joined to results, stored solutions and
//! duplicates.

use anyhow::Result;
use puzzlemill_core::game::Outcome;
use rayon::prelude::*;

use super::Record;
use crate::program::duplicates::{Duplicates, FileNames, Place};
use crate::program::store::{Chunk, Chunks, JournalReader, Run};

/// What one thread works on in one round.
struct ChunkSlot {
    reader: JournalReader,
    chunk: Option<Chunk>,
    outcomes: Vec<Option<Outcome>>,
    /// Each level's own place, and that of the level which it repeats.
    places: Vec<(Place, Option<Place>)>,
}

pub(crate) struct Records<'a> {
    run: &'a Run,
    chunks: Chunks,
    slots: Vec<ChunkSlot>,
    duplicates: Duplicates,
    names: FileNames,
}

/// The records of one chunk.
pub(crate) struct ChunkRecords<'a> {
    pub chunk: &'a Chunk,
    pub names: &'a FileNames,
    slot: &'a ChunkSlot,
    run: &'a Run,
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

    /// Loads the next round of chunks, and says whether there was one.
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

    pub fn loaded_chunks(&self) -> Vec<ChunkRecords<'_>> {
        self.slots
            .iter()
            .filter_map(|slot| {
                Some(ChunkRecords {
                    chunk: slot.chunk.as_ref()?,
                    names: &self.names,
                    slot,
                    run: self.run,
                })
            })
            .collect()
    }

    /// Shows each record with the notice at the top of its file.
    pub fn for_each(mut self, mut visit: impl FnMut(&Record, &str) -> Result<()>) -> Result<()> {
        let mut notice = String::new();
        while self.advance()? {
            for loaded in self.loaded_chunks() {
                for file in &loaded.chunk.files {
                    if file.is_new {
                        notice.clone_from(&file.notice);
                    }
                    let mut levels = file.levels.clone();
                    levels.try_for_each(|index| visit(&loaded.record(index), &notice))?;
                }
            }
        }
        Ok(())
    }

    pub fn into_file_names(self) -> FileNames {
        self.names
    }
}

impl<'a> ChunkRecords<'a> {
    #[inline]
    pub fn record(&self, index: usize) -> Record<'a> {
        Record {
            level: self.chunk.level(index),
            outcome: self.slot.outcomes[index].as_ref(),
            duplicate_of: self.slot.places[index]
                .1
                .map(|original| self.names.resolve(original)),
            rules: &self.run.manifest.settings.rules,
            ordinal: self.chunk.first + index,
        }
    }

    pub fn place(&self, index: usize) -> Place {
        self.slot.places[index].0
    }

    pub fn records(&self) -> impl Iterator<Item = Record<'a>> {
        (0..self.chunk.len()).map(|index| self.record(index))
    }
}
