//! Reads contest lists: boards with headers, in a list that ends in `0 0` or starts with a count.

use std::ops::ControlFlow;

use puzzlemill_core::game::Game;
use puzzlemill_core::grid::tile;

use crate::digits::{ContestItem, GridLayout, ListPosition, NumberStream, SideOrder, plain};
use crate::lines::Lines;
use crate::sink::EntrySink;
use crate::{Entry, Notation, maze};

/// The most grids of a list that are examined to decide its game.
const GRIDS_TO_DETECT_GAME: usize = 100;

/// The notation of the boards in a contest list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ListKind {
    Digits,
    Mazes,
}

/// Reads the boards of contest lists, and tracks the game, the count and the end of the current
/// list.
#[derive(Default)]
pub(super) struct ContestReader {
    /// The current list's notation. It is `None` outside a list, where numbers need evidence to be
    /// taken for a board.
    pub kind: Option<ListKind>,
    pub layout: GridLayout,
    entry: Entry,
    /// The last line of text, which names the next board.
    title: String,
    /// The list's game, or `None` until it has been decided.
    game: Option<Game>,
    /// The grids that are held back until the list's game has been decided.
    undecided: Vec<Entry>,
    /// The number of grids read in the current list.
    grids: u64,
    /// The line on which the last grid began.
    last_line: u64,
    /// The count of boards above the list, if it has one.
    declared_count: Option<u64>,
    /// Whether an earlier list in the file has ended with `0 0`.
    follows_an_end_mark: bool,
}

impl ContestReader {
    /// Returns whether more boards of the current list are due.
    pub fn position(&self) -> ListPosition {
        match self.declared_count {
            Some(declared_count) if self.grids >= declared_count => ListPosition::BetweenLists,
            None if self.grids == 0 => ListPosition::BetweenLists,
            _ => ListPosition::WithinList,
        }
    }

    /// Returns the order of the sides in this list's headers. Below a count, the height is first.
    #[inline]
    fn side_order(&self) -> SideOrder {
        match self.declared_count {
            Some(_) => SideOrder::HeightFirst,
            None => SideOrder::WidthFirst,
        }
    }

    /// Returns true if the last line of text could be a damaged header.
    pub fn follows_a_number(&self) -> bool {
        let is_number = |word: &str| word.starts_with(|symbol: char| symbol.is_ascii_digit());
        let mut words = self.title.split(' ');
        words
            .next()
            .zip(words.next())
            .is_some_and(|(first, second)| {
                is_number(first) || first.len() < 3 && first != ";" && is_number(second)
            })
    }

    /// Records a line of text as the next board's title.
    #[inline]
    pub fn add_text(&mut self, text: &str) {
        text.clone_into(&mut self.title);
        self.layout = GridLayout::Lines;
        if self.grids == 0 && self.follows_an_end_mark {
            self.kind = None;
        }
    }

    /// Reads grids by the fast path for as long as it applies. Continues with true if it read any.
    #[inline]
    pub fn read_plain_grids(
        &mut self,
        lines: &mut Lines,
        sink: &mut EntrySink,
    ) -> ControlFlow<(), bool> {
        let before = self.grids;
        while self.kind == Some(ListKind::Digits) && self.layout == GridLayout::Lines {
            let line = lines.number(0);
            self.entry.begin(Notation::Digits, line);
            if !plain::read(lines, self.side_order(), &mut self.entry.puzzle.board) {
                break;
            }
            self.entry.row_lines.push(line + 1);
            self.finish_grid(sink)?;
        }
        ControlFlow::Continue(self.grids > before)
    }

    /// Consumes the grid, count or end mark that begins on `line`, as `item` has classified it.
    pub fn read_digits(
        &mut self,
        item: ContestItem,
        numbers: &mut NumberStream,
        line: u64,
        sink: &mut EntrySink,
    ) -> ControlFlow<()> {
        if self.kind.replace(ListKind::Digits) == Some(ListKind::Mazes)
            && let ContestItem::EndMark(layout) = item
        {
            self.kind = None;
            numbers.skip_end_mark(layout);
            return sink.pass_end_mark();
        } else if !sink.options.mode.is_judge() {
            for what in numbers.deviations(item) {
                sink.note_deviation(line, what);
            }
        }
        if numbers.is_interactive() {
            self.drop_count_if_title(item);
        }
        match item {
            ContestItem::Grid(layout) => {
                self.layout = layout;
                numbers.read_grid(layout, self.side_order(), &mut self.entry);
                self.finish_grid(sink)
            }
            ContestItem::HeaderlessGrid => {
                numbers.read_headerless_grid(&mut self.entry);
                self.finish_grid(sink)
            }
            ContestItem::Count(count) => {
                self.end(sink)?;
                self.declared_count = Some(count);
                numbers.skip_line();
                ControlFlow::Continue(())
            }
            ContestItem::EndMark(layout) => {
                let goes_on = numbers.skip_end_mark(layout);
                self.layout = if goes_on {
                    GridLayout::Stream
                } else {
                    GridLayout::Lines
                };
                self.title.clear();
                self.end_with_a_mark(sink)
            }
        }
    }

