//! Feature space search, after Shoham and Schaeffer (2020).
//!
//! Positions with the same counts of progress share a bucket. The search visits the buckets in turn
//! and tries the cheapest untried macro move of each. A move costs nothing if an advisor names it,
//! and 1 otherwise.

mod advisors;
mod children;
mod score;
mod style;
#[cfg(test)]
mod tests;

use std::num::NonZeroU16;
use std::sync::Arc;

use hashbrown::HashMap;
use strum::VariantArray;

use self::advisors::{Advisor, Situation};
use self::children::{Children, Ranked};
use self::score::{Features, Guide};
pub(in crate::push::multi) use self::style::{Heading, Opening, Style};
use super::buckets::Buckets;
use super::packing_plan::PackingPlan;
use super::target::{Openness, Target};
use crate::grid::{Cell, CellSet, Words};
use crate::push::floor::Mode;
use crate::push::multi::bounds::{DistanceTable, Rematching};
use crate::push::multi::macro_moves::MacroMove;
use crate::push::multi::position::Position;
use crate::push::multi::pruning::Pruner;
use crate::push::multi::room::Room;
use crate::push::multi::search::{Progress, Search, Turn};
use crate::push::multi::table::{Id, Table};
use crate::push::multi::tree::{Tree, pushes_to};
use crate::push::tuning::{fess, work};
use crate::search::{Meter, Stop, Work};

/// A move that has yet to be tried.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    weight: u16,
    ranked: Ranked,
    parent: Id,
    /// If more moves of the parent follow this one, how many have been queued.
    ends_window: Option<NonZeroU16>,
}

/// A position that is being expanded.
#[derive(Clone, Copy)]
struct Parent {
    id: Id,
    /// That of the moves which no advisor names.
    weight: u16,
    bucket: Features,
}

/// The target that a search heads for.
#[derive(Clone, Copy)]
struct Pursuit {
    openness: Openness,
    /// Until the meter shows this, a better target does not make the search begin again.
    until: Work,
}

pub(in crate::push::multi) struct Fess<W> {
    style: Style,
    plan: Arc<PackingPlan<W>>,
    pursuit: Option<Pursuit>,
    pruner: Pruner<W>,
    children: Children<W>,
    positions: Table<W, Id>,
    buckets: Buckets<Features, Candidate>,
    /// By bucket, the cells on which its boxes have stood. Kept only for novelty.
    trodden: HashMap<Features, CellSet<W>>,
    first_players: Vec<Cell>,
    /// Kept only by an opening.
    most_open: Option<Target<W>>,
}

impl<W: Words> Fess<W> {
    /// Its heading must be [prepared](Heading::is_prepared).
    pub fn new(style: Style, variation: u32, turn: &mut Turn<W>) -> Result<Self, Stop> {
        let room = turn.shared.room(style.heading.mode());
        let floor = &room.floor;
        let first_boxes = turn.shared.first_boxes(room.mode);
        let guidance = &turn.shared.guidance;
        let unordered = |cells| Arc::new(PackingPlan::unordered(floor, cells));
        let mut distances = Arc::clone(&room.distances);
        let mut pursuit = None;
        let plan = match style.heading {
            Heading::Plan(kind) => Arc::clone(guidance.plan(kind).expect("it is prepared")),
            Heading::Away(opening) if opening.spares_goals => {
                unordered((&floor.cells - first_boxes) | &room.goals)
            }
            Heading::Away(_) => unordered(&floor.cells - first_boxes),
            Heading::Target(source) => {
                let target = guidance.target(source).expect("it is prepared");
                pursuit = Some(Pursuit {
                    openness: target.openness,
                    until: turn.meter.work() * fess::TARGET_PATIENCE,
                });
                distances = Arc::new(DistanceTable::new(
                    floor,
                    room.mode,
                    &target.boxes,
                    room.last_player.map(|_| target.player),
                    turn.meter,
                )?);
                unordered(target.boxes.clone())
            }
        };
        let matching = style
            .measures_distance
            .then(|| Rematching::new(distances, turn.meter))
            .transpose()?;
        Ok(Self {
            style,
            plan,
            pursuit,
            pruner: Pruner::thorough(room),
            children: Children::new(room, matching, variation, turn.meter)?,
            positions: Table::default(),
            buckets: Buckets::new(style.round_robin_period),
            trodden: HashMap::new(),
            first_players: turn.shared.first_players(room.mode),
            most_open: None,
        })
    }

