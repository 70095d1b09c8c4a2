//! One search of the portfolio, with all that is its own.

use super::SearchRole;
use crate::grid::Words;
use crate::model::Claim;
use crate::push::floor::Mode;
use crate::push::multi::meeting::Visitor;
use crate::push::multi::pruning::Finds;
use crate::push::multi::search::{Progress, Search, Turn};
use crate::push::multi::shared::Shared;
use crate::push::multi::table::Id;
use crate::push::multi::tree::Tree;
use crate::push::tuning::{MAX_RESTARTS, proof_shares};
use crate::search::{Account, Meter, Stop, Work};

/// How a turn ended.
pub(super) struct TurnReport<W> {
    pub progress: Result<Progress<W>, Stop>,
    pub lower_bound: u32,
    /// The pushes of the best solution that the member saw, or 0 if it saw none.
    pub pushes_to_beat: u32,
    /// The claim that nothing beats the best solution that the member saw. The member prunes by
    /// that solution, so it can claim no more.
    pub strongest_claim: Claim,
}

pub(super) struct PortfolioMember<W> {
    pub role: SearchRole,
    pub visitor: Visitor,
    pub shares: usize,
    /// Its work since it last bettered the solution or the bound, once there is a solution.
    pub work_since_gain: Work,
    /// Made in its first turn, so that making it is shared out like any other work.
    pub search: Option<Box<dyn Search<W>>>,
    pub finds: Finds<W>,
    /// By mode, the first of its positions that the meeting table lacks.
    pub first_unentered: [Id; 2],
    pub account: Account,
    /// How far its last step ran past its share. It makes up for that in the next rounds.
    pub debt: Work,
    pub restarts: u32,
    /// The variation of its first start. No two tries at a level share one.
    pub first_variation: u32,
    pub is_retired: bool,
    /// Waits here for the end of the round.
    pub report: Option<TurnReport<W>>,
}

impl<W: Words> PortfolioMember<W> {
    pub fn new(role: SearchRole, visitor: Visitor, earlier_tries: u32) -> Self {
        Self {
            role,
            visitor,
            first_unentered: [Id::FIRST; 2],
            shares: 1,
            work_since_gain: Work::NONE,
            search: None,
            finds: Finds::default(),
            account: Account::default(),
            debt: Work::NONE,
            restarts: 0,
            first_variation: earlier_tries.wrapping_mul(MAX_RESTARTS + 1),
            is_retired: false,
            report: None,
        }
    }

    pub fn is_ready(&self, shared: &Shared<W>, roles: &[SearchRole]) -> bool {
        match &self.search {
            Some(search) => !search.is_idle(shared),
            None => self.role.can_start(shared, roles),
        }
    }

    /// Works for about `share`, and gives the work done.
    pub fn take_turn(&mut self, shared: &Shared<W>, share: Work, mut meter: Meter) -> Work {
        let started = meter.work();
        if self.debt < share {
            let until = meter.begin_turn(share - self.debt);
            let variation = self.first_variation.wrapping_add(self.restarts);
            let progress = meter.charging(&mut self.account, |meter| {
                let turn = &mut Turn {
                    shared,
                    finds: &mut self.finds,
                    meter,
                };
                let search = match &mut self.search {
                    Some(search) => search,
                    empty => empty.insert(self.role.start(variation, turn)?),
                };
                search.advance(until, turn)
            });
            self.report = Some(TurnReport {
                progress,
                lower_bound: self
                    .search
                    .as_ref()
                    .map_or(0, |search| search.lower_bound()),
                pushes_to_beat: shared.best().map_or(0, |best| best.pushes.len() as u32),
                strongest_claim: shared.claim_of_best(),
            });
        }
        let work = meter.work() - started;
        self.debt = self.debt + work - share;
        if shared.best().is_some() {
            self.work_since_gain += work;
        }
        work
    }

    pub fn tree(&self, mode: Mode) -> Option<&dyn Tree<W>> {
        self.search.as_ref()?.tree(mode)
    }

    /// Its shares, in thousandths. They fade while it has nothing to show, so the work goes to
    /// whichever search suits the level.
    pub fn weight(&self, shared: &Shared<W>) -> usize {
        if self.leads_the_proof(shared) {
            return self.shares * 1000 * proof_shares::LEADER_FACTOR;
        }
        let half_life = proof_shares::HALF_LIFE.as_nodes();
        let thousandths = 1000 * half_life / (half_life + self.work_since_gain.as_nodes());
        self.shares * thousandths.max(1) as usize
    }

    /// Whether it can finish the proof, and no other search has a higher bound.
    fn leads_the_proof(&self, shared: &Shared<W>) -> bool {
        let bound = self
            .search
            .as_ref()
            .map_or(0, |search| search.lower_bound());
        shared.best().is_some()
            && self.role.objective().is_some()
            && shared.tightened(bound) >= shared.lower_bound()
    }

    pub fn bytes_by_weight(&self, shared: &Shared<W>) -> usize {
        self.account.borrowed().saturating_mul(1000) / self.weight(shared)
    }

    /// Forgets the search, so that the next turn begins it again.
    pub fn reset(&mut self) {
        self.search = None;
        self.first_unentered = [Id::FIRST; 2];
        self.finds = Finds::default();
        self.account = Account::default();
    }

    /// Gives up its memory. A search for any solution may fare better in another order, but a proof
    /// would need as much again.
    pub fn evict(&mut self) {
        self.reset();
        self.restarts += 1;
        self.is_retired = !self.role.gains_by_restarting() || self.restarts > MAX_RESTARTS;
    }
}
