//! Generates levels that meet a request. Candidate `n` depends only on the seed and on `n`, and
//! candidates are taken in order. So the output is the same for every thread count and machine.

mod candidate;

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, bail};
use hashbrown::HashSet;
use puzzlemill_core::curling::CurlingRules;
use puzzlemill_core::design::{Order, outlined};
use puzzlemill_core::game::{Game, Puzzle};
use puzzlemill_core::model::{Fingerprint, Status};
use puzzlemill_core::search::MemoryPool;
use puzzlemill_formats::{Legend, Unwritable, draw, rules_line};
use rayon::prelude::*;

use crate::program::terminal::counted;
use crate::program::terminal::progress::Progress;

/// Generating gives up after this many units of work without finding a level to write. A unit
/// stands for about a microsecond, and is estimated from board cells and search nodes so that it is
/// the same on every machine.
const MAX_FRUITLESS_WORK: u64 = 20_000_000;
/// Designing gives up only when it has also tried this many times the candidates that a level has
/// needed so far. A few chains can use up the fixed work by bad luck.
const PATIENCE: u64 = 12;
/// A round is one batch of candidates that are made in parallel. Its random levels visit about this
/// many board cells at most.
const CELLS_PER_ROUND: usize = 4 << 20;
/// The work that each thread is expected to have in one round.
const WORK_PER_THREAD_AND_ROUND: u64 = 3_000_000;

/// What to generate.
pub(crate) struct GenerationRequest {
    pub order: Order,
    pub count: u64,
    pub seed: u64,
    pub status: Option<Status>,
    /// The alphabet of the boards, or `None` for digit grids and XSB.
    pub legend: Option<Legend>,
}

/// The result of one candidate, ready to be written.
struct DrawnCandidate {
    /// The level as text, or `None` if it could not be built or does not meet the request.
    text: Option<Result<String, Unwritable>>,
    /// What no other level may share with this one, if anything.
    fingerprint: Option<Fingerprint>,
    work: u64,
}

impl GenerationRequest {
    /// Returns true if random levels are improved until they meet the order.
    fn designs_levels(&self) -> bool {
        self.order.optimal.is_some() || self.order.difficulty.is_some()
    }

    /// Returns true if levels are chosen by their results.
    fn judges_levels(&self) -> bool {
        self.designs_levels() || self.status.is_some()
    }

    /// Returns true if the output is a contest's list of digit grids, which ends in `0 0`.
    fn is_a_contest_list(&self) -> bool {
        self.legend.is_none() && !self.order.shape.is_walled()
    }

    /// Returns the line that states the rules by which curling levels were judged, unless those are
    /// the contest's and a reader would take them so.
    fn rules_line(&self) -> Option<String> {
        let rules = self.order.rules.curling;
        let of_the_legend = self.legend.as_ref().map(Legend::rules).unwrap_or_default();
        let is_usual = rules == CurlingRules::default() && rules == of_the_legend.completed();
        let matters = self.order.shape.game == Game::Curling && self.judges_levels();
        (matters && !is_usual).then(|| rules_line(rules))
    }

    /// Returns the board as text in the request's alphabet.
    fn draw(&self, mut puzzle: Puzzle) -> Result<String, Unwritable> {
        if let Some(legend) = &self.legend {
            return legend.draw(&puzzle);
        } else if self.designs_levels() && self.order.shape.is_walled() {
            puzzle.board = outlined(&puzzle.board);
        }
        draw::exact(&puzzle).ok_or(Unwritable::NoBoard)
    }

    /// Returns what must differ between levels: the rooms of designed levels with several boxes,
    /// and the puzzles of others that are chosen by their results.
    fn identity(&self, puzzle: &Puzzle) -> Option<Fingerprint> {
        if self.designs_levels() && self.order.shape.is_walled() {
            puzzle.room()
        } else {
            self.judges_levels().then(|| puzzle.fingerprint())
        }
    }

    fn drawn_candidate(&self, number: u64, pool: &MemoryPool) -> DrawnCandidate {
        let candidate = self.candidate(number, pool);
        DrawnCandidate {
            fingerprint: candidate.puzzle.as_ref().and_then(|it| self.identity(it)),
            text: candidate.puzzle.map(|puzzle| self.draw(puzzle)),
            work: candidate.work,
        }
    }
}

/// How far generating has got.
#[derive(Default)]
struct Tally {
    tried: u64,
    written: u64,
    work: u64,
    /// The work since the last level was written.
    fruitless_work: u64,
    /// The number of candidates up to the last that was written.
    tried_until_the_last: u64,
    fingerprints: HashSet<Fingerprint>,
}

