//! The one place that decides what a line of text begins.

use super::contest::{ContestReader, ListKind};
use super::unread;
use crate::digits::{ContestItem, GridLayout, NumberBuffer, NumberStream};
use crate::encoding::decode;
use crate::headed::{header_of, is_separator};
use crate::lines::Lines;
use crate::rules::after_rules_key;
use crate::sok::{MoveBlock, SokReader, is_position_mark, notes};
use crate::xsb::Placement;
use crate::{BadRules, ChosenRules, Legend, ReadOptions, legend, maze, xsb};

/// The kind of block that begins at the current line of a text file.
pub(super) enum LineStart {
    Blank,
    Digits(ContestItem),
    Maze,
    Xsb(xsb::XsbBlock),
    Legend(legend::LegendBlock),
    MoveBlock(MoveBlock),
    /// This many lines look like a board, but cannot be read as one.
    Unread(usize),
    /// This many lines are a board of the MF8 forum, whose legend was not given.
    UnreadPost(usize),
    /// This many lines are a horizontal rule or a banner.
    Decoration(usize),
    /// This many lines run from `Comment:` to `Comment-End:`.
    Comment(usize),
    /// This many lines state the rules of the curling boards after them.
    Rules(usize, Result<ChosenRules, BadRules>),
    Text,
}

/// Decides what the current line begins, from the state of the readers and the lines ahead.
pub(super) struct LineClassifier<'a> {
    pub options: &'a ReadOptions,
    pub placement: Placement,
    pub collection: &'a SokReader,
    pub list: &'a ContestReader,
    pub numbers: &'a mut NumberBuffer,
    pub unread: &'a mut unread::UnreadBoardFinder,
}

impl LineClassifier<'_> {
    /// Returns what begins at the current line, or `None` at the end of the file.
    #[inline]
    pub fn classify(mut self, lines: &mut Lines) -> Option<LineStart> {
        let line = lines.get(0)?;
        let first_symbol = line.iter().find(|&&byte| !is_separator(byte));
        let is_numeric = first_symbol.is_some_and(u8::is_ascii_digit);
        let is_in_a_list = self.list.kind.is_some();
        if line.trim_ascii().is_empty() || first_symbol.is_none() && is_in_a_list {
            return Some(LineStart::Blank);
        } else if notes::is_plain_note(line) {
            return Some(LineStart::Text);
        } else if let Some(text) = after_rules_key(line).map(decode)
            && ChosenRules::stated_in(&text).is_some()
        {
            return Some(rules_from(text.into_owned(), lines));
        } else if is_position_mark(line)
            && let Some(moves) = self.collection.moves_at(lines, |_, _| false)
        {
            // The mark would otherwise pass for a row with one box.
            return Some(LineStart::MoveBlock(moves));
        }
        let mut start = None;
        if let Some(legend) = &self.options.legend {
            start = in_legend(lines, legend);
        }
        if self.options.legend.as_ref().is_none_or(Legend::is_xsb) {
            if is_numeric || self.list.kind == Some(ListKind::Digits) {
                start = start.or_else(|| self.in_contest_list(lines));
            }
            start = start.or_else(|| self.drawn_board(lines));
        }
        Some(start.unwrap_or_else(|| self.moves_or_text(lines)))
    }

    /// Returns the item of a contest list that begins at the current line, such as a digit grid, a
    /// letter maze or the closing `0 0`, or `None` if none does. A contest list is a series of
    /// boards with size headers, as in the input of a programming contest.
    fn in_contest_list(&mut self, lines: &mut Lines) -> Option<LineStart> {
        let options = self.options;
        let ContestReader { kind, layout, .. } = *self.list;
        let header = lines.get(0).and_then(header_of);
        if kind == Some(ListKind::Mazes) && header == Some((0, 0)) {
            return Some(LineStart::Digits(ContestItem::EndMark(GridLayout::Lines)));
        } else if !self.numbers.is_mid_line() && header != Some((0, 0)) {
            if maze::starts(lines) {
                return Some(LineStart::Maze);
            } else if self.heads_a_drawn_level(lines) {
                return None;
            }
        }
        let mut numbers = NumberStream::new(lines, self.numbers);
        if kind == Some(ListKind::Digits) || numbers.starts_list(options) {
            let item = numbers.next_item(layout, self.list.position(), options);
            return item.map(LineStart::Digits);
        }
        header
            .filter(|_| kind == Some(ListKind::Mazes))
            .map(|_| LineStart::Maze)
    }

    /// Returns true if an XSB level begins on the next line, so that numbers on the current line
    /// are its title, column numbers or box weights, and not a size header. Returns false within a
    /// list of mazes, and while digit grids are read as one stream of numbers.
    fn heads_a_drawn_level(&self, lines: &mut Lines) -> bool {
        let has_a_wall = |lines: &mut Lines| lines.get(1).is_some_and(|line| line.contains(&b'#'));
        let is_in_a_list =
            self.list.kind == Some(ListKind::Mazes) || self.list.layout == GridLayout::Stream;
        !is_in_a_list && lines.without_waiting(has_a_wall) && is_xsb_level(lines, 1)
    }

    /// Classifies the lines that begin here if they look like XSB rows: as an XSB level, a letter
    /// maze, a board that cannot be read, or decoration. Returns `None` if they are none of these.
    #[inline]
    fn drawn_board(&mut self, lines: &mut Lines) -> Option<LineStart> {
        let block = xsb::XsbBlock::at(lines, 0);
        let level = block.filter(|block| block.is_level(lines, self.placement));
        if self.is_a_maze_without_its_header(lines, level) {
            return Some(LineStart::Maze);
        }
        level.map(LineStart::Xsb).or_else(|| {
            let length = block?.end;
            self.unread_board(lines)
                .or(Some(LineStart::Decoration(length)))
        })
    }

    /// Returns true if the lines here are the rows of a maze drawn in letters, whose size header
    /// was too damaged to be recognized. The first row may be missing, if it ran into that header.
    /// `as_xsb` is the XSB level that the same lines make, if they make one.
    #[inline]
    fn is_a_maze_without_its_header(
        &self,
        lines: &mut Lines,
        as_xsb: Option<xsb::XsbBlock>,
    ) -> bool {
        let is_among_mazes = self.list.kind == Some(ListKind::Mazes);
        if !is_among_mazes && !self.list.follows_a_number() {
            return false;
        }
        let maze = maze::HeaderlessMaze::at(lines);
        maze.is_whole()
            || maze.rows > 1 && (maze.has_own_letters() || is_among_mazes && as_xsb.is_none())
    }

    /// Classifies a line that begins no readable board: as moves, a `Comment:` block, a board in an
    /// unknown notation, or plain text.
    fn moves_or_text(&mut self, lines: &mut Lines) -> LineStart {
        let is_a_level = |lines: &mut Lines, index| is_level(lines, index, self.options);
        if let Some(length) = legend::forum_board_length(lines)
            && !(1..length).any(|index| is_a_level(lines, index))
        {
            return LineStart::UnreadPost(length);
        }
        if let Some(moves) = self.collection.moves_at(lines, is_a_level) {
            return LineStart::MoveBlock(moves);
        }
        if lines.get(0).is_some_and(notes::opens_a_comment) {
            return notes::comment_length(lines, is_a_level)
                .map_or(LineStart::Text, LineStart::Comment);
        }
        self.unread_board(lines).unwrap_or(LineStart::Text)
    }

    /// Returns [`LineStart::Unread`] if the lines here look like a board in an unknown notation.
    fn unread_board(&mut self, lines: &mut Lines) -> Option<LineStart> {
        let maze = maze::HeaderlessMaze::at(lines);
        if maze.is_whole() {
            return Some(LineStart::Unread(maze.rows));
        }
        let is_read = |lines: &mut Lines, index| is_level(lines, index, self.options);
        self.unread
            .board_length(lines, is_read)
            .map(LineStart::Unread)
    }
}

