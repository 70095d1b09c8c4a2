//! The game of push (Sokoban), in which the player must move every box onto a goal.

mod canonical;
mod distances;
mod farthest_start;
mod floor;
mod goal_table;
mod multi;
mod one_box;
mod one_word;
mod paused;
mod rules;
mod sides;
#[cfg(test)]
mod tests;
pub mod textbook;
mod tuning;
mod walker;

pub(crate) use canonical::room_fingerprint;
pub use farthest_start::{StartLimits, farthest_start};
pub(crate) use goal_table::GoalTable;
pub use multi::{BoundEvidence, Culprits, PenalizedGroup, bound_evidence, culprits};
pub(crate) use multi::{pitfalls, rate};
pub(crate) use paused::PausedPush;
pub use rules::Objective;
pub use rules::{Border, MAX_BOXES, PushPlay, replay, validate};

use self::canonical::Canonical;
use self::floor::Floor;
use self::paused::PausedPushSearch;
use crate::grid::{Board, Cell, Direction, tile};
use crate::model::{Fingerprint, Reason};
use crate::search::{Aim, Meter, Obstacle, PriorKnowledge, SearchResult, Verdict};

/// Returns the hash of the board's canonical form, which is the same for all of its rotations and
/// reflections.
pub(crate) fn fingerprint(board: &Board) -> Fingerprint {
    Canonical::new(board).fingerprint()
}

/// Rewrites moves on the canonical form of `board` as moves on `board` itself.
pub(crate) fn turn_back(board: &Board, moves: &mut [Direction]) {
    Canonical::new(board).oriented.turn_back(moves);
}

/// Returns the number of boxes on a valid board, not counting those that stand on a goal where
/// walls keep the player from them.
pub(crate) fn boxes_in_play(board: &Board) -> usize {
    if board.cells.contains(&(tile::PIECE | tile::GOAL)) {
        Canonical::new(board).oriented.board.count(tile::PIECE)
    } else {
        board.count(tile::PIECE)
    }
}

/// Returns an empty goal of a valid board that walls keep the player from, or `None` if there is
/// none.
pub fn sealed_goal(board: &Board) -> Option<Cell> {
    let floor = Floor::<Box<[u64]>>::of_board(board);
    let area = floor.flood(board.find(tile::PLAYER)?, &floor.cells);
    (floor.cells_with(board, tile::GOAL) - floor.cells_with(board, tile::PIECE) - area).first()
}

/// Returns a valid board with its player moved to the first cell, in reading order, that the player
/// can walk to.
pub(crate) fn with_player_on_first_cell(board: &Board) -> Board {
    let floor = Floor::<Box<[u64]>>::of_board(board);
    let player = board.find(tile::PLAYER).expect("the board is valid");
    let reach = floor.flood(
        player,
        &(&floor.cells - floor.cells_with(board, tile::PIECE)),
    );
    let mut moved = board.clone();
    moved.cells[player] ^= tile::PLAYER;
    moved.cells[reach.first().unwrap_or(player)] ^= tile::PLAYER;
    moved
}

/// Searches a valid board for a solution. It works on the board's canonical form, so that a
/// rotation, a reflection or cells outside the playing area do not change the work. The moves that
/// it returns are for `board` itself. `known` holds the solution and the lower bound from earlier
/// attempts at the level.
///
/// If `paused` holds a search, that search continues. If a limit ends the search, it is left in
/// `paused`.
pub(crate) fn solve(
    board: &Board,
    objective: Objective,
    aim: Aim,
    mut known: PriorKnowledge,
    paused: &mut Option<PausedPush>,
    meter: &mut Meter,
) -> SearchResult {
    let canonical = Canonical::new(board);
    let form = &canonical.oriented.board;
    let player = canonical.oriented.marked;
    let mut verdict = if canonical.has_strays {
        Verdict::Impossible(Obstacle::SealedBox)
    } else if canonical.starts_solved {
        Verdict::Optimal(Vec::new())
    } else if canonical.boxes > 1 {
        if let Some(moves) = &mut known.solution {
            canonical.oriented.turn(moves);
        }
        let task = multi::EngineTask {
            board: form,
            player,
            objective,
            known,
            schedule: tuning::SCHEDULE,
        };
        solve_several_boxes(task, aim, paused, meter)
    } else {
        solve_one_box(form, player, objective, paused, meter)
    };
    if let Some(moves) = verdict.moves_mut() {
        canonical.oriented.turn_back(moves);
    }
    SearchResult {
        verdict,
        fingerprint: canonical.fingerprint(),
    }
}

/// Runs the engine for a level with several boxes: the one in `paused`, or else a new one for
/// `task`. An engine that a limit stops is left in `paused`.
#[inline]
fn solve_several_boxes(
    task: multi::EngineTask,
    aim: Aim,
    paused: &mut Option<PausedPush>,
    meter: &mut Meter,
) -> Verdict {
    let started = match paused.take() {
        Some(PausedPush(PausedPushSearch::SeveralBoxes(engine))) => Ok(Some(engine)),
        _ => multi::start(task, meter),
    };
    match started {
        Ok(Some(mut engine)) => {
            let verdict = engine.run(aim, meter);
            if matches!(verdict, Verdict::Open { .. }) {
                *paused = Some(PausedPush(PausedPushSearch::SeveralBoxes(engine)));
            }
            verdict
        }
        Ok(None) => Verdict::Impossible(Obstacle::DeadBox),
        Err(stop) => Verdict::stopped(stop, 0),
    }
}

/// Searches a level with a single box, and continues the search in `paused` if there is one. If a
/// limit other than memory stops a search for the fewest moves, that search is left in `paused`.
fn solve_one_box(
    board: &Board,
    player: Cell,
    objective: Objective,
    paused: &mut Option<PausedPush>,
    meter: &mut Meter,
) -> Verdict {
    if objective == Objective::Pushes && one_word::fits(board) {
        return one_word::search(board, player, meter);
    }
    let mut unspent = meter.fork();
    let mut walks = match paused.take() {
        Some(PausedPush(PausedPushSearch::OneBox(walks))) => Some(walks),
        _ => None,
    };
    let mut verdict = one_box::search(board, player, objective, &mut walks, meter);
    *paused = walks.map(PausedPushSearch::OneBox).map(PausedPush);
    // A limit that is enough for a solution with the fewest pushes must give some solution under
    // every other objective too.
    if let Verdict::Open {
        best: best @ None, ..
    } = &mut verdict
        && one_word::fits(board)
        && let Verdict::Optimal(moves) = one_word::search(board, player, &mut unspent)
    {
        *best = Some(moves);
    }
    verdict
}

/// Returns the fewest pushes that solve `board`, or `None` if it is unsolvable. An error is the
/// reason why the search gave no answer. A small board with one box gets a much faster search of
/// its own, and any other goes to [`solve`].
pub(crate) fn fewest_pushes(board: &Board, meter: &mut Meter) -> Result<Option<u32>, Reason> {
    if one_word::fits(board) && board.count(tile::PIECE) == 1 {
        return Ok(one_word::fewest_pushes(board, meter)?);
    }
    match solve(
        board,
        Objective::Pushes,
        Aim::Optimum,
        PriorKnowledge::default(),
        &mut None,
        meter,
    )
    .verdict
    {
        Verdict::Optimal(moves) => Ok(replay(board, &moves)
            .expect("the search finds legal solutions")
            .pushes()),
        Verdict::Impossible(_) => Ok(None),
        Verdict::Contradicted(_) => Err(Reason::InternalError),
        Verdict::Open { stop, .. } => Err(stop.into()),
    }
}
