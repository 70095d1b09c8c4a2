//! Finds the `boxorder` and `goalorder` rules of Sokoban+, which tie boxes to goals. The searches
//! ignore them.

use super::notes::{closes_a_comment, opens_a_comment, uncommented};

/// The keys that begin an ordering rule.
const KEYS: [&str; 2] = ["boxorder", "goalorder"];

/// Returns `boxorder` or `goalorder` if a line begins with that key, in any case, followed by a
/// colon, an equals sign, a space or a tab. Returns `None` for any other line.
fn key_of(text: &str) -> Option<&'static str> {
    KEYS.into_iter().find(|key| {
        text.split_at_checked(key.len())
            .is_some_and(|(start, rest)| {
                start.eq_ignore_ascii_case(key) && rest.starts_with([':', '=', ' ', '\t'])
            })
    })
}

/// Returns true if a line is a `boxorder` or `goalorder` rule.
pub(super) fn is_ordering_rule(text: &str) -> bool {
    key_of(text).is_some()
}

/// Returns the line index and the key of each `boxorder` or `goalorder` line in `notes`. Lines
/// within a `Comment:` block do not count.
pub(super) fn rules_in(notes: &str) -> Vec<(usize, &'static str)> {
    let mut rules = Vec::new();
    let mut before_the_comment = None;
    for (index, line) in notes.lines().map(str::trim).enumerate() {
        if opens_a_comment(line.as_bytes()) {
            before_the_comment = Some(rules.len());
        } else if closes_a_comment(line) {
            rules.truncate(before_the_comment.take().unwrap_or(rules.len()));
        } else if let Some(key) = key_of(uncommented(line).unwrap_or(line)) {
            rules.push((index, key));
        }
    }
    rules
}

/// Removes the `boxorder` and `goalorder` lines from a text, and returns them.
pub(super) fn take_rules(text: &mut String) -> String {
    let mut rules = rules_in(text).into_iter().peekable();
    let mut taken = String::new();
    let whole = std::mem::take(text);
    for (index, line) in whole.split_inclusive('\n').enumerate() {
        match rules.next_if(|&(rule, _)| rule == index) {
            Some(_) => taken += line,
            None => *text += line,
        }
    }
    taken
}

/// Returns the names of the ordering rules in a level's notes, as in `boxorder and goalorder`, or
/// `None` if there are none.
#[inline]
pub fn name_ordering_rules(notes: &str) -> Option<String> {
    if notes.is_empty() {
        return None;
    }
    let found = rules_in(notes);
    let is_found = |key: &&str| found.iter().any(|(_, found)| found == key);
    let names = Vec::from_iter(KEYS.into_iter().filter(is_found));
    (!names.is_empty()).then(|| names.join(" and "))
}
