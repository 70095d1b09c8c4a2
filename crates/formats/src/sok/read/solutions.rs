//! The part of the SOK reader that tells blocks of moves from text, and gives them to their level.

use std::mem::take;

use puzzlemill_core::game::Rules;

use super::{PrecedingBlock, SokReader};
use crate::encoding::decode;
use crate::lines::Lines;
use crate::sok::moves::{MoveBlock, is_position_mark, may_be_a_solution};
use crate::sok::moves_title::{MovesKind, OpenMoves};
use crate::{Entry, StoredSolution};

impl SokReader {
    /// Returns the block of moves that begins at the current line, or `None` if that line is text.
    /// `is_level` says whether a level begins a given number of lines ahead.
    pub fn moves_at(
        &self,
        lines: &mut Lines,
        is_level: impl Fn(&mut Lines, usize) -> bool,
    ) -> Option<MoveBlock> {
        if self.after == PrecedingBlock::Beginning {
            return None;
        }
        let has_no_board = self.entry.line == 0;
        let are_expected = || has_no_board || self.announces_a_solution();
        if is_position_mark(lines.get(0)?) {
            return MoveBlock::after_a_mark(lines);
        }
        let moves = MoveBlock::on(lines.get(0)?, are_expected)?;
        if !moves.is_short() || are_expected() || moves.has_a_position_mark(lines) {
            return Some(moves);
        }
        let is_filled = |index: &usize| {
            lines
                .get(*index)
                .is_some_and(|line| !line.trim_ascii().is_empty())
        };
        let next = (!self.gap.is_touching())
            .then(|| (1..4).find(is_filled))
            .flatten();
        let is_above_a_level = next.is_some_and(|index| is_level(lines, index));
        let is_title = is_above_a_level && self.gap.has_room_for_a_title();
        let may_be_a_note = is_above_a_level || moves.is_like_a_word();
        let is_text = is_title || may_be_a_note && !self.is_solved_by(&moves.text);
        (!is_text).then_some(moves)
    }

    /// Returns true if the LURD text solves the level whose board was read last.
    fn is_solved_by(&self, text: &[u8]) -> bool {
        let Entry { fault, puzzle, .. } = &self.entry;
        let stored = StoredSolution::in_lurd(String::new(), text.to_vec());
        fault.is_none()
            && puzzle.validate().is_ok()
            && stored.replay(puzzle, &Rules::default()).is_ok()
    }

    /// Consumes a block of moves and adds it to the notes. If it may be a solution, it is also kept
    /// for the level whose board was read last.
    pub fn add_moves(&mut self, mut moves: MoveBlock, lines: &mut Lines) {
        let place = format!("on line {}", lines.number(0));
        let title = moves
            .label
            .take()
            .unwrap_or_else(|| take(&mut self.gap.moves_title));
        let length = MoveBlock::length(lines);
        self.add_verbatim(lines.seen(0..length));
        let mut text = moves.text;
        lines
            .seen(1..length)
            .for_each(|more| text.extend_from_slice(more));
        lines.advance(length);
        let own_title = self.take_title_of_next_moves();
        self.close_moves();
        let (trailing, _) = take(&mut self.gap).split(self.previous_board());
        if !self.has_level() {
            return;
        }
        let mut kind = MovesKind::named_by(&title);
        if let Some(name) = trailing.filter(|name| !name.to_lowercase().starts_with("solution")) {
            // A comment that names the level makes no claim for the moves.
            kind.take_if(|kind| *kind == MovesKind::Solution && name == title);
            self.entry.title = name;
        }
        if may_be_a_solution(&text) {
            let mut moves = OpenMoves::new(place, text, kind);
            own_title.inspect(|title| moves.retitle(title));
            self.open_moves = Some(moves);
        }
        self.has_firm_title = true;
        self.after = PrecedingBlock::Solution;
    }

    /// Returns true if the title that a block of moves would have, if it began here, calls it a
    /// solution.
    fn announces_a_solution(&self) -> bool {
        let keyed = self.title_of_next_moves().and_then(MovesKind::named_by);
        keyed.or_else(|| MovesKind::named_by(&self.gap.moves_title)) == Some(MovesKind::Solution)
    }

    /// Returns the value of the current paragraph's `Title:`, if it would name a block of moves
    /// that began here. Returns `None` if the paragraph directly follows a board or moves, or if
    /// the level still needs a `Title:` itself.
    fn title_of_next_moves(&self) -> Option<&str> {
        let level_has_its_title = self.after == PrecedingBlock::Solution
            || self.fields_before.title.is_some()
            || self.fields_after.title.is_some()
            || self.titled.is_some();
        let paragraph = self.paragraph.as_ref()?;
        let is_for_the_moves = level_has_its_title && !paragraph.touches_the_board_before;
        paragraph
            .fields
            .title
            .as_deref()
            .filter(|_| is_for_the_moves)
    }

    /// Removes and returns the current paragraph's `Title:` if it names the block of moves that
    /// begins here, so that it does not name a level too.
    fn take_title_of_next_moves(&mut self) -> Option<String> {
        self.title_of_next_moves()?;
        self.paragraph.as_mut()?.fields.title.take()
    }

    /// Gives all pending `Key: value` fields to the pack, board or moves that they follow. Then
    /// adds the last block of moves, if one is waiting, to its level's solutions.
    #[inline]
    pub(super) fn close_moves(&mut self) {
        self.end_paragraph();
        self.flush_titled();
        if let Some(moves) = self.open_moves.take() {
            self.entry.solutions.push(moves.into_stored());
        }
    }
}

/// Returns the solutions in a text that has no boards, such as a `.sol` file.
pub(crate) fn read_solutions(lines: &mut Lines) -> Vec<StoredSolution> {
    let mut collection = SokReader {
        after: PrecedingBlock::Solution,
        ..SokReader::default()
    };
    while lines.get(0).is_some() {
        match collection.moves_at(lines, |_, _| false) {
            Some(moves) => collection.add_moves(moves, lines),
            None => {
                collection.add_text(&decode(lines.get(0).unwrap_or_default()), 0);
                lines.advance(1);
            }
        }
    }
    collection.close_moves();
    collection.entry.solutions
}
