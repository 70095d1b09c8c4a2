//! Finds the naive player's choices along a solution that lose the level.
//!
//! Deciding a choice can take a search, and the work may not last for all. So the likeliest choices
//! go first, and the hard ones are put off to later rounds, each of which allows longer searches.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Choice;
use crate::model::{LosingMove, Pitfall, Pitfalls};
use crate::search::{Meter, Stop, Work};

/// The work that the search for one choice may take in the first round.
const FIRST_EFFORT: Work = Work::nodes(32);
/// The factor by which that work grows from one round to the next.
const EFFORT_GROWTH: usize = 8;

/// What is known of the position after a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prospect {
    Solvable,
    Lost,
    Undecided,
}

impl Prospect {
    /// Returns what a search has shown, from the fewest moves that it found or its failure.
    pub fn of_search<E>(fewest_moves: Result<Option<u32>, E>) -> Self {
        match fewest_moves {
            Ok(Some(_)) => Self::Solvable,
            Ok(None) => Self::Lost,
            Err(_) => Self::Undecided,
        }
    }
}

/// Decides the choices along one solution of a level.
pub(crate) trait Referee {
    /// A push or a throw.
    type Move: Copy;

    /// Returns the prospect of making `play` after the solution's first `turn` pushes or throws. A
    /// search for it may take `effort`.
    fn decide(
        &mut self,
        turn: usize,
        play: Self::Move,
        effort: Work,
        meter: &mut Meter,
    ) -> Result<Prospect, Stop>;

    /// Returns `play`, made after `turn` pushes or throws, as a move on the level's own board.
    fn locate(&self, turn: usize, play: Self::Move) -> LosingMove;
}

/// A position along a solution, with the choices in it that leave the solution.
pub(crate) struct Fork<M> {
    /// The undecided choices with their chances. The likeliest is the last.
    undecided: Vec<(M, f32)>,
    pitfall: Pitfall,
}

impl<M: Copy> Fork<M> {
    /// Returns the fork after `step` moves of the solution. `bound` is the position's lower bound,
    /// and `is_own` tells the solution's next move among its `choices`.
    pub fn new(step: u32, bound: u32, choices: &[Choice<M>], is_own: impl Fn(M) -> bool) -> Self {
        let total: f32 = choices.iter().map(|choice| choice.weight(bound)).sum();
        let others = choices.iter().filter(|choice| !is_own(choice.play));
        let with_chance = |choice: &Choice<M>| (choice.play, choice.weight(bound) / total);
        let mut undecided = Vec::from_iter(others.map(with_chance));
        undecided.sort_by(|a, b| a.1.total_cmp(&b.1));
        let pitfall = Pitfall {
            step,
            chance: 0.0,
            moves: Vec::new(),
        };
        Self { undecided, pitfall }
    }

    /// Returns the fork's place in the queue, or `None` if it has no undecided choice. It is the
    /// chance of losing here if the likeliest such choice loses too, so a fork that has a losing
    /// move tends to be finished. Of equal forks, the earlier goes first.
    fn priority(&self, turn: usize) -> Option<(u32, Reverse<usize>)> {
        let &(_, chance) = self.undecided.last()?;
        // Positive floats are in the same order as their bits.
        Some(((self.pitfall.chance + chance).to_bits(), Reverse(turn)))
    }
}

/// Decides the choices of `forks`, one for each push or throw from the start, until all are decided
/// or the meter stops.
pub(crate) fn find<R: Referee>(
    mut forks: Vec<Fork<R::Move>>,
    referee: &mut R,
    meter: &mut Meter,
) -> Pitfalls {
    let mut effort = FIRST_EFFORT;
    let is_complete = loop {
        match decide_round(&mut forks, referee, effort, meter) {
            Ok(0) => break true,
            Ok(_) if effort < meter.work_left() => effort = effort * EFFORT_GROWTH,
            _ => break false,
        }
    };
    let pitfalls = forks.into_iter().map(|fork| fork.pitfall);
    Pitfalls {
        found: pitfalls.filter(|it| !it.moves.is_empty()).collect(),
        is_complete,
    }
}

/// Tries each undecided choice once, and returns how many stay undecided.
fn decide_round<R: Referee>(
    forks: &mut [Fork<R::Move>],
    referee: &mut R,
    effort: Work,
    meter: &mut Meter,
) -> Result<usize, Stop> {
    let priorities = forks.iter().enumerate();
    let mut queue = BinaryHeap::from_iter(priorities.filter_map(|(turn, it)| it.priority(turn)));
    let mut put_off = Vec::new();
    while let Some((_, Reverse(turn))) = queue.pop() {
        meter.check()?;
        let fork = &mut forks[turn];
        let (play, chance) = fork.undecided.pop().expect("the fork was queued for it");
        match referee.decide(turn, play, effort, meter)? {
            Prospect::Solvable => {}
            Prospect::Lost => {
                fork.pitfall.chance += chance;
                fork.pitfall.moves.push(referee.locate(turn, play));
            }
            Prospect::Undecided => put_off.push((turn, play, chance)),
        }
        queue.extend(fork.priority(turn));
    }
    for &(turn, play, chance) in put_off.iter().rev() {
        forks[turn].undecided.push((play, chance));
    }
    Ok(put_off.len())
}
