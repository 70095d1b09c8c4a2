//! Prints changed levels as a table or as JSON Lines.

use std::io::{self, Write};

use puzzlemill_core::game::Game;
use puzzlemill_formats::ChosenRules;

use super::Change;
use crate::program::report::{Record, write_json};
use crate::program::terminal::{in_units, printable};

/// The widths of the table's columns for the change and for each result.
const CHANGE_WIDTH: usize = 7;
const RESULT_WIDTH: usize = 32;

/// The output format of `diff`.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum DiffFormat {
    Table,
    /// One object a line, with the level's two records
    Json,
}

impl DiffFormat {
    /// Returns what is shown of a level in one run. For the table, that is its result, its place,
    /// its title and its curling rules, each on a line.
    pub(super) fn side(self, record: &Record) -> String {
        match self {
            Self::Table => {
                let [file, title] = [record.level.file, record.level.title].map(printable);
                let number = record.level.number;
                let rules = match record.level.game {
                    Game::Curling => ChosenRules::from(record.rules.curling),
                    Game::Push => ChosenRules::default(),
                };
                format!(
                    "{}\n{file}:{number}\n{title}\n{rules}",
                    result_in_words(record)
                )
            }
            Self::Json => {
                let mut json = Vec::new();
                write_json(record, &mut json);
                String::from_utf8_lossy(json.trim_ascii_end()).into_owned()
            }
        }
    }

    pub(super) fn begin(self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Table => write_row(["change", "old", "new", "level"], out),
            Self::Json => Ok(()),
        }
    }

    /// Writes one changed level, given its [`side`](Self::side) in each run that has it.
    pub(super) fn write(
        self,
        change: Change,
        old: Option<&str>,
        new: Option<&str>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let change: &str = change.into();
        if self == Self::Json {
            let [old, new] = [old, new].map(|side| side.unwrap_or("null"));
            return writeln!(out, r#"{{"change":"{change}","old":{old},"new":{new}}}"#);
        }
        let [old, new] = [old, new].map(|side| side.map(TableSide::of));
        let [old_result, new_result] = [old, new].map(|side| side.map_or("-", |it| it.result));
        let TableSide {
            place,
            title,
            rules,
            ..
        } = new.or(old).unwrap_or_default();
        let moved = old.filter(|old| old.place != place);
        let moved = moved.map_or_else(String::new, |old| format!(" (was {})", old.place));
        let has_new_rules = !rules.is_empty() && old.is_some_and(|old| old.rules != rules);
        let now = has_new_rules.then(|| format!(" (now {rules})"));
        let level = format!("{place}{moved}{}  {title}", now.unwrap_or_default());
        write_row([change, old_result, new_result, level.trim_end()], out)
    }
}

/// What the table shows of a level in one run.
#[derive(Clone, Copy, Default)]
struct TableSide<'a> {
    result: &'a str,
    place: &'a str,
    title: &'a str,
    rules: &'a str,
}

impl<'a> TableSide<'a> {
    fn of(side: &'a str) -> Self {
        let mut lines = side.lines();
        let [result, place, title, rules] =
            std::array::from_fn(|_| lines.next().unwrap_or_default());
        Self {
            result,
            place,
            title,
            rules,
        }
    }
}

fn write_row([change, old, new, level]: [&str; 4], out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "{change:CHANGE_WIDTH$}  {old:RESULT_WIDTH$}  {new:RESULT_WIDTH$}  {level}"
    )
}

/// Returns a result as in `solved, 8 pushes`, `feasible, 90 to 104 pushes` or `invalid, open-wall`.
fn result_in_words(record: &Record) -> String {
    let (status, game) = (record.status(), record.level.game);
    let unit = record.rules.unit_of(game);
    let bound = record.outcome.and_then(|outcome| outcome.lower_bound());
    let Some(bound) = bound else {
        let reason = record.reason().map_or("", |reason| reason.code());
        return format!("{status}, {reason}");
    };
    let Some(cost) = record.solution().map(|it| record.rules.cost(it)) else {
        return format!("{status}, at least {}", in_units(bound, unit));
    };
    let from = (bound < cost.first).then(|| format!("{bound} to "));
    let tie_break = record.rules.objective_of(game).split_once('-');
    let tie_break = tie_break.map(|(_, unit)| format!(", {}", in_units(cost.second, unit)));
    let [from, tie_break] = [from, tie_break].map(Option::unwrap_or_default);
    format!("{status}, {from}{}{tie_break}", in_units(cost.first, unit))
}
