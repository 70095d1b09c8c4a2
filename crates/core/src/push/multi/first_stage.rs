//! A first stage: one lean search, for a fixed amount of work.

use super::pruning::Finds;
use super::search::{Progress, Search, Turn};
use super::shared::Shared;
use crate::grid::Words;
use crate::model::Claim;
use crate::search::{Account, Meter, Stop, Work};

/// A search that counts the positions that it has looked at.
pub(super) trait CountsExpansions<W>: Search<W> {
    fn expansions(&self) -> usize;
}

/// How a first stage's search is made.
pub(super) type Starter<W, S> = fn(&mut Turn<W>) -> Result<S, Stop>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StageEnding {
    Proof,
    OutOfWork,
    OutOfMemory,
}

pub(super) struct FirstStage<W, S> {
    start: Starter<W, S>,
    /// Absent until the first turn, and after a step has been broken off.
    search: Option<S>,
    account: Account,
    length: Work,
    spent: Work,
    /// What the search knew before its first step.
    pub first_bound: u32,
}

impl<W: Words, S: CountsExpansions<W>> FirstStage<W, S> {
    pub fn new(start: Starter<W, S>, length: Work) -> Self {
        Self {
            start,
            search: None,
            account: Account::default(),
            length,
            spent: Work::NONE,
            first_bound: 0,
        }
    }

    pub fn expansions(&self) -> usize {
        self.search.as_ref().map_or(0, S::expansions)
    }

    /// What it holds without the pool's knowledge.
    pub fn unborrowed(&self) -> usize {
        self.account.unborrowed()
    }

    /// Works until the stage ends. After a limit it can be called again. The level has borrowed
    /// `table_bytes` besides.
    pub fn run(
        &mut self,
        shared: &mut Shared<W>,
        turn_length: Work,
        table_bytes: usize,
        meter: &mut Meter,
    ) -> Result<StageEnding, Stop> {
        while self.spent < self.length {
            let length = turn_length
                .min(self.length - self.spent)
                .min(meter.work_left());
            let mut account = std::mem::take(&mut self.account);
            let progress =
                meter.charging(&mut account, |meter| self.take_turn(shared, length, meter));
            self.account = account;
            let progress = progress.and_then(|progress| match progress {
                Progress::Optimal(pushes) => {
                    shared.offer(pushes, meter).map(|_| Progress::Exhausted)
                }
                other => Ok(other),
            });
            let bound = Claim::of_bound(self.search.as_ref().map_or(0, S::lower_bound));
            shared.add_claim(bound.min(shared.claim_of_best()));
            match progress {
                Ok(Progress::Exhausted) => return Ok(StageEnding::Proof),
                Ok(_) if meter.work_left() == Work::NONE => return Err(Stop::Nodes),
                Ok(_) => meter.check()?,
                Err(Stop::Memory) => {
                    let held = self.account.borrowed() + table_bytes;
                    meter.note_eviction(self.account.lent_at_refusal(), held);
                    return Ok(StageEnding::OutOfMemory);
                }
                Err(stop) => {
                    *self = Self {
                        first_bound: self.first_bound,
                        ..Self::new(self.start, self.length)
                    };
                    return Err(stop);
                }
            }
        }
        Ok(StageEnding::OutOfWork)
    }

    fn take_turn(
        &mut self,
        shared: &Shared<W>,
        length: Work,
        meter: &mut Meter,
    ) -> Result<Progress<W>, Stop> {
        let until = meter.begin_turn(length);
        let origin = meter.work() - self.spent;
        let turn = &mut Turn {
            shared,
            finds: &mut Finds::default(),
            meter,
        };
        let search = match &mut self.search {
            Some(search) => search,
            empty => {
                let search = empty.insert((self.start)(turn)?);
                self.first_bound = search.lower_bound();
                search
            }
        };
        let progress = loop {
            if turn.meter.work() >= until {
                break Progress::Going;
            }
            let progress = search.step(turn)?;
            // On small boards a position costs less than a node, but users count it as one.
            turn.meter
                .note(origin + Work::NODE * search.expansions() - turn.meter.work());
            match progress {
                Progress::Going => {}
                other => break other,
            }
        };
        self.spent = turn.meter.work() - origin;
        Ok(progress)
    }
}
