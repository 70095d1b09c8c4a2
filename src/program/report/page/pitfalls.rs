//! Finds where the naive player may go wrong along the solutions that the page can play.
//!
//! The searches count nodes, so the same run always gets the same page. A game's levels share one
//! allowance, which keeps a report quick however many and however hard they are.

use std::cmp::Reverse;

use puzzlemill_core::game::{Game, Puzzle, Rules};
use puzzlemill_core::model::{LosingMove, Pitfall, Pitfalls, Rating, Score, Solution};
use puzzlemill_core::search::{Limits, MemoryPool, Meter};
use rayon::prelude::*;
use strum::{EnumCount, VariantArray};

use super::row::{encoded, playable_solution};
use super::selection::{FIRST_LEVELS, TOP_LEVELS};
use crate::program::report::Record;
use crate::program::report::tally::TopList;
use crate::program::store::Run;

/// The nodes that every level gets.
const MIN_NODES: u64 = 32;
/// The nodes that are shared evenly among a game's levels, so that a small run is searched more
/// deeply.
const SHARED_NODES: u64 = 100_000;
/// The points of difficulty that double the nodes which a level gets for its score.
const POINTS_PER_DOUBLING: u16 = 6;
/// The most nodes that a level gets for its score.
const MAX_NODES_FOR_SCORE: u64 = 8_192;
/// A level in which nothing was found, though some choices are undecided, is searched again with
/// this many times the nodes.
const SECOND_TRY_FACTOR: u64 = 3;
/// How many levels are searched side by side before their game's allowance is checked again.
const BATCH_LEVELS: usize = 32;
/// The most bytes of boards and solutions that are kept of a game's first levels.
const MAX_KEPT_BYTES: usize = 8 << 20;
/// The memory limit of one level's searches, in bytes.
const MEMORY_BYTES: u64 = 16 << 20;

/// The work that the levels of one game may take.
struct Allowance {
    /// The nodes after which no further level is begun.
    nodes: u64,
    /// A level gets this many times its nodes, in a game whose nodes are quicker.
    factor: u64,
}

impl Allowance {
    fn of(game: Game) -> Self {
        match game {
            // This takes about a tenth of a second, as long as rating 2,000 levels does.
            Game::Curling => Self {
                nodes: 2_500_000,
                factor: 32,
            },
            // This takes about a second.
            Game::Push => Self {
                nodes: 1_000_000,
                factor: 1,
            },
        }
    }
}

/// A rated level with a solution that the page can play.
struct PlayableLevel {
    /// The level's index among all levels of the run, from 0.
    index: usize,
    puzzle: Puzzle,
    rules: Rules,
    solution: Solution,
    score: Score,
}

impl PlayableLevel {
    /// Returns the level's pitfalls, and the nodes that finding them took.
    fn search(&self, shared_nodes: u64) -> (Pitfalls, u64) {
        let for_its_score = 1 << (self.score.0 / 10 / POINTS_PER_DOUBLING);
        let nodes = MIN_NODES + shared_nodes + MAX_NODES_FOR_SCORE.min(for_its_score);
        let nodes = nodes * Allowance::of(self.puzzle.game).factor;
        let (pitfalls, spent) = self.search_within(nodes);
        if pitfalls.is_complete || !pitfalls.found.is_empty() {
            return (pitfalls, spent);
        }
        let (pitfalls, spent_again) = self.search_within(nodes * SECOND_TRY_FACTOR);
        (pitfalls, spent + spent_again)
    }

    fn search_within(&self, nodes: u64) -> (Pitfalls, u64) {
        let limits = Limits {
            time: None,
            nodes: Some(nodes),
        };
        let pool = MemoryPool::new(MEMORY_BYTES);
        let meter = &mut Meter::new(limits, &pool);
        let pitfalls = self.puzzle.pitfalls(&self.rules, &self.solution, meter);
        (pitfalls, meter.nodes(None))
    }
}

/// The levels of one game whose pitfalls belong on the page.
struct KeptLevels {
    hardest: TopList<PlayableLevel>,
    /// Those among the run's first levels.
    first: Vec<PlayableLevel>,
    /// The size of the boards and solutions in `first`.
    first_bytes: usize,
}

