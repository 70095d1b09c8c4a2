//! Makes one candidate: a random level as it is, if it has the wanted status, or designed to order.

use puzzlemill_core::design::{Design, design};
use puzzlemill_core::game::{Puzzle, solve_guarded};
use puzzlemill_core::rng::SeededRng;
use puzzlemill_core::search::{Aim, Limits, MemoryPool, Meter};

use super::GenerationRequest;

/// The limits of the search for a random level's status.
const STATUS_LIMITS: Limits = Limits {
    time: None,
    nodes: Some(200_000),
};
/// The fixed units of work that are charged for each candidate level that was built. A candidate
/// that could not be built is instead charged this much for each cell of the largest board that the
/// request allows.
const WORK_PER_CANDIDATE: u64 = 8;
/// The number of cells that may be scanned while pulling a candidate's boxes away from their goals,
/// before further scanning counts towards its work.
const FREE_PULL_CELLS: u64 = 1 << 20;
/// One unit of work is charged for every this many cells that are scanned beyond
/// [`FREE_PULL_CELLS`] while pulling a candidate's boxes.
const PULL_CELLS_PER_WORK_UNIT: u64 = 40;

impl GenerationRequest {
    /// Makes the candidate with this number. Its puzzle is `None` if it could not be built or does
    /// not meet the request.
    pub(super) fn candidate(&self, number: u64, pool: &MemoryPool) -> Design {
        let shape = &self.order.shape;
        let rng = &mut SeededRng::new(self.seed, number);
        let (puzzle, pulled_over) = shape.make(rng);
        // The pulls in a small room are covered by the work that is charged for its size.
        let pulling = pulled_over.saturating_sub(FREE_PULL_CELLS) / PULL_CELLS_PER_WORK_UNIT;
        let Some(puzzle) = puzzle else {
            let largest = (shape.width.end() * shape.height.end()) as u64;
            return Design {
                puzzle: None,
                work: pulling + WORK_PER_CANDIDATE * largest,
            };
        };
        let building = puzzle.board.cells.len() as u64 / if shape.is_walled() { 1 } else { 10 };
        let mut candidate = if self.designs_levels() {
            design(&self.order, puzzle, rng, pool)
        } else {
            self.if_of_the_status(puzzle, pool)
        };
        candidate.work += pulling + WORK_PER_CANDIDATE + building;
        candidate
    }

    /// Returns `puzzle` as a candidate, unless it lacks the status that was asked for.
    fn if_of_the_status(&self, puzzle: Puzzle, pool: &MemoryPool) -> Design {
        let mut work = 0;
        let has_the_status = self.status.is_none_or(|status| {
            let meter = &mut Meter::new(STATUS_LIMITS, pool);
            let attempt = solve_guarded(&puzzle, &self.order.rules, Aim::Optimum, None, meter);
            // A curling node is far quicker than a push node.
            work = attempt.outcome.nodes / if self.order.shape.is_walled() { 2 } else { 50 };
            attempt.outcome.status == status
        });
        Design {
            puzzle: has_the_status.then_some(puzzle),
            work,
        }
    }
}

#[cfg(test)]
mod tests {
    use puzzlemill_core::design::Order;
    use puzzlemill_core::game::{Game, Rules};
    use puzzlemill_core::shapes::Shape;

    use super::*;

    /// Random pulls shut the player in long before half of the boxes have moved, so this room
    /// cannot be built.
    #[test]
    fn a_room_that_cannot_be_filled_is_charged_for_its_pulls() {
        let shape = Shape {
            game: Game::Push,
            width: 100..=100,
            height: 100..=100,
            density: 250_000..=250_000,
            boxes: 800..=800,
            scatters: false,
        };
        let request = GenerationRequest {
            order: Order {
                shape,
                rules: Rules::default(),
                optimal: None,
                difficulty: None,
                keeps_density: false,
            },
            count: 1,
            seed: 1,
            status: None,
            legend: None,
        };
        let failed = request.candidate(0, &MemoryPool::new(u64::MAX));
        let for_its_size = WORK_PER_CANDIDATE * 100 * 100;
        assert!(failed.puzzle.is_none());
        assert!(failed.work > 2 * for_its_size, "{}", failed.work);
    }
}