/// Returns the rules that begin with `text` on the current line, and may go on below it.
#[cold]
fn rules_from(mut text: String, lines: &mut Lines) -> LineStart {
    const MAX_LINES: usize = 3;
    let mut length = 1;
    while length < MAX_LINES
        && let Some(more) = lines.get(length).filter(|it| after_rules_key(it).is_none())
        && ChosenRules::stated_in(&decode(more)).is_some()
    {
        text = format!("{text} {}", decode(more));
        length += 1;
    }
    LineStart::Rules(length, text.parse())
}

/// Classifies the lines that begin here if they are written in `legend`'s characters: `Legend` for
/// a whole level, and `Unread` for what seems to be only part of one. Returns `None` if they are
/// neither, or are plain XSB.
fn in_legend(lines: &mut Lines, legend: &Legend) -> Option<LineStart> {
    let block =
        legend::LegendBlock::at(lines, 0, legend).filter(|block| !block.is_plain_xsb(legend))?;
    if block.is_level(legend) {
        return Some(LineStart::Legend(block));
    }
    let is_a_piece = !legend.is_xsb() && block.could_be_part_of_a_level();
    is_a_piece.then_some(LineStart::Unread(block.end))
}

fn is_xsb_level(lines: &mut Lines, index: usize) -> bool {
    xsb::XsbBlock::at(lines, index).is_some_and(|block| block.is_level(lines, Placement::Alone))
}

fn is_legend_level(lines: &mut Lines, index: usize, legend: &Legend) -> bool {
    legend::LegendBlock::at(lines, index, legend).is_some_and(|block| block.is_level(legend))
}

/// Returns true if a level in XSB or in the `--legend` begins `index` lines ahead.
pub(super) fn is_level(lines: &mut Lines, index: usize, options: &ReadOptions) -> bool {
    match &options.legend {
        Some(legend) if is_legend_level(lines, index, legend) => true,
        Some(legend) if !legend.is_xsb() => false,
        _ => is_xsb_level(lines, index),
    }
}
