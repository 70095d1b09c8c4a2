//! The solver for levels with several boxes. A lean A* settles most levels. The others go to a
//! portfolio of searches that work in rounds: some look for any solution, and the rest for a proof.

mod bounds;
mod culprits;
mod difficulty;
mod engine;
mod first_stage;
mod macro_moves;
mod meeting;
mod obstacles;
mod optimal;
mod optimizer;
mod pair_search;
mod portfolio;
mod position;
mod preparation;
mod pruning;
mod queue;
#[cfg(test)]
mod reference;
mod room;
mod satisficing;
mod scouting;
mod search;
mod shared;
mod surroundings;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;
mod trail;
mod tree;

pub use culprits::{Culprits, culprits};
pub(crate) use difficulty::{pitfalls, rate};
pub(super) use engine::{Engine, EngineTask, start};
pub use optimal::{BoundEvidence, PenalizedGroup, bound_evidence};
