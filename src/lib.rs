//! Optimal solving of Sokoban ("push") and curling puzzles.
//!
//! The `puzzlemill` program solves whole corpora. This library has its basic steps: a [`Reader`]
//! gives [`Level`]s, which can be solved and have answers scored, and a [`Solver`] does that for
//! many at once.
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
//!
//! # Features
//!
//! - `cli`, on by default, builds the program. Without it, the library has far fewer dependencies.
//! - `parquet`, which `cli` implies, reads Parquet data sets.

// Some of what the lower layers offer is used only by the program.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod curling;
mod draw;
mod game;
#[cfg(any(test, feature = "cli"))]
mod generate;
mod grid;
mod input;
mod library;
mod model;
mod push;
mod rng;
mod score;
mod search;
#[cfg(test)]
mod testing;

#[cfg(feature = "cli")]
mod batch;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod binding;
#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod duplicates;
#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "cli")]
mod progress;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod status;
#[cfg(feature = "cli")]
mod store;
#[cfg(feature = "cli")]
mod terminal;
#[cfg(feature = "cli")]
mod viewer;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run as run_command_line;
pub use curling::{Blocks, Edge};
pub use game::{Game, Outcome};
#[cfg(fuzzing)]
pub use input::fuzzing::read_in_every_way;
pub use input::{Actions, BadActions, BadEncoding, BadLegend, Blocked, Legend};
pub use library::{InvalidLevel, Level, Levels, Options, ReadError, ReadWarning, Reader, Solver};
pub use model::{Fingerprint, Reason, ReplayError, Solution, Status};
pub use push::Objective;
pub use score::{AnswerResult, AnswerScore};
