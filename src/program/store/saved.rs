//! One record of the journal.

use std::time::Duration;

use puzzlemill_core::game::{Outcome, Revisions, Rules, SOLVER_REVISION};
use puzzlemill_core::model::{
    DIFFICULTY_VERSION, Fingerprint, Measures, Rating, Reason, Score, Solution, Status,
};
use puzzlemill_core::search::{Limits, SearchStats};
use strum::VariantArray;

use super::codec::{Decoder, Encode};

/// Set in the status byte of a record that names its versions. Format 1 had only one of each.
const NAMES_VERSIONS: u8 = 0x80;
/// Set in the status byte of a record that includes all earlier records of its key, as every record
/// does from format 3 on.
pub(super) const IS_CUMULATIVE: u8 = 0x40;
/// Set in the status byte of a record whose search was cut short by a signal or a kill.
const IS_STOPPED: u8 = 0x20;
const STATUS_BITS: u8 = 0x1F;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Saved {
    pub outcome: Outcome,
    /// Absent if no limit cost the level its verdict or its measures.
    pub cutoff: Option<Cutoff>,
    /// Whether a signal or a kill cut the latest try short. `cutoff` is then that of the try
    /// before, if there was one.
    pub is_stopped: bool,
    pub difficulty_version: u32,
}

/// The limit that ended a level's latest search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cutoff {
    pub reason: Reason,
    /// How much the search for the proof had of what it ran out of: nanoseconds, nodes or bytes.
    pub allowance: u64,
    /// The memory limit, if searches had to give way to it before that.
    pub scant_memory: Option<u64>,
    pub revision: u32,
    /// How many different sets of searches the level has had.
    pub tries: u32,
}

impl Cutoff {
    /// Whether that limit, or scant memory, is now larger or gone. For a newer solver the limit
    /// need only be as large.
    fn is_lifted(&self, limits: Limits, memory: usize) -> bool {
        let now = match self.reason {
            Reason::TimeLimit => limits.time.map(|time| time.as_nanos()),
            Reason::NodeLimit => limits.nodes.map(u128::from),
            _ => Some(memory as u128),
        };
        now.is_none_or(|now| (now, SOLVER_REVISION) > (self.allowance.into(), self.revision))
            || self.scant_memory.is_some_and(|then| memory as u64 > then)
    }

    /// For searches that had worked for so long `before` they were given this limit.
    pub fn on_top_of(mut self, before: Duration) -> Self {
        if self.reason == Reason::TimeLimit && self.allowance > 0 {
            self.allowance += before.as_nanos() as u64;
        }
        self
    }

    /// A shorter try does not undo a longer one by the same solver.
    pub fn after(mut self, earlier: Option<Self>) -> Self {
        let is_alike =
            |earlier: &Self| (earlier.revision, earlier.reason) == (self.revision, self.reason);
        if let Some(earlier) = earlier.filter(is_alike) {
            self.allowance = self.allowance.max(earlier.allowance);
        }
        self
    }
}

/// What the index needs of a record.
pub(super) struct Head {
    pub key: u128,
    pub status: Status,
    /// Whether the earlier records of this key add nothing to this one.
    pub is_cumulative: bool,
    is_stopped: bool,
    revisions: Revisions,
    difficulty_version: u32,
    /// Its level's place in the listing of the run that wrote it. It is 1 in format 1.
    pub ordinal: u32,
}

impl Head {
    #[inline]
    pub fn decode(from: &mut Decoder) -> Option<Self> {
        let key = u128::from_le_bytes(from.array()?);
        let byte = from.byte()?;
        let status = *Status::VARIANTS.get(usize::from(byte & STATUS_BITS))?;
        let mut number = || {
            if byte & NAMES_VERSIONS == 0 {
                Some(1)
            } else {
                from.number()
            }
        };
        let revisions = Revisions {
            oldest: number()?,
            newest: number()?,
        };
        Some(Self {
            key,
            status,
            is_cumulative: byte & IS_CUMULATIVE != 0,
            is_stopped: byte & IS_STOPPED != 0,
            revisions,
            difficulty_version: number()?,
            ordinal: number()?,
        })
    }
}

impl Saved {
    pub fn new(outcome: Outcome, cutoff: Option<Cutoff>) -> Self {
        Self {
            outcome,
            cutoff,
            is_stopped: false,
            difficulty_version: DIFFICULTY_VERSION,
        }
    }

    /// Makes the record of a try that has not come to its end. `earlier` is the limit that ended
    /// the try before.
    pub fn stopped(mut outcome: Outcome, earlier: Option<Cutoff>) -> Self {
        if outcome.is_internal_error() {
            return Self::new(outcome, None);
        } else if !outcome.is_decided() {
            outcome.reason = Some(Reason::Stopped);
        }
        Self {
            is_stopped: true,
            ..Self::new(outcome, earlier)
        }
    }

    /// Whether another search under these limits could add anything.
    #[inline]
    pub fn could_get_further(&self, limits: Limits, memory: usize) -> bool {
        match self.cutoff {
            _ if self.is_stopped => true,
            Some(cutoff) => cutoff.is_lifted(limits, memory),
            None => !self.outcome.is_decided(),
        }
    }

