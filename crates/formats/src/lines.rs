//! Splits a stream into lines with lookahead, whatever its line ends.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::ops::Range;

use super::encoding::BYTE_ORDER_MARK;

/// A line of more bytes than this ends the reading with an error.
pub(super) const MAX_LINE_BYTES: usize = 64 << 20;
/// Readers see the end of the file when they look more than this many bytes ahead.
const MAX_LOOKAHEAD_BYTES: usize = 64 << 20;
/// The free space that the buffer grows to for each read, unless a long line needs more.
const READ_BYTES: usize = 128 << 10;
/// The number of bytes at the start of a file that are used to detect its format.
pub(super) const HEAD_BYTES: usize = 8 << 10;

/// A buffered reader of lines that can look ahead. Lines are addressed by an index, where 0 is the
/// current line, the first that has not been consumed.
pub(super) struct Lines<'a> {
    source: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// The end of the bytes that have been read into the buffer.
    filled: usize,
    /// The end of the bytes in the buffer that have been split into lines.
    split: usize,
    /// The buffer ranges of the lines that have been split and not yet consumed.
    ahead: VecDeque<Range<usize>>,
    /// The number of lines that have been consumed.
    consumed: u64,
    /// The number of bytes that have been dropped from the front of the buffer.
    dropped: u64,
    /// Whether the source has ended or failed.
    at_end: bool,
    /// Whether the sender may be waiting for an answer to what it has sent.
    is_interactive: bool,
    /// Whether a read from the source is allowed. If not, the stream seems to end with what has
    /// arrived.
    may_wait: bool,
    /// The error that ended the reading early, if there was one.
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
            dropped: 0,
            at_end: false,
            is_interactive: false,
            may_wait: true,
            error: None,
        }
    }

    /// Sets whether the stream is interactive: whether the program that writes to it may wait for
    /// the answer to one board before it sends the next.
    pub fn with_interactive(self, is_interactive: bool) -> Self {
        Self {
            is_interactive,
            ..self
        }
    }

    /// Returns true if the program that writes to the stream may be waiting for the answer to a
    /// board. Readers must then not look past the end of a valid board, since that could block
    /// forever.
    #[inline]
    pub fn is_interactive(&self) -> bool {
        self.is_interactive
    }

    /// Runs `look`. On an interactive stream, it sees only the bytes that have already arrived.
    #[inline]
    pub fn without_waiting<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.may_wait, !self.is_interactive);
        let seen = look(self);
        self.may_wait = before;
        seen
    }

    /// Returns the first [`HEAD_BYTES`] bytes of the stream, or all of a shorter one. Call it
    /// before any line is consumed. An interactive stream stops waiting for more once a whole line
    /// has arrived, unless the bytes have a `<` and so may be XML.
    pub fn head(&mut self) -> &[u8] {
        let is_enough = |head: &[u8]| head.contains(&b'\n') && !head.contains(&b'<');
        while self.filled < HEAD_BYTES
            && !(self.is_interactive && is_enough(&self.buffer[..self.filled]))
            && self.refill()
        {}
        &self.buffer[..self.filled.min(HEAD_BYTES)]
    }

    /// Returns a reader of the remaining bytes, from the current line on.
    pub fn into_stream(mut self) -> impl Read + 'a {
        /// A reader that returns its error once, if it has one, and is otherwise empty.
        struct FailingReader(Option<io::Error>);
        impl Read for FailingReader {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                self.0.take().map_or(Ok(0), Err)
            }
        }
        self.buffer.truncate(self.filled);
        let start = self.start();
        let mut buffered = io::Cursor::new(self.buffer);
        buffered.set_position(start as u64);
        buffered.chain(FailingReader(self.error)).chain(self.source)
    }

    /// Returns the buffered bytes from the current line on. There are at least `wanted` of them,
    /// unless the stream ends first or waiting for input is forbidden.
    #[inline]
    pub fn bytes(&mut self, wanted: usize) -> &[u8] {
        while self.filled - self.start() < wanted && self.refill() {}
        &self.buffer[self.start()..self.filled]
    }

    /// Consumes this many `bytes`, which make up this many whole `lines`, after the caller has read
    /// them through [`bytes`](Self::bytes).
    #[inline]
    pub fn skip_bytes(&mut self, bytes: usize, lines: usize) {
        self.split = self.start() + bytes;
        self.ahead.clear();
        self.consumed += lines as u64;
    }

    /// Returns the position of the current line in the buffer.
    #[inline]
    fn start(&self) -> usize {
        self.ahead.front().map_or(self.split, |line| line.start)
    }

    /// Returns the number of bytes that have been consumed.
    #[inline]
    pub fn offset(&self) -> u64 {
        self.dropped + self.start() as u64
    }

    /// Returns the line number, counted from 1, of the line `index` lines ahead.
    #[inline]
    pub fn number(&self, index: usize) -> u64 {
        self.consumed + index as u64 + 1
    }

    /// Returns the line `index` lines ahead without its line end, or `None` past the end.
    #[inline]
    pub fn get(&mut self, index: usize) -> Option<&[u8]> {
        (self.look_ahead(index + 1) > index).then(|| self.text(&self.ahead[index]))
    }

    /// Reads ahead until `count` lines, from the current one on, are available to
    /// [`seen`](Self::seen). Returns how many of those `count` lines are available.
    #[inline]
    pub fn look_ahead(&mut self, count: usize) -> usize {
        while self.ahead.len() < count {
            let held = self.split - self.start() + self.ahead.len() * size_of::<Range<usize>>();
            if held > MAX_LOOKAHEAD_BYTES || !self.split_line() {
                return self.ahead.len();
            }
        }
        count
    }

    /// Returns the lines at these indices, which must have been looked at already.
    #[inline]
    pub fn seen(
        &self,
        indices: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = &[u8]> + ExactSizeIterator {
        self.ahead.range(indices).map(|bytes| self.text(bytes))
    }

    /// Returns the line in this range of the buffer, without a byte-order mark or a Ctrl-Z. Files
    /// joined with `cat` have such marks in the middle, and DOS ends a file with Ctrl-Z.
    #[inline]
    fn text(&self, bytes: &Range<usize>) -> &[u8] {
        let line = &self.buffer[bytes.clone()];
        let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
        line.strip_suffix(b"\x1A").unwrap_or(line)
    }

    /// Consumes `count` lines, or all that are left.
    #[inline]
    pub fn advance(&mut self, count: usize) {
        let count = self.look_ahead(count);
        self.ahead.drain(..count);
        self.consumed += count as u64;
    }

    /// Adds the next line to the lookahead. Returns false if there is none to be had.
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
                _ if !self.at_end && !self.may_wait => return false,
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

    /// Reads from the source into the buffer once. Returns false if the source has ended or failed.
    /// Also returns false, without reading, while waiting for input is forbidden.
    #[cold]
    fn refill(&mut self) -> bool {
        if self.at_end || !self.may_wait {
            return false;
        }
        if self.filled == self.buffer.len() {
            let start = self.start();
            self.buffer.copy_within(start..self.filled, 0);
            self.ahead
                .iter_mut()
                .for_each(|line| *line = line.start - start..line.end - start);
            self.dropped += start as u64;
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
