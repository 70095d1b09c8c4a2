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

/// Gives the exact distances of positions, and keeps what it learns of each room for later.
pub struct Oracle {
    rooms: KnownRooms,
}

/// The items of a batch that are in one room.
struct RoomGroup {
    key: RoomKey,
    /// The items' indices in the batch.
    items: Vec<usize>,
    /// Whether a search for the group has lacked memory that others held, so that its second try
    /// must run alone.
    was_starved: AtomicBool,
}

impl Oracle {
    /// Creates an oracle that keeps up to `max_bytes` between questions. Beyond that, it forgets the
    /// rooms that it has not been asked about for longest.
    pub fn new(max_bytes: usize) -> Self {
        Self {
            rooms: KnownRooms::new(max_bytes),
        }
    }

    /// Returns the bytes that the oracle keeps.
    pub fn bytes(&self) -> usize {
        self.rooms.bytes()
    }

    /// Returns a board's label if what is known already gives it. This never searches.
    #[inline]
    pub fn recall(&mut self, subject: Subject) -> Option<Label> {
        let room = self.rooms.touch(RoomKey::of(subject))?;
        labelling::label(subject, room).ok()
    }

    /// Returns the label of each board, in order. `allowance` has the limits of each search.
    pub fn label(&mut self, subjects: &[Subject], allowance: Allowance) -> Vec<Label> {
        let inquire = |&subject: &Subject, room: &RoomKnowledge| labelling::label(subject, room);
        self.answer_all(subjects, |&subject| subject, inquire, allowance, || {})
    }

    /// Runs `inquire` on each item until it has its result, and returns the results in order.
    ///
    /// `subject_of` gives a board of the item's room, and all questions of its inquiry must be about
    /// that room. `on_done` is called once for each item.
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

    /// Returns the groups of the subjects that share a room, and marks those rooms as used.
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

/// Runs the inquiries of one room's `items` in rounds, and has `room` work out their questions in
/// between. Every result is `Some`.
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
