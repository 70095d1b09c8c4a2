//! Looks up every level of a listing in the journal, when a run is opened.

use anyhow::Result;
use rayon::iter::{ParallelBridge, ParallelIterator};

use super::evidence::has_several_objectives;
use super::index::{FoundResult, JournalIndex};
use super::{Chunk, Origin, Run, SavedResult};

/// The counts from looking up a group of levels in the journal, and those of their results that had
/// to be combined from several records.
#[derive(Default)]
pub(super) struct LookupTotals {
    /// The number of valid levels without a result.
    pub untried: u64,
    /// The number of different boards that have a result.
    pub tried_boards: usize,
    /// Whether any of the levels is of a game with more than one objective.
    pub has_several_objectives: bool,
    /// The results that several records make up together, each with its level's index in the
    /// listing.
    pub joined: Vec<(usize, SavedResult)>,
}

impl LookupTotals {
    fn add(mut self, other: Self) -> Self {
        self.untried += other.untried;
        self.tried_boards += other.tried_boards;
        self.has_several_objectives |= other.has_several_objectives;
        self.joined.extend(other.joined);
        self
    }
}

/// Looks up each valid level of `run` in the journal's `index`, in parallel, and stores the offset
/// of its record in `run.results`. Returns the counts of the lookup, together with the results that
/// had to be combined from several records and so have no offset.
pub(super) fn look_up_levels(run: &Run, index: &JournalIndex) -> Result<LookupTotals> {
    let mut chunks = run.chunks()?;
    std::iter::from_fn(|| chunks.next().transpose())
        .par_bridge()
        .map(|chunk| look_up_chunk(run, &chunk?, index))
        .try_reduce(LookupTotals::default, |a, b| Ok(a.add(b)))
}

fn look_up_chunk(run: &Run, chunk: &Chunk, index: &JournalIndex) -> Result<LookupTotals> {
    let mut reader = run.reader()?;
    let mut totals = LookupTotals::default();
    for place in 0..chunk.len() {
        let level = chunk.level(place);
        if level.fault.is_some() {
            continue;
        }
        let ordinal = chunk.first + place;
        let is_first = run.copies.first_of(ordinal) == ordinal;
        let found = index.find_own(&level, ordinal, &run.rules_of(&level), &mut reader)?;
        totals.has_several_objectives |= has_several_objectives(level.game);
        totals.tried_boards += usize::from(is_first && found.is_some());
        match found {
            Some(FoundResult::Record(offset)) => {
                run.results.set(ordinal, offset.get(), Origin::EarlierRun);
            }
            Some(FoundResult::Joined(saved)) if is_first => totals.joined.push((ordinal, *saved)),
            Some(FoundResult::Joined(_)) => {}
            None => totals.untried += 1,
        }
    }
    Ok(totals)
}
