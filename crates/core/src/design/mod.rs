//! Designs levels to order, by hill climbing.
//!
//! A *chain* begins with a random level, and changes it step by step. It keeps each change that
//! leaves the level no worse, since steps between equals lead on to better ones. A chain depends
//! only on its random numbers, and counts its work, so its level is the same on any machine.

mod assessor;
mod chain;
mod edits;
mod idle;
mod order;
#[cfg(test)]
mod tests;
mod tidy;

pub use self::chain::{Design, design};
pub use self::idle::{IdleCells, idle_cells};
pub use self::order::Order;
pub use self::tidy::outlined;
