//! The findings of one level. It searches only as far as they need.

use super::diagnosis::Examiner;
use super::finding::{Code, Finding, Policy};
use crate::game::{Game, Outcome, Rules, solve_guarded, was_starved};
use crate::input::{Entry, Notation};
use crate::model::{Fingerprint, Reason, Solution, Status};
use crate::push::Objective;
use crate::search::{Aim, Limits, MemoryPool, Meter};

/// How far to look for a better solution than a stored one.
const SHORT_SEARCH_NODES: u64 = 50_000;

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
    /// Whether other searches took memory that this one needed.
    pub was_starved: bool,
}

impl Inspector {
    pub(super) fn inspect(&self, entry: &Entry) -> Inspection {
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
        let stored = self.best_stored(entry, &mut inspection.findings);
        if entry.puzzle.replay(&self.rules, &[]).is_ok() {
            inspection.findings.push(Finding::new(
                Code::StartsSolved,
                Reason::StartsSolved.explanation(),
            ));
        }

        let expected = entry
            .expected
            .filter(|_| self.policy.wants(Code::WrongAnswer));
        let is_meant_unsolvable = entry
            .expected
            .is_some_and(|expected| expected.optimum.is_none());
        let wants_verdict = self.policy.wants(Code::Undecided)
            || self.policy.wants(Code::Unsolvable) && !is_meant_unsolvable;
        let wants_better = stored.as_ref().is_some_and(|stored| stored.moves() > 0)
            && self.policy.wants(Code::BeatableSolution);
        let short = Limits {
            nodes: self
                .limits
                .nodes
                .into_iter()
                .chain([SHORT_SEARCH_NODES])
                .min(),
            ..self.limits
        };
        let (aim, limits) = match expected {
            Some(_) if is_meant_unsolvable => (Aim::AnySolution, self.limits),
            Some(_) => (Aim::Optimum, self.limits),
            None if wants_better => (Aim::Optimum, short),
            None if wants_verdict && stored.is_none() => (Aim::AnySolution, self.limits),
            None => return inspection,
        };
        // A contest's answers are pushes, whatever the objective for stored solutions.
        let rules = if expected.is_some() && entry.notation == Notation::Digits {
            Rules {
                objective: Objective::Pushes,
                ..self.rules
            }
        } else {
            self.rules
        };
        let mut meter = Meter::new(limits, &self.pool).with_help();
        let attempt = solve_guarded(&entry.puzzle, &rules, aim, None, &mut meter);
        inspection.was_starved = was_starved(&attempt, &meter);
        let mut outcome = attempt.outcome;
        if let Some(stored) = &stored {
            outcome.offer(stored.clone(), &rules);
        }

        let findings = &mut inspection.findings;
        let reason = outcome.reason.unwrap_or(Reason::NoRoute);
        match (outcome.status, expected) {
            _ if reason == Reason::InternalError => {
                findings.push(Finding::new(Code::Reason(reason), reason.explanation()))
            }
            (_, Some(expected)) => findings.extend(judge_answer(
                expected.optimum,
                expected.line,
                &outcome,
                &rules,
            )),
            (Status::Unknown, None) if stored.is_none() => findings.push(Finding::new(
                Code::Undecided,
                format!("no solution found: {}", reason.explanation()),
            )),
            _ => {}
        }
        if outcome.status == Status::Unsolvable
            && !is_meant_unsolvable
            && self.policy.wants(Code::Unsolvable)
        {
            findings.push(self.unsolvable(entry, reason));
        }
        findings.extend(
            stored
                .zip(outcome.solution())
                .and_then(|(stored, found)| self.beatable(entry.puzzle.game, &stored, found)),
        );
        inspection
    }

    fn unsolvable(&self, entry: &Entry, reason: Reason) -> Finding {
        let examiner = Examiner {
            puzzle: &entry.puzzle,
            rules: &self.rules,
            pool: &self.pool,
        };
        let (words, diagnosis) = examiner.examine(reason);
        let message = format!("{} ({reason}). {words}", reason.explanation());
        let first = diagnosis.as_ref().map(|diagnosis| diagnosis.cells[0]);
        Finding {
            diagnosis: diagnosis.map(Box::new),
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
