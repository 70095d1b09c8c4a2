//! Decides from its title what a block of moves claims to be.

use super::moves::calls_it_a_saved_game;
use crate::StoredSolution;

/// Whether the title of a block of moves calls it a solution or a saved game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MovesKind {
    Solution,
    SavedGame,
}

impl MovesKind {
    /// Returns whether the title of a block of moves calls it a solution or a saved game, or `None`
    /// if it says neither.
    pub fn named_by(title: &str) -> Option<Self> {
        let lower_case = title.to_ascii_lowercase();
        let is_a_word = |(start, word): (usize, &str)| {
            let end = start + word.len();
            let end = end + usize::from(lower_case[end..].starts_with('s'));
            is_between_words(title, start) && is_between_words(title, end)
        };
        if calls_it_a_saved_game(title.as_bytes()) {
            Some(Self::SavedGame)
        } else {
            let mut found = lower_case.match_indices("solution");
            found.any(is_a_word).then_some(Self::Solution)
        }
    }
}

/// A block of moves that has been read but not yet stored, because a `Title:` line after it may
/// still say whether it is a solution or a saved game.
pub(super) struct OpenMoves {
    place: String,
    text: Vec<u8>,
    kind: Option<MovesKind>,
    has_a_title_key: bool,
}

impl OpenMoves {
    /// Creates a block from the moves in `text`. `place` locates it for messages, as in
    /// `on line 7`. `kind` is what its label or the line above calls it, or `None` if they do not
    /// say.
    pub fn new(place: String, text: Vec<u8>, kind: Option<MovesKind>) -> Self {
        Self {
            place,
            text,
            kind,
            has_a_title_key: false,
        }
    }

    /// Sets the block's kind from the value of a `Title:` line, if that calls it a solution or a
    /// saved game. Only the block's first `Title:` counts.
    pub fn retitle(&mut self, title: &str) {
        if !std::mem::replace(&mut self.has_a_title_key, true) {
            self.kind = MovesKind::named_by(title).or(self.kind);
        }
    }

    /// Returns the block as its level stores it.
    pub fn into_stored(self) -> StoredSolution {
        match self.kind {
            Some(MovesKind::Solution) => StoredSolution::in_lurd(self.place, self.text),
            Some(MovesKind::SavedGame) => StoredSolution::snapshot(self.place, self.text),
            None => StoredSolution::saved_game(self.place, self.text),
        }
    }
}

/// Returns true if no word runs across this byte offset. A capital begins a new one, as in
/// `BestSolution`.
fn is_between_words(text: &str, offset: usize) -> bool {
    let (before, after) = text.split_at(offset);
    !before.ends_with(char::is_alphabetic)
        || !after.starts_with(char::is_alphabetic)
        || before.ends_with(char::is_lowercase) && after.starts_with(char::is_uppercase)
}
