//! A* over pushes, in two forms: one for the fewest pushes, and one for objectives that count
//! walks.

mod by_pushes;
mod frontier;
mod with_walks;

pub(in crate::push::multi) use by_pushes::PushAStar;
pub(in crate::push::multi) use with_walks::WalkAStar;
