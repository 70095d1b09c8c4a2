//! SLC: XML with one `Level` element for each level, and one `L` element for each row.

mod read;
mod write;

pub(crate) use self::read::{is_slc, read};
pub use self::write::SlcWriter;

use crate::pack::notes::value_of;
use crate::sok::MoveBlock;
use crate::sok::notes::{closes_a_comment, key_and_value, opens_a_comment};

/// The prefix of the line that names a level's author at the top of its SLC `Notes`. That line is
/// written only if the level's `Copyright` attribute, which normally holds the author, differs.
const AUTHOR_KEY: &str = "Author: ";

/// Returns the value for the `Copyright` attribute of an SLC pack. `notice` is the text above the
/// pack's first level. The value is that of its last `Copyright:` line, or else that of its first
/// `Author:` line, or `None` if it has neither.
fn copyright_holder<'a>(notice: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut author = None;
    let mut copyright = None;
    for keyed in notice.filter_map(key_and_value) {
        match keyed {
            (_, "") => {}
            ("author", name) => author = author.or(Some(name)),
            ("copyright", name) => copyright = Some(name),
            _ => {}
        }
    }
    copyright.or(author)
}

/// Returns the value of the first `Copyright:` line in a level's notes, if there is one. Lines
/// inside a `Comment:` block are ignored. So is everything after the moves of a solution, or after
/// a `Collection:` line that begins the next pack.
fn level_copyright<'a>(notes: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let mut notes = notes.map(str::trim);
    let mut is_past_a_blank = false;
    while let Some(line) = notes.next() {
        let moves = MoveBlock::on(line.as_bytes(), || false);
        let begins_a_collection = is_past_a_blank && value_of("collection", line).is_some();
        if let Some(holder) = value_of("copyright", line) {
            return Some(holder);
        } else if begins_a_collection || moves.is_some_and(|moves| !moves.is_like_a_word()) {
            return None;
        } else if opens_a_comment(line.as_bytes()) && notes.clone().any(closes_a_comment) {
            notes.find(|line| closes_a_comment(line));
        }
        is_past_a_blank |= line.is_empty();
    }
    None
}
