//! Finds the fewest pushes for one box on a board of up to 64 cells, where a set of cells fits in
//! one word. The search is breadth-first, over all cells of the box at once.

use super::floor::{Floor, Mode};
use crate::grid::{Board, Cell, CellSet, Direction, tile};
use crate::search::{Meter, Obstacle, Stop, Verdict, Work};

/// A set of cells that fits in one word.
type SmallCellSet = CellSet<[u64; 1]>;
/// For each direction, the cells on which the box has just arrived by a push that way.
type Arrivals = [SmallCellSet; 4];

/// Returns true if the board is small enough for this search: at most 64 cells, and under 64 wide.
pub(super) fn fits(board: &Board) -> bool {
    board.cells.len() <= 64 && board.width < 64
}

/// Returns the fewest pushes for a valid board with one box that [`fits`], or `None` if it has no
/// solution.
pub(super) fn fewest_pushes(board: &Board, meter: &mut Meter) -> Result<Option<u32>, Stop> {
    let level = OneWordLevel::new(board, board.find(tile::PLAYER).expect("the board is valid"));
    let mut pushes = 0;
    let solved = level.start == level.goal || level.spread(meter, |_| pushes += 1)?.is_ok();
    Ok(solved.then_some(pushes))
}

/// Searches a board with one box that [`fits`] for a solution with the fewest pushes. The box must
/// start off its goal.
pub(super) fn search(board: &Board, player: Cell, meter: &mut Meter) -> Verdict {
    let level = OneWordLevel::new(board, player);
    let mut layers = Vec::new();
    let ended = level.spread(meter, |arrivals| {
        layers.reserve(16);
        layers.push(arrivals.clone());
    });
    match ended {
        Ok(Ok(())) => Verdict::Optimal(level.trace(&layers)),
        Ok(Err(obstacle)) => Verdict::Impossible(obstacle),
        Err(stop) => Verdict::stopped(stop, layers.len() as u32 + 1),
    }
}

/// A level with one box, whose sets of cells fit in one word.
struct OneWordLevel {
    floor: Floor<[u64; 1]>,
    player: Cell,
    /// The box's starting cell.
    start: Cell,
    goal: Cell,
}

impl OneWordLevel {
    #[inline(always)]
    fn new(board: &Board, player: Cell) -> Self {
        let floor = Floor::of_board(board);
        let cell_with = |flag| floor.cells_with(board, flag).first().unwrap_or_default();
        let (start, goal) = (cell_with(tile::PIECE), cell_with(tile::GOAL));
        Self {
            floor,
            player,
            start,
            goal,
        }
    }

    /// Returns the cells that the player can walk to from `player` while the box is on `box_cell`.
    #[inline(always)]
    fn reach(&self, player: Cell, box_cell: Cell) -> SmallCellSet {
        self.floor
            .flood(player, &self.floor.cells.without(box_cell))
    }

