//! Hands out the levels of a listing to threads.
//!
//! Each thread takes a chunk and claims its levels one by one. When the chunks run out it claims
//! levels from the chunks of the others, so a slow level holds up no other.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use puzzlemill_core::search::lock;

use crate::program::store::{Chunk, Chunks};

pub(super) struct SharedChunk {
    pub chunk: Chunk,
    next: AtomicUsize,
}

impl SharedChunk {
    /// The place of a level that nobody has had yet.
    #[inline]
    pub fn claim(&self) -> Option<usize> {
        Some(self.next.fetch_add(1, Relaxed)).filter(|&place| place < self.chunk.len())
    }
}

/// A level that stays at hand, to be visited out of its turn.
#[derive(Clone)]
pub(super) struct Bookmark {
    pub shared: Arc<SharedChunk>,
    pub place: usize,
}

impl Bookmark {
    pub fn new(shared: &Arc<SharedChunk>, place: usize) -> Self {
        Self {
            shared: Arc::clone(shared),
            place,
        }
    }

    /// Each pass reads the chunks anew, so they are compared by their place in the listing.
    #[inline]
    pub fn is_at(&self, chunk: &Chunk, place: usize) -> bool {
        (self.shared.chunk.first, self.place) == (chunk.first, place)
    }
}

pub(super) struct Claims(Mutex<State>);

struct State {
    unread: Chunks,
    /// What each thread is working on.
    in_hand: Vec<Option<Arc<SharedChunk>>>,
}

impl Claims {
    pub fn new(unread: Chunks, threads: usize) -> Self {
        Self(Mutex::new(State {
            unread,
            in_hand: vec![None; threads],
        }))
    }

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
                .in_hand
                .iter()
                .flatten()
                .find(has_levels_left)
                .cloned(),
        };
        state.in_hand[thread].clone_from(&next);
        Ok(next)
    }

    /// Shows the thread as working on a chunk that it has had before.
    pub fn return_to(&self, thread: usize, chunk: &Arc<SharedChunk>) {
        lock(&self.0).in_hand[thread] = Some(Arc::clone(chunk));
    }

    pub fn in_hand(&self, thread: usize) -> Option<Arc<SharedChunk>> {
        lock(&self.0).in_hand[thread].clone()
    }
}
