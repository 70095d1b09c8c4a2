//! The places along a solution where the naive player may lose the level.

use crate::grid::{Cell, Direction};

/// A push or a throw after which the level is proven to have no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LosingMove {
    /// The cell of the box or the stone before the move.
    pub from: Cell,
    pub direction: Direction,
}

/// A position along a solution in which the naive player considers moves that lose.
#[derive(Clone, Debug, PartialEq)]
pub struct Pitfall {
    /// How many of the solution's moves lead to the position. The last of them is no walk.
    pub step: u32,
    /// The chance, from 0 to 1, that the player's next push or throw is one of `moves`.
    pub chance: f32,
    pub moves: Vec<LosingMove>,
}

/// The pitfalls that a search has found along one solution.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pitfalls {
    /// The pitfalls, in the solution's order.
    pub found: Vec<Pitfall>,
    /// Whether every choice was decided. If not, other moves may lose too.
    pub is_complete: bool,
}
