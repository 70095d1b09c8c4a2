//! Chooses the search for a curling board, and the next one when that search can go no further.

use super::backtracking::Backtracking;
use super::best_first::BestFirst;
use super::deepening::{self, ResumePoint};
use super::rink::Rink;
use super::{Blocks, CurlingRules};
use crate::grid::Board;
use crate::search::{Meter, Obstacle, Stop, Verdict};

/// A curling board to search, with its rules and a proven lower bound on the throws.
#[derive(Clone, Copy)]
pub(super) struct CurlingTask<'a> {
    pub board: &'a Board,
    pub rules: CurlingRules,
    /// A proven lower bound on the throws of any solution.
    pub lower_bound: u32,
}

/// A curling search that a limit has stopped, and that can be resumed.
pub struct PausedCurling(CurlingStage);

/// Which of the curling searches is in progress, with its state.
enum CurlingStage {
    /// Iterative deepening over bit masks, for small boards under the contest's rules.
    Deepening(ResumePoint),
    /// A*, for every other board and for very long solutions.
    BestFirst(Rink, BestFirst),
    /// Iterative deepening on any board, used after A* has reached the memory limit.
    Backtracking(Rink, Backtracking),
}

impl PausedCurling {
    /// Returns true if the search resumes by backtracking, which the memory limit cannot stop.
    pub fn needs_no_memory(&self) -> bool {
        matches!(self.0, CurlingStage::Backtracking(..))
    }
}

/// The verdict of one of the curling searches, and the search to resume if a limit stopped it. The
/// second value is `None` if there is nothing to resume.
type StageResult = (Verdict, Option<CurlingStage>);

/// Searches a curling board for the fewest throws.
///
/// If `paused` holds a search, that search resumes. A search that a limit stops is stored there.
pub(super) fn search(
    task: CurlingTask,
    paused: &mut Option<Box<PausedCurling>>,
    meter: &mut Meter,
) -> Verdict {
    let (verdict, stage) = match paused.take().map(|paused| paused.0) {
        None if deepening::applies(task.board, task.rules) => {
            deepen(task, ResumePoint::at_depth(task.lower_bound), meter)
        }
        None => begin_best_first(task, meter),
        Some(CurlingStage::Deepening(resume_point)) => deepen(task, resume_point, meter),
        Some(CurlingStage::BestFirst(rink, search)) => best_first(rink, search, meter),
        Some(CurlingStage::Backtracking(mut rink, mut search)) => {
            meter.note_memory_shortage();
            let verdict = search.run(&mut rink, meter);
            (verdict, Some(CurlingStage::Backtracking(rink, search)))
        }
    };
    if matches!(verdict, Verdict::Open { .. }) {
        *paused = stage.map(PausedCurling).map(Box::new);
    }
    verdict
}

/// Runs iterative deepening from `resume_point`, and switches to A* if its maximum depth is not
/// enough.
#[inline]
fn deepen(task: CurlingTask, mut resume_point: ResumePoint, meter: &mut Meter) -> StageResult {
    if let Some(verdict) = deepening::search(task, &mut resume_point, meter) {
        return (verdict, Some(CurlingStage::Deepening(resume_point)));
    }
    let lower_bound = task.lower_bound.max(deepening::MAX_DEPTH + 1);
    begin_best_first(
        CurlingTask {
            lower_bound,
            ..task
        },
        meter,
    )
}

/// Computes the board's lower bounds, and starts A* on it.
fn begin_best_first(task: CurlingTask, meter: &mut Meter) -> StageResult {
    match Rink::new(task.board, task.rules, meter) {
        Ok(Some(rink)) => {
            let search = BestFirst::new(&rink, task.lower_bound);
            best_first(rink, search, meter)
        }
        Ok(None) => (Verdict::Impossible(Obstacle::NoRoute), None),
        Err(stop) => (Verdict::stopped(stop, task.lower_bound), None),
    }
}

/// Runs or resumes A*, and returns its verdict and the search to resume. If memory runs out, A* is
/// dropped. The search to resume is then backtracking if the rules let blocks break, and otherwise
/// `None`.
fn best_first(rink: Rink, mut search: BestFirst, meter: &mut Meter) -> StageResult {
    let found = search.run(&rink, meter);
    let lower_bound = search.lower_bound;
    match found {
        Ok(verdict) => (verdict, None),
        // With fixed blocks, backtracking would repeat the same few positions in nearly every line
        // of throws, so it is no fallback.
        Err(Stop::Memory) => {
            search.release(meter);
            let next = (rink.rules.blocks == Blocks::Break)
                .then(|| CurlingStage::Backtracking(rink, Backtracking::new(lower_bound)));
            (Verdict::stopped(Stop::Memory, lower_bound), next)
        }
        Err(stop) => (
            Verdict::stopped(stop, lower_bound),
            Some(CurlingStage::BestFirst(rink, search)),
        ),
    }
}