    /// Plays a move, unless that position is old or provably lost.
    fn play(
        &mut self,
        room: &Room<W>,
        parent: Id,
        macro_move: MacroMove,
        turn: &mut Turn<W>,
    ) -> Result<Option<Position<W>>, Stop> {
        turn.meter.spend(room.flood + work::LOOKUP * 2)?;
        let boxes = macro_move.apply(&self.positions[parent].boxes);
        let position = room.position(boxes, macro_move.player);
        let is_new = self
            .positions
            .find(&position.boxes, position.player())
            .is_none();
        let lives = is_new
            && self
                .pruner
                .examine(room, &position, macro_move.to, turn)?
                .is_some();
        Ok(lives.then_some(position))
    }

    /// Lets each advisor name its best child that is new and not provably lost.
    fn advise(
        &mut self,
        guide: &Guide<W>,
        parent: Parent,
        turn: &mut Turn<W>,
    ) -> Result<Vec<Candidate>, Stop> {
        let floor = &guide.room.floor;
        let boxes = &self.positions[parent.id].boxes;
        let blocker = guide
            .topology
            .worst_blocker(&guide.plan.packing(boxes).loose);
        // Where every cell counts as trodden, nothing is novel.
        let mut trodden = &floor.cells;
        if self.style.seeks_novelty {
            if !self.trodden.contains_key(&parent.bucket) {
                turn.meter
                    .charge(3 * size_of_val(boxes) + boxes.heap_bytes())?;
            }
            let cells = self
                .trodden
                .entry(parent.bucket)
                .or_insert_with(|| floor.nothing());
            *cells |= boxes;
            trodden = cells;
        }
        let situation = Situation {
            score: self.children.parent,
            near_blocker: blocker.map_or(floor.nothing(), |cell| {
                let touching = floor.around(&floor.only(cell)).with(cell);
                floor.around(&touching) | touching
            }),
            trodden: trodden.clone(),
        };
        let mut advised: Vec<Candidate> = Vec::new();
        for &advisor in Advisor::VARIANTS {
            for _ in 0..fess::ADVISOR_TRIES {
                turn.meter
                    .note(work::DISTANCE * 4 * self.children.list.len());
                let children = self.children.list.iter().enumerate();
                let approved = children
                    .filter(|(_, child)| !child.is_rejected && advisor.approves(child, &situation));
                let Some((index, best)) = approved.min_by_key(|(_, child)| child.ranked) else {
                    break;
                };
                let ranked = best.ranked;
                if advised.iter().any(|candidate| candidate.ranked == ranked) {
                    break;
                } else if self
                    .play(guide.room, parent.id, ranked.macro_move, turn)?
                    .is_some()
                {
                    let weight = if advisor == Advisor::Meet {
                        0
                    } else {
                        parent.weight - 1
                    };
                    advised.push(Candidate {
                        weight,
                        ranked,
                        parent: parent.id,
                        ends_window: None,
                    });
                    break;
                }
                self.children.list[index].is_rejected = true;
            }
        }
        Ok(advised)
    }

    /// Queues the children that follow the best `queued` ones, or as many again. Most are never
    /// tried, and would fill the memory.
    fn queue_window(
        &mut self,
        parent: Parent,
        queued: usize,
        mut candidates: Vec<Candidate>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let children = &mut self.children.list;
        let end = (queued + queued.max(fess::FIRST_WINDOW)).min(children.len());
        meter.note(work::QUEUE * (children.len() / 2 + 4 * (end - queued)));
        if end < children.len() {
            children.select_nth_unstable_by_key(end, |child| child.ranked);
        }
        children[..end].sort_unstable_by_key(|child| child.ranked);
        for (index, child) in children[..end].iter().enumerate().skip(queued) {
            let is_followed = index + 1 == end && end < children.len();
            if is_followed || !child.is_rejected {
                candidates.push(Candidate {
                    weight: parent.weight,
                    ranked: child.ranked,
                    parent: parent.id,
                    ends_window: NonZeroU16::new(end as u16).filter(|_| is_followed),
                });
            }
        }

        self.buckets
            .extend(parent.bucket, candidates.into_iter(), meter)
    }

