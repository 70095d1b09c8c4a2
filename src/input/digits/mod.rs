//! Contest digit grids, for both games: lists of boards that end in `0 0`, or that start with a
//! count.

mod by_lines;
mod by_numbers;
mod numbers;
mod plain;

use std::ops::ControlFlow;

pub(super) use self::numbers::header_of;
use self::numbers::{Numbers, has_pieces, is_separator};
use super::ReadOptions;
use super::entry::{Entry, EntrySink, Notation};
use super::lines::{Lines, decode};
use crate::game::Game;
use crate::grid::tile;

/// How many boards of a list vote on its game.
const VOTERS: usize = 100;

/// Whether a list of digit grids starts at the current line. Tables of numbers in other files must
/// not pass.
pub(super) fn starts_list(lines: &mut Lines, options: &ReadOptions) -> bool {
    let first_sign = lines
        .get(0)
        .and_then(|line| line.iter().copied().find(|&byte| !is_separator(byte)));
    if !first_sign.is_some_and(|sign| sign.is_ascii_digit()) {
        return false;
    }
    let Some(line) = Numbers::from(lines, 0).filter(|line| !line.is_text) else {
        return false;
    };
    if options.as_judge && line.header() == Some((0, 0)) {
        return true;
    }
    if line.lone_number()
        && Numbers::from(lines, 1)
            .is_some_and(|next| is_header(lines, &next) || options.as_judge && next.lone_number())
    {
        return true;
    }
    is_header(lines, &line)
        || by_numbers::starts_stream(lines, &line)
        || line.numbers.len() > 2 && by_lines::is_headless_board(lines, 0)
}

/// Whether `line` is a header with something like its board below, sound or not.
fn is_header(lines: &mut Lines, line: &Numbers) -> bool {
    let Some(size) = line.header().filter(|&size| size != (0, 0)) else {
        return false;
    };
    let Some(row) = Numbers::from(lines, line.index + 1).filter(|row| !row.is_text) else {
        return false;
    };
    let cells = row.cells();
    let is_like_a_row =
        cells.len() > 2 && cells.iter().filter(|&&cell| cell <= 4).count() * 3 >= cells.len() * 2;
    if is_like_a_row && (!row.is_packed() || [size.0, size.1].contains(&cells.len()))
        || by_lines::is_sure_header(lines, line)
    {
        return true;
    }
    // Short rows prove little, so a sound board or the end of a list has to follow.
    let mut next = Some(row);
    for _ in 0..=size.0.max(size.1).min(64) {
        let Some(row) = next.filter(|row| {
            !row.is_text
                && [size.0, size.1]
                    .iter()
                    .any(|&side| row.cells().len().abs_diff(side) <= 1)
        }) else {
            break;
        };
        next = Numbers::from(lines, row.index + 1);
        if next
            .as_ref()
            .is_some_and(|next| by_lines::is_sure_boundary(lines, next))
        {
            return true;
        }
    }
    false
}

/// Reads lists from the current line until the end, or until something else starts. `title` is the
/// text above.
pub(super) fn read(
    lines: &mut Lines,
    title: Option<String>,
    sink: &mut EntrySink,
) -> ControlFlow<()> {
    let mut list = List {
        sink,
        entry: Entry::default(),
        title,
        game: None,
        undecided: Vec::new(),
        boards: 0,
        promised: None,
    };
    loop {
        let number = lines.number(0);
        let height_first = list.promised.is_some();
        if plain::read(lines, height_first, &mut list.begin(number).puzzle.board) {
            list.entry.row_lines.push(number + 1);
            list.finish_board()?;
            continue;
        }
        let Some(text) = lines.get(0) else { break };
        if text.iter().all(|&byte| is_separator(byte)) {
            lines.advance(1);
            continue;
        }
        let has_commas = text.iter().any(|byte| b",;".contains(byte));
        let Some(line) = Numbers::from(lines, 0) else {
            break;
        };
        if !line.is_text && has_commas {
            list.sink
                .note_deviation(number, "commas or semicolons stand between the numbers");
        }
        match line.header() {
            Some((0, 0)) => {
                lines.advance(1);
                list.end(true)?;
            }
            Some(_) if super::maze::starts_list(lines) => break,
            Some(header) => {
                if Numbers::from(lines, 1).is_some_and(|row| row.is_packed() && !row.is_text) {
                    list.sink
                        .note_deviation(number, "the cells of a row have no space between them");
                }
                let size = list.size(header);
                by_lines::read(lines, Some(size), list.begin(number));
                list.finish_board()?;
            }
            None if line.lone_number() && is_count(lines, &list) => {
                list.end(false)?;
                list.promised = decode(lines.get(0).unwrap_or_default())
                    .trim_matches(|sign: char| !sign.is_ascii_digit())
                    .parse()
                    .ok();
                lines.advance(1);
            }
            None if by_numbers::starts_stream(lines, &line)
                || is_one_number_a_line(lines, &line, list.sink.options) =>
            {
                by_numbers::read(lines, &mut list)?
            }
            None if by_lines::is_headless_board(lines, 0) || is_damaged_board(lines, &line) => {
                by_lines::read(lines, None, list.begin(number));
                list.finish_board()?;
            }
            None if super::collection::starts_board(lines)
                || list.boards == 0 && list.sink.has_closed_a_list && line.is_text =>
            {
                break;
            }
            None => {
                list.title = Some(decode(lines.get(0).unwrap_or_default()).into_owned());
                lines.advance(1);
            }
        }
    }
    list.end(false)
}

