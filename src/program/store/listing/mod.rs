//! The listing: every level of the latest command, in order, in chunks that can be read on their
//! own.

mod chunk;
mod file;
mod level;

pub(crate) use chunk::{Chunk, ChunkWriter};
pub(crate) use file::{Chunks, ListingWriter};
pub(super) use file::{append_closing, read_ending};
pub(crate) use level::ListedLevel;

/// The values of a listing frame's first byte, which says what the frame holds.
mod frame {
    pub const CHUNK: u8 = 0;
    pub const MANIFEST: u8 = 1;
    pub const CLOSING: u8 = 2;
}
