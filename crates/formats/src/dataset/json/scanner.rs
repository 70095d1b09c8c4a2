//! Scans JSON as a stream, and as Python writes it: with `NaN`, lone surrogates, integers of any
//! size, and the single quotes of `repr`. No streaming library accepts those.

use std::io::BufRead;

use crate::encoding::decode;

/// The deepest that arrays and objects may nest.
const MAX_DEPTH: usize = 128;
/// The most bytes that may be scanned from the end of one record to the end of the next.
const MAX_RECORD_BYTES: usize = 64 << 20;

/// The reason why scanning JSON ended early.
pub(super) enum JsonError {
    /// The JSON is malformed. The text says what was expected instead, such as "a colon".
    Syntax(&'static str),
    /// The input ended within a value.
    CutShort,
    /// A record is too long, or nests too deep.
    TooLarge,
    Unreadable(std::io::Error),
    /// A callback has asked for the scanning to stop. The JSON itself is not at fault.
    Stopped,
}

impl std::fmt::Display for JsonError {
    fn fmt(&self, into: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Syntax(expected) => write!(into, "expected {expected} in the JSON"),
            Self::CutShort | Self::Stopped => write!(into, "the JSON is cut short"),
            Self::TooLarge => write!(
                into,
                "a JSON record is over {} MiB, or over {MAX_DEPTH} deep",
                MAX_RECORD_BYTES >> 20
            ),
            Self::Unreadable(error) => error.fmt(into),
        }
    }
}

/// The result of scanning JSON.
pub(super) type Result<T> = std::result::Result<T, JsonError>;

/// The type of a JSON value, as its first byte shows it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ValueKind {
    Object,
    Array,
    String,
    /// A number, `null` or the like.
    Word,
}

/// A lenient streaming JSON parser, from which the caller pulls one value at a time.
pub(super) struct JsonScanner<R> {
    source: R,
    /// The current line number.
    pub line: u64,
    /// The number of arrays and objects that are open.
    depth: usize,
    /// Roughly the number of bytes scanned since the last record ended.
    record_bytes: usize,
}

impl<R: BufRead> JsonScanner<R> {
    /// Creates a scanner of `source`, whose first line has the number `line` in its file.
    pub fn new(source: R, line: u64) -> Self {
        Self {
            source,
            line,
            depth: 0,
            record_bytes: 0,
        }
    }

    /// Marks the end of a record, so that the size limit starts afresh.
    pub fn end_record(&mut self) {
        self.record_bytes = 0;
    }

    /// Consumes the bytes before the first that `find` locates, and passes them to `keep`. Returns
    /// that byte without consuming it, or `None` at the end of the input.
    #[inline]
    fn take_until(
        &mut self,
        find: impl Fn(&[u8]) -> Option<usize>,
        mut keep: impl FnMut(&[u8]),
    ) -> Result<Option<u8>> {
        loop {
            let bytes = self.source.fill_buf().map_err(JsonError::Unreadable)?;
            let length = find(bytes).unwrap_or(bytes.len());
            let found = bytes.get(length).copied();
            keep(&bytes[..length]);
            self.source.consume(length);
            self.record_bytes += length + 1;
            if self.record_bytes > MAX_RECORD_BYTES {
                return Err(JsonError::TooLarge);
            } else if found.is_some() || length == 0 {
                return Ok(found);
            }
        }
    }

    /// Skips white space, and returns the next byte without consuming it. Returns `None` at the end
    /// of the input.
    #[inline]
    pub fn peek(&mut self) -> Result<Option<u8>> {
        let mut line_ends = 0;
        let symbol = self.take_until(
            |bytes| bytes.iter().position(|byte| !byte.is_ascii_whitespace()),
            |spaces| line_ends += spaces.iter().filter(|&&byte| byte == b'\n').count(),
        );
        self.line += line_ends as u64;
        symbol
    }

    pub fn skip_line(&mut self) -> Result<()> {
        self.take_until(|bytes| memchr::memchr(b'\n', bytes), |_| {})
            .map(drop)
    }

    /// Returns the type of the next value, without consuming it.
    #[inline]
    pub fn kind(&mut self) -> Result<ValueKind> {
        Ok(match self.peek()?.ok_or(JsonError::CutShort)? {
            b'{' => ValueKind::Object,
            b'[' => ValueKind::Array,
            b'"' | b'\'' => ValueKind::String,
            _ => ValueKind::Word,
        })
    }

    /// Consumes the next byte after white space if it is `symbol`, and returns true if it was.
    pub fn eat(&mut self, symbol: u8) -> Result<bool> {
        let is_there = self.peek()?.ok_or(JsonError::CutShort)? == symbol;
        self.source.consume(is_there.into());
        Ok(is_there)
    }

    /// Consumes the next array, calling `item` at each of its items. The callback must consume the
    /// item.
    pub fn items(&mut self, item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.sequence(b']', item)
    }

