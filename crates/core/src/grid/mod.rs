//! Rectangles of cells, with no knowledge of any game.

mod board;
mod cell;
mod cell_set;
mod direction;
mod symmetry;
#[cfg(test)]
mod tests;

pub(crate) use board::hash_of_tiles;
pub use board::{Board, MAX_SIDE, Spot, tile};
pub use cell::Cell;
pub(crate) use cell_set::{CellSet, Words};
pub use direction::Direction;
pub(crate) use symmetry::{Oriented, Window};