    /// Whether it has a solution, and was rated by another version than this program's.
    #[inline]
    pub fn needs_rating(&self) -> bool {
        let has_moves = self
            .outcome
            .solution()
            .is_some_and(|solution| solution.moves() > 0);
        has_moves && self.difficulty_version != DIFFICULTY_VERSION
    }

    pub(super) fn differs_only_in_time(mut self, other: &Self) -> bool {
        self.outcome.elapsed = other.outcome.elapsed;
        self == *other
    }

    /// Joins two records of one key as [`Outcome::combined`] does. The one with the newer score
    /// comes first.
    pub(super) fn combined(self, other: Self, rules: &Rules) -> Self {
        if other.difficulty_version > self.difficulty_version && !self.outcome.is_internal_error() {
            return other.combined(self, rules);
        }
        let mut theirs = other.outcome.clone();
        if other.difficulty_version != self.difficulty_version {
            theirs.rating = None;
        }
        let outcome = self.outcome.clone().combined(theirs, rules);
        if outcome.is_internal_error() {
            Self {
                outcome,
                cutoff: None,
                is_stopped: false,
                ..self
            }
        } else if self.outcome.is_decided() {
            self
        } else if other.outcome.is_decided() {
            other
        } else {
            Self { outcome, ..self }
        }
    }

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
                into.number(outcome.stats.first_bound.into());
                into.number(outcome.stats.effort.into());
                into.number(cutoff.allowance);
                // Format 1 has a time here that nothing reads any more.
                into.number(0);
                into.number(cutoff.reason as u64);
                into.number(cutoff.revision.into());
                into.push(outcome.stats.is_cut_short.into());
                into.number(cutoff.scant_memory.unwrap_or(0));
                into.number(cutoff.tries.into());
            }
        });
    }

    /// A record that rests on one of the `withdrawn` revisions keeps only its solution.
    #[inline]
    pub(super) fn decode(record: &[u8], withdrawn: &[u32]) -> Option<Self> {
        let from = &mut Decoder(record);
        let Head {
            status,
            is_stopped,
            revisions,
            difficulty_version,
            ..
        } = Head::decode(from)?;
        let mut outcome = Outcome {
            status,
            revisions,
            reason: from.optional()?.and_then(reason_numbered),
            fingerprint: Fingerprint(from.array()?),
            lower_bound: from.number()?,
            nodes: from.number()?,
            elapsed: Duration::from_nanos(from.number()?),
            solution: match status {
                Status::Solved | Status::Feasible => Some(Solution {
                    letters: from.bytes()?.to_vec(),
                    pushes: from.optional()?,
                }),
                _ => None,
            },
            rating: decode_rating(from)?,
            stats: SearchStats::UNMEASURED,
        };
        let mut cutoff = None;
        if !from.0.is_empty() {
            cutoff = decode_cutoff(from, &mut outcome)?;
        }
        if revisions.include_any(withdrawn) {
            outcome = outcome.withdrawn();
            cutoff = None;
        }
        Some(Self {
            outcome,
            cutoff,
            is_stopped,
            difficulty_version,
        })
    }
}

fn reason_numbered(number: u32) -> Option<Reason> {
    Reason::VARIANTS.get(number as usize).copied()
}

#[inline]
fn encode_rating(rating: Option<Rating>, into: &mut Vec<u8>) {
    into.optional(rating.map(|rating| rating.score.0.into()));
    if let Some(Rating { measures, .. }) = rating {
        into.optional(measures.detour);
        into.optional(measures.effort);
        into.optional(measures.box_changes);
        into.optional(measures.walking);
        into.optional(measures.optimal_solutions);
        into.optional(measures.losing_percent);
    }
}

#[inline]
fn decode_rating(from: &mut Decoder) -> Option<Option<Rating>> {
    let Some(score) = from.optional()? else {
        return Some(None);
    };
    let measures = Measures {
        detour: from.optional()?,
        effort: from.optional()?,
        box_changes: from.optional()?,
        walking: from.optional()?,
        optimal_solutions: from.optional()?,
        losing_percent: from.optional()?,
    };
    Some(Some(Rating {
        score: Score(score as u16),
        measures,
    }))
}

/// Also fills in the outcome's figures of the search.
fn decode_cutoff(from: &mut Decoder, outcome: &mut Outcome) -> Option<Option<Cutoff>> {
    outcome.stats.first_bound = from.number()?;
    outcome.stats.effort = from.number()?;
    let allowance = from.number()?;
    let _unused: u64 = from.number()?;
    let mut cutoff = Cutoff {
        allowance,
        scant_memory: None,
        reason: outcome.reason.unwrap_or(Reason::NotTried),
        revision: 1,
        tries: 0,
    };
    // Format 1 ends here.
    if !from.0.is_empty() {
        cutoff.reason = reason_numbered(from.number()?)?;
        cutoff.revision = from.number()?;
        outcome.stats.is_cut_short = from.byte()? != 0;
        cutoff.scant_memory = Some(from.number()?).filter(|&bytes| bytes > 0);
        cutoff.tries = from.number()?;
    }
    let is_limit = matches!(
        cutoff.reason,
        Reason::TimeLimit | Reason::NodeLimit | Reason::MemoryLimit
    );
    Some(is_limit.then_some(cutoff))
}
