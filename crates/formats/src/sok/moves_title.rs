//! Decides from its title what a block of moves claims to be.

use super::moves::calls_it_a_saved_game;
use crate::StoredSolution;

/// What a title calls its block of moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MovesKind {
    Solution,
    SavedGame,
}

impl MovesKind {
    /// Returns what the title calls its block, or `None` if it does not say.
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

/// A block of moves that a `Title:` in its notes may still name.
pub(super) struct OpenMoves {
    place: String,
    text: Vec<u8>,
    kind: Option<MovesKind>,
    has_a_title_key: bool,
}

impl OpenMoves {
    /// Opens a block. `kind` is what its label or the line above it calls it.
    pub fn new(place: String, text: Vec<u8>, kind: Option<MovesKind>) -> Self {
        Self {
            place,
            text,
            kind,
            has_a_title_key: false,
        }
    }

    /// Applies the value of a `Title:`. The first one wins over the line above the block, if it says
    /// what the block is.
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
