//! Decides whether the numbers at the current position begin a contest list, and which item of a
//! list they are.

use puzzlemill_core::game::Game;

use super::header::{GridHeader, GridLayout, has_pieces};
use super::numbers::{NumberLine, NumberStream};
use crate::ReadOptions;
use crate::encoding::decode;

/// The most lines that are searched for evidence that numbers are a contest's list of digit grids.
const ROWS_LOOKED_AT: usize = 64;

/// The part of a contest list that begins at the current position.
#[derive(Clone, Copy)]
pub(crate) enum ContestItem {
    /// A grid with its header.
    Grid(GridLayout),
    /// Rows that have no header. They become an invalid level, so that they are not lost in
    /// silence.
    HeaderlessGrid,
    /// The number of boards in a list.
    Count(u64),
    /// The `0 0` that ends a list.
    EndMark(GridLayout),
}

/// Whether the reader is between two contest lists, or inside one and expecting another board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ListPosition {
    /// No board is due, so a lone number may be the count of a new list.
    BetweenLists,
    WithinList,
}

impl NumberStream<'_, '_> {
    /// Returns true if a contest list, a series of digit grids, starts at the current position. Its
    /// first grid may be damaged. The test is meant to reject tables of numbers that are not
    /// boards.
    pub fn starts_list(&mut self, options: &ReadOptions) -> bool {
        let is_judge = options.mode.is_judge();
        let Some(row) = self.numeric_row(self.here()) else {
            return false;
        };
        let header = self.header(row.start, GridLayout::Lines);
        if header.is_some_and(GridHeader::is_end_mark) {
            return is_judge;
        }
        row.is_lone_number() && (self.has_a_board_below(row.end) || self.is_a_column(row, options))
            || self.has_a_board_below(row.start)
            || self.starts_stream(row)
            || row.words() > 2 && self.is_headerless_board(row.start)
            || self.leads_into_a_list(row)
    }

    /// Returns what begins at the current position: a grid, rows without a header, a count of
    /// boards or the closing `0 0`. Returns `None` if the line is none of these, or the input has
    /// ended. `layout` is the layout of the list so far. Nothing is consumed.
    pub fn next_item(
        &mut self,
        layout: GridLayout,
        in_list: ListPosition,
        options: &ReadOptions,
    ) -> Option<ContestItem> {
        let here = self.here();
        let row = self.numeric_row(here)?;
        let is_in_lines =
            layout == GridLayout::Lines || row.start == here && self.is_laid_out_in_lines(row);
        let layout = if is_in_lines {
            GridLayout::Lines
        } else {
            layout
        };
        match self.header(here, layout) {
            Some(header) if header.is_end_mark() => Some(ContestItem::EndMark(layout)),
            Some(_) => Some(ContestItem::Grid(layout)),
            None if layout == GridLayout::Stream => Some(ContestItem::Grid(layout)),
            None if row.is_lone_number()
                && in_list == ListPosition::BetweenLists
                && self.is_count(row, options) =>
            {
                let text = decode(self.text_of(row));
                let count = text.trim_matches(|symbol: char| !symbol.is_ascii_digit());
                count.parse().ok().map(ContestItem::Count)
            }
            None if self.starts_stream(row) || self.is_a_column(row, options) => {
                let header = self.header(here, GridLayout::Stream);
                let is_the_end = header.is_some_and(GridHeader::is_end_mark);
                Some(if is_the_end {
                    ContestItem::EndMark(GridLayout::Stream)
                } else {
                    ContestItem::Grid(GridLayout::Stream)
                })
            }
            None => (self.is_headerless_board(here) || self.is_like_a_row(row))
                .then_some(ContestItem::HeaderlessGrid),
        }
    }

    /// Returns true if a header line is at this position, and the lines below it look like the rows
    /// of its grid. The grid need not be valid.
    fn has_a_board_below(&mut self, position: usize) -> bool {
        let header = self.header(position, GridLayout::Lines);
        let Some(header) = header.filter(|header| !header.is_end_mark()) else {
            return false;
        };
        let Some(mut row) = self.numeric_row(header.cells) else {
            return false;
        };
        let sides = header.both_sides();
        let digits = self.cells_of(row).iter().filter(|&&cell| cell <= 4).count();
        let is_like_a_row = row.len() > 2 && digits * 3 >= row.len() * 2;
        if is_like_a_row && (!row.is_packed() || sides.contains(&row.len()))
            || self.end_of_plausible_board(header).is_some()
        {
            return true;
        }
        // Short rows prove little, so a valid grid or the end of a list has to follow.
        for _ in 0..=sides[0].max(sides[1]).min(ROWS_LOOKED_AT) {
            if sides.iter().all(|&side| row.len().abs_diff(side) > 1) {
                break;
            } else if self.is_sure_boundary(row.end, GridLayout::Lines) {
                return true;
            }
            let Some(next) = self.numeric_row(row.end) else {
                break;
            };
            row = next;
        }
        false
    }

