//! How a room works out the questions that it cannot answer yet: by searches, and by growing its
//! table.
//!
//! A few questions are cheaper by search, and many by the table, whose full cost is not known in
//! advance. So the table gets as much work as the searches have cost and are about to cost.
//! Whichever way was better, the total is then at most about twice as much.

use hashbrown::HashSet;
use rayon::prelude::*;

use super::question::PositionKey;
use super::{Fact, Question, Questions, RoomKnowledge, Subject};
use crate::game::{Attempt, Game, MoveKind, Play, solve_guarded, was_starved};
use crate::model::{Solution, Status};
use crate::push::GoalTable;
use crate::search::{Allowance, Limits, Meter, Stop, Work};

/// The most searches in one wave, which is a group of searches that run in parallel and whose
/// results are recorded only when all have ended. It does not depend on the number of threads, so
/// that the results do not either.
const MAX_WAVE: usize = 256;
/// The work that is counted for setting up each search, in addition to the work of its nodes.
const SEARCH_OVERHEAD: Work = Work::nodes(2);
/// A room's table of distances may normally use as much work as the room's searches cost. While
/// that is less than the whole table is expected to need, the table gets only that work divided by
/// this number. It still gets some, because a crowded room's table is often far smaller than
/// expected.
const TRIAL_SHARE_DIVISOR: usize = 8;
/// A room gets no table of distances if filling it is expected to take more work than this.
const HOPELESS_TABLE: Work = Work::nodes(1 << 30);
/// The size in bytes at which a room's table of distances stops growing.
const MAX_TABLE_BYTES: usize = 256 << 20;
/// A room's table of distances stops growing once its size reaches the memory limit divided by this
/// number.
const TABLE_MEMORY_DIVISOR: usize = 4;
/// Limits the work of recording the distances along one solution. Each position is hashed whole, so
/// at most this number divided by the board's cell count are recorded.
const MAX_CELLS_ALONG_A_SOLUTION: usize = 1 << 24;

/// A question with the key of its position.
type KeyedQuestion = (PositionKey, Question);

/// The result of the search for one question, and whether it ran out of memory while other searches
/// held some.
struct Searched {
    attempt: Attempt,
    was_starved: bool,
}

impl RoomKnowledge {
    /// Works out `questions` by searching and by growing the room's table of distances. Afterwards
    /// [`recall`](Self::recall) returns a fact for each of them, if only that a limit stopped its
    /// search.
    pub(super) fn learn(&mut self, questions: Questions, allowance: Allowance) {
        let mut asked = HashSet::new();
        let keyed = questions
            .into_iter()
            .map(|it| (PositionKey::of(it.subject()), it));
        let mut questions = Vec::from_iter(keyed.filter(|(key, it)| asked.insert((*key, it.aim))));
        // Questions are taken from the back, and the caller's first should come first.
        questions.reverse();
        let mut wave_size = 1;
        while !questions.is_empty() {
            self.is_cancelled |= allowance.cancellation.is_cancelled();
            self.grow_table(&mut questions, allowance);
            let wave = std::iter::from_fn(|| self.pop_open(&mut questions));
            let wave = Vec::from_iter(wave.take(wave_size));
            let search = |(_, question): &KeyedQuestion| search(question, allowance);
            let searched: Vec<_> = if allowance.has_threads && wave.len() > 1 {
                wave.par_iter().with_max_len(1).map(search).collect()
            } else {
                wave.iter().map(search).collect()
            };
            for ((key, question), searched) in wave.iter().zip(searched) {
                self.record(*key, question, searched);
            }
            // A question that a solution has settled on its way must earn the table no work.
            questions.retain(|(key, _)| !matches!(self.facts.get(key), Some(Fact::Exactly(_))));
            wave_size = MAX_WAVE.min(wave_size * 2);
        }
    }

    /// Pops questions off the back of `questions` until it finds one whose answer is not known yet,
    /// and returns that one. Returns `None` if all are answered.
    fn pop_open(&self, questions: &mut Vec<KeyedQuestion>) -> Option<KeyedQuestion> {
        let is_open = |(_, it): &KeyedQuestion| self.known(it.subject(), it.aim).is_none();
        std::iter::from_fn(|| questions.pop()).find(is_open)
    }

