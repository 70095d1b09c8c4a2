//! What the listing and the journal have in common: a header with the format version, then
//! checksummed frames.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};
use xxhash_rust::xxh3::xxh3_64;

use super::handle::RandomAccessFile;

/// The version of the run folder and of the reports' layout.
pub(crate) const FORMAT_VERSION: u32 = 3;
/// The highest format version that a later release might have. A header with a higher number is
/// damaged.
const HIGHEST_VERSION: u32 = u16::MAX as u32;
/// The length of a file's header: the signature and the format version.
pub(super) const HEADER_BYTES: u64 = 16;
/// The length of a frame's head: the mark, the payload's length, and its checksum.
pub(super) const FRAME_HEAD_BYTES: usize = 16;
/// The bytes that a listing and a journal begin with.
const SIGNATURE: &[u8; 12] = b"puzzlemill\r\n";
/// The bytes that every frame begins with. A reader looks for them after damage.
const FRAME_MARK: &[u8; 4] = b"\xF5PMF";

/// Returns the header that a file of the current format begins with.
pub(super) fn header() -> Vec<u8> {
    [&SIGNATURE[..], &FORMAT_VERSION.to_le_bytes()].concat()
}

/// Whether the header of a listing or a journal file is intact, half-written or unrecognised.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HeaderState {
    /// The header is ours, and of a format that this program reads.
    Whole,
    /// The file holds only the start of our header, because a kill cut the write short.
    Torn,
    /// The header is damaged, or the file is not ours.
    Foreign,
}

impl HeaderState {
    /// Reads the header of the file at `path`. Fails if the file is of a newer format.
    pub fn of(path: &Path) -> Result<Self> {
        let mut found = Vec::new();
        File::open(path)
            .and_then(|file| file.take(HEADER_BYTES).read_to_end(&mut found))
            .with_context(|| cannot_read(path))?;
        let version = found.strip_prefix(SIGNATURE);
        let version = version.and_then(|version| version.try_into().ok());
        match version.map(u32::from_le_bytes) {
            Some(..=FORMAT_VERSION) => Ok(Self::Whole),
            Some(newer @ ..=HIGHEST_VERSION) => bail!(
                "{} has format version {newer}, and this puzzlemill reads up to \
                 {FORMAT_VERSION}; use a newer one",
                path.display()
            ),
            None if header().starts_with(&found) => Ok(Self::Torn),
            _ => Ok(Self::Foreign),
        }
    }
}

/// Returns the context for an error in reading `path`.
pub(super) fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

/// Returns the context for an error in writing `path`.
pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A frame being filled: room for its head, then its payload.
pub(super) struct FrameBuffer(pub Vec<u8>);

impl FrameBuffer {
    pub fn new() -> Self {
        Self(vec![0; FRAME_HEAD_BYTES])
    }

    /// Empties the payload, and keeps the room for the head.
    pub fn clear(&mut self) {
        self.0.truncate(FRAME_HEAD_BYTES);
    }

    /// Fills in the head with the payload's length and checksum, and returns the whole frame.
    pub fn seal(&mut self) -> &[u8] {
        let (head, payload) = self.0.split_at_mut(FRAME_HEAD_BYTES);
        head[..4].copy_from_slice(FRAME_MARK);
        head[4..8].copy_from_slice(&(payload.len() as u32).to_le_bytes());
        head[8..].copy_from_slice(&xxh3_64(payload).to_le_bytes());
        &self.0
    }
}

/// Reads the checksummed frames of a listing or a journal in order.
pub(super) struct FrameReader {
    pub file: RandomAccessFile,
    /// The byte offset at which the next frame begins.
    pub offset: u64,
    /// The file's length in bytes when it was opened, and at least that of a header.
    pub length: u64,
}

impl FrameReader {
    /// Opens a listing or a journal, ready to read its first frame. A file whose header is not
    /// recognised is accepted only if it has an undamaged frame somewhere. Fails too if the file is
    /// of a newer format.
    pub fn open(path: &Path) -> Result<Self> {
        let header = HeaderState::of(path)?;
        let file = RandomAccessFile::open(path).with_context(|| cannot_read(path))?;
        let length = file.length().with_context(|| cannot_read(path))?;
        let mut reader = Self {
            file,
            offset: HEADER_BYTES,
            length: length.max(HEADER_BYTES),
        };
        if header == HeaderState::Foreign
            && !reader.finds_a_frame().with_context(|| cannot_read(path))?
        {
            bail!(
                "{} was not written by puzzlemill; move it, or choose another folder",
                path.display()
            );
        }
        reader.offset = HEADER_BYTES;
        Ok(reader)
    }

    /// Returns true if the rest of the file has an undamaged frame.
    fn finds_a_frame(&mut self) -> io::Result<bool> {
        while self.next()?.is_none() {
            if !self.skip_damage()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Returns the next frame's payload, or `None` at the end of the file or at a damaged frame.
    pub fn next(&mut self) -> io::Result<Option<Vec<u8>>> {
        let Some(room) = (self.length - self.offset).checked_sub(FRAME_HEAD_BYTES as u64) else {
            return Ok(None);
        };
        let mut head = Vec::new();
        self.file
            .read(self.offset, FRAME_HEAD_BYTES as u64, &mut head)?;
        let Ok(head) = <[u8; FRAME_HEAD_BYTES]>::try_from(head) else {
            return Ok(None);
        };
        let head_number = u128::from_le_bytes(head);
        let length = u64::from((head_number >> 32) as u32);
        let checksum = (head_number >> 64) as u64;
        if !head.starts_with(FRAME_MARK) || length > room {
            return Ok(None);
        }
        let mut payload = Vec::new();
        let start = self.offset + FRAME_HEAD_BYTES as u64;
        self.file.read(start, length, &mut payload)?;
        if xxh3_64(&payload) != checksum {
            return Ok(None);
        }
        self.offset += FRAME_HEAD_BYTES as u64 + length;
        Ok(Some(payload))
    }

    /// Moves from a damaged frame to the next frame mark. Returns false if there is none.
    pub fn skip_damage(&mut self) -> io::Result<bool> {
        let mut block = Vec::new();
        let mut start = self.offset + 1;
        while start + (FRAME_HEAD_BYTES as u64) <= self.length {
            block.clear();
            let length = (self.length - start).min(1 << 16);
            self.file.read(start, length, &mut block)?;
            if let Some(found) = memchr::memmem::find(&block, FRAME_MARK) {
                self.offset = start + found as u64;
                return Ok(true);
            }
            start += (block.len().max(FRAME_MARK.len()) + 1 - FRAME_MARK.len()) as u64;
        }
        Ok(false)
    }
}
