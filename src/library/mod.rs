//! The public interface. Whatever is here is promised for good, so it is small and hides every
//! field.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod binding;
mod game;
mod level;
mod levels;
mod memory;
mod options;
mod reader;
#[cfg(feature = "cli")]
pub(crate) mod record;
mod solver;
#[cfg(test)]
mod tests;

pub use game::Game;
pub use level::{InvalidLevel, Level};
pub use levels::{Levels, ReadWarning};
pub(crate) use memory::memory_pool;
pub use options::Options;
pub use reader::{ReadError, Reader};
pub use solver::Solver;
