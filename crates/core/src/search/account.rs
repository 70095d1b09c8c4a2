//! The count of the memory that one search uses and has borrowed from the shared pool.

use super::{MemoryPool, Stop};

/// A count of the bytes that one search uses. It allocates nothing itself.
///
/// An account may use a small number of bytes beyond what it has borrowed from the [`MemoryPool`],
/// so that small searches never touch the pool. Dropping the account returns what it has borrowed.
#[derive(Debug, Default)]
pub struct Account {
    /// The bytes that have been charged and not refunded.
    used: usize,
    /// The bytes that the pool has lent to this account.
    borrowed: usize,
    /// The pool to return the bytes to, or `None` if this account has never borrowed.
    lender: Option<MemoryPool>,
    /// The bytes that the pool had lent to other accounts when it last refused this one.
    lent_to_others: usize,
}

impl Account {
    /// Returns an account that has borrowed exactly `bytes` from the pool, however few they are.
    /// Fails with [`Stop::Memory`] if the pool cannot lend them.
    pub fn borrowing(bytes: usize, pool: &MemoryPool) -> Result<Self, Stop> {
        let mut account = Self::default();
        account.borrow_up_to(bytes, pool).map(|()| account)
    }

    /// Returns the bytes that have been charged to this account and not refunded.
    pub fn used(&self) -> usize {
        self.used
    }

    /// Returns the bytes that this account has borrowed from the pool.
    pub fn borrowed(&self) -> usize {
        self.borrowed
    }

    /// Returns the bytes that this account uses but has not borrowed, which the pool does not
    /// count.
    pub fn unborrowed_bytes(&self) -> usize {
        self.used.saturating_sub(self.borrowed)
    }

    /// Returns an estimate of the total bytes that the pool had lent when it last refused this
    /// account: what other accounts held then, plus what this account has borrowed now. The first
    /// part is 0 if there was no refusal, or if the request exceeded the whole pool.
    pub(crate) fn lent_at_refusal(&self) -> usize {
        self.lent_to_others + self.borrowed
    }

    /// Adds `bytes` to the memory in use, borrowing from the pool if need be. Fails with
    /// [`Stop::Memory`], and adds nothing, if the pool refuses.
    #[inline]
    pub(super) fn charge(&mut self, bytes: usize, pool: &MemoryPool) -> Result<(), Stop> {
        let used = self.used.saturating_add(bytes);
        if used > self.borrowed + pool.untracked_bytes {
            self.borrow_up_to(used, pool)?;
        }
        self.used = used;
        Ok(())
    }

    /// Borrows until this account holds `total` bytes, reclaiming memory if the pool is short.
    #[cold]
    fn borrow_up_to(&mut self, total: usize, pool: &MemoryPool) -> Result<(), Stop> {
        if total > pool.size() {
            // Even an empty pool would refuse this request, so other accounts are not the cause.
            self.lent_to_others = 0;
            return Err(Stop::Memory);
        }
        while let Err(lent) = pool.borrow(total - self.borrowed) {
            if !pool.reclaim() {
                self.lent_to_others = lent - self.borrowed;
                return Err(Stop::Memory);
            }
        }
        self.borrowed = total;
        self.lender.get_or_insert_with(|| pool.clone());
        Ok(())
    }

    /// Adds the used and borrowed bytes of `other` to this account.
    pub fn absorb(&mut self, mut other: Self) {
        self.used += other.used;
        self.borrowed += other.borrowed;
        self.lent_to_others = self.lent_to_others.max(other.lent_to_others);
        self.lender = other.lender.take().or(self.lender.take());
    }

    /// Subtracts `bytes` from the memory in use, and returns to the pool whatever is then borrowed
    /// but unused.
    pub(crate) fn refund(&mut self, bytes: usize) {
        self.used -= bytes;
        if let Some(pool) = &self.lender
            && self.borrowed > self.used
        {
            pool.give_back(self.borrowed - self.used);
            self.borrowed = self.used;
        }
    }
}

impl Drop for Account {
    #[inline]
    fn drop(&mut self) {
        if let Some(pool) = &self.lender {
            pool.give_back(self.borrowed);
        }
    }
}
