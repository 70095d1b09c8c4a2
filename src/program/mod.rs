//! The `puzzlemill` program: its commands, the run folder and the reports.

mod batch;
mod check;
pub(crate) mod cli;
pub(crate) mod duplicates;
mod export;
mod generate;
pub(crate) mod report;
mod status;
pub(crate) mod store;
mod terminal;
