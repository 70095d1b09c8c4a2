//! Computes the scores of answers, solving their levels as needed.

use hashbrown::HashMap;

use super::fatal_step::fatal_step;
use super::optimum::Optimum;
use super::playthrough::{IrreversibleMove, PlayEnding, Playthrough};
use super::{AnswerResult, AnswerScore};
use crate::game::{Action, Blocked, Play, Puzzle, Rules, solve_guarded, was_starved};
use crate::model::Reason;
use crate::search::{Aim, Allowance, map_on_all_threads};

/// An answer to a level, in whatever way it was written.
pub trait Answer: Sync {
    /// Returns the answer's steps. An error says why the answer cannot be read as moves.
    fn actions(&self) -> Result<Vec<Action>, String>;
}

/// A level together with the answer to be scored on it.
pub struct Submission<'a> {
    /// The valid level, or a message that says why it is not well formed.
    pub puzzle: Result<&'a Puzzle, String>,
    /// The answer, or `None` if none was given for this level.
    pub answer: Option<&'a dyn Answer>,
}

/// Scores answers under one set of rules and limits, and caches the optimum of each board.
pub struct Scorer<'a> {
    rules: Rules,
    blocked: Blocked,
    allowance: Allowance<'a>,
    /// The optimum of every board that [`score_all`](Self::score_all) has seen, keyed by the
    /// board's exact hash.
    pub(super) optima: HashMap<u128, Optimum>,
}

/// A value computed by searching, and whether a search ran out of memory that other levels held. If
/// one did, the value is worth computing again alone.
struct MaybeStarved<T> {
    value: T,
    was_starved: bool,
}

impl<'a> Scorer<'a> {
    /// Creates a scorer. `blocked` says whether an action that cannot be made is illegal or
    /// skipped, and `allowance` has the limits of each search.
    pub fn new(rules: Rules, blocked: Blocked, allowance: Allowance<'a>) -> Self {
        Self {
            rules,
            blocked,
            allowance,
            optima: HashMap::new(),
        }
    }

    /// Scores one answer on the caller's thread. The level is solved anew, without the cache.
    pub fn score(&self, submission: &Submission) -> AnswerScore {
        let optimum_of = |puzzle: &Puzzle| self.search(puzzle, &self.rules, Aim::Optimum).value;
        self.judge(submission, optimum_of).value
    }

    /// Scores the answers in parallel, and returns their scores in order. `on_scored` is called
    /// once for each answer. No board is solved twice, in this call or in a later one.
    pub fn score_all(
        &mut self,
        submissions: &[Submission],
        on_scored: impl Fn() + Sync,
    ) -> Vec<AnswerScore> {
        let puzzles = submissions.iter().flat_map(|each| &each.puzzle).copied();
        let optima = &mut self.optima;
        let is_new = |puzzle: &&Puzzle| {
            optima
                .try_insert(puzzle.exact_hash(), Optimum::NOT_TRIED)
                .is_ok()
        };
        let new: Vec<_> = puzzles.filter(is_new).collect();
        let solve = |puzzle: &&Puzzle| self.search(puzzle, &self.rules, Aim::Optimum);
        let solved = map_on_all_threads(&new, solve, |done| done.was_starved, || {});
        for (puzzle, done) in new.into_iter().zip(solved) {
            self.optima.insert(puzzle.exact_hash(), done.value);
        }

        let scores = self.judge_all(submissions, on_scored);
        // A claim that one answer has refuted must not be held against the board's other answers.
        let mut has_contradictions = false;
        for (submission, score) in submissions.iter().zip(&scores) {
            if let Ok(puzzle) = submission.puzzle
                && score.refutes_the_search
            {
                self.optima
                    .insert(puzzle.exact_hash(), Optimum::CONTRADICTED);
                has_contradictions = true;
            }
        }
        if has_contradictions {
            self.judge_all(submissions, || {})
        } else {
            scores
        }
    }

    /// Returns true if the search of any board so far has failed, or been refuted by an answer.
    pub fn has_internal_errors(&self) -> bool {
        self.optima.values().any(|it| it.is_internal_error())
    }

    /// Scores the answers in parallel against the cached optima, which must include all their
    /// boards.
    fn judge_all(
        &self,
        submissions: &[Submission],
        on_scored: impl Fn() + Sync,
    ) -> Vec<AnswerScore> {
        let optimum_of = |puzzle: &Puzzle| self.optima[&puzzle.exact_hash()];
        let judge = |each: &Submission| self.judge(each, optimum_of);
        let judged = map_on_all_threads(submissions, judge, |done| done.was_starved, on_scored);
        judged.into_iter().map(|done| done.value).collect()
    }

    /// Searches a level within the scorer's limits, and returns what that proves about its optimum.
    fn search(&self, puzzle: &Puzzle, rules: &Rules, aim: Aim) -> MaybeStarved<Optimum> {
        if self.allowance.cancellation.is_cancelled() {
            return MaybeStarved {
                value: Optimum::NOT_TRIED,
                was_starved: false,
            };
        }
        let mut meter = self.allowance.meter();
        let attempt = solve_guarded(puzzle, rules, aim, None, &mut meter);
        MaybeStarved {
            value: Optimum::of(&attempt.outcome, rules),
            was_starved: was_starved(&attempt, &meter),
        }
    }

