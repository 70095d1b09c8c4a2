//! Macro moves: one box goes anywhere that it can while the others stand still.

use super::position::{Position, Push};
use super::room::Room;
use super::surroundings::Surroundings;
use crate::grid::{Cell, CellSet, Direction, Words};
use crate::push::floor::Mode;
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// The box's cell before and after the move, and the player's after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MacroMove {
    pub from: Cell,
    pub to: Cell,
    pub player: Cell,
}

impl MacroMove {
    #[inline]
    pub fn apply<W: Words>(self, boxes: &CellSet<W>) -> CellSet<W> {
        boxes.moved(self.from, self.to)
    }
}

/// A place that the box can get to.
#[derive(Clone, Copy, Default)]
pub(super) struct Destination {
    pub macro_move: MacroMove,
    /// The sides of the box that the player can get to, as a mask of directions.
    pub sides: u8,
    /// How many regions the box cuts off from the player.
    pub regions_cut: u8,
    pub length: u32,
    previous: u32,
    last_push: Push,
    /// Its place in `reaches`.
    reach: u32,
}

impl Destination {
    /// One of its [`sides`](Self::sides).
    #[inline]
    pub fn side(&self) -> Direction {
        Direction::from_index(self.sides.trailing_zeros() as usize)
    }
}

/// Breadth-first search for one box, with its buffers.
pub(super) struct MacroMoves<W> {
    surroundings: Surroundings<W>,
    found: Vec<Destination>,
    /// By cell, the sides that the player has had with the box there.
    seen: Vec<u8>,
    /// First the whole area, which most destinations share.
    reaches: Vec<CellSet<W>>,
    /// How many of `reaches` have been charged for their words on the heap.
    charged: usize,
    corrals_opened: u16,
}

impl<W: Words> MacroMoves<W> {
    pub fn new(room: &Room<W>, meter: &mut Meter) -> Result<Self, Stop> {
        Ok(Self {
            surroundings: Surroundings::new(&room.floor, meter)?,
            found: Vec::new(),
            seen: meter.filled(0, room.floor.size)?,
            reaches: Vec::new(),
            charged: 0,
            corrals_opened: 0,
        })
    }

    /// Every destination of the last search but the box's own place, nearest first.
    #[inline]
    pub fn destinations(&self) -> &[Destination] {
        &self.found[1..]
    }

    /// The cells of the [`destinations`](Self::destinations).
    pub fn cells(&self, room: &Room<W>) -> CellSet<W> {
        let cells = self.destinations().iter().map(|found| found.macro_move.to);
        CellSet::of(room.floor.size, cells)
    }

    /// Where the box and the player can be between them.
    #[inline]
    pub fn area(&self) -> &CellSet<W> {
        &self.reaches[0]
    }

    /// How many corrals the [`area`](Self::area) takes in.
    #[inline]
    pub fn corrals_opened(&self) -> u16 {
        self.corrals_opened
    }

    /// The player's area after a move, together with the box's own cell.
    #[inline]
    pub fn reach(&self, destination: &Destination) -> &CellSet<W> {
        &self.reaches[destination.reach as usize]
    }

    /// Those of the boxes that stand still.
    #[inline]
    pub fn surroundings(&self) -> &Surroundings<W> {
        &self.surroundings
    }

    /// Finds everywhere that the box on `from` can go.
    pub fn explore(
        &mut self,
        room: &Room<W>,
        position: &Position<W>,
        from: Cell,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        self.explore_until(room, position, from, |_, _| false, meter)
            .map(drop)
    }

    /// Stops at the first cell that, with its [`reach`](Self::reach), `is_enough`. Says whether
    /// there was one.
    pub fn explore_until(
        &mut self,
        room: &Room<W>,
        position: &Position<W>,
        from: Cell,
        is_enough: impl Fn(Cell, &CellSet<W>) -> bool,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        self.begin(room, position, from, meter)?;
        let mut next = 0;
        while let Some(&here) = self.found.get(next) {
            let cell = here.macro_move.to;
            for side in Direction::among(here.sides) {
                let direction = room.mode.side(side);
                if !self.can_go(room, cell, direction) {
                    continue;
                }
                let to = room.floor.step(cell, direction);
                if self.seen[to] & side.bit() != 0 {
                    continue;
                }
                let player = room.floor.step(to, side);
                let mut destination = Destination {
                    macro_move: MacroMove { from, to, player },
                    sides: self.surroundings.ring(to).joined_to(side),
                    length: here.length + 1,
                    previous: next as u32,
                    last_push: Push::new(cell, direction),
                    ..Destination::default()
                };
                meter.spend(work::CELL * 2)?;
                if destination.sides != self.surroundings.ring(to).sides() {
                    self.walk_round(room, &mut destination, meter)?;
                }
                meter.push(&mut self.found, destination)?;
                self.seen[to] |= destination.sides;
                if is_enough(to, self.reach(&destination)) {
                    return Ok(true);
                }
            }
            next += 1;
        }
        Ok(false)
    }

