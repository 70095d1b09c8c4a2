//! The fixed facts of a level, played forward or backward, and the moves that they allow.

use std::sync::Arc;

use super::bounds::DistanceTable;
use super::position::{Position, Push, PushSet};
use crate::grid::{Board, Cell, CellSet, Direction, Words, tile};
use crate::push::floor::{Floor, Mode};
use crate::push::tuning::work;
use crate::push::walker::{RingWalker, Walker};
use crate::search::{Meter, Stop, Work};

pub(super) struct Problem<W> {
    pub floor: Floor<W>,
    pub mode: Mode,
    /// Where the boxes stand at first and where they must end. Pulling exchanges the two.
    pub starts: CellSet<W>,
    pub goals: CellSet<W>,
    /// Where the player stands before the first push.
    pub player: Cell,
    /// The other cells are dead: a box there can never get to a goal.
    pub live: CellSet<W>,
    /// Over the whole floor.
    pub distances: Arc<DistanceTable<W>>,
    /// What about ten operations on this board's sets cost.
    pub pass: Work,
    /// What a flood fill costs here, on average.
    pub flood: Work,
}

impl<W: Words> Problem<W> {
    /// Nothing if a box starts on a dead cell.
    pub fn forward(board: &Board, player: Cell, meter: &mut Meter) -> Result<Option<Self>, Stop> {
        let floor = Floor::of_board(board);
        let starts = floor.holding(board, tile::PIECE);
        let goals = floor.holding(board, tile::GOAL);
        let live = floor.live_cells(Mode::Push, &goals);
        if !starts.is_subset(&live) {
            return Ok(None);
        }
        let distances = Arc::new(DistanceTable::new(
            &floor,
            Mode::Push,
            &goals,
            player,
            meter,
        )?);
        let mut pass = work::PASS_A_WORD * floor.cells.words().len();
        let mut flood = pass * (board.height + board.width) / 2;
        if W::ON_HEAP {
            pass += work::PASS_ON_HEAP;
            flood = pass * 4;
        }
        Ok(Some(Self {
            floor,
            mode: Mode::Push,
            starts,
            goals,
            player,
            live,
            distances,
            pass,
            flood,
        }))
    }

    /// The same level with time running the other way.
    pub fn reversed(&self, meter: &mut Meter) -> Result<Self, Stop> {
        let mode = self.mode.reversed();
        let goals = self.starts.clone();
        let distances = DistanceTable::new(&self.floor, mode, &goals, self.player, meter)?;
        Ok(Self {
            floor: self.floor.clone(),
            mode,
            starts: self.goals.clone(),
            live: self.floor.live_cells(mode, &goals),
            goals,
            distances: Arc::new(distances),
            ..*self
        })
    }

    #[inline]
    pub fn reach(&self, boxes: &CellSet<W>, player: Cell) -> CellSet<W> {
        self.floor.flood(player, &(&self.floor.cells - boxes))
    }

    #[inline]
    pub fn position(&self, boxes: CellSet<W>, player: Cell) -> Position<W> {
        Position {
            reach: self.reach(&boxes, player),
            boxes,
        }
    }

    /// Where the player may be at first, one cell for each area. A solution can end in any area.
    pub fn first_players(&self) -> Vec<Cell> {
        match self.mode {
            Mode::Push => vec![self.player],
            Mode::Pull => {
                let areas = self.floor.regions(&self.floor.cells - &self.starts);
                areas.filter_map(|area| area.first()).collect()
            }
        }
    }

    pub fn is_solved(&self, position: &Position<W>) -> bool {
        position.boxes == self.goals
            && (self.mode == Mode::Push || position.reach.contains(self.player))
    }

    /// The free cells that the player cannot get to.
    #[inline]
    pub fn corrals(&self, position: &Position<W>) -> CellSet<W> {
        &self.floor.cells - &position.boxes - &position.reach
    }

    /// The moves that a player with all of `reach` can make without putting a box on a dead cell.
    #[inline]
    pub fn pushes(&self, boxes: &CellSet<W>, reach: &CellSet<W>) -> PushSet<W> {
        let land = &self.live - boxes;
        PushSet::new(
            #[inline(always)]
            |direction| self.floor.movable(self.mode, direction, reach, &land) & boxes,
        )
    }

    /// Those that a player on one of `cells` can make without walking.
    #[inline(always)]
    pub fn pushes_from(&self, boxes: &CellSet<W>, cells: &CellSet<W>) -> PushSet<W> {
        if self.mode == Mode::Push {
            return self.pushes(boxes, cells);
        }
        let floor = &self.floor;
        let free = &floor.cells - boxes;
        let land = &self.live & cells;
        PushSet::new(
            #[inline(always)]
            |way| floor.beside(&(floor.beside(&free, way) & &land), way) & boxes,
        )
    }

    #[inline(always)]
    pub fn landing(&self, push: Push) -> Cell {
        self.floor.step(push.from(), push.direction())
    }

    /// Where the player has to be for a move.
    #[inline(always)]
    pub fn stand(&self, push: Push) -> Cell {
        self.floor
            .step(push.from(), self.mode.side(push.direction()))
    }

    /// The boxes and the player after a move.
    #[inline(always)]
    pub fn after(&self, boxes: &CellSet<W>, push: Push) -> (CellSet<W>, Cell) {
        let landing = self.landing(push);
        let player = self.floor.step(landing, self.mode.side(push.direction()));
        (boxes.moved(push.from(), landing), player)
    }

    /// Turns a path of this problem's moves into pushes in playing order.
    pub fn as_pushes(&self, mut path: Vec<Push>) -> Vec<Push> {
        if self.mode == Mode::Pull {
            path.reverse();
            for pull in &mut path {
                *pull = Push::new(self.landing(*pull), pull.direction().opposite());
            }
        }
        path
    }

    /// The runs of pushes of one box.
    pub fn legs<'a>(&self, pushes: &'a [Push]) -> impl DoubleEndedIterator<Item = &'a [Push]> {
        pushes.chunk_by(|&push, &next| self.landing(push) == next.from())
    }

    /// Joins the pushes of a solution with shortest walks.
    pub fn with_walks(&self, pushes: &[Push], meter: &mut Meter) -> Result<Vec<Direction>, Stop> {
        let floor = &self.floor;
        let mut walker = W::ON_HEAP.then(|| Walker::new(floor.size));
        let mut ring_walker = RingWalker::new();
        let mut moves = Vec::with_capacity(pushes.len() * 4);
        let mut boxes = self.starts.clone();
        let mut player = self.player;
        for &push in pushes {
            let stand = self.stand(push);
            if let Some(walker) = &mut walker {
                let is_box = |cell| boxes.contains(cell);
                walker.walk(floor, player, stand, is_box, &mut moves, meter)?;
            } else {
                ring_walker.walk(floor, player, stand, &(&floor.cells - &boxes), &mut moves);
            }
            moves.push(push.direction());
            player = push.from();
            boxes.remove(player);
            boxes.insert(self.landing(push));
        }
        Ok(moves)
    }

    /// The pushes among the moves of a solution.
    pub fn without_walks(&self, moves: &[Direction]) -> Vec<Push> {
        let mut pushes = Vec::new();
        let mut boxes = self.starts.clone();
        let mut player = self.player;
        for &direction in moves {
            player = self.floor.step(player, direction);
            if boxes.contains(player) {
                pushes.push(Push::new(player, direction));
                boxes.remove(player);
                boxes.insert(self.floor.step(player, direction));
            }
        }
        pushes
    }
}
