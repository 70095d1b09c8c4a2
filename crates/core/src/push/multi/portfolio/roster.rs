//! Chooses the searches that work on a level, and their shares of each round.

use super::Subject;
use super::role::SearchRole;
use crate::grid::Words;
use crate::push::Objective;
use crate::push::floor::Mode;
use crate::push::multi::room::Room;
use crate::push::multi::satisficing::{FessHeading, PlanKind, Style};
use crate::push::multi::shared::Shared;
use crate::push::tuning::{CRAMPED_BELOW, proof_shares, vicinity};

/// What a level's searches are working toward: any solution, a proven optimum, or shorter walks.
/// This decides which searches run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    /// The level needs any solution. Until there is one, the objective plays no part.
    Solving,
    /// The level has a solution, and needs the optimal one with its proof.
    Proving,
    /// The fewest pushes are proven, and only the walks between them can be shortened.
    Polishing,
}

impl Phase {
    /// Returns `Solving` if the level has no solution yet, `Polishing` if the lower bound proves
    /// its best solution optimal, and `Proving` otherwise.
    pub fn of<W: Words>(shared: &Shared<W>) -> Self {
        match shared.best() {
            None => Self::Solving,
            Some(_) if shared.is_proven() => Self::Polishing,
            Some(_) => Self::Proving,
        }
    }
}

/// One search on a portfolio's roster.
#[derive(Clone, Copy)]
pub(super) struct RosterEntry {
    pub role: SearchRole,
    /// The search's part of the work of a round, relative to the others.
    pub shares: usize,
    /// The work that the others do before this search begins, in shortest rounds.
    pub delay: usize,
}

impl RosterEntry {
    /// Returns the entry of a search that begins at once.
    const fn new(role: SearchRole, shares: usize) -> Self {
        Self {
            role,
            shares,
            delay: 0,
        }
    }
}

/// The searches for any solution. Each comes with its shares on a cramped and on a roomy level, and
/// with its delay. Those that most often succeed soon begin first. The others follow, since which
/// search suits a hard level is close to chance.
///
/// Of 193 hard levels at a million nodes, so many are solved only with a part of this roster, and
/// so many only without it: the two styles along routes 9 and 5, the tables 2 and 1, and the
/// searches of sublevels 2 and 3. The sublevels' figures were measured at twice these shares.
const FOR_ANY_SOLUTION: &[(SearchRole, [usize; 2], usize)] = &[
    (SearchRole::Greedy(Mode::Push), [10, 2], 0),
    (SearchRole::Greedy(Mode::Pull), [10, 4], 0),
    (SearchRole::Fess(Style::FROM_THE_ENTRANCE), [2, 4], 1),
    (SearchRole::Fess(Style::PULLING_ALONG_ROUTES), [2, 4], 1),
    (SearchRole::Fess(Style::PUSHING_ALONG_ROUTES), [2, 6], 4),
    (SearchRole::Fess(Style::PUSHING_AWAY), [2, 4], 8),
    (SearchRole::Fess(Style::PULLING_TO_MEET), [2, 4], 8),
    (SearchRole::BaeStar, [4, 1], 8),
    (SearchRole::Fess(Style::PULLING_AWAY), [2, 4], 16),
    (SearchRole::Fess(Style::PUSHING_TO_MEET), [2, 4], 16),
    (SearchRole::Fess(Style::PULLING_AWAY_SPARINGLY), [2, 4], 16),
    (
        SearchRole::Fess(Style::PUSHING_TO_MEET_SPARINGLY),
        [2, 4],
        16,
    ),
    (SearchRole::Fess(Style::BY_SUPPLY), [2, 4], 16),
    (SearchRole::Fess(Style::PULLING_BY_PLAN), [2, 4], 16),
    (SearchRole::AStar(Objective::Pushes), [1, 1], 16),
    (SearchRole::PartByPart, [1, 3], 32),
    (SearchRole::Tabulation(Mode::Push), [4, 4], 64),
    (SearchRole::Tabulation(Mode::Pull), [4, 4], 64),
    (SearchRole::Relay, [2, 6], 64),
];

/// The searches that work on a sublevel.
const FOR_A_SUBLEVEL: &[RosterEntry] = &[
    RosterEntry::new(SearchRole::Fess(Style::PUSHING_ALONG_ROUTES), 4),
    RosterEntry::new(SearchRole::Fess(Style::PULLING_ALONG_ROUTES), 2),
    RosterEntry::new(SearchRole::Greedy(Mode::Push), 1),
    RosterEntry::new(SearchRole::Greedy(Mode::Pull), 2),
];

