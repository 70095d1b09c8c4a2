//! BAE*'s search from one end. Its queue holds moves, which are played only when their turn comes.

use crate::grid::Words;
use crate::push::floor::Mode;
use crate::push::multi::bounds::Matching;
use crate::push::multi::optimal::expanded::{Expanded, PushRoute};
use crate::push::multi::optimal::symmetry::Images;
use crate::push::multi::pruning::{Pruner, frozen_on_goals, useful_pushes};
use crate::push::multi::queue::Queue;
use crate::push::multi::search::Turn;
use crate::push::multi::shared::Shared;
use crate::push::multi::symmetry::Symmetry;
use crate::push::tuning::work;
use crate::search::{Meter, Stop, Work};

/// The part of a solution from one end to the position where the two searches meet.
#[derive(Clone, Copy)]
pub(super) struct HalfSolution {
    pub route: PushRoute,
    /// The rotation or reflection that makes `route` arrive at the meeting position.
    pub symmetry: Symmetry,
}

/// A solution in which the forward and the backward search have met. Its halves are indexed by
/// mode.
#[derive(Clone, Copy)]
pub(super) struct Meeting(pub [HalfSolution; 2]);

impl Meeting {
    /// Returns the number of pushes in the whole solution.
    pub fn pushes(&self) -> u32 {
        self.0.iter().map(|half| half.route.pushes).sum()
    }
}

/// One direction of BAE*: the search that pushes from the start, or the one that pulls from the
/// goals. It is aligned so that two threads never write to one cache line.
#[repr(align(128))]
pub(super) struct SearchEnd<W> {
    mode: Mode,
    /// The matching bound toward the far end.
    ahead: Matching<W>,
    /// The matching bound back toward this search's own end.
    behind: Matching<W>,
    pub expanded: Expanded<W>,
    pub queue: Queue<PushRoute>,
    /// The deadlock tests, or `None` when pulling. Among the positions that pulls lead to, they
    /// find too few deadlocks to pay.
    pruner: Option<Pruner<W>>,
    /// The position that is being expanded, in each rotation or reflection that the level allows.
    images: Images<W>,
    /// The child that is being queued, in each rotation or reflection that the level allows.
    child_images: Images<W>,
    /// The queued routes that have yet to be looked up at the other end, each with the hash of its
    /// position's images.
    arrivals: Vec<(u64, PushRoute)>,
}

impl<W: Words> SearchEnd<W> {
    pub fn new(mode: Mode, turn: &mut Turn<W>) -> Result<Self, Stop> {
        let shared = turn.shared;
        let images = Images::new(&shared.forward, &shared.start, turn.meter)?;
        Ok(Self {
            mode,
            ahead: Matching::new(&shared.room(mode).distances),
            behind: Matching::new(&shared.room(mode.reversed()).distances),
            expanded: Expanded::new(),
            queue: Queue::new(0),
            pruner: (mode == Mode::Push).then(|| Pruner::thorough(&shared.forward)),
            child_images: images.clone(),
            images,
            arrivals: Vec::new(),
        })
    }

    /// Expands queued moves for about `length` of work, skipping those that cannot lead to fewer
    /// pushes than `shortest`. After an error, the search must not be used again.
    pub fn search(&mut self, length: Work, shortest: u32, turn: &mut Turn<W>) -> Result<(), Stop> {
        let until = turn.meter.work() + length;
        while turn.meter.work() < until
            && let Some(route) = self.queue.pop(turn.meter)?
        {
            self.expand(route, shortest, turn)?;
        }
        Ok(())
    }

