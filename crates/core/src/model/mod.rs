//! The types that all games share: why a level is invalid, and what is known about a valid one.

mod claim;
mod cost;
mod fault;
mod fingerprint;
mod logarithm;
mod pitfall;
mod range;
mod rating;
mod reason;
mod solution;

pub(crate) use claim::Claim;
pub use cost::Cost;
pub use fault::Fault;
pub use fingerprint::Fingerprint;
pub(crate) use logarithm::log2;
pub use pitfall::{LosingMove, Pitfall, Pitfalls};
pub use range::admits;
pub(crate) use rating::SolutionLength;
pub use rating::{DIFFICULTY_VERSION, Finality, Grade, Measures, Rating, Score, Surprisal};
pub use reason::{Reason, Status};
pub use solution::{ReplayError, Solution};
