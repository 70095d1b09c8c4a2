//! Exact distances for any number of positions, which share their work room by room.
//!
//! A caller's job is an *inquiry*: a function that reads what is known of one room, and returns
//! either its result or the questions that it could not answer. The room then works those out, and
//! the inquiry runs again. So inquiries are plain sequential code, while the questions of a whole
//! batch are answered together, on all threads, in an order that does not depend on the threads.

mod distance;
mod knowledge;
mod labelling;
mod learning;
mod question;
mod rooms;
#[cfg(test)]
mod tests;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hashbrown::HashMap;

pub use self::distance::{Distance, Label};
pub(crate) use self::knowledge::{Fact, RoomKnowledge};
use self::question::RoomKey;
pub(crate) use self::question::{Question, Questions};
use self::rooms::KnownRooms;
use crate::game::{Puzzle, Rules};
use crate::search::{Allowance, lock, map_on_all_threads};

/// A valid board, and the rules that it is played by.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub puzzle: &'a Puzzle,
    pub rules: &'a Rules,
}

/// Computes exactly how many pushes, moves or throws positions are from being solved. It caches
/// what it learns by room (the part of a board that no move changes), so that later positions in
/// the same room cost less.
pub struct Oracle {
    rooms: KnownRooms,
}

/// The items of a batch whose boards have the same room, which is the part of a board that no move
/// changes.
struct RoomGroup {
    key: RoomKey,
    /// The items' indices in the batch.
    items: Vec<usize>,
    /// Whether a search for the group has lacked memory that others held, so that its second try
    /// must run alone.
    was_starved: AtomicBool,
}

impl Oracle {
    /// Creates an oracle that keeps up to `max_bytes` between questions. Beyond that, it forgets
    /// the rooms that it has not been asked about for longest.
    pub fn new(max_bytes: usize) -> Self {
        Self {
            rooms: KnownRooms::new(max_bytes),
        }
    }

    /// Returns the bytes that the oracle keeps.
    pub fn bytes(&self) -> usize {
        self.rooms.bytes()
    }

    /// Returns a board's label (its distance from being solved, now and after each move), or `None`
    /// if the oracle does not know all of it yet. This never searches.
    #[inline]
    pub fn recall(&mut self, subject: Subject) -> Option<Label> {
        let room = self.rooms.touch(RoomKey::of(subject))?;
        labelling::label(subject, room).ok()
    }

    /// Returns a label for each board, in order: its distance from being solved, and its distance
    /// after each of the four moves. `allowance` has the limits of each search.
    pub fn label(&mut self, subjects: &[Subject], allowance: Allowance) -> Vec<Label> {
        let inquire = |&subject: &Subject, room: &RoomKnowledge| labelling::label(subject, room);
        self.answer_all(subjects, |&subject| subject, inquire, allowance, || {})
    }

    /// Returns the result of `inquire` for each item, in order.
    ///
    /// `inquire` reads what is known of the item's room (the part of its board that no move
    /// changes), and returns either its result or the questions that it needs answered. The oracle
    /// answers those, and calls it again.
    ///
    /// `subject_of` gives a board with the item's room, and all of the item's questions must be
    /// about that room. `on_done` is called once for each item, when it has a result.
    pub(crate) fn answer_all<Item: Sync, Output: Send + Sync>(
        &mut self,
        items: &[Item],
        subject_of: impl Fn(&Item) -> Subject,
        inquire: impl Fn(&Item, &RoomKnowledge) -> Result<Output, Questions> + Sync,
        allowance: Allowance,
        on_done: impl Fn() + Sync,
    ) -> Vec<Output> {
        let groups = self.group_by_room(items.iter().map(subject_of));
        let rooms = Mutex::new(&mut self.rooms);
        let answer_group = |group: &RoomGroup| {
            let is_alone = group.was_starved.load(Relaxed);
            let mut room = lock(&rooms).take(group.key);
            if is_alone {
                lock(&rooms).forget_all();
            }
            let allowance = Allowance {
                has_threads: allowance.has_threads && !is_alone,
                ..allowance
            };
            let items = Vec::from_iter(group.items.iter().map(|&index| &items[index]));
            // The items of a second try have been counted in the first.
            let on_done = || {
                if !is_alone {
                    on_done();
                }
            };
            let outputs = answer_in_room(&mut room, &items, &inquire, allowance, on_done);
            let was_starved = room.end_batch();
            group.was_starved.store(was_starved, Relaxed);
            lock(&rooms).put_back(group.key, room, allowance.pool);
            (outputs, was_starved)
        };
        let answered = if allowance.has_threads {
            map_on_all_threads(&groups, answer_group, |&(_, starved)| starved, || {})
        } else {
            let with_a_second_try = |group| match answer_group(group) {
                (_, true) => answer_group(group),
                answered => answered,
            };
            groups.iter().map(with_a_second_try).collect()
        };

        let mut in_order = Vec::from_iter(items.iter().map(|_| None));
        for (group, (outputs, _)) in groups.iter().zip(answered) {
            for (&index, output) in group.items.iter().zip(outputs) {
                in_order[index] = output;
            }
        }
        in_order.into_iter().flatten().collect()
    }

    /// Groups the indices of `subjects` by room (the part of a board that no move changes), and
    /// marks those rooms as just used in the cache.
    fn group_by_room<'a>(&mut self, subjects: impl Iterator<Item = Subject<'a>>) -> Vec<RoomGroup> {
        let mut groups = Vec::new();
        let mut places = HashMap::new();
        for (index, subject) in subjects.enumerate() {
            let key = RoomKey::of(subject);
            let place = *places.entry(key).or_insert_with(|| {
                self.rooms.touch(key);
                groups.push(RoomGroup {
                    key,
                    items: Vec::new(),
                    was_starved: AtomicBool::new(false),
                });
                groups.len() - 1
            });
            groups[place].items.push(index);
        }
        groups
    }
}

/// Returns the result of `inquire` for each of `items`, which all belong to `room`. Each round
/// calls `inquire` on the items that have no result yet, and then has `room` answer the questions
/// that those calls returned. Every entry of the result is `Some`.
fn answer_in_room<Item, Output>(
    room: &mut RoomKnowledge,
    items: &[&Item],
    inquire: impl Fn(&Item, &RoomKnowledge) -> Result<Output, Questions>,
    allowance: Allowance,
    on_done: impl Fn(),
) -> Vec<Option<Output>> {
    let mut outputs = Vec::from_iter(items.iter().map(|_| None));
    loop {
        let mut questions = Vec::new();
        let unfinished = items
            .iter()
            .zip(&mut outputs)
            .filter(|(_, it)| it.is_none());
        for (item, output) in unfinished {
            match inquire(item, room) {
                Ok(result) => {
                    *output = Some(result);
                    on_done();
                }
                Err(more) => questions.extend(more),
            }
        }
        if questions.is_empty() {
            return outputs;
        }
        room.learn(questions, allowance);
    }
}
