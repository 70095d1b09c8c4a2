//! Shares a hard level's work and memory between searches.
//!
//! Work goes in rounds. In a round each member spends its share, reading what was shared before the
//! round and keeping its finds aside. Afterwards the finds are merged in the members' order. No
//! member sees another's state, and the clock never ends a round early, so the result is the same
//! however the turns are scheduled and wherever the work is paused.

mod meetings;
mod member;
mod roster;
mod turns;

use self::member::{Member, News};
use self::roster::{Phase, Role, roster};
use super::meeting::{MeetingTable, Visitor};
use super::search::Progress;
use super::shared::Shared;
use crate::grid::Words;
use crate::model::Claim;
use crate::push::Objective;
use crate::push::floor::Mode;
use crate::push::tuning::{HEADROOM_DIVISOR, ROUNDS_A_DOUBLING, Schedule};
use crate::search::{Account, Meter, Stop, Work};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Round {
    Undecided,
    /// The best solution is optimal. If there is none, the level is unsolvable.
    Decided,
}

pub(super) struct Portfolio<W> {
    members: Vec<Member<W>>,
    /// What the members were chosen for, and the work spent by then. Absent until they are chosen.
    phase: Option<Phase>,
    phase_began: Work,
    schedule: Schedule,
    spent: Work,
    /// Holds the rooms' deadlock caches, which can be emptied.
    deadlock_account: Account,
    /// Holds the meeting table, which can too.
    meeting_account: Account,
    /// Holds the guidance, which cannot.
    guidance_account: Account,
    /// What the engine has borrowed for the rooms' tables.
    table_bytes: usize,
    /// How often the level has had a portfolio before.
    earlier_tries: u32,
}

impl<W: Words> Portfolio<W> {
    pub fn new(schedule: Schedule, table_bytes: usize, earlier_tries: u32) -> Self {
        Self {
            members: Vec::new(),
            phase: None,
            phase_began: Work::NONE,
            schedule,
            spent: Work::NONE,
            deadlock_account: Account::default(),
            meeting_account: Account::default(),
            guidance_account: Account::default(),
            table_bytes,
            earlier_tries,
        }
    }

    /// Plays one round, if the limits leave room for it.
    pub fn round(&mut self, shared: &mut Shared<W>, meter: &mut Meter) -> Result<Round, Stop> {
        if shared.is_proven() && !needs_polishing(shared) {
            return Ok(Round::Decided);
        }
        meter.check()?;
        let Schedule {
            shortest_round,
            longest_round,
            ..
        } = self.schedule;
        let length = (self.spent / ROUNDS_A_DOUBLING).clamp(shortest_round, longest_round);
        if length > meter.work_left() {
            return Err(Stop::Nodes);
        }
        self.enlist(shared);
        self.make_room(shared, meter);

        let is_planning = self
            .members
            .iter()
            .any(|member| member.role.plans_for_a_star());
        let is_ready = |member: &&mut Member<W>| member.is_ready(shared, is_planning);
        let active: Vec<_> = self.members.iter_mut().filter(is_ready).collect();
        let is_late = self.spent - self.phase_began >= self.schedule.polishing;
        if self.phase == Some(Phase::Polishing) && (active.is_empty() || is_late) {
            return Ok(Round::Decided);
        } else if active.is_empty() {
            // A* never idles or gives up, so it has run out of memory.
            return Err(Stop::Memory);
        }
        let work = turns::take(active, length, shared, meter);
        meter.note(work);
        self.spent += work;
        let round = self.merge(shared, meter)?;
        let polishing_follows = shared.best().is_some() && needs_polishing(shared);
        Ok(if polishing_follows {
            Round::Undecided
        } else {
            round
        })
    }

    /// Chooses the members anew when the phase has changed. Those that stay keep their state.
    fn enlist(&mut self, shared: &mut Shared<W>) {
        let phase = Phase::of(shared);
        if self.phase.replace(phase) == Some(phase) {
            return;
        }
        self.phase_began = self.spent;
        self.empty_meeting_table(shared);
        let mut earlier = std::mem::take(&mut self.members);
        for (role, shares) in roster(shared) {
            let visitor = Visitor(self.members.len() as u8);
            let kept = earlier.extract_if(.., |member| member.role == role).next();
            self.members.push(Member {
                shares,
                visitor,
                ..kept.unwrap_or_else(|| Member::new(role, visitor, self.earlier_tries))
            });
        }
    }

