//! SLC: XML with one `Level` element for each level, and one `L` element for each row.

mod read;
mod write;

pub(crate) use self::read::{is_slc, read};
pub use self::write::SlcWriter;

use crate::sok::notes::key_and_value;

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
