//! The curling rules that options, files and legends choose, and their spelling as text.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use puzzlemill_core::curling::{Blocks, CurlingRules, Edge};
use puzzlemill_core::game::Rules;
use puzzlemill_core::push::Objective;
use regex::Regex;
use strum::VariantArray;

/// Matches a rule's name that is given a value, or a rule's value that is given to a word. Prose
/// has neither.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    let gets = r#"( *=|["'] *:)"#;
    let name = format!(r"\b(blocks|edge|max[-_ ]throws){gets}");
    let value = format!(r#"[a-z]{{3}}{gets}[ "']*(break|fixed|open|wall)\b"#);
    Regex::new(&format!("(?i-u){name}|{value}")).expect("the pattern is valid")
});

/// Some of the rules of curling. A rule that was not chosen is `None`. As text, it is spelled
/// `blocks=fixed edge=wall max-throws=none`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChosenRules {
    /// The limit on throws, where `Some(None)` lifts the limit.
    pub max_throws: Option<Option<u32>>,
    pub blocks: Option<Blocks>,
    pub edge: Option<Edge>,
}

impl ChosenRules {
    /// The rules that ice maps are made for.
    pub(crate) const OF_ICE_MAPS: Self = Self {
        max_throws: Some(None),
        blocks: Some(Blocks::Fixed),
        edge: Some(Edge::Wall),
    };

    /// Returns these rules, with those of `others` for the ones that were not chosen.
    #[inline]
    pub fn or(self, others: Self) -> Self {
        Self {
            max_throws: self.max_throws.or(others.max_throws),
            blocks: self.blocks.or(others.blocks),
            edge: self.edge.or(others.edge),
        }
    }

    /// Returns these rules, with the contest's for the ones that were not chosen.
    #[inline]
    pub fn completed(self) -> CurlingRules {
        let contest = CurlingRules::default();
        CurlingRules {
            max_throws: self.max_throws.unwrap_or(contest.max_throws),
            blocks: self.blocks.unwrap_or(contest.blocks),
            edge: self.edge.unwrap_or(contest.edge),
        }
    }

    /// Returns the rules that `text` states, or `None` if it is prose or something else.
    pub(crate) fn stated_in(text: &str) -> Option<Result<Self, BadRules>> {
        let parsed = text.parse();
        (parsed.is_ok() || ASSIGNMENT.is_match(text)).then_some(parsed)
    }

    /// Sets the rule `name`. Both it and `value` are in lower case.
    fn set(&mut self, name: &str, value: &str) -> Result<(), BadRules> {
        let was_chosen = match name {
            "blocks" => self.blocks.replace(variant(name, value)?).is_some(),
            "edge" => self.edge.replace(variant(name, value)?).is_some(),
            "max-throws" => self.max_throws.replace(throw_limit(value)?).is_some(),
            _ => return Err(BadRules::expected("blocks, edge or max-throws", name)),
        };
        if was_chosen {
            return Err(BadRules(format!("expected {name} only once")));
        }
        Ok(())
    }
}

impl From<CurlingRules> for ChosenRules {
    fn from(rules: CurlingRules) -> Self {
        Self {
            max_throws: Some(rules.max_throws),
            blocks: Some(rules.blocks),
            edge: Some(rules.edge),
        }
    }
}

impl fmt::Display for ChosenRules {
    fn fmt(&self, into: &mut fmt::Formatter) -> fmt::Result {
        let limit = |limit: Option<u32>| limit.map_or("none".to_owned(), |it| it.to_string());
        let pairs = [
            (self.blocks).map(|blocks| format!("blocks={}", <&str>::from(blocks))),
            (self.edge).map(|edge| format!("edge={}", <&str>::from(edge))),
            (self.max_throws).map(|throws| format!("max-throws={}", limit(throws))),
        ];
        into.write_str(&Vec::from_iter(pairs.into_iter().flatten()).join(" "))
    }
}

impl FromStr for ChosenRules {
    type Err = BadRules;

    /// Parses names that are each followed by a value. Any punctuation may stand between them, so
    /// that options and JSON are understood too.
    fn from_str(text: &str) -> Result<Self, BadRules> {
        let text = text.to_lowercase().replace('_', "-");
        let text = text.replace("max throws", "max-throws");
        let words = text.split(|symbol: char| !symbol.is_alphanumeric() && !"-.".contains(symbol));
        let words = words.map(|word| word.trim_start_matches("--").trim_end_matches('.'));
        let mut words = words.filter(|word| !["", "-"].contains(word)).peekable();
        words.next_if_eq(&"rules");
        let mut rules = Self::default();
        rules.set(words.next().unwrap_or(""), words.next().unwrap_or(""))?;
        while let Some(name) = words.next() {
            rules.set(name, words.next().unwrap_or(""))?;
        }
        Ok(rules)
    }
}

/// The error for a text that does not spell [`ChosenRules`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadRules(String);

impl BadRules {
    fn expected(what: &str, found: &str) -> Self {
        let found = format!("{found:.40}");
        Self(format!("expected {what}, found {found:?}"))
    }
}

fn variant<T>(rule: &str, value: &str) -> Result<T, BadRules>
where
    T: VariantArray + Into<&'static str> + Copy,
{
    let names = Vec::from_iter(T::VARIANTS.iter().map(|&variant| variant.into()));
    let index = names.iter().position(|&name: &&str| name == value);
    let error = || BadRules::expected(&format!("{} for {rule}", names.join(" or ")), value);
    index.map(|index| T::VARIANTS[index]).ok_or_else(error)
}

fn throw_limit(value: &str) -> Result<Option<u32>, BadRules> {
    match value {
        "none" | "null" => Ok(None),
        // pandas writes the numbers of a column that has gaps as floats.
        _ => (value.trim_end_matches(".0").parse().map(Some))
            .map_err(|_| BadRules::expected("a whole number or none for max-throws", value)),
    }
}

/// Returns the line, with its line end, by which a file states `rules` for the boards after it.
pub fn rules_line(rules: CurlingRules) -> String {
    format!("Rules: {}\n", ChosenRules::from(rules))
}

/// Returns the rest of `line` if its first word is `Rules` or `Rule`, whatever marks stand before
/// it.
#[inline]
pub(crate) fn after_rules_key(line: &[u8]) -> Option<&[u8]> {
    const STEM: &[u8] = b"rule";
    let start = line.iter().position(u8::is_ascii_alphanumeric)?;
    let (stem, rest) = line[start..].split_at_checked(STEM.len())?;
    match stem.eq_ignore_ascii_case(STEM).then_some(rest)? {
        [b's' | b'S', rest @ ..] => Some(rest),
        rest => Some(rest),
    }
    .filter(|rest| !rest.first().is_some_and(u8::is_ascii_alphanumeric))
}

/// The objective and the curling rules that a user has asked for. They win over those of a file.
#[derive(Clone, Copy, Debug, Default)]
pub struct RuleOptions {
    pub objective: Objective,
    pub curling: ChosenRules,
}

impl RuleOptions {
    /// Returns the rules of a level whose file or legend has `stated` some.
    #[inline]
    pub fn over(&self, stated: ChosenRules) -> Rules {
        Rules {
            objective: self.objective,
            curling: self.curling.or(stated).completed(),
        }
    }
}
