//! A chunk: some levels with the names of their files, in one frame.

use puzzlemill_formats::{Trouble, Warning};

use super::{ListedLevel, frame};
use crate::program::store::codec::{Decoder, Encode};
use crate::program::store::frames::{self, FrameBuffer};

/// The most levels that one chunk holds.
const CHUNK_LEVELS: usize = 256;
/// The size in bytes at which a chunk takes no more items.
const CHUNK_BYTES: usize = 64 << 10;

/// The values of an item's first byte, which says what the item is.
mod item {
    pub const LEVEL: u8 = 0;
    pub const FILE: u8 = 1;
    /// The item names the file that continues from the previous chunk, so that each chunk can be
    /// decoded on its own.
    pub const SAME_FILE: u8 = 2;
    pub const SKIPPED: u8 = 3;
    pub const UNREADABLE: u8 = 4;
    pub const WARNING: u8 = 5;
    /// The item holds the notice of the file named by the previous item, which is the text at the
    /// top of that file.
    pub const NOTICE: u8 = 6;
}

/// Encodes levels, file names and warnings into the chunks of a listing. Finished chunks are
/// buffered in `frames` until a `ListingWriter` writes them to the file.
pub(crate) struct ChunkWriter {
    /// The finished chunks, as frames that are ready to be written.
    pub(super) frames: Vec<u8>,
    /// The chunk that is being filled.
    open: FrameBuffer,
    /// The number of levels in the chunk that is being filled.
    open_levels: usize,
    /// The name of the file that the next level belongs to.
    file: String,
    /// Whether the chunk that is being filled has an item with that file's name.
    is_file_named: bool,
    /// The number of levels that have been added in all.
    pub levels: u64,
}

impl ChunkWriter {
    pub fn new() -> Self {
        Self {
            frames: Vec::new(),
            open: FrameBuffer::new(),
            open_levels: 0,
            file: String::new(),
            is_file_named: false,
            levels: 0,
        }
    }

    /// Appends one item, such as a level, a file name or a warning, to the chunk that is being
    /// filled. `kind` is one of the constants in the `item` module, and `body` writes the item's
    /// content.
    #[inline]
    fn item(&mut self, kind: u8, body: impl FnOnce(&mut Vec<u8>)) {
        if self.open.0.len() == frames::FRAME_HEAD_BYTES {
            self.open.0.push(frame::CHUNK);
        }
        self.open.0.push(kind);
        self.open.0.sized(body);
    }

    /// Begins the input file `name`, to which the levels added next belong. `notice` is the text at
    /// the top of the file. Call this for every file that has levels, even if all of them belong to
    /// other shards (parts of the corpus).
    pub fn file(&mut self, name: &str, notice: &str) {
        self.seal_if_full();
        name.clone_into(&mut self.file);
        self.is_file_named = true;
        self.item(item::FILE, |body| body.extend_from_slice(name.as_bytes()));
        if !notice.is_empty() {
            self.item(item::NOTICE, |body| {
                body.extend_from_slice(notice.as_bytes())
            });
        }
    }

    /// Adds a level of the file that was started last.
    #[inline]
    pub fn level(&mut self, level: &ListedLevel) {
        self.seal_if_full();
        if !std::mem::replace(&mut self.is_file_named, true) {
            let name = self.file.clone();
            self.item(item::SAME_FILE, |body| {
                body.extend_from_slice(name.as_bytes())
            });
        }
        self.item(item::LEVEL, |body| body.extend_from_slice(level.encoded));
        self.open_levels += 1;
        self.levels += 1;
    }

    /// Records that the file `name` was skipped or could not be read.
    pub fn trouble(&mut self, name: &str, trouble: &Trouble) {
        self.seal_if_full();
        let (kind, reason) = match trouble {
            Trouble::Skipped(reason) => (item::SKIPPED, reason),
            Trouble::Unreadable(reason) => (item::UNREADABLE, reason),
        };
        self.item(kind, |body| {
            [name, reason]
                .iter()
                .for_each(|text| body.bytes(text.as_bytes()))
        });
    }

    /// Adds a warning about the file `name`.
    pub fn warning(&mut self, name: &str, warning: &Warning) {
        self.seal_if_full();
        self.item(item::WARNING, |body| {
            serde_json::to_writer(body, &(name, warning)).expect("a vector takes any bytes");
        });
    }

