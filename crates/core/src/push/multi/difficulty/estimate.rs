//! Estimates the surprisal of a level that is too large to survey, along one of its solutions.
//!
//! At each push of the solution, the naive player's choices fall into three kinds. A choice is
//! *good* if the solution makes it now, or makes it later and would still work if it came first. It
//! is *harmless* if a few pushes of its box undo it, since the player then chooses again. Any other
//! choice loses. The chance of going on well is the good choices' share of those that are not
//! harmless, and the estimate adds up the bits of those chances.

use super::choices::Chooser;
use crate::grid::{Cell, CellSet, Words};
use crate::model::{SolutionLength, Surprisal, log2};
use crate::naive_player::{Choice, ESTIMATE_WORK};
use crate::push::multi::position::{Push, Start};
use crate::push::multi::room::Room;
use crate::push::tuning::difficulty::MAX_UNDOING_PUSHES;
use crate::search::{Meter, Stop, Work};

/// An estimate of a level's difficulty, made from one solution: how unlikely a naive player is to
/// make its pushes, and how long it is.
pub(super) struct Estimate {
    pub surprisal: Surprisal,
    pub length: SolutionLength,
}

impl Estimate {
    /// Estimates a level's difficulty from the choices at each push of the solution that makes
    /// `pushes` from `start`.
    ///
    /// The work is limited. If it is not enough to examine every push, an evenly spread sample of
    /// them is examined, and the result is scaled up.
    pub fn along<W: Words>(
        room: &Room<W>,
        start: &Start<W>,
        pushes: &[Push],
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let began = meter.work();
        meter.begin_turn(ESTIMATE_WORK);
        let mut judge = ChoiceJudge {
            chooser: Chooser::new(room),
            boxes: start.boxes.clone(),
            player: start.player,
            choices: Vec::new(),
        };
        let mut bits = 0.0;
        let mut samples = 0;
        let mut rest = pushes;
        while !rest.is_empty() {
            let stride = stride(rest.len(), samples, meter.work() - began);
            let (before, sampled) = rest.split_at(stride / 2);
            judge.play(before);
            bits += stride as f64 * judge.bits(sampled, meter)?;
            samples += 1;
            judge.play(&rest[before.len()..stride]);
            rest = &rest[stride..];
        }
        let lines = pushes.chunk_by(|&push, &next| next == room.straight_on(push));
        Ok(Self {
            surprisal: Surprisal::from_bits(bits),
            length: SolutionLength {
                moves: pushes.len() as u32,
                lines: lines.count() as u32,
            },
        })
    }
}

/// Returns how many of the solution's `left` remaining pushes the next sampled push is to
/// represent, so that the allowance of work lasts to the end. So far, `samples` pushes have been
/// examined, which took `spent`.
fn stride(left: usize, samples: usize, spent: Work) -> usize {
    let per_sample = (spent / samples.max(1)).max(Work::ticks(1));
    let affordable = (ESTIMATE_WORK - spent).times_holding(per_sample);
    left.div_ceil(affordable.max(1))
}

/// Replays a solution, and works out in each position how likely a naive player, who picks pushes
/// at random, is to keep to it.
struct ChoiceJudge<'a, W> {
    chooser: Chooser<'a, W>,
    boxes: CellSet<W>,
    player: Cell,
    /// Scratch space for the choices of the present position.
    choices: Vec<Choice<Push>>,
}

