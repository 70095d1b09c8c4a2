//! Reads the journals of formats 1 and 2 as today's. No other module knows how they differ.
//!
//! A record of format 1 lacks some fields, which [`upgrade_record`] fills in. In both formats a
//! record need not include the earlier ones of its key, so [`OldRecords`] joins them.
//!
//! Listings need no migration: later formats have only added optional items and JSON fields.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Mutex;

use anyhow::Result;
use puzzlemill_core::game::Rules;
use puzzlemill_core::model::Reason;
use puzzlemill_core::search::lock;

use super::JournalReader;
use super::codec::{Decoder, Encode};
use super::index::FoundResult;
use super::journal::Offset;
use super::record::{NAMES_VERSIONS, RecordHead, decode_outcome};

/// The join of more records than this is cached. They come from as many copies of a board, and
/// each copy will ask for it.
const MANY_RECORDS: usize = 16;

/// Returns a record of any format in today's layout, or `None` if it is malformed.
#[inline]
pub(super) fn upgrade_record(record: &[u8]) -> Option<Cow<'_, [u8]>> {
    let (key, rest) = record.split_first_chunk()?;
    let (&status, body) = rest.split_first()?;
    if status & NAMES_VERSIONS != 0 {
        return Some(Cow::Borrowed(record));
    }
    upgrade_format_1(key, status, body).map(Cow::Owned)
}

/// Format 1 had one solver revision and one difficulty version, and stored less about the limit
/// that ended a search. Returns such a record in today's layout, or `None` if it is malformed.
#[cold]
fn upgrade_format_1(key: &[u8; 16], status: u8, body: &[u8]) -> Option<Vec<u8>> {
    const REVISION: u8 = 1;
    const DIFFICULTY_VERSION: u8 = 1;
    const ORDINAL: u8 = 1;
    let status = status | NAMES_VERSIONS;
    let head = [status, REVISION, REVISION, DIFFICULTY_VERSION, ORDINAL];
    let mut record = [&key[..], &head, body].concat();

    let from = &mut Decoder(&record);
    let outcome = decode_outcome(&RecordHead::decode(from)?, from)?;
    let has_cutoff = !from.0.is_empty();
    if has_cutoff {
        let (is_cut_short, scant_memory, tries) = (true, 0, 0);
        record.number(outcome.reason.unwrap_or(Reason::NotTried) as u64);
        record.number(REVISION.into());
        record.push(is_cut_short.into());
        record.number(scant_memory);
        record.number(tries);
    }
    Some(record)
}

/// Joins the records of one board and rules where the newest does not include the earlier ones.
/// Formats 1 and 2 wrote one for each copy of a board and for each try.
#[derive(Default)]
pub(super) struct OldRecords {
    /// The joined results of the keys that have more than [`MANY_RECORDS`].
    cache: Mutex<HashMap<u128, FoundResult>>,
}

impl OldRecords {
    /// Returns all that the `newest` record of `key` and the `older` ones say together. `older`
    /// goes from new to old, and may include records of other keys.
    pub fn join(
        &self,
        key: u128,
        newest: Offset,
        older: impl Iterator<Item = Offset> + Clone,
        rules: &Rules,
        reader: &mut JournalReader,
    ) -> Result<FoundResult> {
        let is_costly = older.clone().nth(MANY_RECORDS - 1).is_some();
        if is_costly && let Some(found) = lock(&self.cache).get(&key) {
            return Ok(found.clone());
        }
        let mut found = FoundResult::Record(newest);
        for offset in older {
            if reader.head(offset)?.is_some_and(|head| head.key == key) {
                found = join_two(found, offset, rules, reader)?;
            }
        }
        if is_costly {
            lock(&self.cache).insert(key, found.clone());
        }
        Ok(found)
    }
}

/// Joins a result with an older record. If one of them already says it all, that one is returned.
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
