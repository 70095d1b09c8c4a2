//! Vicinity search: A* within the vicinity of the best solution. It widens whenever it finds
//! nothing, and begins narrow again with each new solution.

use super::vicinity::Vicinity;
use crate::grid::Words;
use crate::model::Cost;
use crate::push::multi::optimal::WalkAStar;
use crate::push::multi::search::{Progress, Search, Turn};
use crate::push::multi::shared::Shared;
use crate::push::tuning::vicinity::Width;
use crate::search::Stop;

pub(in crate::push::multi) struct VicinitySearch<W> {
    widths: &'static [Width],
    /// How many of them hold no better solution.
    exhausted: usize,
    /// The rank of the solution in the middle.
    centre: Option<Cost>,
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

    /// The search is all that this member holds.
    fn drop_search(&mut self, turn: &mut Turn<W>) {
        self.search = None;
        turn.meter.refund(turn.meter.bytes_used());
    }
}

impl<W: Words> Search<W> for VicinitySearch<W> {
    fn step(&mut self, turn: &mut Turn<W>) -> Result<Progress<W>, Stop> {
        let shared = turn.shared;
        if self.centre != shared.best_rank() {
            self.centre = shared.best_rank();
            self.exhausted = 0;
            self.drop_search(turn);
        }
        let Some((best, &width)) = shared.best().zip(self.widths.get(self.exhausted)) else {
            return Ok(Progress::Idle);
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
            Progress::Optimal(pushes) => Progress::Found(pushes),
            Progress::Exhausted => {
                self.exhausted += 1;
                Progress::Going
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
