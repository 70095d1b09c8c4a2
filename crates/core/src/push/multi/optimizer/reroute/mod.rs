//! Permutations of a solution, as a large neighbourhood search: a few *free* boxes get new routes,
//! while all the others, the *fixed* boxes, make the same pushes in the same order.
//!
//! The free boxes may swap their goals, and may move earlier or later. A result of the same length
//! is kept too, since it often opens the way to a shorter one.

mod layer;
mod neighbourhood;
mod router;

use std::ops::Range;

use self::layer::layers;
use self::neighbourhood::NeighbourhoodSampler;
use self::router::Router;
use crate::grid::Words;
use crate::push::multi::position::Push;
use crate::push::multi::search::{Search, SearchProgress, Turn};
use crate::push::multi::shared::{Incumbent, Shared};
use crate::push::tuning::reroute;
use crate::rng::SeededRng;
use crate::search::{Meter, Stop};

/// A local search that shortens the best solution by finding new routes for a few boxes at a time,
/// while the other boxes keep their pushes.
pub(in crate::push::multi) struct Rerouter<W> {
    /// The solution being worked on.
    pushes: Vec<Push>,
    /// The length of the solution being worked on, in pushes or in moves, whichever the objective
    /// counts first.
    length: u32,
    sampler: NeighbourhoodSampler<W>,
    rng: SeededRng,
    /// How many more stretches of the solution are rerouted before the search goes idle. A shorter
    /// solution resets the count.
    attempts_left: usize,
}

impl<W: Words> Rerouter<W> {
    /// Returns a rerouter with no solution yet. `variation` seeds its random choices.
    pub fn new(variation: u32, turn: &mut Turn<W>) -> Self {
        Self {
            pushes: Vec::new(),
            sampler: NeighbourhoodSampler::new(&turn.shared.forward),
            rng: SeededRng::new(0, variation.into()),
            length: u32::MAX,
            attempts_left: 0,
        }
    }

    /// Returns the shared best solution if it is shorter than the one being worked on.
    fn overtaken_by<'a>(&self, shared: &'a Shared<W>) -> Option<&'a Incumbent> {
        let best = shared.best()?;
        (best.cost(shared.objective).first < self.length).then_some(best)
    }

    /// Finds new routes for a few random boxes within a random stretch of the solution. Returns a
    /// different solution with no more pushes, or `None` if it finds none.
    fn attempt(
        &mut self,
        shared: &Shared<W>,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Push>>, Stop> {
        let room = &shared.forward;
        let neighbourhood =
            self.sampler
                .draw(room, &shared.start, &self.pushes, &mut self.rng, meter);
        let Range { start, end } = neighbourhood.stretch;
        let rerouted = meter.with_scratch_memory(|meter| {
            let layers = layers(room, &self.pushes, &neighbourhood, &mut self.rng, meter)?;
            let fixed_pushes: usize = layers.iter().map(|layer| layer.frame.leg.len()).sum();
            let router = Router::new(room, &layers, end - start - fixed_pushes);
            router.run(&neighbourhood.free, neighbourhood.player, meter)
        })?;
        let rerouted = rerouted.filter(|new| *new != self.pushes[start..end]);
        Ok(rerouted.map(|new| [&self.pushes[..start], &new, &self.pushes[end..]].concat()))
    }

    /// Makes `pushes` the solution being worked on, unless it is longer than the present one.
    /// Returns true if it is strictly shorter.
    fn adopt(&mut self, pushes: Vec<Push>, turn: &mut Turn<W>) -> Result<bool, Stop> {
        let room = &turn.shared.forward;
        let length = if turn.shared.objective.counts_pushes_first() {
            pushes.len() as u32
        } else {
            turn.meter.count_work(room.pass * pushes.len() * 4);
            turn.shared.with_walks(&pushes, turn.meter)?.len() as u32
        };
        let is_shorter = length < self.length;
        if is_shorter {
            self.attempts_left = reroute::ATTEMPTS_PER_PUSH * pushes.len();
        }
        if length <= self.length {
            self.sampler
                .find_waste(room, &turn.shared.start, &pushes, turn.meter)?;
            self.pushes = pushes;
            self.length = length;
        }
        Ok(is_shorter)
    }
}

impl<W: Words> Search<W> for Rerouter<W> {
    fn step(&mut self, turn: &mut Turn<W>) -> Result<SearchProgress<W>, Stop> {
        if let Some(best) = self.overtaken_by(turn.shared) {
            self.adopt(best.pushes.clone(), turn)?;
        } else if self.attempts_left == 0 {
            return Ok(SearchProgress::Idle);
        } else {
            self.attempts_left -= 1;
            if let Some(pushes) = self.attempt(turn.shared, turn.meter)?
                && self.adopt(pushes, turn)?
            {
                return Ok(SearchProgress::Found(self.pushes.clone()));
            }
        }
        Ok(SearchProgress::Going)
    }

    fn is_idle(&self, shared: &Shared<W>) -> bool {
        self.attempts_left == 0 && self.overtaken_by(shared).is_none()
    }
}
