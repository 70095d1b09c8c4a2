//! Finds the throws along a solution with which the naive player would lose the level.

use super::rink::{Rink, ThrowEnd};
use super::{CurlingRules, fewest_throws};
use crate::grid::{Board, Cell, Direction, tile};
use crate::model::{LosingMove, Pitfalls, Solution};
use crate::naive_player::Choice;
use crate::naive_player::pitfalls::{self, Fork, Prospect, Referee};
use crate::search::{Meter, Stop, Work};

/// A throw, and where it ends on the rink.
type Throw = (Direction, ThrowEnd);

/// Returns the pitfalls along a replayed `solution` of `board`, as far as the meter's limits allow.
/// Fails if they do not cover the level's bounds.
pub fn pitfalls(
    board: &Board,
    rules: CurlingRules,
    solution: &Solution,
    meter: &mut Meter,
) -> Result<Pitfalls, Stop> {
    let mut rink = Rink::new(board, rules, meter)?.expect("the level has a solution");
    let mut stone = rink.start;
    let mut forks = Vec::new();
    let mut ends = Vec::new();
    let mut choices = Vec::new();
    for (step, own) in (0..).zip(solution.directions()) {
        let throw = |direction| Some((direction, rink.throw(stone, direction, |_| false)?));
        choices.clear();
        choices.extend(Direction::ALL.into_iter().filter_map(throw).map(|play| {
            let bound = rink.bound(play.1.stone);
            Choice { play, bound }
        }));
        let is_own = |(direction, _): Throw| direction == own;
        forks.push(Fork::new(step, rink.bound(stone), &choices, is_own));

        let (_, end) = throw(own).expect("the throw leads on");
        if let Some(block) = end.broken {
            rink.board.cells[block] = tile::FLOOR;
        }
        stone = end.stone;
        ends.push(end);
    }
    let referee = &mut ThrowReferee { board, rink, ends };
    Ok(pitfalls::find(forks, referee, meter))
}

/// Decides the throws that leave a solution.
struct ThrowReferee<'a> {
    board: &'a Board,
    rink: Rink,
    /// Where each of the solution's throws ends on the rink.
    ends: Vec<ThrowEnd>,
}

impl ThrowReferee<'_> {
    /// Returns the cell of the board that is `cell` of the rink, which has a ring around it.
    fn on_board(&self, cell: Cell) -> Cell {
        let mut spot = self.rink.board.spot(cell);
        spot.row -= 1;
        spot.column -= 1;
        self.board.cell(spot)
    }

    /// Returns the board after the solution's first `turn` throws, and one that ends at `end`.
    fn board_after(&self, turn: usize, end: ThrowEnd) -> Board {
        let mut board = self.board.clone();
        let ends = self.ends[..turn].iter().chain([&end]);
        for block in ends.filter_map(|end| end.broken) {
            board.cells[self.on_board(block)] = tile::FLOOR;
        }
        board.cells[self.on_board(self.rink.start)] = tile::FLOOR;
        board.cells[self.on_board(end.stone)] = tile::PIECE;
        board
    }
}

impl Referee for ThrowReferee<'_> {
    type Move = Throw;

    fn decide(
        &mut self,
        turn: usize,
        (_, end): Throw,
        effort: Work,
        meter: &mut Meter,
    ) -> Result<Prospect, Stop> {
        let mut rules = self.rink.rules;
        rules.max_throws = rules.max_throws.map(|most| most - (turn as u32 + 1));
        Ok(match self.rink.bound(end.stone) {
            0 => Prospect::Solvable,
            bound if rules.max_throws.is_some_and(|left| bound > left) => Prospect::Lost,
            _ => {
                let board = self.board_after(turn, end);
                let search = |meter: &mut Meter| fewest_throws(&board, rules, meter);
                Prospect::of_search(meter.with_effort(effort, search))
            }
        })
    }

    fn locate(&self, turn: usize, (direction, _): Throw) -> LosingMove {
        let last_end = self.ends[..turn].last();
        let from = self.on_board(last_end.map_or(self.rink.start, |end| end.stone));
        LosingMove { from, direction }
    }
}
