//! Reads letter mazes, which have a header of height and width, and then rows of `# . S B T`.

use puzzlemill_core::grid::{MAX_SIDE, tile};
use puzzlemill_core::model::{Fault, Reason};

use super::encoding::decode;
use super::entry::{Entry, Notation, too_large};
use super::headed::{build, header_of};
use super::lines::Lines;

/// The most rows that are examined to recognize a maze without a header.
const MAX_HEADERLESS_ROWS: usize = 64;

fn tile_of(letter: &u8) -> Option<u8> {
    Some(match letter {
        b'#' => tile::WALL,
        b'.' => tile::FLOOR,
        b'S' => tile::PLAYER,
        b'B' => tile::PIECE,
        b'T' => tile::GOAL,
        _ => return None,
    })
}

/// Returns true if at least half of a line's bytes are maze letters, so that a row may have a few
/// wrong characters.
fn is_row(line: &[u8]) -> bool {
    let known = line.iter().filter_map(tile_of).count();
    known > 0 && known * 2 >= line.len()
}

/// Returns true if the current line is a header of two numbers, with the rows of a letter maze
/// (`# . S B T`) below it.
pub(super) fn starts(lines: &mut Lines) -> bool {
    let Some((height, _)) = lines.get(0).and_then(header_of) else {
        return false;
    };
    // An XSB board under a title of two numbers has a player and a box. A maze may have one such
    // sign by mistake.
    let mut own_letters = 0;
    let mut xsb_symbols = 0;
    let mut rows = 0;
    for index in 1..=2 * MAX_SIDE {
        let row = lines.get(index).map(<[u8]>::trim_ascii);
        let Some(row) = row.filter(|row| row.is_empty() || is_row(row)) else {
            break;
        };
        own_letters += row.iter().filter(|letter| b"ST".contains(letter)).count();
        xsb_symbols += row.iter().filter(|symbol| b"@$*+".contains(symbol)).count();
        rows += usize::from(!row.is_empty());
        if rows == height && own_letters > 0 {
            break;
        }
    }
    own_letters > 0 && xsb_symbols < 2
}

/// A run of lines that hold only maze letters, which may be a maze that has lost its header.
pub(super) struct HeaderlessMaze {
    /// The number of lines in the run.
    pub rows: usize,
    /// The union of the tile flags in those lines.
    flags: u8,
}

impl HeaderlessMaze {
    /// Scans the consecutive lines, from the current one on, that hold only maze letters. It
    /// consumes nothing. The result has 0 rows if the current line is not such a line.
    pub fn at(lines: &mut Lines) -> Self {
        let mut found = Self { rows: 0, flags: 0 };
        while found.rows < MAX_HEADERLESS_ROWS
            && let Some(row) = lines
                .get(found.rows)
                .map(<[u8]>::trim_ascii)
                .filter(|row| !row.is_empty())
            && let Some(flags) = row
                .iter()
                .try_fold(0, |all, letter| Some(all | tile_of(letter)?))
        {
            found.rows += 1;
            found.flags |= flags;
        }
        found
    }

    /// Returns true if the lines have a player (`S`), a box (`B`) and a goal (`T`), as a whole maze
    /// does.
    pub fn is_whole(&self) -> bool {
        self.flags | tile::WALL == tile::WALL | tile::PLAYER | tile::PIECE | tile::GOAL
    }

    /// Returns true if the lines have an `S` or a `T`, which XSB does not use.
    pub fn has_own_letters(&self) -> bool {
        self.flags & (tile::PLAYER | tile::GOAL) != 0
    }
}

/// Consumes a letter maze, and writes its board or its fault into `entry`. The current line must be
/// its header or its first row. A maze without a header is recorded as invalid.
pub(super) fn read(lines: &mut Lines, entry: &mut Entry) {
    entry.begin(Notation::Maze, lines.number(0));
    let header = lines.get(0).and_then(header_of);
    lines.advance(header.is_some().into());
    let (height, width) = header.unwrap_or_default();
    let rows = read_rows(lines, (width, height), &mut entry.row_lines);
    let is_too_large = |rows: &[Vec<u8>]| {
        let longest = rows.iter().map(Vec::len).fold(width, usize::max);
        longest.max(height).max(rows.len()) > MAX_SIDE
    };
    let built = if is_too_large(&rows) {
        return entry.reject(too_large());
    } else if header.is_some() {
        build(&rows, tile_of, (width, height), "one of # . S B T", entry)
    } else {
        let message = "expected a header of height and width above this maze; without headers, \
            mazes need --legend leetcode";
        Err(Fault::new(Reason::Syntax, message))
    };
    if let Err(fault) = built {
        entry.reject(fault.showing(rows.iter().map(|row| decode(row).into()).collect()));
    }
}

/// Consumes and returns a maze's rows, and appends the line number of each to `row_lines`. Of an
/// oversized maze, it keeps only enough to show that it is too large.
fn read_rows(
    lines: &mut Lines,
    (width, height): (usize, usize),
    row_lines: &mut Vec<u64>,
) -> Vec<Vec<u8>> {
    let mut rows: Vec<Vec<u8>> = Vec::new();
    let is_interactive = lines.is_interactive();
    while !(is_interactive && height > 0 && rows.len() == height) {
        let line = lines.number(0);
        let Some(row) = lines.get(0).map(<[u8]>::trim_ascii) else {
            break;
        };
        let is_complete = rows.len() >= height;
        let fits = row.is_empty() || row.len() == width && header_of(row).is_none();
        if !is_row(row) && (is_complete || !fits) {
            break;
        } else if !row.is_empty() && rows.len() <= MAX_SIDE {
            rows.push(row[..row.len().min(MAX_SIDE + 1)].to_vec());
            row_lines.push(line);
        }
        lines.advance(1);
    }
    rows
}