    /// Plays the last move of `route`, and queues the moves that can follow. Queues nothing if the
    /// position has been expanded before, is a deadlock or cannot lead to a solution with fewer
    /// pushes than `shortest`. If its exact score is higher than the one that it was queued under,
    /// `route` goes back into the queue instead.
    pub fn expand(
        &mut self,
        route: PushRoute,
        shortest: u32,
        turn: &mut Turn<W>,
    ) -> Result<(), Stop> {
        let room = turn.shared.room(self.mode);
        turn.meter.spend(room.pass + work::LOOKUP * 2)?;
        let (boxes, player) = self
            .expanded
            .play(room, turn.shared.first_boxes(self.mode), route);
        self.images.set(&boxes, player, &room.floor, turn.meter);
        if self.expanded.find_any(&self.images).is_some()
            || frozen_on_goals(room, &boxes, turn.meter).is_none()
        {
            return Ok(());
        }
        let Some(ahead) = self.ahead.measure(&boxes, player, turn.meter) else {
            return Ok(());
        };
        let Some(behind) = self.behind.measure(&boxes, player, turn.meter) else {
            return Ok(());
        };
        let cannot_improve = |left: u32| route.pushes + left >= shortest;
        if cannot_improve(ahead) {
            return Ok(());
        }
        let score = 2 * route.pushes + ahead - behind;
        if score > self.queue.score() && route.pushes > 0 {
            return self.queue.push(score, ahead, route, turn.meter);
        }

        turn.meter.count_work(room.flood);
        let position = room.position(boxes, player);
        let id = self
            .expanded
            .insert_hashed(self.images.hash(), &position, route, turn.meter)?;
        if let Some(pruner) = self.pruner.as_mut().filter(|_| route.pushes > 0) {
            let moved = room.landing(route.push);
            let left = pruner.examine(room, &position, moved, turn)?;
            if left.is_none_or(cannot_improve) {
                return Ok(());
            }
        }
        for push in useful_pushes(room, &position, turn.meter)?.iter() {
            self.enqueue(route.then(id, push), behind + 1, shortest, turn)?;
        }
        Ok(())
    }

    /// Queues `route`, whose last move must be from the position that is being expanded. Drops it
    /// instead if it cannot lead to a solution with fewer pushes than `shortest`.
    ///
    /// `most_behind` is an upper bound on the matching bound from the route's last position back to
    /// where this search began. The route's score in the queue may therefore be too low, but is
    /// never too high.
    #[inline]
    fn enqueue(
        &mut self,
        route: PushRoute,
        most_behind: u32,
        shortest: u32,
        turn: &mut Turn<W>,
    ) -> Result<(), Stop> {
        turn.meter.count_work(self.ahead.work_per_push());
        let could_improve = |&ahead: &u32| route.pushes + ahead < shortest;
        let Some(ahead) = self.ahead.after(route.push).filter(could_improve) else {
            return Ok(());
        };

        turn.meter.count_work(work::LOOKUP + work::QUEUE);
        let room = turn.shared.room(self.mode);
        self.child_images
            .set_after(&self.images, route.push, room, turn.meter);
        let arrival = (self.child_images.hash(), route);
        turn.meter.push(&mut self.arrivals, arrival)?;
        let score = 2 * route.pushes + ahead - most_behind;
        self.queue.push(score, ahead, route, turn.meter)
    }

    /// Returns the shortest solution that joins one of this end's newly queued routes to a position
    /// that the `other` end has expanded, if there is one.
    pub fn meet(&self, other: &Self, shared: &Shared<W>, meter: &mut Meter) -> Option<Meeting> {
        let room = shared.room(self.mode);
        let mut images = self.images.clone();
        let meeting = |&(_, route): &(u64, PushRoute)| {
            meter.count_work(room.pass + work::LOOKUP);
            let (boxes, player) = self
                .expanded
                .play(room, shared.first_boxes(self.mode), route);
            images.set(&boxes, player, &room.floor, meter);
            let (rest, symmetry) = other.expanded.find_any(&images)?;
            let ours = HalfSolution { route, symmetry };
            let theirs = HalfSolution {
                route: rest,
                symmetry: Symmetry::IDENTITY,
            };
            Some(Meeting(match self.mode {
                Mode::Push => [ours, theirs],
                Mode::Pull => [theirs, ours],
            }))
        };
        let arrivals = self.arrivals.iter();
        let likely = arrivals.filter(|&&(hash, _)| other.expanded.may_hold(hash));
        likely.filter_map(meeting).min_by_key(Meeting::pushes)
    }

    /// Clears the list of newly queued routes, once [`meet`](Self::meet) has looked them up.
    pub fn forget_arrivals(&mut self) {
        self.arrivals.clear();
    }
}
