//! Finds where a digit grid ends. If a grid does not agree with its header, it ends where the next
//! one begins.

use puzzlemill_core::grid::MAX_SIDE;

use super::header::{GridHeader, GridLayout};
use super::numbers::{NumberLine, NumberStream};

/// When grids are read without regard to line breaks and one has the wrong number of cells, the
/// next header is looked for up to this many numbers before and after its expected position.
const HEADER_SEARCH_RADIUS: usize = 48;

/// The number of rows of a grid that have been passed, and the size that its header declared.
#[derive(Clone, Copy)]
struct RowProgress {
    width: usize,
    height: usize,
    rows: usize,
    /// Whether the grid's rows have two cells, and so look like headers.
    rows_are_pairs: bool,
}

impl NumberStream<'_, '_> {
    /// Returns the position, in the stream of numbers, after the last cell of the grid with this
    /// header. `size` is the width and the height.
    pub(super) fn end_of_board(&mut self, header: GridHeader, size: (usize, usize)) -> usize {
        match (self.end_if_cells_fit(header, size.0), header.layout) {
            (Some(end), _) if self.lines.is_interactive() => end,
            (Some(end), GridLayout::Lines) if !self.has_wrong_row_count(header, size.0, end) => end,
            (_, GridLayout::Lines) => self.end_of_rows(header.cells, size),
            (_, GridLayout::Stream) => self.end_in_stream(header),
        }
    }

    /// Returns true if a grid has more or fewer rows than its header declares, although enough
    /// valid cells follow the header. Either an extra row follows `end`, the position after the
    /// declared cells, or the next header was counted as a row.
    fn has_wrong_row_count(&mut self, header: GridHeader, width: usize, end: usize) -> bool {
        let Some((last, next)) = self.row(end - 1).zip(self.numeric_row(end)) else {
            return false;
        };
        let is_like_a_row =
            self.is_clean(next) && next.len() == width && next.is_packed() == last.is_packed();
        if width != 2 || last.is_packed() {
            return is_like_a_row && !self.is_headerless_board(end);
        } else if self.is_sure_boundary(end, GridLayout::Lines) {
            return false;
        }
        // A missing row lets the next header pass as a row, and an extra row passes as a header.
        let mut rows = (header.cells..end).step_by(2);
        rows.any(|row| self.is_sure_header(row, GridLayout::Lines))
            || is_like_a_row
                && (self.row(next.end).is_none()
                    || self.is_sure_boundary(next.end, GridLayout::Lines))
    }

    /// Returns the position after the last row of a grid that has a line for each row. The scan
    /// starts at `position`, and stops at a line that seems to begin something else, such as the
    /// next header. `width` and `height` are the declared size, which the rows need not match.
    pub(super) fn end_of_rows(
        &mut self,
        mut position: usize,
        (width, height): (usize, usize),
    ) -> usize {
        let mut progress = RowProgress {
            width,
            height,
            rows: 0,
            rows_are_pairs: width == 2 || height == 2 && width > 0,
        };
        while let Some(row) = self.row(position)
            && !self.ends_board(row, progress)
        {
            if progress.rows == 0 {
                progress.rows_are_pairs = row.len() == 2;
            }
            progress.rows += 1;
            position = row.end;
        }
        position
    }

    /// Returns true if the current grid ends before the line `row`, because that line begins
    /// something else, such as the next grid, a title or the closing `0 0`.
    fn ends_board(&mut self, row: NumberLine, progress: RowProgress) -> bool {
        let is_complete = progress.rows >= progress.height;
        let is_last_row = progress.rows + 1 == progress.height;
        match self.header(row.start, GridLayout::Lines) {
            // This is more likely a short row than the end of a list that another follows.
            Some(mark) if mark.is_end_mark() && is_last_row && !progress.rows_are_pairs => {
                self.row(row.end).is_none()
            }
            Some(header) => {
                !progress.rows_are_pairs && (is_complete || self.is_likely_header(header))
                    || self.is_sure_boundary(row.start, GridLayout::Lines)
            }
            // A line of text among the rows is a damaged row, but before a header it is a title.
            None if row.is_text => {
                is_complete
                    || self.numeric_row(row.end).is_none()
                    || self.is_sure_boundary(row.end, GridLayout::Lines)
            }
            None if row.is_lone_number() && row.len() != progress.width => {
                is_complete && self.is_sure_boundary(row.end, GridLayout::Lines)
            }
            None => {
                is_complete && self.is_sure_header(row.start, GridLayout::Stream) && {
                    let header = self.header(row.start, GridLayout::Stream);
                    header
                        .is_some_and(|header| row.len() != progress.width && header.cells < row.end)
                }
            }
        }
    }

    /// Returns true if a line of two numbers among a grid's rows is probably the next header, and
    /// not a damaged row. That is so if both numbers exceed [`MAX_SIDE`], or if one is above 4 and
    /// a grid of that size, at least 3 wide, follows.
    fn is_likely_header(&mut self, header: GridHeader) -> bool {
        let (first, second) = header.sides;
        first.min(second) > MAX_SIDE || first.max(second) > 4 && self.has_wide_rows(header)
    }

    /// Returns the position after a grid that is read without regard to line breaks. That is
    /// normally where its header says. If neither a grid nor the end of the list follows there, it
    /// is the nearest position at which a well-formed grid begins, if one is close by.
    fn end_in_stream(&mut self, header: GridHeader) -> usize {
        let is_sure =
            |numbers: &mut Self, position| numbers.is_sure_header(position, GridLayout::Stream);
        let Some(area) = header.area() else {
            let mut position = self.here() + 1;
            while self.numeric_row(position).is_some() && !is_sure(self, position) {
                position += 1;
            }
            return position;
        };
        let expected = self.end_of_numbers(header.cells, header.cells + area);
        let is_whole = expected == header.cells + area;
        if is_whole && (self.is_end_of_list(expected) || is_sure(self, expected)) {
            return expected;
        }
        // The fault may lie with the next board instead, whose own end is then about where its
        // header says.
        let next = self.header(expected, GridLayout::Stream);
        let next_end = next.and_then(|next| Some(next.cells + next.area()?));
        let is_boundary = |position| {
            self.end_of_numbers(expected, position) == position
                && (is_sure(self, position) || self.is_end_of_list(position))
        };
        if next_end.is_some_and(|end| (end - 2..=end + 2).any(is_boundary)) {
            return expected;
        }
        let furthest = self.end_of_numbers(expected, expected + HEADER_SEARCH_RADIUS);
        let around = |distance| [expected.saturating_sub(distance), expected + distance];
        let nearby = (1..=HEADER_SEARCH_RADIUS).flat_map(around);
        let mut nearby = nearby.filter(|position| (header.cells..furthest).contains(position));
        nearby
            .find(|&position| is_sure(self, position))
            .unwrap_or(expected)
    }

    /// Returns true if the numbers end at this position, or the list's closing `0 0` stands there.
    fn is_end_of_list(&mut self, position: usize) -> bool {
        let Some(row) = self.numeric_row(position) else {
            return true;
        };
        let mark = self.header(position, GridLayout::Stream);
        mark.is_some_and(|mark| {
            mark.is_end_mark()
                && (row.end <= mark.cells || self.is_sure_header(mark.cells, GridLayout::Stream))
        })
    }

    /// Returns the position at which text or the end of the file interrupts the numbers, or `end`
    /// if they go on that far.
    pub(super) fn end_of_numbers(&mut self, mut position: usize, end: usize) -> usize {
        while position < end
            && let Some(row) = self.numeric_row(position)
        {
            position = row.end;
        }
        position.min(end)
    }
}