    /// Forgets the list's count if it turns out to have been a title. On an interactive stream, a
    /// number above a square board is taken for a count at once, and only a numeric title or a
    /// `0 0` after that board shows the mistake.
    fn drop_count_if_title(&mut self, item: ContestItem) {
        let is_numbered = self.title.trim().parse::<u64>().is_ok();
        let is_the_end = matches!(item, ContestItem::EndMark(_));
        if self.grids == 1 && (is_numbered || is_the_end) {
            self.declared_count = None;
        }
    }

    /// Reads and emits the letter maze at the current line.
    pub fn read_maze(&mut self, lines: &mut Lines, sink: &mut EntrySink) -> ControlFlow<()> {
        self.end(sink)?;
        self.kind = Some(ListKind::Mazes);
        self.layout = GridLayout::Lines;
        maze::read(lines, &mut self.entry);
        self.entry.title = tidy_title(&std::mem::take(&mut self.title));
        sink.emit(&mut self.entry)
    }

    /// Gives the grid just read its title and game, and emits it. If the game is not known yet, the
    /// grid is held back.
    #[inline]
    fn finish_grid(&mut self, sink: &mut EntrySink) -> ControlFlow<()> {
        if !self.title.is_empty() {
            self.entry.title = tidy_title(&std::mem::take(&mut self.title));
            sink.note_deviation(self.entry.line, "text stands above a board");
        }
        if self.grids == 0 {
            self.game = sink
                .options
                .game
                .or(self.declared_count.map(|_| Game::Push));
            if self.follows_an_end_mark {
                sink.note_deviation(self.entry.line, "boards follow the closing 0 0");
            }
        }
        self.grids += 1;
        self.last_line = self.entry.line;
        if let Some(game) = self.game {
            self.entry.puzzle.game = game;
            return sink.emit(&mut self.entry);
        }
        self.undecided.push(self.entry.clone());
        if self.undecided.len() == GRIDS_TO_DETECT_GAME {
            self.detect_game(sink)?;
        }
        ControlFlow::Continue(())
    }

    /// Decides the list's game by a majority of the grids that were held back, and emits them. Only
    /// the digit 4 tells push from curling, and a tie goes to push.
    fn detect_game(&mut self, sink: &mut EntrySink) -> ControlFlow<()> {
        let has_a_player = |entry: &Entry| match &entry.fault {
            None => Some(entry.puzzle.board.cells.contains(&tile::PLAYER)),
            Some(fault) => (!fault.excerpt.is_empty())
                .then(|| fault.excerpt.iter().any(|row| row.contains('4'))),
        };
        let votes = self.undecided.iter().filter_map(has_a_player);
        let lead: i32 = votes.map(|is_push| if is_push { 1 } else { -1 }).sum();
        let winner = if lead >= 0 { Game::Push } else { Game::Curling };
        let game = *self.game.get_or_insert(winner);
        self.undecided.drain(..).try_for_each(|mut entry| {
            entry.puzzle.game = game;
            sink.emit(&mut entry)
        })
    }

    /// Ends the current list, if there is one, because another format begins or the file ends.
    #[inline]
    pub fn leave(&mut self, sink: &mut EntrySink) -> ControlFlow<()> {
        self.title.clear();
        self.layout = GridLayout::Lines;
        match self.kind.take() {
            Some(_) => self.end(sink),
            None => ControlFlow::Continue(()),
        }
    }

    /// Ends a list that has had no `0 0`.
    fn end(&mut self, sink: &mut EntrySink) -> ControlFlow<()> {
        if self.declared_count.is_none() && self.grids > 0 {
            sink.note_deviation(self.last_line, "the list does not end with 0 0");
        }
        self.finish_list(sink)
    }

    /// Ends a list at its `0 0`.
    fn end_with_a_mark(&mut self, sink: &mut EntrySink) -> ControlFlow<()> {
        self.finish_list(sink)?;
        self.follows_an_end_mark = true;
        sink.pass_end_mark()
    }

    /// Emits the grids that were held back, and compares the number of grids with the declared
    /// count.
    fn finish_list(&mut self, sink: &mut EntrySink) -> ControlFlow<()> {
        self.detect_game(sink)?;
        let grids = std::mem::take(&mut self.grids);
        match self.declared_count.take() {
            Some(declared_count) if declared_count > grids => {
                sink.problem = Some(format!(
                    "the count above the list promises {declared_count} boards, but {grids} follow"
                ));
            }
            Some(declared_count) if declared_count < grids => {
                sink.note_deviation(self.last_line, "more boards follow than the count says");
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }
}

/// Returns a title without a comment marker, and without the padding and quotes that a spreadsheet
/// adds.
fn tidy_title(line: &str) -> String {
    let text = line.trim_matches([' ', '\t', ',', ';']);
    let uncommented = ["# ", "//"]
        .iter()
        .find_map(|symbol| text.strip_prefix(symbol));
    let text = uncommented.unwrap_or(text).trim();
    text.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .map_or_else(|| text.to_owned(), |quoted| quoted.replace("\"\"", "\""))
}
