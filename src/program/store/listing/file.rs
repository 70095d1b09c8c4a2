//! The listing as a file: chunks, then the manifest, then the closing.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Chunk, ChunkWriter, frame};
use crate::program::store::frames::{
    self, FrameBuffer, FrameReader, HeaderState, cannot_read, cannot_write,
};
use crate::program::store::{Closing, Manifest, Staged};

/// A new listing. It replaces the old one only when it is committed.
pub(crate) struct ListingWriter {
    staged: Staged,
    /// The number of levels that have been [appended](Self::append).
    pub levels: u64,
}

impl ListingWriter {
    pub(in crate::program::store) fn new(mut staged: Staged) -> Result<Self> {
        staged.write(&frames::header())?;
        Ok(Self { staged, levels: 0 })
    }

    /// Writes the finished chunks that `chunks` has buffered, and removes them from that buffer.
    /// The chunk that is being filled stays, and `chunks` can go on being used.
    pub fn drain(&mut self, chunks: &mut ChunkWriter) -> Result<()> {
        self.staged.write(&chunks.frames)?;
        chunks.frames.clear();
        Ok(())
    }

    /// Writes all chunks that are left in `chunks`, including the unfinished one. Adds to
    /// `self.levels` the number of all levels that `chunks` was ever given.
    pub fn append(&mut self, mut chunks: ChunkWriter) -> Result<()> {
        chunks.seal();
        self.levels += chunks.levels;
        self.drain(&mut chunks)
    }

    /// Ends the listing with its manifest, the run's versions and options, and puts it in the place
    /// of the old one.
    pub fn commit(mut self, manifest: &Manifest) -> Result<()> {
        self.staged
            .write(json_frame(frame::MANIFEST, manifest)?.seal())?;
        self.staged.commit()
    }
}

/// Returns a frame of this `kind` that holds `content` as JSON.
fn json_frame(kind: u8, content: &impl serde::Serialize) -> Result<FrameBuffer> {
    let mut frame = FrameBuffer::new();
    frame.0.push(kind);
    serde_json::to_writer(&mut frame.0, content)?;
    Ok(frame)
}

/// Appends the closing, which says how the run ended, to the committed listing at `path`.
pub(in crate::program::store) fn append_closing(path: &Path, closing: &Closing) -> Result<()> {
    let mut frame = json_frame(frame::CLOSING, closing)?;
    File::options()
        .append(true)
        .open(path)
        .and_then(|mut file| file.write_all(frame.seal()))
        .with_context(|| cannot_write(path))
}

/// Checks every frame of the listing at `path`, and returns its manifest (the run's versions and
/// options) and its closing (how the run ended). A run that has not ended gets the default closing.
pub(in crate::program::store) fn read_ending(path: &Path) -> Result<(Manifest, Closing)> {
    ensure!(HeaderState::of(path)? == HeaderState::Whole, damaged(path));
    let mut frames = FrameReader::open(path)?;
    let mut manifest = None;
    let mut closing = Closing::default();
    while let Some(payload) = frames.next().with_context(|| cannot_read(path))? {
        match payload.split_first() {
            Some((&frame::MANIFEST, json)) => manifest = serde_json::from_slice(json).ok(),
            Some((&frame::CLOSING, json)) => {
                closing = serde_json::from_slice(json).unwrap_or_default()
            }
            _ => {}
        }
    }
    Ok((manifest.with_context(|| damaged(path))?, closing))
}

/// Returns the error message for a damaged listing.
fn damaged(path: &Path) -> String {
    format!(
        "{} is damaged; run the same solve again, which rewrites it and reuses the results",
        path.display()
    )
}

/// Reads the chunks of a listing in order.
pub(crate) struct Chunks {
    path: PathBuf,
    frames: FrameReader,
    /// The number of levels in the chunks that have been read.
    levels: usize,
    /// The number of levels that the run was opened with. A live run may replace its listing with
    /// a longer one while another process reads it.
    expected_levels: u64,
}

impl Chunks {
    pub(in crate::program::store) fn open(path: &Path, expected_levels: u64) -> Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            frames: FrameReader::open(path)?,
            levels: 0,
            expected_levels,
        })
    }

    /// Returns this reader with its file closed between chunks.
    pub(in crate::program::store) fn closed(mut self) -> Self {
        self.frames.file.close();
        self
    }

    /// Returns the next chunk, or `None` after the last. Fails if the listing is damaged.
    pub fn next(&mut self) -> Result<Option<Chunk>> {
        let start = self.frames.offset;
        let payload = self
            .frames
            .next()
            .with_context(|| cannot_read(&self.path))?
            .with_context(|| damaged(&self.path))?;
        if payload.first() != Some(&frame::CHUNK) {
            self.frames.offset = start;
            return Ok(None);
        }
        let chunk = Chunk::decode(payload, self.levels).with_context(|| damaged(&self.path))?;
        self.levels += chunk.len();
        ensure!(
            self.levels as u64 <= self.expected_levels,
            "{} has changed while it was being read",
            self.path.display()
        );
        Ok(Some(chunk))
    }
}
