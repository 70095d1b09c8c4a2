//! A* over the stone and the broken blocks, for any size of board and any rules.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::rink::{Rink, ThrowEnd};
use crate::grid::{Cell, Direction};
use crate::search::{Meter, Obstacle, Stop, Verdict, Work};

/// The bytes charged for each node's entries in the hash table and the heap, allowing for their
/// growth.
const INDEX_BYTES_PER_NODE: usize = 64;

/// A position that A* has reached, with the shortest known way to it.
struct ThrowNode {
    /// The range of the search's `keys` that identifies the position: the stone's cell, followed by
    /// the broken blocks in ascending order.
    key: Range<u32>,
    /// The fewest throws known to reach this position.
    throws: u32,
    /// The index of the node before `last_throw`. The start is its own parent.
    parent: u32,
    last_throw: Direction,
}

impl ThrowNode {
    /// Returns the stone's cell followed by the broken blocks, from the search's shared `keys`.
    fn key<'a>(&self, keys: &'a [Cell]) -> &'a [Cell] {
        &keys[self.key.start as usize..self.key.end as usize]
    }
}

/// The state of an A* search for the fewest throws, which can stop and resume.
pub(super) struct BestFirst {
    /// A proven lower bound on the throws of any solution.
    pub lower_bound: u32,
    /// The keys of all nodes, one after another.
    keys: Vec<Cell>,
    positions: Vec<ThrowNode>,
    hasher: DefaultHashBuilder,
    /// The indices into `positions`, hashed by their nodes' keys.
    known: HashTable<u32>,
    /// The nodes to expand, each as its estimated total of throws, its tie breaker and its index.
    open: BinaryHeap<Reverse<(u32, u32, u32)>>,
    /// The bytes that this search has charged to the meter.
    bytes: usize,
}

impl BestFirst {
    /// Creates a search from the rink's start, given a proven `lower_bound` on the throws.
    pub fn new(rink: &Rink, lower_bound: u32) -> Self {
        let start = ThrowNode {
            key: 0..1,
            throws: 0,
            parent: 0,
            last_throw: Direction::Up,
        };
        let mut search = Self {
            lower_bound,
            keys: vec![rink.start],
            positions: vec![start],
            hasher: DefaultHashBuilder::default(),
            known: HashTable::new(),
            open: BinaryHeap::new(),
            bytes: 0,
        };
        let hash = search.hasher.hash_one(&search.keys[..]);
        search.known.insert_unique(hash, 0, |_| 0);
        let first = (rink.bound(rink.start), tie_breaker(0), 0);
        search.open.push(Reverse(first));
        search
    }

    /// Frees the search, and refunds its memory to `meter`.
    pub fn release(self, meter: &mut Meter) {
        meter.refund(self.bytes);
    }

    /// Searches until there is a proof, or returns the limit that was reached. After any limit but
    /// that of memory, another call resumes the search.
    pub fn run(&mut self, rink: &Rink, meter: &mut Meter) -> Result<Verdict, Stop> {
        let bytes_before = meter.bytes_used();
        let verdict = self.search(rink, meter);
        self.bytes += meter.bytes_used() - bytes_before;
        verdict
    }

    /// Runs the main loop of A*, expanding nodes until one is on the goal.
    fn search(&mut self, rink: &Rink, meter: &mut Meter) -> Result<Verdict, Stop> {
        let mut child_key = Vec::new();
        while let Some(&Reverse((score, order, index))) = self.open.peek() {
            let throws = self.positions[index as usize].throws;
            if order != tie_breaker(throws) {
                self.open.pop();
                continue;
            } else if rink.rules.max_throws.is_some_and(|limit| score > limit) {
                return Ok(Verdict::Impossible(Obstacle::OverMaxThrows));
            }
            self.lower_bound = self.lower_bound.max(score);
            meter.publish_bound(self.lower_bound);
            if score == throws {
                return Ok(Verdict::Optimal(self.throws_to(index)));
            }
            meter.spend(Work::NODE)?;
            self.open.pop();
            for last_throw in Direction::ALL {
                if self.slide(rink, index, last_throw, &mut child_key) {
                    let child = ThrowNode {
                        key: 0..0,
                        throws: throws + 1,
                        parent: index,
                        last_throw,
                    };
                    self.enqueue(child, &child_key, rink, meter)?;
                }
            }
        }
        Ok(Verdict::Impossible(Obstacle::NoRoute))
    }

    /// Writes to `after` the key of the position that a throw from node `index` leads to. Returns
    /// false, and writes nothing, if the throw is not allowed or cannot lead to a win.
    #[inline]
    fn slide(&self, rink: &Rink, index: u32, direction: Direction, after: &mut Vec<Cell>) -> bool {
        let key = self.positions[index as usize].key(&self.keys);
        let gone = &key[1..];
        let is_broken = |block| gone.binary_search(&block).is_ok();
        let Some(ThrowEnd { stone, broken }) = rink.throw(key[0], direction, is_broken) else {
            return false;
        };
        after.clear();
        after.push(stone);
        after.extend_from_slice(gone);
        if let Some(broken) = broken {
            after.insert(1 + gone.partition_point(|&block| block < broken), broken);
        }
        true
    }

    /// Queues `child`, whose position has this `key`, unless that position has already been reached
    /// in as few throws.
    #[inline]
    fn enqueue(
        &mut self,
        mut child: ThrowNode,
        key: &[Cell],
        rink: &Rink,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let score = child.throws + rink.bound(key[0]);
        let order = tie_breaker(child.throws);
        let Self {
            keys,
            positions,
            hasher,
            known,
            open,
            ..
        } = self;
        let hash = hasher.hash_one(key);
        let index = match known.find(hash, |&other| positions[other as usize].key(keys) == key) {
            Some(&index) => {
                let twin = &mut positions[index as usize];
                if twin.throws <= child.throws {
                    return Ok(());
                }
                child.key = twin.key.clone();
                *twin = child;
                index
            }
            None => {
                meter.charge(INDEX_BYTES_PER_NODE)?;
                meter.reserve(keys, key.len())?;
                child.key = keys.len() as u32..(keys.len() + key.len()) as u32;
                keys.extend_from_slice(key);
                meter.push(positions, child)?;
                let index = positions.len() as u32 - 1;
                let rehash = |&other: &u32| hasher.hash_one(positions[other as usize].key(keys));
                known.try_reserve(1, rehash).map_err(|_| Stop::Memory)?;
                known.insert_unique(hash, index, rehash);
                index
            }
        };
        open.try_reserve(1).map_err(|_| Stop::Memory)?;
        open.push(Reverse((score, order, index)));
        Ok(())
    }

    /// Returns the throws that lead from the start to node `index`.
    fn throws_to(&self, index: u32) -> Vec<Direction> {
        let last = &self.positions[index as usize];
        let parent = |child: &&ThrowNode| Some(&self.positions[child.parent as usize]);
        let path = std::iter::successors(Some(last), parent).take(last.throws as usize);
        let mut throws: Vec<_> = path.map(|position| position.last_throw).collect();
        throws.reverse();
        throws
    }
}

/// Returns the sort key for nodes with equal estimates, lowest first. Deep nodes go first, since
/// they are nearer a win.
fn tie_breaker(throws: u32) -> u32 {
    !throws
}
