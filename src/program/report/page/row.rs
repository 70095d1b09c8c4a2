//! One level as the page embeds it. Arrays and numbered names keep 10,000 of them small.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use puzzlemill_core::grid::{Board, Cell, tile};
use puzzlemill_core::model::Reason;
use puzzlemill_core::push::Border;
use serde::Serialize;

use super::marks::Marker;
use crate::program::report::Record;

const MAX_DRAWN_CELLS: usize = 100 * 100;
const MAX_PLAYED_MOVES: u32 = 20_000;
const MAX_TEXT_CHARS: usize = 300;

/// Both parts are JSON, and begin with the index.
pub(super) struct Row {
    /// How many levels the run has before this one.
    pub index: usize,
    /// What the table shows.
    pub facts: Vec<u8>,
    /// The board with its solution or its marks, or the text that is no board.
    pub drawing: Option<Vec<u8>>,
}

impl Row {
    /// Without a marker, it has no drawing.
    pub fn new(index: usize, record: &Record, marker: Option<&mut Marker>) -> Self {
        Self {
            index,
            facts: facts(index, record),
            drawing: marker.and_then(|marker| drawing(index, record, marker)),
        }
    }
}

fn facts(index: usize, record: &Record) -> Vec<u8> {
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
        level.game as u8,
        record.status() as u8,
        record.reason().map(|reason| reason as u8),
        shortened(if is_usual { "" } else { &detail }),
        record.outcome.and_then(|outcome| outcome.lower_bound()),
        solution.map(|solution| solution.moves()),
        solution.and_then(|solution| solution.pushes()),
        record.nanoseconds(),
        record.score().map(|score| (score.0, score.band())),
        original.map(|(file, number)| (shortened_path(file), number)),
    ))
}

fn drawing(index: usize, record: &Record, marker: &mut Marker) -> Option<Vec<u8>> {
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
            let solution = record.solution();
            let playable = solution.filter(|solution| solution.moves() <= MAX_PLAYED_MOVES);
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
                playable.map_or("", |solution| solution.as_str()),
                Vec::from_iter(marks.cells.into_iter().map(Cell::index)),
                u8::from(marks.is_cut_short),
            )))
        }
        _ => None,
    }
}

/// A bit a cell, from the lowest.
fn walls(board: &Board) -> String {
    let cells = board.cells.len();
    let byte = |start: usize| board.bits(start, (cells - start).min(8), tile::WALL) as u8;
    BASE64_STANDARD_NO_PAD.encode(Vec::from_iter((0..cells).step_by(8).map(byte)))
}

fn encoded(value: &impl Serialize) -> Vec<u8> {
    without_tags(serde_json::to_vec(value).expect("numbers and text can always be written"))
}

/// JSON that can stand in a script element: with no `<`, nothing in it can close the element or
/// open a comment.
pub(super) fn without_tags(json: Vec<u8>) -> Vec<u8> {
    if !json.contains(&b'<') {
        return json;
    }
    Vec::from_iter(json.split(|&byte| byte == b'<')).join(&b"\\u003c"[..])
}

pub(super) fn shortened(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(MAX_TEXT_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// It is the end that tells one path from another.
pub(super) fn shortened_path(path: &str) -> Cow<'_, str> {
    match path.char_indices().nth_back(MAX_TEXT_CHARS) {
        Some((start, _)) => format!("…{}", &path[start..]).into(),
        None => path.into(),
    }
}
