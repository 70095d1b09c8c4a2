//! Which part of a solution to solve anew.

use std::ops::Range;

use crate::grid::{Cell, CellSet, Words};
use crate::push::multi::bounds::{FEW, Matching};
use crate::push::multi::position::{Push, Start};
use crate::push::multi::room::Room;
use crate::push::tuning::{reroute, work};
use crate::rng::SeededRng;
use crate::search::{Meter, Stop};

/// A few *free* boxes, within a stretch of the solution.
pub(super) struct Neighbourhood<W> {
    pub stretch: Range<usize>,
    /// These three are as the stretch begins.
    pub free: CellSet<W>,
    pub fixed: CellSet<W>,
    pub player: Cell,
}

/// Draws neighbourhoods, most of them around pushes that the matching bound calls wasted.
pub(super) struct Sampler<W> {
    matching: Matching<W>,
    /// Places in the solution.
    wasted: Vec<usize>,
}

impl<W: Words> Sampler<W> {
    pub fn new(room: &Room<W>) -> Self {
        Self {
            matching: Matching::new(&room.distances),
            wasted: Vec::new(),
        }
    }

    pub fn find_waste(
        &mut self,
        room: &Room<W>,
        start: &Start<W>,
        pushes: &[Push],
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        self.wasted.clear();
        let mut boxes = start.boxes.clone();
        let mut bound = self.matching.measure(&boxes, start.player, meter);
        let mut passed = 0;
        for leg in room.legs(pushes) {
            meter.spend(room.pass)?;
            let last = leg[leg.len() - 1];
            boxes = boxes.moved(leg[0].from(), room.landing(last));
            let next = self.matching.measure(&boxes, last.from(), meter);
            let gain = bound.unwrap_or(0).saturating_sub(next.unwrap_or(0));
            if (gain as usize) < leg.len() {
                meter.push(&mut self.wasted, passed)?;
            }
            bound = next;
            passed += leg.len();
        }
        Ok(())
    }

    pub fn draw(
        &self,
        room: &Room<W>,
        start: &Start<W>,
        pushes: &[Push],
        rng: &mut SeededRng,
        meter: &mut Meter,
    ) -> Neighbourhood<W> {
        meter.note(work::BOX * (pushes.len() + start.boxes.len() * FEW));
        let focus = if self.wasted.is_empty() || rng.below(100) < reroute::PERCENT_ANYWHERE {
            rng.below(pushes.len())
        } else {
            self.wasted[rng.below(self.wasted.len())]
        };
        let stretch = stretch_around(focus, room, pushes, rng);

        let mut boxes = start.boxes.clone();
        for &push in &pushes[..focus] {
            boxes.remove(push.from());
            boxes.insert(room.landing(push));
        }
        let mut free = companions(pushes[focus].from(), &boxes, room, rng);
        let mut fixed = boxes - &free;
        for &push in pushes[stretch.start..focus].iter().rev() {
            let landing = room.landing(push);
            let set = if free.contains(landing) {
                &mut free
            } else {
                &mut fixed
            };
            set.remove(landing);
            set.insert(push.from());
        }
        let last_push = pushes[..stretch.start].last();
        Neighbourhood {
            player: last_push.map_or(start.player, |push| push.from()),
            stretch,
            free,
            fixed,
        }
    }
}

/// Some legs before `focus`, and some after.
fn stretch_around<W: Words>(
    focus: usize,
    room: &Room<W>,
    pushes: &[Push],
    rng: &mut SeededRng,
) -> Range<usize> {
    let most = (reroute::CELLS_IN_ALL_LAYERS / room.floor.size).clamp(1, reroute::MOST_LEGS);
    let reach = (most >> rng.among(&reroute::HALVINGS)).max(1);
    let before = room
        .legs(&pushes[..focus])
        .rev()
        .take(rng.among(&(0..=reach)));
    let after = room.legs(&pushes[focus..]).take(rng.among(&(1..=reach)));
    focus - before.map(<[_]>::len).sum::<usize>()..focus + after.map(<[_]>::len).sum::<usize>()
}

/// The box on `centre` and up to three others, the nearer the likelier.
fn companions<W: Words>(
    centre: Cell,
    boxes: &CellSet<W>,
    room: &Room<W>,
    rng: &mut SeededRng,
) -> CellSet<W> {
    let mut by_distance: Vec<Cell> = boxes.iter().collect();
    let distance = |cell| room.floor.straight_distance(centre, cell);
    let blurred = |&cell: &Cell| distance(cell) * rng.among(&reroute::DISTANCE_NOISE);
    by_distance.sort_by_cached_key(blurred);
    by_distance.truncate(rng.among(&(2..=FEW)));
    CellSet::of(room.floor.size, by_distance)
}
