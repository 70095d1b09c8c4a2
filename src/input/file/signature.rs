//! Files that their first bytes show to be no text.

pub(super) const WORKBOOK: &str = "a workbook holds no levels: save the sheet as CSV";
const OTHER_ARCHIVE: &str = "a tar file or another kind of archive: unpack it first";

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
    (
        b"\x93NUMPY",
        Signature::Refused("a numpy array: write its tolist() as JSON, and name the --legend"),
    ),
    (b"PAR1\x15", Signature::Parquet),
];

impl Signature {
    pub fn of(head: &[u8]) -> Option<Self> {
        let is_tar = head.get(257..262) == Some(b"ustar") && head[..257].contains(&0);
        let known = SIGNATURES.iter().find(|(start, _)| head.starts_with(start));
        let tar = is_tar.then_some(Self::Refused(OTHER_ARCHIVE));
        known.map(|&(_, signature)| signature).or(tar)
    }
}

/// A stray control character does not make a pack binary; dozens do.
pub(super) fn is_binary(head: &[u8]) -> bool {
    let is_control = |byte: &&u8| matches!(byte, ..9 | 14..26);
    let controls = head.iter().filter(is_control).count();
    controls > 4 && controls * 50 > head.len()
}
