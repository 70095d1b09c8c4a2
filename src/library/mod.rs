//! The public interface. Every later release must keep it, so it is small and has no public fields.
//!
//! The modules under the `cli` feature are no part of that promise. They serve the Python package,
//! which includes the program, and `record` serves the program's reports too.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod binding;
mod game;
mod level;
mod levels;
mod memory;
mod options;
mod oracle;
mod outcome;
mod reader;
#[cfg(feature = "cli")]
pub(crate) mod record;
#[cfg(feature = "cli")]
mod snapshot;
mod solver;
#[cfg(test)]
mod tests;
mod workers;

pub use game::Game;
pub use level::{InvalidLevel, Level};
pub use levels::{Levels, ReadWarning};
pub(crate) use memory::memory_pool;
pub use options::Options;
pub use oracle::Oracle;
pub use outcome::Outcome;
pub use reader::{ReadError, Reader};
pub use solver::Solver;