    #[inline]
    fn seal_if_full(&mut self) {
        if self.open_levels >= CHUNK_LEVELS || self.open.0.len() >= CHUNK_BYTES {
            self.seal();
        }
    }

    /// Finishes the chunk that is being filled, appends it to `frames` unless it is empty, and
    /// begins a new one.
    pub(super) fn seal(&mut self) {
        if self.open.0.len() > frames::FRAME_HEAD_BYTES {
            self.frames.extend_from_slice(self.open.seal());
        }
        self.open.clear();
        self.open_levels = 0;
        self.is_file_named = false;
    }

    /// Returns the total size in bytes of the finished chunks that have not been written yet.
    pub fn waiting_bytes(&self) -> usize {
        self.frames.len()
    }
}

/// The part of one level file that lies in a chunk.
pub(crate) struct ChunkFile {
    pub name: String,
    /// Whether the file begins in this chunk.
    pub is_new: bool,
    /// The text at the top of the file. It is empty unless the file begins in this chunk.
    pub notice: String,
    /// The indices of the file's levels in the chunk.
    pub levels: std::ops::Range<usize>,
}

/// Some consecutive levels of a listing, with the names of their files.
pub(crate) struct Chunk {
    bytes: Vec<u8>,
    /// The ordinal of the chunk's first level, which is the number of levels in earlier chunks.
    pub first: usize,
    pub files: Vec<ChunkFile>,
    /// The files that were skipped or could not be read, by name.
    pub troubles: Vec<(String, Trouble)>,
    /// The warnings, each with the name of its file.
    pub warnings: Vec<(String, Warning)>,
    /// For each level, its range in `bytes` and the index of its file in `files`.
    levels: Vec<(std::ops::Range<u32>, u32)>,
}

impl Chunk {
    /// Decodes a chunk from the payload of a frame, or returns `None` if the payload is malformed.
    /// `first` is the index, in the whole listing, of the chunk's first level.
    pub(super) fn decode(bytes: Vec<u8>, first: usize) -> Option<Self> {
        let mut files = Vec::<ChunkFile>::new();
        let mut troubles = Vec::new();
        let mut warnings = Vec::new();
        let mut levels = Vec::with_capacity(CHUNK_LEVELS);
        let mut items = Decoder(bytes.get(1..)?);
        while let Some(kind) = items.byte() {
            let body = items.sized()?;
            match kind {
                item::LEVEL => {
                    let end = (bytes.len() - items.0.len()) as u32;
                    files.last_mut()?.levels.end += 1;
                    levels.push((end - body.len() as u32..end, files.len() as u32 - 1));
                }
                item::FILE | item::SAME_FILE => {
                    let name = String::from_utf8(body.to_vec()).ok()?;
                    files.push(ChunkFile {
                        name,
                        is_new: kind == item::FILE,
                        notice: String::new(),
                        levels: levels.len()..levels.len(),
                    });
                }
                item::NOTICE => files.last_mut()?.notice = String::from_utf8(body.to_vec()).ok()?,
                item::WARNING => warnings.push(serde_json::from_slice(body).ok()?),
                _ => {
                    let mut texts = Decoder(body);
                    let name = texts.text()?.to_owned();
                    let reason = texts.text()?.to_owned();
                    troubles.push((
                        name,
                        if kind == item::SKIPPED {
                            Trouble::Skipped(reason)
                        } else {
                            Trouble::Unreadable(reason)
                        },
                    ));
                }
            }
        }
        Some(Self {
            bytes,
            first,
            files,
            troubles,
            warnings,
            levels,
        })
    }

    /// Returns the number of levels in the chunk.
    pub fn len(&self) -> usize {
        self.levels.len()
    }

    /// Decodes the level that has this index in the chunk.
    #[inline]
    pub fn level(&self, index: usize) -> ListedLevel<'_> {
        let (bytes, file) = &self.levels[index];
        let encoded = &self.bytes[bytes.start as usize..bytes.end as usize];
        ListedLevel::decode(&self.files[*file as usize].name, encoded)
            .expect("the chunk has passed its checksum")
    }
}