    /// Every member's finds are merged, even after a verdict or a limit, so that none is lost.
    fn merge(&mut self, shared: &mut Shared<W>, meter: &mut Meter) -> Result<Round, Stop> {
        let mut round = Round::Undecided;
        let mut limit = Ok(());
        for index in 0..self.members.len() {
            let Some(news) = self.members[index].news.take() else {
                continue;
            };
            self.share_finds(index, shared, meter);
            if news.progress.is_ok() && shared.best().is_none() {
                limit = limit.and(self.share_positions(index, shared, meter));
            }
            let standing = |shared: &Shared<W>| (shared.lower_bound(), shared.best_rank());
            let before = standing(shared);
            match self.hear(index, news, shared, meter) {
                Ok(Round::Decided) => round = Round::Decided,
                Ok(Round::Undecided) => {}
                Err(stop) => limit = Err(stop),
            }
            if standing(shared) != before {
                self.members[index].fruitless = Work::NONE;
            }
        }
        self.members.retain(|member| !member.is_retired);
        if round == Round::Decided {
            Ok(round)
        } else {
            limit.map(|()| round)
        }
    }

    fn share_finds(&mut self, index: usize, shared: &mut Shared<W>, meter: &mut Meter) {
        let member = &mut self.members[index];
        let moved = meter.fork().charging(&mut member.account, |ours| {
            let share = |theirs: &mut Meter| shared.learn(&mut member.finds, ours, theirs);
            meter.charging(&mut self.deadlock_account, share)
        });
        if moved.is_err() {
            self.note_refusal(&self.deadlock_account, meter);
            self.forget_deadlocks(shared);
        }
    }

    /// Lets the others meet a member's positions, and aim at its best. It pays for that itself.
    fn share_positions(
        &mut self,
        index: usize,
        shared: &mut Shared<W>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let started = meter.work();
        if let Some(target) = self.members[index]
            .search
            .as_ref()
            .and_then(|search| search.target())
        {
            shared.guidance.offer(target);
        }
        for mode in [Mode::Push, Mode::Pull] {
            let met = meter.charging(&mut self.meeting_account, |meter| {
                meetings::enter_positions(&mut self.members, index, mode, shared, meter)
            });
            match met {
                Ok(Some(pushes)) => return shared.offer(pushes, meter).map(drop),
                Ok(None) => {}
                Err(Stop::Memory) => {
                    self.note_refusal(&self.meeting_account, meter);
                    self.empty_meeting_table(shared);
                }
                Err(stop) => return Err(stop),
            }
        }
        self.members[index].debt += meter.work() - started;
        Ok(())
    }

    fn empty_meeting_table(&mut self, shared: &mut Shared<W>) {
        shared.meeting_table = MeetingTable::default();
        self.meeting_account = Account::default();
    }

    /// Acts on how a member's turn ended.
    fn hear(
        &mut self,
        index: usize,
        mut news: News<W>,
        shared: &mut Shared<W>,
        meter: &mut Meter,
    ) -> Result<Round, Stop> {
        let member = &mut self.members[index];
        let is_for_objective = member.role.objective() == Some(shared.objective);
        let mut strongest_claim = news.strongest_claim;
        if let Ok(Progress::Found(pushes) | Progress::Optimal(pushes)) = &mut news.progress {
            let offered = shared.offer(std::mem::take(pushes), meter);
            let cost = offered.inspect_err(|_| member.reset())?;
            strongest_claim = strongest_claim.min(Claim::AtLeast(cost));
        }
        shared.add_claim(strongest_claim.min(Claim::of_bound(news.lower_bound)));

        match news.progress {
            Ok(Progress::Going | Progress::Idle | Progress::Found(_)) => {}
            Ok(Progress::Optimal(_) | Progress::Exhausted)
                if is_for_objective || strongest_claim == Claim::NoSolution =>
            {
                member.is_retired = true;
                shared.add_claim(strongest_claim);
                return Ok(Round::Decided);
            }
            Ok(Progress::Optimal(_)) => member.is_retired = true,
            Ok(Progress::Exhausted) => {
                // A search for the fewest pushes says nothing of the moves among those solutions.
                shared.add_claim(Claim::of_bound(news.pushes_to_beat));
                member.is_retired = true;
            }
            Ok(Progress::Prepared(advice)) => {
                member.is_retired = true;
                member.reset();
                let keep = |meter: &mut Meter| meter.charge(advice.bytes());
                if meter.charging(&mut self.guidance_account, keep).is_ok() {
                    shared.guidance.add(*advice);
                }
            }
            Ok(Progress::Stale) => member.reset(),
            Ok(Progress::GaveUp) => member.is_retired = true,
            Err(Stop::Memory) => {
                self.note_refusal(&self.members[index].account, meter);
                self.members[index].evict();
            }
            Err(stop) => {
                member.reset();
                return Err(stop);
            }
        }
        Ok(Round::Undecided)
    }

