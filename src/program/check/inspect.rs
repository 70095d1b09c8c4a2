//! The findings of one board's levels. It searches only as far as they need.

use std::time::{Duration, Instant};

use puzzlemill_core::game::{Game, Outcome, Rules, solve_guarded, was_starved};
use puzzlemill_core::model::{Fingerprint, Reason, Solution, Status};
use puzzlemill_core::push::Objective;
use puzzlemill_core::search::{Aim, Limits, MemoryPool, Meter};
use puzzlemill_formats::{Entry, Notation};

use super::diagnosis::{Diagnosis, Examiner};
use super::finding::{Code, Finding, Policy};

/// How far to look for a better solution than a stored one.
const SHORT_SEARCH_NODES: u64 = 50_000;
/// A search or an explanation that takes this much is kept for any later copy of the board.
const COSTLY_NODES: u64 = 5_000;
const COSTLY_TIME: Duration = Duration::from_millis(10);

pub(crate) struct Inspector {
    pub rules: Rules,
    pub limits: Limits,
    pub pool: MemoryPool,
    pub policy: Policy,
}

#[derive(Default)]
pub(super) struct Inspection {
    pub findings: Vec<Finding>,
    pub fingerprint: Option<Fingerprint>,
    /// The best of the level's own solutions.
    stored: Option<Solution>,
}

/// What has been found out about a board, for all its copies to share.
#[derive(Clone, Default)]
pub(super) struct BoardFacts {
    /// The best solution that came with any copy.
    stored: Option<Solution>,
    searches: Vec<(Query, Outcome)>,
    /// Why the board is unsolvable, in words and for push in cells.
    explanation: Option<(String, Option<Diagnosis>)>,
    pub is_costly: bool,
    /// Whether other searches took memory that one of this board's needed.
    pub was_starved: bool,
}

/// The search that a level's findings need.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Query {
    rules: Rules,
    aim: Aim,
    limits: Limits,
}

