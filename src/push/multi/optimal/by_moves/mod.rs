//! Breadth-first search over single steps from both ends, for the objectives that count moves
//! first.
//!
//! A bound on pushes says little about moves, so meeting in the middle saves more than A* does.
//! Each arrangement of boxes is looked up and tested once. A push sends a wave of player cells
//! through the new arrangement, one step a layer, and a cell that one wave has passed is of no use
//! to another.
//!
//! Within a layer the waves go in order of their pushes. So each cell is taken by a route with the
//! fewest moves, and among those with the fewest pushes.

use crate::grid::{Cell, CellSet, Words};
use crate::push::floor::Mode;
use crate::push::multi::first_stage::Expanding;
use crate::push::multi::position::Push;
use crate::push::multi::problem::Problem;
use crate::push::multi::pruning::frozen_on_goals;
use crate::push::multi::search::{Progress, Search, Turn};
use crate::push::multi::shared::Shared;
use crate::push::multi::table::{Id, Table};
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// The origin of an end's first wave.
const START: u32 = u32::MAX;

struct Arrangement<W> {
    /// By mode: the cells that its waves have taken.
    taken: [CellSet<W>; 2],
    /// By mode: the cells from which the player can move a box. None if the arrangement is lost.
    stands: [CellSet<W>; 2],
    is_tested: [bool; 2],
}

/// How a wave came to its arrangement.
#[derive(Clone, Copy)]
struct Route {
    arrangement: Id,
    /// The last push, as a place in `origins`.
    origin: u32,
    pushes: u32,
}

/// The cells that a wave took in the last layer.
struct Wave<W> {
    front: CellSet<W>,
    route: Route,
}

/// What leads into a layer. Both lists are in order of pushes.
struct Layer<W> {
    waves: Vec<Wave<W>>,
    pushes: Vec<(Route, Push)>,
}

impl<W> Default for Layer<W> {
    fn default() -> Self {
        Self {
            waves: Vec::new(),
            pushes: Vec::new(),
        }
    }
}

pub(in crate::push::multi) struct MoveSearch<W> {
    arrangements: Table<W, Arrangement<W>>,
    /// Pushes and pulls, each with the place of the one before it.
    origins: Vec<(u32, Push)>,
    /// By mode.
    next: [Layer<W>; 2],
    /// The layer being worked on, its end, and how many of its waves and pushes are done.
    current: Layer<W>,
    mode: Mode,
    waves_done: usize,
    pushes_done: usize,
    /// The length of a solution that is found in this layer.
    moves: u32,
    /// The waves of this layer that have met the other end.
    meetings: Vec<Wave<W>>,
    expansions: usize,
}

impl<W: Words> MoveSearch<W> {
    pub fn new(turn: &mut Turn<W>) -> Result<Self, Stop> {
        let mut search = Self {
            arrangements: Table::default(),
            origins: Vec::new(),
            next: Default::default(),
            current: Layer::default(),
            mode: Mode::Push,
            waves_done: 0,
            pushes_done: 0,
            moves: 0,
            meetings: Vec::new(),
            expansions: 0,
        };
        for mode in [Mode::Push, Mode::Pull] {
            let problem = turn.shared.problem(mode);
            search.mode = mode;
            let arrangement = search.arrange(problem, problem.starts.clone(), turn.meter)?;
            let cells = match mode {
                Mode::Push => problem.floor.only(problem.player),
                // A solution ends with a push.
                Mode::Pull => search.arrangements[arrangement].value.stands[mode as usize].clone(),
            };
            search.take(
                problem,
                cells,
                Route {
                    arrangement,
                    origin: START,
                    pushes: 0,
                },
                turn.meter,
            )?;
        }
        Ok(search)
    }

    /// Finds or adds an arrangement, and tests it for the current end.
    #[inline]
    fn arrange(
        &mut self,
        problem: &Problem<W>,
        boxes: CellSet<W>,
        meter: &mut Meter,
    ) -> Result<Id, Stop> {
        let floor = &problem.floor;
        let end = self.mode as usize;
        let id = match self.arrangements.find(&boxes, Cell::default()) {
            Some(id) if self.arrangements[id].value.is_tested[end] => return Ok(id),
            Some(id) => id,
            None => {
                let nothing = || [floor.nothing(), floor.nothing()];
                let arrangement = Arrangement {
                    taken: nothing(),
                    stands: nothing(),
                    is_tested: [false; 2],
                };
                if W::ON_HEAP {
                    meter.charge(4 * boxes.heap_bytes())?;
                }
                self.arrangements
                    .insert(boxes.clone(), Cell::default(), arrangement, meter)?
            }
        };
        let arrangement = &mut self.arrangements[id].value;
        arrangement.is_tested[end] = true;
        if frozen_on_goals(problem, &boxes, meter).is_some() {
            self.expansions += 1;
            meter.note(problem.pass * 4);
            let pushes = problem.pushes(&boxes, &(&floor.cells - &boxes));
            arrangement.stands[end] = floor.union(
                #[inline(always)]
                |way| floor.beside(pushes.toward(way), problem.mode.side(way).opposite()),
            );
            // Going backward, the last walk leads to where the player starts.
            if boxes == problem.goals && self.mode == Mode::Pull {
                arrangement.stands[end].insert(problem.player);
            }
        }
        Ok(id)
    }

