//! Search for the fewest pushes from both ends: BAE* (Sadhukhan, 2012; Alcázar, Riddle and Barley,
//! 2020).
//!
//! A position that is `g` moves from its own end scores `2g + ahead - behind`, where `ahead` and
//! `behind` are the consistent bounds toward the far end and back toward its own. Along any path
//! the scores never fall, and a position's scores from the two ends add up to twice the path's
//! length. So no solution that is still to be found is shorter than half the sum of the two lowest
//! open scores.
//!
//! The queues hold moves, which are played only when their turn comes. Each is looked up at the other
//! end as it is queued, so a path is found at the latest when all its positions are expanded.
//!
//! PI-corrals prune going forward only. That keeps one best solution, and the backward search keeps
//! them all. On a symmetric level, a position stands for all its images.

use super::expanded::{Expanded, Route};
use super::symmetry::{Images, Symmetry};
use crate::grid::Words;
use crate::push::floor::Mode;
use crate::push::multi::bounds::Matching;
use crate::push::multi::position::Push;
use crate::push::multi::pruning::{Pruner, frozen_on_goals, useful_pushes};
use crate::push::multi::queue::Queue;
use crate::push::multi::search::{Progress, Search, Turn};
use crate::push::multi::shared::{Incumbent, Shared};
use crate::push::multi::tree::Tree;
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// The search from one end.
struct Side<W> {
    ahead: Matching<W>,
    behind: Matching<W>,
    expanded: Expanded<W>,
    queue: Queue<Route>,
}

/// The way from one end of a solution to where the two halves meet.
#[derive(Clone, Copy)]
struct Half {
    route: Route,
    /// Turns the route so that it gets there.
    symmetry: Symmetry,
}

pub(in crate::push::multi) struct BaeStar<W> {
    /// By mode.
    sides: [Side<W>; 2],
    /// The first positions of both ends. They go before all others, so that each end can find the
    /// other's.
    roots: Vec<(Mode, Route)>,
    /// For pushes. Among the positions that pulls lead to, it finds too few deadlocks to pay.
    pruner: Pruner<W>,
    /// Of the position that is being expanded, and of one of its children.
    images: Images<W>,
    child_images: Images<W>,
    /// The pushes of the shortest solution known, whoever found it.
    shortest: u32,
    /// By mode, the halves of a shorter solution, until it has been handed in.
    meeting: Option<[Half; 2]>,
}

impl<W: Words> BaeStar<W> {
    pub fn new(turn: &mut Turn<W>) -> Result<Self, Stop> {
        let shared = turn.shared;
        let sides = [Mode::Push, Mode::Pull].map(|mode| Side {
            ahead: Matching::new(&shared.problem(mode).distances),
            behind: Matching::new(&shared.problem(mode.reversed()).distances),
            expanded: Expanded::new(),
            queue: Queue::new(0),
        });
        let mut roots = Vec::new();
        for mode in [Mode::Push, Mode::Pull] {
            for player in shared.problem(mode).first_players() {
                turn.meter.push(&mut roots, (mode, Route::start(player)))?;
            }
        }
        let images = Images::new(&shared.forward, turn.meter)?;
        Ok(Self {
            sides,
            roots,
            pruner: Pruner::thorough(&shared.forward),
            child_images: images.clone(),
            images,
            shortest: u32::MAX,
            meeting: None,
        })
    }

    /// Nothing if one end has run out of moves.
    fn next(&mut self, meter: &mut Meter) -> Result<Option<(Mode, Route)>, Stop> {
        if let Some(root) = self.roots.pop() {
            return Ok(Some(root));
        }
        // The end with fewer open moves raises its score sooner (Pohl, 1971).
        let mode = if self.sides[1].queue.len() < self.sides[0].queue.len() {
            Mode::Pull
        } else {
            Mode::Push
        };
        let route = self.sides[mode as usize].queue.pop(meter)?;
        Ok(route.map(|route| (mode, route)))
    }

