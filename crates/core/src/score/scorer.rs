//! Computes the scores of answers, solving their levels as needed.

use hashbrown::HashMap;
use rayon::prelude::*;

use super::optimum::Optimum;
use super::playthrough::{PlayEnding, Playthrough};
use super::review::{PlayedAnswer, Review};
use super::{AnswerResult, AnswerScore};
use crate::game::{Action, Blocked, Puzzle, Rules, solve_guarded, was_starved};
use crate::model::Reason;
use crate::oracle::{Oracle, RoomKnowledge, Subject};
use crate::search::{Aim, Allowance, map_on_all_threads};

/// The most bytes that a scorer keeps in its cache of what is known about rooms. A room is the part
/// of a board that no move changes. Most data sets never use a room twice, so a larger cache would
/// mostly be wasted.
const MAX_ROOM_BYTES: usize = 256 << 20;

/// An answer to a level, in whatever way it was written.
pub trait Answer: Sync {
    /// Returns the answer's steps. An error says why the answer cannot be read as moves.
    fn actions(&self) -> Result<Vec<Action>, String>;
}

/// A level together with the answer to be scored on it.
pub struct Submission<'a> {
    /// The valid level, or a message that says why it is not well formed.
    pub puzzle: Result<&'a Puzzle, String>,
    pub rules: Rules,
    /// The answer, or `None` if none was given for this level.
    pub answer: Option<&'a dyn Answer>,
}

impl Submission<'_> {
    /// Returns the valid level with its rules, or the message that says why it is not well formed.
    fn level(&self) -> Result<Subject<'_>, &str> {
        let rules = &self.rules;
        match &self.puzzle {
            Ok(puzzle) => Ok(Subject { puzzle, rules }),
            Err(fault) => Err(fault),
        }
    }
}

/// Returns the key under which a level's optimum is cached.
fn key_of(level: Subject) -> u128 {
    level.puzzle.hash_under(level.rules)
}

/// Scores answers under one set of limits. Between calls it caches the optimum of each
/// board, and what its searches have shown about each room (the part of a board that no move
/// changes).
pub struct Scorer<'a> {
    blocked: Blocked,
    allowance: Allowance<'a>,
    /// Whether each score includes how far from solved the position is after every step.
    traces: bool,
    /// The optimum of every board that [`score_all`](Self::score_all) has seen, by
    /// [`Puzzle::hash_under`] its rules.
    pub(super) optima: HashMap<u128, Optimum>,
    oracle: Oracle,
}

/// An answer's score, which still lacks the fields that come from its [`Review`], and the played
/// answer that is to be reviewed. The played answer is `None` if the level is invalid.
type Judged<'a> = (AnswerScore, Option<PlayedAnswer<'a>>);

impl<'a> Scorer<'a> {
    /// Creates a scorer. `blocked` says whether an action that cannot be made is illegal or
    /// skipped, and `allowance` has the limits of each search.
    pub fn new(blocked: Blocked, allowance: Allowance<'a>) -> Self {
        Self {
            blocked,
            allowance,
            traces: false,
            optima: HashMap::new(),
            oracle: Oracle::new(MAX_ROOM_BYTES.min(allowance.pool.size() / 4)),
        }
    }

    /// Sets whether each score includes [`AnswerScore::distances`]: the fewest pushes, moves or
    /// throws still needed after every action of the answer.
    pub fn tracing(self, traces: bool) -> Self {
        Self { traces, ..self }
    }

    /// Scores one answer.
    pub fn score(&mut self, submission: Submission) -> AnswerScore {
        self.score_all(&[submission], || {}).remove(0)
    }

    /// Scores the answers, in parallel if the allowance has threads, and returns their scores in
    /// order. `on_scored` is called once for each answer. No board's optimum is searched for twice,
    /// in this call or in a later one.
    pub fn score_all(
        &mut self,
        submissions: &[Submission],
        on_scored: impl Fn() + Sync,
    ) -> Vec<AnswerScore> {
        self.find_optima(submissions);
        let mut judged = self.judge_all(submissions);
        // A claim that one answer has refuted must not be held against the board's other answers.
        let refuting = judged.iter().filter(|(score, _)| score.refutes_the_search);
        let refuted = refuting.filter_map(|(_, answer)| answer.as_ref());
        let refuted = Vec::from_iter(refuted.map(|it| key_of(it.level)));
        if !refuted.is_empty() {
            (self.optima).extend(refuted.into_iter().map(|it| (it, Optimum::CONTRADICTED)));
            judged = self.judge_all(submissions);
        }

        let (mut scores, answers): (Vec<_>, Vec<_>) = judged.into_iter().unzip();
        let answers = Vec::from_iter(answers.into_iter().flatten());
        (answers.len()..scores.len()).for_each(|_| on_scored());
        let traces = self.traces;
        let review = |answer: &PlayedAnswer, room: &RoomKnowledge| answer.review(room, traces);
        let reviews =
            (self.oracle).answer_all(&answers, |it| it.level, review, self.allowance, on_scored);
        let valid = (scores.iter_mut()).filter(|score| score.result != AnswerResult::Invalid);
        valid
            .zip(reviews)
            .for_each(|(score, it)| add_review(score, it));
        scores
    }

    /// Returns true if the search for any board's optimum has ended in an internal error, or if an
    /// answer has solved a board at a cost that the search had ruled out.
    pub fn has_internal_errors(&self) -> bool {
        self.optima.values().any(|it| it.is_internal_error())
    }

