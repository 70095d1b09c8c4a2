//! Detects text encodings, and decodes bytes to UTF-8.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::lines::Lines;

pub(super) const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// The error for a text that is not the label of a known encoding.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a label such as utf-8, windows-1251, koi8-r or shift_jis")]
#[non_exhaustive]
pub struct BadEncoding;

/// Returns the encoding that has this label, such as `koi8-r`.
pub fn encoding_named(label: &str) -> Result<&'static Encoding, BadEncoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or(BadEncoding)
}

/// Returns the lines transcoded to UTF-8. The source encoding is the one that a byte-order mark
/// shows, or else `named`, or else one that is detected from the file's first bytes. If none of
/// these calls for transcoding, the lines are returned unchanged.
pub(super) fn decoded<'a>(mut lines: Lines<'a>, named: Option<&'static Encoding>) -> Lines<'a> {
    let Some(encoding) = named.or_else(|| foreign_encoding(lines.head())) else {
        return lines;
    };
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder
        .encoding(Some(encoding))
        .bom_override(true)
        .strip_bom(true);
    Lines::new(decoder.build(lines.into_stream()))
}

/// Decodes bytes as UTF-8 if they are valid UTF-8, and as Windows-1252 otherwise.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    std::str::from_utf8(bytes).map_or_else(
        |_| WINDOWS_1252.decode_without_bom_handling(bytes).0,
        Cow::Borrowed,
    )
}

/// Returns the encoding that a file's first bytes show, by a byte-order mark, an XML declaration or
/// the zero bytes of UTF-16. Returns `None` if they show UTF-8 or no encoding at all, since
/// [`decode`] is enough for such a file.
fn foreign_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let declared = || {
        let declaration = head
            .strip_prefix(b"<?xml")?
            .split(|&byte| byte == b'>')
            .next()?;
        let value = &declaration[memchr::memmem::find(declaration, b"encoding")?..];
        // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
        Encoding::for_label(value.split(|byte| b"\"'".contains(byte)).nth(1)?)
            .filter(|label| label.is_ascii_compatible())
    };
    let unmarked_utf16 = |encoding, text: usize| {
        let is_ascii_unit = |unit: &[u8]| unit[text] != 0 && unit[1 - text] == 0;
        let units = head.chunks_exact(2).take(64);
        (units.len() >= 4
            && units.clone().filter(|unit| is_ascii_unit(unit)).count() * 10 >= units.len() * 9)
            .then_some(encoding)
    };
    let marked = Encoding::for_bom(head).map(|(encoding, _)| encoding);
    marked
        .or_else(declared)
        .or_else(|| unmarked_utf16(UTF_16LE, 0))
        .or_else(|| unmarked_utf16(UTF_16BE, 1))
        .filter(|&found| found != UTF_8)
}
