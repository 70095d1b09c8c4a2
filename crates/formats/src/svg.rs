//! Draws levels as an SVG picture: one level, or a sheet of many.
//!
//! The picture has no styles, scripts or links, since forums and code hosts strip those.

use std::fmt::Write;

use puzzlemill_core::game::{Game, Puzzle};
use puzzlemill_core::grid::{Board, Cell, Spot, tile};
use puzzlemill_core::push::Border;
use quick_xml::escape::escape;

/// The width at which a sheet begins a new row of levels, in pixels, as are the sizes below.
const SHEET_WIDTH: usize = 960;
const MARGIN: usize = 20;
/// The side of a cell, unless the board would then be wider than the sheet.
const CELL_SIDE: usize = 24;
const FONT_SIZE: usize = 14;
const LINE_HEIGHT: usize = 18;
/// A generous guess at the width of a Latin letter. Those of other scripts may be twice as wide.
const LETTER_WIDTH: usize = 9;
/// A caption may be this wide even under a narrow board.
const CAPTION_WIDTH: usize = 220;
/// The most lines of a caption. Its whole text is also the level's tooltip.
const CAPTION_LINES: usize = 3;

const PAPER: &str = "#fff";
const INK: &str = "#1d2329";
const WALL: &str = "#5b6570";
const FLOOR: &str = "#efebe0";
const BLOCK: &str = "#6a90b4";
const ICE: &str = "#e0eef8";
const GOAL: &str = "#c9483a";
const BOX: &str = "#d0943c";
const BOX_ON_GOAL: &str = "#3d9a69";
const PLAYER: &str = "#2563a8";

/// A picture to which levels are added in rows.
#[derive(Default)]
pub struct SvgSheet {
    body: String,
    /// The top left corner of the next level, within the margins.
    left: usize,
    top: usize,
    /// The size of all that has been drawn, without the margins.
    width: usize,
    height: usize,
}