    /// Lets a wave take those of `cells` that are still to be had, and lists its pushes from there.
    #[inline(always)]
    fn take(
        &mut self,
        problem: &Problem<W>,
        cells: CellSet<W>,
        route: Route,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let end = self.mode as usize;
        let entry = &mut self.arrangements[route.arrangement];
        let Arrangement { taken, stands, .. } = &mut entry.value;
        let front = cells - &taken[end] - &entry.boxes;
        let has_met = front.intersects(&taken[1 - end]);
        if has_met {
            meter.push(
                &mut self.meetings,
                Wave {
                    front: front.clone(),
                    route,
                },
            )?;
        }
        if front.is_empty() | stands[end].is_subset(&taken[end]) {
            return Ok(());
        }
        taken[end] |= &front;
        let next = &mut self.next[end];
        if front.intersects(&stands[end]) {
            meter.note(problem.pass * 4);
            let pushes = problem.pushes_from(&entry.boxes, &front);
            for way in pushes.all_directions() {
                for from in pushes.toward(way) {
                    meter.push(&mut next.pushes, (route, Push::new(from, way)))?;
                }
            }
        }
        if W::ON_HEAP {
            meter.charge(front.heap_bytes())?;
        }
        meter.push(&mut next.waves, Wave { front, route })
    }

    #[inline]
    fn make_push(
        &mut self,
        problem: &Problem<W>,
        before: Route,
        push: Push,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        meter.spend(problem.pass * 2 + work::LOOKUP)?;
        let (boxes, player) = problem.after(&self.arrangements[before.arrangement].boxes, push);
        let route = Route {
            arrangement: self.arrange(problem, boxes, meter)?,
            origin: self.origins.len() as u32,
            pushes: before.pushes + 1,
        };
        meter.push(&mut self.origins, (before.origin, push))?;
        self.take(problem, problem.floor.only(player), route, meter)
    }

    /// Goes on at the end that has less waiting. Says whether that has anything.
    fn begin_layer(&mut self, meter: &mut Meter) -> bool {
        meter.refund(
            self.current
                .waves
                .iter()
                .map(|wave| wave.front.heap_bytes())
                .sum(),
        );
        self.current.waves.clear();
        self.current.pushes.clear();
        self.waves_done = 0;
        self.pushes_done = 0;
        self.moves += 1;
        let [forward, backward] = self
            .next
            .each_ref()
            .map(|layer| layer.waves.len() + layer.pushes.len());
        self.mode = if backward < forward {
            Mode::Pull
        } else {
            Mode::Push
        };
        std::mem::swap(&mut self.current, &mut self.next[self.mode as usize]);
        forward.min(backward) > 0
    }

    /// The meeting with the fewest pushes. The other half lies in the other end's last layer, or
    /// they would have met sooner.
    fn solution(&mut self, shared: &Shared<W>) -> Vec<Push> {
        self.meetings
            .sort_by_key(|meeting| meeting.route.arrangement);
        let meetings = &self.meetings;
        let partners = |wave: &'_ Wave<W>| {
            let first =
                meetings.partition_point(|other| other.route.arrangement < wave.route.arrangement);
            let mut same = meetings[first..]
                .iter()
                .take_while(|other| other.route.arrangement == wave.route.arrangement);
            same.find(|other| other.front.intersects(&wave.front))
                .map(|other| (other.route, wave.route))
        };
        let pairs = self.next[self.mode.reversed() as usize]
            .waves
            .iter()
            .filter_map(partners);
        let (ours, theirs) = pairs
            .min_by_key(|(ours, theirs)| ours.pushes + theirs.pushes)
            .expect("the ends have met");
        let half = |mode: Mode| {
            let last = if mode == self.mode {
                ours.origin
            } else {
                theirs.origin
            };
            let origin = |place: u32| self.origins.get(place as usize);
            let origins = std::iter::successors(origin(last), |&&(before, _)| origin(before));
            let mut path: Vec<_> = origins.map(|&(_, push)| push).collect();
            path.reverse();
            shared.problem(mode).as_pushes(path)
        };
        [half(Mode::Push), half(Mode::Pull)].concat()
    }
}

impl<W: Words> Search<W> for MoveSearch<W> {
    /// Most waves only walk, so a step goes on up to the first new arrangement.
    #[inline]
    fn step(&mut self, turn: &mut Turn<W>) -> Result<Progress<W>, Stop> {
        let problem = turn.shared.problem(self.mode);
        let objective = turn.shared.objective;
        let expansions = self.expansions;
        while self.meetings.is_empty() || objective.has_second_quantity() {
            let wave = self.current.waves.get(self.waves_done);
            let push = self.current.pushes.get(self.pushes_done);
            if let Some(wave) = wave
                .filter(|wave| push.is_none_or(|(before, _)| wave.route.pushes <= before.pushes))
            {
                turn.meter.spend(problem.pass * 2 + work::QUEUE)?;
                self.waves_done += 1;
                self.take(
                    problem,
                    problem.floor.around(&wave.front),
                    wave.route,
                    turn.meter,
                )?;
            } else if let Some(&(before, push)) = push {
                self.pushes_done += 1;
                self.make_push(problem, before, push, turn.meter)?;
                if self.expansions > expansions {
                    return Ok(Progress::Going);
                }
            } else {
                break;
            }
        }
        if !self.meetings.is_empty() {
            return Ok(Progress::Optimal(self.solution(turn.shared)));
        }
        let goes_on = self.begin_layer(turn.meter);
        let is_proven = turn
            .shared
            .best()
            .is_some_and(|best| objective.is_proven(self.moves, best.cost(objective)));
        Ok(if goes_on && !is_proven {
            Progress::Going
        } else {
            Progress::Exhausted
        })
    }

    fn lower_bound(&self) -> u32 {
        self.moves
    }
}

impl<W: Words> Expanding<W> for MoveSearch<W> {
    fn expansions(&self) -> usize {
        self.expansions
    }
}
