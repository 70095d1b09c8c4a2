//! A level as bytes, so that Python can pickle it.
//!
//! The text of [`Level::board`] is not enough for that. It lacks the stored solutions and the
//! notes, and it gains walls or loses blank columns, which changes the level's size.

use std::borrow::Cow;

use puzzlemill_core::game::{Game, Puzzle};
use puzzlemill_core::grid::Board;
use puzzlemill_core::model::{Fault, Reason};
use puzzlemill_core::push::Border;
use puzzlemill_formats::{Entry, StoredSolution};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{InvalidLevel, Level};

/// A tile has four bits, so each is written as one digit in this base.
const TILE_RADIX: u32 = 16;

/// The parts of a level that solving it and writing its record need. It is serialised as JSON.
#[derive(Serialize, Deserialize)]
struct LevelSnapshot<'a> {
    number: u64,
    line: u64,
    title: Cow<'a, str>,
    author: Cow<'a, str>,
    notes: Cow<'a, str>,
    game: Game,
    has_drawn_border: bool,
    width: usize,
    height: usize,
    /// One hexadecimal digit for each cell, in reading order.
    tiles: String,
    /// The code of the reason and the message, if the level is not well formed.
    fault: Option<(Cow<'a, str>, Cow<'a, str>)>,
    /// The moves that came with the level, in unchecked LURD. Which of them is best, or legal at
    /// all, depends on the options that the level is solved with.
    solutions: Vec<Cow<'a, str>>,
}

/// Returns bytes from which [`from_snapshot`] can rebuild the level. They hold neither the name of
/// its file nor the curling rules that it came with.
pub fn to_snapshot(level: &Level) -> Vec<u8> {
    let entry = &level.entry;
    let board = &entry.puzzle.board;
    let digit = |&tile: &u8| char::from_digit(tile.into(), TILE_RADIX).expect("a tile has 4 bits");
    let invalid = level.invalid.as_ref();
    let solutions = entry.solutions.iter();
    let snapshot = LevelSnapshot {
        number: entry.number,
        line: entry.line,
        title: Cow::from(&entry.title),
        author: Cow::from(&entry.author),
        notes: Cow::from(&entry.notes),
        game: entry.puzzle.game,
        has_drawn_border: entry.puzzle.border == Border::Drawn,
        width: board.width,
        height: board.height,
        tiles: board.cells.iter().map(digit).collect(),
        fault: invalid.map(|invalid| (invalid.reason().code().into(), Cow::from(&invalid.detail))),
        solutions: solutions
            .map(|stored| String::from_utf8_lossy(&stored.text))
            .collect(),
    };
    serde_json::to_vec(&snapshot).expect("numbers and text can always be written")
}

/// Rebuilds a level of `file`. Returns `None` if the bytes are not from [`to_snapshot`].
pub fn from_snapshot(file: &str, bytes: &[u8]) -> Option<Level> {
    let snapshot: LevelSnapshot = serde_json::from_slice(bytes).ok()?;
    let puzzle = snapshot.puzzle()?;
    let invalid = match snapshot.fault {
        Some((code, detail)) => Some(InvalidLevel::new(reason_of(&code)?, detail.into())),
        // A search must never get a board that is not well formed.
        None if puzzle.validate().is_err() => return None,
        None => None,
    };
    let stored = |text: Cow<str>| StoredSolution::in_lurd(String::new(), text.as_bytes().into());
    let entry = Entry {
        number: snapshot.number,
        line: snapshot.line,
        title: snapshot.title.into(),
        author: snapshot.author.into(),
        notes: snapshot.notes.into(),
        puzzle,
        fault: (invalid.as_ref()).map(|invalid| Fault::new(invalid.reason(), "")),
        solutions: snapshot.solutions.into_iter().map(stored).collect(),
        ..Entry::default()
    };
    Some(Level {
        file: file.into(),
        entry,
        invalid,
    })
}

impl LevelSnapshot<'_> {
    /// Returns the puzzle, or `None` if the tiles do not make a board of the stated size.
    fn puzzle(&self) -> Option<Puzzle> {
        let tile = |digit: char| digit.to_digit(TILE_RADIX).map(|tile| tile as u8);
        let board = Board {
            width: self.width,
            height: self.height,
            cells: self.tiles.chars().map(tile).collect::<Option<_>>()?,
        };
        let border = if self.has_drawn_border {
            Border::Drawn
        } else {
            Border::Implied
        };
        let fits = self.width.checked_mul(self.height) == Some(board.cells.len());
        fits.then_some(Puzzle {
            game: self.game,
            border,
            board,
        })
    }
}

fn reason_of(code: &str) -> Option<Reason> {
    let mut reasons = Reason::VARIANTS.iter().copied();
    reasons.find(|reason| reason.code() == code)
}
