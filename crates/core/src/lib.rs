//! The games of puzzlemill and their searches.
//!
//! This crate knows no files, formats or terminals. It is an inner part of the `puzzlemill` crate,
//! and its interface may change in any release.

pub mod curling;
pub mod design;
pub mod game;
pub mod grid;
pub mod model;
mod naive_player;
pub mod near;
pub mod oracle;
pub mod push;
pub mod rng;
pub mod score;
pub mod search;
pub mod shapes;
pub mod testing;