    /// Adds a position to the tree, and files its moves.
    fn expand(
        &mut self,
        guide: &Guide<W>,
        position: &Position<W>,
        from: Option<Parent>,
        turn: &mut Turn<W>,
    ) -> Result<Progress<W>, Stop> {
        let parent = from.map_or(Id::NONE, |parent| parent.id);
        let id = self.positions.insert(
            position.boxes.clone(),
            position.player(),
            parent,
            turn.meter,
        )?;
        if guide.room.is_solved(position) {
            return pushes_to(&self.positions, id, guide.room, turn.meter).map(Progress::Found);
        }
        self.children.list(guide, position, turn)?;
        self.note_openness(position);
        let features = self.children.parent.features;
        let expanded = Parent {
            id,
            weight: from.map_or(0, |parent| parent.weight).saturating_add(1),
            // A position that is worse than an ancestor stays in the ancestor's bucket.
            bucket: from.map_or(features, |parent| parent.bucket.min(features)),
        };
        let advised = self.advise(guide, expanded, turn)?;
        self.queue_window(expanded, 0, advised, turn.meter)?;
        Ok(Progress::Going)
    }

    /// Keeps the position whose children have just been listed, if it is an opening's best.
    fn note_openness(&mut self, position: &Position<W>) {
        let Heading::Away(source) = self.style.heading else {
            return;
        };
        let score = self.children.parent;
        let openness = Openness {
            boxes_unmoved: score.features.steps_left,
            regions: score.features.regions,
            blocked_links: score.features.blocked_links,
            hotspots: score.hotspots,
            distance: score.distance,
        };
        if self
            .most_open
            .as_ref()
            .is_none_or(|best| openness < best.openness)
        {
            self.most_open = Some(Target {
                source,
                boxes: position.boxes.clone(),
                player: position.player(),
                openness,
            });
        }
    }

    fn has_a_better_target(&self, turn: &Turn<W>) -> bool {
        let (Heading::Target(source), Some(pursuit)) = (self.style.heading, self.pursuit) else {
            return false;
        };
        let newest = || turn.shared.guidance.target(source);
        turn.meter.work() > pursuit.until
            && newest().is_some_and(|target| target.openness < pursuit.openness)
    }
}

impl<W: Words> Search<W> for Fess<W> {
    fn step(&mut self, turn: &mut Turn<W>) -> Result<Progress<W>, Stop> {
        if self.has_a_better_target(turn) {
            return Ok(Progress::Stale);
        }
        let room = turn.shared.room(self.style.heading.mode());
        let plan = Arc::clone(&self.plan);
        let guide = &Guide {
            room,
            plan: &plan,
            topology: turn
                .shared
                .guidance
                .topology(room.mode)
                .expect("it is prepared"),
            style: self.style,
        };
        if let Some(player) = self.first_players.pop() {
            let start = room.position(turn.shared.first_boxes(room.mode).clone(), player);
            return self.expand(guide, &start, None, turn);
        }

        let Some((bucket, candidate)) = self.buckets.pop(turn.meter) else {
            return Ok(Progress::GaveUp);
        };
        let parent = Parent {
            id: candidate.parent,
            weight: candidate.weight,
            bucket,
        };
        if let Some(queued) = candidate.ends_window {
            let entry = &self.positions[parent.id];
            let position = room.position(entry.boxes.clone(), entry.player);
            self.children.list(guide, &position, turn)?;
            self.queue_window(parent, queued.get().into(), Vec::new(), turn.meter)?;
        }
        match self.play(room, parent.id, candidate.ranked.macro_move, turn)? {
            Some(position) => self.expand(guide, &position, Some(parent), turn),
            None => Ok(Progress::Going),
        }
    }

    fn tree(&self, mode: Mode) -> Option<&dyn Tree<W>> {
        (mode == self.style.heading.mode()).then_some(&self.positions)
    }

    fn target(&self) -> Option<&Target<W>> {
        self.most_open.as_ref()
    }
}
