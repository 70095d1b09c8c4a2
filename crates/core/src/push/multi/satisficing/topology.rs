//! What the shape of a level says about where boxes are in the way: links between chambers, and
//! hotspots.

use super::Advice;
use crate::grid::{Cell, CellSet, Direction, Words};
use crate::push::floor::{Floor, Mode};
use crate::push::multi::bounds::DistanceTable;
use crate::push::multi::room::Room;
use crate::push::multi::search::{Progress, Search, Turn};
use crate::push::tuning::planning::SURVEYING;
use crate::search::{Account, Meter, Stop, Work};

pub(in crate::push::multi) struct Topology<W> {
    /// The shortest way between each two neighbouring chambers.
    links: Vec<CellSet<W>>,
    /// For each cell that has been surveyed, the cells whose box loses a goal while a box stands
    /// there.
    blocked_by: Vec<Option<CellSet<W>>>,
}

impl<W: Words> Topology<W> {
    pub(super) fn links(&self) -> &[CellSet<W>] {
        &self.links
    }

    /// The cells whose box would be blocked by one on `cell`.
    #[inline]
    pub(super) fn blocked_by(&self, cell: Cell) -> Option<&CellSet<W>> {
        self.blocked_by[cell].as_ref()
    }

    /// The box that blocks the most others.
    pub(super) fn worst_blocker(&self, boxes: &CellSet<W>) -> Option<Cell> {
        let count = |cell: Cell| Some(((self.blocked_by[cell].as_ref()? & boxes).len(), cell));
        let (count, cell) = boxes.iter().filter_map(count).max()?;
        (count > 0).then_some(cell)
    }

    pub(super) fn bytes(&self) -> usize {
        let sets = self.links.iter().chain(self.blocked_by.iter().flatten());
        size_of_val(&self.links[..])
            + size_of_val(&self.blocked_by[..])
            + sets.map(CellSet::heap_bytes).sum::<usize>()
    }
}

/// Works out a [`Topology`], a chamber or a cell at a time.
pub(in crate::push::multi) struct Surveyor<W> {
    mode: Mode,
    topology: Topology<W>,
    /// The cells of all chambers, and those of the chambers that have yet to be linked.
    roomy: CellSet<W>,
    unlinked: CellSet<W>,
    unsurveyed: CellSet<W>,
    spent: Work,
}

impl<W: Words> Surveyor<W> {
    pub fn new(mode: Mode, turn: &mut Turn<W>) -> Result<Self, Stop> {
        let room = turn.shared.room(mode);
        let roomy = chambers(&room.floor);
        Ok(Self {
            mode,
            topology: Topology {
                links: Vec::new(),
                blocked_by: turn.meter.filled(None, room.floor.size)?,
            },
            unlinked: roomy.clone(),
            roomy,
            unsurveyed: room.live.clone(),
            spent: Work::NONE,
        })
    }

    /// Links the chamber that holds `cell` to the unlinked chambers that it leads to without crossing
    /// another.
    fn link(&mut self, room: &Room<W>, cell: Cell, meter: &mut Meter) -> Result<(), Stop> {
        let floor = &room.floor;
        let chamber = floor.flood(cell, &self.roomy);
        self.unlinked -= &chamber;
        let mut others = self.unlinked.clone();
        let mut unseen = &floor.cells - &chamber;
        let mut rings = vec![chamber];
        while !others.is_empty() {
            meter.spend(room.pass * 3)?;
            meter.charge(size_of::<CellSet<W>>() + unseen.heap_bytes())?;
            let ring = floor.around(&rings[rings.len() - 1]) & &unseen;
            if ring.is_empty() {
                break;
            }
            unseen -= &ring;
            while let Some(door) = (&ring & &others).first() {
                meter.spend(room.flood + room.pass * 2 * rings.len())?;
                others -= floor.flood(door, &self.roomy);
                let back = |cell: &mut Cell, earlier: &CellSet<W>| {
                    *cell = (floor.around(&floor.only(*cell)) & earlier).first()?;
                    Some(*cell)
                };
                let way = rings.iter().rev().scan(door, back).chain([door]);
                self.topology.links.push(CellSet::of(floor.size, way));
            }
            rings.push(ring - &self.roomy);
        }
        Ok(())
    }

    fn survey(&mut self, room: &Room<W>, blocker: Cell, meter: &mut Meter) -> Result<(), Stop> {
        let floor = &room.floor;
        let own_goal = usize::from(room.goals.contains(blocker));
        let mut blocked = floor.nothing();
        for region in floor.regions(floor.cells.without(blocker)) {
            let goals = &room.goals & &region;
            let first = region.first().expect("no region is empty");
            let within_region = |cell| if region.contains(cell) { cell } else { first };
            let player = room.last_player.map(within_region);
            let region = floor.narrowed_to(region);
            let measure =
                |meter: &mut Meter| DistanceTable::new(&region, self.mode, &goals, player, meter);
            let hindered = meter.charging(&mut Account::default(), measure)?;
            meter.note(crate::push::tuning::work::DISTANCE * goals.len() * region.cells.len() * 2);
            for cell in &(&region.cells & &room.live) {
                if hindered.goals_in_reach(cell) + own_goal < room.distances.goals_in_reach(cell) {
                    blocked.insert(cell);
                }
            }
        }
        meter.charge(blocked.heap_bytes())?;
        self.topology.blocked_by[blocker] = Some(blocked);
        Ok(())
    }
}

impl<W: Words> Search<W> for Surveyor<W> {
    fn step(&mut self, turn: &mut Turn<W>) -> Result<Progress<W>, Stop> {
        let room = turn.shared.room(self.mode);
        let started = turn.meter.work();
        match (self.unlinked.first(), self.unsurveyed.first()) {
            (Some(cell), _) if self.spent < SURVEYING => self.link(room, cell, turn.meter)?,
            (None, Some(cell)) if self.spent < SURVEYING => {
                self.unsurveyed.remove(cell);
                self.survey(room, cell, turn.meter)?;
            }
            _ => {
                let empty = Topology {
                    links: Vec::new(),
                    blocked_by: Vec::new(),
                };
                let topology = std::mem::replace(&mut self.topology, empty);
                return Ok(Progress::Prepared(Box::new(Advice::Topology(
                    self.mode, topology,
                ))));
            }
        }
        self.spent += turn.meter.work() - started;
        Ok(Progress::Going)
    }
}

/// Chambers are the areas built of 2 by 3 blocks of floor.
fn chambers<W: Words>(floor: &Floor<W>) -> CellSet<W> {
    let mut roomy = floor.nothing();
    for (long, short) in [
        (Direction::Right, Direction::Down),
        (Direction::Down, Direction::Right),
    ] {
        let pairs = floor.open(short);
        let middles = floor.beside(pairs, long) & floor.beside(pairs, long.opposite()) & pairs;
        let halves =
            floor.beside(&middles, long) | floor.beside(&middles, long.opposite()) | middles;
        roomy |= floor.beside(&halves, short.opposite()) | halves;
    }
    roomy
}
