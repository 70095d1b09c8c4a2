//! Tells the rows of a board from the text around it. That is hard because text holds `#` too, and
//! rows hold stray characters.

use puzzlemill_core::grid::{MAX_SIDE, tile};

use super::{NO_TILE, all_flags, is_run_length_symbol, tidied, tile_of};

/// A board must have a line that is certainly a row among this many first lines. Without the limit,
/// a long run of lines that only resemble rows would take quadratic time.
const MAX_LINES_BEFORE_FIRST_ROW: usize = 16;

/// How much a line looks like an XSB row, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LineShape {
    Blank,
    Text,
    /// The line has no wall, or walls among other text. It is a row only if it stands between rows.
    Filler,
    /// The line has a stray character or two, or pieces without a wall. It is a row if it touches
    /// one.
    Damaged,
    Row,
}

/// Whether a level has come before a block of rows in its file. If so, the block is more readily
/// taken for a level.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placement {
    /// The file has had a level, so even a block of walls alone is taken for one.
    AfterLevels,
    /// No earlier level is known, so the block has to show by itself that it is one.
    Alone,
}

/// Returns true if a line is an XSB row by itself, whatever its neighbours are.
pub(crate) fn is_clean_row(line: &[u8]) -> bool {
    shape(line) == LineShape::Row
}

/// Returns true for a numbered heading such as `#1`, `## 2` or `#3b`.
fn is_heading(text: &[u8]) -> bool {
    let Some(name) = text.strip_prefix(b"##").or(text.strip_prefix(b"#")) else {
        return false;
    };
    let name = name.strip_prefix(b" ").unwrap_or(name);
    name.first().is_some_and(u8::is_ascii_digit)
        && name.last().is_some_and(u8::is_ascii_alphanumeric)
        && name
            .iter()
            .all(|symbol| symbol.is_ascii_alphanumeric() || b"-.".contains(symbol))
}

/// Returns how much a line looks like an XSB row.
#[inline]
pub(super) fn shape(line: &[u8]) -> LineShape {
    if is_plain_row(line) {
        LineShape::Row
    } else {
        shape_of_unusual_line(&tidied(line))
    }
}

/// Returns true if a line has only XSB characters, and at least one wall.
#[inline]
fn is_plain_row(line: &[u8]) -> bool {
    let flags = all_flags(line);
    flags != NO_TILE && flags & tile::WALL != 0
}

/// Returns how much a line looks like an XSB row, given that it lacks a wall or has other
/// characters.
fn shape_of_unusual_line(line: &[u8]) -> LineShape {
    let count = |wanted: fn(u8) -> bool| line.iter().filter(|&&glyph| wanted(glyph)).count();
    let has_frame = line.iter().any(|glyph| matches!(glyph, b'#' | b'*'));
    if !has_frame
        && line
            .first()
            .is_some_and(|&first| tile_of(first).is_none() && !is_run_length_symbol(first))
    {
        return LineShape::Text;
    }
    let foreign = count(|glyph| tile_of(glyph).is_none());
    if foreign == 0 {
        return match line {
            [] => LineShape::Blank,
            _ if has_frame => LineShape::Row,
            // Boxes on goals can stand in for walls.
            _ if matches!(line.trim_ascii(), [b'B', _, .., b'B']) => LineShape::Damaged,
            _ if line.iter().any(|glyph| b"$@".contains(glyph)) => LineShape::Damaged,
            // A title such as `B` has only board characters too.
            _ if line.iter().all(u8::is_ascii_alphabetic) => LineShape::Text,
            _ => LineShape::Filler,
        };
    }
    let text = line.trim_ascii();
    if text.starts_with(b"::") || is_heading(text) {
        return LineShape::Text;
    }
    let is_board_or_counts = foreign == count(is_run_length_symbol);
    let walls = count(|glyph| glyph == b'#');
    if is_board_or_counts
        && text
            .last()
            .is_some_and(|last| tile_of(*last).is_some() || b")|".contains(last))
    {
        // `#1 (2)` is a title; `3(2#)` is a row.
        if !text
            .windows(2)
            .any(|pair| pair[0].is_ascii_digit() && pair[1] == b')')
        {
            return if has_frame {
                LineShape::Row
            } else if text.iter().any(|glyph| b"-_".contains(glyph)) {
                LineShape::Filler
            } else {
                LineShape::Text
            };
        }
    }
    // Bytes that continue a UTF-8 character do not count, so that one foreign letter is one stray.
    let strays = count(|glyph| tile_of(glyph).is_none() && glyph != b'\t' && glyph & 0xC0 != 0x80);
    let drawn = count(|glyph| b"#*$.@+".contains(&glyph));
    let is_framed = text.len() > 1 && text.starts_with(b"#") && text.ends_with(b"#");
    let is_packed_row = count(|glyph| tile_of(glyph).is_none() && !is_run_length_symbol(glyph))
        <= 2
        && walls > 2
        && text.contains(&b'|');
    match strays {
        _ if is_packed_row && !text.starts_with(b";") => LineShape::Row,
        _ if !has_frame => LineShape::Text,
        _ if text.starts_with(b";") => {
            if strays == 1 && text.ends_with(b"#") {
                LineShape::Filler
            } else {
                LineShape::Text
            }
        }
        0 => LineShape::Row,
        1 | 2 if drawn > strays || is_framed => LineShape::Damaged,
        1 if text.len() > 2 && (text.starts_with(b"#") || text.ends_with(b"#")) => {
            LineShape::Filler
        }
        _ if walls >= 2 && (text.starts_with(b"#") || text.ends_with(b"#")) => LineShape::Filler,
        _ => LineShape::Text,
    }
}

