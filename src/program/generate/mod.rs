//! Generates random levels that meet a request. Candidate `n` depends only on the seed and on `n`,
//! and candidates are judged in order under a node limit. So the output is the same for every
//! thread count and machine.

use std::io::Write;
use std::ops::RangeInclusive;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, bail};
use hashbrown::HashSet;
use puzzlemill_core::game::{Puzzle, Rules, solve_guarded};
use puzzlemill_core::model::{Fingerprint, Status, admits};
use puzzlemill_core::rng::SeededRng;
use puzzlemill_core::search::{Aim, Limits, MemoryPool, Meter};
use puzzlemill_core::shapes::Shape;
use puzzlemill_formats::{Legend, Unwritable, draw};
use rayon::prelude::*;

use crate::program::terminal::counted;
use crate::program::terminal::progress::Progress;

/// The limits of the search that solves a candidate, a randomly built level, to see whether its
/// results meet the request.
const CANDIDATE_LIMITS: Limits = Limits {
    time: None,
    nodes: Some(200_000),
};
/// Generating gives up after this many units of work without finding a level to write. A unit
/// stands for about a microsecond, and is estimated from board cells and search nodes so that it is
/// the same on every machine.
const MAX_FRUITLESS_WORK: u64 = 20_000_000;
/// The fixed units of work that are charged for each candidate level that was built. A candidate
/// that could not be built is instead charged this much for each cell of the largest board that the
/// request allows.
const WORK_PER_CANDIDATE: u64 = 8;
/// The number of cells that may be scanned while pulling a candidate's boxes away from their goals,
/// before further scanning counts towards [`MAX_FRUITLESS_WORK`].
const FREE_PULL_CELLS: u64 = 1 << 20;
/// One unit of work is charged for every this many cells that are scanned beyond
/// [`FREE_PULL_CELLS`] while pulling a candidate's boxes.
const PULL_CELLS_PER_WORK_UNIT: u64 = 40;
/// Limits the size of a round, one batch of candidate levels that are built in parallel. Building a
/// round visits about this many board cells at most, but the limit always allows one candidate per
/// thread.
const CELLS_PER_ROUND: usize = 4 << 20;

/// What to generate: how many levels, their game and size, and the status, optimum and difficulty
/// that they must have when solved.
pub(crate) struct GenerationRequest {
    pub shape: Shape,
    pub count: u64,
    pub seed: u64,
    pub rules: Rules,
    /// The range in which a level's fewest pushes or throws must lie, if any.
    pub optimal: Option<RangeInclusive<u32>>,
    pub difficulty: Option<RangeInclusive<f64>>,
    pub status: Option<Status>,
    /// The alphabet of the boards, or `None` for digit grids and XSB.
    pub legend: Option<Legend>,
}

/// The result of one attempt to generate a level.
struct CandidateLevel {
    /// The level as text, or `None` if it could not be built or does not meet the request.
    text: Option<Result<String, Unwritable>>,
    /// The level's fingerprint, if it was solved. Only levels that are chosen by their results have
    /// to be distinct.
    fingerprint: Option<Fingerprint>,
    /// The units of work that the attempt cost.
    work: u64,
}

impl GenerationRequest {
    /// Returns the board as text in the request's alphabet.
    fn draw(&self, puzzle: &Puzzle) -> Result<String, Unwritable> {
        match &self.legend {
            Some(legend) => legend.draw(puzzle),
            None => draw::exact(puzzle).ok_or(Unwritable::NoBoard),
        }
    }

    /// Returns true if the output is a contest's list of digit grids, which ends in `0 0`.
    fn is_a_contest_list(&self) -> bool {
        self.legend.is_none() && !self.shape.is_walled()
    }