    /// The level's other accounts may have shrunk since the refusal, so other levels are to blame
    /// only if they still hold memory.
    fn note_refusal(&self, refused: &Account, meter: &mut Meter) {
        let lent = refused.lent_at_refusal().min(meter.pool().lent());
        meter.note_eviction(lent, self.borrowed());
    }

    fn accounts(&self) -> impl Iterator<Item = &Account> {
        let members = self.members.iter().map(|member| &member.account);
        members.chain([
            &self.deadlock_account,
            &self.meeting_account,
            &self.guidance_account,
        ])
    }

    fn borrowed(&self) -> usize {
        self.table_bytes + self.accounts().map(Account::borrowed).sum::<usize>()
    }

    /// What it holds without the pool's knowledge.
    pub fn unborrowed(&self) -> usize {
        let members = self.members.len() * size_of::<Member<W>>();
        members + self.accounts().map(Account::unborrowed).sum::<usize>()
    }

    /// Frees memory before the pool runs dry, since a refusal would hit whichever member happened
    /// to ask. The one that holds most for its share goes first.
    fn make_room(&mut self, shared: &mut Shared<W>, meter: &mut Meter) {
        let pool = meter.pool();
        loop {
            let costliest = self
                .members
                .iter()
                .enumerate()
                .max_by_key(|(_, member)| member.bytes_by_weight(shared));
            let Some((index, member)) = costliest else {
                return;
            };
            let accounts = [
                &member.account,
                &self.deadlock_account,
                &self.meeting_account,
            ];
            let largest = accounts
                .map(Account::borrowed)
                .into_iter()
                .fold(0, usize::max);
            let is_alone = self.members.len() == 1 && member.account.borrowed() == largest;
            if is_alone || pool.can_spare(largest / HEADROOM_DIVISOR) {
                return;
            }
            meter.note_eviction(pool.lent(), self.borrowed());
            if self.deadlock_account.borrowed() == largest {
                self.forget_deadlocks(shared);
            } else if self.meeting_account.borrowed() == largest {
                self.empty_meeting_table(shared);
            } else {
                self.members[index].evict();
                self.members.retain(|member| !member.is_retired);
            }
        }
    }

    fn forget_deadlocks(&mut self, shared: &mut Shared<W>) {
        shared.forget_deadlocks();
        self.deadlock_account = Account::default();
    }
}

/// The other objectives' optima have no needless walks.
fn needs_polishing<W>(shared: &Shared<W>) -> bool {
    shared.objective == Objective::Pushes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Direction;
    use crate::push::multi::oracle::{Sample, with_shared};
    use crate::push::tuning::SCHEDULE;

    /// The step may have taken a position from its queue and lost the children.
    #[test]
    fn a_search_whose_step_was_broken_off_begins_again() {
        let level = Sample::drawn(&["@$   .", " $   .", "      "]);
        let is_kept =
            with_shared::<[u64; 1], _>(&level.board, Objective::Pushes, |shared, meter| {
                let mut member = Member::new(Role::AStar(Objective::Pushes), Visitor(0), 0);
                member.take_turn(shared, Work::ticks(1), meter.fork());
                assert!(member.search.is_some());
                let news = News {
                    progress: Err(Stop::Time),
                    ..member.news.take().unwrap()
                };
                let mut portfolio = Portfolio::new(SCHEDULE, 0, 0);
                portfolio.members.push(member);
                assert_eq!(portfolio.hear(0, news, shared, meter), Err(Stop::Time));
                portfolio.members[0].search.is_some()
            });
        assert_eq!(is_kept, Some(false));
    }

    #[test]
    fn a_solution_from_the_same_round_refutes_a_false_claim() {
        let level = Sample::drawn(&["@$ ."]);
        let is_contradicted = |progress, lower_bound| {
            with_shared::<[u64; 1], _>(&level.board, Objective::Pushes, |shared, meter| {
                let news = News {
                    progress: Ok(progress),
                    lower_bound,
                    pushes_to_beat: 0,
                    strongest_claim: shared.claim_of_best(),
                };
                let solution = shared.without_walks(&[Direction::Right; 2]);
                shared.offer(solution, meter).unwrap();
                let mut portfolio = Portfolio::new(SCHEDULE, 0, 0);
                let member = Member::new(Role::BaeStar, Visitor(0), 0);
                portfolio.members.push(member);
                portfolio.hear(0, news, shared, meter).unwrap();
                shared.is_contradicted()
            })
        };
        assert_eq!(is_contradicted(Progress::Going, 2), Some(false));
        assert_eq!(is_contradicted(Progress::Going, 3), Some(true));
        assert_eq!(is_contradicted(Progress::Exhausted, 0), Some(true));
    }
}
