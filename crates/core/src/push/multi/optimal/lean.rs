//! A* for the fewest pushes, cut down to what easy levels repay. A bulk run spends most of its time
//! here.
//!
//! The search ignores walks and earlier solutions. Its bound is consistent, so it never reopens a
//! position.

use super::expanded::{Expanded, PushRoute};
use crate::grid::{Direction, Words};
use crate::push::multi::first_stage::CountsExpansions;
use crate::push::multi::position::Push;
use crate::push::multi::pruning::{Pruner, useful_pushes};
use crate::push::multi::queue::Queue;
use crate::push::multi::search::{Search, SearchProgress, Turn};
use crate::push::tuning::{a_star, work};
use crate::search::{Meter, Stop};

/// The A* of the first stage, which finds the fewest pushes with only the cheap pruning rules.
pub(in crate::push::multi) struct LeanAStar<W> {
    pruner: Pruner<W>,
    expanded: Expanded<W>,
    queue: Queue<PushRoute>,
    /// A buffer for the pushes of one position.
    children: Vec<Push>,
    /// How many positions have had their bound worked out.
    expansions: usize,
}

impl<W: Words> LeanAStar<W> {
    pub fn new(turn: &mut Turn<W>) -> Result<Self, Stop> {
        let room = &turn.shared.forward;
        let mut pruner = Pruner::lean(&room.distances);
        let first_bound = pruner.lower_bound(
            room,
            &turn.shared.start.boxes,
            turn.shared.start.player,
            turn,
        )?;
        let mut queue = Queue::new(first_bound.unwrap_or(0));
        if first_bound.is_some() {
            queue.push(0, 0, PushRoute::start(turn.shared.start.player), turn.meter)?;
        }
        Ok(Self {
            pruner,
            expanded: Expanded::new(),
            queue,
            children: vec![Push::default(); turn.shared.start.boxes.len() * Direction::ALL.len()],
            expansions: 0,
        })
    }

    /// Queues `route`. `left` is a lower bound on the pushes that are still needed at its end.
    #[inline(always)]
    fn enqueue(&mut self, route: PushRoute, left: u32, meter: &mut Meter) -> Result<(), Stop> {
        self.queue.push(
            route.pushes + left,
            left.min(a_star::MAX_LEAN_TIE),
            route,
            meter,
        )
    }

    /// Plays the last push of `route`, and queues the pushes that follow. Returns true if the
    /// position is solved.
    #[inline(always)]
    fn expand(&mut self, route: PushRoute, turn: &mut Turn<W>) -> Result<bool, Stop> {
        let room = &turn.shared.forward;
        turn.meter.spend(room.pass + work::LOOKUP * 2)?;
        let (boxes, player) = self.expanded.play(room, &turn.shared.start.boxes, route);
        if self.expanded.find(&boxes, player).is_some() {
            return Ok(false);
        }
        let Some(left) = self.pruner.lower_bound(room, &boxes, player, turn)? else {
            return Ok(false);
        };
        self.expansions += 1;
        if route.pushes + left > self.queue.score() {
            return self.enqueue(route, left, turn.meter).map(|()| false);
        } else if left == 0 {
            return Ok(true);
        }

        turn.meter.count_work(room.flood);
        let position = room.position(boxes, player);
        let id = self.expanded.insert(&position, route, turn.meter)?;
        let pushes = useful_pushes(room, &position, turn.meter)?;
        for index in 0..pushes.list_by_box(&position.boxes, &mut self.children) {
            let push = self.children[index];
            if let Some(left) = self.pruner.bound_after(push, turn.meter) {
                turn.meter.count_work(work::QUEUE);
                self.enqueue(route.then(id, push), left, turn.meter)?;
            }
        }
        Ok(false)
    }
}

impl<W: Words> Search<W> for LeanAStar<W> {
    #[inline]
    fn step(&mut self, turn: &mut Turn<W>) -> Result<SearchProgress<W>, Stop> {
        let Some(route) = self.queue.pop(turn.meter)? else {
            return Ok(SearchProgress::Exhausted);
        };
        Ok(if self.expand(route, turn)? {
            SearchProgress::Optimal(self.expanded.path(route))
        } else {
            SearchProgress::Going
        })
    }

    fn lower_bound(&self) -> u32 {
        self.queue.score()
    }
}

impl<W: Words> CountsExpansions<W> for LeanAStar<W> {
    fn expansions(&self) -> usize {
        self.expansions
    }
}
