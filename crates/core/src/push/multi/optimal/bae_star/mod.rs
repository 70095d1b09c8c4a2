//! Search for the fewest pushes from both ends: BAE* (Sadhukhan, 2012; Alcázar, Riddle and Barley,
//! 2020).
//!
//! A position that is `g` moves from its own end scores `2g + ahead - behind`, where `ahead` and
//! `behind` are the consistent bounds toward the far end and back toward its own. Along any path
//! the scores never fall, and a position's scores from the two ends add up to twice the path's
//! length. So no solution that is still to be found is shorter than half the sum of the two lowest
//! open scores.
//!
//! The ends search by themselves for a while, on two threads if there are two. Then each looks the
//! moves that it has queued up at the other end. So a path is found once all its positions are
//! expanded, before the scores are read.
//!
//! PI-corrals prune going forward only. That keeps one best solution, and the backward search keeps
//! them all. On a symmetric level, a position stands for all its images.

mod end;

use self::end::{HalfSolution, Meeting, SearchEnd};
use super::expanded::PushRoute;
use crate::grid::Words;
use crate::push::floor::Mode;
use crate::push::multi::position::Push;
use crate::push::multi::pruning::Finds;
use crate::push::multi::search::{Search, SearchProgress, Turn};
use crate::push::multi::shared::{Incumbent, Shared};
use crate::push::multi::tree::Tree;
use crate::push::tuning::WORK_BETWEEN_JOINS;
use crate::search::{Stop, Work};

/// The bidirectional search BAE*, which proves the fewest pushes or that a level is unsolvable.
pub(in crate::push::multi) struct BaeStar<W> {
    /// The forward and the backward search, indexed by mode.
    ends: [SearchEnd<W>; 2],
    /// The first positions of both ends that have yet to be expanded. They go before all others, so
    /// that each end can find the other's.
    roots: Vec<(Mode, PushRoute)>,
    /// The pushes of the shortest solution that any search has found, or `u32::MAX` if there is
    /// none.
    shortest: u32,
    /// The lower bound that the queues' scores gave when the ends last looked for meetings. Between
    /// those times, the scores prove nothing.
    open_bound: u32,
}

impl<W: Words> BaeStar<W> {
    pub fn new(turn: &mut Turn<W>) -> Result<Self, Stop> {
        let mut roots = Vec::new();
        for mode in [Mode::Push, Mode::Pull] {
            for player in turn.shared.first_players(mode) {
                turn.meter
                    .push(&mut roots, (mode, PushRoute::start(player)))?;
            }
        }
        Ok(Self {
            ends: [
                SearchEnd::new(Mode::Push, turn)?,
                SearchEnd::new(Mode::Pull, turn)?,
            ],
            roots,
            shortest: u32::MAX,
            open_bound: 0,
        })
    }

    /// Searches for about `length` of work, and then looks for positions where the two ends meet.
    fn search(&mut self, length: Work, turn: &mut Turn<W>) -> Result<SearchProgress<W>, Stop> {
        let Turn {
            shared,
            finds,
            meter,
        } = turn;
        if let Some(best) = shared.best() {
            self.shortest = self.shortest.min(best.pushes.len() as u32);
        }
        let shortest = self.shortest;
        if let Some((mode, route)) = self.roots.pop() {
            self.ends[mode as usize].expand(route, shortest, turn)?;
            return Ok(SearchProgress::Going);
        }

        let [for_pushes, for_pulls] = self.shares(length);
        let [forward, backward] = &mut self.ends;
        meter.join(
            |meter| {
                forward.search(
                    for_pushes,
                    shortest,
                    &mut Turn {
                        shared,
                        finds,
                        meter,
                    },
                )
            },
            |meter| {
                let finds = &mut Finds::default();
                backward.search(
                    for_pulls,
                    shortest,
                    &mut Turn {
                        shared,
                        finds,
                        meter,
                    },
                )
            },
        )?;
        let meetings = meter.join(
            |meter| Ok(forward.meet(backward, shared, meter)),
            |meter| Ok(backward.meet(forward, shared, meter)),
        )?;
        self.ends.iter_mut().for_each(SearchEnd::forget_arrivals);
        let scores: u32 = self.ends.iter().map(|end| end.queue.score()).sum();
        self.open_bound = scores.div_ceil(2);

        let meetings = meetings.0.into_iter().chain(meetings.1);
        Ok(match meetings.min_by_key(Meeting::pushes) {
            Some(meeting) if meeting.pushes() < shortest => {
                self.shortest = meeting.pushes();
                SearchProgress::Found(self.solution(meeting, shared))
            }
            _ if self.ends.iter().any(|end| end.queue.len() == 0) => SearchProgress::Exhausted,
            _ => SearchProgress::Going,
        })
    }

    /// Divides `length` of work between the forward and the backward search, and returns their
    /// shares in that order.
    ///
    /// Once there is a solution the shares are even, which suits two threads and proves Microban
    /// II's hard levels in as few nodes as uneven shares do. Before that, the search with the
    /// shorter queue gets all the work: either search alone can prove a level unsolvable, and that
    /// one is the likelier to do it.
    fn shares(&self, length: Work) -> [Work; 2] {
        let [forward, backward] = self.ends.each_ref().map(|end| end.queue.len());
        if self.shortest < u32::MAX {
            [length / 2; 2]
        } else if backward < forward {
            [Work::ZERO, length]
        } else {
            [length, Work::ZERO]
        }
    }

    /// Returns the pushes of the solution that `meeting` describes, in playing order.
    fn solution(&self, meeting: Meeting, shared: &Shared<W>) -> Vec<Push> {
        let half = |mode: Mode| {
            let room = shared.room(mode);
            let HalfSolution { route, symmetry } = meeting.0[mode as usize];
            let path = self.ends[mode as usize].expanded.path(route);
            let turned = |push| symmetry.push(push, &room.floor);
            room.as_pushes(path.into_iter().map(turned).collect())
        };
        [half(Mode::Push), half(Mode::Pull)].concat()
    }
}

impl<W: Words> Search<W> for BaeStar<W> {
    fn step(&mut self, turn: &mut Turn<W>) -> Result<SearchProgress<W>, Stop> {
        self.search(Work::NODE, turn)
    }

    fn long_step(&mut self, most: Work, turn: &mut Turn<W>) -> Result<SearchProgress<W>, Stop> {
        self.search(most.clamp(Work::NODE, WORK_BETWEEN_JOINS), turn)
    }

    fn tree(&self, mode: Mode) -> Option<&dyn Tree<W>> {
        Some(&self.ends[mode as usize].expanded)
    }

    fn lower_bound(&self) -> u32 {
        self.open_bound.min(self.shortest)
    }

    /// Returns true once the best solution is proven to have the fewest pushes. This search then
    /// has nothing left to do, since it cannot reduce the number of moves.
    fn is_idle(&self, shared: &Shared<W>) -> bool {
        let is_proven = |best: &Incumbent| shared.lower_bound() as usize >= best.pushes.len();
        shared.best().is_some_and(is_proven)
    }
}
