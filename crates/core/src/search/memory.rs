//! The memory limit that all running searches share.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

/// How many bytes an account may use without borrowing them, so that small searches never touch the
/// shared pool.
const UNTRACKED_BYTES: usize = 128 << 10;

/// A holder of pool memory, such as a cache of paused searches, that frees it when a running search
/// needs it.
pub trait Reclaimable: Send + Sync {
    /// Frees some of the held memory. Returns false if there was none left to free.
    fn free_some(&self) -> bool;
}

/// A budget of bytes that all running searches borrow from. It only counts, and allocates nothing.
/// A clone refers to the same budget.
#[derive(Clone, Debug)]
pub struct MemoryPool {
    /// The most bytes that may be lent at once.
    size: usize,
    /// The bytes that are lent at present.
    lent: Arc<AtomicUsize>,
    /// The holder to take memory back from when the pool is short. The reference is weak to avoid a
    /// cycle: the holder owns accounts, and they own clones of the pool.
    reclaimable: Option<Weak<dyn Reclaimable>>,
    /// How many bytes each account may use beyond what it has borrowed.
    pub(super) untracked_bytes: usize,
}

impl MemoryPool {
    /// Creates a pool of `size` bytes.
    pub fn new(size: u64) -> Self {
        Self {
            size: usize::try_from(size).unwrap_or(usize::MAX),
            lent: Arc::default(),
            reclaimable: None,
            untracked_bytes: UNTRACKED_BYTES,
        }
    }

    /// Creates a pool of `size` bytes from which accounts must borrow every byte that they use. It
    /// lets tests make small levels run out of memory.
    pub fn exact(size: usize) -> Self {
        Self {
            size,
            lent: Arc::default(),
            reclaimable: None,
            untracked_bytes: 0,
        }
    }

    /// Makes the pool take memory back from `holder` before it refuses any.
    pub fn reclaiming_from(self, holder: &Arc<impl Reclaimable + 'static>) -> Self {
        Self {
            reclaimable: Some(Arc::downgrade(holder) as _),
            ..self
        }
    }

    /// Asks the [`Reclaimable`] holder to free some memory. Returns true if it freed any.
    pub(super) fn reclaim(&self) -> bool {
        let holder = self.reclaimable.as_ref().and_then(Weak::upgrade);
        holder.is_some_and(|holder| holder.free_some())
    }

    /// Returns the pool's capacity in bytes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Returns the bytes that all accounts together have borrowed at this moment.
    pub fn lent(&self) -> usize {
        self.lent.load(Ordering::Relaxed)
    }

    /// Returns true if the pool could lend `bytes` more. If too little is free, it first asks its
    /// [`Reclaimable`] holder to free memory. It lends nothing.
    pub(crate) fn can_spare(&self, bytes: usize) -> bool {
        while self.size.saturating_sub(self.lent()) < bytes {
            if bytes > self.size || !self.reclaim() {
                return false;
            }
        }
        true
    }

    /// Lends `bytes` if they fit in the pool. Otherwise the error is the number of bytes already
    /// lent.
    pub(super) fn borrow(&self, bytes: usize) -> Result<(), usize> {
        let fits = |lent: usize| lent.checked_add(bytes).filter(|&total| total <= self.size);
        self.lent
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, fits)
            .map(drop)
    }

    /// Gives `bytes` that were borrowed earlier back to the pool.
    pub(super) fn give_back(&self, bytes: usize) {
        self.lent.fetch_sub(bytes, Ordering::Relaxed);
    }
}
