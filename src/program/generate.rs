//! Random levels, to order. Candidate `n` depends on the seed and `n` alone, and candidates are
//! judged in order under a limit in nodes, so neither the thread count nor the machine changes a
//! byte.

use std::io::Write;
use std::ops::RangeInclusive;

use anyhow::{Result, bail};
use hashbrown::HashSet;
use puzzlemill_core::game::{Rules, solve_guarded};
use puzzlemill_core::model::{Fingerprint, Status, admits};
use puzzlemill_core::rng::SeededRng;
use puzzlemill_core::search::{Aim, Limits, MemoryPool, Meter};
use puzzlemill_core::shapes::Shape;
use puzzlemill_formats::draw;
use rayon::prelude::*;

use crate::program::terminal::counted;
use crate::program::terminal::progress::Progress;

const CANDIDATE_LIMITS: Limits = Limits {
    time: None,
    nodes: Some(200_000),
};
/// Generating gives up after this much work without a new level. A unit is about a microsecond: a
/// node, or ten cells.
const PATIENCE: u64 = 20_000_000;
const WORK_A_CANDIDATE: u64 = 8;
const FREE_PULL_CELLS: u64 = 1 << 20;
const PULL_CELLS_A_UNIT: u64 = 40;
const ROUND_CELLS: usize = 4 << 20;

pub(crate) struct Order {
    pub shape: Shape,
    pub count: u64,
    pub seed: u64,
    pub rules: Rules,
    pub optimal: Option<RangeInclusive<u32>>,
    pub difficulty: Option<RangeInclusive<f64>>,
    pub status: Option<Status>,
}

struct Candidate {
    /// The level as text, if it is wanted.
    text: Option<String>,
    /// Only levels that are chosen by their results have to be distinct.
    fingerprint: Option<Fingerprint>,
    work: u64,
}

impl Order {
    fn candidate(&self, number: u64, pool: &MemoryPool) -> Candidate {
        let (puzzle, pulled_over) = self.shape.make(&mut SeededRng::new(self.seed, number));
        // Small rooms are paid for by their size.
        let pulling = pulled_over.saturating_sub(FREE_PULL_CELLS) / PULL_CELLS_A_UNIT;
        let Some(puzzle) = puzzle else {
            return Candidate {
                text: None,
                fingerprint: None,
                work: pulling
                    + WORK_A_CANDIDATE * (self.shape.width.end() * self.shape.height.end()) as u64,
            };
        };
        let work = pulling
            + WORK_A_CANDIDATE
            + puzzle.board.cells.len() as u64 / if self.shape.is_walled() { 1 } else { 10 };
        if self.optimal.is_none() && self.difficulty.is_none() && self.status.is_none() {
            return Candidate {
                text: draw::exact(&puzzle),
                fingerprint: None,
                work,
            };
        }
        let mut meter = Meter::new(CANDIDATE_LIMITS, pool);
        let outcome = solve_guarded(&puzzle, &self.rules, Aim::Optimum, None, &mut meter).outcome;
        let is_wanted = self.status.is_none_or(|status| status == outcome.status)
            && admits(&self.optimal, outcome.optimal())
            && admits(
                &self.difficulty,
                outcome.difficulty().filter(|_| outcome.is_decided()),
            );
        // A curling node is far quicker than a push node.
        let search = outcome.nodes / if self.shape.is_walled() { 2 } else { 50 };
        Candidate {
            text: is_wanted.then(|| draw::exact(&puzzle)).flatten(),
            fingerprint: Some(outcome.fingerprint),
            work: work + search,
        }
    }
}

pub(crate) fn generate(order: &Order, out: &mut dyn Write, progress: &Progress) -> Result<()> {
    if !order.shape.has_room() {
        bail!("boards of this size have no room for the pieces; raise --width or --height");
    }
    progress.begin("generating", Some(order.count));
    // A memory limit would make the levels depend on the machine. The node limit bounds memory
    // anyway.
    let pool = MemoryPool::new(u64::MAX);
    let largest_round = (ROUND_CELLS / order.shape.cells_looked_at())
        .clamp(rayon::current_num_threads(), 4096) as u64;
    let mut tried = 0;
    let mut written = 0;
    let mut fruitless = 0;
    let mut seen = HashSet::new();
    while written < order.count && fruitless < PATIENCE {
        let round = (tried / 4).max(order.count - written).min(largest_round);
        let candidates: Vec<_> = (tried..tried + round)
            .into_par_iter()
            .map(|number| order.candidate(number, &pool))
            .collect();
        let mut text = String::new();
        for candidate in candidates {
            if written == order.count || fruitless >= PATIENCE {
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
                text += &if order.shape.is_walled() {
                    format!("; {written}\n{level}\n")
                } else {
                    level
                };
            }
        }
        if !text.is_empty() {
            progress.aside(|| out.write_all(text.as_bytes()).and_then(|()| out.flush()))?;
        }
        progress.update(written, || vec![counted(tried, "candidate")]);
    }
    progress.finish();
    out.write_all(if order.shape.is_walled() {
        b""
    } else {
        b"0 0\n"
    })?;
    out.flush()?;
    if written < order.count {
        bail!(
            "found {written} of {} in {}, and no more turn up; ask for fewer boxes, or widen the \
             size, the density, --optimal or --difficulty",
            counted(order.count, "level"),
            counted(tried, "candidate")
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use puzzlemill_core::game::Game;

    use super::*;

    /// Pulling at random shuts the player in long before half of the boxes have moved.
    #[test]
    fn rooms_that_cannot_be_filled_use_up_the_patience() {
        let order = Order {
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
        };
        let failed = order.candidate(0, &MemoryPool::new(u64::MAX));
        let for_its_size = WORK_A_CANDIDATE * 100 * 100;
        assert!(failed.text.is_none());
        assert!(failed.work > 2 * for_its_size, "{}", failed.work);
    }
}
