//! Reviews an answer with the oracle: where it went wrong, and how far from the goal it ended.
//!
//! A mistake cannot be made up for, and an unsolvable position stays unsolvable whatever is played.
//! So a binary search finds the first step of either kind.

use super::hint::hint;
use super::playthrough::{PlayEnding, Playthrough};
use crate::game::Play;
use crate::model::Reason;
use crate::oracle::{Distance, Fact, Question, Questions, RoomKnowledge, Subject};
use crate::search::Aim;

/// A cap on the memory for finding how far from solved each position of one answer is. The boards
/// that are queued for searching at one time have at most this many cells in total, though one
/// board is always allowed.
const MAX_ASKED_CELLS: usize = 1 << 22;

/// The result of looking for a certain step of an answer, such as its first mistake. It is the
/// step's number, counted from 1, or `None` if there is no such step. An error gives the reason,
/// such as a time limit, why a search could not decide.
pub(super) type FoundStep = Result<Option<u32>, Reason>;

/// The findings from searching the positions along an answer: where the answer went wrong, how far
/// from solved it ended, and which move to make next.
pub(super) struct Review {
    /// The first step after which the level is unsolvable, which is 0 if it always was.
    pub fatal_step: FoundStep,
    /// The first step after which the level can no longer be solved optimally.
    pub first_mistake: FoundStep,
    /// The fewest pushes, moves or throws that solve the level from where play ended, if known.
    pub remaining: Option<u32>,
    pub hint: Option<char>,
    /// How far from solved the position is at the start and after each step, if that was asked for.
    pub distances: Option<Vec<Distance>>,
}

/// An answer that has been played, together with its level and what is known about that level's
/// optimum.
pub(super) struct PlayedAnswer<'a> {
    pub level: Subject<'a>,
    pub played: Playthrough,
    /// What is known about how far the starting position is from being solved.
    pub start: Fact,
}

