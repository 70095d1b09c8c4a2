//! The bytes of one record of the journal. docs/run-folder.md has the layout.

use std::time::Duration;

use puzzlemill_core::game::{Outcome, Revisions};
use puzzlemill_core::model::{
    Finality, Fingerprint, Grade, Measures, Rating, Reason, Score, Solution, Status, Surprisal,
};
use strum::VariantArray;

use super::codec::{Decoder, Encode};
use super::migration::{read_old_record, with_current_head};
use super::{Cutoff, SavedResult};

/// A flag in a record's status byte. It says that the byte is followed by the oldest and newest
/// solver revision, the difficulty version and the level's index in the listing. Only records of
/// format 1 lack it.
pub(super) const NAMES_VERSIONS: u8 = 0x80;
/// A flag in a record's status byte. It says that the record holds all that is known of its board
/// and rules, so their earlier records need not be read. This program sets it in every record that
/// it writes.
pub(super) const IS_CUMULATIVE: u8 = 0x40;
/// Set in the status byte of a record whose search was cut short by a signal or a kill.
const IS_STOPPED: u8 = 0x20;
/// The bits of a record's status byte that hold the status. The others are flags.
const STATUS_BITS: u8 = 0x1F;

/// The first fields of a journal record, which are all that the index needs.
pub(super) struct RecordHead {
    /// The hash of the exact board and the rules that the result is for.
    pub key: u128,
    pub status: Status,
    /// Whether the earlier records of this key add nothing to this one.
    pub is_cumulative: bool,
    is_stopped: bool,
    revisions: Revisions,
    pub difficulty_version: u32,
    /// The index of the record's level in the listing of the run that wrote it.
    pub ordinal: u32,
    reason: Option<Reason>,
    fingerprint: Fingerprint,
}

/// Identifies the journal records that belong to one board under one set of rules.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct RecordFilter {
    pub key: u128,
    /// The board's fingerprint, if the board is so small that another may have the same key.
    pub fingerprint: Option<Fingerprint>,
}

impl RecordFilter {
    /// Returns true if the record with this `head` is one of the board's.
    pub fn admits(&self, head: &RecordHead) -> bool {
        head.key == self.key && self.fingerprint.is_none_or(|it| it == head.fingerprint)
    }
}

impl RecordHead {
    /// Returns the head of a record of any format, or `None` if it is malformed.
    #[inline]
    pub fn of(record: &[u8]) -> Option<Self> {
        Self::decode(&mut Decoder(&with_current_head(record)?))
    }

    /// Reads the head from the start of a record in the current format. Returns `None` if it is
    /// malformed.
    #[inline]
    pub fn decode(from: &mut Decoder) -> Option<Self> {
        let key = u128::from_le_bytes(from.array()?);
        let byte = from.byte()?;
        Some(Self {
            key,
            status: *Status::VARIANTS.get(usize::from(byte & STATUS_BITS))?,
            is_cumulative: byte & IS_CUMULATIVE != 0,
            is_stopped: byte & IS_STOPPED != 0,
            revisions: Revisions {
                oldest: from.number()?,
                newest: from.number()?,
            },
            difficulty_version: from.number()?,
            ordinal: from.number()?,
            reason: from.optional()?.and_then(reason_numbered),
            fingerprint: Fingerprint(from.array()?),
        })
    }
}

impl SavedResult {
    /// Appends this result to `into` as a journal record, preceded by the record's length. `key` is
    /// the hash of the board and the rules, and `ordinal` is the level's index in the listing.
    #[inline]
    pub(super) fn encode(&self, key: u128, ordinal: usize, into: &mut Vec<u8>) {
        let outcome = &self.outcome;
        into.sized(|into| {
            into.extend_from_slice(&key.to_le_bytes());
            let stopped = if self.is_stopped { IS_STOPPED } else { 0 };
            into.push(outcome.status as u8 | NAMES_VERSIONS | IS_CUMULATIVE | stopped);
            into.number(outcome.revisions.oldest.into());
            into.number(outcome.revisions.newest.into());
            into.number(self.difficulty_version.into());
            into.number((ordinal as u32).into());
            into.optional(outcome.reason.map(|reason| reason as u32));
            into.extend_from_slice(&outcome.fingerprint.0);
            into.number(outcome.lower_bound.into());
            into.number(outcome.nodes);
            into.number(outcome.elapsed.as_nanos() as u64);
            if let Some(solution) = &outcome.solution {
                into.bytes(&solution.letters);
                into.optional(solution.pushes);
            }
            encode_rating(outcome.rating, into);
            if let Some(cutoff) = self.cutoff {
                into.number(cutoff.allowance);
                into.number(cutoff.reason as u64);
                into.number(cutoff.revision.into());
                into.number(cutoff.scant_memory.unwrap_or(0));
                into.number(cutoff.tries.into());
            }
        });
    }

