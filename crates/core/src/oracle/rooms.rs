//! The rooms that the oracle knows, within its memory.

use hashbrown::HashMap;

use super::RoomKnowledge;
use super::question::RoomKey;
use crate::search::{Account, MemoryPool};

/// What is known of a room, as it is stored in the cache while no caller is adding to it.
struct IdleRoom {
    knowledge: RoomKnowledge,
    /// The value of the rooms' clock when this room was last asked about.
    last_used: u64,
    /// The room's bytes, as borrowed from the pool beside those that its table's account holds.
    _lease: Account,
    /// All the bytes that the room takes.
    bytes: usize,
}

/// A cache of what the oracle knows of each room (the part of a board that no move changes). When
/// it exceeds its memory limit, the least recently used rooms are forgotten.
pub(super) struct KnownRooms {
    rooms: HashMap<RoomKey, IdleRoom>,
    /// A count that rises whenever a room is used.
    clock: u64,
    bytes: usize,
    max_bytes: usize,
}

impl KnownRooms {
    pub fn new(max_bytes: usize) -> Self {
        Self {
            rooms: HashMap::new(),
            clock: 0,
            bytes: 0,
            max_bytes,
        }
    }

    /// Returns the bytes that all rooms take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Marks a room as just used, and returns what is known of it. Returns `None` if nothing is.
    #[inline]
    pub fn touch(&mut self, key: RoomKey) -> Option<&RoomKnowledge> {
        let room = self.rooms.get_mut(&key)?;
        self.clock += 1;
        room.last_used = self.clock;
        Some(&room.knowledge)
    }

    /// Removes what is known of a room and returns it, so that the caller can add to it. For a room
    /// that is not known, it returns empty knowledge.
    pub fn take(&mut self, key: RoomKey) -> RoomKnowledge {
        let Some(room) = self.rooms.remove(&key) else {
            return RoomKnowledge::default();
        };
        self.bytes -= room.bytes;
        room.knowledge
    }

    /// Keeps what is now known of a room, and forgets other rooms to make space for it. The room
    /// itself is forgotten if it is too large, or if `pool` cannot lend its bytes.
    pub fn put_back(&mut self, key: RoomKey, mut knowledge: RoomKnowledge, pool: &MemoryPool) {
        let bytes_of = |room: &RoomKnowledge| room.table_account.used() + room.bytes_beside_table();
        if bytes_of(&knowledge) > self.max_bytes {
            knowledge.facts = HashMap::new();
        }
        let bytes = bytes_of(&knowledge);
        if knowledge.searches == 0 || bytes > self.max_bytes {
            return;
        } else if self.bytes + bytes > self.max_bytes {
            // Freeing more than is needed spreads the cost of sorting over many rooms.
            self.forget_down_to((self.max_bytes - bytes) / 8 * 7);
        }
        let unborrowed = bytes - knowledge.table_account.borrowed();
        if let Ok(lease) = Account::borrowing(unborrowed, pool) {
            self.clock += 1;
            self.bytes += bytes;
            let room = IdleRoom {
                knowledge,
                last_used: self.clock,
                _lease: lease,
                bytes,
            };
            self.rooms.insert(key, room);
        }
    }

    pub fn forget_all(&mut self) {
        self.forget_down_to(0);
    }

    /// Forgets the rooms that were used longest ago, until the others take at most `bytes`.
    fn forget_down_to(&mut self, bytes: usize) {
        let mut by_age = Vec::from_iter(self.rooms.iter().map(|(&key, it)| (it.last_used, key)));
        by_age.sort_unstable_by_key(|&(last_used, _)| last_used);
        for (_, key) in by_age {
            if self.bytes <= bytes {
                break;
            }
            self.take(key);
        }
    }
}
