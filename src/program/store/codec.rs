//! The encoding of numbers and byte strings in a run folder: LEB128, and a length before each
//! string.

/// Appends encoded values to a buffer.
pub(super) trait Encode {
    /// Appends a number as LEB128.
    fn number(&mut self, value: u64);
    /// Appends the length of `bytes` as a LEB128 number, and then the bytes.
    fn bytes(&mut self, bytes: &[u8]);
    /// Appends what `body` writes, after its length in four bytes, so that a reader can skip it.
    fn sized(&mut self, body: impl FnOnce(&mut Self));

    /// Appends the number 0 for `None`, and otherwise one more than the value.
    #[inline(always)]
    fn optional(&mut self, value: Option<impl Into<u64>>) {
        self.number(value.map_or(0, |value| value.into() + 1));
    }
}

impl Encode for Vec<u8> {
    #[inline(always)]
    fn number(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.push(value as u8);
    }

    #[inline(always)]
    fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.extend_from_slice(bytes);
    }

    #[inline(always)]
    fn sized(&mut self, body: impl FnOnce(&mut Self)) {
        let start = self.len() + 4;
        self.extend_from_slice(&[0; 4]);
        body(self);
        let length = (self.len() - start) as u32;
        self[start - 4..start].copy_from_slice(&length.to_le_bytes());
    }
}

/// Reads values that [`Encode`] has written from the front of a slice. Every method returns `None`
/// if the bytes run out or are malformed.
pub(super) struct Decoder<'a>(pub &'a [u8]);

impl<'a> Decoder<'a> {
    #[inline(always)]
    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    /// Reads the next `length` bytes.
    #[inline(always)]
    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    /// Reads the next `N` bytes.
    #[inline(always)]
    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    /// Reads a LEB128 number, which must fit into `T`.
    #[inline(always)]
    pub fn number<T: TryFrom<u64>>(&mut self) -> Option<T> {
        let mut value = 0;
        let mut shift = 0;
        loop {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7F).checked_shl(shift)?;
            if byte < 0x80 {
                return value.try_into().ok();
            }
            shift += 7;
        }
    }

    /// Reads a number that may be absent, in which case it returns `Some(None)`. `None` means
    /// malformed bytes.
    #[inline(always)]
    pub fn optional<T: TryFrom<u64>>(&mut self) -> Option<Option<T>> {
        match self.number::<u64>()? {
            0 => Some(None),
            number => T::try_from(number - 1).ok().map(Some),
        }
    }

    /// Reads a byte string: its length as a LEB128 number, and then that many bytes.
    #[inline(always)]
    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?;
        self.take(length)
    }

    /// Reads a string: its length in bytes as a LEB128 number, and then that many bytes of UTF-8.
    #[inline(always)]
    pub fn text(&mut self) -> Option<&'a str> {
        self.bytes().and_then(|bytes| {
            if bytes.is_empty() {
                Some("")
            } else {
                std::str::from_utf8(bytes).ok()
            }
        })
    }

    /// Reads a length of four bytes, and then that many bytes.
    #[inline(always)]
    pub fn sized(&mut self) -> Option<&'a [u8]> {
        let length = u32::from_le_bytes(self.array()?);
        self.take(length as usize)
    }
}