    /// Decodes a record of any format, or returns `None` if it is malformed. `withdrawn` lists the
    /// solver revisions whose proofs are not trusted. A result that depends on one of them loses
    /// its verdict and its lower bound, and keeps its solution, with the rating as an estimate.
    #[inline]
    pub(super) fn decode(record: &[u8], withdrawn: &[u32]) -> Option<Self> {
        let mut saved = match record.get(size_of::<u128>())? & IS_CUMULATIVE {
            0 => read_old_record(record)?,
            _ => Self::decode_current(&mut Decoder(record))?,
        };
        if saved.outcome.revisions.include_any(withdrawn) {
            saved.outcome = saved.outcome.withdrawn();
            saved.cutoff = None;
        }
        Some(saved)
    }

    /// Decodes a record in the current format, or returns `None` if it is malformed.
    #[inline]
    fn decode_current(from: &mut Decoder) -> Option<Self> {
        let head = RecordHead::decode(from)?;
        let mut outcome = decode_outcome(&head, from)?;
        outcome.rating = decode_rating(from)?;
        let mut cutoff = None;
        if !from.0.is_empty() {
            cutoff = Some(decode_cutoff(from)?);
        }
        Some(Self {
            outcome,
            cutoff,
            is_stopped: head.is_stopped,
            difficulty_version: head.difficulty_version,
        })
    }
}

/// Decodes a record's outcome from its `head` and from the fields that follow the head in `from`.
/// Reading stops before the difficulty rating, so the outcome's `rating` is `None`. Returns `None`
/// if the bytes are malformed.
#[inline]
pub(super) fn decode_outcome(head: &RecordHead, from: &mut Decoder) -> Option<Outcome> {
    Some(Outcome {
        status: head.status,
        revisions: head.revisions,
        reason: head.reason,
        fingerprint: head.fingerprint,
        lower_bound: from.number()?,
        nodes: from.number()?,
        elapsed: Duration::from_nanos(from.number()?),
        solution: match head.status {
            Status::Solved | Status::Feasible => Some(Solution {
                letters: from.bytes()?.to_vec(),
                pushes: from.optional()?,
            }),
            _ => None,
        },
        rating: None,
    })
}

/// Returns the reason that has this number in a record, or `None` if there is none.
pub(super) fn reason_numbered(number: u32) -> Option<Reason> {
    Reason::VARIANTS.get(number as usize).copied()
}

#[inline]
fn encode_rating(rating: Option<Rating>, into: &mut Vec<u8>) {
    into.optional(rating.map(|rating| rating.score.0));
    if let Some(rating) = rating {
        let measures = rating.measures;
        into.optional(measures.detour);
        into.optional(measures.effort);
        into.optional(measures.box_changes);
        into.optional(measures.walking);
        into.optional(measures.optimal_solutions);
        into.optional(measures.losing_percent);
        into.optional(measures.box_lines);
        into.optional(rating.surprisal.map(|surprisal| surprisal.0));
        into.push(rating.grade as u8);
        into.push(rating.finality as u8);
    }
}

/// Reads a record's rating. Returns `Some(None)` if it has none, and `None` if it is malformed.
#[inline]
fn decode_rating(from: &mut Decoder) -> Option<Option<Rating>> {
    let Some(score) = from.optional()? else {
        return Some(None);
    };
    let mut measures = decode_measures(from)?;
    measures.box_lines = from.optional()?;
    Some(Some(Rating {
        score: Score(score),
        measures,
        surprisal: from.optional()?.map(Surprisal),
        grade: *Grade::VARIANTS.get(usize::from(from.byte()?))?,
        finality: *Finality::VARIANTS.get(usize::from(from.byte()?))?,
    }))
}

/// Reads the six difficulty measures that follow the score in a record of any format, or returns
/// `None` if they are malformed. The seventh, `box_lines`, is left `None`.
#[inline]
pub(super) fn decode_measures(from: &mut Decoder) -> Option<Measures> {
    Some(Measures {
        detour: from.optional()?,
        effort: from.optional()?,
        box_changes: from.optional()?,
        walking: from.optional()?,
        optimal_solutions: from.optional()?,
        losing_percent: from.optional()?,
        box_lines: None,
    })
}

fn decode_cutoff(from: &mut Decoder) -> Option<Cutoff> {
    Some(Cutoff {
        allowance: from.number()?,
        reason: reason_numbered(from.number()?)?,
        revision: from.number()?,
        scant_memory: Some(from.number()?).filter(|&bytes| bytes > 0),
        tries: from.number()?,
    })
}
