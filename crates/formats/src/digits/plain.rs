//! The fast path for digit grids exactly as programs write them: with single spaces, and the same
//! line end throughout.

use puzzlemill_core::grid::{Board, tile};

use super::SideOrder;
use crate::lines::Lines;

/// This many bytes are enough to hold any header line that the fast path accepts.
const HEADER_BYTES: usize = 16;

/// Reads the digit grid at the current line into `board`, consumes it and returns true. This is the
/// fast path for grids with single spaces and the same line end throughout. For any other input it
/// returns false and consumes nothing, but may have overwritten `board`.
///
/// Another header or a `0 0` must follow the grid, so that the general reader would surely end the
/// grid at the same place. Grids under 3 wide are refused, because their rows look like headers.
#[inline]
pub(crate) fn read(lines: &mut Lines, order: SideOrder, board: &mut Board) -> bool {
    lines.without_waiting(|lines| read_buffered(lines, order, board))
}

/// Does the work of [`read`], and returns true if it read a grid. It may wait for more input,
/// unless the caller has forbidden that on `lines`.
#[inline]
fn read_buffered(lines: &mut Lines, order: SideOrder, board: &mut Board) -> bool {
    let Some((first, second, start, line_end)) = header(lines.bytes(HEADER_BYTES)) else {
        return false;
    };
    let (width, height) = order.size((first, second));
    if width < 3 || height == 0 {
        return false;
    }
    let row_bytes = 2 * width - 1;
    let bytes = lines.bytes(start + height * (row_bytes + 3) + HEADER_BYTES);
    let padding = usize::from(bytes.get(start + row_bytes) == Some(&b' '));
    let stride = row_bytes + padding + line_end.len();
    let end = start + height * stride;
    if bytes.get(end..).and_then(header).is_none() {
        return false;
    }

    let text = &bytes[start..end];
    board.reset(width, height);
    let mut rows = text.chunks_exact(stride);
    let is_plain = if stride == 2 * width {
        convert(text, &mut board.cells) == Some(height) && rows.all(|row| row[row_bytes] == b'\n')
    } else {
        rows.zip(board.cells.chunks_exact_mut(width))
            .all(|(row, cells)| {
                convert(row, cells) == Some(1 - padding)
                    && row.ends_with(line_end)
                    && (padding == 0 || row[row_bytes] == b' ')
            })
    };
    if is_plain {
        lines.skip_bytes(end, 1 + height);
    }
    is_plain
}

/// Reads `text` as pairs of bytes, a digit and then a separator, and writes each digit's tile into
/// `cells`. Returns the number of separators that are not spaces, such as line ends, or `None` if a
/// cell is not a digit from 0 to 4.
#[inline(always)]
fn convert(text: &[u8], cells: &mut [u8]) -> Option<usize> {
    let mut largest = 0;
    let mut unusual = 0u32;
    for (cell, pair) in cells.iter_mut().zip(text.as_chunks::<2>().0) {
        let pair = u16::from_le_bytes(*pair);
        let digit = (pair as u8).wrapping_sub(b'0');
        largest = largest.max(digit);
        unusual += u32::from(pair >> 8 != u16::from(b' '));
        *cell = tile::from_digit(digit);
    }
    (largest <= 4).then_some(unusual as usize)
}

/// Parses a line of two numbers under 1000. Returns the two numbers, the line's length in bytes
/// with its line end, and that line end. Returns `None` for any other line.
#[inline(always)]
fn header(bytes: &[u8]) -> Option<(usize, usize, usize, &'static [u8])> {
    let number = |start: usize| {
        let digits = bytes
            .get(start..)?
            .iter()
            .take(3)
            .take_while(|byte| byte.is_ascii_digit());
        let (value, end) = digits.fold((0, start), |(value, end), digit| {
            (value * 10 + usize::from(digit - b'0'), end + 1)
        });
        (end > start).then_some((value, end))
    };
    let (first, gap) = number(0).filter(|&(_, gap)| bytes.get(gap) == Some(&b' '))?;
    let (second, end) = number(gap + 1)?;
    let line_end: &[u8] = match bytes[end..] {
        [b'\n', ..] => b"\n",
        [b'\r', b'\n', ..] => b"\r\n",
        _ => return None,
    };
    Some((first, second, end + line_end.len(), line_end))
}
