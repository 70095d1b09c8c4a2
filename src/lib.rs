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

#![warn(missing_docs)]

mod library;
#[cfg(feature = "cli")]
mod program;

pub use puzzlemill_core::curling::{Blocks, Edge};
pub use puzzlemill_core::game::Blocked;
pub use puzzlemill_core::model::{Fingerprint, Reason, ReplayError, Solution, Status};
pub use puzzlemill_core::push::Objective;
pub use puzzlemill_core::score::{AnswerResult, AnswerScore};
pub use puzzlemill_formats::{Actions, BadActions, BadEncoding, BadLegend, Legend};

pub use self::library::{
    Game, InvalidLevel, Level, Levels, Options, Outcome, ReadError, ReadWarning, Reader, Solver,
};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use self::{
    library::binding,
    program::cli::{run as run_command_line, run_with as run_command_line_with},
};
