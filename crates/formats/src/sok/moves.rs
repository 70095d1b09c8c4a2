//! Recognizes blocks of moves, and tells them from words.

use crate::encoding::decode;
use crate::lines::Lines;

/// A title of up to this many bytes may consist of move letters by chance, like `Lulu` or `3D`.
const MAX_WORD_LENGTH: usize = 8;

/// The first line of a block of LURD moves in a pack's text.
pub(crate) struct MoveBlock {
    /// The text before the colon on a line such as `Solution: rrU`.
    pub label: Option<String>,
    pub text: Vec<u8>,
}

impl MoveBlock {
    /// Returns the block that begins on `line`, or `None` if the line holds no moves.
    /// `is_announced` says whether the line above speaks of a solution.
    pub fn on(line: &[u8], is_announced: impl Fn() -> bool) -> Option<Self> {
        if is_move_line(line, is_announced) {
            return Some(Self {
                label: None,
                text: line.to_vec(),
            });
        }
        let (label, moves) = line.split_at(memchr::memchr(b':', line)?);
        if !mentions(label, "solution") && !calls_it_a_saved_game(label) {
            return None;
        }
        let moves = decode(&moves[1..]);
        let moves = moves.trim_end().trim_end_matches(';');
        is_move_line(moves.as_bytes(), || true).then(|| Self {
            label: Some(decode(label).into_owned()),
            text: moves.into(),
        })
    }

    /// Returns a block with no moves yet if the next line holds moves, and otherwise `None`. Call
    /// this when the current line is a lone `*`, which marks how far a player had got.
    pub fn after_a_mark(lines: &mut Lines) -> Option<Self> {
        is_move_line(lines.get(1)?, || false).then(|| Self {
            label: None,
            text: Vec::new(),
        })
    }

    /// Returns true if a `*`, which marks how far a player had got, stands among these moves or
    /// alone on the next line. A `*` at the end of the moves does not count, since the line may be
    /// a title such as `3D*`.
    pub fn has_a_position_mark(&self, lines: &mut Lines) -> bool {
        let text = self.text.trim_ascii();
        let is_among_them = text.contains(&b'*') && !text.ends_with(b"*");
        is_among_them || lines.get(1).is_some_and(is_position_mark)
    }

    /// Returns true if the moves have no label, and are short enough to be a word by chance.
    pub fn is_short(&self) -> bool {
        self.label.is_none() && self.text.trim_ascii().len() <= MAX_WORD_LENGTH
    }

    /// Returns true if the moves are short and are spelled like a word, such as `Dull`.
    pub fn is_like_a_word(&self) -> bool {
        self.is_short() && is_like_a_word(self.text.trim_ascii())
    }

    /// Returns the number of lines in the block of moves that begins at the current line.
    pub fn length(lines: &mut Lines) -> usize {
        let goes_on = |line: &[u8]| {
            is_move_line(line, || !is_like_a_word(line.trim_ascii()))
                || line.trim_ascii() == b")"
                || is_position_mark(line)
        };
        1 + (1..)
            .take_while(|&index| lines.get(index).is_some_and(goes_on))
            .count()
    }
}

/// Returns true if a line holds only the `*` that marks how far a player had got within the moves.
pub(crate) fn is_position_mark(line: &[u8]) -> bool {
    line.trim_ascii() == b"*"
}

/// Returns true if the title of a block of moves contains `savegame`, `snapshot` or `saved game`,
/// in any case.
pub(super) fn calls_it_a_saved_game(title: &[u8]) -> bool {
    let words = ["savegame", "snapshot", "saved game"];
    words.iter().any(|word| mentions(title, word))
}

/// Returns true if the text contains `word`, ignoring ASCII case.
fn mentions(text: &[u8], word: &str) -> bool {
    let mut windows = text.windows(word.len());
    windows.any(|window| window.eq_ignore_ascii_case(word.as_bytes()))
}

fn is_move(byte: &u8) -> bool {
    b"lurdLURD".contains(byte)
}

/// Returns true if a short text has a vowel and is capitalized as a word would be.
fn is_like_a_word(text: &[u8]) -> bool {
    let is_vowel = |letter: &u8| b"aeiouAEIOU".contains(letter);
    let has_one_case = match text {
        [first, rest @ ..] if first.is_ascii_alphabetic() => {
            rest.iter().all(u8::is_ascii_lowercase) || text.iter().all(u8::is_ascii_uppercase)
        }
        _ => false,
    };
    has_one_case && text.iter().any(is_vowel) && (3..=MAX_WORD_LENGTH).contains(&text.len())
}

/// Returns true if a line could be part of a block of moves: it has LURD letters, and otherwise
/// only digits, spaces, `*` and brackets, which reverse play and games of several players use.
///
/// One other character is tolerated if the line is long, or if `is_expected` says that the text
/// around the line calls for moves here.
fn is_move_line(line: &[u8], is_expected: impl Fn() -> bool) -> bool {
    let line = line.trim_ascii();
    // Bytes that continue a UTF-8 character do not count.
    let is_known = |byte: &u8| {
        is_move(byte)
            || byte.is_ascii_digit()
            || b" \t()[]{}*".contains(byte)
            || byte & 0xC0 == 0x80
    };
    let strays = line.iter().filter(|byte| !is_known(byte)).take(2).count();
    let moves = || line.iter().filter(|byte| is_move(byte)).count();
    match strays {
        0 => moves() > 0,
        1 if is_expected() => moves() > 1 && !line.eq_ignore_ascii_case(b"null"),
        1 => moves() > MAX_WORD_LENGTH,
        _ => false,
    }
}

/// Returns true if a block of moves is worth replaying as a solution. It is not if it begins with
/// `[`, which marks reverse play, or ends in a digit, which suggests another notation. A final
/// digit is taken for a typo, though, if it is the only digit in a long block.
pub(crate) fn may_be_a_solution(moves: &[u8]) -> bool {
    let moves = moves.trim_ascii();
    let digits = moves
        .iter()
        .filter(|symbol| symbol.is_ascii_digit())
        .count();
    let is_a_slip = digits == 1 && moves.len() > MAX_WORD_LENGTH;
    let ends_in_a_count = moves.last().is_none_or(u8::is_ascii_digit);
    !moves.starts_with(b"[") && (!ends_in_a_count || is_a_slip)
}
