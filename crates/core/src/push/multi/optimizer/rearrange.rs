//! Local search that shortens the best solution: where a box is moved twice, try moving it once.

use crate::grid::Words;
use crate::push::multi::macro_moves::{MacroMove, MacroMoves};
use crate::push::multi::position::{Position, Push};
use crate::push::multi::room::Room;
use crate::push::multi::search::{Progress, Search, Turn};
use crate::push::multi::shared::Shared;
use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// A run of pushes of one box.
#[derive(Clone, Copy)]
struct Leg {
    macro_move: MacroMove,
    pushes: usize,
}

pub(in crate::push::multi) struct Rearranger<W> {
    macro_moves: MacroMoves<W>,
    /// The solution being worked on. A sweep has passed so many of its pushes, which lead to
    /// `position`.
    pushes: Vec<Push>,
    passed: usize,
    position: Position<W>,
    /// The legs after those, the last first.
    ahead: Vec<Leg>,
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

    fn has_been_overtaken(&self, shared: &Shared<W>) -> bool {
        let is_shorter =
            |pushes: &[Push]| self.pushes.is_empty() || pushes.len() < self.pushes.len();
        shared.best().is_some_and(|best| is_shorter(&best.pushes))
    }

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
        meter.note(work::BOX * rest.len());
        self.ahead = room.legs(rest).rev().map(leg).collect();
    }

    /// Tries to join the next leg with the same box's following one. Says whether that saved
    /// pushes.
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
            // The player may end somewhere else, so the next push has to be possible still.
            let next = self.pushes.get(self.passed + length);
            let leads_on = next.is_none_or(|&next| end.reach.contains(room.stand(next)));
            if leads_on && path.len() < shortest.as_ref().map_or(length, Vec::len) {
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

    /// Appends the pushes that make these moves from the current position, and gives where they
    /// lead.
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
                    .spell_out(room, &position, wanted, path, meter)?
            {
                return Ok(None);
            }
            meter.note(room.flood);
            position = room.position(wanted.apply(&position.boxes), wanted.player);
        }
        Ok(Some(position))
    }
}

impl<W: Words> Search<W> for Rearranger<W> {
    fn step(&mut self, turn: &mut Turn<W>) -> Result<Progress<W>, Stop> {
        let room = &turn.shared.forward;
        turn.meter.note(room.flood);
        if self.ahead.is_empty() {
            match turn
                .shared
                .best()
                .filter(|_| self.has_been_overtaken(turn.shared))
            {
                Some(best) => self.pushes.clone_from(&best.pushes),
                None if self.has_improved => {}
                None => return Ok(Progress::Idle),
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
        let is_news = self.ahead.is_empty() && self.has_improved;
        Ok(if is_news {
            Progress::Found(self.pushes.clone())
        } else {
            Progress::Going
        })
    }

    fn is_idle(&self, shared: &Shared<W>) -> bool {
        self.ahead.is_empty() && !self.has_improved && !self.has_been_overtaken(shared)
    }
}

/// The legs as they are, and with the first and last, which move the same box, joined early or
/// late.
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
