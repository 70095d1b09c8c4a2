//! Finds the stages of a packing plan by playing backwards with no other box on the board.
//!
//! Boxes that can be taken from the goals to a sink vanish, layer by layer. When none can, a search
//! parks one somewhere else.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::buckets::{Buckets, FeatureVector};
use super::packing_plan::{PlanKind, Stage};
use super::supply::Supply;
use crate::grid::{Cell, CellSet, Words};
use crate::push::multi::macro_moves::{MacroMove, MacroMoves};
use crate::push::multi::position::Position;
use crate::push::multi::room::Room;
use crate::push::multi::search::Turn;
use crate::push::multi::table::{Id, Table};
use crate::push::tuning::{fess, work};
use crate::search::{Meter, Stop};

/// A position of the backward search, and the stages that undo the way to it from its parent.
struct Unpacked<W> {
    parent: Id,
    stages: Vec<Stage<W>>,
    parkings: u32,
    /// Absent if a sink takes any number of boxes.
    supply: Option<Supply<W>>,
}

/// Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    boxes_left: usize,
    /// Parkings and regions, less a little for the room that the player has.
    clutter: usize,
    id: Id,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Features {
    boxes_left: usize,
    on_goals: usize,
    regions: usize,
}

impl FeatureVector for Features {
    fn dominates(&self, later: &Self) -> bool {
        self.on_goals <= later.on_goals && self.regions <= later.regions
    }
}

pub(super) struct Unpacking<W> {
    sinks: CellSet<W>,
    counts_supply: bool,
    /// The cells from which a lone box can get to a sink.
    hopeful: CellSet<W>,
    positions: Table<W, Unpacked<W>>,
    /// Each position is in both. The first finds a plan with few parkings, and the second one where
    /// many are needed.
    by_rank: BinaryHeap<Reverse<Rank>>,
    by_features: Buckets<Features, Rank>,
    first_players: Vec<Cell>,
    /// The boxes as unpacking finds them, which is on the goals of the plan.
    packed: CellSet<W>,
    /// The parkings of the position last taken from a queue that have yet to be tried.
    untried: Vec<(Id, MacroMove)>,
    best: Option<Rank>,
}

impl<W: Words> Unpacking<W> {
    pub fn new(kind: PlanKind, turn: &mut Turn<W>) -> Result<Self, Stop> {
        let room = turn.shared.room(kind.mode());
        let reversed = turn.shared.room(kind.mode().reversed());
        let sources = turn.shared.first_boxes(room.mode);
        let sinks = match kind {
            PlanKind::Entrance => busiest_basin(room, sources, turn.meter)? & sources,
            PlanKind::Supply => sources.clone(),
            PlanKind::Backward => sources - &room.goals,
        };
        Ok(Self {
            hopeful: room.floor.live_cells(reversed.mode, &sinks),
            sinks,
            counts_supply: kind == PlanKind::Supply,
            positions: Table::default(),
            by_rank: BinaryHeap::new(),
            by_features: Buckets::new(fess::ROUND_ROBIN_PERIOD),
            first_players: turn.shared.first_players(reversed.mode),
            packed: room.goals.clone(),
            untried: Vec::new(),
            best: None,
        })
    }

