//! One level as the page embeds it. Arrays instead of objects, and numbers instead of names, keep
//! 10,000 levels small.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use puzzlemill_core::grid::{Board, Cell, tile};
use puzzlemill_core::model::{Reason, Solution};
use puzzlemill_core::push::Border;
use serde::Serialize;

use super::marks::FaultMarker;
use crate::program::report::Record;

/// The most cells that a board may have for the page to draw it.
const MAX_DRAWN_CELLS: usize = 100 * 100;
/// The most moves that a solution may have for the page to embed it.
const MAX_PLAYED_MOVES: u32 = 20_000;
/// The length in characters beyond which the page shortens a title, a path or other text.
const MAX_TEXT_CHARS: usize = 300;

/// One level's data for `report.html`: the facts for its table row, and optionally a drawing of its
/// board. Each is a JSON array that begins with the level's index.
pub(super) struct PageRow {
    /// The level's index among all levels of the run, from 0.
    pub index: usize,
    /// The JSON of what the table shows, which is `Facts` in `data.d.ts`.
    pub facts: Vec<u8>,
    /// The JSON of the board with its solution or its marks, or of the text that could not be made
    /// into a board. These are `Drawing` and `Excerpt` in `data.d.ts`.
    pub drawing: Option<Vec<u8>>,
}

impl PageRow {
    /// Encodes a record for the page. `index` is its level's index in the run, and `marker` finds
    /// the cells at fault. If `marker` is `None`, the row gets no drawing.
    pub fn new(
        index: usize,
        record: &Record,
        has_gained: bool,
        marker: Option<&mut FaultMarker>,
    ) -> Self {
        Self {
            index,
            facts: facts(index, record, has_gained),
            drawing: marker.and_then(|marker| drawing(index, record, marker)),
        }
    }
}

/// Returns the JSON of what the table shows of a level.
fn facts(index: usize, record: &Record, has_gained: bool) -> Vec<u8> {
    let level = &record.level;
    let solution = record.solution();
    let original = record.duplicate_of;
    let detail = record.detail();
    // The page has each reason's explanation once, for all levels.
    let is_usual = record.reason().map(Reason::explanation) == Some(&detail);
    encoded(&(
        index,
        shortened_path(level.file),
        level.number,
        level.line,
        shortened(level.title),
        shortened(level.author),
        (level.game as u8, level.own_rules),
        (record.status() as u8, u8::from(has_gained)),
        record.reason().map(|reason| reason as u8),
        shortened(if is_usual { "" } else { &detail }),
        record.outcome.and_then(|outcome| outcome.lower_bound()),
        solution.map(|solution| solution.moves()),
        solution.and_then(|solution| solution.pushes()),
        record.nanoseconds(),
        record.rating().map(|it| {
            let surprisal = it.surprisal.map(|surprisal| surprisal.0);
            let is_estimate = u8::from(it.is_estimated());
            (it.score.0, it.grade as u8, is_estimate, surprisal)
        }),
        original.map(|(file, number)| (shortened_path(file), number)),
    ))
}

/// Returns the JSON of a level's board, or of its text if it has no board. Returns `None` if the
/// board is too large or the text was not kept.
fn drawing(index: usize, record: &Record, marker: &mut FaultMarker) -> Option<Vec<u8>> {
    let level = &record.level;
    match level.width * level.height {
        0 => {
            let (text, spot) = level.excerpt()?;
            let spot = spot.map(|spot| (spot.row, spot.column));
            Some(encoded(&(index, text, spot)))
        }
        1..=MAX_DRAWN_CELLS => {
            let puzzle = level.puzzle();
            let board = &puzzle.board;
            let holding = |flag| Vec::from_iter(board.positions(flag).map(Cell::index));
            let marks = marker.marks(&puzzle, record.status(), record.reason());
            Some(encoded(&(
                index,
                board.width,
                board.height,
                u8::from(puzzle.border == Border::Implied),
                walls(board),
                holding(tile::PIECE),
                holding(tile::GOAL),
                holding(tile::PLAYER),
                playable_solution(record).map_or("", Solution::as_str),
                Vec::from_iter(marks.cells.into_iter().map(Cell::index)),
                u8::from(marks.is_cut_short),
            )))
        }
        _ => None,
    }
}

/// Returns a level's solution if it has moves, and it and the board are small enough for the page.
#[inline]
pub(super) fn playable_solution<'a>(record: &Record<'a>) -> Option<&'a Solution> {
    let is_drawn = record.level.width * record.level.height <= MAX_DRAWN_CELLS;
    let fits = |solution: &&Solution| (1..=MAX_PLAYED_MOVES).contains(&solution.moves());
    record.solution().filter(fits).filter(|_| is_drawn)
}

/// Returns the board's walls in Base64, as one bit per cell in reading order, lowest bit first.
fn walls(board: &Board) -> String {
    let cells = board.cells.len();
    let byte = |start: usize| board.bits(start, (cells - start).min(8), tile::WALL) as u8;
    BASE64_STANDARD_NO_PAD.encode(Vec::from_iter((0..cells).step_by(8).map(byte)))
}

/// Returns `value` as JSON that is safe inside a script element.
pub(super) fn encoded(value: &impl Serialize) -> Vec<u8> {
    escape_for_script(serde_json::to_vec(value).expect("numbers and text can always be written"))
}

/// Escapes every `<` in JSON, so that nothing in it can close a script element or open a comment.
pub(super) fn escape_for_script(json: Vec<u8>) -> Vec<u8> {
    if !json.contains(&b'<') {
        return json;
    }
    Vec::from_iter(json.split(|&byte| byte == b'<')).join(&b"\\u003c"[..])
}

/// Cuts off the end of a text that is too long, and marks the cut with an ellipsis.
pub(super) fn shortened(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(MAX_TEXT_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Cuts off the start of a path that is too long, because it is the end that tells paths apart.
pub(super) fn shortened_path(path: &str) -> Cow<'_, str> {
    match path.char_indices().nth_back(MAX_TEXT_CHARS) {
        Some((start, _)) => format!("…{}", &path[start..]).into(),
        None => path.into(),
    }
}
