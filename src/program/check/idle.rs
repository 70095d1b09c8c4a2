//! The note on the cells that a level's fewest pushes can do without.

use puzzlemill_core::design::idle_cells;
use puzzlemill_core::game::{Puzzle, Rules, solve_guarded};
use puzzlemill_core::model::{Solution, Status};
use puzzlemill_core::search::{Aim, Limits, MemoryPool, Meter};

use super::finding::{Finding, FindingCode, MarkedCells};
use crate::program::terminal::{counted, in_units};

/// The node limit of the search for the level's own fewest pushes.
const OPTIMUM_NODES: u64 = 1_000_000;
/// The nodes for all the searches with further walls.
const WALL_NODES: u64 = 2_000_000;

/// Returns the note for a valid push level, or `None` if it has no idle cells, has no solution or
/// starts solved. `stored` is a solution that came with it.
pub(super) fn note_idle_cells(
    puzzle: &Puzzle,
    stored: Option<Solution>,
    pool: &MemoryPool,
) -> Option<Finding> {
    let rules = &Rules::default();
    let limits = Limits {
        time: None,
        nodes: Some(OPTIMUM_NODES),
    };
    let known = stored.map(|stored| puzzle.untried(rules, Some(stored)));
    let meter = &mut Meter::new(limits, pool);
    let outcome = solve_guarded(puzzle, rules, Aim::Optimum, known, meter).outcome;
    if outcome.status == Status::Unsolvable || outcome.optimal() == Some(0) {
        return None;
    }
    let Some((pushes, shortest)) = outcome.optimal().zip(outcome.solution()) else {
        let message =
            "the search for idle cells was cut short before the fewest pushes were proven";
        let nothing = MarkedCells {
            spots: Vec::new(),
            is_cut_short: true,
        };
        return Some(note(message.to_owned(), nothing));
    };

    let idle = idle_cells(puzzle, shortest, WALL_NODES, pool);
    let (cells, pushes) = (
        counted(idle.cells.len() as u64, "cell"),
        in_units(pushes, "pushes"),
    );
    let found = format!("with walls on the {cells} marked x, the level still takes {pushes}");
    let message = match (idle.cells.is_empty(), idle.is_cut_short) {
        (true, false) => return None,
        (true, true) => "the search for idle cells was cut short before it found any".to_owned(),
        (false, false) => found,
        (false, true) => format!("{found}; the search for more was cut short"),
    };
    let marked = MarkedCells {
        spots: idle.cells.iter().map(|&it| puzzle.board.spot(it)).collect(),
        is_cut_short: idle.is_cut_short,
    };
    Some(note(message, marked))
}

fn note(message: String, cells: MarkedCells) -> Finding {
    Finding {
        idle: Some(Box::new(cells)),
        ..Finding::new(FindingCode::IdleCells, message)
    }
}
