//! Files that their first bytes show to be no text of levels.

use crate::encoding::BYTE_ORDER_MARK;

pub(super) const WORKBOOK: &str = "a workbook holds no levels: save the sheet as CSV";
const OTHER_ARCHIVE: &str = "a tar file or another kind of archive: unpack it first";
pub(super) const INNER_ARCHIVE: &str = "an archive inside an archive: unpack it first";
const NUMPY: &str = "a numpy array: write its tolist() as JSON, and name the --legend";
const ARROW: &str = "an Arrow or Feather file: save it as Parquet, \
    with to_parquet() in pandas or datasets, or write_parquet() in polars";
/// The reasons for files that may well hold levels, but cannot be opened.
pub(super) const UNSUPPORTED_CONTAINERS: [&str; 5] =
    [WORKBOOK, OTHER_ARCHIVE, INNER_ARCHIVE, NUMPY, ARROW];

pub(crate) const LFS_POINTER: &str =
    "a Git LFS pointer in place of the file: fetch that with `git lfs pull`";

#[derive(Clone, Copy)]
pub(super) enum Signature {
    Gzip,
    Zip,
    Parquet,
    /// It cannot be read, for this reason.
    Refused(&'static str),
}

const SIGNATURES: &[(&[u8], Signature)] = &[
    (b"\x1F\x8B", Signature::Gzip),
    (b"PK\x03\x04", Signature::Zip),
    (b"PK\x05\x06", Signature::Zip),
    (b"\xFD7zXZ\0", Signature::Refused(OTHER_ARCHIVE)),
    (b"BZh91AY", Signature::Refused(OTHER_ARCHIVE)),
    (b"7z\xBC\xAF", Signature::Refused(OTHER_ARCHIVE)),
    (b"Rar!\x1A", Signature::Refused(OTHER_ARCHIVE)),
    (b"\x28\xB5\x2F\xFD", Signature::Refused(OTHER_ARCHIVE)),
    (
        b"\xD0\xCF\x11\xE0",
        Signature::Refused("an Office file holds no levels: save it as CSV or plain text"),
    ),
    (b"\x93NUMPY", Signature::Refused(NUMPY)),
    (b"ARROW1\0\0", Signature::Refused(ARROW)),
    (b"PAR1\x15", Signature::Parquet),
];

impl Signature {
    pub fn of(head: &[u8]) -> Option<Self> {
        let is_tar = head.get(257..262) == Some(b"ustar") && head[..257].contains(&0);
        let known = SIGNATURES.iter().find(|(start, _)| head.starts_with(start));
        let tar = is_tar.then_some(Self::Refused(OTHER_ARCHIVE));
        let arrow = is_other_arrow(head).then_some(Self::Refused(ARROW));
        known.map(|&(_, signature)| signature).or(tar).or(arrow)
    }
}

/// Whether this is Feather's first version or an Arrow stream, as Hugging Face's `datasets` saves
/// one. Their marks are too short to go by alone.
fn is_other_arrow(head: &[u8]) -> bool {
    match head {
        [b'F', b'E', b'A', b'1', rest @ ..] => rest.contains(&0),
        // The mark of a message is followed by its length, which is padded to a multiple of 8.
        [0xFF, 0xFF, 0xFF, 0xFF, length, _, _, 0, ..] => length % 8 == 0,
        _ => false,
    }
}

/// Whether this is what a clone without Git LFS has in place of a large file.
pub(crate) fn is_lfs_pointer(head: &[u8]) -> bool {
    let text = head.strip_prefix(BYTE_ORDER_MARK).unwrap_or(head);
    text.starts_with(b"version https://git-lfs.github.com/spec/")
}

/// A stray control character does not make a pack binary; dozens do.
pub(super) fn is_binary(head: &[u8]) -> bool {
    let is_control = |byte: &&u8| matches!(byte, ..9 | 14..26);
    let controls = head.iter().filter(is_control).count();
    controls > 4 && controls * 50 > head.len()
}