    /// Runs the breadth-first search over pushes. For each number of pushes, from one upward, it
    /// calls `on_layer` with the cells on which the box has just arrived.
    ///
    /// The inner result is `Ok` if the box reaches the goal, and [`Obstacle::DeadBox`] if it never
    /// can. The outer error is the limit that stopped the search.
    #[inline(always)]
    fn spread(
        &self,
        meter: &mut Meter,
        mut on_layer: impl FnMut(&Arrivals),
    ) -> Result<Result<(), Obstacle>, Stop> {
        let floor = &self.floor;
        let live = floor.live_cells(Mode::Push, &floor.singleton(self.goal));
        if !live.contains(self.start) {
            return Ok(Err(Obstacle::DeadBox));
        }
        let possible_cuts = floor.possible_cuts(&floor.cells);
        let mut untried =
            Direction::each(|way| floor.movable(Mode::Push, way, &floor.cells, &live));
        let ready_at = |cell: Cell, player: Cell| {
            let reach = self.reach(player, cell);
            Direction::each(|way| floor.beside(&reach, way.opposite()) & floor.singleton(cell))
        };
        // For each direction, the box cells that the player can get behind.
        let mut ready = ready_at(self.start, self.player);
        loop {
            let arrivals = Direction::each(|way| {
                let pushed = &ready[way.index()] & &untried[way.index()];
                untried[way.index()] -= &pushed;
                floor.beside(&pushed, way.opposite())
            });
            let arrived = floor.union(|way| arrivals[way.index()].clone());
            if arrived.is_empty() {
                return Ok(Err(Obstacle::DeadBox));
            }
            meter.spend(Work::NODE)?;
            on_layer(&arrivals);
            if arrived.contains(self.goal) {
                return Ok(Ok(()));
            }
            // The player can always push straight on, and away from the possible cuts can get to
            // any side.
            let in_the_open = &arrived - &possible_cuts;
            ready = Direction::each(|way| &in_the_open | &arrivals[way.index()]);
            let could_turn = floor.union(|way| &untried[way.index()] - &ready[way.index()]);
            for cell in &(arrived & could_turn) {
                for way in Direction::ALL
                    .into_iter()
                    .filter(|way| arrivals[way.index()].contains(cell))
                {
                    let turns = ready_at(cell, floor.step(cell, way.opposite()));
                    ready = Direction::each(|way| &ready[way.index()] | &turns[way.index()]);
                }
            }
        }
    }

    /// Returns the moves of a solution, found by following the search's `layers` back from the
    /// goal. Pushing straight on is preferred, since it needs no walk.
    fn trace(&self, layers: &[Arrivals]) -> Vec<Direction> {
        let floor = &self.floor;
        let mut reversed = Vec::with_capacity(32);
        let mut cell = self.goal;
        // Where the player has to be for the push that follows, and that push.
        let mut onward: Option<(Cell, Direction)> = None;
        for arrivals in layers.iter().rev() {
            let brought_here = |way: &Direction| arrivals[way.index()].contains(cell);
            let mut ways = Direction::ALL.into_iter().filter(brought_here);
            let way = match onward {
                None => ways.next(),
                Some((_, next)) if brought_here(&next) => Some(next),
                Some((spot, _)) => ways.find(|way| {
                    self.walk_back(floor.step(cell, way.opposite()), spot, cell, &mut reversed)
                }),
            };
            let way = way.expect("every arrival follows from one in the layer before");
            reversed.push(way);
            cell = floor.step(cell, way.opposite());
            onward = Some((floor.step(cell, way.opposite()), way));
        }
        self.walk_back(
            self.player,
            onward.map_or(self.player, |(spot, _)| spot),
            cell,
            &mut reversed,
        );
        reversed.reverse();
        reversed
    }

    /// Appends to `reversed` a shortest walk from `from` to `to` that avoids `box_cell`, last step
    /// first. Returns false, and appends nothing, if there is no such walk.
    fn walk_back(
        &self,
        from: Cell,
        to: Cell,
        box_cell: Cell,
        reversed: &mut Vec<Direction>,
    ) -> bool {
        let floor = &self.floor;
        let mut unseen = floor.cells.without(box_cell).without(from);
        // These two sets hold the two bits of the direction in which each cell was first entered.
        let mut sideways = floor.empty_set();
        let mut second_half = floor.empty_set();
        let mut ring = floor.singleton(from);
        while unseen.contains(to) {
            let mut next = floor.empty_set();
            for way in Direction::ALL {
                let entered = floor.beside(&ring, way.opposite()) & &unseen;
                unseen -= &entered;
                next |= &entered;
                if way.index() & 1 != 0 {
                    sideways |= &entered;
                }
                if way.index() & 2 != 0 {
                    second_half |= &entered;
                }
            }
            if next.is_empty() {
                return false;
            }
            ring = next;
        }
        let mut cell = to;
        while cell != from {
            let way = Direction::from_index(
                usize::from(sideways.contains(cell)) + 2 * usize::from(second_half.contains(cell)),
            );
            reversed.push(way);
            cell = floor.step(cell, way.opposite());
        }
        true
    }
}