impl Tally {
    fn is_over(&self, request: &GenerationRequest) -> bool {
        let tries_per_level = (self.tried_until_the_last / self.written.max(1)).max(1);
        let is_beyond_bad_luck = !request.designs_levels()
            || self.tried - self.tried_until_the_last >= PATIENCE * tries_per_level;
        self.written == request.count
            || self.fruitless_work >= MAX_FRUITLESS_WORK && is_beyond_bad_luck
    }

    /// Returns how many candidates the next round should have. That never changes the output.
    fn next_round(&self, request: &GenerationRequest) -> u64 {
        let threads = rayon::current_num_threads() as u64;
        let likely_needed = match self.written {
            0 => self.tried,
            written => (request.count - written).saturating_mul(self.tried) / written,
        };
        let affordable = threads * WORK_PER_THREAD_AND_ROUND * self.tried / self.work.max(1);
        let fitting = (CELLS_PER_ROUND / request.order.shape.cells_looked_at()).min(4096) as u64;
        // The first candidates may have been far cheaper than most.
        let foreseeable = 2 * self.tried;
        (likely_needed.min(affordable).min(fitting).min(foreseeable)).max(threads)
    }

    /// Counts a candidate, and returns its text if it is a new level.
    fn take(&mut self, candidate: DrawnCandidate) -> Option<Result<String, Unwritable>> {
        self.tried += 1;
        self.work += candidate.work;
        self.fruitless_work += candidate.work;
        let text = candidate.text?;
        if (candidate.fingerprint).is_some_and(|it| !self.fingerprints.insert(it)) {
            return None;
        }
        self.written += 1;
        self.fruitless_work = 0;
        self.tried_until_the_last = self.tried;
        Some(text)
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
    if !request.order.shape.has_room() {
        bail!("boards of this size have no room for the pieces; raise --width or --height");
    }
    if let Some(legend) = &request.legend {
        let suits = legend.check_shape(&request.order.shape);
        suits.context("such levels may not fit the alphabet")?;
    }
    out.write_all(request.rules_line().unwrap_or_default().as_bytes())?;
    progress.begin("generating", Some(request.count));
    // A memory limit would make the levels depend on the machine. The node limit bounds memory
    // anyway.
    let pool = MemoryPool::new(u64::MAX);
    let mut tally = Tally::default();
    while !tally.is_over(request) {
        let candidates = make_round(request, &tally, &pool, progress);
        let mut text = String::new();
        for candidate in candidates {
            if tally.is_over(request) {
                break;
            }
            let Some(level) = tally.take(candidate) else {
                continue;
            };
            let number = tally.written;
            let level = level.with_context(|| format!("cannot write level {number}"))?;
            text += &match request.legend {
                // A numbered title could pass for a row in another alphabet.
                Some(_) => level + "\n",
                None if request.is_a_contest_list() => level,
                None => format!("; {number}\n{level}\n"),
            };
        }
        if !text.is_empty() {
            progress.aside(|| out.write_all(text.as_bytes()).and_then(|()| out.flush()))?;
        }
        progress.update(tally.written, || vec![counted(tally.tried, "candidate")]);
    }
    progress.finish();
    if request.is_a_contest_list() {
        out.write_all(b"0 0\n")?;
    }
    out.flush()?;
    if tally.written < request.count {
        let has_boxes = request.order.shape.is_walled();
        let advice = if has_boxes {
            "ask for fewer boxes, or "
        } else {
            ""
        };
        bail!(
            "found {} of {} in {}, and no more turn up; {advice}widen the size, the density, \
             --optimal or --difficulty",
            tally.written,
            counted(request.count, "level"),
            counted(tally.tried, "candidate")
        );
    }
    Ok(())
}

/// Makes the next candidates in parallel. Slow ones show their progress as they end.
fn make_round(
    request: &GenerationRequest,
    tally: &Tally,
    pool: &MemoryPool,
    progress: &Progress,
) -> Vec<DrawnCandidate> {
    /// The work from which a candidate is slow.
    const NOTABLE_WORK: u64 = 10_000;
    let found = AtomicU64::new(tally.written);
    let tried = AtomicU64::new(tally.tried);
    let make = |index: usize| {
        let candidate = request.drawn_candidate(tally.tried + index as u64, pool);
        if candidate.work >= NOTABLE_WORK {
            let is_found = u64::from(candidate.text.is_some());
            let found = found.fetch_add(is_found, Ordering::Relaxed) + is_found;
            let tried = tried.fetch_add(1, Ordering::Relaxed) + 1;
            progress.update(found.min(request.count), || {
                vec![counted(tried, "candidate")]
            });
        }
        candidate
    };
    // Chains differ widely in their work, so each is a task of its own.
    let task_size = if request.designs_levels() {
        1
    } else {
        usize::MAX
    };
    let indices = (0..tally.next_round(request) as usize).into_par_iter();
    indices.with_max_len(task_size).map(make).collect()
}
