//! The `puzzlemill` program: its commands, the run folder and the reports.

mod batch;
mod check;
pub(crate) mod cli;
mod diff;
mod duplicates;
mod export;
mod generate;
mod report;
mod status;
mod store;
mod terminal;

pub use self::store::is_run_output;
