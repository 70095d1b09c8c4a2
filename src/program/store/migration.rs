//! Reads the journals of formats 1 and 2 as today's. No other module knows how they differ.
//!
//! Their records lack some fields and have others, which [`read_old_record`] converts. In both
//! formats a record need not include the earlier ones of its key, so [`OldRecords`] joins them.
//!
//! Listings need no migration: later formats have only added optional items and JSON fields.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Mutex;

use anyhow::Result;
use puzzlemill_core::game::Rules;
use puzzlemill_core::model::{Finality, Grade, Rating, Reason, Score, Status};
use puzzlemill_core::search::lock;

use super::codec::Decoder;
use super::index::FoundResult;
use super::journal::Offset;
use super::record::{
    NAMES_VERSIONS, RecordFilter, RecordHead, decode_measures, decode_outcome, reason_numbered,
};
use super::{Cutoff, JournalReader, SavedResult};

/// The number of records of one board above which their combined result is cached. So many records
/// mean that many levels have this board, and each of those levels will ask for the same result.
const MANY_RECORDS: usize = 16;

/// The width, in difficulty points, of the range of scores that each grade (such as easy or hard)
/// covered in difficulty versions 1 and 2. The highest grade had no upper end.
const POINTS_PER_OLD_GRADE: u16 = 20;
/// The solver revision and the difficulty version of every record of format 1.
const FIRST_VERSION: u8 = 1;

/// Returns the bytes of a record with its head (its first fields) in the current layout, or `None`
/// if the record is too short. Only a record of format 1 changes: it gets default values for the
/// versions and the level index, which its head lacks.
#[inline]
pub(super) fn with_current_head(record: &[u8]) -> Option<Cow<'_, [u8]>> {
    const ORDINAL: u8 = 1;
    let (key, rest) = record.split_first_chunk::<16>()?;
    let (&status, body) = rest.split_first()?;
    if status & NAMES_VERSIONS != 0 {
        return Some(Cow::Borrowed(record));
    }
    let status = status | NAMES_VERSIONS;
    let head = [status, FIRST_VERSION, FIRST_VERSION, FIRST_VERSION, ORDINAL];
    Some(Cow::Owned([&key[..], &head, body].concat()))
}

/// Reads a record of format 1 or 2, or returns `None` if it is malformed.
pub(super) fn read_old_record(record: &[u8]) -> Option<SavedResult> {
    let record = with_current_head(record)?;
    let from = &mut Decoder(&record);
    let head = RecordHead::decode(from)?;
    let mut outcome = decode_outcome(&head, from)?;
    let scored = match from.optional()? {
        Some(tenths) => Some((Score(tenths), decode_measures(from)?)),
        None => None,
    };
    let has_met_a_limit = !from.0.is_empty();
    outcome.rating = scored.map(|(score, measures)| Rating {
        score,
        grade: Grade::in_bands_of(POINTS_PER_OLD_GRADE, score),
        surprisal: None,
        finality: if outcome.status == Status::Solved && !has_met_a_limit {
            Finality::Final
        } else {
            Finality::Provisional
        },
        measures,
    });
    // A decided level met a limit only while its difficulty was measured.
    let mut cutoff = None;
    if has_met_a_limit && !outcome.is_decided() {
        cutoff = read_old_cutoff(from, outcome.reason)?;
    }
    Some(SavedResult {
        difficulty_version: head.difficulty_version,
        ..SavedResult::new(outcome, cutoff)
    })
}

/// Reads the last fields of a record of format 1 or 2, which describe the limit that ended its
/// search. `reason` is the reason of the record's outcome. Returns `Some(None)` if no time, node or
/// memory limit ended the search, and `None` if the bytes are malformed.
fn read_old_cutoff(from: &mut Decoder, reason: Option<Reason>) -> Option<Option<Cutoff>> {
    let [_first_bound, _effort, allowance, _unused]: [u64; 4] = [
        from.number()?,
        from.number()?,
        from.number()?,
        from.number()?,
    ];
    let mut cutoff = Cutoff {
        reason: reason.unwrap_or(Reason::NotTried),
        allowance,
        revision: FIRST_VERSION.into(),
        scant_memory: None,
        tries: 0,
    };
    // A record of format 1 ends here.
    if !from.0.is_empty() {
        cutoff.reason = reason_numbered(from.number()?)?;
        cutoff.revision = from.number()?;
        let _is_cut_short = from.byte()?;
        cutoff.scant_memory = Some(from.number()?).filter(|&bytes| bytes > 0);
        cutoff.tries = from.number()?;
    }
    let is_limit = matches!(
        cutoff.reason,
        Reason::TimeLimit | Reason::NodeLimit | Reason::MemoryLimit
    );
    Some(is_limit.then_some(cutoff))
}

/// Combines the journal records that formats 1 and 2 wrote for one board and set of rules. Those
/// formats wrote a record for each level with that board and for each search, so the newest record
/// may lack what earlier ones found.
#[derive(Default)]
pub(super) struct OldRecords {
    /// The joined results of the keys that have more than [`MANY_RECORDS`].
    cache: Mutex<HashMap<RecordFilter, FoundResult>>,
}

impl OldRecords {
    /// Combines the records of one board into one result. `newest` is the offset of the board's
    /// newest record. `older` gives the offsets of earlier records, from new to old, and those that
    /// `filter` rejects are skipped as belonging to other boards.
    pub fn join(
        &self,
        filter: RecordFilter,
        newest: Offset,
        older: impl Iterator<Item = Offset> + Clone,
        rules: &Rules,
        reader: &mut JournalReader,
    ) -> Result<FoundResult> {
        let is_costly = older.clone().nth(MANY_RECORDS - 1).is_some();
        if is_costly && let Some(found) = lock(&self.cache).get(&filter) {
            return Ok(found.clone());
        }
        let mut found = FoundResult::Record(newest);
        for offset in older {
            if reader
                .head(offset)?
                .is_some_and(|head| filter.admits(&head))
            {
                found = join_two(found, offset, rules, reader)?;
            }
        }
        if is_costly {
            lock(&self.cache).insert(filter, found.clone());
        }
        Ok(found)
    }
}

/// Combines the result `newer` with the record at the offset `older`. If the combination equals one
/// of the two, that one is returned, so that it can stay a reference to a record.
fn join_two(
    newer: FoundResult,
    older: Offset,
    rules: &Rules,
    reader: &mut JournalReader,
) -> Result<FoundResult> {
    let of_newer = newer.read(reader)?;
    let of_older = reader.read(older)?;
    let both = of_newer.clone().combined(of_older.clone(), rules);
    Ok(if both == of_newer {
        newer
    } else if both == of_older {
        FoundResult::Record(older)
    } else {
        FoundResult::Joined(Box::new(both))
    })
}
