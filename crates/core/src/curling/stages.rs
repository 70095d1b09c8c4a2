//! Which search a board gets, and which comes next when that one can go no further.

use super::backtracking::Backtracking;
use super::best_first::BestFirst;
use super::deepening::{self, Bookmark};
use super::rink::Rink;
use super::{Blocks, Rules};
use crate::grid::Board;
use crate::search::{Meter, Obstacle, SearchStats, Stop, Verdict};

#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub board: &'a Board,
    pub rules: Rules,
    /// Whether to go on past the first optimal solution.
    pub count_solutions: bool,
    /// No solution has fewer throws.
    pub proven: u32,
}

/// A search that a limit has ended, and that can go on.
pub struct Paused(Stage);

enum Stage {
    Deepening(Bookmark),
    BestFirst(Rink, BestFirst),
    /// A* has met the memory limit.
    Backtracking(Rink, Backtracking),
}

impl Paused {
    pub fn needs_no_memory(&self) -> bool {
        matches!(self.0, Stage::Backtracking(..))
    }
}

/// A verdict, and after a limit the search that could go on.
type Reached = (Verdict, Option<Stage>);

pub(super) fn search(
    task: Task,
    paused: &mut Option<Box<Paused>>,
    meter: &mut Meter,
) -> (Verdict, SearchStats) {
    let mut stats = SearchStats::default();
    let (verdict, stage) = match paused.take().map(|paused| paused.0) {
        None if deepening::applies(task.board, task.rules) => {
            deepen(task, Bookmark::at_depth(task.proven), &mut stats, meter)
        }
        None => begin_best_first(task, &mut stats, meter),
        Some(Stage::Deepening(bookmark)) => deepen(task, bookmark, &mut stats, meter),
        Some(Stage::BestFirst(rink, search)) => best_first(task, rink, search, &mut stats, meter),
        Some(Stage::Backtracking(mut rink, mut search)) => {
            meter.note_making_do();
            stats.first_bound = rink.bound(rink.start);
            let verdict = search.run(&mut rink, task.count_solutions, &mut stats, meter);
            (verdict, Some(Stage::Backtracking(rink, search)))
        }
    };
    stats.is_cut_short = match verdict {
        Verdict::Optimal(_) => stats.optimal_solutions.is_none(),
        Verdict::Impossible(_) | Verdict::Contradicted(_) => false,
        Verdict::Open { .. } => {
            *paused = stage.map(Paused).map(Box::new);
            true
        }
    };
    (verdict, stats)
}

#[inline]
fn deepen(
    task: Task,
    mut bookmark: Bookmark,
    stats: &mut SearchStats,
    meter: &mut Meter,
) -> Reached {
    if let Some(verdict) = deepening::search(task, &mut bookmark, stats, meter) {
        return (verdict, Some(Stage::Deepening(bookmark)));
    }
    let proven = task.proven.max(deepening::MAX_DEPTH + 1);
    begin_best_first(Task { proven, ..task }, stats, meter)
}

fn begin_best_first(task: Task, stats: &mut SearchStats, meter: &mut Meter) -> Reached {
    match Rink::new(task.board, task.rules, meter) {
        Ok(Some(rink)) => {
            let search = BestFirst::new(&rink, false, task.proven);
            best_first(task, rink, search, stats, meter)
        }
        Ok(None) => (Verdict::Impossible(Obstacle::NoRoute), None),
        Err(stop) => (Verdict::stopped(stop, task.proven), None),
    }
}

fn best_first(
    task: Task,
    rink: Rink,
    mut search: BestFirst,
    stats: &mut SearchStats,
    meter: &mut Meter,
) -> Reached {
    stats.first_bound = rink.bound(rink.start);
    let found = search.run(&rink, stats, meter);
    let proven = search.proven;
    match found {
        // Counting has to take the positions in a slower order. So it comes second, and a limit
        // that falls during it costs no answer.
        Ok(Verdict::Optimal(throws)) if task.count_solutions => {
            meter.publish_solution(throws.iter().copied(), *stats);
            search.release(meter);
            let counted = BestFirst::new(&rink, true, proven).run(&rink, stats, meter);
            (counted.unwrap_or(Verdict::Optimal(throws)), None)
        }
        Ok(verdict) => (verdict, None),
        // With fixed blocks nearly every line of throws is one that backtracking has had before.
        Err(Stop::Memory) => {
            search.release(meter);
            let next = (task.rules.blocks == Blocks::Break)
                .then(|| Stage::Backtracking(rink, Backtracking::new(proven)));
            (Verdict::stopped(Stop::Memory, proven), next)
        }
        Err(stop) => (
            Verdict::stopped(stop, proven),
            Some(Stage::BestFirst(rink, search)),
        ),
    }
}
