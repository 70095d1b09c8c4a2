//! Finds the boxes that make a level unsolvable.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::position::Push;
use super::pruning::frozen_on_goals;
use super::room::{FloorPlan, Room};
use super::table::{Id, PositionTable};
use crate::grid::{Board, Cell, CellSet, Direction, tile};
use crate::push::floor::{Floor, Mode};
use crate::push::tuning::{diagnosis, work};
use crate::search::{Meter, Stop, Work};

/// The storage of cell sets here. It is on the heap, so that it fits a board of any size.
type Words = Box<[u64]>;
type Cells = CellSet<Words>;

/// A set of boxes that cannot all reach goals even with the other boxes gone. Unless `is_cut_short`
/// is set, the set is minimal: without any one of its boxes, the rest can reach goals.
pub struct Culprits {
    pub boxes: Vec<Cell>,
    /// Whether a limit ended the search early, so that fewer boxes might be enough.
    pub is_cut_short: bool,
}

/// Returns a minimal set of the boxes that make `board` unsolvable, as far as the meter's limits
/// allow. The board must be valid and unsolvable.
pub fn culprits(board: &Board, meter: &mut Meter) -> Culprits {
    let floor = Floor::<Words>::of_board(board);
    let player = board.find(tile::PLAYER).expect("the board is valid");
    let area = floor.flood(player, &floor.cells);
    let boxes = floor.cells_with(board, tile::PIECE);
    let goals = floor.cells_with(board, tile::GOAL);
    let live = floor.live_cells(Mode::Push, &(&goals & &area)) & &area;
    if let Some(lost) = (&boxes - &goals - live).first() {
        return Culprits {
            boxes: vec![lost],
            is_cut_short: false,
        };
    }

    // The boxes outside the player's area now all stand on goals.
    let mut suspects = boxes & &area;
    let mut empty = board.clone();
    for cell in board.all_cells() {
        let tile = &mut empty.cells[cell];
        *tile = if area.contains(cell) {
            *tile & tile::GOAL
        } else {
            tile::WALL
        };
    }
    let room = Room::new(FloorPlan::of(&empty), meter).ok();
    let narrowed = room.map(|room| SubsetSearch::new(room, player).narrow(&mut suspects, meter));
    Culprits {
        boxes: suspects.iter().collect(),
        is_cut_short: narrowed != Some(Ok(true)),
    }
}

/// Tests whether subsets of a level's boxes can reach goals, with the other boxes taken away.
struct SubsetSearch {
    room: Room<Words>,
    /// The player's cell at the start.
    player: Cell,
    /// For each cell, the pushes that a lone box needs to reach the nearest goal.
    distances: Vec<u32>,
}

impl SubsetSearch {
    fn new(room: Room<Words>, player: Cell) -> Self {
        let floor = &room.floor;
        let mut distances = vec![u32::MAX; floor.size];
        let mut queue: std::collections::VecDeque<Cell> = room.goals.iter().collect();
        queue.iter().for_each(|&goal| distances[goal] = 0);
        while let Some(cell) = queue.pop_front() {
            for back in Direction::ALL {
                if let Some(from) = floor.neighbour(cell, back)
                    && floor.neighbour(from, back).is_some()
                    && distances[from] == u32::MAX
                {
                    distances[from] = distances[cell] + 1;
                    queue.push_back(from);
                }
            }
        }
        Self {
            room,
            player,
            distances,
        }
    }

    /// Removes each box from `suspects` without which the rest still cannot all reach goals.
    /// Returns true if the set is then known to be minimal, and false if a box was kept only
    /// because its test ran out of work.
    fn narrow(&self, suspects: &mut Cells, meter: &mut Meter) -> Result<bool, Stop> {
        self.narrow_to_a_cluster(suspects, meter)?;
        let mut is_least = true;
        for cell in &suspects.clone() {
            let rest = suspects.without(cell);
            let length = meter.work_left() / diagnosis::WORK_LEFT_DIVISOR;
            match self.can_be_placed(&rest, length, meter)? {
                Some(false) => *suspects = rest,
                Some(true) => {}
                None => is_least = false,
            }
        }
        Ok(is_least)
    }

    /// Replaces `suspects` with a small cluster of neighbouring boxes that is unsolvable, if it
    /// finds one. Most deadlocks are a few boxes side by side, and tests of many boxes take too
    /// long.
    fn narrow_to_a_cluster(&self, suspects: &mut Cells, meter: &mut Meter) -> Result<(), Stop> {
        let floor = &self.room.floor;
        let all: Vec<Cell> = suspects.iter().collect();
        let mut nearest = all.clone();
        let until = meter.work() + meter.work_left() / diagnosis::WORK_LEFT_DIVISOR;
        for &size in diagnosis::CLUSTER_SIZES
            .iter()
            .filter(|&&size| size < all.len() - 1)
        {
            for &centre in &all {
                meter.spend(work::CELL * all.len())?;
                nearest.select_nth_unstable_by_key(size, |&cell| {
                    (floor.straight_distance(centre, cell), cell)
                });
                let cluster = Cells::of(floor.size, nearest[..size].iter().copied());
                if self.can_be_placed(&cluster, diagnosis::CLUSTER, meter)? == Some(false) {
                    *suspects = cluster;
                    return Ok(());
                } else if meter.work() >= until {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Returns whether these boxes can all be pushed onto goals, or `None` if a search of `length`
    /// work cannot tell.
    fn can_be_placed(
        &self,
        boxes: &Cells,
        length: Work,
        meter: &mut Meter,
    ) -> Result<Option<bool>, Stop> {
        if boxes.len() > self.room.goals.len() {
            return Ok(Some(false));
        }
        meter.with_scratch_memory(|meter| self.search(boxes, meter.work() + length, meter))
    }

    /// Runs a complete greedy best-first search, and returns whether `boxes` can all be pushed onto
    /// goals. Returns `None` if the meter's work reaches `until` first.
    fn search(&self, boxes: &Cells, until: Work, meter: &mut Meter) -> Result<Option<bool>, Stop> {
        let room = &self.room;
        let mut seen = PositionTable::<Words, ()>::default();
        let mut open: BinaryHeap<(Reverse<u64>, Id, Push)> = BinaryHeap::new();
        let (mut boxes, mut player) = (boxes.clone(), self.player);
        while meter.work() < until {
            if boxes.is_subset(&room.goals) {
                return Ok(Some(true));
            }
            meter.spend(room.flood + work::LOOKUP + work::QUEUE)?;
            let position = room.position(boxes, player);
            if seen.find(&position.boxes, position.player()).is_none()
                && frozen_on_goals(room, &position.boxes, meter).is_some()
            {
                let id = seen.insert(position.boxes.clone(), position.player(), (), meter)?;
                let distance = |cell: Cell| u64::from(self.distances[cell]);
                let total: u64 = position.boxes.iter().map(distance).sum();
                for push in room.pushes(&position.boxes, &position.reach).iter() {
                    let left = total - distance(push.from()) + distance(room.landing(push));
                    meter.reserve_in_heap(&mut open, 1)?;
                    open.push((Reverse(left), id, push));
                }
            }
            let Some((_, parent, push)) = open.pop() else {
                return Ok(Some(false));
            };
            (boxes, player) = room.after(&seen[parent].boxes, push);
        }
        Ok(None)
    }
}
