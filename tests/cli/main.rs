//! Tests of the real program, from outside.

mod authors;
mod check;
mod contest;
mod datasets;
mod export;
mod faults;
mod generate;
mod nights;
mod reading;
mod recipes;
mod reports;
mod runs;
mod slips;
mod slurm;
mod support;
mod walk;
