//! Local search that shortens the best solution: where a box is moved twice, it tries to move the
//! box once.

use crate::grid::Words;
use crate::push::multi::macro_moves::{MacroMove, MacroMoves};
use crate::push::multi::position::{Position, Push};
use crate::push::multi::room::Room;
use crate::push::multi::search::{Search, SearchProgress, Turn};
use crate::push::multi::shared::Shared;
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// A run of consecutive pushes of one box in a solution.
#[derive(Clone, Copy)]
struct Leg {
    macro_move: MacroMove,
    /// How many pushes the leg has.
    pushes: usize,
}

/// A local search that sweeps through the best solution, and tries to save pushes by joining two
/// legs (runs of pushes) of the same box into one.
pub(in crate::push::multi) struct Rearranger<W> {
    macro_moves: MacroMoves<W>,
    /// The solution being worked on.
    pushes: Vec<Push>,
    /// How many of `pushes` the present sweep has passed.
    passed: usize,
    /// The position after the pushes that have been passed.
    position: Position<W>,
    /// The legs (runs of pushes of one box) that the sweep has yet to pass, in reverse order.
    ahead: Vec<Leg>,
    /// Whether the present sweep has shortened the solution.
    has_improved: bool,
}

impl<W: Words> Rearranger<W> {
    pub fn new(turn: &mut Turn<W>) -> Result<Self, Stop> {
        let room = &turn.shared.forward;
        Ok(Self {
            macro_moves: MacroMoves::new(room, turn.meter)?,
            pushes: Vec::new(),
            passed: 0,
            position: turn.shared.first_position(),
            ahead: Vec::new(),
            has_improved: false,
        })
    }

    /// Returns true if the shared best solution has fewer pushes than the one being worked on, or
    /// if there is a best solution and none is being worked on yet.
    fn has_been_overtaken(&self, shared: &Shared<W>) -> bool {
        let is_shorter =
            |pushes: &[Push]| self.pushes.is_empty() || pushes.len() < self.pushes.len();
        shared.best().is_some_and(|best| is_shorter(&best.pushes))
    }

    /// Fills `ahead` with the legs (runs of pushes of one box) of the solution after its first
    /// `passed` pushes, in reverse order.
    fn list_legs(&mut self, room: &Room<W>, meter: &mut Meter) {
        let leg = |run: &[Push]| {
            let last = run[run.len() - 1];
            let macro_move = MacroMove {
                from: run[0].from(),
                to: room.landing(last),
                player: last.from(),
            };
            Leg {
                macro_move,
                pushes: run.len(),
            }
        };
        let rest = &self.pushes[self.passed..];
        meter.count_work(work::BOX * rest.len());
        self.ahead = room.legs(rest).rev().map(leg).collect();
    }

    /// Tries to shorten the next leg (a run of pushes of one box), or to join it with the same
    /// box's following leg. Returns true if that saved pushes.
    fn improve(&mut self, room: &Room<W>, meter: &mut Meter) -> Result<bool, Stop> {
        let first = self.ahead[self.ahead.len() - 1].macro_move;
        let moves_again = self
            .ahead
            .iter()
            .rev()
            .skip(1)
            .position(|leg| leg.macro_move.from == first.to);
        let window = self
            .ahead
            .iter()
            .rev()
            .take(moves_again.map_or(1, |gap| gap + 2));
        let length: usize = window.clone().map(|leg| leg.pushes).sum();
        let legs: Vec<MacroMove> = window.map(|leg| leg.macro_move).collect();

        let mut shortest: Option<Vec<Push>> = None;
        for variant in variants(legs) {
            let mut path = Vec::new();
            let Some(end) = self.play(room, &variant, &mut path, meter)? else {
                continue;
            };
            // The player may end somewhere else, so check that the next push is still possible.
            let next = self.pushes.get(self.passed + length);
            let can_continue = next.is_none_or(|&next| end.reach.contains(room.stand(next)));
            if can_continue && path.len() < shortest.as_ref().map_or(length, Vec::len) {
                shortest = Some(path);
            }
        }
        let Some(path) = shortest else {
            return Ok(false);
        };
        self.pushes.splice(self.passed..self.passed + length, path);
        self.list_legs(room, meter);
        Ok(true)
    }

    /// Plays `moves` from the sweep's position, and appends their pushes to `path`. Returns the
    /// position that they lead to, or `None` if one of them cannot be made.
    fn play(
        &mut self,
        room: &Room<W>,
        moves: &[MacroMove],
        path: &mut Vec<Push>,
        meter: &mut Meter,
    ) -> Result<Option<Position<W>>, Stop> {
        let mut position = self.position.clone();
        for &wanted in moves {
            if !position.boxes.contains(wanted.from)
                || !self
                    .macro_moves
                    .append_single_moves(room, &position, wanted, path, meter)?
            {
                return Ok(None);
            }
            meter.count_work(room.flood);
            position = room.position(wanted.apply(&position.boxes), wanted.player);
        }
        Ok(Some(position))
    }
}

impl<W: Words> Search<W> for Rearranger<W> {
    fn step(&mut self, turn: &mut Turn<W>) -> Result<SearchProgress<W>, Stop> {
        let room = &turn.shared.forward;
        turn.meter.count_work(room.flood);
        if self.ahead.is_empty() {
            match turn
                .shared
                .best()
                .filter(|_| self.has_been_overtaken(turn.shared))
            {
                Some(best) => self.pushes.clone_from(&best.pushes),
                None if self.has_improved => {}
                None => return Ok(SearchProgress::Idle),
            }
            self.has_improved = false;
            self.passed = 0;
            self.position = turn.shared.first_position();
            self.list_legs(room, turn.meter);
        } else if self.improve(room, turn.meter)? {
            self.has_improved = true;
        } else if let Some(Leg { macro_move, pushes }) = self.ahead.pop() {
            self.position =
                room.position(macro_move.apply(&self.position.boxes), macro_move.player);
            self.passed += pushes;
        }
        let has_new_solution = self.ahead.is_empty() && self.has_improved;
        Ok(if has_new_solution {
            SearchProgress::Found(self.pushes.clone())
        } else {
            SearchProgress::Going
        })
    }

    fn is_idle(&self, shared: &Shared<W>) -> bool {
        self.ahead.is_empty() && !self.has_improved && !self.has_been_overtaken(shared)
    }
}

/// Returns the sequences to try in place of `legs`. Each leg is a run of pushes of one box, and the
/// first and the last leg must move the same box. The sequences are `legs` unchanged and, if there
/// are two legs or more:
///
/// - the first and the last leg joined into one, followed by the legs between them;
/// - the legs between them, followed by the joined leg.
fn variants(legs: Vec<MacroMove>) -> Vec<Vec<MacroMove>> {
    let [first, between @ .., last] = &legs[..] else {
        return vec![legs];
    };
    let joined = [MacroMove {
        from: first.from,
        ..*last
    }];
    vec![
        legs.clone(),
        [&joined, between].concat(),
        [between, &joined].concat(),
    ]
}
