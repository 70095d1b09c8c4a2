//! `report.html`: one offline file, with as many levels as fit its size. `data.d.ts` has the layout
//! of what it embeds.

mod census;
mod curve;
mod marks;
mod packer;
mod row;
mod selection;

use anyhow::Result;
use puzzlemill_core::game::Game;
use puzzlemill_core::model::{GRADES, Reason, Status};
use serde_json::{Value, json};
use strum::VariantArray;

use self::curve::{Curves, FEWEST_RATED_LEVELS};
use self::packer::Packer;
use self::row::{shortened, shortened_path, without_tags};
use self::selection::Selection;
use super::records::ChunkRecords;
use super::{Summary, summary_json};
use crate::program::store::Staged;

const MAX_PAGE_BYTES: usize = 2_950_000;
/// Of the files and warnings that the summary names.
const LONGEST_LIST: usize = 50;

const SCRIPT: &str = concat!(
    include_str!("dom.js"),
    include_str!("words.js"),
    include_str!("load.js"),
    include_str!("kinds.js"),
    include_str!("view.js"),
    include_str!("board.js"),
    include_str!("picture.js"),
    include_str!("player.js"),
    include_str!("search.js"),
    include_str!("coverage.js"),
    include_str!("table.js"),
    include_str!("verdict.js"),
    include_str!("games.js"),
    include_str!("curves.js"),
    include_str!("page.js")
);

#[derive(Default)]
pub(super) struct Page {
    selection: Selection,
    curves: Curves,
    /// The levels of the files that are held whole, which are the first.
    levels_in_whole_files: usize,
}

impl Page {
    pub fn add_chunk(&mut self, loaded: &ChunkRecords) {
        for file in &loaded.chunk.files {
            if file.is_new {
                self.end_file();
            }
            for index in file.levels.clone() {
                let record = loaded.record(index);
                self.selection.add(&record);
                self.curves.add(&record);
            }
        }
    }

    /// The page draws the curve of a file whose levels it holds from those.
    fn end_file(&mut self) {
        let held = self.selection.count_if_all_are_held();
        self.levels_in_whole_files = held.unwrap_or(self.levels_in_whole_files);
        self.curves.end_file(held.is_none());
    }

    pub fn write(mut self, summary: &Summary, file: &mut Staged) -> Result<()> {
        self.end_file();
        let shell = include_str!("page.html")
            .replace("/* style */", include_str!("page.css"))
            .replace("/* script */", SCRIPT);
        let (head, tail) = shell
            .split_once("\"data\"")
            .expect("the page has a place for its data");
        let run = without_tags(self.run(summary).to_string().into_bytes());

        let rows = self.selection.by_importance();
        let facts = Vec::from_iter(rows.iter().map(|row| &row.facts[..]));
        let drawings = Vec::from_iter(rows.iter().filter_map(|row| row.drawing.as_deref()));
        let room = MAX_PAGE_BYTES.saturating_sub(shell.len() + run.len());
        let mut packer = Packer::new(room, facts.iter().chain(&drawings).copied());

        file.write(&[head.as_bytes(), b"{\"run\":", &run, b",\"facts\":"].concat())?;
        packer.write(&facts, room / 5 * 4, file)?;
        file.write(b",\"drawings\":")?;
        packer.write(&drawings, room, file)?;
        file.write(format!("}}{tail}").as_bytes())
    }

    fn run(&self, summary: &Summary) -> Value {
        let reason = |&reason: &Reason| [reason.code(), reason.explanation()];
        let mut run = json!({
            "summary": summary_json::build(summary, LONGEST_LIST),
            "skipped_count": summary.skipped_files.len(),
            "unreadable_count": summary.unreadable_files.len(),
            "warning_count": summary.warnings.len(),
            "lacks_shards": summary.lacks_shards(),
            "census": self.selection.census().to_json(),
            "levels_in_whole_files": self.levels_in_whole_files,
            "fewest_rated_levels": FEWEST_RATED_LEVELS,
            "curves": self.curves.to_json(),
            "games": Game::VARIANTS,
            "statuses": Vec::from_iter(Status::VARIANTS.iter().map(|status| status.code())),
            "reasons": Vec::from_iter(Reason::VARIANTS.iter().map(reason)),
            "grades": GRADES,
        });
        shorten_all(&mut run["summary"], "");
        run
    }
}

/// Cuts every string in `value`, so that no title or path can blow up the page.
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
