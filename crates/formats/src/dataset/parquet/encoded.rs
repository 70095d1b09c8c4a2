//! Counts what the body of a page holds, without allocating for it. Each function returns `None` if
//! the bytes do not hold what is asked for.

use parquet::basic::Encoding;

use super::thrift::varint;

/// A page's repetition or definition levels: one small number for each value, null or not.
#[derive(Clone, Copy)]
pub(super) struct PageLevels<'a> {
    bytes: &'a [u8],
    /// Whether runs alternate with bit-packed groups. Old writers packed all levels.
    has_runs: bool,
    /// The greatest level that the column can have.
    highest: u64,
}

impl<'a> PageLevels<'a> {
    /// Removes `count` repetition or definition levels, each at most `highest`, from the front of
    /// the `body` of a version 1 data page, and returns them. Their length in bytes comes from a
    /// prefix if `encoding` is `RLE`, and from `count` otherwise. Returns `None` if `body` is too
    /// short.
    pub fn of_v1(
        body: &mut &'a [u8],
        encoding: Encoding,
        highest: i16,
        count: u64,
    ) -> Option<Self> {
        let has_runs = encoding == Encoding::RLE;
        let length = match highest {
            0 => 0,
            _ if has_runs => length_prefix(body)?,
            _ => (count * bit_width(highest as u64)).div_ceil(8),
        };
        let levels = Self::of_v2(body, length, highest)?;
        Some(Self { has_runs, ..levels })
    }

    /// Removes the repetition or definition levels, each at most `highest`, from the front of the
    /// `body` of a version 2 data page, and returns them. `length` is their size in bytes, from the
    /// page's header. Returns `None` if `body` is too short.
    pub fn of_v2(body: &mut &'a [u8], length: u64, highest: i16) -> Option<Self> {
        Some(Self {
            bytes: take(body, length)?,
            has_runs: true,
            highest: highest as u64,
        })
    }

    /// Calls `visit` with each run among the first `count` levels, as the level and its number of
    /// repeats. Returns `None` if the bytes run out.
    pub fn for_each_run(mut self, count: u64, mut visit: impl FnMut(u64, u64)) -> Option<()> {
        let width = bit_width(self.highest);
        if width == 0 {
            visit(0, count);
            return Some(());
        } else if !self.has_runs {
            return unpack(self.bytes, width, count, &mut visit);
        }
        let mut left = count;
        while left > 0 {
            let header = varint(&mut self.bytes).ok()?;
            let (length, is_packed) = (header >> 1, header & 1 == 1);
            if is_packed {
                let levels = length.saturating_mul(8).min(left);
                let packed = take(&mut self.bytes, (levels * width).div_ceil(8))?;
                unpack(packed, width, levels, &mut visit)?;
                left -= levels;
            } else {
                let level = bits(take(&mut self.bytes, width.div_ceil(8))?, 0, width)?;
                visit(level, length.min(left));
                left -= length.min(left);
            }
        }
        Some(())
    }

    /// Returns how many of the first `count` definition levels stand for a value that is not null,
    /// or `None` if the bytes run out.
    pub fn count_present(self, count: u64) -> Option<u64> {
        let mut present = 0;
        self.for_each_run(count, |level, repeats| {
            present += repeats * u64::from(level == self.highest);
        })?;
        Some(present)
    }
}

/// The header of a series of integers in the encoding `DELTA_BINARY_PACKED`.
pub(super) struct Deltas<'a> {
    /// The number of integers that the header declares.
    pub count: u64,
    block_size: u64,
    miniblocks: u64,
    /// The bytes after the header.
    blocks: &'a [u8],
}

impl<'a> Deltas<'a> {
    /// Parses the header at the start of `bytes`. Returns `None` if it is cut short or malformed.
    pub fn at(mut bytes: &'a [u8]) -> Option<Self> {
        let mut number = || varint(&mut bytes).ok();
        let block_size = number()?;
        let miniblocks = number()?;
        let count = number()?;
        let _first_value = number()?;
        Some(Self {
            count,
            block_size,
            miniblocks,
            blocks: bytes,
        })
    }

    /// Returns the bytes after the series of integers, or `None` if it is malformed.
    pub fn rest(&self) -> Option<&'a [u8]> {
        let miniblock_size = self.block_size.checked_div(self.miniblocks)?;
        let mut rest = self.blocks;
        let mut left = self.count.saturating_sub(1);
        while left > 0 {
            let _least_delta = varint(&mut rest).ok()?;
            for &width in take(&mut rest, self.miniblocks)? {
                // Miniblocks after the last value have a width, but no bytes.
                if left > 0 {
                    take(&mut rest, miniblock_size.checked_mul(width.into())? / 8)?;
                }
                left = left.saturating_sub(miniblock_size);
            }
        }
        Some(rest)
    }
}

/// Returns the length in bytes of the longest among `count` strings in the encoding `PLAIN`, or
/// `None` if the bytes run out.
pub(super) fn longest_string(mut bytes: &[u8], count: u64) -> Option<u64> {
    (0..count).try_fold(0, |longest, _| {
        let length = length_prefix(&mut bytes)?;
        take(&mut bytes, length).map(|_| length.max(longest))
    })
}

/// Removes the first `length` bytes from `bytes`, and returns them. Returns `None` if `bytes` is
/// too short.
fn take<'a>(bytes: &mut &'a [u8], length: u64) -> Option<&'a [u8]> {
    bytes.split_off(..usize::try_from(length).ok()?)
}

/// Removes a little-endian length of four bytes from the front of `bytes`, and returns it. Returns
/// `None` if `bytes` is too short.
fn length_prefix(bytes: &mut &[u8]) -> Option<u64> {
    Some(u32::from_le_bytes(take(bytes, 4)?.try_into().ok()?).into())
}

/// Returns the number of bits that are needed for numbers up to `highest`.
fn bit_width(highest: u64) -> u64 {
    (u64::BITS - highest.leading_zeros()).into()
}

/// Reads `count` bit-packed repetition or definition levels of `width` bits each, and calls
/// `visit(level, 1)` for each, where 1 is the number of repeats. Returns `None` if the bytes run
/// out.
fn unpack(bytes: &[u8], width: u64, count: u64, visit: &mut impl FnMut(u64, u64)) -> Option<()> {
    (0..count).try_for_each(|index| bits(bytes, index * width, width).map(|level| visit(level, 1)))
}

/// Returns the number that is stored in the `width` bits from bit index `start` on, with its least
/// significant bit first. Returns `None` if the bytes run out.
fn bits(bytes: &[u8], start: u64, width: u64) -> Option<u64> {
    (start..start + width).rev().try_fold(0, |number, place| {
        let byte = bytes.get((place / 8) as usize)?;
        Some(number << 1 | u64::from(byte >> (place % 8) & 1))
    })
}
