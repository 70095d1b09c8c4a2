//! Decides from its title what a block of moves claims to be.

/// The words that call a block a saved game, in lower case.
const SAVED_GAME_WORDS: [&str; 3] = ["savegame", "snapshot", "saved game"];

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
        if SAVED_GAME_WORDS
            .iter()
            .any(|word| lower_case.contains(word))
        {
            Some(Self::SavedGame)
        } else {
            let mut found = lower_case.match_indices("solution");
            found.any(is_a_word).then_some(Self::Solution)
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