    /// Plays one answer and scores it against the optimum that `optimum_of` returns for its level.
    fn judge(
        &self,
        submission: &Submission,
        optimum_of: impl Fn(&Puzzle) -> Optimum,
    ) -> MaybeStarved<AnswerScore> {
        let puzzle = match &submission.puzzle {
            Ok(puzzle) => puzzle,
            Err(fault) => {
                return MaybeStarved {
                    value: AnswerScore::invalid(fault.clone()),
                    was_starved: false,
                };
            }
        };
        let optimum = optimum_of(puzzle);
        let answer = submission.answer.ok_or("there is no answer".to_owned());
        let actions = answer.and_then(Answer::actions);
        let readable = actions.as_deref().unwrap_or_default();
        let played = Playthrough::new(puzzle, &self.rules, readable, self.blocked);
        let (result, detail) = match (&actions, &played.ending) {
            (Err(why), _) => (AnswerResult::Unreadable, why.clone()),
            (_, PlayEnding::Won) => {
                return MaybeStarved {
                    value: self.score_solution(puzzle, &played, optimum),
                    was_starved: false,
                };
            }
            (_, PlayEnding::Illegal(why)) => (AnswerResult::Illegal, why.clone()),
            _ if readable.is_empty() => (AnswerResult::Incomplete, "it is empty".to_owned()),
            _ => {
                let detail = format!("it ends after step {}, too soon", played.steps);
                (AnswerResult::Incomplete, detail)
            }
        };
        let fatal = self.fatal_step(puzzle, &played, optimum);
        let detail = match fatal.value {
            Ok(_) => detail,
            Err(limit) => format!(
                "{detail}; any fatal step is hidden: {}",
                short_explanation(limit)
            ),
        };
        MaybeStarved {
            value: AnswerScore {
                detail: Some(detail),
                fatal_step: fatal.value.unwrap_or_default(),
                ..base_score(result, puzzle, &played, optimum)
            },
            was_starved: fatal.was_starved,
        }
    }

    /// Returns the score of an answer that has solved its level.
    fn score_solution(
        &self,
        puzzle: &Puzzle,
        played: &Playthrough,
        optimum: Optimum,
    ) -> AnswerScore {
        let replayed = puzzle.replay(&self.rules, &played.moves);
        let solution = replayed.expect("the moves have just won");
        let optimum = optimum.given(&solution, &self.rules);
        let cost = played.cost(puzzle.game, &self.rules);
        let detail = match optimum {
            Optimum::Proven(best) if best == cost => None,
            Optimum::Proven(best) => {
                let (unit, takes, needs) = self.rules.first_difference(puzzle.game, cost, best);
                let wasted = match played.wasted_steps() {
                    count @ 1.. if unit != "pushes" => format!("; {count} of them did nothing"),
                    _ => String::new(),
                };
                Some(format!("{unit}: {takes}, where {needs} will do{wasted}"))
            }
            Optimum::Unknown { reason, .. } => Some(format!(
                "the optimum is hidden: {}",
                short_explanation(reason)
            )),
            Optimum::Unsolvable => unreachable!("a solution refutes that"),
        };
        let result = match detail {
            None => AnswerResult::Optimal,
            Some(_) => AnswerResult::Solved,
        };
        AnswerScore {
            detail,
            excess: optimum.cost().map(|best| cost.first - best.first),
            refutes_the_search: optimum == Optimum::CONTRADICTED,
            ..base_score(result, puzzle, played, optimum)
        }
    }

    /// Searches for the first step of `played` after which the level is unsolvable. The value is
    /// `None` if there is no such step, and an error if a search could not tell.
    fn fatal_step(
        &self,
        puzzle: &Puzzle,
        played: &Playthrough,
        optimum: Optimum,
    ) -> MaybeStarved<Result<Option<u32>, Reason>> {
        let mut was_starved = false;
        let after = |irreversible: IrreversibleMove| {
            let mut play = Play::new(puzzle, &self.rules);
            for &direction in &played.moves[..irreversible.moves as usize] {
                let _ = play.go(direction);
            }
            let (remainder, rules) = play.into_remainder();
            // Solvability does not depend on the objective, and the default one is the quickest to
            // search.
            let objective = Default::default();
            let searched = self.search(&remainder, &Rules { objective, ..rules }, Aim::AnySolution);
            was_starved |= searched.was_starved;
            searched.value.solvability()
        };
        let value = fatal_step(optimum.solvability(), &played.irreversible_moves, after);
        MaybeStarved { value, was_starved }
    }
}

/// Returns a score with `result`, the counts of `played` and the optimum. The caller fills in the
/// detail, the excess and the fatal step.
fn base_score(
    result: AnswerResult,
    puzzle: &Puzzle,
    played: &Playthrough,
    optimum: Optimum,
) -> AnswerScore {
    AnswerScore {
        result,
        detail: None,
        steps: Some(played.steps),
        moves: Some(played.moves.len() as u32),
        pushes: played.pushes(puzzle.game),
        optimal: optimum.cost().map(|cost| cost.first),
        excess: None,
        fatal_step: None,
        refutes_the_search: false,
    }
}

/// Returns the explanation of `limit` without its advice, which names options of `solve`.
fn short_explanation(limit: Reason) -> &'static str {
    limit.explanation().split(';').next().unwrap_or_default()
}
