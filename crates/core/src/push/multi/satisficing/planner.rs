//! Prepares a packing plan: first its stages, and then their zones.

use super::Advice;
use super::packing_plan::{PackingPlan, PlanKind};
use super::unpacking::Unpacking;
use super::zones::Zoning;
use crate::grid::Words;
use crate::push::multi::macro_moves::MacroMoves;
use crate::push::multi::search::{Progress, Search, Turn};
use crate::push::tuning::planning;
use crate::search::{Stop, Work};

enum Task<W> {
    Unpacking(Box<Unpacking<W>>),
    Zoning(Zoning<W>),
}

pub(in crate::push::multi) struct Planner<W> {
    kind: PlanKind,
    task: Task<W>,
    macro_moves: MacroMoves<W>,
    /// On the present task.
    spent: Work,
}

impl<W: Words> Planner<W> {
    pub fn new(kind: PlanKind, turn: &mut Turn<W>) -> Result<Self, Stop> {
        Ok(Self {
            kind,
            task: Task::Unpacking(Box::new(Unpacking::new(kind, turn)?)),
            macro_moves: MacroMoves::new(turn.shared.room(kind.mode().reversed()), turn.meter)?,
            spent: Work::NONE,
        })
    }
}

impl<W: Words> Search<W> for Planner<W> {
    fn step(&mut self, turn: &mut Turn<W>) -> Result<Progress<W>, Stop> {
        let room = turn.shared.room(self.kind.mode().reversed());
        let started = turn.meter.work();
        match &mut self.task {
            Task::Unpacking(unpacking) => {
                let is_patient = self.spent < planning::PATIENCE;
                if self.spent >= planning::UNPACKING
                    || !unpacking.step(room, is_patient, &mut self.macro_moves, turn.meter)?
                {
                    let packed = turn.shared.first_boxes(room.mode);
                    self.task = Task::Zoning(Zoning::new(unpacking.stages(room), packed, room));
                    self.spent = Work::NONE;
                }
            }
            Task::Zoning(zoning) => {
                if self.spent >= planning::ZONING
                    || !zoning.step(room, &mut self.macro_moves, turn.meter)?
                {
                    let plan = PackingPlan::new(zoning.finish(room));
                    return Ok(Progress::Prepared(Box::new(Advice::Plan(self.kind, plan))));
                }
            }
        }
        self.spent += turn.meter.work() - started;
        Ok(Progress::Going)
    }
}
