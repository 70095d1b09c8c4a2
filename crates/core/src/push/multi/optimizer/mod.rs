//! Three kinds of local search that shorten the best solution.

mod rearrange;
mod reroute;
#[cfg(test)]
mod tests;
mod vicinity;
mod vicinity_search;

pub(super) use rearrange::Rearranger;
pub(super) use reroute::Rerouter;
pub(super) use vicinity::Vicinity;
pub(super) use vicinity_search::VicinitySearch;
