//! Letter mazes: a header of height and width, then rows of `# . S B T`.

use std::ops::ControlFlow;

use super::digits::header_of;
use super::entry::{Entry, EntrySink, Notation, too_large};
use super::headed::build;
use super::lines::{Lines, decode};
use crate::grid::{MAX_SIDE, tile};

fn tile_of(letter: u8) -> Option<u8> {
    [
        tile::WALL,
        tile::FLOOR,
        tile::PLAYER,
        tile::PIECE,
        tile::GOAL,
    ]
    .into_iter()
    .zip(b"#.SBT")
    .find(|(_, known)| **known == letter)
    .map(|(tile, _)| tile)
}

/// A row may have a stray letter, as long as most of it is maze.
fn is_row(line: &[u8]) -> bool {
    let known = line
        .iter()
        .filter(|&&letter| tile_of(letter).is_some())
        .count();
    known > 0 && known * 2 >= line.len()
}

pub(super) fn starts_list(lines: &mut Lines) -> bool {
    if lines.get(0).and_then(header_of).is_none() {
        return false;
    }
    // An XSB board under a title of two numbers has a player and a box. A maze may have one such
    // sign by mistake.
    let mut own_letters = 0;
    let mut xsb_signs = 0;
    for index in 1.. {
        let Some(row) = lines
            .get(index)
            .map(<[u8]>::trim_ascii)
            .filter(|row| row.is_empty() || is_row(row))
        else {
            break;
        };
        own_letters += row.iter().filter(|letter| b"ST".contains(letter)).count();
        xsb_signs += row.iter().filter(|sign| b"@$*+".contains(sign)).count();
    }
    own_letters > 0 && xsb_signs < 2
}

pub(super) fn read(
    lines: &mut Lines,
    mut title: Option<String>,
    sink: &mut EntrySink,
) -> ControlFlow<()> {
    let mut entry = Entry::default();
    while let Some(line) = lines.get(0) {
        match header_of(line) {
            Some((0, 0)) => {
                lines.advance(1);
                return sink.pass_end_mark();
            }
            Some((height, width)) => {
                if super::digits::starts_list(lines, sink.options) {
                    break;
                }
                entry.begin(Notation::Maze, lines.number(0));
                entry.title = title.take().unwrap_or_default();
                lines.advance(1);
                read_rows(lines, (width, height), &mut entry);
                sink.emit(&mut entry)?;
            }
            None => {
                let text = decode(line).trim_matches([' ', '\t', ';']).to_owned();
                if super::collection::starts_board(lines) {
                    break;
                }
                title = Some(text).filter(|text| !text.is_empty()).or(title);
                lines.advance(1);
            }
        }
    }
    ControlFlow::Continue(())
}

fn read_rows(lines: &mut Lines, (width, height): (usize, usize), entry: &mut Entry) {
    let mut rows: Vec<Vec<u8>> = Vec::new();
    let mut is_too_large = width.max(height) > MAX_SIDE;
    let mut after_blank = false;
    while let Some(row) = lines.get(0).map(<[u8]>::trim_ascii) {
        let is_complete = rows.len() >= height;
        if !row.is_empty() {
            let fits = !is_complete && row.len() == width && header_of(row).is_none();
            if !(is_row(row) || fits) || is_complete && after_blank {
                break;
            }
            is_too_large |= row.len() > MAX_SIDE || rows.len() == MAX_SIDE;
            if !is_too_large {
                rows.push(row.to_vec());
                entry.row_lines.push(lines.number(0));
            }
        }
        after_blank = lines
            .get(0)
            .is_some_and(|line| line.trim_ascii().is_empty());
        lines.advance(1);
    }
    let cells: Vec<Vec<_>> = rows
        .iter()
        .map(|row| row.iter().map(|&letter| tile_of(letter)).collect())
        .collect();
    let built = if is_too_large {
        Err(too_large())
    } else {
        build(&cells, (width, height), "one of # . S B T", entry)
    };
    if let Err(fault) = built {
        entry.reject(fault.showing(rows.iter().map(|row| decode(row).into()).collect()));
    }
}