    /// Says whether there is more to do. While it `is_patient`, it looks for the fewest parkings.
    pub fn step(
        &mut self,
        room: &Room<W>,
        is_patient: bool,
        macro_moves: &mut MacroMoves<W>,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        if let Some(player) = self.first_players.pop() {
            let start = room.position(self.packed.clone(), player);
            let unpacked = Unpacked {
                parent: Id::NONE,
                stages: Vec::new(),
                parkings: 0,
                supply: self.counts_supply.then(|| Supply::new(self.sinks.clone())),
            };
            self.peel(room, start, unpacked, macro_moves, meter)?;
        } else if let Some((parent, parking)) = self.untried.pop() {
            let entry = &self.positions[parent];
            let parked = room.position(parking.apply(&entry.boxes), parking.player);
            let unpacked = Unpacked {
                parent,
                stages: vec![Stage::new(
                    &room.floor,
                    parked.boxes.clone(),
                    room.floor.only(parking.from),
                )],
                parkings: entry.value.parkings + 1,
                supply: entry.value.supply.clone(),
            };
            self.peel(room, parked, unpacked, macro_moves, meter)?;
        } else {
            let next = if is_patient {
                self.by_rank.pop().map(|Reverse(rank)| rank)
            } else {
                self.by_features.pop(meter).map(|(_, rank)| rank)
            };
            match next {
                Some(rank) if self.best.is_some_and(|best| best.boxes_left > 0) => {
                    self.list_parkings(room, rank.id, macro_moves, meter)?
                }
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Every place for every box.
    fn list_parkings(
        &mut self,
        room: &Room<W>,
        id: Id,
        macro_moves: &mut MacroMoves<W>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let entry = &self.positions[id];
        let position = room.position(entry.boxes.clone(), entry.player);
        for from in &(room.floor.around(&position.reach) & &position.boxes) {
            macro_moves.explore(room, &position, from, meter)?;
            let parkings = macro_moves
                .destinations()
                .iter()
                .map(|found| found.macro_move);
            let hopeful = parkings.filter(|parking| self.hopeful.contains(parking.to));
            meter.reserve(&mut self.untried, macro_moves.destinations().len())?;
            self.untried.extend(hopeful.map(|parking| (id, parking)));
        }
        self.untried.reverse();
        Ok(())
    }

    /// Takes away layers of boxes while any can go, and queues what is left.
    fn peel(
        &mut self,
        room: &Room<W>,
        mut position: Position<W>,
        mut unpacked: Unpacked<W>,
        macro_moves: &mut MacroMoves<W>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        meter.spend(room.flood + work::LOOKUP * 2)?;
        if self
            .positions
            .find(&position.boxes, position.player())
            .is_some()
        {
            return Ok(());
        }
        while self.boxes_left(&position) > 0 {
            let layer = self.layer(
                room,
                &position,
                unpacked.supply.as_mut(),
                macro_moves,
                meter,
            )?;
            let Some(player) = layer.first() else { break };
            meter.note(room.flood + room.pass * 4);
            position = room.position(position.boxes - &layer, player);
            unpacked
                .stages
                .push(Stage::new(&room.floor, position.boxes.clone(), layer));
        }
        if self
            .positions
            .find(&position.boxes, position.player())
            .is_none()
        {
            self.enqueue(room, position, unpacked, meter)?;
        }
        Ok(())
    }

    /// The boxes that can vanish now.
    fn layer(
        &self,
        room: &Room<W>,
        position: &Position<W>,
        mut supply: Option<&mut Supply<W>>,
        macro_moves: &mut MacroMoves<W>,
        meter: &mut Meter,
    ) -> Result<CellSet<W>, Stop> {
        let movable = room.pushes(&position.boxes, &position.reach).boxes();
        let mut layer = room.floor.nothing();
        // A box that is on a sink may stay there, so the others have the first claim on the supply.
        for from in (&movable - &self.sinks)
            .iter()
            .chain(&(&movable & &self.sinks))
        {
            let can_vanish = if let Some(supply) = &mut supply {
                macro_moves.explore(room, position, from, meter)?;
                supply.order(macro_moves.cells(room).without(from) & &self.sinks, meter)
            } else {
                let is_sink = |to, _: &CellSet<W>| self.sinks.contains(to);
                self.sinks.contains(from)
                    || macro_moves.explore_until(room, position, from, is_sink, meter)?
            };
            if can_vanish {
                layer.insert(from);
            }
        }
        Ok(layer)
    }

    fn boxes_left(&self, position: &Position<W>) -> usize {
        if self.counts_supply {
            (&position.boxes - &self.sinks).len()
        } else {
            (&position.boxes & &self.hopeful).len()
        }
    }

    fn enqueue(
        &mut self,
        room: &Room<W>,
        position: Position<W>,
        unpacked: Unpacked<W>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let floor = &room.floor;
        meter.note(room.flood * 2 + work::QUEUE * 4);
        let features = Features {
            boxes_left: self.boxes_left(&position),
            on_goals: (&position.boxes & &self.packed).len(),
            regions: floor.regions(&floor.cells - &position.boxes).count(),
        };
        let clutter =
            (unpacked.parkings as usize + features.regions + 1) * floor.size - position.reach.len();
        let stage_bytes = size_of::<Stage<W>>() + 3 * self.sinks.heap_bytes();
        let supply_bytes = unpacked.supply.as_ref().map_or(0, Supply::bytes);
        meter.charge(unpacked.stages.capacity() * stage_bytes + supply_bytes)?;
        let player = position.player();
        let rank = Rank {
            boxes_left: features.boxes_left,
            clutter,
            id: self
                .positions
                .insert(position.boxes, player, unpacked, meter)?,
        };
        self.best = Some(self.best.map_or(rank, |best| best.min(rank)));
        meter.reserve_in_heap(&mut self.by_rank, 1)?;
        self.by_rank.push(Reverse(rank));
        self.by_features.extend(features, [rank].into_iter(), meter)
    }

    /// Those of the best plan so far, the last first.
    pub fn stages(&self, room: &Room<W>) -> Vec<Stage<W>> {
        let parent = |&id: &Id| Some(self.positions[id].value.parent).filter(|&id| id != Id::NONE);
        let path: Vec<Id> = std::iter::successors(self.best.map(|rank| rank.id), parent).collect();
        let stages_of = |id| self.positions[id].value.stages.iter().cloned();
        let mut stages: Vec<_> = path.into_iter().rev().flat_map(stages_of).collect();
        // Whatever could not be unpacked has to be put in place first, somehow.
        let rest = stages
            .last()
            .map_or(&self.packed, |stage| &stage.base)
            .clone();
        stages.push(Stage::new(&room.floor, room.floor.nothing(), rest));
        stages
    }
}

/// Of the sets of cells from which a box can get to one cell without crossing a goal, the one with
/// the most boxes.
fn busiest_basin<W: Words>(
    room: &Room<W>,
    boxes: &CellSet<W>,
    meter: &mut Meter,
) -> Result<CellSet<W>, Stop> {
    let outside = room.floor.narrowed_to(&room.floor.cells - &room.goals);
    let mut busiest = outside.cells.clone();
    let mut most = None;
    // A cell in a basin has no larger one of its own.
    let mut untried = &outside.cells & &room.live;
    while let Some(cell) = untried.first() {
        meter.spend(room.flood * 4)?;
        let basin = outside.live_cells(room.mode, &outside.only(cell));
        untried -= &basin;
        let size = Some(((&basin & boxes).len(), basin.len()));
        if size >= most {
            most = size;
            busiest = basin;
        }
    }
    Ok(busiest)
}