/// Whether rows that no header claims start here. They get a record, so that they are not lost in
/// silence.
fn is_damaged_board(lines: &mut Lines, line: &Numbers) -> bool {
    line.is_clean()
        && line.numbers.len() > 2
        && (has_pieces(line.cells())
            || Numbers::from(lines, 1)
                .is_some_and(|next| next.is_clean() && next.numbers.len() > 2))
}

fn is_one_number_a_line(lines: &mut Lines, line: &Numbers, options: &ReadOptions) -> bool {
    options.as_judge
        && line.lone_number()
        && Numbers::from(lines, 1).is_some_and(|next| next.lone_number())
}

/// Whether the lone number on the current line counts the boards below it, or is only the title of
/// the first.
fn is_count(lines: &mut Lines, list: &List) -> bool {
    let is_between_lists = list
        .promised
        .map_or(list.boards == 0, |promised| list.boards >= promised);
    let Some((line, (first, second))) =
        Numbers::from(lines, 1).and_then(|line| line.header().map(|header| (line, header)))
    else {
        return false;
    };
    let Some(rows) = by_lines::fitting_rows(lines, line.index, (first, second)) else {
        return is_between_lists;
    };
    // Counted lists are push. The first board may have lost its player, so look a little further.
    let is_player_row =
        |row: Numbers| row.header().is_none() && row.is_clean() && row.cells().contains(&4);
    let is_push = rows.iter().any(|row| row.cells().contains(&4))
        || (1..64).any(|index| Numbers::from(lines, index).is_some_and(is_player_row));
    let next = Numbers::from(lines, rows[rows.len() - 1].index + 1);
    let next_agrees = next.map_or(first == second, |next| {
        next.header().is_some_and(|header| header != (0, 0))
    });
    let is_zero = lines.get(0).is_some_and(|count| count.trim_ascii() == b"0");
    is_between_lists
        && next_agrees
        && !is_zero
        && (is_push || first == second && list.sink.options.game == Some(Game::Push))
}

/// The list being read.
struct List<'o, 'a, 'l> {
    sink: &'o mut EntrySink<'a, 'l>,
    entry: Entry,
    title: Option<String>,
    game: Option<Game>,
    /// The boards that wait for the vote on the game.
    undecided: Vec<Entry>,
    boards: u64,
    /// The count above the list, in the variant that has one.
    promised: Option<u64>,
}

impl List<'_, '_, '_> {
    /// Width and height.
    fn size(&self, (first, second): (usize, usize)) -> (usize, usize) {
        if self.promised.is_some() {
            (second, first)
        } else {
            (first, second)
        }
    }

    #[inline]
    fn begin(&mut self, line: u64) -> &mut Entry {
        self.entry.begin(Notation::Digits, line);
        &mut self.entry
    }

    #[inline]
    fn finish_board(&mut self) -> ControlFlow<()> {
        if let Some(title) = self.title.take() {
            self.entry.title = tidy_title(&title);
            self.sink
                .note_deviation(self.entry.line, "text stands above a board");
        }
        if self.boards == 0 {
            self.game = self.sink.options.game.or(self.promised.map(|_| Game::Push));
            if self.sink.has_closed_a_list {
                self.sink
                    .note_deviation(self.entry.line, "boards follow the closing 0 0");
            }
        }
        self.boards += 1;
        if let Some(game) = self.game {
            self.entry.puzzle.game = game;
            return self.sink.emit(&mut self.entry);
        }
        self.undecided.push(std::mem::take(&mut self.entry));
        if self.undecided.len() == VOTERS {
            self.vote()
        } else {
            ControlFlow::Continue(())
        }
    }

    /// Only the digit 4 tells push from curling. A tie goes to push.
    fn vote(&mut self) -> ControlFlow<()> {
        let ballot = |entry: &Entry| match &entry.fault {
            None => Some(entry.puzzle.board.cells.contains(&tile::PLAYER)),
            Some(fault) => (!fault.excerpt.is_empty())
                .then(|| fault.excerpt.iter().any(|row| row.contains('4'))),
        };
        let lead: i32 = self
            .undecided
            .iter()
            .filter_map(ballot)
            .map(|has_player| if has_player { 1 } else { -1 })
            .sum();
        let game = *self
            .game
            .get_or_insert(if lead >= 0 { Game::Push } else { Game::Curling });
        self.undecided.drain(..).try_for_each(|mut entry| {
            entry.puzzle.game = game;
            self.sink.emit(&mut entry)
        })
    }

    fn end(&mut self, is_closed: bool) -> ControlFlow<()> {
        let last_line = self.undecided.last().unwrap_or(&self.entry).line;
        self.vote()?;
        match self.promised.take() {
            Some(promised) if promised > self.boards => {
                self.sink.problem = Some(format!(
                    "the count above the list promises {promised} boards, but {} follow",
                    self.boards
                ));
            }
            Some(promised) if promised < self.boards => self
                .sink
                .note_deviation(last_line, "more boards follow than the count says"),
            None if !is_closed && self.boards > 0 => self
                .sink
                .note_deviation(last_line, "the list does not end with 0 0"),
            _ => {}
        }
        self.sink.has_closed_a_list |= is_closed;
        self.boards = 0;
        if is_closed {
            self.sink.pass_end_mark()
        } else {
            ControlFlow::Continue(())
        }
    }
}

/// Drops a comment sign, and the padding and quotes that a spreadsheet adds.
fn tidy_title(line: &str) -> String {
    let text = line.trim_matches([' ', '\t', ',', ';']);
    let text = ["# ", "//"]
        .iter()
        .find_map(|sign| text.strip_prefix(sign))
        .unwrap_or(text)
        .trim();
    text.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .map_or_else(|| text.to_owned(), |quoted| quoted.replace("\"\"", "\""))
}
