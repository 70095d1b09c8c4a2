//! Tracks the notices (the text at the top of a pack) that must be exported with each level.

use std::collections::HashMap;

/// Numbers the different notices (texts at the top) of the chosen levels' files, so that each text
/// is stored once.
#[derive(Default)]
pub(super) struct NoticeTable {
    numbers: HashMap<String, usize>,
    texts: Vec<String>,
    /// The number that was returned last, which neighbouring levels usually share.
    latest: usize,
}

impl NoticeTable {
    /// Returns the number of `notice`, the text at the top of a file. A notice that is not in the
    /// table yet is added, and gets the next unused number.
    pub fn number(&mut self, notice: &str) -> usize {
        if self
            .texts
            .get(self.latest)
            .is_none_or(|latest| latest != notice)
        {
            self.latest = *self
                .numbers
                .entry(notice.to_owned())
                .or_insert(self.texts.len());
            if self.latest == self.texts.len() {
                self.texts.push(notice.to_owned());
            }
        }
        self.latest
    }

    /// Returns the text of each notice, indexed by its number.
    pub fn texts(&self) -> &[String] {
        &self.texts
    }
}

/// Returns the last paragraphs of a level's `notes` if they are really the header of another
/// collection that follows in the same file, and `None` otherwise. Such a header comes after a
/// blank line, has the word "collection" in its first paragraph, and contains the word "copyright".
pub(super) fn next_pack_notice(notes: &str) -> Option<&str> {
    let says = |text: &str, word| text.to_lowercase().contains(word);
    let after_a_blank_line = notes
        .match_indices("\n\n")
        .map(|(end, _)| &notes[end + 2..]);
    let mut endings = notes
        .strip_prefix('\n')
        .into_iter()
        .chain(after_a_blank_line);
    endings
        .find(|ending| says(ending.split("\n\n").next().unwrap_or(""), "collection"))
        .filter(|ending| says(ending, "copyright"))
        .map(str::trim)
}
