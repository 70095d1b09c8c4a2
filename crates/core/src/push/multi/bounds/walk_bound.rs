//! A lower bound on the steps that push nothing. It can be added to any bound on pushes.
//!
//! ```text
//! #@$   .#   Whichever box takes which goal, the pushes carry the player 8 cells to the right in
//! # $   .#   all. But the player ends beside a goal, so at least 2 steps must lead back.
//! ```
//!
//! As vectors, the remaining pushes add up to the sum of the goals' coordinates minus the sum of
//! the boxes'. Add that vector to the player's cell: the walks must lead from there to a cell
//! beside a goal.

use crate::grid::{Cell, CellSet, Words};
use crate::push::multi::room::Room;
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// A cell's column and row, or the difference between two such pairs.
pub(in crate::push::multi) type Vector = [i32; 2];

/// Computes a lower bound on the steps that the player must still walk without pushing, from the
/// coordinates of the boxes and the goals.
pub(in crate::push::multi) struct WalkBound {
    width: i32,
    height: i32,
    /// Each cell's column and row.
    places: Vec<Vector>,
    /// Each cell's Manhattan distance to the nearest goal, ignoring walls.
    to_goal: Vec<u16>,
    /// The sum of the coordinates of all goals.
    sum_of_goals: Vector,
}

impl WalkBound {
    pub fn new<W: Words>(room: &Room<W>, meter: &mut Meter) -> Result<Self, Stop> {
        let width = room.floor.width;
        let size = room.floor.size;
        meter.spend(work::CELL * size)?;
        let mut places = meter.filled_vec([0; 2], size)?;
        for (index, place) in places.iter_mut().enumerate() {
            *place = [(index % width) as i32, (index / width) as i32];
        }

        let mut to_goal = meter.filled_vec(u16::MAX - 1, size)?;
        let mut sum_of_goals = [0; 2];
        for goal in &room.goals {
            to_goal[goal] = 0;
            sum_of_goals = [0, 1].map(|axis| sum_of_goals[axis] + places[goal][axis]);
        }
        // One sweep down and to the right, and one back, make a distance transform.
        let neighbours_before = |index: usize| {
            let left = (!index.is_multiple_of(width)).then(|| index - 1);
            left.into_iter().chain(index.checked_sub(width))
        };
        for index in 0..size {
            for before in neighbours_before(index) {
                to_goal[index] = to_goal[index].min(to_goal[before] + 1);
            }
        }
        for index in (0..size).rev() {
            for before in neighbours_before(index) {
                to_goal[before] = to_goal[before].min(to_goal[index] + 1);
            }
        }
        Ok(Self {
            width: width as i32,
            height: (size / width) as i32,
            places,
            to_goal,
            sum_of_goals,
        })
    }

    /// Returns the vector sum of the pushes that take `boxes` to the goals. It is the same for
    /// every solution.
    #[inline]
    pub fn remaining<W: Words>(&self, boxes: &CellSet<W>) -> Vector {
        let subtract =
            |[x, y]: Vector, cell: Cell| [x - self.places[cell][0], y - self.places[cell][1]];
        boxes.iter().fold(self.sum_of_goals, subtract)
    }

    /// Returns a lower bound on the steps without a push, for a player on `player` and the vector
    /// from [`remaining`](Self::remaining). A push leaves the bound unchanged, since it adds to the
    /// player's cell what it takes from `remaining`.
    #[inline]
    pub fn steps(&self, remaining: Vector, player: Cell) -> u32 {
        let x = self.places[player][0] + remaining[0];
        let y = self.places[player][1] + remaining[1];
        let near_x = x.max(0).min(self.width - 1);
        let near_y = y.max(0).min(self.height - 1);
        let on_board = u32::from(self.to_goal[(near_y * self.width + near_x) as usize]);
        (x.abs_diff(near_x) + y.abs_diff(near_y) + on_board).saturating_sub(1)
    }
}