    fn expand(&mut self, mode: Mode, route: Route, turn: &mut Turn<W>) -> Result<(), Stop> {
        let problem = turn.shared.problem(mode);
        let side = &mut self.sides[mode as usize];
        turn.meter.spend(problem.pass + work::LOOKUP * 2)?;
        let (boxes, player) = side.expanded.play(problem, route);
        self.images.set(&boxes, player, &problem.floor, turn.meter);
        if side.expanded.find_any(&self.images).is_some()
            || frozen_on_goals(problem, &boxes, turn.meter).is_none()
        {
            return Ok(());
        }
        let Some(ahead) = side.ahead.measure(&boxes, player, turn.meter) else {
            return Ok(());
        };
        let Some(behind) = side.behind.measure(&boxes, player, turn.meter) else {
            return Ok(());
        };
        let cannot_improve = |left: u32| route.pushes + left >= self.shortest;
        if cannot_improve(ahead) {
            return Ok(());
        }
        let score = 2 * route.pushes + ahead - behind;
        if score > side.queue.score() && route.pushes > 0 {
            return side.queue.push(score, ahead, route, turn.meter);
        }

        turn.meter.note(problem.flood);
        let position = problem.position(boxes, player);
        let id = side
            .expanded
            .insert_hashed(self.images.hash(), &position, route, turn.meter)?;
        if route.pushes > 0 && mode == Mode::Push {
            let moved = problem.landing(route.push);
            let left = self.pruner.examine(problem, &position, moved, turn)?;
            if left.is_none_or(cannot_improve) {
                return Ok(());
            }
        }
        for push in useful_pushes(problem, &position, turn.meter)?.iter() {
            self.enqueue(mode, route.then(id, push), behind + 1, turn)?;
        }
        Ok(())
    }

    /// Looks for the end of a route from the other end, and queues it under a score that is at most
    /// its true one. Its last move is from the position that is being expanded.
    #[inline]
    fn enqueue(
        &mut self,
        mode: Mode,
        route: Route,
        most_behind: u32,
        turn: &mut Turn<W>,
    ) -> Result<(), Stop> {
        let matching = &self.sides[mode as usize].ahead;
        turn.meter.note(matching.work_a_push());
        let could_improve = |&ahead: &u32| route.pushes + ahead < self.shortest;
        let Some(ahead) = matching.after(route.push).filter(could_improve) else {
            return Ok(());
        };

        turn.meter.note(work::LOOKUP + work::QUEUE);
        let problem = turn.shared.problem(mode);
        self.child_images
            .set_after(&self.images, route.push, problem, turn.meter);
        let others = &self.sides[mode.reversed() as usize].expanded;
        if let Some((rest, symmetry)) = others.find_any(&self.child_images)
            && route.pushes + rest.pushes < self.shortest
        {
            self.shortest = route.pushes + rest.pushes;
            let ours = Half { route, symmetry };
            let theirs = Half {
                route: rest,
                symmetry: Symmetry::IDENTITY,
            };
            self.meeting = Some(match mode {
                Mode::Push => [ours, theirs],
                Mode::Pull => [theirs, ours],
            });
        }
        let score = 2 * route.pushes + ahead - most_behind;
        let queue = &mut self.sides[mode as usize].queue;
        queue.push(score, ahead, route, turn.meter)
    }

    fn solution(&self, meeting: [Half; 2], shared: &Shared<W>) -> Vec<Push> {
        let half = |mode: Mode| {
            let problem = shared.problem(mode);
            let Half { route, symmetry } = meeting[mode as usize];
            let path = self.sides[mode as usize].expanded.path(route);
            let turned = |push| symmetry.push(push, &problem.floor);
            problem.as_pushes(path.into_iter().map(turned).collect())
        };
        [half(Mode::Push), half(Mode::Pull)].concat()
    }

    fn open_bound(&self) -> u32 {
        (self.sides[0].queue.score() + self.sides[1].queue.score()).div_ceil(2)
    }
}

impl<W: Words> Search<W> for BaeStar<W> {
    fn step(&mut self, turn: &mut Turn<W>) -> Result<Progress<W>, Stop> {
        if let Some(best) = turn.shared.best() {
            self.shortest = self.shortest.min(best.pushes.len() as u32);
        }
        let Some((mode, route)) = self.next(turn.meter)? else {
            return Ok(Progress::Exhausted);
        };
        self.expand(mode, route, turn)?;
        Ok(match self.meeting.take() {
            Some(meeting) => Progress::Found(self.solution(meeting, turn.shared)),
            None => Progress::Going,
        })
    }

    fn tree(&self, mode: Mode) -> Option<&dyn Tree<W>> {
        Some(&self.sides[mode as usize].expanded)
    }

    fn lower_bound(&self) -> u32 {
        self.open_bound().min(self.shortest)
    }

    /// Once the pushes are proven, it can do nothing for the moves.
    fn is_idle(&self, shared: &Shared<W>) -> bool {
        let is_proven = |best: &Incumbent| shared.lower_bound() as usize >= best.pushes.len();
        shared.best().is_some_and(is_proven)
    }
}
