//! From a run back to levels. Nothing is written unless all of it can be, and memory never holds
//! the levels.

mod formats;
mod key;
mod notes;
mod pack_level;
mod ranking;
mod slc;
mod sok;

use std::io::Write;
use std::ops::RangeInclusive;

use anyhow::{Result, bail};

pub(crate) use self::formats::Format;
use self::formats::{Notices, Output, render};
use self::ranking::Ranking;
use crate::game::Game;
use crate::model::Status;
use crate::report::{Record, Records};
use crate::store::Run;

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

/// Whether a value is in the range, if one is asked for.
pub(crate) fn admits<T: PartialOrd>(range: &Option<RangeInclusive<T>>, value: Option<T>) -> bool {
    range
        .as_ref()
        .is_none_or(|range| value.is_some_and(|value| range.contains(&value)))
}

impl Request {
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
    if request.sort.is_none() && !request.reverse {
        in_run_order(run, request, out)
    } else {
        ranked(run, request, out)
    }
}

fn misfit(record: &Record, format: Format) -> Option<String> {
    let objection = format.objection(record)?;
    Some(format!(
        "{}:{} does not fit this format: {objection}",
        record.level.file, record.level.number
    ))
}

/// One pass to see that every level fits and what notices there are, and one to write.
fn in_run_order(run: &Run, request: &Request, out: &mut dyn Write) -> Result<usize> {
    let for_each_chosen = |visit: &mut dyn FnMut(&Record, &str) -> Result<()>| {
        let mut count = 0;
        Records::new(run)?.for_each(|record, notice| {
            let is_chosen = request.top.is_none_or(|top| count < top) && request.chooses(record);
            count += usize::from(is_chosen);
            if is_chosen {
                visit(record, notice)
            } else {
                Ok(())
            }
        })?;
        anyhow::Ok(count)
    };
    let mut notices = Notices::default();
    let mut count = 0;
    if request.format != Format::Jsonl {
        for_each_chosen(&mut |record, notice| {
            count = count.max(notices.number(notice) + 1);
            misfit(record, request.format).map_or(Ok(()), |message| bail!(message))
        })?;
    }
    let mut output = Output::begin(request.format, &notices, 0..count, out)?;
    let mut text = Vec::new();
    let written = for_each_chosen(&mut |record, notice| {
        text.clear();
        render(record, notices.number(notice), request, &mut text);
        output.write(record.level.game, &text)
    })?;
    output.end().map(|()| written)
}

fn ranked(run: &Run, request: &Request, out: &mut dyn Write) -> Result<usize> {
    let mut ranking = Ranking::new(request)?;
    Records::new(run)?.for_each(|record, notice| {
        if request.chooses(record) {
            ranking.add(record, notice)
        } else {
            Ok(())
        }
    })?;
    ranking.write(out)
}