    /// Returns true if a line starts with a header and goes on with that grid's cells.
    fn starts_stream(&mut self, row: NumberLine) -> bool {
        let has_cells = |header: &GridHeader| row.words() >= 2 + header.sides.0.min(3);
        let header = (row.words() > 2).then(|| self.header(row.start, GridLayout::Stream));
        let Some(header) = header.flatten().filter(has_cells) else {
            return false;
        };
        let Some(area) = header.area().filter(|&area| area >= 2) else {
            return false;
        };
        let end = header.cells + area;
        if let Some(end) = self.end_of_plausible_board(header) {
            let is_last_on_its_line = self.row(end - 1).is_some_and(|last| last.end < end + 2);
            if is_last_on_its_line || self.is_sure_header(row.start, GridLayout::Stream) {
                return true;
            }
        }
        // If the first board is bad, the line must still be more than one long row: a number above
        // 4 is a header's.
        let is_stray = |cell: &&u16| **cell > 4;
        let line = self.cells_of(row);
        end <= row.end
            && area > 2
            && line.len() > 18
            && line.iter().any(|cell| is_stray(&cell))
            && self
                .cells(header.cells..end)
                .iter()
                .filter(is_stray)
                .count()
                <= 1
            && has_pieces(&line[2..])
    }

    /// Returns true if the input is read for the `judge` command, and both `row` and the next line
    /// hold a single number. The input then seems to give its grids one number to a line.
    fn is_a_column(&mut self, row: NumberLine, options: &ReadOptions) -> bool {
        options.mode.is_judge()
            && row.is_lone_number()
            && self.row(row.end).is_some_and(NumberLine::is_lone_number)
    }

    /// Returns true if a line looks like a board row: it has three or more separate words, of which
    /// at least three, and at least two thirds, are digits from 0 to 4.
    fn is_like_a_row(&self, row: NumberLine) -> bool {
        let digits = self.cells_of(row).iter().filter(|&&cell| cell <= 4).count();
        row.words() > 2 && digits > 2 && digits * 3 >= row.len() * 2
    }

    /// Returns true if the numbers from the line `row` on include something like a board row, and
    /// soon lead to a well-formed grid. They are then taken for a list whose first grid is damaged.
    fn leads_into_a_list(&mut self, mut row: NumberLine) -> bool {
        let mut has_a_row = false;
        for _ in 0..ROWS_LOOKED_AT {
            has_a_row |= self.is_like_a_row(row);
            if has_a_row && self.is_sure_header(row.end, GridLayout::Lines) {
                return true;
            }
            match self.numeric_row(row.end) {
                Some(next) if next.words() <= 2 || self.is_like_a_row(next) => row = next,
                _ => break,
            }
        }
        false
    }

    /// Returns true if the line `row` is a header and nothing else, and its grid follows with one
    /// line for each row. The rows must be at least 3 wide.
    fn is_laid_out_in_lines(&mut self, row: NumberLine) -> bool {
        let header = self.header(row.start, GridLayout::Lines);
        header.is_some_and(|header| self.has_wide_rows(header))
    }

    /// Returns true if the lone number on the line `row` is the count of the grids below it.
    /// Returns false if it is more likely a title, or if no header follows it.
    fn is_count(&mut self, row: NumberLine, options: &ReadOptions) -> bool {
        let Some(header) = self.header(row.end, GridLayout::Lines) else {
            return false;
        };
        // Below a count, a header is height first.
        let (first, second) = header.sides;
        let Some(end) = self.end_if_cells_fit(header, first) else {
            return true;
        };
        let is_said_to_be_push = first == second && options.game.is_some_and(has_counted_lists);
        if row.lone_word == Some(0) {
            return false;
        } else if self.lines.is_interactive() {
            return is_said_to_be_push;
        }
        let next_agrees = match self.row(end) {
            Some(_) => self
                .header(end, GridLayout::Lines)
                .is_some_and(|next| !next.is_end_mark()),
            None => first == second,
        };
        next_agrees
            && (is_said_to_be_push
                || self.cells(header.cells..end).contains(&4)
                || self.has_a_player_soon(end))
    }

    /// Returns true if a row within [`ROWS_LOOKED_AT`] lines from `position` has a 4, the Sokoban
    /// player. That shows a list to be Sokoban even if its first grid lacks a player.
    fn has_a_player_soon(&mut self, mut position: usize) -> bool {
        for _ in 0..ROWS_LOOKED_AT {
            let Some(row) = self.row(position) else { break };
            if row.words() != 2 && self.is_clean(row) && self.cells_of(row).contains(&4) {
                return true;
            }
            position = row.end;
        }
        false
    }
}

/// Returns true if the game's contest files may begin with a count of their boards.
fn has_counted_lists(game: Game) -> bool {
    match game {
        Game::Push => true,
        Game::Curling => false,
    }
}
