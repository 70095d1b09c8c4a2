//! Hands out the levels of a listing to threads.
//!
//! Each thread takes a chunk and claims its levels one by one. When the chunks run out it claims
//! levels from the chunks of the others, so a slow level holds up no other.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use puzzlemill_core::search::lock;

use crate::program::store::{Chunk, Chunks};

/// A chunk of the listing whose levels several threads can claim, each level once.
pub(super) struct SharedChunk {
    pub chunk: Chunk,
    /// The index of the next level to be claimed.
    next: AtomicUsize,
}

impl SharedChunk {
    /// Claims the next level and returns its index in the chunk, or `None` if all have been
    /// claimed.
    #[inline]
    pub fn claim(&self) -> Option<usize> {
        Some(self.next.fetch_add(1, Relaxed)).filter(|&place| place < self.chunk.len())
    }
}

/// A reference to one level that keeps its chunk in memory, so that the level can be visited out of
/// order.
#[derive(Clone)]
pub(super) struct LevelRef {
    pub shared: Arc<SharedChunk>,
    /// The level's index in the chunk.
    pub place: usize,
}

impl LevelRef {
    pub fn new(shared: &Arc<SharedChunk>, place: usize) -> Self {
        Self {
            shared: Arc::clone(shared),
            place,
        }
    }

    /// Returns true if this is the level at index `place` of `chunk`. Each pass reads the chunks
    /// anew, so they are compared by their position in the listing.
    #[inline]
    pub fn is_at(&self, chunk: &Chunk, place: usize) -> bool {
        (self.shared.chunk.first, self.place) == (chunk.first, place)
    }
}

/// Hands out the chunks (groups of levels) of the run's listing to the threads of one pass over it.
pub(super) struct Claims(Mutex<ClaimsState>);

/// The chunks that have not been handed out yet, and those that threads are working on.
struct ClaimsState {
    unread: Chunks,
    /// For each thread, the chunk that it is working on.
    current_chunk: Vec<Option<Arc<SharedChunk>>>,
}

impl Claims {
    pub fn new(unread: Chunks, threads: usize) -> Self {
        Self(Mutex::new(ClaimsState {
            unread,
            current_chunk: vec![None; threads],
        }))
    }

    /// Gives the thread an unread chunk, or else another thread's chunk that has unclaimed levels.
    /// Returns `None` if no level is left.
    pub fn next_chunk(&self, thread: usize) -> Result<Option<Arc<SharedChunk>>> {
        let mut state = lock(&self.0);
        let has_levels_left =
            |shared: &&Arc<SharedChunk>| shared.next.load(Relaxed) < shared.chunk.len();
        let next = match state.unread.next()? {
            Some(chunk) => Some(Arc::new(SharedChunk {
                chunk,
                next: AtomicUsize::new(0),
            })),
            None => state
                .current_chunk
                .iter()
                .flatten()
                .find(has_levels_left)
                .cloned(),
        };
        state.current_chunk[thread].clone_from(&next);
        Ok(next)
    }

    /// Makes `chunk`, which was handed out earlier, the thread's current chunk. This is needed when
    /// the thread visits one of the chunk's levels out of order.
    pub fn return_to(&self, thread: usize, chunk: &Arc<SharedChunk>) {
        lock(&self.0).current_chunk[thread] = Some(Arc::clone(chunk));
    }

    /// Returns the chunk that the thread is working on, or `None` if it has none.
    pub fn current_chunk(&self, thread: usize) -> Option<Arc<SharedChunk>> {
        lock(&self.0).current_chunk[thread].clone()
    }
}