impl Default for KeptLevels {
    fn default() -> Self {
        Self {
            hardest: TopList::new(TOP_LEVELS),
            first: Vec::new(),
            first_bytes: 0,
        }
    }
}

impl KeptLevels {
    /// Returns each level once, the hardest first.
    fn by_score(&self) -> Vec<&PlayableLevel> {
        let hardest = self.hardest.items.iter().map(|(_, level)| level);
        let mut levels = Vec::from_iter(hardest.chain(&self.first));
        levels.sort_by_key(|level| (Reverse(level.score), level.index));
        levels.dedup_by_key(|level| level.index);
        levels
    }
}

/// Collects the hardest and the first of a run's rated levels, and then finds their pitfalls.
#[derive(Default)]
pub(super) struct PitfallFinder {
    kept: [KeptLevels; Game::COUNT],
}

impl PitfallFinder {
    /// Keeps a level if its pitfalls belong on the page.
    #[inline]
    pub fn add(&mut self, record: &Record, run: &Run) {
        let index = record.ordinal;
        // A score of an earlier difficulty version has no surprisal, and no naive player behind it.
        let rating = record.rating().filter(|it| it.surprisal.is_some());
        let (Some(&Rating { score, .. }), Some(solution)) = (rating, playable_solution(record))
        else {
            return;
        };
        let level = &record.level;
        let playable = || PlayableLevel {
            index,
            puzzle: level.puzzle(),
            rules: run.rules_of(level),
            solution: solution.clone(),
            score,
        };
        let kept = &mut self.kept[level.game as usize];
        kept.hardest.offer(score.0.into(), playable);
        if index < FIRST_LEVELS && kept.first_bytes < MAX_KEPT_BYTES {
            kept.first_bytes += level.width * level.height + solution.letters.len();
            kept.first.push(playable());
        }
    }

    /// Returns the JSON for each level that the allowance lasts for, which is `LevelPitfalls` in
    /// `data.d.ts`. The hardest levels of all games come first.
    pub fn find(&self) -> Vec<Vec<u8>> {
        let mut found = Vec::new();
        for (&game, kept) in Game::VARIANTS.iter().zip(&self.kept) {
            let in_order = search_in_order(game, &kept.by_score());
            found.extend(in_order.into_iter().enumerate());
        }
        found.sort_by_key(|&(rank, _)| rank);
        Vec::from_iter(found.into_iter().map(|(_, json)| json))
    }
}

/// Returns the JSON for as many of one game's `levels` as its allowance lasts for.
fn search_in_order(game: Game, levels: &[&PlayableLevel]) -> Vec<Vec<u8>> {
    let shared_nodes = SHARED_NODES / levels.len().max(1) as u64;
    let search = |level: &&PlayableLevel| {
        let (pitfalls, nodes) = level.search(shared_nodes);
        (to_json(level.index, &pitfalls), nodes)
    };
    let mut found = Vec::new();
    let mut spent = 0;
    for batch in levels.chunks(BATCH_LEVELS) {
        for (json, nodes) in Vec::from_par_iter(batch.par_iter().map(search)) {
            found.push(json);
            spent += nodes;
        }
        if spent >= Allowance::of(game).nodes {
            break;
        }
    }
    found
}

fn to_json(index: usize, pitfalls: &Pitfalls) -> Vec<u8> {
    let arrow = |losing: &LosingMove| (losing.from.index(), char::from(losing.direction.letter()));
    let pitfall = |pitfall: &Pitfall| {
        // Rounding down keeps "at least" true. The hundredth makes up for the error of a float.
        let percent = (100.0 * pitfall.chance + 0.01) as u8;
        let arrows = Vec::from_iter(pitfall.moves.iter().map(arrow));
        (pitfall.step, percent, arrows)
    };
    let found = Vec::from_iter(pitfalls.found.iter().map(pitfall));
    encoded(&(index, u8::from(pitfalls.is_complete), found))
}
