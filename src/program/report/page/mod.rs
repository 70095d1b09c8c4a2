//! Writes `report.html`, one offline file with as many levels as fit its size limit. `data.d.ts`
//! describes the JSON that it embeds.

mod census;
mod curve;
mod marks;
mod packer;
mod pitfalls;
mod row;
mod selection;

use anyhow::Result;
use puzzlemill_core::game::Game;
use puzzlemill_core::model::{Grade, Reason, Status};
use serde_json::{Value, json};
use strum::VariantArray;

use self::curve::{Curves, MIN_RATED_LEVELS};
use self::packer::Packer;
use self::pitfalls::PitfallFinder;
use self::row::{escape_for_script, shortened, shortened_path};
use self::selection::Selection;
use super::records::ChunkRecords;
use super::{Summary, summary_json};
use crate::program::store::{Run, Staged};

/// The size limit of `report.html`, in bytes.
const MAX_PAGE_BYTES: usize = 2_950_000;
/// The most entries that the page embeds of each list of files, warnings or arguments.
const MAX_LIST_ITEMS: usize = 50;

/// The page's JavaScript. The files share one top-level scope.
const SCRIPT: &str = concat!(
    include_str!("dom.js"),
    include_str!("words.js"),
    include_str!("load.js"),
    include_str!("kinds.js"),
    include_str!("view.js"),
    include_str!("board.js"),
    include_str!("picture.js"),
    include_str!("pitfalls.js"),
    include_str!("player.js"),
    include_str!("search.js"),
    include_str!("coverage.js"),
    include_str!("table.js"),
    include_str!("verdict.js"),
    include_str!("games.js"),
    include_str!("curves.js"),
    include_str!("page.js")
);

/// Collects the data for `report.html` from a run's records, and then writes the page.
#[derive(Default)]
pub(super) struct Page {
    selection: Selection,
    curves: Curves,
    pitfalls: PitfallFinder,
    /// The number of levels in the run's first files, up to the first file of which the page holds
    /// only a part.
    levels_in_whole_files: usize,
}

impl Page {
    pub fn add_chunk(&mut self, loaded: &ChunkRecords, run: &Run) {
        for file in &loaded.chunk.files {
            if file.is_new {
                self.end_file();
            }
            for index in file.levels.clone() {
                let record = &loaded.records[index];
                self.selection.add(record, run.has_gained_on(&record.level));
                self.curves.add(record);
                self.pitfalls.add(record, run);
            }
        }
    }

    /// Ends the current input file. If all levels so far are selected for the page, the file's
    /// difficulty curve is dropped, because the page's script can compute it from them. Otherwise
    /// the curve is kept, provided that enough of its levels have a difficulty score.
    fn end_file(&mut self) {
        match self.selection.count_if_all_are_held() {
            Some(levels) => {
                self.levels_in_whole_files = levels;
                self.curves.discard_current();
            }
            None => self.curves.keep_current(),
        }
    }

    /// Writes the page to `file`, leaving out the least important levels and boards if they do not
    /// all fit.
    pub fn write(mut self, summary: &Summary, file: &mut Staged) -> Result<()> {
        self.end_file();
        let shell = include_str!("page.html")
            .replace("/* style */", include_str!("page.css"))
            .replace("/* script */", SCRIPT);
        let (head, tail) = shell
            .split_once("\"data\"")
            .expect("the page has a place for its data");
        let run = escape_for_script(self.run_json(summary).to_string().into_bytes());

        let rows = self.selection.by_importance();
        let facts = Vec::from_iter(rows.iter().map(|row| &row.facts[..]));
        let drawings = Vec::from_iter(rows.iter().filter_map(|row| row.drawing.as_deref()));
        let max_bytes = MAX_PAGE_BYTES.saturating_sub(shell.len() + run.len());
        let pitfalls = self.pitfalls.find();
        let pitfalls = Vec::from_iter(pitfalls.iter().map(Vec::as_slice));
        let all_values = facts.iter().chain(&drawings).chain(&pitfalls);
        let mut packer = Packer::new(max_bytes, all_values.copied());
        // The hardest levels' pitfalls are worth more than the last few boards.
        let pitfall_bytes = if pitfalls.is_empty() {
            0
        } else {
            max_bytes / 25
        };

        file.write(&[head.as_bytes(), b"{\"run\":", &run, b",\"facts\":"].concat())?;
        packer.write(&facts, max_bytes / 5 * 4, file)?;
        file.write(b",\"drawings\":")?;
        packer.write(&drawings, max_bytes - pitfall_bytes, file)?;
        file.write(b",\"pitfalls\":")?;
        packer.write(&pitfalls, max_bytes, file)?;
        file.write(format!("}}{tail}").as_bytes())
    }

    /// Returns the data about the run as a whole, which is `Run` in `data.d.ts`.
    fn run_json(&self, summary: &Summary) -> Value {
        let reason = |&reason: &Reason| [reason.code(), reason.explanation()];
        let mut run = json!({
            "summary": summary_json::build(summary, MAX_LIST_ITEMS),
            "skipped_count": summary.skipped_files.len(),
            "unreadable_count": summary.unreadable_files.len(),
            "warning_count": summary.warnings.len(),
            "lacks_shards": summary.lacks_shards(),
            "census": self.selection.census().to_json(),
            "levels_in_whole_files": self.levels_in_whole_files,
            "fewest_rated_levels": MIN_RATED_LEVELS,
            "curves": self.curves.to_json(),
            "games": Game::VARIANTS,
            "statuses": Vec::from_iter(Status::VARIANTS.iter().map(|status| status.code())),
            "reasons": Vec::from_iter(Reason::VARIANTS.iter().map(reason)),
            "grades": Vec::from_iter(Grade::VARIANTS.iter().map(|grade| grade.code())),
        });
        shorten_all(&mut run["summary"], "");
        run
    }
}

/// Shortens every string in `value`, so that no title or path can make the page too large. `key` is
/// the name of the member that holds `value`.
fn shorten_all(value: &mut Value, key: &str) {
    match value {
        Value::String(text) if key == "file" => *text = shortened_path(text).into_owned(),
        Value::String(text) => *text = shortened(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(|item| shorten_all(item, key)),
        Value::Object(members) => {
            for (key, member) in members {
                shorten_all(member, key);
            }
        }
        _ => {}
    }
}