impl PlayedAnswer<'_> {
    /// Returns the answer's review, using only what `room` already knows. If that is not enough,
    /// the error lists positions that must be searched before this is called again. If `traces` is
    /// true, the review includes how far from solved the position is after every step.
    pub fn review(&self, room: &RoomKnowledge, traces: bool) -> Result<Review, Questions> {
        let distances = traces.then(|| self.trace(room)).transpose()?;
        let single = |question| vec![question];
        let steps = self.played.steps;
        let end = self.fact_after(steps, room, Aim::Optimum).map_err(single)?;
        let fatal_step = self.fatal_step(end, room).map_err(single)?;
        let first_mistake = self.first_mistake(fatal_step, room).map_err(single)?;
        let remaining = end.distance().count();
        let mut next_move = None;
        if let Some(left @ 1..) = remaining {
            let (puzzle, rules) = &self.play_to(steps).remainder();
            next_move = hint(Subject { puzzle, rules }, left, room).map_err(single)?;
        }
        Ok(Review {
            fatal_step,
            first_mistake,
            remaining,
            hint: next_move,
            distances,
        })
    }

    /// Replays the answer's first `steps` actions, and returns the state of play after them.
    fn play_to(&self, steps: u32) -> Play<'_> {
        let mut play = Play::new(self.level.puzzle, self.level.rules);
        for made in self.played.moves.iter().take_while(|it| it.step <= steps) {
            let _ = play.go(made.direction);
        }
        play
    }

    /// Returns the numbers of the steps that can change how far the position is from being solved.
    /// These are the pushes if the objective counts pushes first, and otherwise all steps that
    /// moved.
    fn changing_steps(&self) -> impl Iterator<Item = u32> {
        let has_free_walks = self.level.has_free_walks();
        let moves = self.played.moves.iter();
        let changing = moves.filter(move |made| made.is_irreversible || !has_free_walks);
        changing.map(|made| made.step)
    }

    /// Returns what is known about how far the position after the first `steps` actions is from
    /// being solved. An error names a position that must first be searched with this `aim`.
    fn fact_after(&self, steps: u32, room: &RoomKnowledge, aim: Aim) -> Result<Fact, Question> {
        let has_changed = self.changing_steps().next().is_some_and(|it| it <= steps);
        if self.start == Fact::Dead || !has_changed {
            return Ok(self.start);
        }
        fact_of(&self.play_to(steps), room, aim)
    }

    /// Returns the fewest pushes, moves or throws still needed, first at the start and then after
    /// each played action. An error lists positions that must be searched before this is called
    /// again.
    fn trace(&self, room: &RoomKnowledge) -> Result<Vec<Distance>, Questions> {
        let max_questions = (MAX_ASKED_CELLS / self.level.puzzle.board.cells.len()).max(1);
        let mut questions = Vec::new();
        let mut play = Play::new(self.level.puzzle, self.level.rules);
        let mut distances = Vec::with_capacity(self.played.steps as usize + 1);
        let mut latest = self.start.distance();
        for made in &self.played.moves {
            distances.resize(made.step as usize, latest);
            let _ = play.go(made.direction);
            if latest == Distance::Dead || !made.is_irreversible && self.level.has_free_walks() {
                continue;
            }
            match fact_of(&play, room, Aim::Optimum) {
                Ok(fact) => latest = fact.distance(),
                Err(question) => questions.push(question),
            }
            if questions.len() == max_questions {
                break;
            }
        }
        if !questions.is_empty() {
            return Err(questions);
        }
        distances.resize(self.played.steps as usize + 1, latest);
        Ok(distances)
    }

    /// Returns the first step after which the level is unsolvable, or 0 if it was unsolvable from
    /// the start. `end` is what is known of the position where play ended. The outer error names a
    /// position that must be searched first.
    fn fatal_step(&self, end: Fact, room: &RoomKnowledge) -> Result<FoundStep, Question> {
        match (self.start, end.solvability()) {
            (Fact::Dead, _) => return Ok(Ok(Some(0))),
            (_, Ok(true)) => return Ok(Ok(None)),
            (_, Err(reason)) => return Ok(Err(reason)),
            (_, Ok(false)) => {}
        }
        let suspects = Vec::from_iter(self.played.irreversible_moves().map(|made| made.step));
        let found = first_step(&suspects, |step| {
            let fact = self.fact_after(step, room, Aim::AnySolution)?;
            Ok(fact.solvability().map(|is_solvable| !is_solvable))
        })?;
        // Unless some later position was solvable, it is the start that must have been.
        let follows_a_solvable_one = matches!(found, Ok(Some(step)) if step > suspects[0]);
        Ok(match self.start.solvability() {
            Err(reason) if found.is_ok() && !follows_a_solvable_one => Err(reason),
            _ => found,
        })
    }

    /// Returns the first step after which the level can no longer be solved in the optimal number
    /// of pushes, moves or throws. The objective's tie-break is ignored. The step is no later than
    /// `fatal_step`, which made the level unsolvable, and is `None` if the level has no proven
    /// optimum. The outer error names a position that must be searched first.
    fn first_mistake(
        &self,
        fatal_step: FoundStep,
        room: &RoomKnowledge,
    ) -> Result<FoundStep, Question> {
        let Fact::Exactly(optimum) = self.start else {
            return Ok(Ok(None));
        };
        // Where moves count, a step that moves nothing is a mistake, whatever the distances are.
        let is_illegal = matches!(self.played.ending, PlayEnding::Illegal(_));
        let certain = [
            fatal_step.unwrap_or(None),
            (self.played.first_wasted_step()).filter(|_| !self.level.has_free_walks()),
            is_illegal.then_some(self.played.steps + 1),
        ];
        let certain = certain.into_iter().flatten().min();
        // These are the steps before that which cost something, so the nth has spent n.
        let is_before = |&step: &u32| certain.is_none_or(|certain| step < certain);
        let costly = Vec::from_iter(self.changing_steps().take_while(is_before));
        let is_mistake = |step: u32| {
            let spent = costly.partition_point(|&other| other <= step) as u32;
            if spent > optimum {
                return Ok(Ok(true));
            }
            Ok(match self.fact_after(step, room, Aim::Optimum)? {
                Fact::Exactly(left) => Ok(spent + left > optimum),
                Fact::Dead => Ok(true),
                Fact::Hidden { reason, .. } => Err(reason),
                Fact::Solvable => unreachable!("the optimum was asked for"),
            })
        };
        // The distance at the end is known already, and clears a faultless answer at once.
        if certain.is_none()
            && let Some(&last) = costly.last()
            && is_mistake(last)? == Ok(false)
        {
            return Ok(Ok(None));
        }
        // Most mistakes come early, so the search looks at stretches that double in length.
        let mut rest = &costly[..];
        let mut length = 1;
        while let Some(stretch) = rest.split_off(..length.min(rest.len()))
            && let Some(&last) = stretch.last()
        {
            if is_mistake(last)? != Ok(false) {
                return first_step(stretch, is_mistake);
            }
            length *= 2;
        }
        Ok(Ok(certain))
    }
}

/// Returns what `room` knows about how far the current position of `play` is from being solved. If
/// that is less than a search with this `aim` would show, the error names the position to search.
fn fact_of(play: &Play, room: &RoomKnowledge, aim: Aim) -> Result<Fact, Question> {
    if play.is_won() {
        return Ok(Fact::Exactly(0));
    }
    let (puzzle, rules) = &play.remainder();
    room.recall(Subject { puzzle, rules }, aim)
}

/// Finds by binary search the first of `steps` for which `has_happened` gives true. Once it gives
/// true for a step, it must do so for all later steps.
///
/// Either error of `has_happened` ends the search and is passed on. The inner error is the reason
/// why a step could not be decided, and the outer error names a position that must be searched
/// first.
fn first_step(
    mut steps: &[u32],
    has_happened: impl Fn(u32) -> Result<Result<bool, Reason>, Question>,
) -> Result<FoundStep, Question> {
    let mut first = None;
    while !steps.is_empty() {
        let middle = steps.len() / 2;
        match has_happened(steps[middle])? {
            Ok(true) => {
                first = Some(steps[middle]);
                steps = &steps[..middle];
            }
            Ok(false) => steps = &steps[middle + 1..],
            Err(reason) => return Ok(Err(reason)),
        }
    }
    Ok(Ok(first))
}