/// The searches that shorten the solution of a sublevel.
const TO_SHORTEN_A_SUBLEVEL: &[RosterEntry] = &[
    RosterEntry::new(SearchRole::Rearranger, 4),
    RosterEntry::new(SearchRole::Rerouter, 4),
    RosterEntry::new(SearchRole::BaeStar, 1),
];

/// Returns the searches for the current phase of `subject`.
pub(super) fn roster<W: Words>(shared: &Shared<W>, subject: Subject) -> Vec<RosterEntry> {
    match Phase::of(shared) {
        Phase::Solving => {
            let searches = match subject {
                Subject::Level => searches_for_any_solution(&shared.forward),
                Subject::Sublevel => FOR_A_SUBLEVEL.to_vec(),
            };
            [preparations(&searches), searches].concat()
        }
        Phase::Proving => match subject {
            Subject::Level => searches_for_the_optimum(shared),
            Subject::Sublevel => TO_SHORTEN_A_SUBLEVEL.to_vec(),
        },
        Phase::Polishing => vec![RosterEntry::new(
            SearchRole::Vicinity(vicinity::POLISHING_WIDTHS),
            1,
        )],
    }
}

/// Returns the searches that run while a level has no solution.
fn searches_for_any_solution<W: Words>(room: &Room<W>) -> Vec<RosterEntry> {
    let is_cramped = is_cramped(room);
    let entry = |&(role, [cramped, roomy], delay): &(_, [usize; 2], _)| RosterEntry {
        role,
        shares: if is_cramped { cramped } else { roomy },
        delay,
    };
    FOR_ANY_SOLUTION.iter().map(entry).collect()
}

/// Returns the searches that improve a solution or prove it optimal, each with its relative share
/// of the work.
fn searches_for_the_optimum<W: Words>(shared: &Shared<W>) -> Vec<RosterEntry> {
    let entry = RosterEntry::new;
    let late = |role, shares| RosterEntry {
        delay: proof_shares::DELAY,
        ..entry(role, shares)
    };
    let mut entries = Vec::new();
    if shared.guidance.plan(PlanKind::Entrance).is_none() {
        entries.push(entry(
            SearchRole::Planner(PlanKind::Entrance),
            proof_shares::A_STAR,
        ));
    }
    entries.extend([
        entry(SearchRole::Rearranger, proof_shares::REARRANGER),
        entry(SearchRole::Rerouter, proof_shares::REROUTER),
        entry(
            SearchRole::Vicinity(vicinity::WIDTHS.len()),
            proof_shares::VICINITY,
        ),
        late(SearchRole::Resolver, proof_shares::RESOLVER),
    ]);
    if shared.objective.counts_pushes_first() {
        entries.extend([
            entry(SearchRole::BaeStar, proof_shares::BAE_STAR),
            entry(SearchRole::Penalties, proof_shares::PENALTIES),
            late(SearchRole::PairPenalties, proof_shares::PENALTIES),
            late(SearchRole::Beam, proof_shares::BEAM),
        ]);
        if shared.guidance.topology(Mode::Push).is_none() {
            entries.push(late(SearchRole::Surveyor(Mode::Push), proof_shares::BEAM));
        }
    } else {
        entries.push(entry(
            SearchRole::MoveSearch(shared.objective),
            proof_shares::MOVE_SEARCH,
        ));
    }
    entries.push(entry(
        SearchRole::AStar(shared.objective),
        proof_shares::A_STAR,
    ));
    entries
}

/// Returns the tasks that prepare the packing plans and topologies which `searches` need. Each gets
/// the sum of the shares of the searches that wait for it, and begins with the first of them.
fn preparations(searches: &[RosterEntry]) -> Vec<RosterEntry> {
    let mut entries: Vec<RosterEntry> = Vec::new();
    for &search in searches {
        let SearchRole::Fess(Style { heading, .. }) = search.role else {
            continue;
        };
        let planner = match heading {
            FessHeading::Plan(kind) => Some(SearchRole::Planner(kind)),
            _ => None,
        };
        for role in planner
            .into_iter()
            .chain([SearchRole::Surveyor(heading.mode())])
        {
            match entries.iter_mut().find(|entry| entry.role == role) {
                Some(entry) => {
                    entry.shares += search.shares;
                    entry.delay = entry.delay.min(search.delay);
                }
                None => entries.push(RosterEntry { role, ..search }),
            }
        }
    }
    entries
}

/// Returns true if the room has few free cells, so that a search may well get through all of its
/// positions.
pub(super) fn is_cramped<W: Words>(room: &Room<W>) -> bool {
    let free_cells = room.floor.cells.len() - room.goals.len();
    free_cells < CRAMPED_BELOW
}
