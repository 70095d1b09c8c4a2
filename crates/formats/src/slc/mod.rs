//! SLC: XML with one `Level` element for each level, and one `L` element for each row.

mod read;
mod write;

pub(crate) use self::read::{is_slc, read};
pub use self::write::SlcWriter;

use crate::pack::notes::value_of;
use crate::sok::MoveBlock;
use crate::sok::notes::{closes_a_comment, key_and_value, opens_a_comment};

/// The start of the first line of a level's `Notes`, if its `Copyright` does not name its author.
const AUTHOR_KEY: &str = "Author: ";

/// Returns what SLC calls a pack's `Copyright`: the last such line of its notice, or else its
/// author.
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

/// Returns the value of a level's own `Copyright:` line. One in a `Comment:` block is not its own,
/// nor is one that follows its moves or the name of the next collection.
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
