//! The pushes that the naive player considers: all but those that are dead at a glance.

use crate::grid::{Cell, CellSet, Direction, Words};
use crate::naive_player::Choice;
use crate::push::multi::bounds::Matching;
use crate::push::multi::position::Push;
use crate::push::multi::room::Room;
use crate::search::Meter;

/// Lists the pushes that the naive player considers in a position. That player is the model behind
/// difficulty ratings, and picks at random among the pushes that do not obviously lose.
pub(super) struct Chooser<'a, W> {
    pub room: &'a Room<W>,
    matching: Matching<W>,
}

impl<'a, W: Words> Chooser<'a, W> {
    /// Creates the chooser for a room that was built [at a glance](Room::at_a_glance).
    pub fn new(room: &'a Room<W>) -> Self {
        Self {
            room,
            matching: Matching::new(&room.distances),
        }
    }

    /// Returns the fewest pushes that give each of `boxes` a goal of its own if no box were in
    /// another's way (the matching bound). Panics if they cannot each reach a goal of their own.
    pub fn bound(&mut self, boxes: &CellSet<W>, meter: &mut Meter) -> u32 {
        let bound = self.measure(boxes, meter);
        bound.expect("the position has a matching")
    }

    /// Appends to `choices` the pushes that the naive player considers, each with the matching
    /// bound after it. `reach` holds the cells that the player can walk to.
    ///
    /// A push is considered if each box can still reach a goal of its own after it, and it does not
    /// freeze a box off the goals in a two-by-two block of boxes and walls.
    #[inline]
    pub fn list(
        &mut self,
        boxes: &CellSet<W>,
        reach: &CellSet<W>,
        choices: &mut Vec<Choice<Push>>,
        meter: &mut Meter,
    ) {
        let room = self.room;
        let is_quick = self.matching.is_exact_after_a_push();
        if is_quick {
            self.measure(boxes, meter);
        }
        meter.count_work(room.pass * 2);
        let pushes = room.pushes(boxes, reach);
        for cell in &pushes.boxes() {
            for direction in pushes.directions(cell) {
                meter.count_work(self.matching.work_per_push());
                let push = Push::new(cell, direction);
                let bound = if self.closes_a_dead_square(boxes, push) {
                    None
                } else if is_quick {
                    self.matching.after(push)
                } else {
                    meter.count_work(room.pass);
                    self.measure(&room.after(boxes, push).0, meter)
                };
                choices.extend(bound.map(|bound| Choice { play: push, bound }));
            }
        }
    }

    /// Returns the fewest pushes that give each of `boxes` a goal of its own if no box were in
    /// another's way (the matching bound), or `None` if they cannot each reach a goal of their own.
    #[inline]
    fn measure(&mut self, boxes: &CellSet<W>, meter: &mut Meter) -> Option<u32> {
        // Distances at a glance do not depend on the player's cell.
        self.matching.measure(boxes, Cell::default(), meter)
    }

    /// Returns true if `push` fills a square of two by two cells with boxes and walls, and one of
    /// those boxes is off its goal. None of them can move again.
    ///
    /// ```text
    /// @$ #      @$#
    ///   $#  ->   $#
    /// ```
    #[inline]
    fn closes_a_dead_square(&self, boxes: &CellSet<W>, push: Push) -> bool {
        let Room { floor, goals, .. } = self.room;
        let forward = push.direction();
        let landing = self.room.landing(push);
        // `None` stands for a wall.
        let is_filled = |cell: Option<Cell>| cell.is_none_or(|cell| boxes.contains(cell));
        let ahead = floor.neighbour(landing, forward);
        let is_dead = |side: Direction| {
            let beside = floor.neighbour(landing, side);
            let corner = match (ahead, beside) {
                (Some(ahead), _) => floor.neighbour(ahead, side),
                (None, beside) => beside.and_then(|beside| floor.neighbour(beside, forward)),
            };
            let mut square = [Some(landing), ahead, beside, corner].into_iter().flatten();
            is_filled(beside) && is_filled(corner) && square.any(|cell| !goals.contains(cell))
        };
        let right = forward.clockwise();
        is_filled(ahead) && (is_dead(right) || is_dead(right.opposite()))
    }
}
