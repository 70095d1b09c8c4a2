//! A stream as lines with lookahead, whatever its line ends and encoding.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

pub(super) const MAX_LINE_BYTES: usize = 64 << 20;
/// Readers see the end of the file when they look further ahead than this.
const MAX_LOOKAHEAD: usize = 20_000;
const READ_BYTES: usize = 128 << 10;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Strict UTF-8, or else Windows-1252.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    std::str::from_utf8(bytes).map_or_else(
        |_| WINDOWS_1252.decode_without_bom_handling(bytes).0,
        Cow::Borrowed,
    )
}

/// The encoding that a file's first bytes declare or betray, if lines cannot be decoded by
/// [`decode`].
pub(super) fn foreign_encoding(head: &[u8]) -> Option<&'static Encoding> {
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

pub(super) struct Lines<'a> {
    source: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// The end of what has been read into the buffer, and of what has been split into lines.
    filled: usize,
    split: usize,
    ahead: VecDeque<Range<usize>>,
    consumed: u64,
    at_end: bool,
    /// Why reading ended early.
    pub error: Option<io::Error>,
}

impl<'a> Lines<'a> {
    pub fn new(source: impl Read + 'a) -> Self {
        let buffer = Vec::new();
        let ahead = VecDeque::new();
        Self {
            source: Box::new(source),
            buffer,
            filled: 0,
            split: 0,
            ahead,
            consumed: 0,
            at_end: false,
            error: None,
        }
    }

    /// For a stream that begins after so many lines of its file.
    pub fn after(mut self, lines: u64) -> Self {
        self.consumed = lines;
        self
    }

    /// The bytes that are left, as a stream. No line may have been looked at.
    pub fn into_stream(mut self) -> impl Read + 'a {
        struct Failing(Option<io::Error>);
        impl Read for Failing {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                self.0.take().map_or(Ok(0), Err)
            }
        }
        self.buffer.truncate(self.filled);
        io::Cursor::new(self.buffer)
            .chain(Failing(self.error))
            .chain(self.source)
    }

    pub fn transcoded_from(self, encoding: &'static Encoding) -> Self {
        Self::new(
            DecodeReaderBytesBuilder::new()
                .encoding(Some(encoding))
                .strip_bom(true)
                .build(self.into_stream()),
        )
    }

    /// The bytes from the current line on: at least `wanted`, unless the stream ends first.
    #[inline]
    pub fn bytes(&mut self, wanted: usize) -> &[u8] {
        while self.filled - self.start() < wanted && self.refill() {}
        &self.buffer[self.start()..self.filled]
    }

    /// Consumes whole lines that the caller has read through [`bytes`](Self::bytes).
    #[inline]
    pub fn skip_bytes(&mut self, bytes: usize, lines: usize) {
        self.split = self.start() + bytes;
        self.ahead.clear();
        self.consumed += lines as u64;
    }

    #[inline]
    fn start(&self) -> usize {
        self.ahead.front().map_or(self.split, |line| line.start)
    }

    /// The number, from 1, of the line this far ahead.
    #[inline]
    pub fn number(&self, index: usize) -> u64 {
        self.consumed + index as u64 + 1
    }

    /// The line this far ahead, without its end.
    #[inline]
    pub fn get(&mut self, index: usize) -> Option<&[u8]> {
        while self.ahead.len() <= index {
            if index > MAX_LOOKAHEAD || !self.split_line() {
                return None;
            }
        }
        // Files joined with `cat` have byte-order marks in the middle, and DOS ends a file with
        // Ctrl-Z.
        let line = &self.buffer[self.ahead[index].clone()];
        let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
        Some(line.strip_suffix(b"\x1A").unwrap_or(line))
    }

    /// Consumes lines that have been looked at.
    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.ahead.drain(..count);
        self.consumed += count as u64;
    }

    fn split_line(&mut self) -> bool {
        let mut searched = 0;
        loop {
            let rest = &self.buffer[self.split..self.filled];
            let found = memchr::memchr2(b'\n', b'\r', &rest[searched..]).map(|at| searched + at);
            searched = found.unwrap_or(rest.len());
            if searched > MAX_LINE_BYTES {
                let message = format!(
                    "line {} is longer than 64 MiB",
                    self.number(self.ahead.len())
                );
                self.error = Some(io::Error::other(message));
                self.at_end = true;
                self.filled = self.split;
                return false;
            }
            let line_end = match rest[searched..] {
                [b'\r', b'\n', ..] => 2,
                [b'\n', ..] | [b'\r', _, ..] => 1,
                _ if !self.at_end => {
                    self.refill();
                    continue;
                }
                [_, ..] => 1,
                // A line that an error has cut short is not to be trusted.
                [] if searched == 0 || self.error.is_some() => return false,
                [] => 0,
            };
            self.ahead.push_back(self.split..self.split + searched);
            self.split += searched + line_end;
            return true;
        }
    }

    #[cold]
    fn refill(&mut self) -> bool {
        if self.at_end {
            return false;
        }
        if self.filled == self.buffer.len() {
            let start = self.start();
            self.buffer.copy_within(start..self.filled, 0);
            self.ahead
                .iter_mut()
                .for_each(|line| *line = line.start - start..line.end - start);
            self.filled -= start;
            self.split -= start;
            // The buffer starts small, since most files are.
            let room = (self.buffer.len() * 4)
                .clamp(2048, READ_BYTES)
                .max(self.filled / 4);
            self.buffer
                .resize(self.buffer.len().max(self.filled + room), 0);
        }
        match self.source.read(&mut self.buffer[self.filled..]) {
            Ok(0) => self.at_end = true,
            Ok(count) => self.filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => (self.error, self.at_end) = (Some(error), true),
        }
        !self.at_end
    }
}

/// The lines as UTF-8 with `\n` ends, one at a time, for parsers from other crates.
pub(super) struct Utf8Stream<'s, 'a> {
    lines: &'s mut Lines<'a>,
    line: Vec<u8>,
    taken: usize,
    /// Bytes handed out since the parser last finished an item.
    item_bytes: usize,
}

impl<'s, 'a> Utf8Stream<'s, 'a> {
    pub fn new(lines: &'s mut Lines<'a>) -> Self {
        Self {
            lines,
            line: Vec::new(),
            taken: 0,
            item_bytes: 0,
        }
    }

    /// The number of the line that is being read.
    pub fn line(&self) -> u64 {
        self.lines.consumed
    }

    /// Says that the parser has let go of what it read. A quote that never closes would otherwise
    /// hold the whole file.
    pub fn finish_item(&mut self) {
        self.item_bytes = 0;
    }
}

impl BufRead for Utf8Stream<'_, '_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.item_bytes > 2 * MAX_LINE_BYTES {
            return Err(io::Error::other("a quote or tag is never closed"));
        }
        if self.taken == self.line.len()
            && let Some(line) = self.lines.get(0)
        {
            self.line.clear();
            self.line.extend_from_slice(decode(line).as_bytes());
            self.line.push(b'\n');
            self.taken = 0;
            self.lines.advance(1);
        }
        Ok(&self.line[self.taken..])
    }

    fn consume(&mut self, amount: usize) {
        self.taken += amount;
        self.item_bytes += amount;
    }
}

impl Read for Utf8Stream<'_, '_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(into)?;
        self.consume(count);
        Ok(count)
    }
}
