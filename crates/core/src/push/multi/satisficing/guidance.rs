//! What some searches prepare for the others.

use std::sync::Arc;

use strum::EnumCount;

use super::packing_plan::{PackingPlan, PlanKind};
use super::topology::Topology;
use super::{Opening, Target};
use crate::grid::{CellSet, Words};
use crate::push::floor::Mode;

pub(in crate::push::multi) enum Advice<W> {
    Plan(PlanKind, PackingPlan<W>),
    Topology(Mode, Topology<W>),
}

impl<W: Words> Advice<W> {
    pub fn bytes(&self) -> usize {
        match self {
            Self::Plan(_, plan) => plan.bytes(),
            Self::Topology(_, topology) => topology.bytes(),
        }
    }
}

pub(in crate::push::multi) struct Guidance<W> {
    plans: [Option<Arc<PackingPlan<W>>>; PlanKind::COUNT],
    topologies: [Option<Topology<W>>; 2],
    targets: Vec<Target<W>>,
}

impl<W> Default for Guidance<W> {
    fn default() -> Self {
        Self {
            plans: Default::default(),
            topologies: Default::default(),
            targets: Vec::new(),
        }
    }
}

impl<W: Words> Guidance<W> {
    pub fn add(&mut self, advice: Advice<W>) {
        match advice {
            Advice::Plan(kind, plan) => self.plans[kind as usize] = Some(Arc::new(plan)),
            Advice::Topology(mode, topology) => self.topologies[mode as usize] = Some(topology),
        }
    }

    /// Keeps a target if it is the best of its source so far.
    pub fn offer(&mut self, target: &Target<W>) {
        match self
            .targets
            .iter_mut()
            .find(|kept| kept.source == target.source)
        {
            Some(kept) if target.openness < kept.openness => *kept = target.clone(),
            Some(_) => {}
            None => self.targets.push(target.clone()),
        }
    }

    pub(super) fn target(&self, source: Opening) -> Option<&Target<W>> {
        self.targets.iter().find(|target| target.source == source)
    }

    pub fn plan(&self, kind: PlanKind) -> Option<&Arc<PackingPlan<W>>> {
        self.plans[kind as usize].as_ref()
    }

    pub fn topology(&self, mode: Mode) -> Option<&Topology<W>> {
        self.topologies[mode as usize].as_ref()
    }

    /// How far these boxes are from the end of a plan, or 0 without one.
    #[inline]
    pub fn steps_left(&self, kind: PlanKind, boxes: &CellSet<W>) -> u32 {
        self.plan(kind)
            .map_or(0, |plan| plan.packing(boxes).left.steps)
    }
}
