//! One box on a board of any size. The fewest pushes take linear time; objectives that count moves
//! add an A* on top.

mod walks;

pub(super) use self::walks::WalkSearch;
use super::Objective;
use super::distances::{Distances, NEVER};
use super::floor::{Floor, Mode};
use super::sides::{SideTable, SidedCell};
use super::walker::Walker;
use crate::grid::{Board, Cell, Direction, tile};
use crate::search::{Meter, Obstacle, SearchStats, Stop, Verdict, Work};

/// The board must be canonical, with the box off its goal. A search of `walks` goes on, and one that
/// a limit ends is left there.
pub(super) fn search(
    board: &Board,
    player: Cell,
    objective: Objective,
    walks: &mut Option<Box<WalkSearch>>,
    stats: &mut SearchStats,
    meter: &mut Meter,
) -> Verdict {
    let mut search = match walks.take() {
        Some(search) => search,
        None => match fewest_pushes(board, player, stats, meter) {
            Ok(Some((_, _, moves))) if objective == Objective::Pushes => {
                return Verdict::Optimal(moves);
            }
            Ok(Some((level, start, moves))) => {
                let pushes = stats.first_bound;
                meter.publish_solution(moves.iter().copied(), *stats);
                Box::new(WalkSearch::new(level, start, objective, pushes, moves))
            }
            Ok(None) => return Verdict::Impossible(Obstacle::DeadBox),
            Err(stop) => return Verdict::stopped(stop, stats.first_bound),
        },
    };
    stats.first_bound = search.fewest_pushes;
    let verdict = search.run(meter);
    if matches!(verdict, Verdict::Open { stop, .. } if stop != Stop::Memory) {
        *walks = Some(search);
    }
    verdict
}

/// The level, its start and a solution, if there is one. `stats` gets the number of its pushes.
fn fewest_pushes(
    board: &Board,
    player: Cell,
    stats: &mut SearchStats,
    meter: &mut Meter,
) -> Result<Option<(OneBoxLevel, BoxAndPlayer, Vec<Direction>)>, Stop> {
    stats.is_cut_short = true;
    let mut level = OneBoxLevel::new(board, meter)?;
    stats.is_cut_short = false;
    let start = BoxAndPlayer {
        cell: board.find(tile::PIECE).expect("there is a box"),
        player,
    };
    let Some(distance) = level.to_goal(level.sides.facing(start.cell, player)) else {
        return Ok(None);
    };
    stats.first_bound = distance;
    let pushes = level.descend(start, meter)?;
    let moves = level.with_walks(start, &pushes, meter)?;
    Ok(Some((level, start, moves)))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct BoxAndPlayer {
    cell: Cell,
    player: Cell,
}

struct OneBoxLevel {
    floor: Floor<Box<[u64]>>,
    sides: SideTable,
    distances: Distances,
    walker: Walker,
}

impl OneBoxLevel {
    fn new(board: &Board, meter: &mut Meter) -> Result<Self, Stop> {
        // The floor's bit sets and the walker's tables.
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

    fn to_goal(&self, sided: SidedCell) -> Option<u32> {
        let distance = self.distances.row(sided)[0];
        (distance != NEVER).then_some(distance as u32)
    }

    /// The pushes that the player can make, each with the pushes then still needed.
    fn choices(&self, state: BoxAndPlayer) -> impl Iterator<Item = (Direction, u32)> {
        let (cell, group) = self
            .sides
            .place(self.sides.facing(state.cell, state.player));
        Direction::among(group).filter_map(move |side| {
            let next = self.floor.neighbour(cell, side.opposite())?;
            Some((side.opposite(), self.to_goal(self.sides.at(next, side))?))
        })
    }

    fn after(&self, state: BoxAndPlayer, direction: Direction) -> BoxAndPlayer {
        BoxAndPlayer {
            cell: self.floor.step(state.cell, direction),
            player: state.cell,
        }
    }

    /// Appends the walk to the box and the push.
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

    fn with_walks(
        &mut self,
        mut state: BoxAndPlayer,
        pushes: &[Direction],
        meter: &Meter,
    ) -> Result<Vec<Direction>, Stop> {
        let mut meter = meter.uncounted();
        let mut moves = Vec::new();
        for &direction in pushes {
            state = self.push(state, direction, &mut moves, &mut meter)?;
        }
        Ok(moves)
    }

    /// Follows the distances down, pushing straight on where that is as good.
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