    fn begin(
        &mut self,
        room: &Room<W>,
        position: &Position<W>,
        from: Cell,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        meter.spend(room.pass * 2)?;
        let floor = &room.floor;
        for found in self.found.drain(..) {
            self.seen[found.macro_move.to] = 0;
        }
        self.surroundings
            .update(floor, position.boxes.without(from), meter);
        let mut sides = 0;
        self.corrals_opened = 0;
        let mut area = position.reach.with(from);
        for side in Direction::among(self.surroundings.ring(from).sides()) {
            let beside = floor.step(from, side);
            if position.reach.contains(beside) {
                sides |= side.bit();
            } else if !area.contains(beside) {
                meter.note(room.pass * 4);
                area |= room.reach(&position.boxes, beside);
                self.corrals_opened += 1;
            }
        }
        self.reaches.clear();
        self.add_reach(area, meter)?;
        let home = Destination {
            macro_move: MacroMove {
                from,
                to: from,
                player: position.player(),
            },
            sides,
            ..Destination::default()
        };
        meter.push(&mut self.found, home)?;
        self.seen[from] = sides;
        Ok(())
    }

    /// Whether a box on `cell` can go this way, with the player on the side for it.
    #[inline(always)]
    fn can_go(&self, room: &Room<W>, cell: Cell, direction: Direction) -> bool {
        let is_free = |cell| self.surroundings.ring(cell).is_free(direction);
        let to = room.floor.step(cell, direction);
        is_free(cell) && room.live.contains(to) && (room.mode == Mode::Push || is_free(to))
    }

    /// Whether no move of a box on `cell` would be legal, wherever the player stood.
    #[inline]
    pub fn is_stuck(&self, room: &Room<W>, cell: Cell) -> bool {
        let mut sides = Direction::among(self.surroundings.ring(cell).sides());
        !sides.any(|side| self.can_go(room, cell, room.mode.side(side)))
    }

    /// Settles the sides that the ring does not join to the player's. They are flooded from the far
    /// side, since a corral is mostly small and a way round mostly short.
    fn walk_round(
        &mut self,
        room: &Room<W>,
        destination: &mut Destination,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let floor = &room.floor;
        let MacroMove { to, player, .. } = destination.macro_move;
        let ring = self.surroundings.ring(to);
        let mut reach = self.area().without(to);
        for side in Direction::among(ring.sides()) {
            let beside = floor.step(to, side);
            if destination.sides & side.bit() != 0 || !reach.contains(beside) {
                continue;
            }
            meter.note(room.flood);
            match floor.flood_unless_it_gets_to(player, beside, &reach) {
                None => destination.sides |= ring.joined_to(side),
                Some(corral) => {
                    reach -= corral;
                    destination.regions_cut += 1;
                }
            }
        }
        if destination.regions_cut > 0 {
            destination.reach = self.reaches.len() as u32;
            reach.insert(to);
            self.add_reach(reach, meter)?;
        }
        Ok(())
    }

    #[inline]
    fn add_reach(&mut self, reach: CellSet<W>, meter: &mut Meter) -> Result<(), Stop> {
        if W::ON_HEAP && self.reaches.len() == self.charged {
            meter.charge(reach.heap_bytes())?;
            self.charged += 1;
        }
        meter.push(&mut self.reaches, reach)
    }

    /// Appends the fewest single moves that make `wanted`, and says whether it can be made.
    pub fn spell_out(
        &mut self,
        room: &Room<W>,
        position: &Position<W>,
        wanted: MacroMove,
        path: &mut Vec<Push>,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        if wanted.from == wanted.to && position.reach.contains(wanted.player) {
            return Ok(true);
        }
        let arrives = |to, reach: &CellSet<W>| {
            to == wanted.to && to != wanted.player && reach.contains(wanted.player)
        };
        if !self.explore_until(room, position, wanted.from, arrives, meter)? {
            return Ok(false);
        }
        let start = path.len();
        let mut destination = &self.found[self.found.len() - 1];
        while destination.length > 0 {
            path.push(destination.last_push);
            destination = &self.found[destination.previous as usize];
        }
        path[start..].reverse();
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::push::Objective;
    use crate::push::multi::oracle::{SAMPLES, Sample, State, in_a_turn};

    /// Where the box and the player's area can get to, by single moves that avoid dead cells.
    fn by_single_moves(
        sample: &Sample,
        room: &Room<[u64; 1]>,
        first: State,
        from: Cell,
    ) -> BTreeSet<(Cell, Cell)> {
        let mut seen = BTreeSet::from([(from, first.player)]);
        let mut pending = vec![(from, first)];
        while let Some((cell, state)) = pending.pop() {
            for (push, after) in sample.moves(room.mode, state) {
                let to = room.landing(push);
                if push.from() == cell && room.live.contains(to) && seen.insert((to, after.player))
                {
                    pending.push((to, after));
                }
            }
        }
        seen.remove(&(from, first.player));
        seen
    }

    #[test]
    fn a_box_gets_wherever_single_moves_take_it() {
        for (sample, mode) in SAMPLES
            .iter()
            .zip([Mode::Push, Mode::Pull].into_iter().cycle())
        {
            in_a_turn::<[u64; 1], _>(&sample.board, Objective::Pushes, |turn| {
                let room = turn.shared.room(mode);
                let mut moves = MacroMoves::new(room, turn.meter).unwrap();
                for state in sample.some_states(30) {
                    let position = sample.position(state);
                    for from in &(room.floor.around(&position.reach) & &position.boxes) {
                        moves.explore(room, &position, from, turn.meter).unwrap();
                        let place = |found: &Destination| {
                            let to = found.macro_move.to;
                            (to, moves.reach(found).without(to).first().unwrap())
                        };
                        let places: BTreeSet<_> = moves.destinations().iter().map(place).collect();
                        assert_eq!(
                            places,
                            by_single_moves(sample, room, state, from),
                            "{mode:?} {from:?} {:?}",
                            sample.board_at(state)
                        );
                    }
                }
            });
        }
    }
}
