//! From a run back to levels. Nothing is written unless all of it can be, and memory never holds
//! the levels.

mod formats;
mod key;
mod notices;
mod omissions;
mod pack_level;
mod ranking;

use std::io::Write;
use std::ops::RangeInclusive;

use anyhow::{Result, bail};
use puzzlemill_core::game::Game;
use puzzlemill_core::model::{Status, admits};

pub(crate) use self::formats::Format;
use self::formats::{ExportWriter, render};
use self::notices::NoticeTable;
pub(crate) use self::omissions::tell_omissions;
use self::ranking::Ranking;
use crate::program::report::{Record, Records};
use crate::program::store::Run;

pub(crate) struct Request {
    /// Empty for any.
    pub statuses: Vec<Status>,
    pub game: Option<Game>,
    pub optimal: Option<RangeInclusive<u32>>,
    pub difficulty: Option<RangeInclusive<f64>>,
    pub unique: bool,
    /// An index into the record's fields.
    pub sort: Option<usize>,
    pub reverse: bool,
    pub top: Option<usize>,
    pub format: Format,
    pub with_solutions: bool,
}

impl Request {
    fn keeps_the_order(&self) -> bool {
        self.sort.is_none() && !self.reverse
    }

    fn chooses(&self, record: &Record) -> bool {
        (self.statuses.is_empty() || self.statuses.contains(&record.status()))
            && self.game.is_none_or(|game| game == record.level.game)
            && admits(
                &self.optimal,
                record.outcome.and_then(|outcome| outcome.optimal()),
            )
            && admits(
                &self.difficulty,
                record.outcome.and_then(|outcome| outcome.difficulty()),
            )
            && !(self.unique && record.duplicate_of.is_some())
    }
}

/// Gives the number of levels written.
pub(crate) fn export(run: &Run, request: &Request, out: &mut dyn Write) -> Result<usize> {
    if request.keeps_the_order() {
        export_in_run_order(run, request, out)
    } else {
        export_ranked(run, request, out)
    }
}

fn unwritable_message(record: &Record, format: Format) -> Option<String> {
    let objection = format.check(record).err()?;
    Some(format!(
        "{}:{} does not fit this format: {objection}",
        record.level.file, record.level.number
    ))
}

/// Shows each chosen level with the notices that must go with it, and gives their number.
fn for_each_chosen(
    run: &Run,
    request: &Request,
    visit: &mut dyn FnMut(&Record, &str) -> Result<()>,
) -> Result<usize> {
    let most = request.top.filter(|_| request.keeps_the_order());
    let mut count = 0;
    // A notice from the middle of this file, unless it is written where it stood.
    let mut later_notice: Option<(String, String)> = None;
    Records::new(run)?.for_each(|record, notice| {
        later_notice.take_if(|(file, _)| file != record.level.file);
        let is_chosen = most.is_none_or(|most| count < most) && request.chooses(record);
        if is_chosen {
            count += 1;
            match &later_notice {
                Some((_, later)) => visit(record, format!("{notice}\n\n{later}").trim())?,
                None => visit(record, notice)?,
            }
        }
        if let Some(later) = notices::next_pack_notice(record.level.notes) {
            let stays_in_place = is_chosen && request.keeps_the_order();
            later_notice = (!stays_in_place).then(|| (record.level.file.into(), later.into()));
        }
        Ok(())
    })?;
    Ok(count)
}

/// One pass to see that every level fits and what notices there are, and one to write.
fn export_in_run_order(run: &Run, request: &Request, out: &mut dyn Write) -> Result<usize> {
    let mut notices = NoticeTable::default();
    let mut notices_used = 0;
    if request.format != Format::Jsonl {
        for_each_chosen(run, request, &mut |record, notice| {
            notices_used = notices_used.max(notices.number(notice) + 1);
            unwritable_message(record, request.format).map_or(Ok(()), |message| bail!(message))
        })?;
    }
    let mut output = ExportWriter::begin(request.format, &notices, 0..notices_used, out)?;
    let mut text = Vec::new();
    let written = for_each_chosen(run, request, &mut |record, notice| {
        text.clear();
        render(record, notices.number(notice), request, &mut text);
        output.write(record.level.game, &text)
    })?;
    output.end().map(|()| written)
}

fn export_ranked(run: &Run, request: &Request, out: &mut dyn Write) -> Result<usize> {
    let mut ranking = Ranking::new(request)?;
    for_each_chosen(run, request, &mut |record, notice| {
        ranking.add(record, notice)
    })?;
    ranking.write(out)
}