    /// Consumes the next object, calling `value` with each key. The callback must consume the key's
    /// value.
    pub fn members(&mut self, mut value: impl FnMut(&mut Self, &str) -> Result<()>) -> Result<()> {
        let mut raw_key = Vec::with_capacity(64);
        self.sequence(b'}', |scanner| {
            if scanner.kind()? != ValueKind::String {
                return Err(JsonError::Syntax("a key in quotes"));
            }
            raw_key.clear();
            scanner.raw_scalar(|bytes| raw_key.extend_from_slice(bytes))?;
            let mut key = decode(&raw_key);
            if raw_key.contains(&b'\\') {
                key = unescaped(&key).into();
            }
            if !scanner.eat(b':')? {
                return Err(JsonError::Syntax("a colon"));
            }
            value(scanner, &key)
        })
    }

    /// Consumes an opening bracket and the comma-separated items up to the closing bracket `end`.
    fn sequence(&mut self, end: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.source.consume(1);
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(JsonError::TooLarge);
        }
        while !self.eat(end)? {
            item(self)?;
            if !self.eat(b',')? && self.peek()? != Some(end) {
                return Err(JsonError::Syntax("a comma or a closing bracket"));
            }
        }
        self.depth -= 1;
        Ok(())
    }

    /// Consumes and returns the next string, unescaped, or the next number or keyword as it is
    /// written.
    pub fn scalar(&mut self) -> Result<String> {
        let mut raw = Vec::with_capacity(256);
        self.raw_scalar(|bytes| raw.extend_from_slice(bytes))?;
        let text = String::from_utf8(raw).unwrap_or_else(|error| decode(error.as_bytes()).into());
        Ok(if text.contains('\\') {
            unescaped(&text)
        } else {
            text
        })
    }

    /// Consumes the next string, number or keyword, and passes its bytes to `keep` in one or more
    /// pieces. A string's quotes are left out, and only `\n` is unescaped, since most boards have
    /// no other escape.
    fn raw_scalar(&mut self, mut keep: impl FnMut(&[u8])) -> Result<()> {
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        let quote = match self.peek()?.ok_or(JsonError::CutShort)? {
            quote @ (b'"' | b'\'') => quote,
            first if is_in_word(&first) => {
                let end = |bytes: &[u8]| bytes.iter().position(|byte| !is_in_word(byte));
                return self.take_until(end, keep).map(drop);
            }
            _ => return Err(JsonError::Syntax("a value")),
        };
        self.source.consume(1);
        loop {
            let end = |bytes: &[u8]| memchr::memchr3(quote, b'\\', b'\n', bytes);
            let symbol = self
                .take_until(end, &mut keep)?
                .ok_or(JsonError::CutShort)?;
            if symbol == b'\n' {
                return Err(JsonError::Syntax("a closing quote"));
            }
            self.source.consume(1);
            if symbol == quote {
                return Ok(());
            }
            let escaped = self.take_until(|_| Some(0), |_| {})?;
            match escaped.ok_or(JsonError::CutShort)? {
                b'n' => keep(b"\n"),
                other => keep(&[b'\\', other]),
            }
            self.source.consume(1);
        }
    }

    /// Consumes the next value, and discards it.
    pub fn skip(&mut self) -> Result<()> {
        match self.kind()? {
            ValueKind::Object => self.members(|scanner, _| scanner.skip()),
            ValueKind::Array => self.items(Self::skip),
            ValueKind::String | ValueKind::Word => self.raw_scalar(|_| {}),
        }
    }
}

/// Returns the text with its JSON escapes resolved. An invalid escape becomes the replacement
/// character.
fn unescaped(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = memchr::memchr(b'\\', rest.as_bytes()) {
        plain += &rest[..at];
        let (symbol, length) = escaped(&rest[at..]).unwrap_or((char::REPLACEMENT_CHARACTER, 1));
        plain.push(symbol);
        rest = &rest[at + length..];
    }
    plain + rest
}

/// Returns the character that the escape at the start of `text` stands for, and the escape's length
/// in bytes. Returns `None` if the escape is invalid.
fn escaped(text: &str) -> Option<(char, usize)> {
    const UNIT: usize = "\\u0000".len();
    let symbol = match text.as_bytes().get(1)? {
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'b' => '\x08',
        b'f' => '\x0C',
        &symbol @ (b'"' | b'\'' | b'\\' | b'/') => symbol.into(),
        _ => {
            let unit = |start| {
                let digits = text.get(start..start + UNIT)?.strip_prefix("\\u")?;
                u16::from_str_radix(digits, 16).ok()
            };
            let decoded = char::decode_utf16([0, UNIT].into_iter().map_while(unit)).next()?;
            let symbol = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((symbol, UNIT * symbol.len_utf16()));
        }
    };
    Some((symbol, 2))
}
