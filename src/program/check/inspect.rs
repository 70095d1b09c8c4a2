//! Computes the findings of the levels that share one board. It searches only as far as those
//! findings need.

use std::time::{Duration, Instant};

use puzzlemill_core::game::{Game, Outcome, Rules, solve_guarded, was_starved};
use puzzlemill_core::model::{Fingerprint, Reason, Solution, Status};
use puzzlemill_core::push::Objective;
use puzzlemill_core::search::{Aim, Limits, MemoryPool, Meter};
use puzzlemill_formats::{Entry, Notation, RuleOptions};

use super::answer_files::CheckedLevel;
use super::contest::{judge_answer, judge_route, outside_contest_limits};
use super::diagnosis::{Diagnoser, Diagnosis};
use super::finding::{Finding, FindingCode, SeverityPolicy};
use super::idle::note_idle_cells;

/// The node limit of the search for a better solution than a stored one.
const SHORT_SEARCH_NODES: u64 = 50_000;
/// A search of at least this many nodes is cached for later copies of the board.
const COSTLY_NODES: u64 = 5_000;
/// An explanation of an unsolvable board that takes at least this long is cached for later copies
/// of the board.
const COSTLY_TIME: Duration = Duration::from_millis(10);

/// Finds what is wrong with levels, under the rules, limits and severities of one `check`.
pub(crate) struct Inspector {
    pub rules: RuleOptions,
    pub limits: Limits,
    pub pool: MemoryPool,
    pub policy: SeverityPolicy,
}

/// The result of inspecting one level.
#[derive(Default)]
pub(super) struct Inspection {
    pub findings: Vec<Finding>,
    /// The level's fingerprint, or `None` if it is invalid or duplicates are not reported.
    pub fingerprint: Option<Fingerprint>,
    /// The best valid solution that the level's file gives for it.
    stored: Option<Solution>,
}

/// The search results for one board, which all levels with exactly that board share.
#[derive(Clone, Default)]
pub(super) struct BoardFacts {
    /// The best solution that came with any copy.
    stored: Option<Solution>,
    /// The searches that have been run on the board, each with its outcome.
    searches: Vec<(SearchRequest, Outcome)>,
    /// Why the board is unsolvable: a text and, for Sokoban, the boxes at fault and the repairs.
    explanation: Option<(String, Option<Diagnosis>)>,
    /// The note on idle cells or that there is none, once they have been looked for.
    idle_note: Option<Option<Finding>>,
    /// Whether these facts took so much work that they should be cached for later batches of
    /// levels.
    pub is_costly: bool,
    /// Whether a search of this board ran out of memory because other searches held it.
    pub was_starved: bool,
}

/// The parameters of the search that a level's findings need.
#[derive(Clone, Copy, PartialEq, Eq)]
struct SearchRequest {
    rules: Rules,
    aim: Aim,
    limits: Limits,
}

impl Inspector {
    /// Returns the rules that a level is checked under.
    pub(super) fn rules_of(&self, entry: &Entry) -> Rules {
        self.rules.over(entry.rules)
    }

