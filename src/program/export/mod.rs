//! Exports a run's levels, chosen and ordered by their results. Nothing is written unless all of it
//! can be, and memory never holds the levels.

mod certificates;
mod formats;
mod key;
mod notices;
mod omissions;
mod pack_level;
mod ranking;
mod split;

use std::io::Write;
use std::ops::RangeInclusive;

use anyhow::{Result, anyhow};
use puzzlemill_core::game::Game;
use puzzlemill_core::model::{Status, admits};
use puzzlemill_formats::{Legend, Unwritable};

pub(crate) use self::certificates::Certifying;
pub(crate) use self::formats::Format;
use self::formats::{ExportWriter, check, render};
use self::notices::NoticeTable;
pub(crate) use self::omissions::tell_omissions;
pub(crate) use self::ranking::NO_SPACE;
use self::ranking::Ranking;
pub(crate) use self::split::{BUCKETS, Overlap, Split};
use crate::program::report::{Record, Records};
use crate::program::store::Run;

/// The user's choice of which levels to export, in which order and in which format.
pub(crate) struct Request<'a> {
    /// The statuses to keep. If this is empty, every status is kept.
    pub statuses: Vec<Status>,
    pub game: Option<Game>,
    /// The range in which a level's proven optimum must lie.
    pub optimal: Option<RangeInclusive<u32>>,
    pub difficulty: Option<RangeInclusive<f64>>,
    /// Whether to leave out levels that repeat an earlier one.
    pub unique: bool,
    pub split: Split,
    /// The field to sort by, as an index into the record's fields.
    pub sort: Option<usize>,
    pub reverse: bool,
    /// The most levels to write.
    pub top: Option<usize>,
    pub format: Format,
    /// The alphabet of the records' boards, or `None` for digit grids and XSB.
    pub legend: Option<Legend>,
    /// Whether a pack gets the run's solutions where they beat the levels' own.
    pub with_solutions: bool,
    /// What the search for certificates may use, or `None` if records get none.
    pub certifying: Option<Certifying<'a>>,
}

impl Request<'_> {
    /// Returns true if the levels are written in the run's own order.
    fn keeps_the_order(&self) -> bool {
        self.sort.is_none() && !self.reverse
    }

    /// Returns true if the record passes all of the request's filters.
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
            && self.split.keeps(record)
    }
}

/// Writes the levels that the request chooses, and returns their number.
pub(crate) fn export(run: &Run, request: &Request, out: &mut dyn Write) -> Result<usize> {
    if request.keeps_the_order() {
        export_in_run_order(run, request, out)
    } else {
        export_ranked(run, request, out)
    }
}

/// Returns the error message for a level that the format or the alphabet cannot hold.
fn unwritable_message(record: &Record, objection: Unwritable) -> String {
    let advice = match objection {
        Unwritable::OtherGame(game) => format!("; add --game {game}"),
        _ => String::new(),
    };
    format!(
        "{}:{} does not fit this format: {objection}{advice}",
        record.level.file, record.level.number
    )
}

/// Calls `visit` with each chosen level and the notices that must go with it, such as the copyright
/// text at the top of its file. Returns the number of those levels.
fn for_each_chosen(
    run: &Run,
    request: &Request,
    visit: &mut dyn FnMut(&Record, &str) -> Result<()>,
) -> Result<usize> {
    let most = request.top.filter(|_| request.keeps_the_order());
    let mut count = 0;
    // This holds a file and a notice from its middle, unless that is written where it stood.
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

/// Exports in two passes: one checks that every level fits and collects the notices, and one
/// writes. Returns the number of levels written.
fn export_in_run_order(run: &Run, request: &Request, out: &mut dyn Write) -> Result<usize> {
    let mut notices = NoticeTable::default();
    let mut notices_used = 0;
    if !request.format.holds_records() || request.legend.is_some() {
        for_each_chosen(run, request, &mut |record, notice| {
            notices_used = notices_used.max(notices.number(notice) + 1);
            check(record, request)
                .map_err(|objection| anyhow!(unwritable_message(record, objection)))
        })?;
    }
    let mut output = ExportWriter::begin(request, &notices, 0..notices_used, out)?;
    let mut text = Vec::new();
    let written = for_each_chosen(run, request, &mut |record, notice| {
        text.clear();
        render(record, notices.number(notice), request, &mut text)?;
        output.write(record.level.game, &text)
    })?;
    output.end().map(|()| written)
}

/// Exports in sorted or reversed order, and returns the number of levels written.
fn export_ranked(run: &Run, request: &Request, out: &mut dyn Write) -> Result<usize> {
    let mut ranking = Ranking::new(request)?;
    for_each_chosen(run, request, &mut |record, notice| {
        ranking.add(record, notice)
    })?;
    ranking.write(out)
}
