//! How good a position looks. A position's children are scored one box at a time: the others are
//! counted once, and each destination adds only what it changes.

use std::cmp::Reverse;

use super::style::{Heading, Style};
use crate::grid::{Cell, CellSet, Direction, Words};
use crate::push::multi::room::Room;
use crate::push::multi::satisficing::buckets::FeatureVector;
use crate::push::multi::satisficing::packing_plan::{Packing, PackingPlan};
use crate::push::multi::satisficing::topology::Topology;
use crate::push::tuning::work;
use crate::search::Meter;

/// Counts of progress, in order of importance. Less is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Features {
    pub zones_left: u16,
    pub out_of_plan: u16,
    pub steps_left: u16,
    pub regions: u16,
    pub blocked_links: u16,
}

impl FeatureVector for Features {
    /// The order has already weighed the zones and the boxes out of plan.
    fn dominates(&self, later: &Self) -> bool {
        self.steps_left <= later.steps_left
            && self.regions <= later.regions
            && self.blocked_links <= later.blocked_links
    }
}

/// Less is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    pub features: Features,
    /// How many boxes block another's way to a goal.
    pub hotspots: u16,
    /// The pushes that the boxes need to get to where the search is heading.
    pub distance: u16,
    /// How many sides of boxes the player can get to.
    pub mobility: Reverse<u16>,
}

/// What one search scores by.
pub(super) struct Guide<'a, W> {
    pub room: &'a Room<W>,
    pub plan: &'a PackingPlan<W>,
    pub topology: &'a Topology<W>,
    pub style: Style,
}

/// The part of a score that depends on the boxes alone, ready for one more box.
pub(super) struct Tally<'a, W> {
    pub score: Score,
    packing: Packing<'a, W>,
    obstacles: CellSet<W>,
    /// One more box on one of these would block a link or be blocked by a box that is no hotspot.
    sensitive: CellSet<W>,
    /// The obstacles that are no hotspots.
    harmless: CellSet<W>,
}

impl<'a, W: Words> Guide<'a, W> {
    /// Whether a box that is where it is wanted can still be in the way.
    #[inline]
    fn minds_placed_boxes(&self) -> bool {
        matches!(self.style.heading, Heading::Away(_))
    }

    pub fn tally(&self, boxes: &CellSet<W>, meter: &mut Meter) -> Tally<'a, W> {
        let packing = self.plan.packing(boxes);
        let obstacles = if self.minds_placed_boxes() {
            boxes
        } else {
            &packing.loose
        }
        .clone();
        let mut score = Score::default();
        score.features.out_of_plan = (&packing.loose - &packing.stage.zone).len() as u16;
        score.features.zones_left = packing.left.zones as u16;
        score.features.steps_left = packing.left.steps as u16;

        let mut sensitive = self.room.floor.nothing();
        for link in self.topology.links() {
            if link.intersects(&obstacles) {
                score.features.blocked_links += 1;
            } else {
                sensitive |= link;
            }
        }
        let mut harmless = self.room.floor.nothing();
        let mut tests = self.plan.stage_count() + self.topology.links().len();
        for cell in obstacles.iter().filter(|_| self.style.counts_hotspots) {
            tests += 2;
            match self.topology.blocked_by(cell) {
                Some(blocked) if blocked.intersects(&obstacles) => score.hotspots += 1,
                Some(blocked) => {
                    harmless.insert(cell);
                    sensitive |= blocked;
                }
                None => {}
            }
        }
        meter.note(self.room.pass * (16 + tests) / 4);
        Tally {
            score,
            packing,
            obstacles,
            sensitive,
            harmless,
        }
    }

    /// The tally's score with one more box, which must not begin a new stage of the plan.
    #[inline]
    pub fn with_box(&self, tally: &Tally<W>, cell: Cell, meter: &mut Meter) -> Score {
        let mut score = tally.score;
        let stage = tally.packing.stage;
        if stage.next.contains(cell) {
            score.features.steps_left -= 1;
            if !self.minds_placed_boxes() {
                return score;
            }
        } else {
            score.features.out_of_plan += u16::from(!stage.zone.contains(cell));
        }
        let blocked = self
            .topology
            .blocked_by(cell)
            .filter(|_| self.style.counts_hotspots);
        score.hotspots +=
            u16::from(blocked.is_some_and(|blocked| blocked.intersects(&tally.obstacles)));
        if tally.sensitive.contains(cell) {
            let links = self.topology.links();
            meter.note(work::DISTANCE * 3 * (links.len() + tally.harmless.len()));
            let is_closed =
                |link: &&CellSet<W>| link.contains(cell) && !link.intersects(&tally.obstacles);
            score.features.blocked_links += links.iter().filter(is_closed).count() as u16;
            let blocks = |&other: &Cell| {
                self.topology
                    .blocked_by(other)
                    .is_some_and(|blocked| blocked.contains(cell))
            };
            score.hotspots += tally.harmless.iter().filter(blocks).count() as u16;
        }
        score
    }

    #[inline]
    pub fn mobility(&self, boxes: &CellSet<W>, reach: &CellSet<W>, meter: &mut Meter) -> usize {
        meter.note(self.room.pass * 4);
        let sides = |side| (self.room.floor.beside(reach, side) & boxes).len();
        sides(Direction::Up)
            + sides(Direction::Right)
            + sides(Direction::Down)
            + sides(Direction::Left)
    }
}
