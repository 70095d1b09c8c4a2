//! Turns a file's bytes into UTF-8, by the encoding that is declared or else by a guess.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::events::Event;

use super::file::is_binary;
use super::lines::{Lines, MAX_LINE_BYTES};

pub(super) const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
/// The further bytes that are read to guess an encoding.
const SAMPLE_BYTES: u64 = 64 << 10;
/// The web domain that chardetng is told a text is from. Without this hint, it takes short Western
/// titles such as `Così` for Baltic or Central European ones.
const WESTERN_DOMAIN: &[u8] = b"fr";

/// The error for a text that is not the label of a known encoding.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a label such as utf-8, windows-1251, koi8-r or shift_jis")]
#[non_exhaustive]
pub struct BadEncoding;

/// Returns the encoding that has this label, such as `koi8-r`.
pub fn encoding_named(label: &str) -> Result<&'static Encoding, BadEncoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or(BadEncoding)
}

/// Returns the lines in UTF-8. Their encoding is the one that a byte-order mark shows, or else
/// `named`, or else the one that the file's first bytes show, or else a guess.
pub(super) fn decoded<'a>(mut lines: Lines<'a>, named: Option<&'static Encoding>) -> Lines<'a> {
    let head = lines.head();
    match named.or_else(|| foreign_encoding(head)) {
        None if is_binary(head) => lines,
        None => Lines::new(UndeclaredText {
            may_read_ahead: !lines.is_interactive(),
            raw: BufReader::new(lines.into_stream()),
            guess: None,
            decoded: VecDeque::new(),
            error: None,
        }),
        encoding => {
            let mut decoder = DecodeReaderBytesBuilder::new();
            decoder
                .encoding(encoding)
                .bom_override(true)
                .strip_bom(true);
            Lines::new(decoder.build(lines.into_stream()))
        }
    }
}

/// Returns bytes from [`decoded`] lines as text. Any that are not UTF-8 become U+FFFD.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // `from_utf8` is several times faster on valid text.
    std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// Returns the encoding other than UTF-8 that a file's first bytes show. A file that claims UTF-8
/// needs no decoder, and may have been joined with one that is not UTF-8.
fn foreign_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let marked = Encoding::for_bom(head).map(|(encoding, _)| encoding);
    marked
        .or_else(|| declared_in_xml(head))
        .or_else(|| unmarked_utf16(head))
        .filter(|&found| found != UTF_8)
}

fn declared_in_xml(head: &[u8]) -> Option<&'static Encoding> {
    let xml = head.starts_with(b"<?xml").then_some(head)?;
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_reader(xml).read_event() else {
        return None;
    };
    let label = declaration.encoding()?.ok()?;
    // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
}

/// Recognizes UTF-16, which chardetng does not know, by four Latin characters near its start.
fn unmarked_utf16(head: &[u8]) -> Option<&'static Encoding> {
    let mut groups = head.as_chunks::<8>().0.iter().take(16);
    groups.find_map(|group| match group.map(|byte| byte.min(1)) {
        [1, 0, 1, 0, 1, 0, 1, 0] => Some(UTF_16LE),
        [0, 1, 0, 1, 0, 1, 0, 1] => Some(UTF_16BE),
        _ => None,
    })
}

/// A reader that passes on the lines that are UTF-8, and decodes the others as chardetng guesses.
/// So a damaged byte affects only its own line.
struct UndeclaredText<R> {
    raw: BufReader<R>,
    may_read_ahead: bool,
    guess: Option<&'static Encoding>,
    decoded: VecDeque<u8>,
    /// An error that comes after the text in `decoded`.
    error: Option<io::Error>,
}

impl<R: Read> UndeclaredText<R> {
    /// Reads on until `block` is enough for a guess, and ends with a whole character.
    fn complete(&mut self, block: &mut Vec<u8>) -> io::Result<()> {
        if self.guess.is_none() && self.may_read_ahead {
            (&mut self.raw).take(SAMPLE_BYTES).read_to_end(block)?;
        }
        let mut rest = (&mut self.raw).bytes().take(MAX_LINE_BYTES);
        while !block.last().is_some_and(u8::is_ascii)
            && let Some(byte) = rest.next()
        {
            block.push(byte?);
        }
        Ok(())
    }

    fn decode(&mut self, block: &[u8]) {
        let lines = block.split_inclusive(|byte| b"\r\n".contains(byte));
        let is_foreign = |line: &&[u8]| str::from_utf8(line).is_err();
        for line in lines.clone() {
            let guess = || guess_encoding(lines.clone().filter(is_foreign));
            let encoding = match is_foreign(&line) {
                true => self.guess.get_or_insert_with(guess),
                false => UTF_8,
            };
            let (text, _) = encoding.decode_without_bom_handling(line);
            self.decoded.extend(text.as_bytes());
        }
    }
}

impl<R: Read> Read for UndeclaredText<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.decoded.is_empty() {
            let count = self.error.take().map_or_else(|| self.raw.read(into), Err)?;
            if Encoding::utf8_valid_up_to(&into[..count]) == count {
                return Ok(count);
            }
            let mut block = into[..count].to_vec();
            self.error = self.complete(&mut block).err();
            self.decode(&block);
        }
        self.decoded.read(into)
    }
}

fn guess_encoding<'a>(lines: impl Iterator<Item = &'a [u8]>) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in lines {
        detector.feed(line, false);
    }
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Deny)
}
