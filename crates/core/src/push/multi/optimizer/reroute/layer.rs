//! A stretch of a solution, cut into layers at the legs of its fixed boxes.
//!
//! Within a layer the fixed boxes stand still. Each layer knows what a free box, were it the only
//! one, would need from there to each of the cells on which the free boxes must end.

use std::collections::VecDeque;

use super::neighbourhood::Neighbourhood;
use crate::grid::{Cell, CellSet, Direction, Words};
use crate::push::distances::NEVER;
use crate::push::multi::bounds::{FEW, Row};
use crate::push::multi::position::Push;
use crate::push::multi::room::Room;
use crate::push::sides::{SideTable, SidedCell};
use crate::push::tuning::{reroute, work};
use crate::rng::SeededRng;
use crate::search::{Meter, Stop};

/// What a push costs. The prices of legs are far less, and only break ties.
pub(super) const PUSH: i32 = 1 << 10;

const NOWHERE: Row = [NEVER; FEW];

/// The part of a layer that the solution gives.
pub(super) struct Frame<'a, W> {
    pub fixed: CellSet<W>,
    player: Cell,
    /// The leg that ends the layer. The last layer has none.
    pub leg: &'a [Push],
    /// Where the player must get to for what follows.
    pub stand: Option<Cell>,
}

pub(super) struct Layer<'a, W> {
    pub frame: Frame<'a, W>,
    /// The cells that the leg needs.
    pub swept: CellSet<W>,
    /// What a free box pays to start moving here. Since that is random, so is the choice between
    /// solutions of one length.
    pub leg_price: i32,
    /// What the fixed boxes leave to the player.
    area: CellSet<W>,
    sides: SideTable,
    /// By cell, for a box that stays there until the next layer.
    staying: Vec<Row>,
    /// By sided cell, for a box that has paid the leg's price.
    moving: Vec<Row>,
}

impl<W: Words> Layer<'_, W> {
    /// For a box that stands still.
    #[inline]
    pub fn row(&self, cell: Cell, player: Cell) -> Row {
        if !self.area.contains(cell) {
            return self.staying[cell];
        }
        let sided = self.sides.facing(cell, player);
        let by_moving = plus(self.moving[sided.index()], self.leg_price);
        if self.lets_the_player_on(cell, sided) {
            least(by_moving, self.staying[cell])
        } else {
            by_moving
        }
    }

    /// For a box that has just been pushed to `cell`.
    #[inline]
    pub fn row_after_push(&self, cell: Cell, direction: Direction) -> Row {
        self.moving[self.sides.at(cell, direction.opposite()).index()]
    }

    #[inline]
    fn lets_the_player_on(&self, cell: Cell, sided: SidedCell) -> bool {
        let stand = self.frame.stand;
        stand.is_none_or(|stand| self.sides.facing(cell, stand) == sided)
    }

    /// Finds the cheapest way to push a box to where it stays, by undoing pushes until nothing
    /// changes.
    fn measure(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let sides = &self.sides;
        let mut pending = VecDeque::new();
        for sided in sides.all() {
            let (cell, _) = sides.place(sided);
            if self.staying[cell] != NOWHERE && self.lets_the_player_on(cell, sided) {
                self.moving[sided.index()] = self.staying[cell];
                pending.push_back(sided);
            }
        }
        while let Some(sided) = pending.pop_front() {
            meter.spend(work::CELL)?;
            let (cell, group) = sides.place(sided);
            let further = plus(self.moving[sided.index()], PUSH);
            for back in Direction::among(group) {
                let from = sides.step(cell, back);
                if sides.is_open(from, back) {
                    let earlier = sides.at(from, back);
                    let row = &mut self.moving[earlier.index()];
                    if least(*row, further) != *row {
                        *row = least(*row, further);
                        pending.push_back(earlier);
                    }
                }
            }
        }
        Ok(())
    }
}

/// The layers of a neighbourhood in playing order.
pub(super) fn layers<'a, W: Words>(
    room: &Room<W>,
    pushes: &'a [Push],
    neighbourhood: &Neighbourhood<W>,
    rng: &mut SeededRng,
    meter: &mut Meter,
) -> Result<Vec<Layer<'a, W>>, Stop> {
    let floor = &room.floor;
    let (frames, ends) = frames(room, pushes, neighbourhood, meter)?;
    let mut layers: Vec<Layer<W>> = Vec::new();
    for frame in frames.into_iter().rev() {
        meter.spend(room.flood + room.pass * 4 + work::CELL * floor.cells.len())?;
        let box_path = frame.leg.iter().map(|&push| room.landing(push));
        let stands = frame.leg.iter().map(|&push| room.stand(push));
        let swept = CellSet::of(floor.size, box_path.chain(stands));

        let mut staying = meter.filled(NOWHERE, floor.size)?;
        match layers.last() {
            Some(next) => {
                for cell in &(&room.live - &frame.fixed - &swept) {
                    staying[cell] = next.row(cell, next.frame.player);
                }
            }
            None => {
                for (column, cell) in ends.iter().enumerate() {
                    staying[cell][column] = 0;
                }
            }
        }
        let area = room.reach(&frame.fixed, frame.player);
        let sides = SideTable::new(&floor.narrowed_to(area.clone()), meter)?;
        let mut layer = Layer {
            frame,
            swept,
            leg_price: rng.among(&reroute::LEG_PRICES) as i32,
            area,
            moving: meter.filled(NOWHERE, sides.len())?,
            sides,
            staying,
        };
        layer.measure(meter)?;
        layers.push(layer);
    }
    layers.reverse();
    Ok(layers)
}

/// The frames, and the cells on which the free boxes end.
fn frames<'a, W: Words>(
    room: &Room<W>,
    pushes: &'a [Push],
    neighbourhood: &Neighbourhood<W>,
    meter: &mut Meter,
) -> Result<(Vec<Frame<'a, W>>, CellSet<W>), Stop> {
    let stretch = &neighbourhood.stretch;
    let mut free = neighbourhood.free.clone();
    let mut frame = Frame {
        fixed: neighbourhood.fixed.clone(),
        player: neighbourhood.player,
        leg: &[],
        stand: pushes.get(stretch.end).map(|&next| room.stand(next)),
    };
    let mut frames = Vec::new();
    for leg in room.legs(&pushes[stretch.clone()]) {
        let last = leg[leg.len() - 1];
        let (from, to) = (leg[0].from(), room.landing(last));
        if free.contains(from) {
            free = free.moved(from, to);
            continue;
        }
        meter.charge(size_of::<Layer<W>>() + 3 * free.heap_bytes())?;
        let after = frame.fixed.moved(from, to);
        frames.push(Frame {
            fixed: std::mem::replace(&mut frame.fixed, after),
            player: std::mem::replace(&mut frame.player, last.from()),
            leg,
            stand: Some(room.stand(leg[0])),
        });
    }
    frames.push(frame);
    Ok((frames, free))
}

#[inline(always)]
fn least(one: Row, other: Row) -> Row {
    std::array::from_fn(|column| one[column].min(other[column]))
}

#[inline(always)]
fn plus(row: Row, cost: i32) -> Row {
    row.map(|needed| (needed + cost).min(NEVER))
}
