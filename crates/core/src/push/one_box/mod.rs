//! Solves levels with one box on a board of any size. Finding the fewest pushes takes linear time,
//! and objectives that count moves then run an A* search.

mod walks;

pub(super) use self::walks::WalkSearch;
use super::Objective;
use super::distances::{Distances, UNREACHABLE};
use super::floor::{Floor, Mode};
use super::sides::{SideTable, SidedCell};
use super::walker::Walker;
use crate::grid::{Board, Cell, Direction, tile};
use crate::search::{Meter, Obstacle, Stop, Verdict, Work};

/// Searches for a solution that is optimal under `objective`. The board must be in canonical form
/// (with its unreachable parts stripped), and its one box must be off its goal.
///
/// `walks` carries a paused search for the fewest moves between calls. If it holds one, that search
/// resumes. If a limit other than memory stops such a search, it is stored there.
pub(super) fn search(
    board: &Board,
    player: Cell,
    objective: Objective,
    walks: &mut Option<Box<WalkSearch>>,
    meter: &mut Meter,
) -> Verdict {
    let mut pushes = 0;
    let mut search = match walks.take() {
        Some(search) => search,
        None => match fewest_pushes(board, player, &mut pushes, meter) {
            Ok(Some((_, _, moves))) if objective == Objective::Pushes => {
                return Verdict::Optimal(moves);
            }
            Ok(Some((level, start, moves))) => {
                meter.publish_solution(moves.iter().copied());
                Box::new(WalkSearch::new(level, start, objective, pushes, moves))
            }
            Ok(None) => return Verdict::Impossible(Obstacle::DeadBox),
            Err(stop) => return Verdict::stopped(stop, pushes),
        },
    };
    let verdict = search.run(meter);
    if matches!(verdict, Verdict::Open { stop, .. } if stop != Stop::Memory) {
        *walks = Some(search);
    }
    verdict
}

/// Returns the prepared level, its starting position and all moves, walks included, of a solution
/// with the fewest pushes, or `None` if there is no solution. It sets `lower_bound` to the number
/// of pushes as soon as that is known, so that the caller has it even if a limit falls later.
fn fewest_pushes(
    board: &Board,
    player: Cell,
    lower_bound: &mut u32,
    meter: &mut Meter,
) -> Result<Option<(OneBoxLevel, BoxAndPlayer, Vec<Direction>)>, Stop> {
    let mut level = OneBoxLevel::new(board, meter)?;
    let start = BoxAndPlayer {
        cell: board.find(tile::PIECE).expect("there is a box"),
        player,
    };
    let Some(distance) = level.to_goal(level.sides.facing(start.cell, player)) else {
        return Ok(None);
    };
    *lower_bound = distance;
    let pushes = level.descend(start, meter)?;
    let moves = level.with_walks(start, &pushes, meter)?;
    Ok(Some((level, start, moves)))
}

/// A position of a level with one box.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct BoxAndPlayer {
    /// The box's cell.
    cell: Cell,
    player: Cell,
}

/// The floor of a level with one box, with the exact number of pushes from every position to the
/// goal.
struct OneBoxLevel {
    floor: Floor<Box<[u64]>>,
    sides: SideTable,
    distances: Distances,
    walker: Walker,
}

impl OneBoxLevel {
    fn new(board: &Board, meter: &mut Meter) -> Result<Self, Stop> {
        // This charge covers the floor's bit sets and the walker's tables.
        meter.charge(board.cells.len() * 6)?;
        let floor = Floor::of_board(board);
        let sides = SideTable::new(&floor, meter)?;
        let mut distances = Distances::new(&sides, 1, meter)?;
        let goal = board.find(tile::GOAL).expect("there is a goal");
        distances.measure(0, sides.all_at(goal), Mode::Push, &sides, meter)?;
        Ok(Self {
            walker: Walker::new(floor.size),
            floor,
            sides,
            distances,
        })
    }

    /// Returns the fewest pushes that take the box from `sided` to the goal, or `None` if it cannot
    /// get there.
    fn to_goal(&self, sided: SidedCell) -> Option<u32> {
        let distance = self.distances.row(sided)[0];
        (distance != UNREACHABLE).then_some(distance as u32)
    }

    /// Returns the pushes that the player can make from `state` and that keep the goal reachable,
    /// each with the number of pushes still needed after it.
    fn choices(&self, state: BoxAndPlayer) -> impl Iterator<Item = (Direction, u32)> {
        let (cell, group) = self
            .sides
            .place(self.sides.facing(state.cell, state.player));
        Direction::among(group).filter_map(move |side| {
            let next = self.floor.neighbour(cell, side.opposite())?;
            Some((side.opposite(), self.to_goal(self.sides.at(next, side))?))
        })
    }

    /// Returns the position after the box is pushed in `direction`.
    fn after(&self, state: BoxAndPlayer, direction: Direction) -> BoxAndPlayer {
        BoxAndPlayer {
            cell: self.floor.step(state.cell, direction),
            player: state.cell,
        }
    }

    /// Appends to `moves` the walk to the box and its push in `direction`, and returns the new
    /// position.
    fn push(
        &mut self,
        state: BoxAndPlayer,
        direction: Direction,
        moves: &mut Vec<Direction>,
        meter: &mut Meter,
    ) -> Result<BoxAndPlayer, Stop> {
        let behind = self.floor.step(state.cell, direction.opposite());
        let is_box = |cell| cell == state.cell;
        self.walker
            .walk(&self.floor, state.player, behind, is_box, moves, meter)?;
        moves.push(direction);
        Ok(self.after(state, direction))
    }

    /// Returns all the moves that play `pushes` from `state`, with a shortest walk before each
    /// push.
    fn with_walks(
        &mut self,
        mut state: BoxAndPlayer,
        pushes: &[Direction],
        meter: &Meter,
    ) -> Result<Vec<Direction>, Stop> {
        let mut meter = meter.fork_uncounted();
        let mut moves = Vec::new();
        for &direction in pushes {
            state = self.push(state, direction, &mut moves, &mut meter)?;
        }
        Ok(moves)
    }

    /// Returns the directions of a shortest sequence of pushes from `state` to the goal. It pushes
    /// straight on wherever that is as good as turning.
    fn descend(&self, mut state: BoxAndPlayer, meter: &mut Meter) -> Result<Vec<Direction>, Stop> {
        let mut pushes: Vec<Direction> = Vec::new();
        loop {
            meter.spend(Work::NODE)?;
            let turns = |direction| pushes.last() != Some(&direction);
            let best = self
                .choices(state)
                .min_by_key(|&(direction, left)| (left, turns(direction)));
            let (direction, left) = best.expect("a finite distance leads on");
            pushes.push(direction);
            state = self.after(state, direction);
            if left == 0 {
                return Ok(pushes);
            }
        }
    }
}
