//! Finds the `boxorder` and `goalorder` rules of Sokoban+, which tie boxes to goals. The searches
//! ignore them.

use super::notes::{closes_a_comment, opens_a_comment, uncommented};

/// The keys that begin an ordering rule.
const KEYS: [&str; 2] = ["boxorder", "goalorder"];

/// Returns the key of a line that is an ordering rule, or `None` for any other line. The colon may
/// be missing.
fn key_of(text: &str) -> Option<&'static str> {
    KEYS.into_iter().find(|key| {
        text.split_at_checked(key.len())
            .is_some_and(|(start, rest)| {
                start.eq_ignore_ascii_case(key) && rest.starts_with([':', ' ', '\t'])
            })
    })
}

/// Returns true if a line is a `boxorder` or `goalorder` rule.
pub(super) fn is_ordering_rule(text: &str) -> bool {
    key_of(text).is_some()
}

/// Returns the key of each rule in a level's notes. The text of a `Comment:` block has no rules.
pub(super) fn rules_in(notes: &str) -> Vec<&'static str> {
    let mut keys = Vec::new();
    let mut before_the_comment = None;
    for line in notes.lines().map(str::trim) {
        if opens_a_comment(line.as_bytes()) {
            before_the_comment = Some(keys.len());
        } else if closes_a_comment(line) {
            keys.truncate(before_the_comment.take().unwrap_or(keys.len()));
        } else {
            keys.extend(key_of(uncommented(line).unwrap_or(line)));
        }
    }
    keys
}

/// Returns the names of the ordering rules in a level's notes, as in `boxorder and goalorder`, or
/// `None` if there are none.
#[inline]
pub fn name_ordering_rules(notes: &str) -> Option<String> {
    if notes.is_empty() {
        return None;
    }
    let found = rules_in(notes);
    let names = Vec::from_iter(KEYS.into_iter().filter(|key| found.contains(key)));
    (!names.is_empty()).then(|| names.join(" and "))
}