impl<W: Words> ChoiceJudge<'_, W> {
    /// Advances the judge's boxes and player by `pushes`, which are the solution's next pushes.
    fn play(&mut self, pushes: &[Push]) {
        for &push in pushes {
            self.player = push.from();
            self.boxes.remove(push.from());
            self.boxes.insert(self.chooser.room.landing(push));
        }
    }

    /// Returns minus log2 of the chance that the naive player's next push keeps to the solution,
    /// whose remaining pushes are `rest`. A push keeps to it if `rest` can be reordered to begin
    /// with that push. Other pushes count as losing, unless they can be undone, in which case they
    /// are ignored.
    fn bits(&mut self, rest: &[Push], meter: &mut Meter) -> Result<f64, Stop> {
        let reach = self.reach(&self.boxes, self.player, meter)?;
        let bound = self.chooser.bound(&self.boxes, meter);
        self.choices.clear();
        (self.chooser).list(&self.boxes, &reach, &mut self.choices, meter);

        // On a huge board one position can outlast the whole estimate. Some choices then stand for
        // all, and the solution's own must be among them.
        let until = meter.work() + ESTIMATE_WORK / 4;
        self.choices.sort_by_key(|choice| choice.play != rest[0]);
        let mut good = 0.0;
        let mut losing = 0.0;
        let mut judged = 0;
        while judged < self.choices.len() && (judged < 2 || meter.work() < until) {
            let choice = self.choices[judged];
            judged += 1;
            if self.can_come_first(choice.play, rest, meter)? {
                good += choice.weight(bound);
            } else if !self.can_be_undone(choice.play, &reach, meter)? {
                losing += choice.weight(bound);
            }
        }
        Ok(log2(f64::from((good + losing) / good)))
    }

    /// Returns true if the solution's remaining pushes, `rest`, can be reordered to begin with
    /// `push`. That is so if `push` is the first push of its box in `rest`, and the other pushes
    /// can still be made in their order after it.
    fn can_come_first(&self, push: Push, rest: &[Push], meter: &mut Meter) -> Result<bool, Stop> {
        let room = self.chooser.room;
        let turn = rest.iter().position(|later| later.from() == push.from());
        meter.spend(Work::ticks(1) * turn.unwrap_or(rest.len()))?;
        let Some(turn) = turn.filter(|&turn| rest[turn] == push) else {
            return Ok(false);
        };
        // After the push that follows the moved one, the position is the solution's own again.
        let (mut boxes, mut player) = room.after(&self.boxes, push);
        for &next in rest[..turn].iter().chain(rest.get(turn + 1)) {
            let stand = room.stand(next);
            let can_push = !boxes.contains(room.landing(next))
                && (player == stand || self.reach(&boxes, player, meter)?.contains(stand));
            if !can_push {
                return Ok(false);
            }
            boxes.remove(next.from());
            boxes.insert(room.landing(next));
            player = next.from();
        }
        Ok(true)
    }

    /// Returns true if, after `push`, a few more pushes of the same box can return it to its cell
    /// and leave the player in `reach`, the player's area before `push`.
    fn can_be_undone(
        &self,
        push: Push,
        reach: &CellSet<W>,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let room = self.chooser.room;
        let home = push.from();
        let others = self.boxes.without(home);
        let mut tried = vec![push];
        let mut latest = 0..1;
        for left in (0..MAX_UNDOING_PUSHES).rev() {
            for index in latest.clone() {
                let cell = room.landing(tried[index]);
                let boxes = others.with(cell);
                let area = self.reach(&boxes, tried[index].from(), meter)?;
                for direction in room.pushes(&boxes, &area).directions(cell) {
                    let next = Push::new(cell, direction);
                    let distance = room.floor.straight_distance(room.landing(next), home);
                    if distance == 0 && reach.contains(cell) {
                        return Ok(true);
                    } else if distance <= left && !tried.contains(&next) {
                        tried.push(next);
                    }
                }
            }
            latest = latest.end..tried.len();
        }
        Ok(false)
    }

    /// Returns the cells that `player` can walk to among `boxes`, and counts that work.
    fn reach(
        &self,
        boxes: &CellSet<W>,
        player: Cell,
        meter: &mut Meter,
    ) -> Result<CellSet<W>, Stop> {
        let room = self.chooser.room;
        meter.spend(room.flood + room.pass * 2)?;
        Ok(room.reach(boxes, player))
    }
}
