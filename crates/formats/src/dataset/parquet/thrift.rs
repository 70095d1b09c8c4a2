//! Scans Thrift's compact encoding, which Parquet uses for its footer and page headers. The library
//! acts on some numbers in them before it shows them to its caller.

use std::io::{self, Read};

/// The deepest that Thrift values may nest. Parquet's own structures nest far less.
const MAX_DEPTH: usize = 64;

/// The type codes of Thrift's compact encoding.
mod kind {
    pub const STOP: u8 = 0;
    pub const TRUE: u8 = 1;
    pub const FALSE: u8 = 2;
    pub const BYTE: u8 = 3;
    pub const I16: u8 = 4;
    pub const I64: u8 = 6;
    pub const DOUBLE: u8 = 7;
    pub const BINARY: u8 = 8;
    pub const LIST: u8 = 9;
    pub const SET: u8 = 10;
    pub const MAP: u8 = 11;
    pub const STRUCT: u8 = 12;
    pub const UUID: u8 = 13;
}

/// Something that [`scan`] reports to its visitor.
pub(super) enum ThriftItem {
    Integer(i64),
    EndOfStruct,
}

/// Reads one struct, and calls `visit` with each integer and each end of a struct, and with the ids
/// of the fields that lead there.
pub(super) fn scan(from: impl Read, visit: impl FnMut(&[i64], ThriftItem)) -> io::Result<()> {
    let path = Vec::new();
    ThriftScanner { from, visit, path }.value(kind::STRUCT, 0)
}

/// Reads a number in LEB128.
pub(super) fn varint(from: &mut impl Read) -> io::Result<u64> {
    let mut number = 0;
    for shift in (0..u64::BITS).step_by(7) {
        let byte = byte(from)?;
        number |= u64::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return Ok(number);
        }
    }
    Err(io::ErrorKind::InvalidData.into())
}

fn byte(from: &mut impl Read) -> io::Result<u8> {
    let mut byte = [0];
    from.read_exact(&mut byte).map(|()| byte[0])
}

/// Walks Thrift values in a stream, and reports what it finds to a visitor.
struct ThriftScanner<R, V> {
    from: R,
    visit: V,
    /// The ids of the fields that lead to the current value.
    path: Vec<i64>,
}

impl<R: Read, V: FnMut(&[i64], ThriftItem)> ThriftScanner<R, V> {
    /// Consumes one value of this type. Every value takes at least a byte, so no count can keep
    /// this going past the end of the input.
    fn value(&mut self, kind: u8, depth: usize) -> io::Result<()> {
        match kind {
            _ if depth > MAX_DEPTH => Err(io::ErrorKind::InvalidData.into()),
            kind::TRUE | kind::FALSE | kind::BYTE => self.skip(1),
            kind::I16..=kind::I64 => {
                let number = self.signed()?;
                (self.visit)(&self.path, ThriftItem::Integer(number));
                Ok(())
            }
            kind::DOUBLE => self.skip(8),
            kind::UUID => self.skip(16),
            kind::BINARY => varint(&mut self.from).and_then(|length| self.skip(length)),
            kind::LIST | kind::SET => self.elements(depth + 1),
            kind::MAP => self.entries(depth + 1),
            kind::STRUCT => self.fields(depth + 1),
            _ => Err(io::ErrorKind::InvalidData.into()),
        }
    }

    /// Consumes the fields of a struct, and its stop byte.
    fn fields(&mut self, depth: usize) -> io::Result<()> {
        let mut id: i64 = 0;
        loop {
            let (step, kind) = self.nibbles()?;
            id = match step {
                _ if kind == kind::STOP => break,
                0 => self.signed()?,
                _ => id.saturating_add(step.into()),
            };
            // A field's type byte holds a boolean's value too.
            if kind != kind::TRUE && kind != kind::FALSE {
                self.path.push(id);
                self.value(kind, depth)?;
                self.path.pop();
            }
        }
        (self.visit)(&self.path, ThriftItem::EndOfStruct);
        Ok(())
    }

    /// Consumes a list or a set.
    fn elements(&mut self, depth: usize) -> io::Result<()> {
        let (short_count, kind) = self.nibbles()?;
        let count = match short_count {
            15 => varint(&mut self.from)?,
            _ => short_count.into(),
        };
        (0..count).try_for_each(|_| self.value(kind, depth))
    }

    /// Consumes a map.
    fn entries(&mut self, depth: usize) -> io::Result<()> {
        let count = varint(&mut self.from)?;
        if count == 0 {
            return Ok(());
        }
        let (key, value) = self.nibbles()?;
        (0..count).try_for_each(|_| {
            self.value(key, depth)?;
            self.value(value, depth)
        })
    }

    /// Returns the high and the low half of the next byte.
    fn nibbles(&mut self) -> io::Result<(u8, u8)> {
        byte(&mut self.from).map(|byte| (byte >> 4, byte & 0x0F))
    }

    /// Reads a signed integer in zigzag encoding.
    fn signed(&mut self) -> io::Result<i64> {
        let zigzag = varint(&mut self.from)?;
        Ok((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    /// Discards `count` bytes, and fails if the input has fewer.
    fn skip(&mut self, count: u64) -> io::Result<()> {
        let skipped = io::copy(&mut self.from.by_ref().take(count), &mut io::sink())?;
        if skipped < count {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(())
    }
}
