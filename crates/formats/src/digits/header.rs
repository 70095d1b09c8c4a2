//! Parses the headers of digit grids, and weighs the evidence that two numbers are a header.

use puzzlemill_core::grid::MAX_SIDE;

use super::numbers::NumberStream;
use crate::headed::NOT_A_NUMBER;

/// The most rows that are examined to recognize a grid without a header. A row with separators
/// between its cells counts as two. The limit is low because the check runs at every line of a long
/// table of small numbers.
const MAX_HEADERLESS_ROWS: usize = 40;

/// Whether the line breaks in a list of digit grids mean anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum GridLayout {
    /// A header has a line to itself, and so has each row.
    #[default]
    Lines,
    /// Line breaks are only white space, as they are to a contest program.
    Stream,
}

/// The order in which a header gives the sides of its board.
#[derive(Clone, Copy)]
pub(crate) enum SideOrder {
    WidthFirst,
    HeightFirst,
}

impl SideOrder {
    /// Returns the width and the height, given a header's two numbers as they are written.
    #[inline]
    pub(super) fn size(self, (first, second): (usize, usize)) -> (usize, usize) {
        match self {
            Self::WidthFirst => (first, second),
            Self::HeightFirst => (second, first),
        }
    }
}

/// The two numbers that give a digit grid's size, or the `0 0` that ends a list.
#[derive(Clone, Copy)]
pub(super) struct GridHeader {
    /// The two numbers, in the order in which they are written.
    pub sides: (usize, usize),
    /// The position after the header, where the grid's cells begin.
    pub cells: usize,
    pub layout: GridLayout,
}

impl GridHeader {
    /// Returns true if this is the `0 0` that ends a list.
    pub fn is_end_mark(self) -> bool {
        self.sides == (0, 0)
    }

    /// Returns the number of cells, or `None` if no board can have these sides.
    pub fn area(self) -> Option<usize> {
        let (first, second) = self.sides;
        (first.min(second) > 0 && first.max(second) <= MAX_SIDE).then_some(first * second)
    }

    pub fn both_sides(self) -> [usize; 2] {
        self.sides.into()
    }
}

/// Returns true if the cells have a 2 (a box or stone) and a 3 (a goal), as every board of either
/// game does.
pub(super) fn has_pieces(cells: &[u16]) -> bool {
    cells.contains(&2) && cells.contains(&3)
}

impl NumberStream<'_, '_> {
    /// Returns the two numbers at this position as a header, or `None` if they cannot be one in
    /// this layout.
    pub(super) fn header(&mut self, position: usize, layout: GridLayout) -> Option<GridHeader> {
        if layout == GridLayout::Lines && self.row(position)?.words() != 2 {
            return None;
        }
        let (first, position) = self.word(position)?;
        let (second, cells) = self.word(position)?;
        (first.max(second) < NOT_A_NUMBER.into()).then_some(GridHeader {
            sides: (first, second),
            cells,
            layout,
        })
    }

    /// Returns the position after the grid's last cell, if as many cells follow the header as it
    /// declares and each is a digit from 0 to 4. Otherwise returns `None`. If the header's layout
    /// has a line for each row, each line must also hold `width` cells.
    pub(super) fn end_if_cells_fit(&mut self, header: GridHeader, width: usize) -> Option<usize> {
        let end = header.cells + header.area()?;
        let mut position = header.cells;
        while position < end {
            let row = self.numeric_row(position)?;
            let is_clean = self
                .cells(position..row.end.min(end))
                .iter()
                .all(|&cell| cell <= 4);
            if !is_clean || header.layout == GridLayout::Lines && row.len() != width {
                return None;
            }
            position = row.end;
        }
        Some(end)
    }

    /// Returns true if the cells after `header` form a grid of its size that is at least 3 wide,
    /// with either of its two numbers as the width. Narrower rows could be mistaken for headers.
    pub(super) fn has_wide_rows(&mut self, header: GridHeader) -> bool {
        let mut widths = header.both_sides().into_iter();
        widths.any(|width| width > 2 && self.end_if_cells_fit(header, width).is_some())
    }

    /// Returns the position after the grid's last cell, if the cells fill the header's size with
    /// either of its numbers as the width, are digits from 0 to 4, and include a 2 (a box or stone)
    /// and a 3 (a goal). Otherwise returns `None`.
    pub(super) fn end_of_plausible_board(&mut self, header: GridHeader) -> Option<usize> {
        let mut widths = header.both_sides().into_iter();
        let end = widths.find_map(|width| self.end_if_cells_fit(header, width))?;
        has_pieces(self.cells(header.cells..end)).then_some(end)
    }

    /// Returns true if a well-formed grid starts at this position. Its cells must fill its header's
    /// size with digits from 0 to 4, and include a 2 (a box or stone) and a 3 (a goal). What
    /// follows the grid must not look like more of its cells.
    pub(super) fn is_sure_header(&mut self, position: usize, layout: GridLayout) -> bool {
        let header = self.header(position, layout);
        let Some(end) = header.and_then(|header| self.end_of_plausible_board(header)) else {
            return false;
        };
        match layout {
            GridLayout::Lines => self.numeric_row(end).is_none_or(|next| next.words() <= 2),
            GridLayout::Stream => self.header(end, layout).is_none_or(|next| {
                let (first, second) = next.sides;
                (first == 0) == (second == 0)
            }),
        }
    }

    /// Returns true if the numbers at this position clearly begin a new grid or end the list, and
    /// are not just cells that look like a header. A header needs a well-formed grid after it. A
    /// `0 0` needs such a grid, a lone number, text or the end of the file after it.
    pub(super) fn is_sure_boundary(&mut self, position: usize, layout: GridLayout) -> bool {
        let header = self.header(position, layout);
        let Some(mark) = header.filter(|header| header.is_end_mark()) else {
            return self.is_sure_header(position, layout);
        };
        let next = self.numeric_row(mark.cells);
        next.is_none_or(|next| next.is_lone_number()) || self.is_sure_header(mark.cells, layout)
    }

    /// Returns true if the lines from position `start` look like a grid that has lost its header:
    /// rows of three or more digits from 0 to 4, with a 2 (a box or stone) and a 3 (a goal) among
    /// them. A single row without separators is not enough.
    pub(super) fn is_headerless_board(&mut self, start: usize) -> bool {
        let mut end = start;
        let mut evidence = 0;
        while evidence < MAX_HEADERLESS_ROWS
            && let Some(row) = self.row(end)
            && row.len() > 2
            && self.is_clean(row)
        {
            end = row.end;
            evidence += 1 + usize::from(!row.is_packed());
        }
        // One packed row alone could be a title, such as a year.
        evidence > 1 && has_pieces(self.cells(start..end))
    }
}