    /// Grows the room's table of distances until it answers all `questions`, has used the work that
    /// the cost of the room's searches allows it, or runs out of memory. Answered questions are
    /// removed from the back of `questions`. It does nothing before the room's first search.
    fn grow_table(&mut self, questions: &mut Vec<KeyedQuestion>, allowance: Allowance) {
        if self.is_table_final || self.searches == 0 {
            return;
        }
        let to_come = self.search_work / self.searches * questions.len();
        let credit = self.search_work + to_come;
        let max_bytes = MAX_TABLE_BYTES.min(allowance.pool.size() / TABLE_MEMORY_DIVISOR);
        let limits = Limits::default();
        let meter = &mut Allowance {
            limits,
            ..allowance
        }
        .meter();
        let mut account = std::mem::take(&mut self.table_account);
        let grown = meter.with_account(&mut account, |meter| {
            while let Some(question) = self.pop_open(questions) {
                let (_, question) = questions.push_mut(question);
                if self.table.is_none() {
                    self.table = new_table(question.subject(), meter)?;
                }
                let Some(table) = &mut self.table else {
                    return Err(Stop::Memory);
                };
                let share = if credit < table.expected_work() {
                    credit / TRIAL_SHARE_DIVISOR
                } else {
                    credit
                };
                if self.table_work + meter.work() >= share {
                    break;
                } else if meter.bytes_used() >= max_bytes {
                    return Err(Stop::Memory);
                }
                table.grow(meter)?;
            }
            Ok(())
        });
        self.table_account = account;
        self.table_work += meter.work();
        match grown {
            Ok(()) => {}
            Err(Stop::Cancelled) => self.is_cancelled = true,
            Err(_) => self.is_table_final = true,
        }
    }

    /// Keeps what the search for `question`, whose position has this `key`, has shown.
    fn record(&mut self, key: PositionKey, question: &Question, searched: Searched) {
        let Attempt { outcome, stop } = &searched.attempt;
        if *stop == Some(Stop::Cancelled) && !outcome.is_decided() {
            self.is_cancelled = true;
            return;
        }
        self.searches += 1;
        self.search_work += SEARCH_OVERHEAD + Work::nodes(outcome.nodes);
        // Another search of the wave may have settled the position on its way.
        let fact = self.facts.entry(key).or_insert(Fact::Solvable);
        if *fact == Fact::Solvable {
            *fact = Fact::of(outcome, question.aim);
            self.starved.extend(searched.was_starved.then_some(key));
        }
        if let (Status::Solved, Some(solution)) = (outcome.status, &outcome.solution) {
            self.record_along(question.subject(), solution, outcome.lower_bound);
        }
    }

    /// Records the exact distance of each position along an optimal `solution` of `start`. `left`
    /// is the distance of `start` itself. If the solution is very long for the board's size, only
    /// its first positions are recorded.
    fn record_along(&mut self, start: Subject, solution: &Solution, mut left: u32) {
        let mut play = Play::new(start.puzzle, start.rules);
        let most = MAX_CELLS_ALONG_A_SOLUTION / start.puzzle.board.cells.len();
        for direction in solution.directions().take(most) {
            let is_walk = matches!(play.go(direction), Ok(MoveKind::Walk));
            if is_walk && start.has_free_walks() {
                continue;
            }
            left -= 1;
            // A label asks about the position under the start's own limit of throws.
            let (puzzle, _) = play.remainder();
            let key = PositionKey::of(Subject {
                puzzle: &puzzle,
                ..start
            });
            self.facts.insert(key, Fact::Exactly(left));
        }
    }
}

/// Returns a new table of distances for the room (the walls and goals) of `subject`, which holds
/// only the solved positions so far. Returns `None` for curling, or if filling the table is
/// expected to take too much work.
fn new_table(subject: Subject, meter: &mut Meter) -> Result<Option<Box<GoalTable>>, Stop> {
    let Subject { puzzle, rules } = subject;
    match puzzle.game {
        Game::Push => GoalTable::new(&puzzle.board, rules.objective, HOPELESS_TABLE, meter),
        // A curling search takes microseconds, and most throws change the board.
        Game::Curling => Ok(None),
    }
}

/// Runs the solver on the position of `question`, on one thread and within the limits of
/// `allowance`.
fn search(question: &Question, allowance: Allowance) -> Searched {
    let Question { puzzle, rules, aim } = question;
    // A search that waited for a helper could pick up another question, and spend its time on that.
    let has_threads = false;
    let meter = &mut Allowance {
        has_threads,
        ..allowance
    }
    .meter();
    let attempt = match meter.check() {
        Err(Stop::Cancelled) => Attempt {
            outcome: puzzle.untried(rules, None),
            stop: Some(Stop::Cancelled),
        },
        _ => solve_guarded(puzzle, rules, *aim, None, meter),
    };
    Searched {
        was_starved: was_starved(&attempt, meter),
        attempt,
    }
}
