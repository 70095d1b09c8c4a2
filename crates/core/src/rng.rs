//! A seeded random number generator for making levels and for tests.

use std::ops::RangeInclusive;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// A random number generator whose choices depend only on its seed, on every platform.
///
/// It takes only raw bits from the ChaCha cipher, since the ways in which libraries turn bits into
/// ranges change between their versions.
pub struct SeededRng(ChaCha8Rng);

impl SeededRng {
    /// Creates a generator for one `stream` of a `seed`. The streams of a seed are independent of
    /// each other.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut cipher = ChaCha8Rng::from_seed(key);
        cipher.set_stream(stream);
        Self(cipher)
    }

    /// Returns a random number in `0..bound`, or 0 if `bound` is 0.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.0.next_u32()) * bound as u64) >> 32) as usize
    }

    /// Returns a random number in `range`, which must not be empty.
    pub fn among(&mut self, range: &RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    /// Moves `count` randomly chosen items to the front of `items`, and returns them.
    pub fn draw<'a, T>(&mut self, items: &'a mut [T], count: usize) -> &'a [T] {
        for index in 0..count {
            items.swap(index, index + self.below(items.len() - index));
        }
        &items[..count]
    }
}
