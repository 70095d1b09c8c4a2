//! Parses the comments and the `Key: value` lines between boards.

use crate::encoding::decode;
use crate::lines::Lines;

/// The most lines that are searched for the end of a comment or of a pack.
const LINES_LOOKED_AT: usize = 20_000;

/// The known keys of `Key: value` lines. A line with one of them is a note, and is never itself
/// taken for a title.
const KEYS: &[&str] = &[
    "author",
    "blog",
    "boxorder",
    "collection",
    "comment",
    "comment-end",
    "copyright",
    "date",
    "date created",
    "date of last change",
    "difficulty",
    "e-mail",
    "email",
    "game",
    "goalorder",
    "license",
    "optimizer",
    "puzzle type",
    "set",
    "solution",
    "solver",
    "time",
    "title",
    "url",
    "web site",
    "website",
];
/// The Sokoban variants that a `Game:` line may name, none of which is supported.
const OTHER_GAMES: &[&str] = &["hexoban", "trioban", "multiban", "octoban"];

/// Returns the text of a `;` comment, or `None` if the line is not one.
pub(crate) fn uncommented(line: &str) -> Option<&str> {
    line.strip_prefix(';')
        .map(|rest| rest.trim_matches(';').trim())
}

/// Splits a `Key: value` line into its key, in lower case, and its value. Returns `None` unless the
/// key is a known one.
pub(crate) fn key_and_value(text: &str) -> Option<(&'static str, &str)> {
    let colon = text.bytes().position(|symbol| symbol == b':')?;
    Some((
        known_key(&text.as_bytes()[..colon])?,
        text[colon + 1..].trim(),
    ))
}

/// Returns the known `Key:` that begins the line `index` lines ahead, in lower case. Returns
/// `Some(None)` if the line has none, and `None` past the end of the file.
fn key_at(lines: &mut Lines, index: usize) -> Option<Option<&'static str>> {
    let line = decode(lines.get(index)?);
    let text = line.trim();
    if closes_a_comment(text) {
        return Some(Some("comment-end"));
    }
    Some(key_and_value(text).map(|(key, _)| key))
}

/// Returns true if a line is a note that cannot begin a board, moves or a comment block. That is a
/// numeric comment such as `; 12`, or a line with a known key other than `Solution:` and a bare
/// `Comment:`.
#[inline]
pub(crate) fn is_plain_note(line: &[u8]) -> bool {
    match line {
        [b';', name @ ..] => name.trim_ascii().iter().all(u8::is_ascii_digit),
        [first, ..] if first.is_ascii_alphabetic() => {
            let key = memchr::memchr(b':', line).and_then(|colon| known_key(&line[..colon]));
            key.is_some_and(|key| key != "solution" && !opens_a_comment(line))
        }
        _ => false,
    }
}

/// Returns the entry of [`KEYS`] that matches, ignoring case and surrounding spaces.
fn known_key(key: &[u8]) -> Option<&'static str> {
    let key = key.trim_ascii();
    KEYS.iter()
        .copied()
        .find(|known| known.as_bytes().eq_ignore_ascii_case(key))
}

/// Returns true if a line is a bare `Comment:`, which opens a block of free text.
pub(crate) fn opens_a_comment(line: &[u8]) -> bool {
    let key = line.trim_ascii().strip_suffix(b":");
    key.is_some_and(|key| key.trim_ascii().eq_ignore_ascii_case(b"comment"))
}

/// Returns true if a line begins with `Comment-End` or `Comment_End`, in any case.
pub(crate) fn closes_a_comment(text: &str) -> bool {
    let is_end = |start: &str| {
        ["comment-end", "comment_end"]
            .iter()
            .any(|end| start.eq_ignore_ascii_case(end))
    };
    text.get(..11).is_some_and(is_end)
}

/// Returns the number of lines in the `Comment:` block that begins at the current line.
///
/// The count includes the closing `Comment-End`. Returns `None` if that line is missing: it is not
/// within the lines searched, or another `Comment:` comes first, or a board followed by a `Title:`
/// or `Author:` does. `is_level` says whether a board begins so many lines ahead.
pub(crate) fn comment_length(
    lines: &mut Lines,
    is_level: impl Fn(&mut Lines, usize) -> bool,
) -> Option<usize> {
    let mut has_a_level = false;
    for index in 1..LINES_LOOKED_AT {
        match key_at(lines, index)? {
            Some("comment-end") => return Some(index + 1),
            Some("comment") => return None,
            Some("title" | "author") if has_a_level => return None,
            _ => has_a_level = has_a_level || is_level(lines, index),
        }
    }
    None
}

/// Whether a pack puts a `Title:` after its board or before it. This decides which board a `Title:`
/// names when it touches both or neither.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum TitlePlacement {
    #[default]
    PrecedingBlock,
    Before,
}

/// Decides whether a pack puts each `Title:` before its board or after it. Call this at the first
/// board, if a `Title:` precedes that board.
///
/// The result is `Before` if the pack's last `Title:` is followed by a board too, with only notes
/// between, and the pack is short enough to be searched to its end. `is_level` says whether a board
/// begins so many lines ahead.
pub(crate) fn title_placement(
    lines: &mut Lines,
    is_level: impl Fn(&mut Lines, usize) -> bool,
) -> TitlePlacement {
    let end = lines.look_ahead(LINES_LOOKED_AT);
    let last_title = (0..end).rfind(|&index| key_at(lines, index) == Some(Some("title")));
    let is_no_note = |&index: &usize| {
        let line = lines.get(index).unwrap_or_default().trim_ascii();
        !line.is_empty() && !line.starts_with(b";") && key_at(lines, index) == Some(None)
    };
    match last_title.and_then(|title| (title..end).find(is_no_note)) {
        Some(index) if end < LINES_LOOKED_AT && is_level(lines, index) => TitlePlacement::Before,
        _ => TitlePlacement::PrecedingBlock,
    }
}

/// The values that `Key: value` lines give for a level or, before the first board, for the pack.
#[derive(Clone, Default)]
pub(crate) struct NoteFields {
    pub title: Option<String>,
    pub author: Option<String>,
    /// `None` if no game is named, `Some(None)` for Sokoban, and otherwise the name of the variant.
    pub other_game: Option<Option<&'static str>>,
}

impl NoteFields {
    /// Merges in fields from later in the file. The first title and author win, and the last game.
    pub fn add(&mut self, later: Self) {
        self.title = self.title.take().or(later.title);
        self.author = self.author.take().or(later.author);
        self.other_game = later.other_game.or(self.other_game);
    }

    /// Returns these fields without the title and the author.
    pub fn game_only(self) -> Self {
        Self {
            other_game: self.other_game,
            ..Self::default()
        }
    }

    /// Records the value of one key, if it is a title, an author or a game.
    pub fn set(&mut self, key: &str, value: &str) {
        match key {
            _ if value.is_empty() => {}
            "title" => drop(self.title.get_or_insert_with(|| value.to_owned())),
            "author" => drop(self.author.get_or_insert_with(|| value.to_owned())),
            "game" | "puzzle type" => {
                let value = value.to_lowercase();
                self.other_game = Some(
                    OTHER_GAMES
                        .iter()
                        .copied()
                        .find(|name| value.contains(name)),
                );
            }
            _ => {}
        }
    }
}