impl Inspector {
    /// Inspects levels that all have the same board.
    pub(super) fn inspect_copies<'a>(
        &self,
        copies: impl Iterator<Item = &'a Entry> + Clone,
        facts: &mut BoardFacts,
    ) -> Vec<Inspection> {
        let mut inspections: Vec<_> = copies
            .clone()
            .map(|copy| self.without_search(copy))
            .collect();
        let stored = inspections.iter().flat_map(|inspection| &inspection.stored);
        let best = facts
            .stored
            .iter()
            .chain(stored)
            .min_by_key(|it| self.rules.rank(it));
        facts.stored = best.cloned();
        for (entry, inspection) in copies.zip(&mut inspections) {
            if entry.fault.is_none() {
                self.add_findings_of_a_search(entry, inspection, facts);
            }
        }
        inspections
    }

    fn without_search(&self, entry: &Entry) -> Inspection {
        let mut inspection = Inspection::default();
        if let Some(fault) = &entry.fault {
            let finding = Finding::new(Code::Reason(fault.reason), entry.describe(fault))
                .pointing(fault.spot, "here");
            inspection
                .findings
                .push(finding.on_line(entry.line_of_fault(fault)));
            return inspection;
        }
        inspection.fingerprint = self
            .policy
            .wants(Code::Duplicate)
            .then(|| entry.puzzle.fingerprint());
        inspection.findings.extend(outside_contest_limits(entry));
        let ignored = |line| Finding::new(Code::IgnoredRule, Entry::IGNORED_RULE).on_line(line);
        inspection.findings.extend(entry.ignored_rule.map(ignored));
        inspection.stored = self.best_stored(entry, &mut inspection.findings);
        if entry.puzzle.replay(&self.rules, &[]).is_ok() {
            inspection.findings.push(Finding::new(
                Code::StartsSolved,
                Reason::StartsSolved.explanation(),
            ));
        }
        inspection
    }

    /// Returns `None` if the level's findings need no search. `own` is its best stored solution.
    fn query(&self, entry: &Entry, own: Option<&Solution>, facts: &BoardFacts) -> Option<Query> {
        let expected = entry
            .expected
            .filter(|_| self.policy.wants(Code::WrongAnswer));
        let wants_verdict = self.policy.wants(Code::Undecided) || self.wants_explanation(entry);
        let wants_better =
            own.is_some_and(|own| own.moves() > 0) && self.policy.wants(Code::BeatableSolution);
        let short = Limits {
            nodes: Some(
                self.limits
                    .nodes
                    .unwrap_or(u64::MAX)
                    .min(SHORT_SEARCH_NODES),
            ),
            ..self.limits
        };
        let (aim, limits) = match expected {
            Some(expected) if expected.optimum.is_none() => (Aim::AnySolution, self.limits),
            Some(_) => (Aim::Optimum, self.limits),
            None if wants_better => (Aim::Optimum, short),
            None if wants_verdict && facts.stored.is_none() => (Aim::AnySolution, self.limits),
            None => return None,
        };
        let mut rules = self.rules;
        // A contest's answers are pushes, whatever the objective for stored solutions.
        if expected.is_some() && entry.notation == Notation::Digits {
            rules.objective = Objective::Pushes;
        }
        Some(Query { rules, aim, limits })
    }

    /// Returns true if it is a finding for this level to be unsolvable.
    fn wants_explanation(&self, entry: &Entry) -> bool {
        let is_meant = entry.expected.is_some_and(|it| it.optimum.is_none());
        self.policy.wants(Code::Unsolvable) && !is_meant
    }

    /// Returns the answer to `query`, together with the board's best stored solution.
    fn outcome(&self, entry: &Entry, query: Query, facts: &mut BoardFacts) -> Outcome {
        let earlier = facts.searches.iter().find(|(asked, _)| *asked == query);
        let mut outcome = earlier
            .map(|(_, outcome)| outcome.clone())
            .unwrap_or_else(|| {
                let mut meter = Meter::new(query.limits, &self.pool).with_help();
                let attempt =
                    solve_guarded(&entry.puzzle, &query.rules, query.aim, None, &mut meter);
                facts.was_starved |= was_starved(&attempt, &meter);
                facts.is_costly |= attempt.outcome.nodes >= COSTLY_NODES;
                facts.searches.push((query, attempt.outcome.clone()));
                attempt.outcome
            });
        if let Some(stored) = facts.stored.clone() {
            outcome.offer(stored, &query.rules);
        }
        outcome
    }

    fn add_findings_of_a_search(
        &self,
        entry: &Entry,
        inspection: &mut Inspection,
        facts: &mut BoardFacts,
    ) {
        let Inspection {
            findings, stored, ..
        } = inspection;
        let Some(query) = self.query(entry, stored.as_ref(), facts) else {
            return;
        };
        let outcome = self.outcome(entry, query, facts);
        let reason = outcome.reason.unwrap_or(Reason::NoRoute);
        let expected = entry
            .expected
            .filter(|_| self.policy.wants(Code::WrongAnswer));
        if outcome.is_internal_error() {
            findings.push(Finding::new(Code::Reason(reason), reason.explanation()));
        } else if let Some(expected) = expected {
            findings.extend(judge_answer(
                expected.optimum,
                expected.line,
                &outcome,
                &query.rules,
            ));
        } else if outcome.status == Status::Unknown {
            let message = format!("no solution found: {}", reason.explanation());
            findings.push(Finding::new(Code::Undecided, message));
        }
        if outcome.status == Status::Unsolvable && self.wants_explanation(entry) {
            findings.push(self.unsolvable(entry, reason, facts));
        }
        if let Some((stored, found)) = stored.as_ref().zip(outcome.solution()) {
            findings.extend(self.beatable(entry.puzzle.game, stored, found));
        }
    }

    fn unsolvable(&self, entry: &Entry, reason: Reason, facts: &mut BoardFacts) -> Finding {
        let (words, diagnosis) = facts.explanation.get_or_insert_with(|| {
            let started = Instant::now();
            let examiner = Examiner {
                puzzle: &entry.puzzle,
                rules: &self.rules,
                pool: &self.pool,
            };
            let explanation = examiner.examine(reason);
            facts.is_costly |= started.elapsed() >= COSTLY_TIME;
            explanation
        });
        let message = format!("{} ({reason}). {words}", reason.explanation());
        let first = diagnosis.as_ref().map(|diagnosis| diagnosis.cells[0]);
        Finding {
            diagnosis: diagnosis.clone().map(Box::new),
            ..Finding::new(Code::Unsolvable, message).pointing(first, "at fault")
        }
    }

    fn best_stored(&self, entry: &Entry, findings: &mut Vec<Finding>) -> Option<Solution> {
        entry.best_solution(&self.rules, |stored, error| {
            let message = format!("the solution {} fails: {error}", stored.place);
            findings.push(
                Finding::new(Code::BadSolution, message).pointing(error.spot, "it goes wrong here"),
            );
        })
    }

    fn beatable(&self, game: Game, stored: &Solution, found: &Solution) -> Option<Finding> {
        let [theirs, ours] = [stored, found].map(|solution| self.rules.cost(solution));
        let (unit, theirs, ours) = self.rules.first_difference(game, theirs, ours);
        let message = || {
            format!(
                "the best stored solution takes {theirs} {unit}, but {ours} will do: {} fewer",
                theirs - ours
            )
        };
        (ours < theirs).then(|| Finding::new(Code::BeatableSolution, message()))
    }
}

fn judge_answer(
    expected: Option<u32>,
    line: u64,
    outcome: &Outcome,
    rules: &Rules,
) -> Option<Finding> {
    let written =
        |answer: Option<u32>| answer.map_or_else(|| "-1".to_owned(), |count| count.to_string());
    let claim = format!("line {line} of the answer file says {}", written(expected));
    let found = outcome
        .solution()
        .map(|solution| rules.cost(solution).first);
    let truth = match (found, expected) {
        _ if outcome.is_decided() && found == expected => return None,
        _ if outcome.is_decided() => format!("the answer is {}", written(found)),
        (Some(found), _) if expected.is_none_or(|expected| found < expected) => {
            format!("there is a solution in {found}")
        }
        (_, Some(expected)) if expected < outcome.lower_bound => {
            format!("the answer is at least {}", outcome.lower_bound)
        }
        _ => {
            let why = outcome.reason.map_or("", Reason::explanation);
            return Some(Finding::new(
                Code::Undecided,
                format!("{claim}, which could not be verified: {why}"),
            ));
        }
    };
    Some(Finding::new(
        Code::WrongAnswer,
        format!("{claim}, but {truth}"),
    ))
}

fn outside_contest_limits(entry: &Entry) -> Option<Finding> {
    let width = entry.puzzle.board.width;
    let height = entry.puzzle.board.height;
    let (fits, limits) = match entry.puzzle.game {
        _ if entry.notation != Notation::Digits => return None,
        Game::Curling => (
            (2..=20).contains(&width) && height <= 20,
            "2 to 20 wide and 1 to 20 high",
        ),
        Game::Push => (width.max(height) <= 7, "at most 7 by 7"),
    };
    (!fits).then(|| {
        Finding::new(
            Code::OutsideContestLimits,
            format!("the board is {width} by {height}, and the contest's are {limits}"),
        )
    })
}
