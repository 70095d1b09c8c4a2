//! The types that all games share: why a level is invalid, and what is known about a valid one.

mod claim;
mod cost;
mod fault;
mod fingerprint;
mod range;
mod rating;
mod reason;
mod solution;

pub(crate) use claim::Claim;
pub(crate) use cost::Cost;
pub use fault::Fault;
pub use fingerprint::Fingerprint;
pub use range::admits;
pub(crate) use rating::log2_hundredths;
pub use rating::{DIFFICULTY_VERSION, GRADES, Measures, Rating, Score};
pub use reason::{Reason, Status};
pub use solution::{ReplayError, Solution};
