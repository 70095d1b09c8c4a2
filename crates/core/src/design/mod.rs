//! Designs levels to order, and finds what a level can do without.

mod idle;

pub use self::idle::{IdleCells, idle_cells};
