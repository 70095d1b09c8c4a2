//! The queue of a feature space search: a heap for each combination of features.
//!
//! The heaps take turns, so a dead end that looks good costs little. Extra turns go to
//! the Pareto front, the buckets that no other [dominates](FeatureVector::dominates), since most of
//! the rest are stale.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Bound::{Excluded, Unbounded};

use crate::push::tuning::work;
use crate::search::{Meter, Stop};

/// Counts of progress. Less is better.
pub(super) trait FeatureVector: Copy + Ord {
    /// Whether it keeps `later`, which sorts after it, off the front.
    fn dominates(&self, later: &Self) -> bool;
}

pub(super) struct Buckets<K, T> {
    heaps: BTreeMap<K, BinaryHeap<Reverse<T>>>,
    last: Option<K>,
    /// What is left of the front since it was last worked out.
    front: Vec<K>,
    turns: usize,
    /// One turn in so many goes round all buckets.
    period: usize,
}

impl<K: FeatureVector, T: Ord> Buckets<K, T> {
    pub fn new(period: usize) -> Self {
        Self {
            heaps: BTreeMap::new(),
            last: None,
            front: Vec::new(),
            turns: 0,
            period,
        }
    }

    pub fn extend(
        &mut self,
        key: K,
        items: impl ExactSizeIterator<Item = T>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let heap = self.heaps.entry(key).or_default();
        meter.reserve_in_heap(heap, items.len())?;
        heap.extend(items.map(Reverse));
        Ok(())
    }

    /// The least item of the next bucket that has one.
    pub fn pop(&mut self, meter: &mut Meter) -> Option<(K, T)> {
        loop {
            meter.note(work::QUEUE * 6);
            self.turns += 1;
            let key = if self.turns.is_multiple_of(self.period) {
                self.next_of_all()?
            } else {
                self.next_on_front(meter)?
            };
            let Some(heap) = self.heaps.get_mut(&key) else {
                continue;
            };
            match heap.pop() {
                Some(Reverse(item)) => return Some((key, item)),
                None => meter.release(self.heaps.remove(&key)?.into_vec()),
            }
        }
    }

    fn next_of_all(&mut self) -> Option<K> {
        let later = self
            .last
            .and_then(|last| self.heaps.range((Excluded(last), Unbounded)).next());
        self.last = later.or(self.heaps.first_key_value()).map(|(&key, _)| key);
        self.last
    }

    fn next_on_front(&mut self, meter: &mut Meter) -> Option<K> {
        if self.front.is_empty() {
            meter.note(work::CELL * self.heaps.len());
            for key in self.heaps.keys() {
                if !self.front.iter().any(|better| better.dominates(key)) {
                    self.front.push(*key);
                }
            }
        }
        self.front.pop()
    }
}
