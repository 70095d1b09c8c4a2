//! Where a board ends. If it does not agree with its header, that is where the next one begins.

use puzzlemill_core::grid::MAX_SIDE;

use super::header::{Header, Layout};
use super::numbers::{Numbers, Row};

/// How far from where it should be the next header is looked for in a stream.
const SLACK: usize = 48;

/// The rows of a board so far, and what its header promised.
#[derive(Clone, Copy)]
struct Progress {
    width: usize,
    height: usize,
    rows: usize,
    /// Such rows look like headers.
    rows_are_pairs: bool,
}

impl Numbers<'_, '_> {
    /// `size` is the width and the height.
    pub(super) fn end_of_board(&mut self, header: Header, size: (usize, usize)) -> usize {
        match (self.fit(header, size.0), header.layout) {
            (Some(end), _) if self.lines.is_dialogue() => end,
            (Some(end), Layout::Lines) if !self.is_disputed(header, size.0, end) => end,
            (_, Layout::Lines) => self.end_of_rows(header.cells, size),
            (_, Layout::Stream) => self.end_in_stream(header),
        }
    }

    /// Whether what follows a board that fits its header shows that it has a row too few or too many.
    fn is_disputed(&mut self, header: Header, width: usize, end: usize) -> bool {
        let Some((last, next)) = self.row(end - 1).zip(self.numeric_row(end)) else {
            return false;
        };
        let is_like_a_row =
            self.is_clean(next) && next.len() == width && next.is_packed() == last.is_packed();
        if width != 2 || last.is_packed() {
            return is_like_a_row && !self.is_headless_board(end);
        } else if self.is_sure_boundary(end, Layout::Lines) {
            return false;
        }
        // A missing row lets the next header pass as a row, and an extra row passes as a header.
        let mut rows = (header.cells..end).step_by(2);
        rows.any(|row| self.is_sure_header(row, Layout::Lines))
            || is_like_a_row
                && (self.row(next.end).is_none() || self.is_sure_boundary(next.end, Layout::Lines))
    }

    /// Takes lines until one is more like the start of something else than like a row.
    pub(super) fn end_of_rows(
        &mut self,
        mut place: usize,
        (width, height): (usize, usize),
    ) -> usize {
        let mut progress = Progress {
            width,
            height,
            rows: 0,
            rows_are_pairs: width == 2 || height == 2 && width > 0,
        };
        while let Some(row) = self.row(place)
            && !self.ends_board(row, progress)
        {
            if progress.rows == 0 {
                progress.rows_are_pairs = row.len() == 2;
            }
            progress.rows += 1;
            place = row.end;
        }
        place
    }

    fn ends_board(&mut self, row: Row, progress: Progress) -> bool {
        let is_complete = progress.rows >= progress.height;
        let is_last_row = progress.rows + 1 == progress.height;
        match self.header(row.start, Layout::Lines) {
            // This is more likely a short row than the end of a list that another follows.
            Some(mark) if mark.is_end_mark() && is_last_row && !progress.rows_are_pairs => {
                self.row(row.end).is_none()
            }
            Some(header) => {
                !progress.rows_are_pairs && (is_complete || self.is_likely_header(header))
                    || self.is_sure_boundary(row.start, Layout::Lines)
            }
            // A line of text among the rows is a damaged row, but before a header it is a title.
            None if row.is_text => {
                is_complete
                    || self.numeric_row(row.end).is_none()
                    || self.is_sure_boundary(row.end, Layout::Lines)
            }
            None if row.is_lone_number() && row.len() != progress.width => {
                is_complete && self.is_sure_boundary(row.end, Layout::Lines)
            }
            None => {
                is_complete && self.is_sure_header(row.start, Layout::Stream) && {
                    let header = self.header(row.start, Layout::Stream);
                    header
                        .is_some_and(|header| row.len() != progress.width && header.cells < row.end)
                }
            }
        }
    }

    /// A row can look like a header once a cell or a space is lost, but then its rows do not follow.
    fn is_likely_header(&mut self, header: Header) -> bool {
        let (first, second) = header.sides;
        first.min(second) > MAX_SIDE || first.max(second) > 4 && self.has_wide_rows(header)
    }

    /// The sure header that is nearest to where the board should end.
    fn end_in_stream(&mut self, header: Header) -> usize {
        let is_sure = |numbers: &mut Self, place| numbers.is_sure_header(place, Layout::Stream);
        let Some(area) = header.area() else {
            let mut place = self.here() + 1;
            while self.numeric_row(place).is_some() && !is_sure(self, place) {
                place += 1;
            }
            return place;
        };
        let expected = self.reach(header.cells, header.cells + area);
        let is_whole = expected == header.cells + area;
        if is_whole && (self.is_end_of_list(expected) || is_sure(self, expected)) {
            return expected;
        }
        // The fault may lie with the next board instead, whose own end is then about where its header
        // says.
        let next = self.header(expected, Layout::Stream);
        let next_end = next.and_then(|next| Some(next.cells + next.area()?));
        let is_boundary = |place| {
            self.reach(expected, place) == place
                && (is_sure(self, place) || self.is_end_of_list(place))
        };
        if next_end.is_some_and(|end| (end - 2..=end + 2).any(is_boundary)) {
            return expected;
        }
        let furthest = self.reach(expected, expected + SLACK);
        let around = |distance| [expected.saturating_sub(distance), expected + distance];
        let nearby = (1..=SLACK).flat_map(around);
        let mut nearby = nearby.filter(|place| (header.cells..furthest).contains(place));
        nearby
            .find(|&place| is_sure(self, place))
            .unwrap_or(expected)
    }

    fn is_end_of_list(&mut self, place: usize) -> bool {
        let Some(row) = self.numeric_row(place) else {
            return true;
        };
        let mark = self.header(place, Layout::Stream);
        mark.is_some_and(|mark| {
            mark.is_end_mark()
                && (row.end <= mark.cells || self.is_sure_header(mark.cells, Layout::Stream))
        })
    }

    /// How far toward `end` the numbers go before text begins.
    pub(super) fn reach(&mut self, mut place: usize, end: usize) -> usize {
        while place < end
            && let Some(row) = self.numeric_row(place)
        {
            place = row.end;
        }
        place.min(end)
    }
}
