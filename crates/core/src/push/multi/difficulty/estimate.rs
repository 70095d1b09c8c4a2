//! Estimates the surprisal of a level that is too large to survey, along one of its solutions.
//!
//! At each push of the solution, the naive player's choices fall into three kinds. A choice is
//! *good* if the solution makes it now, or makes it later and would still work if it came first. It
//! is *harmless* if a few pushes of its box undo it, since the player then chooses again. Any other
//! choice loses. The chance of going on well is the good choices' share of those that are not
//! harmless, and the estimate adds up the bits of those chances.

use super::choices::Chooser;
use super::forgiveness::Waypoint;
use crate::grid::Words;
use crate::model::{SolutionLength, Surprisal, log2};
use crate::naive_player::{Choice, ESTIMATE_WORK};
use crate::push::multi::position::{Push, Start};
use crate::push::multi::room::Room;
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
            start: start.clone(),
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
    /// The present position.
    start: Start<W>,
    /// Scratch space for the choices of the present position.
    choices: Vec<Choice<Push>>,
}

impl<W: Words> ChoiceJudge<'_, W> {
    /// Makes `pushes`, which are the solution's next pushes.
    fn play(&mut self, pushes: &[Push]) {
        self.start = self.chooser.room.after_all(self.start.clone(), pushes);
    }

    /// Returns minus log2 of the chance that the naive player's next push keeps to the solution,
    /// whose remaining pushes are `rest`. A push keeps to it if `rest` can be reordered to begin
    /// with that push. Other pushes count as losing, unless they can be undone, in which case they
    /// are ignored.
    fn bits(&mut self, rest: &[Push], meter: &mut Meter) -> Result<f64, Stop> {
        let here = Waypoint {
            room: self.chooser.room,
            start: &self.start,
        };
        let Start { boxes, player } = here.start;
        let reach = here.reach(boxes, *player, meter)?;
        let bound = self.chooser.bound(boxes, meter);
        self.choices.clear();
        (self.chooser).list(boxes, &reach, &mut self.choices, meter);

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
            if here.can_come_first(choice.play, rest, meter)? {
                good += choice.weight(bound);
            } else if !here.can_be_undone(choice.play, &reach, meter)? {
                losing += choice.weight(bound);
            }
        }
        Ok(log2(f64::from((good + losing) / good)))
    }
}
