//! `report.html`: one offline file, with as many levels as fit its size, the most telling first.

mod curve;

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};
use strum::EnumCount;

use self::curve::Curve;
use super::records::ChunkRecords;
use super::tally::Leaders;
use super::{Record, Summary, summary_json, write_with_board};
use crate::draw;
use crate::game::Game;
use crate::model::Status;
use crate::store::Staged;

const MAX_PAGE_BYTES: usize = 2_800_000;
const PIECE_BYTES: usize = 64 << 10;
const FIRST_LEVELS: usize = 2000;
const LEADERS: usize = 50;
/// For each status that needs attention, and for duplicates.
const TROUBLED_LEVELS: usize = 200;
const MAX_CURVES: usize = 200;
const LISTED_FILES: usize = 100;
const MAX_DRAWN_CELLS: usize = 100 * 100;
const MAX_PLAYED_MOVES: u32 = 20_000;
const MAX_TEXT_CHARS: usize = 300;

/// A level's ordinal and its record as JSON.
type Row = (usize, String);

pub(super) struct Page {
    first: Vec<Row>,
    hardest: [Leaders<Row>; Game::COUNT],
    slowest: Leaders<Row>,
    /// By status, with duplicates in the place of `solved`.
    troubled: [Vec<Row>; Status::COUNT],
    curves: Vec<Curve>,
    curve: Curve,
    curves_left_out: usize,
}

impl Default for Page {
    fn default() -> Self {
        Self {
            first: Vec::new(),
            hardest: std::array::from_fn(|_| Leaders::new(LEADERS)),
            slowest: Leaders::new(LEADERS),
            troubled: Default::default(),
            curves: Vec::new(),
            curve: Curve::default(),
            curves_left_out: 0,
        }
    }
}

fn shortened(text: &str) -> &str {
    text.char_indices()
        .nth(MAX_TEXT_CHARS)
        .map_or(text, |(end, _)| &text[..end])
}

/// JSON that can stand in a script element: with no `<`, nothing in it can close the element or
/// open a comment.
fn embedded(json: String) -> String {
    if json.contains('<') {
        json.replace('<', "\\u003c")
    } else {
        json
    }
}

fn row(record: &Record) -> Row {
    let mut record = *record;
    record.level.title = shortened(record.level.title);
    record.level.author = shortened(record.level.author);
    let without_letters = record.outcome.filter(|_| {
        record
            .solution()
            .is_some_and(|solution| solution.moves() > MAX_PLAYED_MOVES)
    });
    let without_letters = without_letters.map(|outcome| crate::game::Outcome {
        solution: None,
        ..outcome.clone()
    });
    record.outcome = without_letters.as_ref().or(record.outcome);
    let board = (record.level.width * record.level.height <= MAX_DRAWN_CELLS)
        .then(|| draw::exact(&record.level.puzzle()))
        .flatten();
    let mut json = Vec::with_capacity(1024);
    write_with_board(&record, board.as_deref(), &mut json);
    json.shrink_to_fit();
    let json = String::from_utf8(json).expect("JSON is written from text");
    (record.ordinal, embedded(json))
}

/// Cuts every string in `value`, so that no title or path can blow up the page.
fn shorten_all(value: &mut Value) {
    match value {
        Value::String(text) => text.truncate(shortened(text).len()),
        Value::Array(items) => items.iter_mut().for_each(shorten_all),
        Value::Object(members) => members.values_mut().for_each(shorten_all),
        _ => {}
    }
}

impl Page {
    pub fn add_chunk(&mut self, loaded: &ChunkRecords) {
        for file in &loaded.chunk.files {
            if file.is_new {
                self.begin_file();
            }
            for index in file.levels.clone() {
                self.add(&loaded.record(index));
            }
        }
    }

    fn begin_file(&mut self) {
        let curve = std::mem::take(&mut self.curve);
        if curve.is_worth_drawing() {
            if self.curves.len() < MAX_CURVES {
                self.curves.push(curve)
            } else {
                self.curves_left_out += 1
            }
        }
    }

    #[inline]
    fn add(&mut self, record: &Record) {
        if self.first.len() < FIRST_LEVELS {
            self.first.push(row(record));
        }
        if let Some(score) = record.score() {
            self.hardest[record.level.game as usize].offer(score.0.into(), || row(record));
            self.curve.add(record, score);
        }
        self.slowest.offer(record.nanoseconds(), || row(record));
        let troubled = &mut self.troubled[record.status() as usize];
        if troubled.len() < TROUBLED_LEVELS
            && (record.status() != Status::Solved || record.duplicate_of.is_some())
        {
            troubled.push(row(record));
        }
    }

    pub fn write(mut self, summary: &Summary, file: &mut Staged) -> Result<()> {
        self.begin_file();
        let mut run = json!({
            "summary": summary_json::build(summary, LISTED_FILES),
            "skipped_count": summary.skipped_files.len(),
            "unreadable_count": summary.unreadable_files.len(),
            "curves": self.curves.iter().map(Curve::to_json).collect::<Vec<_>>(),
            "curves_left_out": self.curves_left_out,
        });
        shorten_all(&mut run);
        let run = embedded(run.to_string());
        let shell = include_str!("page.html")
            .replace("/* style */", include_str!("page.css"))
            .replace("/* script */", SCRIPT);

        // The lists take turns, so that huge boards in one of them cannot crowd out the others.
        let mut lists: Vec<Vec<Row>> = self
            .hardest
            .into_iter()
            .chain([self.slowest])
            .map(|leaders| leaders.items.into_iter().map(|(_, row)| row).collect())
            .collect();
        lists.extend(self.troubled);
        let turns = (0..TROUBLED_LEVELS)
            .flat_map(|rank| lists.iter().filter_map(move |list| list.get(rank)));
        let mut chosen = BTreeMap::new();
        let mut room = MAX_PAGE_BYTES.saturating_sub(shell.len() + run.len());
        for (ordinal, json) in turns.chain(&self.first) {
            if json.len() < room && chosen.insert(ordinal, &json[..]).is_none() {
                room -= json.len() + 1;
            }
        }
        let (head, tail) = shell
            .split_once("\"data\"</script>")
            .expect("the page has a place for its data");

        // In pieces: every whole copy in fresh memory adds 2% to a run of 2,000 levels.
        let mut text = format!("{head}{{\"run\":{run},\"levels\":[");
        for (index, json) in chosen.into_values().enumerate() {
            if text.len() >= PIECE_BYTES {
                file.write(text.as_bytes())?;
                text.clear();
            }
            text.extend([if index == 0 { "" } else { "," }, json]);
        }
        text.extend(["]}</script>", tail]);
        file.write(text.as_bytes())
    }
}

const SCRIPT: &str = concat!(
    include_str!("dom.js"),
    include_str!("charts.js"),
    include_str!("board.js"),
    include_str!("player.js"),
    include_str!("table.js"),
    include_str!("page.js")
);