    /// Searches for the optimum of each board of `submissions` that has not been seen yet.
    fn find_optima(&mut self, submissions: &[Submission]) {
        let levels = submissions.iter().flat_map(Submission::level);
        let optima = &mut self.optima;
        let is_new = |&level: &Subject| {
            let key = key_of(level);
            optima.try_insert(key, Optimum::NOT_TRIED).is_ok()
        };
        let new: Vec<_> = levels.filter(is_new).collect();
        let solve = |&level: &Subject| self.search(level);
        let solved = if self.allowance.has_threads {
            map_on_all_threads(&new, solve, |&(_, was_starved)| was_starved, || {})
        } else {
            new.iter().map(solve).collect()
        };
        for (level, (optimum, _)) in new.into_iter().zip(solved) {
            self.optima.insert(key_of(level), optimum);
        }
    }

    /// Searches a level within the scorer's limits, and returns what that proves about its optimum.
    /// The bool is true if the search ran out of memory that other levels held.
    fn search(&self, Subject { puzzle, rules }: Subject) -> (Optimum, bool) {
        if self.allowance.cancellation.is_cancelled() {
            return (Optimum::NOT_TRIED, false);
        }
        let mut meter = self.allowance.meter();
        let attempt = solve_guarded(puzzle, rules, Aim::Optimum, None, &mut meter);
        let optimum = Optimum::of(&attempt.outcome, rules);
        (optimum, was_starved(&attempt, &meter))
    }

    /// Plays each answer, compares it with the cached optimum of its board, and returns the results
    /// in order.
    fn judge_all<'s>(&self, submissions: &'s [Submission]) -> Vec<Judged<'s>> {
        let judge = |submission: &'s Submission| match submission.level() {
            Ok(level) => self.judge(level, submission.answer),
            Err(fault) => (AnswerScore::invalid(fault.to_owned()), None),
        };
        if self.allowance.has_threads {
            submissions.par_iter().map(judge).collect()
        } else {
            submissions.iter().map(judge).collect()
        }
    }

    /// Plays one answer to a valid level, and compares it with the level's cached optimum. Returns
    /// the score so far and the played answer. A missing answer is scored as unreadable.
    fn judge<'s>(&self, level: Subject<'s>, answer: Option<&dyn Answer>) -> Judged<'s> {
        let Subject { puzzle, rules } = level;
        let mut optimum = self.optima[&key_of(level)];
        let answer = answer.ok_or("there is no answer".to_owned());
        let actions = answer.and_then(Answer::actions);
        let readable = actions.as_deref().unwrap_or_default();
        let played = Playthrough::new(puzzle, rules, readable, self.blocked);
        let failure = |result, detail| AnswerScore {
            detail: Some(detail),
            ..base_score(result, puzzle, &played, optimum)
        };
        let score = match (&actions, &played.ending) {
            (Err(why), _) => failure(AnswerResult::Unreadable, why.clone()),
            (_, PlayEnding::Illegal(why)) => failure(AnswerResult::Illegal, why.clone()),
            (_, PlayEnding::Won) => {
                let moves = Vec::from_iter(played.moves.iter().map(|made| made.direction));
                let solution = puzzle.replay(rules, &moves);
                optimum = optimum.given(&solution.expect("the moves have just won"), rules);
                self.score_solution(level, &played, optimum)
            }
            _ if readable.is_empty() => failure(AnswerResult::Incomplete, "it is empty".to_owned()),
            _ => {
                let detail = format!("it ends after step {}, too soon", played.steps);
                failure(AnswerResult::Incomplete, detail)
            }
        };
        let start = optimum.as_fact();
        (
            score,
            Some(PlayedAnswer {
                level,
                played,
                start,
            }),
        )
    }

    /// Returns the score of an answer that has solved its level. `optimum` must already have been
    /// updated with this answer's solution by [`Optimum::given`].
    fn score_solution(
        &self,
        Subject { puzzle, rules }: Subject,
        played: &Playthrough,
        optimum: Optimum,
    ) -> AnswerScore {
        let cost = played.cost(puzzle.game, rules);
        let detail = match optimum {
            Optimum::Proven(best) if best == cost => None,
            Optimum::Proven(best) => {
                let (unit, takes, needs) = rules.first_difference(puzzle.game, cost, best);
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
}

/// Copies the findings of `review` into `score`. If a limit stopped the search for the fatal step
/// or for the first mistake, appends a note on that to the score's detail, if it has one.
fn add_review(score: &mut AnswerScore, review: Review) {
    let hidden = match (review.fatal_step, review.first_mistake) {
        (Err(limit), _) => Some(("any fatal step", limit)),
        (_, Err(limit)) => Some(("any first mistake", limit)),
        _ => None,
    };
    if let (Some(detail), Some((what, limit))) = (&mut score.detail, hidden) {
        *detail += &format!("; {what} is hidden: {}", short_explanation(limit));
    }
    score.fatal_step = review.fatal_step.unwrap_or_default();
    score.first_mistake = review.first_mistake.unwrap_or_default();
    score.remaining = review.remaining;
    score.hint = review.hint;
    score.distances = review.distances;
}

/// Returns a score with `result`, the counts of `played` and the optimum. The other fields are
/// left to be filled in.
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
        remaining: None,
        hint: None,
        first_mistake: None,
        distances: None,
        refutes_the_search: false,
    }
}

/// Returns the part of the explanation of `limit` before its semicolon, such as "the search ran out
/// of time". The rest is left out because it suggests options of the `solve` command.
fn short_explanation(limit: Reason) -> &'static str {
    limit.explanation().split(';').next().unwrap_or_default()
}