impl SvgSheet {
    /// Adds a level, which need not be valid or have a board. `caption` must have no control
    /// characters. A curling board gets a frame if its `edge_is_a_wall`.
    pub fn add(&mut self, puzzle: &Puzzle, edge_is_a_wall: bool, caption: &str) {
        let has_a_frame = match puzzle.game {
            Game::Curling => edge_is_a_wall,
            Game::Push => puzzle.border == Border::Implied,
        };
        let board = &puzzle.board;
        let frame = usize::from(has_a_frame && !board.cells.is_empty());
        let side = (SHEET_WIDTH / (board.width + frame).max(1)).clamp(1, CELL_SIDE);
        let [board_width, board_height] = [board.width, board.height].map(|it| (it + frame) * side);
        let lines = wrapped(caption, board_width.max(CAPTION_WIDTH));
        let width = lines
            .iter()
            .map(|line| width_of(line))
            .fold(board_width, usize::max);
        let caption_height = lines.len() * LINE_HEIGHT;

        if self.left > 0 && self.left + width > SHEET_WIDTH {
            (self.left, self.top) = (0, self.height + MARGIN);
        }
        let (x, y) = (self.left + MARGIN, self.top + MARGIN);
        let inset = frame * side / 2;
        let body = &mut self.body;
        let _ = writeln!(
            body,
            r#"<g transform="translate({x} {y})"><title>{}</title>"#,
            escape(caption)
        );
        let _ = writeln!(
            body,
            r#"<g transform="translate({inset} {inset}) scale({side})">"#
        );
        draw_board(puzzle, frame > 0, body);
        body.push_str("</g>\n");
        for (number, line) in (1..).zip(&lines) {
            let baseline = board_height + number * LINE_HEIGHT;
            let _ = writeln!(body, r#"<text y="{baseline}">{}</text>"#, escape(line));
        }
        body.push_str("</g>\n");
        self.width = self.width.max(self.left + width);
        self.height = self.height.max(self.top + board_height + caption_height);
        self.left += width + MARGIN;
    }

    /// Returns the whole picture.
    pub fn finish(self) -> String {
        let [width, height] = [self.width, self.height].map(|side| side + 2 * MARGIN);
        let size = format!(r#"width="{width}" height="{height}""#);
        let font = format!(r#"font-family="sans-serif" font-size="{FONT_SIZE}" fill="{INK}""#);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} viewBox=\"0 0 {width} {height}\" {font}>\n\
             <rect {size} fill=\"{PAPER}\"/>\n{}</svg>\n",
            self.body
        )
    }
}

/// Appends the shapes of a board, in units of one cell.
fn draw_board(puzzle: &Puzzle, has_a_frame: bool, into: &mut String) {
    const SQUARE: &str = "m0 0h1v1h-1z";
    const SMALL_SQUARE: &str = "m.06.06h.88v.88h-.88z";
    const BOX_SHAPE: &str = "m.14.14h.72v.72h-.72z";
    let board = &puzzle.board;
    let Board { width, height, .. } = *board;
    if has_a_frame {
        let size = format!(r#"width="{}" height="{}""#, width + 1, height + 1);
        let _ = writeln!(
            into,
            r#"<rect x="-.5" y="-.5" {size} rx=".2" fill="{WALL}"/>"#
        );
    }
    let mut layer = |colour: &str, shape: &str, has: &dyn Fn(Cell) -> bool| {
        let spots = board
            .all_cells()
            .filter(|&it| has(it))
            .map(|it| board.spot(it));
        let path = spots.map(|Spot { row, column }| format!("M{column} {row}{shape}"));
        let path = String::from_iter(path);
        if !path.is_empty() {
            let _ = writeln!(into, r#"<path fill="{colour}" d="{path}"/>"#);
        }
    };
    let has = |flags: u8| move |cell: Cell| board.cells[cell] & flags == flags;
    match puzzle.game {
        Game::Curling => {
            layer(ICE, SQUARE, &|_| true);
            layer(BLOCK, SMALL_SQUARE, &has(tile::WALL));
            layer(GOAL, &disc(38), &has(tile::GOAL));
            layer(PAPER, &disc(20), &has(tile::GOAL));
            layer(INK, &disc(34), &has(tile::PIECE));
        }
        Game::Push => {
            let outside = board.outside();
            layer(FLOOR, SQUARE, &|cell| has_a_frame || !outside[cell]);
            layer(WALL, SQUARE, &has(tile::WALL));
            layer(BOX, BOX_SHAPE, &has(tile::PIECE));
            layer(BOX_ON_GOAL, BOX_SHAPE, &has(tile::PIECE | tile::GOAL));
            layer(PLAYER, &disc(34), &has(tile::PLAYER));
            // Goals come last, so that they show on a box and on the player.
            layer(GOAL, &disc(15), &has(tile::GOAL));
        }
    }
}

/// Returns the path, from a cell's corner, of a disc whose radius is given in hundredths of a cell.
fn disc(hundredths: u8) -> String {
    let [radius, top, diameter] = [hundredths, 50 - hundredths, 2 * hundredths];
    let half = format!("a.{radius:02} .{radius:02} 0 0 0 0 ");
    format!("m.5 .{top:02}{half}.{diameter:02}{half}-.{diameter:02}z")
}

fn width_of(text: &str) -> usize {
    let letters = |symbol: char| if symbol < '\u{1100}' { 1 } else { 2 };
    text.chars().map(letters).sum::<usize>() * LETTER_WIDTH
}

/// Breaks a caption into lines of at most `width`, between words if possible.
fn wrapped(caption: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = caption.trim();
    while !rest.is_empty() && lines.len() < CAPTION_LINES {
        let ends = rest.char_indices().map(|(end, _)| end).chain([rest.len()]);
        let fits = ends
            .take_while(|&end| width_of(&rest[..end]) <= width)
            .last();
        let fits = fits.unwrap_or(rest.len());
        let space = rest[..fits].rfind(' ').filter(|_| fits < rest.len());
        let (line, after) = rest.split_at(space.unwrap_or(fits));
        rest = after.trim_start();
        let is_cut = lines.len() + 1 == CAPTION_LINES && !rest.is_empty();
        lines.push(format!("{line}{}", if is_cut { "…" } else { "" }));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_caption_is_broken_between_words_and_then_cut() {
        let width = 8 * LETTER_WIDTH;
        assert_eq!(wrapped("The old mill", width), ["The old", "mill"]);
        assert_eq!(
            wrapped(&"x".repeat(30), width),
            ["xxxxxxxx", "xxxxxxxx", "xxxxxxxx…"]
        );
        assert_eq!(wrapped("倉庫番倉庫番", width), ["倉庫番倉", "庫番"]);
    }
}
