use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

/// Searches this small never touch the shared pool.
const UNTRACKED_BYTES: usize = 128 << 10;

/// Holds memory of a pool that running searches have a better claim to.
pub trait Reclaimable: Send + Sync {
    /// Frees some of it. Says whether there was any.
    fn give_up_some(&self) -> bool;
}

/// The memory that all running searches share. A clone is the same pool.
#[derive(Clone, Debug)]
pub struct MemoryPool {
    size: usize,
    lent: Arc<AtomicUsize>,
    /// Weak, since it holds accounts, which hold the pool.
    reclaimable: Option<Weak<dyn Reclaimable>>,
    /// What an account may use beyond what it has borrowed.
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

    /// A pool that counts every byte, so that small levels can run short too.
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

    /// Frees some memory that no running search holds. Says whether there was any.
    pub(super) fn reclaim(&self) -> bool {
        let holder = self.reclaimable.as_ref().and_then(Weak::upgrade);
        holder.is_some_and(|holder| holder.give_up_some())
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// What all searches hold at this moment.
    pub fn lent(&self) -> usize {
        self.lent.load(Ordering::Relaxed)
    }

    /// Whether it could lend so much more. It reclaims what that takes.
    pub fn can_spare(&self, bytes: usize) -> bool {
        while self.size.saturating_sub(self.lent()) < bytes {
            if bytes > self.size || !self.reclaim() {
                return false;
            }
        }
        true
    }

    /// If it refuses, it says how much it has lent.
    pub(super) fn borrow(&self, bytes: usize) -> Result<(), usize> {
        let fits = |lent: usize| lent.checked_add(bytes).filter(|&total| total <= self.size);
        self.lent
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, fits)
            .map(drop)
    }

    pub(super) fn give_back(&self, bytes: usize) {
        self.lent.fetch_sub(bytes, Ordering::Relaxed);
    }
}
