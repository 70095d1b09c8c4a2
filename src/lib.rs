//! Optimal solving of Sokoban ("push") and curling puzzles.
//!
//! The `puzzlemill` program solves whole corpora. This library has its three basic steps: reading
//! levels, solving one, and replaying a solution.
//!
//! ```
//! use puzzlemill::{Objective, Options, Reader, Status};
//!
//! let levels = Reader::new().read_text("######\n#@$ .#\n######\n")?;
//! let options = Options::new().objective(Objective::Moves);
//!
//! let outcome = levels[0].solve(&options)?;
//! assert_eq!(outcome.status(), Status::Solved);
//! assert_eq!(outcome.optimal(), Some(2));
//!
//! let solution = levels[0].replay("2r", &options)?;
//! assert_eq!(solution.as_str(), "RR");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod check;
mod cli;
mod curling;
mod draw;
mod duplicates;
mod export;
mod game;
mod generate;
mod grid;
mod input;
mod library;
mod model;
mod progress;
mod push;
mod report;
mod rng;
mod search;
mod status;
mod store;
mod terminal;
#[cfg(test)]
mod testing;
mod viewer;

#[doc(hidden)]
pub use cli::run as run_command_line;
pub use curling::{Blocks, Edge};
pub use game::{Game, Outcome};
#[cfg(fuzzing)]
pub use input::fuzzing::read_in_every_way;
pub use library::{InvalidLevel, Level, Options, ReadError, Reader};
pub use model::{Reason, ReplayError, Solution, Status};
pub use push::Objective;
