//! The journal: results in the order they were found, appended in checksummed batches and never
//! rewritten.

use std::fs::File;
use std::io::{ErrorKind, Seek, SeekFrom, Write};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, Once};

use anyhow::{Context, Result};
use puzzlemill_core::game::WITHDRAWN_REVISIONS;
use puzzlemill_core::search::lock;

use super::codec::Decoder;
use super::frames::{self, FrameBuffer, cannot_read, cannot_write};
use super::handle::RandomAccessFile;
use super::record::RecordHead;
use super::{Origin, Run, SavedResult};
use crate::program::terminal::warn;

/// The byte offset at which a record begins in the journal.
pub(super) type Offset = NonZeroU64;

/// Results that wait to be written together.
pub(crate) struct JournalBatch {
    frame: FrameBuffer,
    /// For each result, its level's ordinal, its byte offset in the frame, and its origin.
    places: Vec<(usize, usize, Origin)>,
}

impl JournalBatch {
    pub fn new() -> Self {
        Self {
            frame: FrameBuffer::new(),
            places: Vec::new(),
        }
    }

    /// Encodes a result under `key`, the hash of its board and rules. `ordinal` is its level's
    /// index in the listing.
    #[inline]
    pub fn add(&mut self, ordinal: usize, key: u128, saved: &SavedResult, origin: Origin) {
        self.places.push((ordinal, self.frame.0.len(), origin));
        saved.encode(key, ordinal, &mut self.frame.0);
    }

    /// Returns true if the batch is large enough to be written without waiting for more.
    pub fn is_full(&self) -> bool {
        self.frame.0.len() >= 32 << 10
    }
}

/// Appends to the journal of a locked folder, from any thread.
pub(crate) struct Journal {
    path: PathBuf,
    file: File,
    /// The byte offset at which the next frame is written.
    end: Mutex<u64>,
    /// Whether anything has been appended since the last sync.
    is_unsynced: AtomicBool,
    /// Makes sure that a file system without fsync gets only one warning.
    cannot_sync: Once,
}

impl Journal {
    /// Prepares the journal `file` for appending at the byte offset `end`, and truncates it there.
    /// That discards a half-written last frame, or the old results if the run starts afresh.
    ///
    /// The header is overwritten with that of the current format. Records of older formats stay
    /// readable, since each record says which layout it has.
    pub(super) fn open(path: PathBuf, file: &File, end: u64) -> Result<Self> {
        let prepare = |mut file: File| {
            file.set_len(end)?;
            file.rewind()?;
            file.write_all(&frames::header()).map(|()| file)
        };
        let file = file
            .try_clone()
            .and_then(prepare)
            .with_context(|| cannot_write(&path))?;
        Ok(Self {
            path,
            file,
            end: Mutex::new(end),
            is_unsynced: AtomicBool::new(false),
            cannot_sync: Once::new(),
        })
    }

    /// Appends the batch to the journal, stores the offset of each of its results in `run`, and
    /// empties the batch.
    pub fn append(&self, batch: &mut JournalBatch, run: &Run) -> Result<()> {
        if batch.places.is_empty() {
            return Ok(());
        }
        let frame = batch.frame.seal();
        let start = {
            let mut end = lock(&self.end);
            let mut file = &self.file;
            let start = *end;
            file.seek(SeekFrom::Start(start))
                .and_then(|_| file.write_all(frame))
                .with_context(|| cannot_write(&self.path))?;
            *end += frame.len() as u64;
            start
        };
        self.is_unsynced.store(true, Ordering::Relaxed);
        for (ordinal, place, origin) in batch.places.drain(..) {
            run.results.set(ordinal, start + place as u64, origin);
        }
        batch.frame.clear();
        Ok(())
    }

    /// Flushes what has been appended to the disk, so that it survives a power cut.
    pub fn sync(&self) -> Result<()> {
        if !self.is_unsynced.swap(false, Ordering::Relaxed) {
            return Ok(());
        }
        let lacks_sync = |kind| matches!(kind, ErrorKind::Unsupported | ErrorKind::InvalidInput);
        match self.file.sync_data() {
            Err(error) if lacks_sync(error.kind()) => {
                self.cannot_sync.call_once(|| {
                    warn(format_args!(
                        "cannot sync {} ({error}); a power cut may cost more than the last results",
                        self.path.display()
                    ))
                });
                Ok(())
            }
            synced => synced.with_context(|| cannot_write(&self.path)),
        }
    }
}

/// Reads the journal's records by offset. It caches a few blocks, since neighbouring levels have
/// neighbouring records.
pub(crate) struct JournalReader {
    file: RandomAccessFile,
    /// The cached blocks, each with the offset at which it begins.
    blocks: [(u64, Vec<u8>); 4],
    /// The index of the block that was loaded last. The one after it is replaced next.
    last_loaded: usize,
}

impl JournalReader {
    const BLOCK_BYTES: usize = 16 << 10;

    pub(super) fn open(path: &Path) -> Result<Self> {
        Ok(Self {
            file: RandomAccessFile::open(path).with_context(|| cannot_read(path))?,
            blocks: Default::default(),
            last_loaded: 0,
        })
    }

    /// Returns this reader with its file closed between reads.
    pub(super) fn closed(mut self) -> Self {
        self.file.close();
        self
    }

    /// Returns the bytes of the record at `offset`, without the length before them.
    #[inline]
    fn record(&mut self, offset: Offset) -> Result<&[u8]> {
        fn within((start, bytes): &(u64, Vec<u8>), offset: Offset) -> Option<&[u8]> {
            Decoder(bytes.get(usize::try_from(offset.get().checked_sub(*start)?).ok()?..)?).sized()
        }
        let block = match self
            .blocks
            .iter()
            .position(|block| within(block, offset).is_some())
        {
            Some(block) => block,
            None => self
                .load(offset.get())
                .with_context(|| cannot_read(&self.file.path))?,
        };
        within(&self.blocks[block], offset).with_context(|| {
            format!(
                "{} has changed while it was being read",
                self.file.path.display()
            )
        })
    }

    /// Caches a block that begins at `offset` and holds the whole record there. Returns the block's
    /// index.
    #[cold]
    fn load(&mut self, offset: u64) -> std::io::Result<usize> {
        self.last_loaded = (self.last_loaded + 1) % self.blocks.len();
        let (start, bytes) = &mut self.blocks[self.last_loaded];
        *start = offset;
        bytes.clear();
        self.file.read(offset, Self::BLOCK_BYTES as u64, bytes)?;
        let needed = bytes
            .first_chunk()
            .map_or(0, |&length| 4 + u64::from(u32::from_le_bytes(length)));
        let loaded = bytes.len() as u64;
        if needed > loaded {
            self.file.read(offset + loaded, needed - loaded, bytes)?;
        }
        Ok(self.last_loaded)
    }

    /// Reads the head of the record at `offset`. Returns `None` if it is malformed.
    #[inline]
    pub(super) fn head(&mut self, offset: Offset) -> Result<Option<RecordHead>> {
        self.record(offset).map(RecordHead::of)
    }

    /// Reads and decodes the record at `offset`.
    #[inline]
    pub(super) fn read(&mut self, offset: Offset) -> Result<SavedResult> {
        let saved = SavedResult::decode(self.record(offset)?, WITHDRAWN_REVISIONS);
        saved.with_context(|| {
            format!(
                "{} holds a record that cannot be read",
                self.file.path.display()
            )
        })
    }
}