    /// Builds the candidate with this number, and solves it if the request filters by results.
    fn candidate(&self, number: u64, pool: &MemoryPool) -> CandidateLevel {
        let (puzzle, pulled_over) = self.shape.make(&mut SeededRng::new(self.seed, number));
        // The pulls in a small room are covered by the work that is charged for its size.
        let pulling = pulled_over.saturating_sub(FREE_PULL_CELLS) / PULL_CELLS_PER_WORK_UNIT;
        let Some(puzzle) = puzzle else {
            return CandidateLevel {
                text: None,
                fingerprint: None,
                work: pulling
                    + WORK_PER_CANDIDATE
                        * (self.shape.width.end() * self.shape.height.end()) as u64,
            };
        };
        let work = pulling
            + WORK_PER_CANDIDATE
            + puzzle.board.cells.len() as u64 / if self.shape.is_walled() { 1 } else { 10 };
        if self.optimal.is_none() && self.difficulty.is_none() && self.status.is_none() {
            return CandidateLevel {
                text: Some(self.draw(&puzzle)),
                fingerprint: None,
                work,
            };
        }
        let mut meter = Meter::new(CANDIDATE_LIMITS, pool);
        let mut outcome =
            solve_guarded(&puzzle, &self.rules, Aim::Optimum, None, &mut meter).outcome;
        let mut is_wanted = self.status.is_none_or(|status| status == outcome.status)
            && admits(&self.optimal, outcome.optimal());
        if is_wanted && self.difficulty.is_some() {
            if outcome.is_decided() {
                puzzle.rate(&self.rules, &mut outcome, pool, &AtomicBool::new(false));
            }
            is_wanted = admits(&self.difficulty, outcome.difficulty());
        }
        // A curling node is far quicker than a push node.
        let search = outcome.nodes / if self.shape.is_walled() { 2 } else { 50 };
        CandidateLevel {
            text: is_wanted.then(|| self.draw(&puzzle)),
            fingerprint: Some(outcome.fingerprint),
            work: work + search,
        }
    }
}

/// Generates the requested levels, and writes them to `out`. If it spends a fixed amount of work
/// without finding a further level, it fails after writing the levels found so far. It also fails
/// if the requested size has no room for the pieces, or if the alphabet does not suit such levels.
pub(crate) fn generate(
    request: &GenerationRequest,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<()> {
    if !request.shape.has_room() {
        bail!("boards of this size have no room for the pieces; raise --width or --height");
    }
    if let Some(legend) = &request.legend {
        let suits = legend.check_shape(&request.shape);
        suits.context("such levels may not fit the alphabet")?;
    }
    progress.begin("generating", Some(request.count));
    // A memory limit would make the levels depend on the machine. The node limit bounds memory
    // anyway.
    let pool = MemoryPool::new(u64::MAX);
    let largest_round = (CELLS_PER_ROUND / request.shape.cells_looked_at())
        .clamp(rayon::current_num_threads(), 4096) as u64;
    let mut tried = 0;
    let mut written = 0;
    let mut fruitless = 0;
    let mut seen = HashSet::new();
    while written < request.count && fruitless < MAX_FRUITLESS_WORK {
        let round = (tried / 4).max(request.count - written).min(largest_round);
        let candidates: Vec<_> = (tried..tried + round)
            .into_par_iter()
            .map(|number| request.candidate(number, &pool))
            .collect();
        let mut text = String::new();
        for candidate in candidates {
            if written == request.count || fruitless >= MAX_FRUITLESS_WORK {
                break;
            }
            tried += 1;
            fruitless += candidate.work;
            if let Some(level) = candidate.text.filter(|_| {
                candidate
                    .fingerprint
                    .is_none_or(|fingerprint| seen.insert(fingerprint))
            }) {
                written += 1;
                fruitless = 0;
                let level = level.with_context(|| format!("cannot write level {written}"))?;
                text += &match request.legend {
                    // A numbered title could pass for a row in another alphabet.
                    Some(_) => level + "\n",
                    None if request.is_a_contest_list() => level,
                    None => format!("; {written}\n{level}\n"),
                };
            }
        }
        if !text.is_empty() {
            progress.aside(|| out.write_all(text.as_bytes()).and_then(|()| out.flush()))?;
        }
        progress.update(written, || vec![counted(tried, "candidate")]);
    }
    progress.finish();
    if request.is_a_contest_list() {
        out.write_all(b"0 0\n")?;
    }
    out.flush()?;
    if written < request.count {
        bail!(
            "found {written} of {} in {}, and no more turn up; ask for fewer boxes, or widen the \
             size, the density, --optimal or --difficulty",
            counted(request.count, "level"),
            counted(tried, "candidate")
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use puzzlemill_core::game::Game;

    use super::*;

    /// Random pulls shut the player in long before half of the boxes have moved, so this room
    /// cannot be built.
    #[test]
    fn a_room_that_cannot_be_filled_is_charged_for_its_pulls() {
        let request = GenerationRequest {
            shape: Shape {
                game: Game::Push,
                width: 100..=100,
                height: 100..=100,
                density: 250_000..=250_000,
                boxes: 800..=800,
                scatters: false,
            },
            count: 1,
            seed: 1,
            rules: Rules::default(),
            optimal: None,
            difficulty: None,
            status: None,
            legend: None,
        };
        let failed = request.candidate(0, &MemoryPool::new(u64::MAX));
        let for_its_size = WORK_PER_CANDIDATE * 100 * 100;
        assert!(failed.text.is_none());
        assert!(failed.work > 2 * for_its_size, "{}", failed.work);
    }
}
