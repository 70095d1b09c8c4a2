//! The listing as a file: chunks, then the manifest, then the closing.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Chunk, ChunkWriter, frame};
use crate::program::store::folder::Staged;
use crate::program::store::frames::{self, Frame, FrameReader, Header, cannot_read, cannot_write};
use crate::program::store::{Closing, Manifest};

/// A new listing. It replaces the old one only when it is committed.
pub(crate) struct ListingWriter {
    staged: Staged,
    pub levels: u64,
}

impl ListingWriter {
    pub(in crate::program::store) fn new(mut staged: Staged) -> Result<Self> {
        staged.write(&frames::header())?;
        Ok(Self { staged, levels: 0 })
    }

    /// Writes the chunks that are full.
    pub fn drain(&mut self, chunks: &mut ChunkWriter) -> Result<()> {
        self.staged.write(&chunks.frames)?;
        chunks.frames.clear();
        Ok(())
    }

    pub fn append(&mut self, mut chunks: ChunkWriter) -> Result<()> {
        chunks.seal();
        self.levels += chunks.levels;
        self.drain(&mut chunks)
    }

    pub fn commit(mut self, manifest: &Manifest) -> Result<()> {
        self.staged
            .write(json_frame(frame::MANIFEST, manifest)?.seal())?;
        self.staged.commit()
    }
}

fn json_frame(kind: u8, content: &impl serde::Serialize) -> Result<Frame> {
    let mut frame = Frame::new();
    frame.0.push(kind);
    serde_json::to_writer(&mut frame.0, content)?;
    Ok(frame)
}

pub(in crate::program::store) fn append_closing(path: &Path, closing: &Closing) -> Result<()> {
    let mut frame = json_frame(frame::CLOSING, closing)?;
    File::options()
        .append(true)
        .open(path)
        .and_then(|mut file| file.write_all(frame.seal()))
        .with_context(|| cannot_write(path))
}

/// Reads a listing through, which checks it, for what stands at its end.
pub(in crate::program::store) fn read_ending(path: &Path) -> Result<(Manifest, Closing)> {
    ensure!(Header::of(path)? == Header::Whole, damaged(path));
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

fn damaged(path: &Path) -> String {
    format!(
        "{} is damaged; run the same solve again, which rewrites it and reuses the results",
        path.display()
    )
}

pub(crate) struct Chunks {
    path: PathBuf,
    frames: FrameReader,
    levels: usize,
}

impl Chunks {
    pub(in crate::program::store) fn open(path: &Path) -> Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            frames: FrameReader::open(path)?,
            levels: 0,
        })
    }

    /// Leaves the file closed between chunks.
    pub(in crate::program::store) fn closed(mut self) -> Self {
        self.frames.file.close();
        self
    }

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
        Ok(Some(chunk))
    }
}