/// Returns the number of lines in the board that starts at index 0, or `None` if none starts there.
/// `shape_at` says how much the line at an index looks like a row, and gives `None` past the end of
/// the text. Counting stops at `MAX_SIDE + 1` lines, which is too high for a board.
#[inline]
pub(super) fn board_length(mut shape_at: impl FnMut(usize) -> Option<LineShape>) -> Option<usize> {
    let mut length = 0;
    let mut has_row = false;
    for index in 0..=MAX_SIDE {
        match shape_at(index).unwrap_or(LineShape::Blank) {
            LineShape::Blank | LineShape::Text => break,
            LineShape::Filler if index == 0 => break,
            _ if !has_row && index == MAX_LINES_BEFORE_FIRST_ROW => break,
            LineShape::Filler => {}
            shape => (length, has_row) = (index + 1, has_row || shape == LineShape::Row),
        }
    }
    has_row.then_some(length)
}

/// Returns true if the rows are meant as a level, and not as a horizontal rule, a banner or a key
/// to the symbols.
pub(super) fn is_level<'a>(lines: impl Iterator<Item = &'a [u8]>, placement: Placement) -> bool {
    let mut seen = 0;
    let mut rows = 0;
    let mut has_lone_box_on_goal = false;
    let mut is_clean = true;
    for line in lines {
        // Most boards begin with a few rows like this, and are settled by the first piece.
        if is_plain_row(line) && !line.contains(&b'*') {
            seen |= all_flags(line);
            rows += 1;
            if rows > 1 && seen != tile::WALL {
                return true;
            }
            continue;
        }
        let shape = shape(line);
        let line = tidied(line);
        let flags = |is_counted: fn(u8) -> bool| {
            let glyphs = line.iter().copied().filter(|&glyph| is_counted(glyph));
            glyphs.filter_map(tile_of).fold(0, |all, tile| all | tile)
        };
        let both = tile::PLAYER | tile::PIECE;
        if shape > LineShape::Filler || flags(|glyph| !glyph.is_ascii_alphabetic()) & both == both {
            seen |= match shape {
                LineShape::Row => flags(|glyph| glyph != b'*'),
                // In a damaged row, a letter is more likely a stray than a piece.
                _ => flags(|glyph| glyph != b'*' && !glyph.is_ascii_alphabetic()),
            };
            has_lone_box_on_goal |= line.contains(&b'*');
        }
        is_clean &= shape == LineShape::Row;
        rows += 1 + line.iter().filter(|&&glyph| glyph == b'|').count();
        if rows > 1 && seen & tile::WALL != 0 && seen != tile::WALL {
            return true;
        }
    }
    let has_player_and_box =
        seen & tile::PLAYER != 0 && (seen & tile::PIECE != 0 || has_lone_box_on_goal);
    has_player_and_box && (seen & tile::WALL != 0 || rows > 1)
        || rows >= 3
            && seen == tile::WALL
            && is_clean
            && (placement == Placement::AfterLevels || has_lone_box_on_goal)
}
