//! End-to-end tests, which run the `puzzlemill` binary.

mod answers;
mod authors;
mod check;
mod contest;
mod copies;
mod datasets;
mod diff;
mod difficulty;
mod export;
mod faults;
mod generate;
mod guides;
mod ice;
mod making;
mod nights;
mod prompts;
mod reading;
mod recipes;
mod reports;
mod runs;
mod slips;
mod slurm;
mod stops;
mod support;
mod verify;
mod walk;
#[cfg(unix)]
mod wrong_solvers;
