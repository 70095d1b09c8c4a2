//! The packing plan: an order in which the goals can be filled, with any parking on the way.

use strum::EnumCount;

use crate::grid::{CellSet, Words};
use crate::push::floor::{Floor, Mode};

/// Which way a plan runs, and where it takes the boxes to come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount)]
pub(in crate::push::multi) enum PlanKind {
    /// From the area that the most boxes can get to without crossing a goal.
    Entrance,
    /// From the cells on which they start, one from each.
    Supply,
    /// For a search that pulls, from any cell on which a box starts.
    Backward,
}

impl PlanKind {
    pub fn mode(self) -> Mode {
        if self == Self::Backward {
            Mode::Pull
        } else {
            Mode::Push
        }
    }
}

/// Once `base` is filled, `next` can be filled in any order.
#[derive(Clone)]
pub(super) struct Stage<W> {
    pub base: CellSet<W>,
    pub next: CellSet<W>,
    /// Where a box can wait for its turn. One that is anywhere else is out of plan.
    pub zone: CellSet<W>,
}

impl<W: Words> Stage<W> {
    /// With no cell out of plan.
    pub fn new(floor: &Floor<W>, base: CellSet<W>, next: CellSet<W>) -> Self {
        Self {
            base,
            next,
            zone: floor.cells.clone(),
        }
    }
}

/// What lies between a stage's base and the end.
#[derive(Clone, Copy, Default)]
pub(super) struct Ahead {
    pub steps: u32,
    /// How often the zone has yet to change.
    pub zones: u32,
}

pub(in crate::push::multi) struct PackingPlan<W> {
    /// The last stage first.
    stages: Vec<(Stage<W>, Ahead)>,
}

/// How far a position has come.
pub(super) struct Packing<'a, W> {
    pub stage: &'a Stage<W>,
    pub left: Ahead,
    /// The boxes that the plan has not placed yet.
    pub loose: CellSet<W>,
}

impl<W: Words> PackingPlan<W> {
    /// The last stage comes first, and the first must have no base.
    pub(super) fn new(stages: Vec<Stage<W>>) -> Self {
        let mut plan = Self {
            stages: Vec::with_capacity(stages.len()),
        };
        let mut ahead = Ahead::default();
        for stage in stages {
            let later = plan.stages.last();
            ahead.zones += u32::from(later.is_some_and(|(later, _)| later.zone != stage.zone));
            ahead.steps += stage.next.len() as u32;
            plan.stages.push((stage, ahead));
        }
        plan
    }

    /// Has these cells filled in any order.
    pub(super) fn unordered(floor: &Floor<W>, cells: CellSet<W>) -> Self {
        Self::new(vec![Stage::new(floor, floor.nothing(), cells)])
    }

    #[inline]
    pub(super) fn packing(&self, boxes: &CellSet<W>) -> Packing<'_, W> {
        let reached = self
            .stages
            .iter()
            .find(|(stage, _)| stage.base.is_subset(boxes));
        let (stage, ahead) = reached.expect("the first stage has no base");
        let placed = boxes & &stage.next;
        Packing {
            stage,
            left: Ahead {
                steps: ahead.steps - placed.len() as u32,
                ..*ahead
            },
            loose: boxes - &stage.base - placed,
        }
    }

    /// The cells on which one more box would begin a later stage.
    #[inline]
    pub(super) fn completing_cells(&self, floor: &Floor<W>, boxes: &CellSet<W>) -> CellSet<W> {
        let mut cells = floor.nothing();
        for (stage, _) in &self.stages {
            let missing = &stage.base - boxes;
            match missing.first() {
                None => break,
                Some(cell) if missing.without(cell).is_empty() => cells.insert(cell),
                Some(_) => {}
            }
        }
        cells
    }

    pub(super) fn stage_count(&self) -> usize {
        self.stages.len()
    }

    pub(super) fn bytes(&self) -> usize {
        let set_bytes = self.stages[0].0.base.heap_bytes();
        size_of_val(&self.stages[..]) + 3 * self.stages.len() * set_bytes
    }
}
