//! A* for the free boxes of a neighbourhood, through its layers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::layer::{Layer, PUSH};
use crate::grid::{Cell, CellSet, Words};
use crate::push::multi::bounds::{FewBoxes, MAX_EXACT};
use crate::push::multi::position::Push;
use crate::push::multi::room::Room;
use crate::push::multi::table::{Id, Table};
use crate::push::tuning::{reroute, work};
use crate::search::{Meter, Stop};

/// A way to a position, from one in the same layer by a push, or else from one in the layer before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Route {
    layer: Reverse<usize>,
    parent: Id,
    push: Option<Push>,
    cost: i32,
}

pub(super) struct Router<'a, W> {
    room: &'a Room<W>,
    layers: &'a [Layer<'a, W>],
    /// For each layer, the free boxes and the player's area.
    positions: Vec<Table<W, Route>>,
    /// By score, and then by what is still needed.
    queue: BinaryHeap<Reverse<(i32, i32, Route)>>,
    assignment: FewBoxes,
    /// A route that costs as much is of no use.
    too_dear: i32,
}

impl<'a, W: Words> Router<'a, W> {
    /// The free boxes may be pushed `most_pushes` times.
    pub fn new(room: &'a Room<W>, layers: &'a [Layer<'a, W>], most_pushes: usize) -> Self {
        Self {
            room,
            layers,
            positions: layers.iter().map(|_| Table::default()).collect(),
            queue: BinaryHeap::new(),
            assignment: FewBoxes::default(),
            too_dear: (most_pushes + 1).min(MAX_EXACT / PUSH as usize) as i32 * PUSH,
        }
    }

    /// The pushes of all boxes, or nothing if the search takes too long.
    pub fn run(
        mut self,
        free: &CellSet<W>,
        player: Cell,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Push>>, Stop> {
        let start = Route {
            layer: Reverse(0),
            parent: Id::NONE,
            push: None,
            cost: 0,
        };
        let mut end = self.expand(free.clone(), player, start, meter)?;
        let shortest = self.layers.len() + (self.too_dear / PUSH) as usize;
        for _ in 0..shortest * reroute::PATIENCE {
            let Some(Reverse((_, _, route))) = self.queue.pop().filter(|_| end.is_none()) else {
                break;
            };
            if let Some((free, player)) = self.play(route, meter) {
                end = self.expand(free, player, route, meter)?;
            }
        }
        Ok(end.map(|end| self.pushes_to(end)))
    }

    /// The free boxes and the player at the end of a route, unless they block a fixed box's leg.
    fn play(&self, route: Route, meter: &mut Meter) -> Option<(CellSet<W>, Cell)> {
        let room = self.room;
        let Reverse(layer) = route.layer;
        if let Some(push) = route.push {
            return Some(room.after(&self.positions[layer][route.parent].boxes, push));
        }
        let free = &self.positions[layer - 1][route.parent].boxes;
        let frame = &self.layers[layer - 1].frame;
        let others = &room.floor.cells - free - frame.fixed.without(frame.leg[0].from());
        for [push, next] in frame.leg.array_windows() {
            if push.direction() != next.direction() {
                meter.note(room.flood / 2);
                let open = others.without(next.from());
                let stand = room.stand(*next);
                let cut_off = room
                    .floor
                    .flood_unless_it_gets_to(stand, push.from(), &open);
                if cut_off.is_some() {
                    return None;
                }
            }
        }
        Some((free.clone(), frame.leg.last()?.from()))
    }

    /// Queues what can follow a position that is new. Gives the position if it ends the stretch.
    fn expand(
        &mut self,
        free: CellSet<W>,
        player: Cell,
        route: Route,
        meter: &mut Meter,
    ) -> Result<Option<Id>, Stop> {
        let room = self.room;
        let Reverse(index) = route.layer;
        let layer = &self.layers[index];
        meter.spend(room.flood + work::LOOKUP)?;
        let position = room.position(&free | &layer.frame.fixed, player);
        let positions = &mut self.positions[index];
        if positions.find(&free, position.player()).is_some() {
            return Ok(None);
        }
        let id = positions.insert(free.clone(), position.player(), route, meter)?;
        let from = Route {
            parent: id,
            push: None,
            ..route
        };

        meter.note(room.pass * 4 + work::BOX * 16);
        let rows = free.iter().map(|cell| layer.row(cell, player));
        let needed = self.assignment.solve(rows);
        let pushes = room.pushes(&position.boxes, &position.reach);
        let moving = route.push.map(|push| room.landing(push));
        for (place, cell) in free.iter().enumerate() {
            let price = if moving == Some(cell) {
                0
            } else {
                layer.leg_price
            };
            for direction in pushes.directions(cell) {
                let push = Push::new(cell, direction);
                let row = layer.row_after_push(room.landing(push), direction);
                let route = Route {
                    push: Some(push),
                    cost: from.cost + PUSH + price,
                    ..from
                };
                self.enqueue(route, self.assignment.with_row(place, row), meter)?;
            }
        }

        let stand = layer.frame.stand;
        let can_go_on = stand.is_none_or(|stand| position.reach.contains(stand));
        if !can_go_on || free.intersects(&layer.swept) {
            return Ok(None);
        }
        let Some(last) = layer.frame.leg.last() else {
            return Ok((needed == 0).then_some(id));
        };
        let next = &self.layers[index + 1];
        let rows = free.iter().map(|cell| next.row(cell, last.from()));
        let needed = self.assignment.solve(rows);
        let layer = Reverse(index + 1);
        self.enqueue(Route { layer, ..from }, needed, meter)?;
        Ok(None)
    }

    #[inline]
    fn enqueue(&mut self, route: Route, needed: i32, meter: &mut Meter) -> Result<(), Stop> {
        if route.cost + needed < self.too_dear {
            meter.note(work::QUEUE);
            meter.reserve_in_heap(&mut self.queue, 1)?;
            // The prices to come count twice, since the cheapest legs are not worth a long search.
            let score = route.cost + needed + needed % PUSH;
            self.queue.push(Reverse((score, needed, route)));
        }
        Ok(())
    }

    fn pushes_to(&self, end: Id) -> Vec<Push> {
        let mut pushes = Vec::new();
        let mut layer = self.layers.len() - 1;
        let mut route = self.positions[layer][end].value;
        while route.parent != Id::NONE {
            match route.push {
                Some(push) => pushes.push(push),
                None => {
                    layer -= 1;
                    pushes.extend(self.layers[layer].frame.leg.iter().rev());
                }
            }
            route = self.positions[layer][route.parent].value;
        }
        pushes.reverse();
        pushes
    }
}
