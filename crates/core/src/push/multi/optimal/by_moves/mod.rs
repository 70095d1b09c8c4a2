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
//!
//! On a chequered floor, each push takes one box to the other colour. That parts the arrangements
//! into two classes, and all pushes lead from one to the other. Within a layer the classes share
//! nothing, so two threads can take one each.

mod class;

use std::mem::swap;

use self::class::{ParityClass, WaveRoute};
use crate::grid::{Cell, Words};
use crate::push::floor::Mode;
use crate::push::multi::first_stage::CountsExpansions;
use crate::push::multi::position::Push;
use crate::push::multi::search::{Search, SearchProgress, Turn};
use crate::push::multi::shared::Shared;
use crate::push::tuning::WORK_BETWEEN_JOINS;
use crate::search::{Meter, Stop, Work};

/// The breadth-first search over single steps from both ends, which proves the fewest moves.
pub(in crate::push::multi) struct MoveSearch<W> {
    /// The arrangements of boxes with even and with odd chequerboard parity.
    classes: [ParityClass<W>; 2],
    /// The end whose layer is being worked on.
    mode: Mode,
    /// The number of moves in any solution that is found in the current layer.
    moves: u32,
}

/// Returns the parity class, 0 or 1, of the boxes that a search in `mode` begins with. It is the
/// number of boxes on the dark squares of a chequerboard, modulo 2.
fn class_of_start<W: Words>(mode: Mode, shared: &Shared<W>) -> usize {
    let width = shared.forward.floor.width;
    let colour = |cell: Cell| cell.index() / width + cell.index() % width;
    shared.first_boxes(mode).iter().map(colour).sum::<usize>() % 2
}

impl<W: Words> MoveSearch<W> {
    pub fn new(turn: &mut Turn<W>) -> Result<Self, Stop> {
        let mut classes = [ParityClass::new(), ParityClass::new()];
        for mode in [Mode::Push, Mode::Pull] {
            classes[class_of_start(mode, turn.shared)].begin(mode, turn.shared, turn.meter)?;
        }
        Ok(Self {
            classes,
            mode: Mode::Pull,
            moves: 0,
        })
    }

    /// Returns true if the forward and the backward search have met, and the objective counts only
    /// moves. Any meeting is then optimal, so the rest of the layer can be skipped.
    #[inline]
    fn has_the_optimum(&self, shared: &Shared<W>) -> bool {
        self.classes.iter().any(ParityClass::has_met) && !shared.objective.has_second_quantity()
    }

    /// Finishes a layer of the breadth-first search. Returns `Optimal` with the solution if the
    /// forward and the backward search have met. Otherwise begins the next layer, and returns
    /// `Exhausted` if no solution can beat the best known one, or else `Going`.
    fn end_layer(&mut self, turn: &mut Turn<W>) -> SearchProgress<W> {
        if let Some(pushes) = self.solution(turn.shared) {
            return SearchProgress::Optimal(pushes);
        }
        let goes_on = self.begin_layer(turn.meter);
        let objective = turn.shared.objective;
        let is_proven = turn
            .shared
            .best()
            .is_some_and(|best| objective.is_proven(self.moves, best.cost(objective)));
        if goes_on && !is_proven {
            SearchProgress::Going
        } else {
            SearchProgress::Exhausted
        }
    }

    /// Begins the next layer of the forward or the backward search, whichever has fewer walks and
    /// pushes waiting. Returns false if that search has none waiting.
    fn begin_layer(&mut self, meter: &mut Meter) -> bool {
        self.moves += 1;
        let [even, odd] = &mut self.classes;
        let waiting = |mode| even.waiting(mode) + odd.waiting(mode);
        let (forward, backward) = (waiting(Mode::Push), waiting(Mode::Pull));
        self.mode = if backward < forward {
            Mode::Pull
        } else {
            Mode::Push
        };
        even.begin_layer(self.mode, meter);
        odd.begin_layer(self.mode, meter);
        swap(&mut even.current.pushes, &mut odd.current.pushes);
        forward.min(backward) > 0
    }

    /// Returns the pushes of a solution through a position where the forward and the backward
    /// search have met, or `None` if they have not met. Of several such solutions, it takes the one
    /// with the fewest pushes.
    fn solution(&mut self, shared: &Shared<W>) -> Option<Vec<Push>> {
        let mode = self.mode;
        let meetings = self.classes.iter_mut().enumerate();
        let (class, routes) = meetings
            .filter_map(|(index, class)| Some((index, class.best_meeting(mode)?)))
            .min_by_key(|(_, [forward, backward])| forward.pushes + backward.pushes)?;
        let half = |mode: Mode| {
            let path = self.path(class, routes[mode as usize]);
            shared.room(mode).as_pushes(path)
        };
        Some([half(Mode::Push), half(Mode::Pull)].concat())
    }

    /// Returns the pushes or pulls, in order, of a route that ends in the parity class `class`.
    fn path(&self, class: usize, route: WaveRoute) -> Vec<Push> {
        let classes = self.classes.iter().cycle().skip(class);
        let step_back = |place: &mut u32, class: &ParityClass<W>| {
            let (before, push) = class.origin(*place)?;
            *place = before;
            Some(push)
        };
        let mut path: Vec<_> = classes.scan(route.origin, step_back).collect();
        path.reverse();
        path
    }
}

impl<W: Words> Search<W> for MoveSearch<W> {
    #[inline]
    fn step(&mut self, turn: &mut Turn<W>) -> Result<SearchProgress<W>, Stop> {
        let shared = turn.shared;
        let [even, odd] = &mut self.classes;
        let class = if even.is_layer_done() { odd } else { even };
        if class.is_layer_done() {
            return Ok(self.end_layer(turn));
        }
        class.step(shared.room(self.mode), turn.meter)?;
        Ok(if self.has_the_optimum(shared) {
            self.end_layer(turn)
        } else {
            SearchProgress::Going
        })
    }

    fn long_step(&mut self, most: Work, turn: &mut Turn<W>) -> Result<SearchProgress<W>, Stop> {
        let room = turn.shared.room(self.mode);
        let length = most.clamp(Work::NODE, WORK_BETWEEN_JOINS) / 2;
        let [even, odd] = &mut self.classes;
        turn.meter.join(
            |meter| even.search(length, room, meter),
            |meter| odd.search(length, room, meter),
        )?;
        let is_layer_done = even.is_layer_done() && odd.is_layer_done();
        Ok(if is_layer_done || self.has_the_optimum(turn.shared) {
            self.end_layer(turn)
        } else {
            SearchProgress::Going
        })
    }

    fn lower_bound(&self) -> u32 {
        self.moves
    }
}

impl<W: Words> CountsExpansions<W> for MoveSearch<W> {
    fn expansions(&self) -> usize {
        self.classes[0].expansions + self.classes[1].expansions
    }
}
