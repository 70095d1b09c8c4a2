//! Vicinity search: A* within the vicinity of the best solution. The search widens the vicinity
//! whenever it finds nothing, and begins with the narrowest again for each new solution.

use super::vicinity::Vicinity;
use crate::grid::Words;
use crate::model::Cost;
use crate::push::multi::optimal::WalkAStar;
use crate::push::multi::search::{Search, SearchProgress, Turn};
use crate::push::multi::shared::Shared;
use crate::push::tuning::vicinity::Width;
use crate::search::Stop;

/// A local search that runs A* over the positions that differ in only a few boxes from those of the
/// best solution.
pub(in crate::push::multi) struct VicinitySearch<W> {
    /// The sizes of vicinity to try, in order.
    widths: &'static [Width],
    /// How many of `widths` have been searched without finding a better solution.
    exhausted: usize,
    /// The cost, with ties broken, of the solution whose vicinity is being searched.
    centre: Option<Cost>,
    /// The A* search of the present vicinity, if one is under way.
    search: Option<WalkAStar<W>>,
}

impl<W: Words> VicinitySearch<W> {
    pub fn new(widths: &'static [Width]) -> Self {
        Self {
            widths,
            exhausted: 0,
            centre: None,
            search: None,
        }
    }

    /// Drops the A* search, and refunds all memory charged to the turn's meter, since that search
    /// is all that a vicinity search holds.
    fn drop_search(&mut self, turn: &mut Turn<W>) {
        self.search = None;
        turn.meter.refund(turn.meter.bytes_used());
    }
}

impl<W: Words> Search<W> for VicinitySearch<W> {
    fn step(&mut self, turn: &mut Turn<W>) -> Result<SearchProgress<W>, Stop> {
        let shared = turn.shared;
        if self.centre != shared.best_rank() {
            self.centre = shared.best_rank();
            self.exhausted = 0;
            self.drop_search(turn);
        }
        let Some((best, &width)) = shared.best().zip(self.widths.get(self.exhausted)) else {
            return Ok(SearchProgress::Idle);
        };
        let search = match &mut self.search {
            Some(search) => search,
            empty => {
                let vicinity = Vicinity::new(
                    &shared.forward,
                    &shared.start,
                    &best.pushes,
                    width,
                    turn.meter,
                )?;
                empty.insert(WalkAStar::within(vicinity, turn)?)
            }
        };
        let progress = match search.step(turn)? {
            SearchProgress::Optimal(pushes) => SearchProgress::Found(pushes),
            SearchProgress::Exhausted => {
                self.exhausted += 1;
                SearchProgress::Going
            }
            progress => return Ok(progress),
        };
        self.drop_search(turn);
        Ok(progress)
    }

    fn is_idle(&self, shared: &Shared<W>) -> bool {
        self.exhausted == self.widths.len() && self.centre == shared.best_rank()
    }
}