    /// Inspects levels that all have the same board and rules, and returns one inspection for each.
    /// Search results are taken from `facts` and added to it.
    pub(super) fn inspect_copies<'a>(
        &self,
        copies: impl Iterator<Item = &'a CheckedLevel> + Clone,
        facts: &mut BoardFacts,
    ) -> Vec<Inspection> {
        let mut inspections: Vec<_> = copies
            .clone()
            .map(|copy| self.inspect_without_search(&copy.entry))
            .collect();
        for (copy, inspection) in copies.clone().zip(&inspections) {
            let stored = facts.stored.iter().chain(&inspection.stored);
            let rank = |solution: &&Solution| self.rules_of(&copy.entry).rank(solution);
            facts.stored = stored.min_by_key(rank).cloned();
        }
        for (level, inspection) in copies.zip(&mut inspections) {
            if level.entry.fault.is_none() {
                self.add_search_findings(level, inspection, facts);
                inspection
                    .findings
                    .extend(self.idle_note(&level.entry, facts));
            }
        }
        inspections
    }

    /// Returns the findings of a level that need no search, with its fingerprint and its best
    /// stored solution.
    fn inspect_without_search(&self, entry: &Entry) -> Inspection {
        let mut inspection = Inspection::default();
        if let Some(fault) = &entry.fault {
            let finding = Finding::new(FindingCode::Reason(fault.reason), entry.describe(fault))
                .pointing(fault.spot, "here");
            inspection
                .findings
                .push(finding.on_line(entry.line_of_fault(fault)));
            return inspection;
        }
        inspection.fingerprint = self
            .policy
            .wants_comparisons()
            .then(|| entry.puzzle.fingerprint());
        inspection.findings.extend(outside_contest_limits(entry));
        let ignored =
            |line| Finding::new(FindingCode::IgnoredRule, Entry::IGNORED_RULE).on_line(line);
        inspection.findings.extend(entry.ignored_rule.map(ignored));
        inspection.stored = self.best_stored(entry, &mut inspection.findings);
        if entry.puzzle.replay(&self.rules_of(entry), &[]).is_ok() {
            inspection.findings.push(Finding::new(
                FindingCode::StartsSolved,
                Reason::StartsSolved.explanation(),
            ));
        }
        inspection
    }

    /// Returns the search that the level's findings need, or `None` if they need none. `own` is the
    /// level's best stored solution.
    fn needed_search(
        &self,
        CheckedLevel { entry, route }: &CheckedLevel,
        own: Option<&Solution>,
        facts: &BoardFacts,
    ) -> Option<SearchRequest> {
        let expected = entry
            .expected
            .filter(|_| self.policy.wants(FindingCode::WrongAnswer));
        let wants_verdict =
            self.policy.wants(FindingCode::Undecided) || self.wants_explanation(entry);
        let wants_better = own.is_some_and(|own| own.moves() > 0)
            && self.policy.wants(FindingCode::BeatableSolution);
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
        let mut rules = self.rules_of(entry);
        // A contest has its own objective, whatever the one for stored solutions.
        if expected.is_some() && route.is_some() {
            rules.objective = Objective::PushesMoves;
        } else if expected.is_some() && entry.notation == Notation::Digits {
            rules.objective = Objective::Pushes;
        }
        Some(SearchRequest { rules, aim, limits })
    }

    /// Returns true if the level, should it prove unsolvable, gets an `unsolvable` finding with an
    /// explanation. Returns false if `--allow` silences that code, or if the level's expected
    /// answer is that it has no solution.
    fn wants_explanation(&self, entry: &Entry) -> bool {
        let is_meant = entry.expected.is_some_and(|it| it.optimum.is_none());
        self.policy.wants(FindingCode::Unsolvable) && !is_meant
    }

    /// Returns the outcome of the requested search. If a solution that came with any copy of the
    /// board is better than the search's own, the outcome has that solution. The search is run, and
    /// added to `facts`, only if `facts` does not have it yet.
    fn outcome(&self, entry: &Entry, request: SearchRequest, facts: &mut BoardFacts) -> Outcome {
        let earlier = facts.searches.iter().find(|(asked, _)| *asked == request);
        let mut outcome = earlier
            .map(|(_, outcome)| outcome.clone())
            .unwrap_or_else(|| {
                let mut meter = Meter::new(request.limits, &self.pool).allowing_threads();
                let attempt =
                    solve_guarded(&entry.puzzle, &request.rules, request.aim, None, &mut meter);
                facts.was_starved |= was_starved(&attempt, &meter);
                facts.is_costly |= attempt.outcome.nodes >= COSTLY_NODES;
                facts.searches.push((request, attempt.outcome.clone()));
                attempt.outcome
            });
        if let Some(stored) = facts.stored.clone() {
            outcome.offer(stored, &request.rules);
        }
        outcome
    }

    /// Runs the search that a valid level needs, if any, and adds the resulting findings to
    /// `inspection`.
    fn add_search_findings(
        &self,
        level: &CheckedLevel,
        inspection: &mut Inspection,
        facts: &mut BoardFacts,
    ) {
        let entry = &level.entry;
        let Inspection {
            findings, stored, ..
        } = inspection;
        let Some(request) = self.needed_search(level, stored.as_ref(), facts) else {
            return;
        };
        let mut outcome = self.outcome(entry, request, facts);
        let route = level.route.as_ref();
        let route = route.filter(|_| self.policy.wants(FindingCode::WrongAnswer));
        let of_route =
            route.map(|route| judge_route(route, &entry.puzzle, &mut outcome, &request.rules));
        let reason = outcome.reason.unwrap_or(Reason::NoRoute);
        let expected = entry
            .expected
            .filter(|_| self.policy.wants(FindingCode::WrongAnswer));
        if outcome.is_internal_error() {
            findings.push(Finding::new(
                FindingCode::Reason(reason),
                reason.explanation(),
            ));
        } else if let Some(finding) = of_route {
            findings.extend(finding);
        } else if let Some(expected) = expected {
            findings.extend(judge_answer(
                expected.optimum,
                expected.line,
                &outcome,
                &request.rules,
            ));
        } else if outcome.status == Status::Unknown {
            let message = format!("no solution found: {}", reason.explanation());
            findings.push(Finding::new(FindingCode::Undecided, message));
        }
        if outcome.status == Status::Unsolvable && self.wants_explanation(entry) {
            findings.push(self.explain_unsolvable(entry, reason, facts));
        }
        if let Some((stored, found)) = stored.as_ref().zip(outcome.solution()) {
            findings.extend(self.beatable(entry, stored, found));
        }
    }

    /// Returns the note on a valid level's idle cells, if it is wanted. It is cached in `facts`.
    fn idle_note(&self, entry: &Entry, facts: &mut BoardFacts) -> Option<Finding> {
        if !self.policy.wants(FindingCode::IdleCells) || entry.puzzle.game != Game::Push {
            return None;
        }
        let note = facts.idle_note.get_or_insert_with(|| {
            let started = Instant::now();
            let note = note_idle_cells(&entry.puzzle, facts.stored.clone(), &self.pool);
            facts.is_costly |= started.elapsed() >= COSTLY_TIME;
            note
        });
        note.clone()
    }

    /// Returns the finding for an unsolvable level, with its cause. The cause is cached in `facts`.
    fn explain_unsolvable(&self, entry: &Entry, reason: Reason, facts: &mut BoardFacts) -> Finding {
        let (words, diagnosis) = facts.explanation.get_or_insert_with(|| {
            let started = Instant::now();
            let diagnoser = Diagnoser {
                puzzle: &entry.puzzle,
                rules: &self.rules_of(entry),
                pool: &self.pool,
            };
            let explanation = diagnoser.explain(reason);
            facts.is_costly |= started.elapsed() >= COSTLY_TIME;
            explanation
        });
        let message = format!("{} ({reason}). {words}", reason.explanation());
        let first = diagnosis.as_ref().map(|diagnosis| diagnosis.cells[0]);
        Finding {
            diagnosis: diagnosis.clone().map(Box::new),
            ..Finding::new(FindingCode::Unsolvable, message).pointing(first, "at fault")
        }
    }

    /// Replays the level's stored solutions, and returns the best valid one. Adds a finding for
    /// each that fails.
    fn best_stored(&self, entry: &Entry, findings: &mut Vec<Finding>) -> Option<Solution> {
        entry.best_solution(&self.rules_of(entry), |stored, error| {
            let message = format!("the solution {} fails: {error}", stored.place);
            findings.push(
                Finding::new(FindingCode::BadSolution, message)
                    .pointing(error.spot, "it goes wrong here"),
            );
        })
    }

    /// Returns a `beatable-solution` finding if `found`, the best solution known after searching,
    /// is better under the objective than `stored`, the solution in the level's file.
    fn beatable(&self, entry: &Entry, stored: &Solution, found: &Solution) -> Option<Finding> {
        let rules = self.rules_of(entry);
        let [theirs, ours] = [stored, found].map(|solution| rules.cost(solution));
        let (unit, theirs, ours) = rules.first_difference(entry.puzzle.game, theirs, ours);
        let message = || {
            format!(
                "the best stored solution takes {theirs} {unit}, but {ours} will do: {} fewer",
                theirs - ours
            )
        };
        (ours < theirs).then(|| Finding::new(FindingCode::BeatableSolution, message()))
    }
}
